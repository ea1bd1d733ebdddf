package kernel

import (
	"math/bits"

	"github.com/downhill/downhill/internal/slot"
)

// Compose is [Columns.ComposeNode] for the nodes of the slices, in turn, and returns their number.
// No slice is empty, and the worlds of the parents outside a slice are final. Other nodes keep
// their worlds and their marks.
func (k Kernel) Compose(c *Columns, slices []Slice) (composed int) {
	for _, s := range slices {
		if s.Start < 0 || int(s.Tiles().End) > len(c.World) {
			panic("kernel: a slice lies outside the columns")
		}
	}
	if k == Go {
		return composeGo(c, slices)
	}
	done := 0
	for i, s := range slices {
		if s.End-s.Start >= longSlice {
			composed += composeVector(c, slices[done:i]) + composeLong(c, s)
			done = i + 1
		}
	}
	return composed + composeVector(c, slices[done:])
}

// MaxSlots is the most that one call of a kernel should be given: assembly cannot be preempted.
const MaxSlots = 16384

// Window is the number of depths for which a sweep remembers the latest node. In pre-order, a
// node's parent is the latest one of the depth above. At a depth outside the window, the sweep
// looks the parent up through the links, and moves the window there.
const Window = 128

func composeGo(c *Columns, slices []Slice) (composed int) {
	var latest [Window]*laneMatrix // by depth, from top on
	var shifted Matrices
	for _, slice := range slices {
		top := int32(-Window)
		for tile, end := slice.Tiles().Start, slice.Tiles().End; tile < end; tile++ {
			lanes, flags := c.Taken[tile]&slice.Lanes(tile), c.FlagsOf(tile)
			composed += bits.OnesCount16(lanes)
			local, world, depths := &c.Local[tile], &c.World[tile], (*[Lanes]int32)(c.Depths[tile.First():])
			if flags.Any(Moved | Turned) {
				c.freshenLocals(tile, lanes)
			}
			if flags.Any(Pivoted) {
				local = c.shiftByPivots(&shifted, tile)
			}
			var own uint16
			if flags.Any(OwnLinear) {
				own = flags.With(OwnLinear)
			}
			for rest := uint32(lanes); rest != 0; rest &= rest - 1 {
				lane := bits.TrailingZeros32(rest) & (Lanes - 1)
				above, w := uint32(depths[lane]-top), world.lane(lane)
				if above >= Window-1 || own>>lane&1 != 0 {
					top = c.restart(&latest, tile.First()+slot.Slot(lane), top)
					continue
				}
				p, l := latest[above], local.lane(lane)
				latest[above+1] = w
				pa, pb, pc, pd := p.A, p.B, p.C, p.D
				x, y := turn(pa, pb, pc, pd, l.TX, l.TY)
				w.TX, w.TY = x+p.TX, y+p.TY
				w.A, w.B = turn(pa, pb, pc, pd, l.A, l.B)
				w.C, w.D = turn(pa, pb, pc, pd, l.C, l.D)
			}
		}
	}
	return composed
}

// restart composes a node by itself, moves the window to it if it lies outside, and returns the
// least depth whose parent is in the window.
func (c *Columns) restart(latest *[Window]*laneMatrix, at slot.Slot, top int32) int32 {
	c.ComposeNode(at)
	depth := c.Depths[at]
	switch {
	case depth == 0:
		top = 1
	case uint32(depth-top) >= Window-1:
		parent := c.Slots[c.Links[c.IDs[at]].Parent]
		top, latest[0] = depth, c.World[parent>>4].lane(int(parent))
	}
	latest[depth-top+1] = c.World[at>>4].lane(int(at))
	return top
}

// freshenLocals turns the changed poses of some lanes into matrices, and clears their marks.
func (c *Columns) freshenLocals(tile slot.Tile, lanes uint16) {
	flags := c.FlagsOf(tile)
	for turned := flags.With(Turned) & flags.With(Posed) & lanes; turned != 0; turned &= turned - 1 {
		lane := bits.TrailingZeros16(turned)
		l := c.Local[tile].lane(lane)
		l.A, l.B, l.C, l.D = c.Poses[tile].linear(lane)
	}
	flags.clear(Moved|Turned, lanes|^c.Taken[tile])
}

// shiftByPivots fills shifted with a tile's local matrices, and returns it.
func (c *Columns) shiftByPivots(shifted *Matrices, tile slot.Tile) *Matrices {
	*shifted = c.Local[tile]
	pivots := &c.Pivots[tile]
	for pivoted := c.FlagsOf(tile).With(Pivoted); pivoted != 0; pivoted &= pivoted - 1 {
		lane := bits.TrailingZeros16(pivoted) & (Lanes - 1)
		l := shifted.lane(lane)
		x, y := turn(l.A, l.B, l.C, l.D, pivots.X[lane], pivots.Y[lane])
		l.TX, l.TY = l.TX-x, l.TY-y
	}
	return shifted
}
