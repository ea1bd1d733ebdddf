package main

import (
	"math"
	"time"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/tick"
)

// stepTime is longer than a frame, so the smoothness comes from interpolation.
const stepTime = time.Second / 30

// game joins the meadow to a window's clock, input and picture.
type game struct {
	*meadow
	camera  render.Camera
	list    render.List
	overlay *overlay
	motion  motion

	clock  *tick.Clock
	cursor affine.Vec
	grip   []render.Hit // the limb that is being dragged comes first
}

func newGame() *game {
	m := newMeadow()
	return &game{meadow: m, overlay: newOverlay(m.graph), clock: tick.NewClock(stepTime, 3)}
}

func (g *game) frame(gtx layout.Context) {
	g.camera.Viewport.Max = affine.Vec{X: float32(gtx.Constraints.Max.X), Y: float32(gtx.Constraints.Max.Y)}
	if g.camera.Zoom == 0 {
		g.camera.Zoom = g.camera.Viewport.Max.X / firstViewWidth
	}
	g.listen(gtx)
	g.advance(gtx.Now)
	g.scene.Draw(&g.list, g.camera)
	g.paint(gtx.Ops)
	g.overlay.layout(gtx, g.motion, len(g.list.Items))
	gtx.Execute(op.InvalidateCmd{})
}

func (g *game) advance(now time.Time) {
	for range g.clock.Steps(now) {
		g.scene.BeginStep()
		g.step(g.motion)
		if len(g.grip) > 0 {
			g.reach(g.grip[0], g.camera.ToWorld(g.cursor))
		}
		g.overlay.update()
	}
	g.scene.SetBlend(g.clock.Blend())
}

func (g *game) listen(gtx layout.Context) {
	event.Op(gtx.Ops, g)
	mouse := pointer.Filter{
		Target:  g,
		Kinds:   pointer.Press | pointer.Drag | pointer.Release | pointer.Cancel | pointer.Scroll,
		ScrollY: pointer.ScrollRange{Min: -200, Max: 200},
	}
	for {
		e, ok := gtx.Event(mouse, key.Filter{Name: key.NameSpace}, key.Filter{Name: "Q"}, key.Filter{Name: "E"})
		if !ok {
			return
		}
		switch e := e.(type) {
		case pointer.Event:
			g.point(e)
		case key.Event:
			if e.State == key.Press {
				g.press(e.Name)
			}
		}
	}
}

func (g *game) point(e pointer.Event) {
	at := affine.Vec(e.Position)
	switch e.Kind {
	case pointer.Press:
		g.grip = g.scene.Pick(g.grip[:0], g.camera, at, func(hit render.Hit) bool { return g.kinds.Get(hit.Node) == limb })
	case pointer.Drag:
		if len(g.grip) == 0 {
			g.camera.Pan(at.Sub(g.cursor))
		}
	case pointer.Scroll:
		zoom := g.camera.Zoom * float32(math.Exp(float64(-e.Scroll.Y)/120))
		g.camera.ZoomAt(at, min(max(zoom, 0.1), 40)/g.camera.Zoom)
	default:
		g.grip = g.grip[:0]
	}
	g.cursor = at
}

func (g *game) press(name key.Name) {
	switch name {
	case "Q":
		g.camera.Rotation += 0.1
	case "E":
		g.camera.Rotation -= 0.1
	default:
		g.motion = (g.motion + 1) % motions
	}
}
