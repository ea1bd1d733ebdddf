package layout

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
func (t *Tree) openGap(point, count Slot) Slot {
	t.fetch.follow(point, count)
	w := t.nearestGaps(point, count)
	if w.nodes() > shortShift {
		return t.openCrowded(w, point, count)
	}
	t.noteShifted(w.nodes())
	switch {
	case w.nodes() == 0:
		return w.start
	case count > 1:
		return t.respace(w, count)
	case w.left > 0:
		t.slide(run{w.start, w.start + 1, w.left})
	default:
		t.slide(run{point + 1, point, w.right})
		t.end = max(t.end, w.end)
	}
	t.floors.refresh(w.start, w.end)
	return w.start + w.left
}

func (t *Tree) noteShifted(nodes Slot) { t.shifted = min(t.shifted+int(nodes), t.len) }

// openCrowded brings in more gaps than are needed, so that the next insertions nearby are cheap.
func (t *Tree) openCrowded(w window, point, count Slot) Slot {
	i := slices.IndexFunc(t.openings[:], func(o opening) bool { return o.start-shortShift <= point && point <= o.end+shortShift })
	growing, fills := i >= 0, Slot(0)
	if growing {
		fills = t.openings[i].fills + 1
	}
	if fills < steadyFills || w.nodes() < longShift || !t.startFetch(point) {
		w = t.widen(w, count)
	}
	// A place that has filled one opening gets nearly all the gaps, or it would keep
	// fetching them from ever further away.
	spare := w.gaps() - count
	size := count + spare - spare/8
	if !growing {
		size, i = count+spare/3, len(t.openings)-1
		// Gaps all over the forest would be of no use to a place that keeps growing.
		t.noteShifted(w.nodes())
	}
	start := t.respace(w, size)
	copy(t.openings[1:], t.openings[:i])
	t.openings[0] = opening{start, start + size, fills}
	return start
}

// nearestGaps returns the window with count gaps that holds the fewest nodes.
func (t *Tree) nearestGaps(point, count Slot) window {
	ids := t.IDs[:t.stageStart]
	found := window{start: point, end: point}
	// The next gap lies at before-1 or at after, past so many nodes.
	before, after, left, right := point, point, Slot(0), Slot(0)
	for count > 0 {
		switch {
		case int(after) < len(ids) && (right <= left || before == 0):
			after++
			if ids[after-1] != None {
				right++
				continue
			}
			found.end, found.right = after, right
		default:
			before--
			if ids[before] != None {
				left++
				continue
			}
			found.start, found.left = before, left
		}
		count--
	}
	return found
}

func (t *Tree) widen(w window, count Slot) window {
	ids := t.IDs[:t.stageStart]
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
func (t *Tree) respace(w window, opening Slot) Slot {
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
		if t.IDs[s] != None {
			if to := target(i); to < s {
				t.extend(&leftward, to, s)
			}
			i++
		}
	}
	t.slide(leftward)
	for s, i := w.end-1, nodes-1; i >= 0; s-- {
		if t.IDs[s] != None {
			if to := target(i); to > s {
				t.extend(&rightward, to, s)
			}
			i--
		}
	}
	t.slide(rightward)
	t.end = max(t.end, target(nodes-1)+1)
	t.floors.refresh(w.start, w.end)
	return spread(w.left)
}
