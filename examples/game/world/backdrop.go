package world

import (
	"math/rand/v2"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/examples/game/art"
	"github.com/downhill/downhill/render"
)

// backdrop is the tile layers, from back to front. One with a scroll below 1 seems farther than the island.
var backdrop = [...]struct {
	tiles  *render.TileLayer
	scroll float32
	z      float32
}{
	{scatter(110, 42, []art.Sprite{art.Wave}, nil), 0.8, -2},
	{groundLayer(sand), 1, -2}, {groundLayer(grass), 1, -2}, {groundLayer(forest), 1, -2},
	{scatter(art.TileSize, tiles, art.Plants[:], func(column, row, luck int) bool { return lowestAt(column, row) >= grass && luck < 50 }), 1, -2},
	{scatter(900, 10, []art.Sprite{art.Cloud}, nil), 1.5, 1},
}

func (w *World) addBackdrop() {
	g := w.Graph
	for i, layer := range backdrop {
		n := w.add(g.Root(), affine.Vec{})
		g.SetBounds(n, layer.tiles.Bounds())
		g.SetZ(n, layer.z)
		if layer.scroll != 1 {
			g.SetPivot(n, vec(900, 900).Mul(layer.scroll)) // It reaches beyond the island.
			w.Scene.SetScroll(n, vec(layer.scroll, layer.scroll))
			w.Scene.SetGroups(n, closeUp)
			w.actors.Set(n, actor{Kind: drifter})
		}
		w.Backdrop[i] = n
	}
	g.SetZ(w.addSprite(g.Root(), Camp, art.Camp), -1)
}

// newLayer returns a square layer. Cells count the tiles from 1.
func newLayer(cellSize float32, side int, set []render.Tile, cell func(column, row int) int) *render.TileLayer {
	tileset, err := render.NewTileset(vec(cellSize, cellSize), set)
	must(err)
	cells := make([]uint32, side*side)
	for i := range cells {
		cells[i] = uint32(cell(i%side, i/side))
	}
	return &render.TileLayer{Tileset: tileset, Columns: side, Cells: cells}
}

// groundLayer returns one kind of ground, but for where the next covers it all.
func groundLayer(kind terrain) *render.TileLayer {
	var set []render.Tile
	for _, sprite := range art.Tiles[kind-sand][1:] {
		set = append(set, render.Tile{Region: sprite.Region})
	}
	return newLayer(art.TileSize, tiles, set, func(column, row int) (covered int) {
		for bit := range 4 {
			if ground[row+bit/2][column+bit%2] >= kind && lowestAt(column, row) <= kind {
				covered |= 1 << bit
			}
		}
		return covered
	})
}

// scatter returns a layer with one of the sprites somewhere in each cell, or in those that it suits with a luck from 0 to 99.
func scatter(cellSize float32, side int, sprites []art.Sprite, suits func(column, row, luck int) bool) *render.TileLayer {
	random, set := rand.New(rand.NewPCG(1, 2)), make([]render.Tile, 64)
	for i := range set {
		sprite, at := sprites[i%len(sprites)], vec(float32(2+random.IntN(12)), float32(3+random.IntN(12))).Mul(cellSize/16)
		set[i] = render.Tile{Region: sprite.Region, Bounds: affine.Translate(at).ApplyRect(sprite.Bounds)}
	}
	return newLayer(cellSize, side, set, func(column, row int) int {
		if suits != nil && !suits(column, row, random.IntN(100)) {
			return 0
		}
		return 1 + random.IntN(len(set))
	})
}
