package world

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/examples/game/art"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
)

const (
	tiles      = 80 // along a side
	mapSize    = tiles * art.TileSize
	campRadius = 120
)

// terrain is a kind of ground. Each lies on top of the one before.
type terrain uint8

const (
	sea terrain = iota
	sand
	grass
	forest
)

// Camp is where the hero starts. No mushroom goes there.
var Camp = vec(24*art.TileSize, 64.5*art.TileSize)

// ground holds the kind of ground at each corner of a tile.
var ground = func() (ground [tiles + 1][tiles + 1]terrain) {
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

// lowestAt returns the lowest ground at the corners of a tile.
func lowestAt(column, row int) terrain {
	return min(ground[row][column], ground[row][column+1], ground[row+1][column], ground[row+1][column+1])
}

func groundAt(at affine.Vec) terrain {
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

// addIsland adds all but the figures.
func (w *World) addIsland() {
	root := w.Graph.Root()
	w.addBackdrop()
	w.Things, w.Shots = w.add(root, affine.Vec{}), w.add(root, affine.Vec{})
	w.Scene.SetYSort(w.Things, true)
	w.Scene.SetGroups(w.Shots, closeUp)

	for i := range tiles * tiles {
		column, row := i%tiles, i/tiles
		at := vec(float32(column), float32(row)).Mul(art.TileSize).Add(vec(w.between(10, 38), w.between(12, 40)))
		if luck := w.random.IntN(100); lowestAt(column, row) == forest && luck < 22 && at.Distance(Camp) > 2*campRadius {
			w.addBody(w.addSprite(w.Things, at, art.Trees[luck%len(art.Trees)]), solids, feet(11))
		}
	}
	fire := w.addSprite(w.Things, Camp, art.Flame)
	w.actors.Set(fire, actor{Kind: flame})
	w.addBody(fire, solids, feet(22))
	w.addBody(w.add(root, Camp), fences, feet(campRadius))
	w.addGlow(fire, vec(0, -10), 2)

	for _, at := range []affine.Vec{{X: 170}, {X: 190, Y: 45}, {X: 215, Y: -8}, {X: 30, Y: -150}, {X: 72, Y: -140}} {
		box := w.addSprite(w.Things, Camp.Add(at), art.Crate)
		w.actors.Set(box, actor{Kind: crate})
		w.addBody(box, solids, spatial.Box(affine.Rect{Min: vec(-18, -24), Max: vec(18, 2)}))
	}
}

func (w *World) addGlow(parent scenegraph.Node, at affine.Vec, scale float32) {
	glow := w.addSprite(parent, at, art.Glow)
	w.Graph.SetScale(glow, vec(scale, scale))
	w.Scene.SetBlendMode(glow, render.BlendAdd)
	w.Scene.SetBehindParent(glow, true)
}
