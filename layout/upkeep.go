package layout

import (
	"slices"

	"github.com/downhill/downhill/internal/slot"
)

// One slot in so many is left empty. Gaps cost every sweep, so a forest starts
// tight and loosens once its edits have shown the need. The first two are powers of two.
const (
	tightSpacing = 32
	looseSpacing = 8
	busySpacing  = 5
)

// upkeepPerEdit bounds the nodes that a pass over the forest visits for one edit.
const upkeepPerEdit = 16

// upkeep is the state of the passes that keep the gaps neither too few for edits nor too
// many for sweeps. One runs at a time, and does a part of its work in each Settle.
type upkeep struct {
	spacing   Slot // one slot in this many is left empty
	shifted   int  // nodes pushed aside since all were spaced out
	compactAt Slot // where the running compaction goes on, or 0
	loosenAt  Slot // likewise for the pass that loosens
	loosenTo  Slot // the spacing that it leaves
	fetch     fetch

	openings [8]opening // the latest first
}

// fetch is a block of gaps on its way from behind the last node to a place that keeps
// growing. The nodes that it passes keep their lanes, which makes them several times
// cheaper to move. At and size are multiples of floorFan; size is 0 if there is none, and
// brought is then how many gaps the place had when the last arrived.
type fetch struct{ goal, at, size, brought Slot }

// follow keeps the goal behind the nodes that are inserted there meanwhile.
func (p *fetch) follow(point, count Slot) {
	if p.size > 0 && p.leadsTo(point) {
		p.goal = min(point+count, p.at)
	}
}

func (p *fetch) leadsTo(point Slot) bool { return max(point-p.goal, p.goal-point) < longShift }

func (t *Tree) gaps() int { return int(t.end) - t.len }

// maxGaps is as many as the room allows, within reason: the more there are, the fewer nodes
// a compaction moves to close one.
func (t *Tree) maxGaps() int {
	return max(t.len/11*2, min(t.len/10*3, len(t.IDs)-t.len-2*t.leastFree())) + 2*floorFan
}

func (t *Tree) maintainGaps() {
	t.end = t.EndBefore(t.end)
	// The next block sets out while half of the last is left.
	if p := t.fetch; p.size == 0 && p.brought > 0 && t.IDs[p.goal+p.brought/2] != None {
		t.fetch.brought = 0
		if gap := slices.Index(t.IDs[p.goal:p.goal+p.brought], None); gap >= 0 {
			t.startFetch(p.goal + Slot(gap))
		}
	}
	switch {
	case t.fetch.size > 0:
		t.fetchGaps()
	case t.compactAt > 0 || t.gaps() > t.maxGaps():
		t.loosenAt, t.fetch.brought = 0, 0
		t.compact(upkeepPerEdit * t.edits)
	case t.loosenAt > 0:
		t.loosen(upkeepPerEdit * t.edits)
	case t.shifted > t.len/16+floorFan && t.gaps() < t.len/int(t.nextSpacing()*5/4):
		// The insertions are more than a few, and would soon use up the gaps near them.
		t.fetch.brought, t.loosenTo = 0, t.nextSpacing()
		t.spacing, t.shifted, t.loosenAt = looseSpacing, 0, Slot(t.len)+Slot(t.len)/(t.loosenTo-1)
		t.loosen(upkeepPerEdit * t.edits)
	}
}

// nextSpacing is that of another pass that loosens. The neighbours that an insertion pushes aside
// fall with the square of the gaps, which pays for more gaps where each Settle has many edits.
func (t *Tree) nextSpacing() Slot {
	if t.spacing == looseSpacing && t.edits > t.len/64 && t.len/(busySpacing-1)+2*floorFan < t.maxGaps() {
		return busySpacing
	}
	return looseSpacing
}

func roundUp(s Slot) Slot { return (s + floorFan - 1) &^ (floorFan - 1) }

