package world

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/examples/game/art"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
	"github.com/downhill/downhill/tick"
)

// MaxEnemies is the most that a game can have. Each is in every snapshot of the history.
const MaxEnemies = 50_000

const heroSpeed, enemySpeed, sparkSpeed = 210, 42, 900 // in a second

const enemyRadius = 13

type kind uint8

const (
	scenery kind = iota
	player
	enemy
	spark
	puff
	crate
	flame
	drifter
)

// actor is the state of one node. It is in a column, so it is cloned, saved and rolled back.
type actor struct {
	Kind     kind
	Hit      bool
	Timer    float32
	Velocity affine.Vec
	Push     affine.Vec // how far collisions move it in this step
}

// The layers of collision.
const (
	solids spatial.Layers = 1 << iota
	fences
	heroes
	enemies
	sparks
)

var bodyCenter = vec(0, -6)

func feet(radius float32) spatial.Shape { return spatial.Circle(bodyCenter, radius) }

// addBody gives contacts only where there is a mushroom. The hero and the sparks ask for what is in their way.
func (w *World) addBody(n scenegraph.Node, layer spatial.Layers, shape spatial.Shape) {
	filter := spatial.Filter{Layer: layer, Mask: enemies}
	if layer == enemies {
		filter.Mask = ^sparks
	}
	w.bodies.Set(n, filter)
	w.bodies.SetShape(n, shape)
}

// wire gives the nodes their code and their tiles, which a saved game does not hold.
func (w *World) wire() {
	for i, n := range w.Backdrop {
		w.Scene.SetContent(n, backdrop[i].tiles)
	}
	behaviors := map[kind]tick.Func{
		player: w.tickHero, spark: w.tickSpark, puff: w.tickPuff, crate: w.tickCrate,
		flame:   func(n scenegraph.Node, _ float32) { w.Graph.SetSkew(n, w.wave(40)/8) },
		drifter: func(n scenegraph.Node, _ float32) { w.Graph.SetPosition(n, vec(w.wave(60*Rate), 0).Mul(150)) },
	}
	for n, a := range w.actors.All() {
		if behavior, has := behaviors[a.Kind]; has {
			w.loop.Set(n, behavior)
		}
	}
	w.loop.Set(w.Crowd, tick.Func(func(crowd scenegraph.Node, dt float32) {
		for n := range w.Graph.Children(crowd) {
			w.tickEnemy(n, dt)
		}
	}))
	w.wirePointers()
}

// collide finds what is in each actor's way, and moves nothing.
func (w *World) collide() {
	for _, c := range w.bodies.Contacts() {
		if c.Phase == spatial.Exit {
			continue
		}
		a, b, apart := w.actors.Ref(c.A), w.actors.Ref(c.B), c.Normal.Mul(c.Depth/3)
		if a.Kind == enemy {
			a.Push, b.Hit = a.Push.Sub(apart), b.Hit || b.Kind == player
		}
		if b.Kind == enemy {
			b.Push, a.Hit = b.Push.Add(apart), a.Hit || a.Kind == player
		}
	}
	w.actors.Ref(w.Hero).Push = w.bodies.Slide(w.Hero, w.input.Walk.Normalize().Mul(heroSpeed*dt), solids)
	for n := range w.Graph.Children(w.Shots) {
		if shot := w.actors.Get(n); shot.Kind == spark && !shot.Hit {
			w.strike(n, shot.Velocity.Mul(dt), solids|enemies)
		}
	}
}

// strike marks a spark as hit, with the first thing on its way.
func (w *World) strike(n scenegraph.Node, way affine.Vec, mask spatial.Layers) {
	w.impacts = w.bodies.Sweep(w.impacts[:0], n, way, mask)
	if len(w.impacts) > 0 {
		target := w.actors.Ref(w.impacts[0].Node)
		w.actors.Ref(n).Hit, target.Hit = true, target.Kind == enemy
	}
}

// addCrowd adds the parent of all mushrooms.
func (w *World) addCrowd() {
	w.Crowd = w.add(w.Things, affine.Vec{})
	w.Scene.SetSortThrough(w.Crowd, true) // so that they walk among the trees
	w.Scene.SetGroups(w.Crowd, closeUp)
}

