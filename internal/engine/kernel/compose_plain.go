package kernel

import (
	"math/bits"
	"unsafe"

	"github.com/downhill/downhill/internal/slot"
)

// Window is the number of depths for which a sweep remembers the latest node. In pre-order, a
// node's parent is the latest one of the depth above. At a depth outside the window, the sweep
// looks the parent up through the links, and moves the window there.
const Window = 128

// window is the world of the latest node of each depth from the parent of top on, by its place in
// the columns.
type window struct {
	top    int32
	latest [Window]uintptr
}

// placeOf returns how many bytes into tiles of matrices a slot lies.
func placeOf(at uintptr) uintptr { return at/Lanes*(unsafe.Sizeof(Matrices{})-4*Lanes) + 4*at }

func composeGo(c *Columns, slices []Slice) (composed int) {
	var w window
	var shifted Matrices
	for _, rest := range slices {
		w.top = -Window
		tiles := rest.Tiles()
		composed += c.count(rest)
		for tile := c.nextFlagged(tiles); tile < tiles.End; tile = c.nextFlagged(Span{tile + 1, tiles.End}) {
			lanes, flags := c.Taken[tile]&rest.Lanes(tile), c.FlagsOf(tile)
			c.freshenLocals(tile, lanes)
			if !flags.Any(Pivoted | OwnLinear) {
				continue
			}
			part, locals := Slice{max(rest.Start, tile.First()), min(rest.End, (tile + 1).First())}, c.shiftByPivots(&shifted, tile)
			w.compose(c, Slice{rest.Start, part.Start}, &c.Local[0], 0)
			for own := flags.With(OwnLinear) & lanes; own != 0; own &= own - 1 {
				at := tile.First() + slot.Slot(bits.TrailingZeros16(own))
				w.compose(c, Slice{part.Start, at}, locals, tile)
				w.composeSingly(c, at)
				part.Start = at + 1
			}
			w.compose(c, part, locals, tile)
			rest.Start = part.End
		}
		w.compose(c, rest, &c.Local[0], 0)
	}
	return composed
}

// count returns the number of nodes in a slice.
func (c *Columns) count(s Slice) (nodes int) {
	tiles := s.Tiles()
	for _, taken := range c.Taken[tiles.Start:tiles.End] {
		nodes += bits.OnesCount16(taken)
	}
	before, after := c.Taken[tiles.Start]&(1<<(s.Start%Lanes)-1), c.Taken[tiles.End-1]>>((s.End-1)%Lanes)>>1
	return nodes - bits.OnesCount16(before) - bits.OnesCount16(after)
}

// nextFlagged returns the first of some tiles that needs more than the product of stored matrices, or their end.
func (c *Columns) nextFlagged(tiles Span) slot.Tile {
	flags := Unchecked(c.Flags)
	for tile := tiles.Start; tile < tiles.End; tile++ {
		if (*TileFlags)(unsafe.Pointer(&flags[uint32(tile.First())])).Any(Moved | Turned | Pivoted | OwnLinear) {
			return tile
		}
	}
	return tiles.End
}

// compose takes the locals from tiles of which the first has the given number.
func (w *window) compose(c *Columns, s Slice, locals *Matrices, first slot.Tile) {
	for ; s.Start < s.End; s.Start++ {
		s.Start = w.composeInside(c, s, unsafe.Pointer(locals), placeOf(uintptr(first.First())))
		if s.Start < s.End {
			w.composeSingly(c, s.Start)
		}
	}
}

// composeSingly moves the window to a node that lies outside. A root stays outside.
func (w *window) composeSingly(c *Columns, at slot.Slot) {
	c.ComposeNode(at)
	depth := c.Depths[at]
	if uint32(depth-w.top) >= Window-1 {
		w.top, w.latest[0] = max(depth, 1), placeOf(uintptr(c.Slots[c.Links[c.IDs[at]].Parent]))
	}
	w.latest[depth-w.top+1] = placeOf(uintptr(at))
}

// composeInside goes up to the first node that lies outside the window, and returns its slot. It
// calls nothing, so that all stays in registers.
func (w *window) composeInside(c *Columns, s Slice, locals unsafe.Pointer, origin uintptr) slot.Slot {
	worlds, depths, top := unsafe.Pointer(&c.World[0]), Unchecked(c.Depths), w.top
	_ = depths[0] // the nil check, outside the loop
	for at, end := uint(uint32(s.Start)), uint(uint32(s.End)); at < end; {
		place := placeOf(uintptr(at))
		local := unsafe.Add(locals, place&^(4*Lanes-1)-origin)
		for stop := min(end, at|(Lanes-1)+1); at < stop; at, place = at+1, place+4 {
			depth := depths[uint32(at)]
			if above := uint(uint32(depth - top)); above < Window-1 {
				p, l, m := (*LaneMatrix)(unsafe.Add(worlds, w.latest[above])), (*LaneMatrix)(unsafe.Add(local, place%(4*Lanes))), (*LaneMatrix)(unsafe.Add(worlds, place))
				w.latest[above+1] = place
				x, y := float32(p.A*l.TX)+float32(p.C*l.TY)+p.TX, float32(p.B*l.TX)+float32(p.D*l.TY)+p.TY
				m.A, m.B, m.C, m.D = float32(p.A*l.A)+float32(p.C*l.B), float32(p.B*l.A)+float32(p.D*l.B), float32(p.A*l.C)+float32(p.C*l.D), float32(p.B*l.C)+float32(p.D*l.D)
				m.TX, m.TY = x, y
			} else if depth != slot.GapDepth {
				return slot.Slot(at)
			}
		}
	}
	return s.End
}

// shiftByPivots returns a tile's local matrices, in shifted if it has pivots.
func (c *Columns) shiftByPivots(shifted *Matrices, tile slot.Tile) *Matrices {
	if !c.FlagsOf(tile).Any(Pivoted) {
		return &c.Local[tile]
	}
	*shifted = c.Local[tile]
	pivots := &c.Pivots[tile]
	for pivoted := c.FlagsOf(tile).With(Pivoted); pivoted != 0; pivoted &= pivoted - 1 {
		lane := bits.TrailingZeros16(pivoted) & (Lanes - 1)
		l := shifted.Lane(lane)
		x, y := turn(l.A, l.B, l.C, l.D, pivots.X[lane], pivots.Y[lane])
		l.TX, l.TY = l.TX-x, l.TY-y
	}
	return shifted
}

// freshenLocals turns the changed poses of some lanes into matrices, and clears their marks.
func (c *Columns) freshenLocals(tile slot.Tile, lanes uint16) {
	flags := c.FlagsOf(tile)
	for turned := flags.With(Turned) & flags.With(Posed) & lanes; turned != 0; turned &= turned - 1 {
		lane := bits.TrailingZeros16(turned)
		l := c.Local[tile].Lane(lane)
		l.A, l.B, l.C, l.D = c.Poses[tile].linear(lane)
	}
	flags.clear(Moved|Turned, lanes)
}
