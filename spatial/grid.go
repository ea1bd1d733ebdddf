package spatial

import (
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/broadphase"
)

const (
	none = -1
	// Each level's cells are four times as wide as those below. The last holds
	// whatever is larger still, infinite boxes too.
	levelCount = 16
	maxClasses = 16
	// A box may be this much larger than the cells of its level.
	overhang = 1.5
	// Cells further out are merged, which keeps their numbers within an int32.
	lastCell = 1 << 30

	ringSize      = 64
	bucketsPerBox = 2
	insertWork    = 8 // filing a box costs as much as looking at so many
)

// grid is a spatial hash with levels. A box is filed once, in the cell of its Min corner, on
// the level that suits its size, among those of its class. So no box can fill many cells, and
// a search looks as far back as the level's boxes reach. Which class, level, cell or margin a
// body has changes times only, never answers.
type grid struct {
	cell     float64
	stride   uint32
	count    int
	work     int64 // boxes filed or looked at since the cell size was last checked
	tunedFor int   // the count at that time

	classes []class
	// Cells that are neighbours in a row are neighbours in heads.
	heads []int32
	holds []bool // by row
	items []item
	links []links
	ring  [ringSize]lead // scratch space
}

// class is the bodies with one filter, or with several once there are maxClasses. A search
// passes over a class that it cannot meet, however many bodies that has nearby.
type class struct {
	filter Filter // the union of its bodies'
	count  int
	used   uint32 // the levels that hold a box
	levels [levelCount]level
}

// shelf is a level of a class.
type shelf uint32

func (g *grid) level(s shelf) *level { return &g.classes[s/levelCount].levels[s%levelCount] }

// classFor returns the class for a filter: its own, an empty one, or that with the same layer.
func (g *grid) classFor(f Filter) int {
	empty, similar := none, int(f.Layer*0x9e3779b1>>16)%maxClasses
	for i := range g.classes {
		switch c := &g.classes[i]; {
		case c.filter == f:
			return i
		case c.count == 0:
			empty = i
		case c.filter.Layer == f.Layer:
			similar = i
		}
	}
	switch {
	case empty != none:
		g.classes[empty].filter = f
		return empty
	case len(g.classes) == maxClasses:
		c := &g.classes[similar]
		c.filter = Filter{c.filter.Layer | f.Layer, c.filter.Mask | f.Mask}
		return similar
	}
	g.classes = append(g.classes, class{filter: f})
	for k := range levelCount {
		g.classes[len(g.classes)-1].levels[k] = level{inverse: math.Ldexp(1/g.cell, -2*k), first: none}
	}
	return len(g.classes) - 1
}

// countOn returns at least the number of bodies on a layer of mask.
func (g *grid) countOn(mask Layers) (count int) {
	for i := range g.classes {
		count += g.classes[i].count * bit(g.classes[i].filter.Layer&mask != 0)
	}
	return count
}

// lead is a body that a search has yet to look at, and the row in which it was sought.
type lead struct {
	body int32
	row  uint32
}

type level struct {
	inverse        float64     // of the cell size
	reachX, reachY float64     // no box is larger
	bounds         affine.Rect // no box lies outside
	first          int32
	count          int
}

// item is what a search reads.
type item struct {
	loose  affine.Rect
	filter Filter
	next   int32  // in its bucket
	row    uint32 // with its shelf in the top bits; other rows share the bucket
}

type links struct {
	bucket, prev             int32
	prevInLevel, nextInLevel int32
}

func (g *grid) grow(bodies int) {
	g.holds = grow.AtLeast(g.holds, bodies)
	g.items, g.links = grow.AtLeast(g.items, bodies), grow.AtLeast(g.links, bodies)
}

// reset empties the grid, and makes it suit so many boxes.
func (g *grid) reset(cell float64, boxes int) {
	size := 1 << bits.Len(uint(min(max(boxes, 16), 1<<26)*bucketsPerBox))
	if size > cap(g.heads) {
		g.heads = make([]int32, size)
	}
	g.heads = g.heads[:size]
	for i := range g.heads {
		g.heads[i] = none
	}
	// This spreads rows evenly over the table, however many and however long they are.
	g.stride = uint32(float64(size)*(math.Phi-1))&^7 | 5
	g.cell, g.classes, g.count = cell, g.classes[:0], 0
}

func (l *level) cellOf(v float64) int32 {
	v *= l.inverse
	if !(v > -lastCell) {
		v = -lastCell
	} else if v > lastCell-1 {
		v = lastCell - 1
	}
	return int32(float64(v) + lastCell)
}

const shelfShift = 24

func rowOf(s shelf, y int32) uint32 { return uint32(s)<<shelfShift | uint32(y)&(1<<shelfShift-1) }

func (g *grid) rowStart(row uint32) uint32 { return row*g.stride + row>>shelfShift*0x9e3779b1 }

func (g *grid) insert(i int32, loose affine.Rect, f Filter) {
	width, height := extent(loose.Min.X, loose.Max.X), extent(loose.Min.Y, loose.Max.Y)
	k := 0
	for limit := g.cell * overhang; (width > limit || height > limit) && k < levelCount-1; limit *= 4 {
		k++
	}
	it := &g.items[i]
	g.holds[i], it.filter = true, f
	s := shelf(g.classFor(f)*levelCount + k)
	c, l := &g.classes[s/levelCount], g.level(s)
	if width > l.reachX {
		l.reachX = width
	}
	if height > l.reachY {
		l.reachY = height
	}
	if b := &l.bounds; l.count == 0 {
		*b = loose
	} else if loose.Min.X < b.Min.X || loose.Min.Y < b.Min.Y || loose.Max.X > b.Max.X || loose.Max.Y > b.Max.Y {
		*b = b.Union(loose)
	}
	row := rowOf(s, l.cellOf(float64(loose.Min.Y)))
	bucket := (g.rowStart(row) + uint32(l.cellOf(float64(loose.Min.X)))) & uint32(len(g.heads)-1)
	it.loose, it.row, it.next = loose, row, g.heads[bucket]
	g.links[i] = links{bucket: int32(bucket), prev: none, prevInLevel: none, nextInLevel: l.first}
	if it.next != none {
		g.links[it.next].prev = i
	}
	if l.first != none {
		g.links[l.first].prevInLevel = i
	}
	g.heads[bucket], l.first = i, i
	c.used |= 1 << k
	c.count++
	l.count++
	g.count++
	g.work += insertWork
}

