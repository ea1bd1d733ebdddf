package world

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/examples/game/art"
	"github.com/downhill/downhill/pointer"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
	"github.com/downhill/downhill/tick"
)

// MaxEnemies is the most that a game can have. Each is in every snapshot of the history.
const MaxEnemies = 5000

const heroSpeed, enemySpeed, sparkSpeed = 210, 42, 900 // in a second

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

// The layers of collision, and which meet.
const (
	solids spatial.Layers = 1 << iota
	fences
	heroes
	enemies
	sparks
)

var filters = map[spatial.Layers]spatial.Filter{
	solids:  {Layer: solids, Mask: enemies},
	fences:  {Layer: fences, Mask: enemies},
	heroes:  {Layer: heroes, Mask: enemies},
	enemies: {Layer: enemies, Mask: solids | fences | heroes | enemies},
	sparks:  {Layer: sparks},
}

func (w *World) addBody(n scenegraph.Node, layer spatial.Layers, radius float32) {
	w.bodies.Set(n, filters[layer])
	w.bodies.SetShape(n, spatial.Circle(vec(0, -6), radius))
}

// wire gives every node its code, which a saved game does not hold.
func (w *World) wire() {
	for n := range w.actors.All() {
		w.wireActor(n)
	}
	w.wirePointers()
}

func (w *World) wireActor(n scenegraph.Node) {
	switch w.actors.Get(n).Kind {
	case player:
		w.loop.Set(n, tick.Func(w.tickHero))
	case enemy:
		w.loop.Set(n, tick.Func(w.tickEnemy))
		w.highlightOnHover(n)
	case spark:
		w.loop.Set(n, tick.Func(w.tickSpark))
	case puff:
		w.loop.Set(n, tick.Func(w.tickPuff))
	case crate:
		w.loop.Set(n, tick.Func(w.tickCrate))
		w.highlightOnHover(n)
		w.Router.On(n, pointer.Press|pointer.Drag|pointer.Release, w.dragCrate)
	case flame:
		w.loop.Set(n, tick.Func(func(n scenegraph.Node, _ float32) { w.Graph.SetSkew(n, w.wave(40)/8) }))
	case drifter:
		w.loop.Set(n, tick.Func(func(n scenegraph.Node, _ float32) { w.Graph.SetPosition(n, vec(w.wave(60*Rate), 0).Mul(150)) }))
	case scenery:
	}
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
		if shot := w.actors.Ref(n); shot.Kind == spark {
			w.impacts = w.bodies.Sweep(w.impacts[:0], n, shot.Velocity.Mul(dt), solids|enemies)
			if shot.Hit = len(w.impacts) > 0; shot.Hit {
				w.actors.Ref(w.impacts[0].Node).Hit = true
			}
		}
	}
}

func (w *World) addEnemies(count int) {
	for range count {
		n := w.add(w.Things, w.anyMeadow(campRadius+30))
		w.actors.Set(n, actor{Kind: enemy})
		w.addBody(n, enemies, 13)
		figure := w.addFigure(n, mushrooms[w.random.IntN(len(mushrooms))], render.Tint{R: 0.85, G: 0.25, B: 0.25}, 7)
		must(w.animator.Play(figure, "walk", 0))
		w.animator.Seek(figure, w.between(0, 1))
		w.wireActor(n)
		w.Enemies++
	}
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
	if a.Timer -= dt; a.Timer <= 0 {
		heading := w.anyDirection()
		if toHero := g.Position(w.Hero).Sub(at); toHero.Len() < 330 {
			heading = heading.Add(toHero.Normalize().Mul(1.5)).Normalize()
		}
		a.Timer, a.Velocity = w.between(0.5, 2), heading.Mul(enemySpeed)
		g.SetScale(g.FirstChild(n), vec(side(heading), 1))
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
	w.bodies.Set(w.SparkModel, filters[sparks])
	w.bodies.SetShape(w.SparkModel, spatial.Circle(affine.Vec{}, 8))
	w.addGlow(w.SparkModel, affine.Vec{}, 0.7)
	w.Graph.Detach(w.SparkModel)
	w.Graph.Detach(w.PuffModel)
}

func (w *World) tickSpark(n scenegraph.Node, dt float32) {
	a := w.actors.Ref(n)
	w.Graph.SetPosition(n, w.Graph.Position(n).Add(a.Velocity.Mul(dt)))
	if a.Timer -= dt; a.Timer <= 0 || a.Hit {
		w.Graph.Remove(n)
	}
}

func (w *World) tickPuff(n scenegraph.Node, dt float32) {
	a := w.actors.Ref(n)
	a.Timer += float32(3 * dt)
	w.Graph.SetScale(n, vec(0.5+a.Timer, 0.5+a.Timer))
	if w.Scene.SetAlpha(n, min(1, 2*(1-a.Timer))); a.Timer >= 1 {
		w.Graph.Remove(n)
	}
}

func (w *World) tickCrate(n scenegraph.Node, _ float32) {
	if n == w.input.Held && groundAt(w.input.HeldAt) != sea {
		w.Graph.SetPosition(n, w.input.HeldAt)
	}
}

// must is for errors that only a mistake in this program can cause.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
