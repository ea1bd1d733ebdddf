package world

import (
	"math"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/pointer"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// press is a button that has gone down. Handlers only note it, and a step acts on it, since a
// rewind replays steps and not events. It lasts until it is over and a step has seen it.
type press struct {
	pointer  pointer.ID
	button   pointer.Buttons
	target   scenegraph.Node // a crate to carry, or the root, to fire
	at, grip affine.Vec      // on the screen, and on the target
	over     bool
}

// Point sends the pointers' events, and keeps what they ask for until [World.TakeInput].
func (w *World) Point(pointers []pointer.State) {
	camera := w.Camera
	camera.Without = closeUp // Only crates can be hit, so the crowd need not be asked.
	w.Router.Update(pointers, camera)
	for _, state := range pointers {
		w.cursor = state
	}
	// A rewind sends the ends of old presses too, so the pointers themselves say which go on.
	for i := range w.presses {
		p, down := &w.presses[i], false
		for _, state := range pointers {
			if state.ID == p.pointer && !p.over {
				p.at, down = state.At, state.Buttons&p.button != 0
			}
		}
		p.over = !down
	}
}

// TakeInput returns the pointers' part of the next step's input. The oldest press of each kind counts.
func (w *World) TakeInput() Input {
	input := Input{Aim: w.Camera.ToWorld(w.cursor.At), Hovered: w.Router.Hovered(w.cursor.ID)}
	for _, p := range slices.Backward(w.presses) {
		if at := w.Camera.ToWorld(p.at); p.target == w.Graph.Root() {
			input.Fire, input.Aim = true, at
		} else {
			input.Held, input.HeldAt = p.target, at.Sub(p.grip)
		}
	}
	w.presses = slices.DeleteFunc(w.presses, func(p press) bool { return p.over })
	return input
}

// wirePointers sets the handlers that are no actor's.
func (w *World) wirePointers() {
	r, root := w.Router, w.Graph.Root()
	r.SetHitTest(func(hit render.Hit) bool { return w.actors.Get(hit.Node).Kind == crate })
	r.On(root, pointer.Press, func(e *pointer.Event) {
		w.presses = slices.DeleteFunc(w.presses, func(p press) bool { return p.pointer == e.Pointer && p.button == e.Button })
		w.presses = append(w.presses, press{e.Pointer, e.Button, e.Target, e.Screen, e.World.Sub(w.Graph.Position(e.Target)), false})
	})
	r.On(root, pointer.Wheel, func(e *pointer.Event) {
		w.Camera.Zoom = min(max(w.Camera.Zoom*float32(math.Pow(1.1, float64(e.Delta.Y))), 0.5), 2)
	})
}

var white = render.Tint{R: 1, G: 1, B: 1}

// Highlight is the tint of what a pointer is over.
var Highlight = render.Tint{R: 1, G: 0.75, B: 0.55}

// tickCrate highlights within the step, since the history needs a snapshot for each edit between steps.
func (w *World) tickCrate(n scenegraph.Node, _ float32) {
	tint := white
	if n == w.input.Hovered || n == w.input.Held {
		tint = Highlight
	}
	w.Scene.SetTint(n, tint)
}

// carry puts the crate that is held where the input wants it.
func (w *World) carry(input Input) {
	if w.Graph.Alive(input.Held) && groundAt(input.HeldAt) != sea {
		w.Graph.SetPosition(input.Held, input.HeldAt)
	}
}
