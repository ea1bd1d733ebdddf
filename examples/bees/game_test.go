package main

import (
	"image"
	"testing"
	"time"

	"gioui.org/f32"
	"gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// bench plays a game with Gio's own routing of input, but no window.
type bench struct {
	*game
	router input.Router
	now    time.Time
}

func newBench() *bench {
	b := &bench{game: newGame(), now: time.Unix(1, 0)}
	for range 3 { // The first frame only starts the clock.
		b.tick()
	}
	return b
}

func (b *bench) tick() {
	b.now = b.now.Add(stepTime)
	gtx := layout.Context{Ops: new(op.Ops), Source: b.router.Source(), Now: b.now, Constraints: layout.Exact(image.Pt(windowWidth, windowHeight))}
	b.frame(gtx)
	b.router.Frame(gtx.Ops)
}

func (b *bench) drag(from, to affine.Vec) {
	b.router.Queue(
		pointer.Event{Kind: pointer.Press, Source: pointer.Mouse, Buttons: pointer.ButtonPrimary, Position: f32.Point(from)},
		pointer.Event{Kind: pointer.Move, Source: pointer.Mouse, Buttons: pointer.ButtonPrimary, Position: f32.Point(to)},
	)
	b.tick()
	b.tick()
	b.router.Queue(pointer.Event{Kind: pointer.Release, Source: pointer.Mouse, Position: f32.Point(to)})
	b.tick()
}

// limbMiddle returns where the middle of a limb is on the screen.
func (b *bench) limbMiddle(i int) affine.Vec {
	return b.scene.ScreenMatrix(b.camera, b.arm[i]).Apply(affine.Vec{X: limbLength / 2})
}

func TestDraggingTheArmBendsItToTheCursor(t *testing.T) {
	b := newBench()
	require.Len(t, b.bees, 10_000)
	camera, target := b.camera, b.limbMiddle(2).Add(affine.Vec{X: -120, Y: 60})
	b.drag(b.limbMiddle(2), target)
	assert.Less(t, b.limbMiddle(2).Sub(target).Len(), float32(1))
	assert.Equal(t, camera, b.camera)
}

func TestDraggingTheMeadowPansAndScrollingZooms(t *testing.T) {
	b := newBench()
	from, to := affine.Vec{X: 100, Y: 100}, affine.Vec{X: 300, Y: 150}
	held, zoom, drawn := b.camera.ToWorld(from), b.camera.Zoom, len(b.list.Items)
	b.drag(from, to)
	b.router.Queue(pointer.Event{Kind: pointer.Scroll, Source: pointer.Mouse, Position: f32.Point(to), Scroll: f32.Pt(0, -120)})
	b.tick()
	assert.Less(t, b.camera.ToScreen(held).Sub(to).Len(), float32(0.01))
	assert.Greater(t, b.camera.Zoom, 2*zoom)
	assert.Less(t, len(b.list.Items), drawn/2)
}

func TestThePlannerFollowsWhatMoves(t *testing.T) {
	b := newBench()
	space := func() {
		b.router.Queue(key.Event{Name: key.NameSpace, State: key.Press})
		b.tick()
	}
	assert.Equal(t, scenegraph.Incremental, b.overlay.stats.Strategy)
	assert.Equal(t, 4, b.overlay.stats.Frame.Ranges)
	space()
	space()
	assert.Equal(t, scenegraph.Full, b.overlay.stats.Strategy)
	space()
	assert.Zero(t, b.overlay.stats.Composed)
}
