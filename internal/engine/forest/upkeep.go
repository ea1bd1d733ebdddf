package forest

import (
	"slices"

	"github.com/downhill/downhill/internal/slot"
)

// One slot in so many is left empty. Gaps cost every sweep, so a forest starts
// tight and loosens once its edits have shown the need. All are powers of two.
const (
	tightSpacing = 32
	looseSpacing = 8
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

func (f *Forest) gaps() int { return int(f.end) - f.len }

// maxGaps is as many as the room allows, within reason: the more there are, the fewer nodes
// a compaction moves to close one.
func (f *Forest) maxGaps() int {
	return max(f.len/11*2, min(f.len/10*3, len(f.IDs)-f.len-2*f.leastFree())) + 2*floorFan
}

func (f *Forest) maintainGaps() {
	f.end = Slot(f.floors.findBack(int(f.end)-1)) + 1
	// The next block sets out while half of the last is left.
	if p := f.fetch; p.size == 0 && p.brought > 0 && f.IDs[p.goal+p.brought/2] != none {
		f.fetch.brought = 0
		if gap := slices.Index(f.IDs[p.goal:p.goal+p.brought], none); gap >= 0 {
			f.startFetch(p.goal + Slot(gap))
		}
	}
	switch {
	case f.fetch.size > 0:
		f.fetchGaps()
	case f.compactAt > 0 || f.gaps() > f.maxGaps():
		f.loosenAt, f.fetch.brought = 0, 0
		f.compact(upkeepPerEdit * f.edits)
	case f.loosenAt > 0:
		f.loosen(upkeepPerEdit * f.edits)
	case f.shifted > f.len/16+floorFan && f.gaps() < f.len/10:
		// The insertions are more than a few, and would soon use up the gaps near them.
		f.fetch.brought = 0
		f.spacing, f.shifted, f.loosenAt = looseSpacing, 0, Slot(f.len+f.len/(looseSpacing-1))
		f.loosen(upkeepPerEdit * f.edits)
	}
}

func roundUp(s Slot) Slot { return (s + floorFan - 1) &^ (floorFan - 1) }

// startFetch reports whether a block of gaps is now on its way to point.
func (f *Forest) startFetch(point Slot) bool {
	if f.fetch.size == 0 && f.compactAt == 0 {
		goal, at := point, roundUp(f.end)
		size := Slot(min(int(at-goal)/16, f.maxGaps()-f.gaps(), (len(f.IDs)-int(at))/2)) &^ (floorFan - 1)
		if size > 0 && size >= (at-goal)/64 {
			f.fetch, f.loosenAt = fetch{goal, at, size, 0}, 0
		}
	}
	return f.fetch.size > 0 && f.fetch.leadsTo(point)
}

// fetchGaps moves the block past a small part of the nodes, so that no frame pays for all.
func (f *Forest) fetchGaps() {
	p := &f.fetch
	// Insertions since the last step may have taken some of the block.
	for p.size > 0 && p.at < f.end && f.IDs[p.at] != none {
		p.at++
	}
	p.at = roundUp(p.at)
	if next := f.Seek(p.at, slot.GapDepth); next < f.end || int(p.at+p.size) > len(f.IDs) {
		p.size = max(0, min(p.size, next-p.at)) &^ (floorFan - 1)
	}
	if p.size == 0 {
		return
	}
	from := max(roundUp(p.goal), p.at-roundUp(Slot(f.len/12+1024)))
	f.slide(run{from + p.size, from, p.at - from})
	arrived := from == roundUp(p.goal)
	for ; arrived && from > p.goal; from-- {
		if f.IDs[from-1] != none {
			f.slide(run{from - 1 + p.size, from - 1, 1})
		}
	}
	f.floors.refresh(from, p.at+p.size)
	f.end = Slot(f.floors.findBack(int(max(f.end, p.at+p.size))-1)) + 1
	if p.at = from; arrived {
		end := f.Seek(from, slot.GapDepth)
		f.openings[0], p.size, p.brought = opening{from, end, steadyFills}, 0, max(0, end-from)
	}
}

// compact goes on with a pass that draws all nodes toward slot 0, for at most
// budget nodes.
func (f *Forest) compact(budget int) {
	start := min(f.compactAt, f.end)
	to, from := start, start
	pulled := from // the floors are right from here on
	for budget > 0 && from < f.end {
		if f.IDs[from] == none {
			if from++; from < f.end && f.IDs[from] == none {
				next := f.Seek(from, slot.GapDepth)
				if next-from > floorFan {
					f.floors.refresh(pulled, from)
					pulled = next
				}
				from = next
			}
			continue
		}
		if to < from && (to+1)&(tightSpacing-1) == 0 {
			to++
		}
		count, most := Slot(1), min(tightSpacing-1-to&(tightSpacing-1), f.end-from)
		for count < most && f.IDs[from+count] != none {
			count++
		}
		f.slide(run{to, from, count})
		to, from, budget = to+count, from+count, budget-int(count)
	}
	f.floors.refresh(start, to)
	f.floors.refresh(pulled, from)
	if f.compactAt = to; from >= f.end {
		f.end, f.compactAt = to, 0
	}
}

// loosen goes on with a pass that spreads all nodes out, from the last to the first,
// for at most budget nodes. The gaps that are still to be dealt out travel ahead of it.
func (f *Forest) loosen(budget int) {
	end := f.loosenAt
	to := end
	first := Slot(f.floors.findBack(int(end) - 1))
	from := first
	var r run
	for ; budget > 0 && from >= 0; budget-- {
		if to--; (to+1)&(looseSpacing-1) == 0 {
			to--
		}
		if to <= from {
			break
		}
		f.extend(&r, to, from)
		f.end = max(f.end, to+1)
		if from--; from >= 0 && f.IDs[from] == none {
			from = Slot(f.floors.findBack(int(from)))
		}
	}
	f.slide(r)
	f.floors.refresh(max(from, 0), first+1)
	f.floors.refresh(max(to, 0), end)
	if f.loosenAt = to; budget > 0 {
		f.loosenAt = 0
	}
}
