// Package world is the whole game but its window: a wizard on an island full of mushrooms.
//
// All that a step reads or writes is in the graph, or attached to it, and all that the player
// does comes in as an [Input]. So a snapshot and the inputs since are enough to turn time back.
package world

import (
	"math"
	"math/rand/v2"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/examples/game/art"
	"github.com/downhill/downhill/pointer"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
	"github.com/downhill/downhill/tick"
)

// The size of the screen, and the number of steps in a second.
const (
	Width  = 1280
	Height = 720
	Rate   = 60
)

const dt float32 = 1.0 / Rate

// Input is what the player does during one step.
type Input struct {
	Walk, Aim         affine.Vec // a direction, and a point of the world
	Fire, Use, Summon bool
	Hovered           scenegraph.Node // the crate under the pointer
	Held              scenegraph.Node // the crate that is being dragged, to HeldAt
	HeldAt            affine.Vec
}

// State is what belongs to no one node.
type State struct {
	Steps, Score, Enemies, Deaths int
	Health, Reload                float32
	Random                        rand.PCG
}

// Parts are the nodes that the code refers to.
type Parts struct {
	Things, Crowd, Shots, Hero, Wand, Sight, Eye scenegraph.Node
	Backdrop                                     [len(backdrop)]scenegraph.Node
	// These are detached, and cloned when one is needed.
	SparkModel, PuffModel scenegraph.Node
}

// World is one game.
type World struct {
	State
	Parts
	Graph  *scenegraph.Graph
	Scene  *render.Scene
	Router *pointer.Router
	// Stats is what the last step's update did.
	Stats scenegraph.Stats

	// What follows is the player's view, and does not roll back.

	Camera  render.Camera
	View    render.Mesh
	cursor  pointer.State
	presses []press

	hero     Hero
	history  *tick.History[Input]
	loop     *tick.Loop
	bodies   *spatial.Index
	animator *anim.Animator
	actors   *scenegraph.Column[actor]
	random   *rand.Rand
	input    Input
	impacts  []spatial.Impact
}

// New returns a game at its start.
func New(hero Hero, enemies int) *World {
	w := attachTo(scenegraph.New(), hero)
	w.Health = 1
	w.addIsland()
	w.addHero()
	w.addCrowd()
	w.addEnemies(enemies)
	w.wire()
	return w
}

// attachTo makes a world's systems.
func attachTo(g *scenegraph.Graph, hero Hero) *World {
	scene := render.NewScene(g)
	w := &World{
		Graph: g, Scene: scene, Router: pointer.NewRouter(g, scene), Camera: render.NewCamera(Width, Height), hero: hero,
		loop: tick.NewLoop(g), bodies: spatial.NewIndex(g), animator: anim.NewAnimator(g, scene), actors: scenegraph.NewColumn[actor](g),
	}
	w.Camera.Zoom, w.cursor.At = 1.2, vec(Width, Height/2)
	w.random = rand.New(&w.Random)
	w.history = tick.NewHistory(g, 5*Rate, Rate/3, w.step)
	scenegraph.Attach(g, scenegraph.System[State]{
		Snapshot: func(into *State) { *into = w.State },
		Restore:  func(from *State) { w.State = *from },
		Checksum: func(d *scenegraph.Digest) { d.AddValue(g.Root(), &w.State) },
	})
	return w
}

// Step plays one step.
func (w *World) Step(input Input) { w.history.Step(input) }

// Rewind takes back so many steps, of the last five seconds, and returns how many it could.
// A crate that is held stays under its pointer.
func (w *World) Rewind(steps int) int {
	steps = w.history.Rewind(steps)
	w.carry(w.TakeInput())
	return steps
}

func (w *World) step(input Input) {
	w.Scene.BeginStep()
	w.input = input
	w.Steps++
	// Each question updates the graph, so all are asked before the crowd moves.
	w.collide()
	if input.Summon {
		w.addEnemies(min(500, MaxEnemies-w.Enemies))
	}
	w.carry(input)
	w.loop.Tick(dt)
	w.animator.Advance(dt)
	w.Stats = w.Graph.Update()
}

// Look fills View with the world as it is part of the way through the last step.
func (w *World) Look(blend float32) {
	w.Scene.SetBlend(blend)
	w.Scene.Follow(&w.Camera, w.Eye)
	w.Scene.Quads(&w.View, w.Camera)
}

// add adds a node that shows nothing.
func (w *World) add(parent scenegraph.Node, at affine.Vec) scenegraph.Node {
	return w.Graph.Add(parent, affine.Translate(at))
}

// addSprite adds a node that shows a picture.
func (w *World) addSprite(parent scenegraph.Node, at affine.Vec, sprite art.Sprite) scenegraph.Node {
	n := w.add(parent, at)
	w.Graph.SetBounds(n, sprite.Bounds)
	w.Scene.SetRegion(n, sprite.Region)
	return n
}

// between returns a random number. As everywhere in a step, the conversion keeps the compiler
// from fusing the product with the sum, which would change the last bit on some machines.
func (w *World) between(low, high float32) float32 {
	return low + float32(w.random.Float32()*(high-low))
}

func (w *World) anyDirection() affine.Vec { return vec(1, 0).Rotate(w.between(-math.Pi, math.Pi)) }

// wave swings between −1 and 1 in so many steps.
func (w *World) wave(period int) float32 {
	sin, _ := affine.Sincos(2 * math.Pi * float32(w.Steps%period) / float32(period))
	return sin
}

func vec(x, y float32) affine.Vec { return affine.Vec{X: x, Y: y} }
