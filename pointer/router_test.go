package pointer_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/pointer"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

const (
	hovering = pointer.Enter | pointer.Leave
	pressing = pointer.Press | pointer.Release | pointer.Click
	dragging = pointer.DragStart | pointer.Drag | pointer.DragEnd
)

// desk is a scene whose handlers write down what they hear.
type desk struct {
	*testing.T
	*pointer.Router
	g      *scenegraph.Graph
	scene  *render.Scene
	camera render.Camera
	heard  []string
}

func newDesk(t *testing.T) *desk {
	g := scenegraph.New(scenegraph.WithLockstep(0))
	scene := render.NewScene(g)
	return &desk{T: t, Router: pointer.NewRouter(g, scene), g: g, scene: scene, camera: render.NewCamera(640, 480)}
}

func vec(x, y float32) affine.Vec { return affine.Vec{X: x, Y: y} }

func up(x, y float32) pointer.State { return pointer.State{At: vec(x, y)} }

func down(x, y float32) pointer.State { return pointer.State{At: vec(x, y), Buttons: pointer.Primary} }

// square adds a node that writes down events of the given kinds under its name.
func (d *desk) square(name string, parent scenegraph.Node, x, y, size float32, kinds pointer.Kind) scenegraph.Node {
	n := d.g.Add(parent, affine.Translate(vec(x, y)))
	d.g.SetBounds(n, affine.Rect{Max: vec(size, size)})
	d.On(n, kinds, d.note(name))
	return n
}

func (d *desk) note(name string) pointer.Handler {
	return func(e *pointer.Event) {
		line := fmt.Sprint(name, " ", e.Kind)
		if e.Canceled {
			line += " canceled"
		}
		d.heard = append(d.heard, line)
	}
}

// expect runs an update, and compares what was heard.
func (d *desk) expect(want string, pointers ...pointer.State) {
	d.Helper()
	d.heard = nil
	d.Update(pointers, d.camera)
	require.Equal(d, want, strings.Join(d.heard, ", "))
}

func TestEventsGoDownAndBubbleUpUntilStopped(t *testing.T) {
	d := newDesk(t)
	panel := d.square("panel", d.g.Root(), 0, 0, 100, hovering|pressing)
	button := d.square("button", panel, 10, 10, 20, hovering|pressing)
	d.square("label", button, 0, 0, 20, 0)
	d.square("cloud", d.g.Root(), 0, 0, 500, 0)
	d.Intercept(panel, pointer.Press, d.note("early"))
	d.expect("panel enter, button enter, early press, button press, panel press", down(15, 15))
	d.expect("button release, panel release, button click, panel click", up(15, 15))
	d.On(button, pointer.Press, (*pointer.Event).Stop)
	d.expect("early press", down(15, 15))
	d.expect("button leave, button release, panel release, panel click", up(50, 50))
	d.Intercept(panel, pointer.Press, (*pointer.Event).Stop)
	d.expect("", down(50, 50))
	d.expect("panel leave, panel release", up(200, 50))
}

func TestNodesAndCamerasMoveUnderAStillPointer(t *testing.T) {
	d := newDesk(t)
	n := d.square("n", d.g.Root(), 100, 0, 20, hovering|pointer.Move)
	d.expect("", up(10, 10))
	d.g.SetPosition(n, vec(0, 0))
	d.expect("n enter", up(10, 10))
	d.expect("n move", up(11, 10))
	d.camera.Pan(vec(50, 0))
	d.expect("n leave", up(11, 10))
}

func TestAPressIsADragOnlyIfSomeoneListensForOne(t *testing.T) {
	d := newDesk(t)
	n := d.square("n", d.g.Root(), 0, 0, 100, pressing)
	d.expect("n press", down(10, 10))
	d.expect("n release, n click", up(60, 10))
	d.On(n, dragging, d.note("n"))
	d.expect("n press", down(10, 10))
	d.expect("", down(14, 10))
	d.expect("n drag start, n drag", down(15, 10))
	d.expect("n drag", down(-900, 10))
	d.expect("n drag, n drag end, n release", up(15, 10))
	d.SetDragThreshold(30)
	d.expect("n press, n release, n click", down(10, 10), up(40, 10))
}

