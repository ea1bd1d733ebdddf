package render

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/draw"
)

// Tile is a picture that the cells of a [TileLayer] can show.
type Tile struct {
	// Region is its part of the texture, in the units that your renderer takes.
	Region affine.Rect
	// Texture, unless it is 0, takes the place of the node's.
	Texture uint32
	// Bounds, unless it is the zero Rect, is where it lies from its cell's top left corner, as for a
	// tree that is taller than a cell. Otherwise it fills the cell.
	Bounds affine.Rect
	// Frames, if there are any, are shown in its place, in a loop.
	Frames []Frame
}

// Frame is one picture of an animated [Tile].
type Frame struct {
	// Tile is the number of the tile that shows, as in a cell. Its own Frames do not count.
	Tile uint32
	// Duration is in the units of the layer's Time.
	Duration float64
}

// Tileset is the tiles of a map. It never changes, so any number of layers can share one.
type Tileset struct {
	cellSize   affine.Vec
	looks      []draw.TileLook
	animations []tileAnimation
	reach      affine.Rect // around all that a cell can show, from its corner
}

type tileAnimation struct {
	frames   []Frame
	duration float64
}

// NewTileset copies tiles for cells of a size. Cells count them from 1, so tiles[0] has the number 1.
func NewTileset(cellSize affine.Vec, tiles []Tile) (*Tileset, error) {
	if !(cellSize.X > 0 && cellSize.Y > 0 && finite(cellSize.X) && finite(cellSize.Y)) {
		return nil, fmt.Errorf("render: NewTileset: cells cannot be %v by %v", cellSize.X, cellSize.Y)
	}
	set := &Tileset{cellSize: cellSize, looks: make([]draw.TileLook, len(tiles)), reach: affine.Rect{Max: cellSize}}
	for i := range tiles {
		if err := set.add(&set.looks[i], &tiles[i]); err != nil {
			return nil, fmt.Errorf("render: NewTileset: tile %d: %w", i+1, err)
		}
	}
	return set, nil
}

func (set *Tileset) add(look *draw.TileLook, tile *Tile) error {
	r, b := tile.Region, tile.Bounds
	*look = draw.TileLook{
		Corners: [4]affine.Vec{r.Min, {X: r.Max.X, Y: r.Min.Y}, {X: r.Min.X, Y: r.Max.Y}, r.Max},
		Texture: tile.Texture, Bounds: b, Sized: b != affine.Rect{},
	}
	if look.Sized {
		if size := b.Size(); b.Empty() || !finite(size.X) || !finite(size.Y) {
			return errors.New("its bounds are empty, or not finite")
		}
		set.reach = set.reach.Union(b).Union(turnedTile(b))
	}
	if len(tile.Frames) == 0 {
		return nil
	}
	animation := tileAnimation{frames: slices.Clone(tile.Frames)}
	for i, frame := range tile.Frames {
		if frame.Tile == 0 || uint64(frame.Tile) > uint64(len(set.looks)) {
			return fmt.Errorf("frame %d shows tile %d, but the numbers go from 1 to %d", i, frame.Tile, len(set.looks))
		}
		if !(frame.Duration >= 0 && frame.Duration <= math.MaxFloat32) {
			return fmt.Errorf("frame %d cannot last for %v", i, frame.Duration)
		}
		animation.duration += frame.Duration
	}
	look.Animated, look.Animation, set.animations = true, uint32(len(set.animations)), append(set.animations, animation)
	return nil
}

// overhangs reports whether some tile reaches beyond its cell.
func (set *Tileset) overhangs() bool { return set.reach != affine.Rect{Max: set.cellSize} }

// turnedTile swaps the width and the height of a tile's bounds, and keeps its bottom left corner, as Tiled does.
func turnedTile(b affine.Rect) affine.Rect {
	size := b.Size()
	if size.X != size.Y {
		b.Min.Y, b.Max.X = b.Max.Y-size.X, b.Min.X+size.Y
	}
	return b
}

// at returns the place among the looks of the frame that shows at a time.
func (a *tileAnimation) at(time float64) uint32 {
	time = math.Mod(time, a.duration)
	if time < 0 {
		time += a.duration
	}
	for _, frame := range a.frames {
		time -= frame.Duration
		if time < 0 {
			return frame.Tile - 1
		}
	}
	return a.frames[0].Tile - 1
}
