package scenario

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
	"github.com/downhill/downhill/tick"
)

const tileSize = 16

var (
	wallFilter   = spatial.Filter{Layer: wallLayer, Mask: moverLayer}
	walkerFilter = spatial.Filter{Layer: moverLayer, Mask: moverLayer | wallLayer}
)

// furnish gives every tile bounds, and makes walls of some. Only tiles in an even
// column and row can be walls, so there is always a way round.
func (a *arena) furnish(grid scenegraph.Grid) {
	for row := range grid.Rows() {
		for column := range grid.Columns {
			tile := grid.At(column, row)
			a.graph.SetBounds(tile, affine.Rect{Max: grid.Cell})
			if column%2 == 0 && row%2 == 0 && a.below(2) == 0 {
				a.finder.Set(tile, wallFilter)
			}
		}
	}
}

// freeSpot returns the middle of a tile that is no wall.
func (a *arena) freeSpot(grid scenegraph.Grid) affine.Vec {
	corner := grid.WorldPosition(a.graph, a.below(grid.Columns)|1, a.below(grid.Rows()))
	return corner.Add(grid.Cell.Mul(0.5))
}

func newTilemapArena(s *stage) game {
	const columns, rows, movers = 100, 60, 200
	a := newArena(s, columns*tileSize, rows*tileSize, movers)
	grid := scenegraph.NewGrid(s.graph, s.graph.Add(s.graph.Root(), affine.Identity()), columns, rows, affine.Vec{X: tileSize, Y: tileSize})
	a.furnish(grid)
	for range movers {
		a.spawn(a.freeSpot(grid), s.between(4, 6), s.between(60, 180), walkerFilter)
	}
	return a
}

const (
	chunkTiles    = 16
	chunkSize     = chunkTiles * tileSize
	windowColumns = 6
	windowRows    = 4
	// framesPerChunk is how often one chunk goes and another comes.
	framesPerChunk = 8
)

// stream is an arena that travels along an endless tilemap. The chunks that it
// leaves are unloaded, and the bodies on them start again on the newest.
type stream struct {
	*arena
	ground scenegraph.Node
	locals []affine.Matrix
	chunks [windowColumns * windowRows]scenegraph.Grid // a ring, column by column
	loaded int
	frames int
}

func newTilemapStream(s *stage) game {
	const movers = 300
	t := &stream{arena: newArena(s, windowColumns*chunkSize, windowRows*chunkSize, movers), ground: s.graph.Add(s.graph.Root(), affine.Identity())}
	for i := range chunkTiles * chunkTiles {
		t.locals = append(t.locals, affine.Translate(affine.Vec{X: float32(i % chunkTiles * tileSize), Y: float32(i / chunkTiles * tileSize)}))
	}
	for range t.chunks {
		t.load()
	}
	for range movers {
		t.spawn(t.freeSpot(t.chunks[s.below(len(t.chunks))]), s.between(4, 6), s.between(60, 180), walkerFilter)
	}
	s.loop.Set(t.ground, tick.Func(t.travel))
	return t
}

func (t *stream) load() scenegraph.Grid {
	corner := affine.Vec{X: float32(t.loaded / windowRows * chunkSize), Y: float32(t.loaded % windowRows * chunkSize)}
	block := t.graph.AddBlock(t.graph.Add(t.ground, affine.Translate(corner)), t.locals)
	grid := scenegraph.Grid{Block: block, Columns: chunkTiles, Cell: affine.Vec{X: tileSize, Y: tileSize}}
	t.furnish(grid)
	t.chunks[t.loaded%len(t.chunks)] = grid
	t.loaded++
	return grid
}

func (t *stream) travel(scenegraph.Node, float32) {
	t.frames++
	if t.frames%framesPerChunk != 0 {
		return
	}
	oldest := t.graph.Parent(t.chunks[t.loaded%len(t.chunks)].Block.First)
	left, _ := t.graph.SubtreeBounds(oldest)
	t.graph.Remove(oldest)
	newest := t.load()
	t.edges.Min.X = float32((t.loaded/windowRows - windowColumns) * chunkSize)
	t.edges.Max.X = float32((t.loaded + windowRows - 1) / windowRows * chunkSize)
	for _, n := range t.nodes {
		if m := t.moverOf(n); left.Contains(m.at) {
			m.moveTo(t.freeSpot(newest))
		}
	}
}