func TestEventsCarryThePointInEachSpace(t *testing.T) {
	d := newDesk(t)
	group := d.g.Add(d.g.Root(), affine.Translate(vec(10, 20)))
	n := d.square("", group, 5, 5, 50, 0)
	var got []pointer.Event
	d.On(group, pointer.Drag|pointer.Wheel, func(e *pointer.Event) { got = append(got, *e) })
	d.camera.ZoomAt(vec(0, 0), 2)
	d.expect("", pointer.State{ID: 7, At: vec(40, 60), Buttons: pointer.Middle, Wheel: vec(0, -1)},
		pointer.State{ID: 7, At: vec(42, 60), Buttons: pointer.Middle}, pointer.State{ID: 7, At: vec(50, 60), Buttons: pointer.Middle})
	require.Len(t, got, 2)
	assert.Equal(t, vec(0, -1), got[0].Delta)
	e := got[1]
	assert.Equal(t, []affine.Vec{vec(50, 60), vec(25, 30), vec(15, 10), vec(10, 0)}, []affine.Vec{e.Screen, e.World, e.Local, e.Delta})
	assert.Equal(t, []scenegraph.Node{group, n, n}, []scenegraph.Node{e.Node, e.Target, e.Over})
	assert.Equal(t, pointer.ID(7), e.Pointer)
	assert.Equal(t, pointer.Middle, e.Button)
}

func TestMoveNodeKeepsThePressedPointUnderThePointer(t *testing.T) {
	for _, inherit := range []scenegraph.Inherit{scenegraph.InheritAll, scenegraph.InheritPosition, scenegraph.InheritNothing} {
		d := newDesk(t)
		parent := d.g.Add(d.g.Root(), affine.Pose{Position: vec(200, 100), Scale: vec(2, -1), Rotation: 0.5}.Matrix())
		n := d.square("", parent, 30, 30, 40, 0)
		d.g.SetRotation(n, 0.2)
		d.g.SetInherit(n, inherit)
		d.On(parent, pointer.Drag, pointer.MoveNode)
		d.On(n, pointer.Drag, pointer.MoveNode)
		held := func() affine.Vec { return d.scene.ScreenMatrix(d.camera, n).Apply(vec(10, 25)) }
		d.expect("", pointer.State{At: held(), Buttons: pointer.Primary})
		for frame := range 5 {
			d.scene.BeginStep()
			d.g.SetRotation(parent, float32(frame))
			d.scene.SetBlend(0.3)
			d.camera.Pan(vec(7, 3))
			d.camera.RotateAt(vec(0, 0), 0.1)
			d.expect("", down(400, 300))
			assert.InDelta(t, 0, held().Distance(vec(400, 300)), 1e-3, "inherit %d, frame %d", inherit, frame)
		}
		assert.Equal(t, vec(200, 100), d.g.Position(parent))
	}
}

func TestADraggedNodeThatLetsThePointerThroughFindsWhereItIsDropped(t *testing.T) {
	d := newDesk(t)
	bin := d.square("bin", d.g.Root(), 100, 0, 50, hovering)
	card := d.square("", d.g.Root(), 0, 0, 20, 0)
	var droppedOn scenegraph.Node
	d.On(card, pointer.Drag, pointer.MoveNode)
	d.On(card, pointer.DragStart|pointer.DragEnd, func(e *pointer.Event) {
		d.SetPassThrough(card, e.Kind == pointer.DragStart)
		droppedOn = e.Over
	})
	d.expect("bin enter", down(5, 5), down(110, 5), down(111, 5), up(111, 5))
	assert.Equal(t, bin, droppedOn)
	d.expect("bin leave", up(111, 5))
	assert.Equal(t, card, d.Hovered(0))
}

func TestCaptureHandsThePressToANewNode(t *testing.T) {
	d := newDesk(t)
	d.On(d.g.Root(), pointer.Release, d.note("root"))
	palette := d.square("palette", d.g.Root(), 0, 0, 20, pressing|dragging)
	var piece scenegraph.Node
	d.On(palette, pointer.DragStart, func(e *pointer.Event) {
		piece = d.square("piece", d.g.Root(), e.World.X, e.World.Y, 5, pressing|pointer.DragEnd)
		d.On(piece, pointer.Drag, pointer.MoveNode)
		e.Capture(piece)
	})
	d.expect("palette press, palette drag end canceled, palette release canceled", down(5, 5), down(15, 5))
	d.expect("piece drag end, piece release, root release", up(300, 200))
	assert.Equal(t, vec(300, 200), d.g.Position(piece))
}

func TestPointersAndButtonsAreFollowedApart(t *testing.T) {
	d := newDesk(t)
	d.square("a", d.g.Root(), 0, 0, 20, hovering|pressing)
	d.square("b", d.g.Root(), 50, 0, 20, hovering|pressing)
	finger := pointer.State{ID: 1, At: vec(55, 5), Buttons: pointer.Primary}
	d.expect("a enter, a press, b enter, b press", down(5, 5), finger)
	d.expect("b release canceled, b leave", down(5, 5))
	d.expect("a leave, b enter, b press", pointer.State{At: vec(55, 5), Buttons: pointer.Primary | pointer.Secondary})
	d.expect("b release, b click", down(55, 5))
	d.expect("a release canceled, b leave", down(float32(math.NaN()), 5))
}

