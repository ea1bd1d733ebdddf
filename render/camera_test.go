package render

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/downhill/downhill/affine"
)

func TestSmallStepsAddUpFarFromTheOrigin(t *testing.T) {
	camera := NewCamera(800, 600)
	camera.Center, camera.Zoom = vec(1e7, -1e7), 8
	for range 803 {
		camera.Pan(vec(-1, 1))
	}
	assert.Equal(t, vec(1e7+100, -1e7-100), camera.Center)

	camera.Center = vec(1e7, 0)
	for i := range 803 {
		camera.Pan(vec(-1, 0))
		camera.Center.Y = float32(i)
	}
	assert.Equal(t, float32(1e7+100), camera.Center.X, "while the program sets the other axis")

	camera.Center = vec(0, 0)
	camera.Pan(vec(8, 0))
	assert.Equal(t, Camera{Viewport: box(0, 0, 800, 600), Center: vec(-1, 0), Zoom: 8}, camera, "nothing is carried to another centre")

	camera.Center = vec(1e7, 0)
	corner := camera.ToWorld(vec(0, 0))
	for range 500 {
		camera.ZoomAt(vec(0, 0), 1.002)
	}
	assert.InDelta(t, corner.X, camera.ToWorld(vec(0, 0)).X, 1)
}

func TestFitShowsABoxAsLargeAsItCan(t *testing.T) {
	world := box(100, 200, 300, 250)
	for _, rotation := range []float32{0, 0.4, degrees(90), -2} {
		camera := Camera{Viewport: box(50, 20, 850, 620), Rotation: rotation}
		camera.Fit(world, 10)
		shown := camera.Matrix().ApplyRect(world)
		assert.InDelta(t, 0, camera.Viewport.Center().Distance(shown.Center()), 0.01)
		assert.InDelta(t, 0, min(780-shown.Size().X, 580-shown.Size().Y), 0.01)
	}

	camera := NewCamera(800, 600)
	camera.Fit(box(0, 5, 400, 5), 0)
	assert.Equal(t, float32(2), camera.Zoom, "a line")
	camera.Fit(box(7, 7, 7, 7), 0)
	camera.Fit(box(6, 6, 8, 8), 300)
	for _, unfit := range []affine.Rect{box(1, 1, 0, 0), box(nan, 0, 1, 1), box(0, 0, float32(math.Inf(1)), 1)} {
		camera.Fit(unfit, 0)
	}
	assert.Equal(t, Camera{Viewport: box(0, 0, 800, 600), Center: vec(7, 7), Zoom: 2}, camera)
}