// extent is never less than high − low, however that rounds.
func extent(low, high float32) float64 {
	if e := (float64(high) - float64(low)) * (1 + 1e-9); e >= 0 {
		return e
	}
	return math.Inf(1)
}

func (g *grid) remove(i int32) {
	it, link := &g.items[i], &g.links[i]
	s := shelf(it.row >> shelfShift)
	c, l := &g.classes[s/levelCount], g.level(s)
	if link.prev == none {
		g.heads[link.bucket] = it.next
	} else {
		g.items[link.prev].next = it.next
	}
	if it.next != none {
		g.links[it.next].prev = link.prev
	}
	if link.prevInLevel == none {
		l.first = link.nextInLevel
	} else {
		g.links[link.prevInLevel].nextInLevel = link.nextInLevel
	}
	if link.nextInLevel != none {
		g.links[link.nextInLevel].prevInLevel = link.prevInLevel
	}
	l.count--
	if l.count == 0 {
		c.used &^= 1 << (s % levelCount)
		l.reachX, l.reachY = 0, 0
	}
	g.holds[i] = false
	c.count--
	g.count--
}

// shelves yields those that may hold a body on a layer of mask. Unless layer is 0, they must
// also hold one whose own mask admits that.
func (g *grid) shelves(mask, layer Layers) iter.Seq[shelf] {
	return func(yield func(shelf) bool) {
		for i := range g.classes {
			c := &g.classes[i]
			if c.filter.Layer&mask == 0 || layer != 0 && c.filter.Mask&layer == 0 {
				continue
			}
			for used := c.used; used != 0; used &= used - 1 {
				if !yield(shelf(i*levelCount + bits.TrailingZeros32(used))) {
					return
				}
			}
		}
	}
}

// appendAll appends every body.
func (g *grid) appendAll(rows []int32) []int32 {
	for c := range g.classes {
		for k := range levelCount {
			for i := g.classes[c].levels[k].first; i != none; i = g.links[i].nextInLevel {
				rows = append(rows, i)
			}
		}
	}
	return rows
}

// search appends each body on a layer of f.Mask whose loose box overlaps box, once. It may leave
// out those whose masks do not admit f.Layer.
func (g *grid) search(found []int32, box *affine.Rect, f Filter) []int32 {
	for s := range g.shelves(f.Mask, f.Layer) {
		found = g.searchLevel(found, s, box, f.Mask)
	}
	return found
}

func (g *grid) searchLevel(found []int32, s shelf, box *affine.Rect, mask Layers) []int32 {
	l := g.level(s)
	if overlap(&l.bounds, box) == 0 {
		return found
	}
	left, right := l.cellOf(float64(box.Min.X)-l.reachX), l.cellOf(float64(box.Max.X))
	top, bottom := l.cellOf(float64(box.Min.Y)-l.reachY), l.cellOf(float64(box.Max.Y))
	columns, rows := int64(right-left)+1, int64(bottom-top)+1
	if columns*rows > 2*int64(l.count) || columns > int64(len(g.heads)) || rows > 1<<shelfShift {
		return g.scanLevel(found, s, box, mask)
	}
	heads, wrap := g.heads, uint32(len(g.heads)-1)
	var waiting uint
	for y := range int32(rows) {
		row := rowOf(s, top+y)
		for at, end := g.rowStart(row)+uint32(left), g.rowStart(row)+uint32(right)+1; at != end; at++ {
			if waiting == ringSize {
				found, waiting = g.drain(found, waiting, box, mask), 0
			}
			head := heads[at&wrap]
			g.ring[waiting%ringSize] = lead{head, row}
			waiting += uint(bit(head != none))
		}
	}
	return g.drain(found, waiting, box, mask)
}

// drain follows the chains that begin in the ring, all at once and with no branch on
// what it finds, so that their cache misses overlap.
func (g *grid) drain(found []int32, waiting uint, box *affine.Rect, mask Layers) []int32 {
	count := len(found)
	found = slices.Grow(found, g.count+1)
	found = found[:cap(found)]
	items, ring := g.items, &g.ring
	for done := uint(0); done < waiting; done++ {
		l := ring[done%ringSize]
		it := &items[l.body]
		found[count] = l.body
		count += overlap(&it.loose, box) & bit(it.row == l.row) & bit(it.filter.Layer&mask != 0)
		ring[waiting%ringSize] = lead{it.next, l.row}
		waiting += uint(bit(it.next != none))
	}
	g.work += int64(waiting)
	return found[:count]
}

func (g *grid) scanLevel(found []int32, s shelf, box *affine.Rect, mask Layers) []int32 {
	g.work += int64(g.level(s).count)
	for i := g.level(s).first; i != none; i = g.links[i].nextInLevel {
		if it := &g.items[i]; overlap(&it.loose, box)&bit(it.filter.Layer&mask != 0) != 0 {
			found = append(found, i)
		}
	}
	return found
}

func overlap(a, b *affine.Rect) int { return broadphase.Overlap(a, b) }
func bit(b bool) int                { return broadphase.Bit(b) }
