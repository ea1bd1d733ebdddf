package world

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/examples/game/art"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// Hero is the rig that the player plays, and the names in it that the game uses.
type Hero struct {
	Rig        *anim.Rig
	Idle, Walk string // clips
	Arm, Hand  string // bones: the one that aims and the one that holds the wand; either may be ""
	Scale      float32
	Feet       affine.Vec // the point of the rig that stands on the ground
}

const heroHeight = 80

var start, wandTip = Camp.Add(vec(-50, 20)), vec(27, 0)

func (w *World) addHero() {
	g := w.Graph
	w.Hero, w.Eye, w.Sight = w.add(w.Things, start), w.add(g.Root(), start), w.addSprite(w.Shots, start, art.Sight)
	w.actors.Set(w.Hero, actor{Kind: player})
	w.addBody(w.Hero, heroes, feet(12))
	w.Scene.SetGroups(w.Hero, closeUp)
	figure := w.animator.Spawn(w.hero.Rig, w.Hero)
	g.SetPivot(figure, w.hero.Feet)
	if w.hero.Arm != "" {
		must(w.animator.Aim(w.animator.Bone(figure, w.hero.Arm), w.Sight, anim.Aim{}))
	}
	w.Wand = w.addSprite(w.Things, Camp.Add(vec(-20, 55)), art.Wand)
	w.addGlow(w.Wand, wandTip, 0.6)
	w.addModels()
}

// Armed reports whether the hero holds the wand.
func (w *World) Armed() bool { return w.Graph.Parent(w.Wand) != w.Things }

func (w *World) tickHero(n scenegraph.Node, dt float32) {
	g, a, in := w.Graph, w.actors.Ref(n), &w.input
	at, figure := g.Position(n), g.FirstChild(n)
	for _, move := range [...]affine.Vec{{X: a.Push.X}, {Y: a.Push.Y}} { // One at a time, he slides along the shore.
		if groundAt(at.Add(move)) != sea {
			at = at.Add(move)
		}
	}
	w.Health = min(1, w.Health+dt/20)
	tint := white
	if a.Hit {
		w.Health, tint, a.Hit = w.Health-dt/4, render.Tint{R: 1, G: 0.6, B: 0.6}, false
	}
	w.Scene.SetTint(figure, tint)
	if w.Health <= 0 {
		at, w.Health, w.Score, w.Deaths = start, 1, 0, w.Deaths+1
		w.Scene.Teleport(n)
	}
	g.SetPosition(n, at)
	g.SetPosition(w.Eye, g.Position(w.Eye).Lerp(at, 0.1))
	g.SetPosition(w.Sight, in.Aim)
	g.SetScale(figure, vec(side(in.Aim.Sub(at)), 1).Mul(w.hero.Scale))

	clip := w.hero.Idle
	if in.Walk != (affine.Vec{}) {
		clip = w.hero.Walk
	}
	if layer := w.animator.Layer(figure, 0); layer.Clip() != clip {
		must(layer.Play(clip, anim.Playback{Fade: 0.15, Loop: true}))
	}
	if in.Use {
		w.dropOrPickUp(figure, at)
	}
	w.Reload -= dt
	if w.Armed() {
		w.wield()
	}
}

func (w *World) dropOrPickUp(figure scenegraph.Node, at affine.Vec) {
	g := w.Graph
	switch hand := w.animator.Bone(figure, w.hero.Hand); {
	case w.Armed():
		must(g.Reparent(w.Wand, w.Things))
		g.SetPose(w.Wand, affine.At(at.Add(vec(10, 12))))
	case g.Position(w.Wand).Distance(at) < 70:
		var grip affine.Vec
		if w.hero.Hand == "" {
			hand, grip = figure, w.hero.Feet.Sub(vec(0, heroHeight/2/w.hero.Scale))
		}
		must(g.Reparent(w.Wand, hand))
		size := g.World(hand).ApplyVector(vec(1, 0)).Len()
		g.SetPose(w.Wand, affine.Pose{Position: grip, Scale: vec(1/size, 1/size)})
	}
}

func (w *World) wield() {
	g := w.Graph
	if w.hero.Arm == "" {
		_ = g.LookAt(w.Wand, w.input.Aim) // In a hand that is scaled flat it stays as it is.
	}
	if !w.input.Fire || w.Reload > 0 {
		return
	}
	middle, tip := g.Position(w.Hero).Add(bodyCenter), g.World(w.Wand).Apply(wandTip)
	angle := w.input.Aim.Sub(g.WorldPosition(w.Wand)).Angle() + w.between(-0.09, 0.09)
	shot := g.Clone(w.SparkModel, w.Shots, nil)
	g.SetPose(shot, affine.Pose{Position: middle, Rotation: angle, Scale: vec(1, 1)})
	w.strike(shot, tip.Sub(middle), enemies) // The wand reaches past a mushroom that touches the hero.
	g.SetPosition(shot, tip)
	w.actors.Ref(shot).Velocity = vec(sparkSpeed, 0).Rotate(angle)
	w.Reload = 0.06
}
