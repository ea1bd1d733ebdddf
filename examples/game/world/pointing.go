package world

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/examples/game/art"
	"github.com/downhill/downhill/pointer"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// pointing is what the pointers have asked for. Handlers only note it, and a step does it,
// since a rewind replays steps and not events.
type pointing struct {
	Input
	cursor, grip affine.Vec
	pressed      bool // Fire and Held last until a step has seen them, and then while this is set.
}

// Point sends the pointers' events, and keeps what they ask for until [World.TakeInput].
func (w *World) Point(pointers []pointer.State) {
	w.Router.Update(pointers, w.Camera)
	for _, p := range pointers {
		w.pointing.cursor = p.At
	}
}

// TakeInput returns the pointers' part of the next step's input.
func (w *World) TakeInput() Input {
	p := &w.pointing
	input := p.Input
	input.Aim = w.Camera.ToWorld(p.cursor)
	if p.Summon = false; !p.pressed {
		p.Fire, p.Held = false, scenegraph.Node{}
	}
	return input
}

// wirePointers sets the handlers that are no actor's.
func (w *World) wirePointers() {
	r, p := w.Router, &w.pointing
	p.cursor = vec(Width, Height/2)
	r.SetPassThrough(w.Shots, true)
	r.SetHitTest(func(hit render.Hit) bool { return w.Scene.Style(hit.Node).Region != art.Cloud.Region })
	r.On(w.Graph.Root(), pointer.Press|pointer.Release, func(e *pointer.Event) {
		p.pressed = e.Kind == pointer.Press
		p.Fire = p.Fire || p.pressed
	})
	r.On(w.Graph.Root(), pointer.Wheel, func(e *pointer.Event) {
		notch := min(max(e.Delta.Y, -1), 1)
		w.Camera.Zoom = min(max(w.Camera.Zoom*(1+notch/10), 0.5), 2)
	})
	r.On(w.Panels, pointer.Press, (*pointer.Event).Stop)
	w.highlightOnHover(w.Button)
	r.On(w.Button, pointer.Click, func(*pointer.Event) { p.Summon = true })
}

func (w *World) highlightOnHover(n scenegraph.Node) {
	w.Scene.SetTint(n, white) // It may have been saved with the mouse over it.
	w.Router.On(n, pointer.Enter|pointer.Leave, func(e *pointer.Event) {
		if e.Kind == pointer.Enter {
			w.Scene.SetTint(n, render.Tint{R: 1, G: 0.75, B: 0.55})
		} else {
			w.Scene.SetTint(n, white)
		}
	})
}

func (w *World) dragCrate(e *pointer.Event) {
	p := &w.pointing
	if e.Kind == pointer.Press {
		p.Held, p.grip = e.Node, e.Local
	}
	p.HeldAt, p.pressed = e.World.Sub(p.grip), e.Kind != pointer.Release
	e.Stop()
}
