package broadphase

import (
	"math"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/base/trig"
	"github.com/downhill/downhill/internal/engine/kernel"
)

// A body's center is counted in steps, of which the largest body in the strips measures a little
// less than a cell. So two that touch lie in the same cell or in neighbouring ones.
//
// A spot is such a center in 32 bits: 24 for the steps along the strips, which lie end to end, and 8 for
// those across its own, plus CellSteps.
const (
	CellBits   = 5
	StripBits  = 7
	AcrossBits = 8
	CellSteps  = 1 << CellBits
	StripSteps = 1 << StripBits
	SpotShift  = AcrossBits + CellBits // from a spot to its cell
	// MaxSteps is how far from the origin float32 counts steps closely enough.
	MaxSteps = 1 << 20

	sizeSteps = CellSteps - 1.5
	maxCells  = 1 << (32 - SpotShift)
)

// Layout is how strips lie in the world, and which bodies they take.
type Layout struct {
	Origin    affine.Vec
	Size      float32 // no body is wider or higher
	HalfScale float32 // steps to half a unit
	Layers    uint32  // no body is on another
	Stride    uint32  // cells from one strip to the next
	cells     uint32  // a power of two; they wrap around
}

// NewLayout returns one for so many bodies, most of which lie in some box.
func NewLayout(size float32, layers uint32, count int, around affine.Rect) Layout {
	l := Layout{Size: size, HalfScale: sizeSteps / 2 / size, Layers: layers, cells: 64}
	for int(l.cells) < count+count/4 && l.cells < maxCells {
		l.cells *= 2
	}
	// If the table has room for them all, no two strips share cells. Otherwise they are spread evenly.
	l.Stride = uint32(float64(l.cells)*(math.Phi-1)) | 1
	extent := around.Max.Sub(around.Min).Mul(2 * l.HalfScale)
	if columns := extent.X/CellSteps + 4; min(extent.X, extent.Y) >= 0 && columns*(extent.Y/StripSteps+2) < 1.5*float32(l.cells) {
		l.Stride = uint32(columns) | 1
	}
	if middle := around.Min.Add(around.Max).Mul(0.5); middle.Sub(middle) == (affine.Vec{}) {
		l.Origin = middle
	}
	return l
}

// steps returns how far a body's center is from the origin.
func (l *Layout) steps(o Outline) (x, y float32) {
	if o.IsCircle() {
		o.U, o.V = o.X, o.Y
	}
	return float32(((o.X - l.Origin.X) + (o.U - l.Origin.X)) * l.HalfScale), float32(((o.Y - l.Origin.Y) + (o.V - l.Origin.Y)) * l.HalfScale)
}

func whole(steps float32) uint32 { return math.Float32bits(steps + trig.Rounder) }

func (l *Layout) spotAt(x, y uint32) uint32 {
	return (y>>StripBits*l.Stride<<CellBits+x)<<AcrossBits + y%StripSteps + CellSteps
}

func (l *Layout) cellOf(spot uint32) uint32 { return spot >> SpotShift & (l.cells - 1) }

// Entries is spots, and the row of each one's body.
type Entries struct {
	Spots []uint32
	Rows  []int32
	Count int // what follows is room
}

func (e *Entries) reset(room int) {
	e.Spots, e.Rows, e.Count = grow.Scratch(e.Spots, room), grow.Scratch(e.Rows, room), 0
}

// Strips holds bodies by horizontal strip and then by cell. One near the far edge of its strip has
// a second entry in the next, so that all its partners are its neighbours in one array. It is filled
// anew as a whole: by Begin, Admit and Sort.
type Strips struct {
	Layout
	Unsorted Entries
	// Refused has the rows of the placed bodies that the layout does not suit.
	Refused  Entries
	Admitted int

	sorted Entries
	starts []int32 // by cell, and one more
}

// Begin empties the strips, and makes room for so many bodies.
func (s *Strips) Begin(bodies int) {
	s.Unsorted.reset(2*bodies + lanes)
	s.Refused.Rows, s.Refused.Count, s.Admitted = grow.Scratch(s.Refused.Rows, bodies+lanes), 0, 0
}

// Admit takes the bodies from some row on.
func (s *Strips) Admit(k kernel.Kernel, outlines []Outline, bodies []Body, first int) {
	outlines = outlines[:len(bodies)]
	done := wholeVectors(k, len(bodies))
	if done > 0 {
		admitVector(s, outlines, bodies[:done], first)
	}
	spots, rows, count := s.Unsorted.Spots, s.Unsorted.Rows, s.Unsorted.Count
	for i := done; i < len(bodies); i++ {
		o, row := outlines[i], int32(first+i)
		width, height := o.U+o.U, o.U+o.U
		if !o.IsCircle() {
			width, height = o.U-o.X, o.V-o.Y
		}
		x, y := s.steps(o)
		if !(width <= s.Size && height <= s.Size && x*x+y*y < MaxSteps*MaxSteps) || bodies[i].Layer&^s.Layers != 0 {
			s.Refused.Rows[s.Refused.Count] = row
			s.Refused.Count += Bit(!o.Absent())
			continue
		}
		spot := s.spotAt(whole(x), whole(y))
		spots[count+1], rows[count+1], spots[count], rows[count] = spot+s.Stride<<SpotShift-StripSteps, row, spot, row
		count += 1 + Bit(whole(y)%StripSteps >= StripSteps-CellSteps)
		s.Admitted++
	}
	s.Unsorted.Count = count
}

