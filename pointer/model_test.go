package pointer_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/pointer"
	"github.com/downhill/downhill/scenegraph"
)

const allKinds = hovering | pressing | dragging | pointer.Move

// trial plays random edits and gestures on upright squares.
type trial struct {
	*desk
	*rand.Rand
	kinds    *scenegraph.Column[pointer.Kind]
	passes   *scenegraph.Column[bool]
	handler  pointer.Handler
	pointers [3]pointer.State
	present  [3]bool
}

func newTrial(t *testing.T, seed uint64) *trial {
	d := newDesk(t)
	return &trial{desk: d, Rand: rand.New(rand.NewPCG(seed, 1)), kinds: scenegraph.NewColumn[pointer.Kind](d.g), passes: scenegraph.NewColumn[bool](d.g)}
}

func (r *trial) place() float32 { return float32(r.IntN(30)) }

func (r *trial) anyNode() scenegraph.Node {
	for {
		if n := r.g.NodeAt(r.IntN(r.g.IndexLimit())); r.g.Alive(n) {
			return n
		}
	}
}

func (r *trial) edit() {
	n, choice := r.anyNode(), r.IntN(12)
	switch {
	case choice < 4 || n == r.g.Root():
		kinds := []pointer.Kind{0, allKinds, allKinds &^ dragging}[r.IntN(3)]
		n = r.square("", []scenegraph.Node{n, r.g.Root()}[r.IntN(2)], r.place(), r.place(), 10+r.place(), 0)
		r.kinds.Set(n, kinds)
		r.On(n, kinds, r.handler)
	case choice < 6:
		r.g.Remove(n)
	case choice < 8:
		r.g.SetPosition(n, vec(r.place(), r.place()))
	case choice == 8:
		_ = r.g.Reparent(n, r.anyNode()) // A cycle changes nothing.
	case choice == 9:
		r.g.Detach(n)
	case choice == 10:
		r.g.SetVisible(n, r.IntN(3) > 0)
	default:
		r.passes.Set(n, r.IntN(3) == 0)
		r.SetPassThrough(n, r.passes.Get(n))
	}
}

// gesture changes the pointers a little, and returns those that are there.
func (r *trial) gesture() (states []pointer.State) {
	for id := range r.pointers {
		p := &r.pointers[id]
		p.ID = pointer.ID(id)
		switch r.IntN(12) {
		case 0, 1:
			p.At = vec(r.place()+r.place()+0.5, r.place()+r.place()+0.5)
		case 2, 3:
			p.At.X += float32(r.IntN(7) - 3)
		case 4, 5, 6:
			p.Buttons ^= 1 << r.IntN(2)
		case 7:
			r.present[id] = r.IntN(3) > 0
		}
		if r.present[id] {
			states = append(states, *p)
		}
	}
	return states
}

// under finds the target and its listening ancestors by looking at every node.
func (r *trial) under(p pointer.State) (target scenegraph.Node, path []scenegraph.Node) {
	for n := range r.g.DrawOrder() {
		box, _ := r.g.WorldBounds(n)
		line := append([]scenegraph.Node{n}, slices.Collect(r.g.Ancestors(n))...)
		if box.Contains(p.At) && r.camera.Viewport.Contains(p.At) && !slices.ContainsFunc(line, r.passes.Get) {
			line = slices.DeleteFunc(line, func(n scenegraph.Node) bool { return r.kinds.Get(n) == 0 })
			if len(line) > 0 {
				target, path = n, line
			}
		}
	}
	return target, path
}

// modelPointer is the package's documentation for one pointer, written plainly.
type modelPointer struct {
	last    pointer.State
	present bool
	entered []scenegraph.Node
	presses []*modelPress
}

type modelPress struct {
	start    pointer.State
	target   scenegraph.Node
	path     []scenegraph.Node
	dragging bool
}

func describe(kind pointer.Kind, n scenegraph.Node, button pointer.Buttons, canceled bool) string {
	return fmt.Sprint(kind, " ", n, " ", button, " ", canceled)
}

