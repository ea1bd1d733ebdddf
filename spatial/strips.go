package spatial

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/broadphase"
)

// strips holds the bodies of the usual size and layers, as of the last refill. A body that moves in
// between goes to the grid, and its entries are passed over.
type strips struct {
	broadphase.Strips
	count int  // of the bodies that are still here
	swept bool // their pairs are among the candidates
	sweep *broadphase.Sweep

	bounds    affine.Rect
	hasBounds bool
}

// refill places every body, and files it anew.
func (x *Index) refill() {
	s, layoutDue := &x.strips, x.planner.layoutDue(x.count())
	if layoutDue {
		x.eachBatch(func(first, end int) { x.place(x.outlines[first:end], first) })
		s.Layout = x.chooseLayout()
	}
	x.found = x.grid.appendAll(x.found[:0])
	for _, i := range x.found {
		x.grid.remove(i)
	}
	x.pairs.forget()
	s.Begin(len(x.bodies))
	x.eachBatch(func(first, end int) {
		if !layoutDue {
			x.place(x.outlines[first:end], first)
		}
		s.Admit(x.kernel, x.outlines[first:end], x.sources[first:end], first)
	})
	s.Sort(x.kernel)
	s.count, s.swept, s.hasBounds, x.answered = s.Admitted, false, false, false
	for _, i := range s.Refused.Rows[:s.Refused.Count] {
		x.fileInGrid(i, x.outlines[i].Box())
	}
	x.planner.noteRefill(s.Refused.Count)
}

// inStrips reports whether the entries of a row still count.
func (x *Index) inStrips(i int32) bool { return !x.grid.holds[i] && !x.outlines[i].Absent() }

// searchStrips appends each body on one of the layers whose box overlaps box, once.
func (x *Index) searchStrips(found []int32, box *affine.Rect, mask Layers) []int32 {
	if x.strips.count == 0 || Layers(x.strips.Layers)&mask == 0 {
		return found
	}
	kept := len(found)
	found, searched := x.strips.Search(found, box, uint32(mask), x.outlines, x.sources)
	for i := int32(0); !searched && int(i) < len(x.bodies); i++ {
		found = append(found, i)
	}
	for _, i := range found[kept:] {
		if Layers(x.sources[i].Layer)&mask != 0 && x.inStrips(i) {
			found[kept] = i
			kept += overlap(new(x.outlines[i].Box()), box)
		}
	}
	return found[:kept]
}

// sweepStrips appends the keys of the candidates among the bodies in the strips, some of them twice. If
// they lie so densely that the grid's classes might spare much of the work, it moves them all there.
func (x *Index) sweepStrips(keys []uint64) []uint64 {
	s, first := &x.strips, len(keys)
	if s.sweep == nil {
		s.sweep = new(broadphase.Sweep)
	}
	s.swept = true
	finished := s.sweep.Run(x.kernel, &s.Strips, x.outlines, func(a, b []int32) bool {
		keys = x.appendCandidates(keys, a, b)
		return !tooDense(s.sweep.Tests, s.sweep.Near, len(keys)-first, s.Admitted)
	})
	x.planner.noteSweep(s.sweep.Tests, s.sweep.Near, len(keys)-first)
	if !finished {
		x.emptyStrips()
		return keys[:first]
	}
	return keys
}

func (x *Index) appendCandidates(keys []uint64, first, second []int32) []uint64 {
	sources, slots, intact := x.sources, x.columns.Slots, x.strips.count == x.strips.Admitted
	second = second[:len(first)]
	for k, i := range first {
		j := second[k]
		if a, b := &sources[i], &sources[j]; a.Mask&b.Layer != 0 && b.Mask&a.Layer != 0 && i != j && (intact || x.inStrips(i) && x.inStrips(j)) {
			keys = append(keys, keyOf(slots[a.ID], slots[b.ID]))
		}
	}
	return keys
}

func (x *Index) emptyStrips() {
	for i := range int32(len(x.bodies)) {
		if x.inStrips(i) {
			x.fileInGrid(i, x.outlines[i].Box())
		}
	}
	x.strips.count = 0
	x.retuneGrid()
}

// stripBounds returns a box around the bodies in the strips.
func (x *Index) stripBounds() *affine.Rect {
	s := &x.strips
	if !s.hasBounds {
		s.bounds, s.hasBounds = broadphase.Nowhere().Box(), true
		for i, o := range x.outlines {
			if box := o.Box(); x.inStrips(int32(i)) && !holds(&s.bounds, &box) {
				s.bounds = s.bounds.Union(box)
			}
		}
	}
	return &s.bounds
}