// Sort is a counting sort by cell.
func (s *Strips) Sort(k kernel.Kernel) {
	// A vector loop cannot be preempted, so it takes so many items at a time.
	const most = 8192
	count, cells := s.Unsorted.Count, int(s.cells)
	s.sorted.reset(count)
	s.sorted.Count, s.starts = count, grow.Scratch(s.starts, cells+1)
	starts, spots, rows := s.starts[:cells], s.Unsorted.Spots[:count], s.Unsorted.Rows[:count]
	clear(starts)
	s.starts[cells] = int32(count)
	if k != kernel.Vector {
		countCells(starts, spots)
		accumulate(starts)
		deal(&s.sorted, starts, spots, rows)
		return
	}
	for part := range slices.Chunk(spots, most) {
		countCellsVector(starts, part)
	}
	for first, sum := 0, 0; first < cells; first += most {
		sum = accumulateVector(starts[first:min(first+most, cells)], sum)
	}
	for first := 0; first < count; first += most {
		dealVector(&s.sorted, starts, spots[first:min(first+most, count)], rows[first:])
	}
}

func countCells(counts []int32, spots []uint32) {
	for _, spot := range spots {
		counts[int(spot>>SpotShift)&(len(counts)-1)]++
	}
}

// accumulate turns counts into where each cell ends.
func accumulate(counts []int32) {
	var sum int32
	for i, n := range counts {
		sum += n
		counts[i] = sum
	}
}

// deal fills each cell from its end, which leaves its start there.
func deal(to *Entries, ends []int32, spots []uint32, rows []int32) {
	toSpots, toRows, rows := to.Spots, to.Rows[:len(to.Spots)], rows[:len(spots)]
	for i, spot := range spots {
		end := &ends[int(spot>>SpotShift)&(len(ends)-1)]
		at := *end - 1
		*end, toSpots[at], toRows[at] = at, spot, rows[i]
	}
}

// Search appends, once each, the rows of the bodies that may overlap box and be on one of some layers, as far as
// their outlines are still those that were admitted. It finds nothing and reports false if a look at every body would be quicker.
func (s *Strips) Search(found []int32, box *affine.Rect, layers uint32, outlines []Outline, bodies []Body) ([]int32, bool) {
	left, top := s.side(box.Min.X, s.Origin.X, -1), s.side(box.Min.Y, s.Origin.Y, -1)
	width, bottom := s.side(box.Max.X, s.Origin.X, 1)-left, s.side(box.Max.Y, s.Origin.Y, 1)
	if uint64(width/CellSteps+2)*uint64((bottom-top)/StripSteps+2) > uint64(s.cells) {
		return found, false
	}
	for y := top; y <= bottom; y += StripSteps - y%StripSteps {
		from, height, kept := s.spotAt(left, y), min(StripSteps-1-y%StripSteps, bottom-y), len(found)
		first, last := s.cellOf(from), s.cellOf(from+width<<AcrossBits)
		if first > last {
			found, first = s.appendWithin(found, first, s.cells-1, from, width, height), 0
		}
		found = s.appendWithin(found, first, last, from, width, height)
		if layers&s.Layers != s.Layers {
			found = found[:kept+keepOnLayers(found[kept:], layers, bodies)]
		}
		// Entries of other strips may have the same spots.
		for _, row := range found[kept:] {
			_, across := s.steps(outlines[row])
			found[kept] = row
			kept += Bit(whole(across)>>StripBits == y>>StripBits)
		}
		found = found[:kept]
	}
	return found, true
}

func keepOnLayers(rows []int32, layers uint32, bodies []Body) (kept int) {
	for _, row := range rows {
		rows[kept] = row
		kept += Bit(bodies[row].Layer&layers != 0)
	}
	return kept
}

// side returns the steps to one side of a box, with a margin of half a body and what rounding may have taken.
func (l *Layout) side(v, origin float32, outward float64) uint32 {
	steps := (float64(v)+outward*float64(abs(v))*Slack-float64(origin))*2*float64(l.HalfScale) + outward*(CellSteps/2)
	switch {
	case steps > MaxSteps || v > math.MaxFloat32:
		steps = MaxSteps
	case !(steps > -MaxSteps):
		steps = -MaxSteps
	}
	return whole(float32(steps))
}

// appendWithin appends the rows, in a range of cells, whose spots lie up to width and height from another.
func (s *Strips) appendWithin(found []int32, first, last, from, width, height uint32) []int32 {
	spots, rows := s.sorted.Spots[s.starts[first]:s.starts[last+1]], s.sorted.Rows[s.starts[first]:]
	count := len(found)
	found = slices.Grow(found, len(spots))[:count+len(spots)]
	for i, spot := range spots {
		d := spot - from
		found[count] = rows[i]
		count += Bit(d>>AcrossBits <= width) & Bit(d%(1<<AcrossBits) <= height)
	}
	return found[:count]
}
