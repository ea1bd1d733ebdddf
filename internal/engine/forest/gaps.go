package forest

import "slices"

const (
	// shortShift is how many neighbours may be pushed aside with no more thought.
	shortShift = 32
	// A crowded window is widened until one slot in wantedSpacing is free, or
	// it is maxWidening times as wide.
	wantedSpacing = 12
	maxWidening   = 6
	// longShift is the window, in nodes, from which a place that keeps growing does better
	// to fetch gaps from behind the last node.
	longShift = 256
	// steadyFills tells such a place from insertions all over, which fill an opening now and then.
	steadyFills = 3
)

// window is a range of slots around the point where nodes are to be inserted.
type window struct {
	start, end  Slot
	left, right Slot // nodes before the point, and from it on
}

func (w window) nodes() Slot { return w.left + w.right }
func (w window) gaps() Slot  { return w.end - w.start - w.nodes() }

// opening is where crowded nodes made room, and how often that place was filled before.
type opening struct{ start, end, fills Slot }

// openGap makes count empty slots between the nodes before point and those from
// it on, and returns the first.
func (f *Forest) openGap(point, count Slot) Slot {
	f.fetch.follow(point, count)
	w := f.nearestGaps(point, count)
	if w.nodes() > shortShift {
		return f.openCrowded(w, point, count)
	}
	switch f.noteShifted(w.nodes()); {
	case w.nodes() == 0:
		return w.start
	case count > 1:
		return f.respace(w, count)
	case w.left > 0:
		f.slide(run{w.start, w.start + 1, w.left})
	default:
		f.slide(run{point + 1, point, w.right})
		f.end = max(f.end, w.end)
	}
	f.floors.refresh(w.start, w.end)
	return w.start + w.left
}

func (f *Forest) noteShifted(nodes Slot) { f.shifted = min(f.shifted+int(nodes), f.len) }

// openCrowded brings in more gaps than are needed, so that the next insertions nearby are cheap.
func (f *Forest) openCrowded(w window, point, count Slot) Slot {
	i := slices.IndexFunc(f.openings[:], func(o opening) bool { return o.start-shortShift <= point && point <= o.end+shortShift })
	growing, fills := i >= 0, Slot(0)
	if growing {
		fills = f.openings[i].fills + 1
	}
	if fills < steadyFills || w.nodes() < longShift || !f.startFetch(point) {
		w = f.widen(w, count)
	}
	// A place that has filled one opening gets nearly all the gaps, or it would keep
	// fetching them from ever further away.
	spare := w.gaps() - count
	size := count + spare - spare/8
	if !growing {
		size, i = count+spare/3, len(f.openings)-1
		// Gaps all over the forest would be of no use to a place that keeps growing.
		f.noteShifted(w.nodes())
	}
	start := f.respace(w, size)
	copy(f.openings[1:], f.openings[:i])
	f.openings[0] = opening{start, start + size, fills}
	return start
}

// nearestGaps returns the window with count gaps that holds the fewest nodes.
func (f *Forest) nearestGaps(point, count Slot) window {
	ids := f.IDs[:f.stageStart]
	found := window{start: point, end: point}
	// The next gap lies at before-1 or at after, past so many nodes.
	before, after, left, right := point, point, Slot(0), Slot(0)
	for count > 0 {
		switch {
		case int(after) < len(ids) && (right <= left || before == 0):
			if after++; ids[after-1] != none {
				right++
				continue
			}
			found.end, found.right = after, right
		default:
			if before--; ids[before] != none {
				left++
				continue
			}
			found.start, found.left = before, left
		}
		count--
	}
	return found
}

func (f *Forest) widen(w window, count Slot) window {
	ids := f.IDs[:f.stageStart]
	for limit := int(w.nodes()) * maxWidening; int(w.nodes()) < limit; {
		if w.gaps()-count >= (w.end-w.start)/wantedSpacing || int(w.end-w.start) == len(ids) {
			break
		}
		start, end := max(0, w.start-looseSpacing), min(Slot(len(ids)), w.end+looseSpacing)
		w.left += countNodes(ids[start:w.start])
		w.right += countNodes(ids[w.end:end])
		w.start, w.end = start, end
	}
	return w
}

func countNodes(ids []ID) (n Slot) {
	for _, id := range ids {
		n += Slot(uint32(-id) >> 31)
	}
	return n
}

// respace spreads the window's nodes evenly, in place, around an opening of the
// given size at its point. It returns the opening's first slot.
func (f *Forest) respace(w window, opening Slot) Slot {
	nodes := w.nodes()
	gapsPerNode := int64(w.gaps()-opening) << 32 / int64(nodes)
	spread := func(i Slot) Slot { return w.start + i + Slot(int64(i)*gapsPerNode>>32) }
	target := func(i Slot) Slot {
		if i >= w.left {
			return spread(i) + opening
		}
		return spread(i)
	}
	// A node that moves left finds its target free if those before it went first;
	// likewise to the right.
	var leftward, rightward run
	for s, i := w.start, Slot(0); i < nodes; s++ {
		if f.IDs[s] != none {
			if to := target(i); to < s {
				f.extend(&leftward, to, s)
			}
			i++
		}
	}
	f.slide(leftward)
	for s, i := w.end-1, nodes-1; i >= 0; s-- {
		if f.IDs[s] != none {
			if to := target(i); to > s {
				f.extend(&rightward, to, s)
			}
			i--
		}
	}
	f.slide(rightward)
	f.end = max(f.end, target(nodes-1)+1)
	f.floors.refresh(w.start, w.end)
	return spread(w.left)
}
