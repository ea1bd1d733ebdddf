package scenario

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"math/rand/v2"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
	"github.com/downhill/downhill/tick"
)

// step is the time of one frame, in seconds.
const step = 1.0 / 60

// Finder is the part of a [spatial.Index] that the games use. A baseline can stand
// in for it, and must play the same game.
type Finder interface {
	Set(scenegraph.Node, spatial.Filter)
	Contacts() []spatial.Contact
	Touching([]scenegraph.Node, scenegraph.Node) []scenegraph.Node
	Nearest([]spatial.Hit, affine.Vec, int, spatial.Layers) []spatial.Hit
}

// game is what sets one scenario apart.
type game interface {
	// react does what follows the tick in each frame.
	react()
	// escaped counts the bodies that are outside the arena.
	escaped() int
}

// stage is what all games share.
type stage struct {
	graph  *scenegraph.Graph
	loop   *tick.Loop
	finder Finder
	random *rand.PCG

	contacts  int    // in this frame
	requeries int    // of pushed bodies, in this frame
	events    uint64 // a running sum of what left no trace in the transforms
}

// Game is a scenario being played.
type Game struct {
	stage
	game game
}

// Start sets the scenario up.
func (s Scenario) Start(seed uint64) *Game {
	return s.StartWith(seed, func(g *scenegraph.Graph) Finder { return spatial.NewIndex(g) })
}

// StartWith is Start with another broad phase.
func (s Scenario) StartWith(seed uint64, newFinder func(*scenegraph.Graph) Finder) *Game {
	g := scenegraph.New()
	game := &Game{stage: stage{graph: g, loop: tick.NewLoop(g), finder: newFinder(g), random: rand.NewPCG(seed, 0x5ce9a810)}}
	game.game = s.build(&game.stage)
	return game
}

// Frame plays one frame.
func (g *Game) Frame() {
	g.contacts, g.requeries = 0, 0
	g.loop.Tick(step)
	g.game.react()
	g.graph.Update()
	g.events = g.events*31 + uint64(g.contacts)
}

// Checksum sums up every world transform, and the contacts of all frames so far.
func (g *Game) Checksum() uint64 {
	data := binary.LittleEndian.AppendUint64(nil, g.events)
	for _, m := range g.graph.View(g.graph.Root()).AppendWorlds(nil) {
		for _, v := range [...]float32{m.A, m.B, m.C, m.D, m.TX, m.TY} {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(v))
		}
	}
	sum := fnv.New64a()
	_, _ = sum.Write(data)
	return sum.Sum64()
}

// between draws from the generator's raw bits, whose sequence Go promises to keep.
func (s *stage) between(low, high float32) float32 {
	share := float32(float32(s.random.Uint64()>>40) / (1 << 24))
	return low + float32(share*(high-low))
}

func (s *stage) below(n int) int { return int(s.random.Uint64() >> 32 * uint64(n) >> 32) }

func (s *stage) within(r affine.Rect) affine.Vec {
	return affine.Vec{X: s.between(r.Min.X, r.Max.X), Y: s.between(r.Min.Y, r.Max.Y)}
}

func (s *stage) heading(speed float32) affine.Vec {
	sin, cos := affine.Sincos(s.between(-math.Pi, math.Pi))
	return affine.Vec{X: cos, Y: sin}.Mul(speed)
}

func square(half float32) affine.Rect {
	return affine.Rect{Min: affine.Vec{X: -half, Y: -half}, Max: affine.Vec{X: half, Y: half}}
}

// confine keeps a coordinate within bounds, and turns its speed inward at them.
func confine(at, speed *float32, low, high float32) (bounced bool) {
	switch {
	case *at < low:
		*at, *speed = low, abs(*speed)
	case *at > high:
		*at, *speed = high, -abs(*speed)
	default:
		return false
	}
	return true
}

func abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }

func (s *stage) countOutside(nodes []scenegraph.Node, arena affine.Rect) (outside int) {
	for _, n := range nodes {
		if !arena.Contains(s.graph.WorldPosition(n)) {
			outside++
		}
	}
	return outside
}