// startFetch reports whether a block of gaps is now on its way to point.
func (t *Tree) startFetch(point Slot) bool {
	if t.fetch.size == 0 && t.compactAt == 0 {
		goal, at := point, roundUp(t.end)
		size := Slot(min(int(at-goal)/16, t.maxGaps()-t.gaps(), (len(t.IDs)-int(at))/2)) &^ (floorFan - 1)
		if size > 0 && size >= (at-goal)/64 {
			t.fetch, t.loosenAt = fetch{goal, at, size, 0}, 0
		}
	}
	return t.fetch.size > 0 && t.fetch.leadsTo(point)
}

// fetchGaps moves the block past a small part of the nodes, so that no frame pays for all.
func (t *Tree) fetchGaps() {
	p := &t.fetch
	// Insertions since the last step may have taken some of the block.
	for p.size > 0 && p.at < t.end && t.IDs[p.at] != None {
		p.at++
	}
	p.at = roundUp(p.at)
	if next := t.Seek(p.at, slot.GapDepth); next < t.end || int(p.at+p.size) > len(t.IDs) {
		p.size = max(0, min(p.size, next-p.at)) &^ (floorFan - 1)
	}
	if p.size == 0 {
		return
	}
	from := max(roundUp(p.goal), p.at-roundUp(Slot(t.len/12+1024)))
	t.slide(run{from + p.size, from, p.at - from})
	arrived := from == roundUp(p.goal)
	for ; arrived && from > p.goal; from-- {
		if t.IDs[from-1] != None {
			t.slide(run{from - 1 + p.size, from - 1, 1})
		}
	}
	t.floors.refresh(from, p.at+p.size)
	t.end = t.EndBefore(max(t.end, p.at+p.size))
	p.at = from
	if arrived {
		end := t.Seek(from, slot.GapDepth)
		t.openings[0], p.size, p.brought = opening{from, end, steadyFills}, 0, max(0, end-from)
	}
}

// compact goes on with a pass that draws all nodes toward slot 0, for at most
// budget nodes.
func (t *Tree) compact(budget int) {
	start := min(t.compactAt, t.end)
	to, from := start, start
	pulled := from // the floors are right from here on
	for budget > 0 && from < t.end {
		if t.IDs[from] == None {
			from++
			if from < t.end && t.IDs[from] == None {
				next := t.Seek(from, slot.GapDepth)
				if next-from > floorFan {
					t.floors.refresh(pulled, from)
					pulled = next
				}
				from = next
			}
			continue
		}
		if to < from && (to+1)&(tightSpacing-1) == 0 {
			to++
		}
		count, most := Slot(1), min(tightSpacing-1-to&(tightSpacing-1), t.end-from)
		for count < most && t.IDs[from+count] != None {
			count++
		}
		t.slide(run{to, from, count})
		to, from, budget = to+count, from+count, budget-int(count)
	}
	t.floors.refresh(start, to)
	t.floors.refresh(pulled, from)
	t.compactAt = to
	if from >= t.end {
		t.end, t.compactAt = to, 0
	}
}

// loosen goes on with a pass that spreads all nodes out, from the last to the first,
// for at most budget nodes. The gaps that are still to be dealt out travel ahead of it.
func (t *Tree) loosen(budget int) {
	end := t.loosenAt
	to := end
	first := Slot(t.floors.findBack(int(end) - 1))
	from := first
	var r run
	for ; budget > 0 && from >= 0; budget-- {
		to--
		if (to+1)%t.loosenTo == 0 {
			to--
		}
		if to <= from {
			break
		}
		t.extend(&r, to, from)
		t.end = max(t.end, to+1)
		from--
		if from >= 0 && t.IDs[from] == None {
			from = Slot(t.floors.findBack(int(from)))
		}
	}
	t.slide(r)
	t.floors.refresh(max(from, 0), first+1)
	t.floors.refresh(max(to, 0), end)
	t.loosenAt = to
	if budget > 0 {
		t.loosenAt = 0
	}
}
