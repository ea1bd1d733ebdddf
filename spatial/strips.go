package spatial

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
)

// A body's center is counted in steps, of which the largest body in the strips measures a little
// less than a cell. So two that touch lie in the same cell or in neighbouring ones.
const (
	cellBits, stripBits = 5, 7
	cellSteps           = 1 << cellBits
	stripSteps          = 1 << stripBits
	sizeSteps           = cellSteps - 1.25

	// A spot has 24 bits for the steps along the strips, which lie end to end, and 8 for those across.
	acrossBits = 8
	spotShift  = acrossBits + cellBits // from a spot to its cell
	maxCells   = 1 << (32 - spotShift)
)

// spot is the center of a body in its strip. The body's own entry is at least cellSteps across.
type spot = uint32

// strips holds the bodies of the usual size and layers, sorted by horizontal strip and then by cell.
// One near the far edge of its strip has a second entry in the next, so that all its partners are
// its neighbours in one array. The array is filled anew as a whole. A body that moves in between goes
// to the grid, and its entries are passed over.
type strips struct {
	stripLayout
	spots  []spot  // with lookAhead more at the end
	rows   []int32 // beside them
	starts []int32 // by cell, and one more; cells wrap around
	count  int     // of the bodies that are still here
	swept  bool    // their pairs are among the candidates

	bounds    affine.Rect
	hasBounds bool

	unsorted []uint64 // a spot and a row
	near     []uint32
}

type stripLayout struct {
	size   float32 // no body is wider or higher
	layers Layers  // nor on another layer
	scale  float64 // steps to a unit
	stride uint32  // cells from one strip to the next
	cells  uint32  // a power of two
}

// steps rounds to a whole number, modulo 2³². It is no use beyond 2⁵⁰ steps, where bodies that
// touch have the same center anyway.
func (l *stripLayout) steps(v float64) uint32 { return uint32(math.Float64bits(v*l.scale + 3<<51)) }

func (l *stripLayout) spotAt(x, y uint32) spot {
	return (y>>stripBits*l.stride<<cellBits+x)<<acrossBits + y%stripSteps + cellSteps
}

func (o outline) center() (x, y float64) {
	if o.isCircle() {
		return float64(o.x), float64(o.y)
	}
	return (float64(o.x) + float64(o.u)) / 2, (float64(o.y) + float64(o.v)) / 2
}

// refill places every body, and files it anew.
func (x *Index) refill() {
	s := &x.strips
	if x.planner.layoutDue(x.count()) {
		x.place(x.outlines, x.bodies)
		s.stripLayout = x.chooseLayout()
	}
	for _, i := range x.grid.appendAll(x.found[:0]) {
		x.grid.remove(i)
	}
	x.pairs.forget()
	s.unsorted, s.count, x.found = grow.Scratch(s.unsorted, 2*len(x.bodies))[:0], 0, grow.Scratch(x.found, len(x.bodies))[:0]
	for first := 0; first < len(x.bodies); first += batch {
		end := min(first+batch, len(x.bodies))
		x.place(x.outlines[first:end], x.bodies[first:end])
		x.found = s.admit(x.outlines[first:end], x.bodies[first:end], first, x.found)
	}
	s.sort()
	s.swept, s.hasBounds, x.answered = false, false, false
	for _, i := range x.found {
		x.fileInGrid(i, x.outlines[i].box())
	}
	x.planner.noteRefill(len(x.found))
}

// admit gives entries to the bodies from some row on that suit the layout. It appends the other
// placed ones to refused, which has room for them.
func (s *strips) admit(outlines []outline, bodies []body, first int, refused []int32) []int32 {
	l, entries, count := s.stripLayout, s.unsorted[:cap(s.unsorted)], len(s.unsorted)
	toNext := uint64(l.stride<<spotShift-stripSteps) << 32
	bodies, admitted := bodies[:len(outlines)], len(outlines)
	for i, o := range outlines {
		width, height := o.u+o.u, float32(0)
		if !o.isCircle() {
			width, height = o.u-o.x, o.v-o.y
		}
		if !(width <= l.size && height <= l.size && height >= 0) || bodies[i].filter.Layer&^l.layers != 0 {
			refused = refused[:len(refused)+1]
			refused[len(refused)-1] = int32(first + i)
			refused, admitted = refused[:len(refused)-bit(o.absent())], admitted-1
			continue
		}
		x, y := o.center()
		across := l.steps(y)
		entry := uint64(l.spotAt(l.steps(x), across))<<32 | uint64(first+i)
		entries[count+1], entries[count] = entry+toNext, entry
		count += 1 + int((across%stripSteps+cellSteps)/stripSteps)
	}
	s.unsorted, s.count = entries[:count], s.count+admitted
	return refused
}