func TestTheLastCameraIsAskedFirstAndAPressKeepsItsOwn(t *testing.T) {
	d := newDesk(t)
	near, far := d.square("", d.g.Root(), 0, 0, 200, 0), d.square("", d.g.Root(), 1000, 1000, 10, 0)
	inset := render.Camera{Viewport: affine.Rect{Max: vec(100, 100)}, Center: vec(1000, 1000)}
	var last pointer.Event
	d.On(d.g.Root(), pointer.Press|pointer.Drag, func(e *pointer.Event) { last = *e })
	for _, c := range []struct {
		at     affine.Vec
		target scenegraph.Node
		camera int
	}{{vec(5, 5), near, 0}, {vec(300, 300), d.g.Root(), 0}, {vec(55, 55), far, 1}} {
		d.Update(nil)
		d.Update([]pointer.State{{At: c.at, Buttons: pointer.Primary}}, d.camera, inset)
		assert.Equal(t, c.target, last.Target)
		assert.Equal(t, c.camera, last.Camera)
	}
	d.Update([]pointer.State{down(250, 50)}, d.camera, inset)
	assert.Equal(t, vec(1200, 1000), last.World)
	d.Update([]pointer.State{down(-5, 50)}, d.camera)
	assert.Equal(t, vec(945, 1000), last.World)
	assert.Zero(t, d.Hovered(0))
}

func TestAHitTestNarrowsTheBounds(t *testing.T) {
	d := newDesk(t)
	d.square("n", d.g.Root(), 0, 0, 20, hovering)
	d.SetHitTest(func(hit render.Hit) bool { return hit.Local.Len() < 20 })
	d.expect("", up(19, 19))
	d.expect("n enter", up(5, 5))
}

func TestNodesDieDuringAnEvent(t *testing.T) {
	d := newDesk(t)
	outer := d.square("outer", d.g.Root(), 0, 0, 100, hovering|pressing)
	middle := d.square("middle", outer, 0, 0, 50, hovering|pressing)
	inner := d.square("inner", middle, 0, 0, 20, hovering|pressing)
	d.On(inner, pointer.Press, func(*pointer.Event) {
		d.g.Remove(middle)
		d.square("heir", outer, 0, 0, 20, hovering|pressing)
	})
	d.expect("outer enter, middle enter, inner enter, outer press", down(5, 5))
	assert.Zero(t, d.Hovered(0))
	d.expect("heir enter, outer release canceled", down(5, 5))
	d.expect("", up(5, 5))

	shy := d.square("shy", d.g.Root(), 60, 60, 20, pressing)
	d.On(shy, pointer.Enter, func(*pointer.Event) { d.g.Remove(shy) })
	d.expect("heir leave, outer leave", down(65, 65))
	d.expect("outer enter", up(65, 65))
}

func TestAHandlerMayRemoveTheAnchorOfTheCamera(t *testing.T) {
	d := newDesk(t)
	d.camera.Anchor = d.g.Add(d.g.Root(), affine.Identity())
	n := d.square("n", d.g.Root(), 0, 0, 20, pressing)
	d.On(n, pointer.Enter, func(*pointer.Event) { d.g.Remove(d.camera.Anchor) })
	d.expect("n press, n release", down(5, 5), up(5, 5))
}

func TestARestoredHandleInheritsNoPress(t *testing.T) {
	d := newDesk(t)
	var before scenegraph.Snapshot
	d.g.Snapshot(&before)
	old := d.square("old", d.g.Root(), 0, 0, 20, hovering|pressing)
	d.expect("old enter, old press", down(5, 5))
	d.g.Restore(&before)
	require.Equal(t, old, d.square("new", d.g.Root(), 0, 0, 20, hovering|pressing))
	d.expect("new enter", up(5, 5))
}

func TestAPressOutlivesARestore(t *testing.T) {
	d := newDesk(t)
	d.square("n", d.g.Root(), 0, 0, 20, pressing)
	var before, during scenegraph.Snapshot
	d.g.Snapshot(&before)
	d.expect("n press", down(5, 5))
	d.g.Snapshot(&during)
	d.g.Restore(&before)
	d.expect("", down(5, 5))
	d.g.Restore(&during)
	d.expect("n release, n click", up(5, 5))
}

func TestARestoreIntoAnEndedDragCancelsIt(t *testing.T) {
	d := newDesk(t)
	d.square("n", d.g.Root(), 0, 0, 20, hovering|pressing|dragging)
	var during, again scenegraph.Snapshot
	d.expect("n enter, n press, n drag start, n drag", down(5, 5), down(15, 5))
	d.g.Snapshot(&during)
	d.expect("n drag, n drag end, n release", up(15, 5))
	d.expect("n leave")
	d.g.Restore(&during)
	d.g.Snapshot(&again)
	for range 2 {
		d.expect("n drag end canceled, n release canceled, n leave")
		d.expect("")
		d.g.Restore(&again)
	}
}

