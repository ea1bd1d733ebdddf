package world

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/examples/game/art"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
)

const (
	tiles, chunkTiles = 80, 8 // along a side
	mapSize           = tiles * art.TileSize
	campRadius        = 120
)

// The kinds of ground. Each lies on top of the one before.
const (
	sea = iota
	sand
	grass
	forest
)

// Camp is where the hero starts. No mushroom goes there.
var Camp = vec(24*art.TileSize, 64.5*art.TileSize)

// ground holds the kind of ground at each corner of a tile.
var ground = func() (ground [tiles + 1][tiles + 1]int) {
	for row := range ground {
		for column := range ground[row] {
			at := vec(float32(column), float32(row))
			ripple := func(x, y, height float32) float32 {
				sin, _ := affine.Sincos(at.Dot(vec(x, y)))
				return float32(sin * height)
			}
			inland := 35 - at.Distance(vec(tiles/2, tiles/2)) + ripple(0.17, 0.07, 2) + ripple(-0.11, 0.23, 1.5) + ripple(0.41, 0.33, 0.8)
			switch wooded := ripple(0.31, -0.13, 1) + ripple(0.09, 0.37, 1) + ripple(0.6, 0.7, 0.5); {
			case inland > 4 && wooded > 0.4:
				ground[row][column] = forest
			case inland > 2:
				ground[row][column] = grass
			case inland > 0:
				ground[row][column] = sand
			}
		}
	}
	return ground
}()

func groundAt(at affine.Vec) int {
	column, row := int(at.X+art.TileSize/2)/art.TileSize, int(at.Y+art.TileSize/2)/art.TileSize
	return ground[min(max(row, 0), tiles)][min(max(column, 0), tiles)]
}

// anyMeadow returns a random place on the grass, at least so far from the camp and the hero.
func (w *World) anyMeadow(distance float32) affine.Vec {
	for {
		at := vec(w.between(0, mapSize), w.between(0, mapSize))
		if groundAt(at) >= grass && at.Distance(Camp) > distance && at.Distance(w.Graph.Position(w.Hero)) > distance {
			return at
		}
	}
}

// addIsland adds the layers of the picture, from back to front.
func (w *World) addIsland() {
	root := w.Graph.Root()
	w.addParallax(art.Wave, 1500, 0.8, 1)
	floor := w.add(root, affine.Vec{})
	w.Things, w.Shots = w.add(root, affine.Vec{}), w.add(root, affine.Vec{})
	w.Scene.SetYSort(w.Things, true)
	w.Scene.SetGroups(w.Shots, closeUp)
	w.addParallax(art.Cloud, 70, 1.5, 1)

	for top := 0; top < tiles; top += chunkTiles {
		for left := 0; left < tiles; left += chunkTiles {
			w.addChunk(floor, left, top)
		}
	}
	w.addSprite(floor, Camp, art.Camp)
	fire := w.addSprite(w.Things, Camp, art.Flame)
	w.actors.Set(fire, actor{Kind: flame})
	w.addBody(fire, solids, 22)
	w.addBody(w.add(root, Camp), fences, campRadius)
	w.addGlow(fire, vec(0, -10), 2)

	for _, at := range []affine.Vec{{X: 170}, {X: 190, Y: 45}, {X: 215, Y: -8}, {X: 30, Y: -150}, {X: 72, Y: -140}} {
		box := w.addSprite(w.Things, Camp.Add(at), art.Crate)
		w.actors.Set(box, actor{Kind: crate})
		w.bodies.Set(box, filters[solids])
		w.bodies.SetShape(box, spatial.Box(affine.Rect{Min: vec(-18, -24), Max: vec(18, 2)}))
	}
}

// addChunk adds a square of tiles and the trees on it. What is out of view is culled by the chunk.
func (w *World) addChunk(floor scenegraph.Node, left, top int) {
	corner := vec(float32(left), float32(top)).Mul(art.TileSize)
	chunk, plants, trees := w.add(floor, corner), w.add(floor, corner), w.add(w.Things, corner)
	w.Scene.SetGroups(plants, closeUp)
	w.Scene.SetSortThrough(trees, true) // so that figures walk among them
	for i := range chunkTiles * chunkTiles {
		column, row := left+i%chunkTiles, top+i/chunkTiles
		at := vec(float32(column-left), float32(row-top)).Mul(art.TileSize)
		corners := [4]int{ground[row][column], ground[row][column+1], ground[row+1][column], ground[row+1][column+1]}
		lowest := min(corners[0], corners[1], corners[2], corners[3])
		for kind := max(lowest, sand); kind <= forest; kind++ {
			covered := 0
			for bit, c := range corners {
				if c >= kind {
					covered |= 1 << bit
				}
			}
			if covered != 0 {
				w.addSprite(chunk, at, art.Tiles[kind-sand][covered])
			}
		}
		at = at.Add(vec(w.between(10, 38), w.between(12, 40)))
		switch luck := w.random.IntN(100); {
		case lowest == forest && luck < 22 && corner.Add(at).Distance(Camp) > 2*campRadius:
			w.addBody(w.addSprite(trees, at, art.Trees[luck%len(art.Trees)]), solids, 11)
		case lowest >= grass && luck < 60:
			w.addSprite(plants, at, art.Plants[luck%len(art.Plants)])
		}
	}
}

// addParallax adds a drifting layer that seems farther than the island, or with a scroll above 1 nearer.
func (w *World) addParallax(sprite art.Sprite, count int, scroll, scale float32) {
	layer := w.add(w.Graph.Root(), affine.Vec{})
	w.Scene.SetScroll(layer, vec(scroll, scroll))
	w.Scene.SetGroups(layer, closeUp)
	w.actors.Set(layer, actor{Kind: drifter})
	for range count {
		at := vec(w.between(-900, mapSize+900), w.between(-600, mapSize+600)).Mul(scroll)
		w.Graph.SetScale(w.addSprite(layer, at, sprite), vec(scale, scale))
	}
}

func (w *World) addGlow(parent scenegraph.Node, at affine.Vec, scale float32) {
	glow := w.addSprite(parent, at, art.Glow)
	w.Graph.SetScale(glow, vec(scale, scale))
	w.Scene.SetBlendMode(glow, render.BlendAdd)
	w.Scene.SetBehindParent(glow, true)
}