// sort is a counting sort by cell.
func (s *strips) sort() {
	entries, wrap := s.unsorted, uint64(s.cells-1)
	s.starts = grow.Scratch(s.starts, int(s.cells)+1)
	s.spots, s.rows = grow.Scratch(s.spots, len(entries)+lookAhead+1), grow.Scratch(s.rows, len(entries))
	starts, spots, rows := s.starts, s.spots, s.rows
	clear(starts)
	for _, e := range entries {
		starts[e>>(32+spotShift)&wrap]++
	}
	var sum int32
	for i, count := range starts {
		sum += count
		starts[i] = sum
	}
	for _, e := range entries {
		start := &starts[e>>(32+spotShift)&wrap]
		at := *start - 1
		*start, spots[at], rows[at] = at, spot(e>>32), int32(uint32(e))
	}
}

// inStrips reports whether the entries of a row still count.
func (x *Index) inStrips(i int32) bool { return !x.grid.holds[i] && !x.outlines[i].absent() }

// searchStrips appends each body on one of the layers whose box overlaps box, once.
func (x *Index) searchStrips(found []int32, box *affine.Rect, mask Layers) []int32 {
	s := &x.strips
	if s.count == 0 || s.layers&mask == 0 {
		return found
	}
	wanted := func(i int32) bool {
		return x.bodies[i].filter.Layer&mask != 0 && !x.grid.holds[i] && overlap(new(x.outlines[i].box()), box) != 0 && !x.outlines[i].absent()
	}
	// The margin is half a body, and what rounding may have taken from box.
	far := float64(abs(box.Min.X)) + float64(abs(box.Max.X)) + float64(abs(box.Min.Y)) + float64(abs(box.Max.Y))
	margin := (cellSteps/2)/s.scale + far/(1<<21)
	x0, y0, x1, y1 := float64(box.Min.X)-margin, float64(box.Min.Y)-margin, float64(box.Max.X)+margin, float64(box.Max.Y)+margin
	if columns, rows := (x1-x0)*s.scale/cellSteps+2, (y1-y0)*s.scale/stripSteps+2; !(columns*rows < float64(s.cells)) {
		for i := range int32(len(x.bodies)) {
			if wanted(i) {
				found = append(found, i)
			}
		}
		return found
	}
	left, top, bottom := s.steps(x0), s.steps(y0), s.steps(y1)
	width := s.steps(x1) - left
	for y, last := top, false; !last; y += stripSteps - y%stripSteps {
		height := stripSteps - 1 - y%stripSteps
		if last = bottom-y <= height; last {
			height = bottom - y
		}
		from := s.spotAt(left, y)
		for _, part := range s.between(from, from+width<<acrossBits) {
			for k, at := range s.spots[part[0]:part[1]] {
				// Entries of other strips may lie in the same cells.
				if d := at - from; d>>acrossBits <= width && d%(1<<acrossBits) <= height {
					if i := s.rows[int(part[0])+k]; wanted(i) && s.stripOf(x.outlines[i]) == y>>stripBits {
						found = append(found, i)
					}
				}
			}
		}
	}
	return found
}

func (l *stripLayout) stripOf(o outline) uint32 {
	_, y := o.center()
	return l.steps(y) >> stripBits
}

// between returns the two ranges of entries in the cells from one spot to another.
func (s *strips) between(from, to spot) [2][2]int32 {
	first, last := from>>spotShift&(s.cells-1), to>>spotShift&(s.cells-1)
	if first <= last {
		return [2][2]int32{{s.starts[first], s.starts[last+1]}}
	}
	return [2][2]int32{{s.starts[first], s.starts[s.cells]}, {0, s.starts[last+1]}}
}

// stripBounds returns a box around the bodies in the strips.
func (x *Index) stripBounds() *affine.Rect {
	s := &x.strips
	if !s.hasBounds {
		s.bounds, s.hasBounds = noOutline.box(), true
		for i, o := range x.outlines {
			if box, all := o.box(), &s.bounds; x.inStrips(int32(i)) && (box.Min.X < all.Min.X || box.Min.Y < all.Min.Y || box.Max.X > all.Max.X || box.Max.Y > all.Max.Y) {
				*all = all.Union(box)
			}
		}
	}
	return &s.bounds
}
