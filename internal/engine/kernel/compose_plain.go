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
	end    uintptr // the place after the slots that are being composed
	gaps   int     // passed so far
}

// The bytes of a lane, of a column, and of a tile of matrices.
const laneBytes, columnBytes, tileBytes = 4, unsafe.Sizeof(Column{}), unsafe.Sizeof(Matrices{})

// placeOf returns how many bytes into tiles of matrices a slot lies.
func placeOf(at slot.Slot) uintptr {
	return uintptr(at.Tile())*(tileBytes-columnBytes) + uintptr(at)*laneBytes
}

func composeGo(c *Columns, slices []Slice) (composed int) {
	var w window
	for _, rest := range slices {
		w.top = -Window
		tiles := rest.Tiles()
		composed += int(rest.End - rest.Start)
		for tile := c.nextFlagged(tiles); tile < tiles.End; tile = c.nextFlagged(Span{tile + 1, tiles.End}) {
			lanes, flags := c.Taken[tile]&rest.Lanes(tile), c.FlagsOf(tile)
			c.freshenLocals(tile, lanes)
			if !flags.Any(Pivoted | OwnLinear) {
				continue
			}
			part := Slice{max(rest.Start, tile.First()), min(rest.End, (tile + 1).First())}
			w.compose(c, Slice{rest.Start, part.Start}, &c.Local[0])
			locals := c.shiftByPivots(tile, lanes)
			for own := flags.With(OwnLinear) & lanes; own != 0; own &= own - 1 {
				at := tile.First() + slot.Slot(bits.TrailingZeros16(own))
				w.compose(c, Slice{part.Start, at}, locals)
				w.composeSingly(c, at)
				part.Start = at + 1
			}
			w.compose(c, part, locals)
			rest.Start = part.End
		}
		w.compose(c, rest, &c.Local[0])
	}
	return composed - w.gaps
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

// compose is given the first tile of the array that holds the locals.
func (w *window) compose(c *Columns, s Slice, locals *Matrices) {
	for w.end = placeOf(s.End); s.Start < s.End; s.Start++ {
		s.Start = w.composeInside(c, s, unsafe.Pointer(locals))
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
		w.top, w.latest[0] = max(depth, 1), placeOf(c.Slots[c.Links[c.IDs[at]].Parent])
	}
	w.latest[depth-w.top+1] = placeOf(at)
}

// composeInside goes up to the first node that lies outside the window, and returns its slot.
//
// In WebAssembly each jump goes through a table, and each value that outlives one costs moves. So the
// inner loop has one jump, checks no pointer, and leaves gaps and the ends of tiles to the outer.
func (w *window) composeInside(c *Columns, s Slice, locals unsafe.Pointer) slot.Slot {
	worlds, depths := unsafe.Pointer(&c.World[0]), unsafe.Pointer(&c.Depths[s.Start.Tile().First()])
	place, top := placeOf(s.Start), w.top
	for stop := min(w.end, place|(columnBytes-1)+1); ; {
		for {
			above := uintptr(uint32(*(*int32)(unsafe.Add(depths, place%columnBytes)) - top))
			if above >= Window-1 {
				break
			}
			latest := (*[2]uintptr)(unsafe.Add(unsafe.Pointer(w), unsafe.Offsetof(w.latest)+above*unsafe.Sizeof(place)))
			p, l, m := (*LaneMatrix)(unsafe.Add(worlds, latest[0])), (*LaneMatrix)(unsafe.Add(locals, place)), (*LaneMatrix)(unsafe.Add(worlds, place))
			latest[1] = place
			x, y := float32(p.A*l.TX)+float32(p.C*l.TY)+p.TX, float32(p.B*l.TX)+float32(p.D*l.TY)+p.TY
			m.A, m.B, m.C, m.D = float32(p.A*l.A)+float32(p.C*l.B), float32(p.B*l.A)+float32(p.D*l.B), float32(p.A*l.C)+float32(p.C*l.D), float32(p.B*l.C)+float32(p.D*l.D)
			m.TX, m.TY = x, y
			place += laneBytes
			if place >= stop {
				break
			}
		}
		if place != stop {
			if *(*int32)(unsafe.Add(depths, place%columnBytes)) != slot.GapDepth {
				return slot.Slot(place/tileBytes*Lanes + place%columnBytes/laneBytes)
			}
			place, w.gaps = place+laneBytes, w.gaps+1
		}
		if place == stop {
			place += tileBytes - columnBytes
			if place >= w.end {
				return s.End
			}
			depths, stop = unsafe.Add(depths, columnBytes), min(w.end, place+columnBytes)
		}
	}
}

// shiftByPivots returns the first tile of the array that holds the local matrices of some lanes. If
// their tile has pivots, it puts them in place of their worlds.
func (c *Columns) shiftByPivots(tile slot.Tile, lanes uint16) *Matrices {
	pivoted := c.FlagsOf(tile).With(Pivoted) & lanes
	if pivoted == 0 {
		return &c.Local[0]
	}
	shifted, locals, pivots := &c.World[tile], &c.Local[tile], &c.Pivots[tile]
	if lanes == c.Taken[tile] {
		*shifted, lanes = *locals, pivoted
	}
	for ; lanes != 0; lanes &= lanes - 1 {
		lane := bits.TrailingZeros16(lanes) & (Lanes - 1)
		l, m := locals.Lane(lane), shifted.Lane(lane)
		m.A, m.B, m.C, m.D, m.TX, m.TY = l.A, l.B, l.C, l.D, l.TX, l.TY
		if pivoted>>lane&1 != 0 {
			x, y := turn(l.A, l.B, l.C, l.D, pivots.X[lane], pivots.Y[lane])
			m.TX, m.TY = l.TX-x, l.TY-y
		}
	}
	return &c.World[0]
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
