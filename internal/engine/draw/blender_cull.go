package draw

import (
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// piece is slots whose shown worlds may differ from the stored ones. Either they are composed
// tiles, or they all follow one mover rigidly. The stored boxes then serve to cull them, with the
// region taken from where that mover shows to where it is.
type piece struct {
	kernel.Slice
	mover slot.Slot // or composedPiece
}

const (
	composedPiece = -1
	// tilesInCache is how many are blended before they are composed.
	tilesInCache = 32
)

// findPieces blends the tiles with movers and composes them. In between it lists what follows
// the movers whose subtrees are still open. A node that does not follow its parent rigidly
// counts as a mover if it lies beneath one.
func (b *Blender) findPieces() {
	if b.piecesOf == b.version {
		return
	}
	b.pieces, b.open, b.piecesOf = b.pieces[:0], b.open[:0], b.version
	var run kernel.Span
	for tile := slot.Tile(0); ; tile++ {
		next := b.blended.Next(tile)
		if next != run.End || run.End-run.Start == tilesInCache {
			b.endRun(run)
			run.Start = run.End
			if unlinked := b.unlinked.Next(tile); uint(unlinked) < uint(next) && len(b.open) > 0 && unlinked.First() < b.open[0].End {
				next = unlinked
			}
		}
		if next < 0 {
			break
		}
		tile = next
		if b.blendTile(tile) == 0 && !b.unlinked.Has(tile) {
			continue
		}
		if tile != run.End {
			b.listFollowers(run.End.First(), tile.First())
			run.Start = tile
		}
		run.End = tile + 1
	}
	b.listFollowers(run.End.First(), b.v.tree.End())
}

// endRun composes neighbouring tiles, and opens the movers in them whose subtrees go on.
func (b *Blender) endRun(run kernel.Span) {
	if run.Start == run.End {
		return
	}
	v, slots := b.v, kernel.Slots(run)
	b.compose(run)
	v.kernel.Enclose(b.outer, b.shown.WorldBoxes, []kernel.Span{run})
	if last := len(b.pieces) - 1; last >= 0 && b.pieces[last].mover == composedPiece && b.pieces[last].End == slots.Start {
		b.pieces[last].End = slots.End
	} else {
		b.pieces = append(b.pieces, piece{slots, composedPiece})
	}
	b.closeBefore(slots.End)
	next, known := v.tree.Seek(slots.End, slot.GapDepth), len(b.open)
	if next == v.tree.End() {
		return
	}
	for id := v.tree.Parent(v.c.IDs[next]); id != slot.None && v.c.Slots[id] >= slots.Start; id = v.tree.Parent(id) {
		tile, lane := kernel.Locate(v.c.Slots[id])
		if at := v.c.Slots[id]; b.movers[tile]>>lane&1 != 0 || v.c.Flags[at]&kernel.OwnLinear != 0 {
			_, end := v.tree.Subtree(id)
			b.open = append(b.open, piece{kernel.Slice{Start: at, End: end}, at})
		}
	}
	slices.Reverse(b.open[known:])
}

// closeBefore drops the open movers whose subtrees do not reach a slot.
func (b *Blender) closeBefore(at slot.Slot) {
	for len(b.open) > 0 && b.open[len(b.open)-1].End <= at {
		b.open = b.open[:len(b.open)-1]
	}
}

// listFollowers divides slots without movers among the innermost open ones.
func (b *Blender) listFollowers(start, end slot.Slot) {
	for b.closeBefore(start); start < end && len(b.open) > 0; b.closeBefore(start) {
		inner := b.open[len(b.open)-1]
		b.pieces = append(b.pieces, piece{kernel.Slice{Start: start, End: min(end, inner.End)}, inner.mover})
		start = min(end, inner.End)
	}
}

// Cull is [View.Cull] for the shown worlds, and composes the tiles that it lists. Loss is the
// part of a coordinate that rounding may have changed on the way down the tree.
func (b *Blender) Cull(runs []Run, slots kernel.Slice, region *affine.Rect, loss float64) []Run {
	b.findPieces()
	v, before := b.v, len(runs)
	first := sort.Search(len(b.pieces), func(i int) bool { return b.pieces[i].End > slots.Start })
	for _, p := range b.pieces[first:] {
		if p.Start >= slots.End {
			break
		}
		runs = v.Cull(runs, kernel.Slice{Start: slots.Start, End: p.Start}, region)
		part := kernel.Slice{Start: max(p.Start, slots.Start), End: min(p.End, slots.End)}
		slots.Start = part.End
		switch {
		case p.mover == composedPiece:
			runs = b.cullComposed(runs, part, region)
		case part.End-part.Start <= 2*kernel.Lanes:
			for tile := part.Tiles().Start; tile < part.Tiles().End; tile++ {
				runs = append(runs, Run{Tile: tile, Lanes: part.Lanes(tile)})
			}
		default:
			stored := b.whereStored(p.mover, region, loss)
			runs = v.Cull(runs, part, &stored)
		}
	}
	runs = v.Cull(runs, slots, region)
	return runs[:before+b.narrow(runs[before:], region)]
}

// cullComposed lists whole tiles.
func (b *Blender) cullComposed(runs []Run, slots kernel.Slice, region *affine.Rect) []Run {
	tiles := kernel.Slice{Start: slot.Slot(slots.Tiles().Start), End: slot.Slot(slots.Tiles().End)}
	for group := tiles.Tiles().Start; group < tiles.Tiles().End; group++ {
		for lanes := b.v.kernel.Overlap(&b.outer[group], region) & tiles.Lanes(group); lanes != 0; lanes &= lanes - 1 {
			tile := group*kernel.Lanes + slot.Tile(bits.TrailingZeros16(lanes))
			runs = append(runs, Run{Tile: tile, Lanes: slots.Lanes(tile)})
		}
	}
	return runs
}

// narrow composes the tiles of runs, keeps the lanes whose shown boxes touch a region, and
// returns how many runs are left.
func (b *Blender) narrow(runs []Run, region *affine.Rect) (kept int) {
	for i, run := range runs {
		tile := run.Tile
		if !b.isComposed(tile) {
			span := kernel.Span{Start: tile, End: tile + 1}
			for _, next := range runs[i+1 : min(len(runs), i+tilesInCache)] {
				if next.Tile != span.End || b.isComposed(span.End) {
					break
				}
				span.End++
			}
			b.compose(span)
		}
		run.Lanes &= b.v.drawn(&b.shown.WorldBoxes[tile], tile, region)
		if run.Lanes != 0 {
			runs[kept] = run
			kept++
		}
	}
	return kept
}

// whereStored returns a box around where the followers of a mover are that show in a region.
func (b *Blender) whereStored(mover slot.Slot, region *affine.Rect, loss float64) affine.Rect {
	var shown, stored affine.Matrix
	b.shown.World[mover.Tile()].CopyTo(&shown, int(mover))
	b.v.c.World[mover.Tile()].CopyTo(&stored, int(mover))
	ad, bc := float64(float64(shown.A)*float64(shown.D)), float64(float64(shown.B)*float64(shown.C))
	det := ad - bc
	// The inverse of a matrix that is nearly flat magnifies what rounding has lost.
	loss = float64(loss * ((math.Abs(ad) + math.Abs(bc)) / math.Abs(det)))

	box := centered{
		(float64(region.Min.X) + float64(region.Max.X)) / 2, (float64(region.Min.Y) + float64(region.Max.Y)) / 2,
		(float64(region.Max.X) - float64(region.Min.X)) / 2, (float64(region.Max.Y) - float64(region.Min.Y)) / 2,
	}
	box = box.shifted(-float64(shown.TX), -float64(shown.TY), loss)
	a, c := dots(stored.A, stored.C, &shown, det)
	b2, d := dots(stored.B, stored.D, &shown, det)
	box = centered{
		float64(a*box.x) + float64(c*box.y), float64(b2*box.x) + float64(d*box.y),
		float64(math.Abs(a)*box.halfWidth) + float64(math.Abs(c)*box.halfHeight), float64(math.Abs(b2)*box.halfWidth) + float64(math.Abs(d)*box.halfHeight),
	}.shifted(float64(stored.TX), float64(stored.TY), loss)
	r := affine.Rect{
		Min: affine.Vec{X: float32(box.x - box.halfWidth), Y: float32(box.y - box.halfHeight)},
		Max: affine.Vec{X: float32(box.x + box.halfWidth), Y: float32(box.y + box.halfHeight)},
	}
	if r.Empty() {
		return everywhere
	}
	return r
}

// dots multiplies a row of a matrix with the inverse of m's linear part.
func dots(left, right float32, m *affine.Matrix, det float64) (first, second float64) {
	x, y := float64(left), float64(right)
	return (float64(x*float64(m.D)) - float64(y*float64(m.B))) / det, (float64(y*float64(m.A)) - float64(x*float64(m.C))) / det
}

// centered is a box by its middle.
type centered struct{ x, y, halfWidth, halfHeight float64 }

// shifted also widens the box by what rounding may have lost of numbers as large as these.
func (c centered) shifted(x, y, loss float64) centered {
	margin := float64((math.Abs(c.x) + math.Abs(c.y) + c.halfWidth + c.halfHeight + math.Abs(x) + math.Abs(y)) * loss)
	return centered{c.x + x, c.y + y, c.halfWidth + margin, c.halfHeight + margin}
}