func (m *modelPointer) update(r *trial, p pointer.State, present bool) (events []string) {
	send := func(kind pointer.Kind, path []scenegraph.Node, button pointer.Buttons, canceled bool) {
		for _, n := range path {
			if r.g.Alive(n) && r.kinds.Get(n)&kind != 0 {
				events = append(events, describe(kind, n, button, canceled))
			}
		}
	}
	without := func(these, those []scenegraph.Node) []scenegraph.Node {
		return slices.DeleteFunc(slices.Clone(these), func(n scenegraph.Node) bool { return slices.Contains(those, n) })
	}
	end := func(press *modelPress, canceled bool) {
		if press.dragging {
			send(pointer.DragEnd, press.path, press.start.Buttons, canceled)
		}
		send(pointer.Release, press.path, press.start.Buttons, canceled)
	}
	if !present {
		for _, press := range m.presses {
			end(press, true)
		}
		send(pointer.Leave, m.entered, 0, false)
		*m = modelPointer{}
		return events
	}
	target, path := r.under(p)
	left, entered := without(m.entered, path), without(path, m.entered)
	send(pointer.Leave, left, 0, false)
	m.entered = append(slices.Clone(entered), without(m.entered, left)...)
	slices.Reverse(entered)
	send(pointer.Enter, entered, 0, false)
	if m.present && p.At != m.last.At {
		send(pointer.Move, path, 0, false)
	}
	m.presses = slices.DeleteFunc(m.presses, func(press *modelPress) bool {
		button := press.start.Buttons
		if !r.g.Alive(press.target) || !r.g.Attached(press.target) {
			end(press, true)
			return true
		}
		draggable := slices.ContainsFunc(press.path, func(n scenegraph.Node) bool { return r.g.Alive(n) && r.kinds.Get(n)&dragging != 0 })
		if !press.dragging && draggable && p.At.Distance(press.start.At) > 4 {
			press.dragging = true
			send(pointer.DragStart, press.path, button, false)
		}
		if press.dragging {
			send(pointer.Drag, press.path, button, false)
		}
		if p.Buttons&button == 0 {
			end(press, false)
			if !press.dragging {
				send(pointer.Click, without(press.path, without(press.path, path)), button, false)
			}
		}
		return p.Buttons&button == 0
	})
	for _, button := range []pointer.Buttons{pointer.Primary, pointer.Secondary} {
		if p.Buttons&^m.last.Buttons&button != 0 {
			m.presses = append(m.presses, &modelPress{start: pointer.State{At: p.At, Buttons: button}, target: target, path: path})
			send(pointer.Press, path, button, false)
		}
	}
	m.last, m.present = p, true
	return events
}

func TestEventsAreThoseOfAPlainModel(t *testing.T) {
	seen := map[pointer.Kind]int{}
	for seed := range uint64(30) {
		r := newTrial(t, seed)
		var models [3]modelPointer
		var heard [3][]string
		r.handler = func(e *pointer.Event) {
			seen[e.Kind]++
			heard[e.Pointer] = append(heard[e.Pointer], describe(e.Kind, e.Node, e.Button, e.Canceled))
		}
		for frame := range 200 {
			r.edit()
			heard = [3][]string{}
			r.Update(r.gesture(), r.camera)
			for id := range models {
				require.Equal(t, models[id].update(r, r.pointers[id], r.present[id]), heard[id], "seed %d, frame %d", seed, frame)
			}
		}
	}
	require.Len(t, seen, 9)
}

// belief is what a node has gathered from its events.
type belief struct {
	entered [3]bool
	held    [3]pointer.Buttons
}

// Handlers edit, snapshot and restore at random. Whether a node keeps its belief where it
// rolls back or where it does not, once things are still that belief is right.
func TestNoNodeIsLeftEnteredOrPressedByEditsAndRestores(t *testing.T) {
	for seed := range uint64(40) {
		r := newTrial(t, seed)
		inGraph, outside := scenegraph.NewColumn[belief](r.g), map[scenegraph.Node]belief{}
		var snapshot scenegraph.Snapshot
		r.g.Snapshot(&snapshot)
		restore := func() {
			dead := func(n scenegraph.Node, _ belief) bool { return !r.g.Alive(n) }
			maps.DeleteFunc(outside, dead)
			r.g.Restore(&snapshot)
			maps.DeleteFunc(outside, dead)
			for n, b := range inGraph.All() {
				if _, known := outside[n]; !known {
					outside[n] = *b // All that a revived node knows is in the snapshot.
				}
			}
		}
		meddle := true
		r.handler = func(e *pointer.Event) {
			require.True(t, r.g.Alive(e.Node))
			mine := outside[e.Node]
			for _, b := range []*belief{inGraph.Ref(e.Node), &mine} {
				switch e.Kind {
				case pointer.Enter, pointer.Leave:
					b.entered[e.Pointer] = e.Kind == pointer.Enter
				case pointer.Press:
					b.held[e.Pointer] |= e.Button
				case pointer.Release:
					b.held[e.Pointer] &^= e.Button
				default:
				}
			}
			outside[e.Node] = mine
			switch choice := r.IntN(24); {
			case !meddle:
			case choice == 0:
				restore()
			case choice == 1:
				r.g.Snapshot(&snapshot)
			case choice == 2:
				e.Capture(r.anyNode())
			case choice < 6:
				r.edit()
			}
		}
		for frame := range 300 {
			r.edit()
			switch r.IntN(12) {
			case 0:
				restore()
			case 1, 2:
				r.g.Snapshot(&snapshot)
			}
			meddle = frame%3 != 0
			r.Update(r.gesture(), r.camera)
			if meddle {
				continue
			}
			for id, p := range r.pointers {
				_, path := r.under(p)
				if !r.present[id] {
					path, p.Buttons = nil, 0
				}
				for n, b := range inGraph.All() {
					for _, b := range []belief{*b, outside[n]} {
						if b.held[id]&^p.Buttons != 0 {
							t.Fatalf("seed %d, frame %d: %v is still pressed by pointer %d", seed, frame, n, id)
						}
					}
					if want := slices.Contains(path, n); b.entered[id] != want || outside[n].entered[id] != want {
						t.Fatalf("seed %d, frame %d: %v should be entered by pointer %d: %v", seed, frame, n, id, want)
					}
				}
			}
		}
	}
}