func TestAPointerThatComesBackAfterARestoreHasNotMoved(t *testing.T) {
	d := newDesk(t)
	d.square("n", d.g.Root(), 0, 0, 20, hovering|pointer.Move)
	var during scenegraph.Snapshot
	d.expect("n enter", up(5, 5))
	d.g.Snapshot(&during)
	d.expect("n leave")
	d.g.Restore(&during)
	d.expect("n enter", up(5, 5))
}

func TestAHandlerMayRestore(t *testing.T) {
	d := newDesk(t)
	d.On(d.g.Root(), pointer.Click, func(e *pointer.Event) { d.heard = append(d.heard, fmt.Sprint("root ", d.g.Alive(e.Target))) })
	var before scenegraph.Snapshot
	d.g.Snapshot(&before)
	undo := d.square("undo", d.square("bar", d.g.Root(), 0, 0, 50, pointer.Click), 0, 0, 20, 0)
	d.On(undo, pointer.Click, func(*pointer.Event) {
		d.g.Restore(&before)
		require.Equal(t, undo, d.square("new", d.square("new", d.g.Root(), 0, 0, 50, pressing), 0, 0, 20, pressing))
	})
	d.expect("root false", down(5, 5), up(5, 5))
}

func TestClonesHaveTheHandlersOfTheirOriginals(t *testing.T) {
	d := newDesk(t)
	original := d.square("first", d.g.Root(), 0, 0, 20, pointer.Enter)
	d.g.SetPosition(d.g.Clone(original, d.g.Root(), nil), vec(50, 0))
	d.On(original, pointer.Enter, d.note("second"))
	d.expect("first enter, second enter", up(55, 5), up(5, 5))
	d.On(original, pointer.Enter, nil)
	d.expect("", up(5, 5))
	assert.Zero(t, d.Hovered(0))
}

func TestMisusePanicsWithTheNameOfTheCall(t *testing.T) {
	d := newDesk(t)
	n := d.square("n", d.g.Root(), 0, 0, 20, pointer.Leave)
	d.On(n, pointer.Enter, func(*pointer.Event) { d.Update(nil) })
	assert.PanicsWithValue(t, "pointer: Router.Update: called from a handler", func() { d.expect("", up(5, 5)) })
	d.expect("n leave")
	assert.PanicsWithValue(t, "pointer: Router.SetDragThreshold: -1 is no distance", func() { d.SetDragThreshold(-1) })
	d.g.Remove(n)
	assert.PanicsWithValue(t, "pointer: Router.On: node 1v0 is not alive", func() { d.On(n, pointer.Click, nil) })
	d.Close()
	d.Close()
	assert.PanicsWithValue(t, "pointer: Router.Update: the Router is closed, or was not made by NewRouter", func() { d.Update(nil) })
}

func TestKindsHaveNames(t *testing.T) {
	assert.Equal(t, "leave|enter drag start Kind(0) Kind(1024)", fmt.Sprint(hovering, pointer.DragStart, pointer.Kind(0), pointer.Kind(1024)))
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	d := newDesk(t)
	events := 0
	n := d.square("", d.g.Root(), 0, 0, 50, 0)
	d.On(n, hovering|pressing|dragging|pointer.Move, func(*pointer.Event) { events++ })
	d.On(n, pointer.Drag, pointer.MoveNode)
	var snapshot scenegraph.Snapshot
	states := []pointer.State{down(5, 5), down(25, 5), up(5, 5), down(5, 5), up(5, 5), up(100, 5)}
	assert.Zero(t, testing.AllocsPerRun(20, func() {
		for i := range states {
			states[i].ID++ // as each touch has a new number
			d.Update(states[i:i+1], d.camera)
			if i == 1 {
				d.g.Snapshot(&snapshot)
			}
		}
		d.g.Restore(&snapshot)
		d.g.SetPosition(n, vec(0, 0))
	}))
	assert.Greater(t, events, 200)
}

// If each hit climbed to the root, this test would take a minute.
func TestAPointerOverADeepChainFindsWhatLiesBehindIt(t *testing.T) {
	g := scenegraph.New(scenegraph.WithLockstep(0))
	router, bounds := pointer.NewRouter(g, render.NewScene(g)), affine.Rect{Max: affine.Vec{X: 10, Y: 10}}
	button, last := g.Add(g.Root(), affine.Identity()), g.Root()
	g.SetBounds(button, bounds)
	router.On(button, pointer.Click, func(*pointer.Event) {})
	for range 50_000 {
		last = g.Add(last, affine.Identity())
		g.SetBounds(last, bounds)
	}
	router.Update([]pointer.State{{At: affine.Vec{X: 5, Y: 5}}}, render.NewCamera(100, 100))
	assert.Equal(t, button, router.Hovered(0))
}