func (w *World) addEnemies(count int) {
	for range count {
		w.addEnemy(mushrooms[w.random.IntN(len(mushrooms))], w.anyMeadow(campRadius+30), w.between(0, 1))
	}
	w.Enemies += count
	// The island holds only so many side by side, so a larger crowd stands closer together.
	const roomFor = 8000
	body := feet(enemyRadius * float32(math.Sqrt(roomFor/float64(max(w.Enemies, roomFor)))))
	for n := range w.Graph.Children(w.Crowd) {
		w.bodies.SetShape(n, body)
	}
}

// addEnemy adds a figure, which is one node, so many seconds into its walk.
func (w *World) addEnemy(rig *anim.Rig, at affine.Vec, seconds float32) scenegraph.Node {
	n := w.animator.Spawn(rig, w.Crowd)
	w.Graph.SetPosition(n, at)
	w.actors.Set(n, actor{Kind: enemy})
	w.addBody(n, enemies, feet(enemyRadius))
	must(w.animator.Play(n, "walk", 0))
	w.animator.Seek(n, seconds)
	return n
}

func (w *World) tickEnemy(n scenegraph.Node, dt float32) {
	g, a := w.Graph, w.actors.Ref(n)
	at := g.Position(n)
	if a.Hit { // It pops, and grows again out of sight.
		g.SetPosition(g.Clone(w.PuffModel, w.Shots, nil), at.Add(vec(0, -14)))
		g.SetPosition(n, w.anyMeadow(900))
		w.Scene.Teleport(n)
		*a = actor{Kind: enemy}
		w.Score++
		return
	}
	a.Timer -= dt
	if a.Timer <= 0 {
		heading := w.anyDirection()
		if toHero := g.Position(w.Hero).Sub(at); toHero.Len() < 330 {
			heading = heading.Add(toHero.Normalize().Mul(1.5)).Normalize()
		}
		a.Timer, a.Velocity = w.between(0.5, 2), heading.Mul(enemySpeed)
		g.SetScale(n, vec(side(heading), 1))
	}
	if next := at.Add(a.Velocity.Mul(dt)).Add(a.Push); groundAt(next) != sea {
		g.SetPosition(n, next)
	} else {
		a.Timer = 0
	}
	a.Push = affine.Vec{}
}

// side is the x scale of a figure that looks in a direction.
func side(direction affine.Vec) float32 {
	if direction.X < 0 {
		return -1
	}
	return 1
}

func (w *World) addModels() {
	w.SparkModel, w.PuffModel = w.addSprite(w.Shots, affine.Vec{}, art.Spark), w.addSprite(w.Shots, affine.Vec{}, art.Puff)
	w.actors.Set(w.SparkModel, actor{Kind: spark, Timer: 0.7})
	w.actors.Set(w.PuffModel, actor{Kind: puff})
	w.addBody(w.SparkModel, sparks, spatial.Circle(affine.Vec{}, 8))
	w.addGlow(w.SparkModel, affine.Vec{}, 0.7)
	w.Graph.Detach(w.SparkModel)
	w.Graph.Detach(w.PuffModel)
}

func (w *World) tickSpark(n scenegraph.Node, dt float32) {
	a := w.actors.Ref(n)
	w.Graph.SetPosition(n, w.Graph.Position(n).Add(a.Velocity.Mul(dt)))
	a.Timer -= dt
	if a.Timer <= 0 || a.Hit {
		w.Graph.Remove(n)
	}
}

func (w *World) tickPuff(n scenegraph.Node, dt float32) {
	a := w.actors.Ref(n)
	a.Timer += float32(3 * dt)
	w.Graph.SetScale(n, vec(0.5+a.Timer, 0.5+a.Timer))
	w.Scene.SetAlpha(n, min(1, 2*(1-a.Timer)))
	if a.Timer >= 1 {
		w.Graph.Remove(n)
	}
}

// must is for errors that only a mistake in this program can cause.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
