package bench_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
)

// herd is either side of the game in herd_plain_test.go.
type herd interface {
	step()
	draw(camera render.Camera, blend float32) []render.Vertex
	remember(step int)
	rewind()
}

// libraryHerd is the game on downhill.
type libraryHerd struct {
	side     float32
	graph    *scenegraph.Graph
	scene    *render.Scene
	bodies   *spatial.Index
	animator *anim.Animator
	flock    []scenegraph.Node
	headings *scenegraph.Column[affine.Vec]
	shoves   []affine.Vec // by index
	past     [rewindSteps]scenegraph.Snapshot
	mesh     render.Mesh
}

func sheepRig(t testing.TB) *anim.Rig {
	data, trot := anim.RigData{Name: "sheep"}, anim.Clip{Name: "trot", Loop: true}
	for _, l := range sheepLimbs {
		bone, keys := anim.Bone{Name: l.name, Rest: anim.At(l.joint)}, make([]anim.Key, len(l.swing))
		if l.parent > 0 {
			bone.Parent = sheepLimbs[l.parent-1].name
		}
		for i, angle := range l.swing {
			keys[i].Time, keys[i].Value[0] = float32(i)*trotSeconds/trotSpans, angle
		}
		bone.Rest.Rotation = l.swing[0]
		data.Bones, data.Slots = append(data.Bones, bone), append(data.Slots, anim.Slot{Name: l.name, Bone: l.name, Images: []anim.Image{{Bounds: l.picture}}})
		trot.Tracks = append(trot.Tracks, anim.Track{Target: l.name, Property: anim.Rotation, Keys: keys})
	}
	data.Clips = []anim.Clip{trot}
	rig, err := anim.NewRig(data)
	require.NoError(t, err)
	return rig
}

func newLibraryHerd(t testing.TB, count int) *libraryHerd {
	g := scenegraph.New()
	h := &libraryHerd{side: fieldSide(count), graph: g, scene: render.NewScene(g), bodies: spatial.NewIndex(g), headings: scenegraph.NewColumn[affine.Vec](g)}
	h.animator = anim.NewAnimator(g, h.scene)
	h.scene.SetYSort(g.Root(), true)
	rig := sheepRig(t)
	for _, s := range newFlock(count) {
		n := h.animator.Spawn(rig, g.Root())
		require.NoError(t, h.animator.Layer(n, 0).Play("trot", anim.Playback{Start: s.phase}))
		g.SetPosition(n, s.at)
		h.headings.Set(n, s.heading)
		h.bodies.Set(n, spatial.Filter{Layer: 1, Mask: 1})
		h.bodies.SetShape(n, spatial.Circle(affine.Vec{}, sheepRadius))
		h.flock = append(h.flock, n)
	}
	h.shoves = make([]affine.Vec, g.IndexLimit())
	return h
}

func (h *libraryHerd) remember(step int) { h.graph.Snapshot(&h.past[step]) }
func (h *libraryHerd) rewind()           { h.graph.Restore(&h.past[0]) }

func (h *libraryHerd) step() {
	h.scene.BeginStep()
	clear(h.shoves)
	contacts := h.bodies.Contacts()
	for i := range contacts {
		if c := &contacts[i]; c.Phase != spatial.Exit {
			way, a, b := c.Normal.Mul(c.Depth/4), c.A.Index(), c.B.Index()
			h.shoves[a], h.shoves[b] = h.shoves[a].Sub(way), h.shoves[b].Add(way)
		}
	}
	for _, n := range h.flock {
		h.graph.SetPosition(n, trot(h.graph.Position(n), h.headings.Ref(n), h.shoves[n.Index()], h.side))
	}
	h.animator.Advance(frameStep)
}

func (h *libraryHerd) draw(camera render.Camera, blend float32) []render.Vertex {
	h.scene.SetBlend(blend)
	h.scene.Quads(&h.mesh, camera)
	return h.mesh.Vertices
}

// herdCameras returns one that sees some 300 sheep in the middle, and one that sees them all.
func herdCameras(count int) (near, far render.Camera) {
	near = render.NewCamera(herdWidth, herdHeight)
	near.Center = affine.Vec{X: 0.5, Y: 0.5}.Mul(fieldSide(count))
	far = near
	far.Zoom = herdHeight / (fieldSide(count) + 10*sheepReach)
	return near, far
}

func TestBothHerdsLookAlike(t *testing.T) {
	const count = 60 // so few that none have nearly the same y
	_, camera := herdCameras(count)
	plain, ours := newPlainHerd(count), newLibraryHerd(t, count)
	for _, h := range []herd{plain, ours} {
		h.remember(0)
		h.step()
		h.rewind()
	}
	require.True(t, slices.ContainsFunc(plain.shoves, func(shove affine.Vec) bool { return shove != affine.Vec{} }))
	for range 5 {
		plain.step()
		ours.step()
		want, got := plain.draw(camera, 0.99), ours.draw(camera, 0.99)
		require.Len(t, got, 4*len(sheepLimbs)*count)
		for i, w := range want {
			require.InDelta(t, 0, affine.Vec{X: w.X - got[i].X, Y: w.Y - got[i].Y}.Len(), 0.02, "vertex %d", i)
			w.X, w.Y = got[i].X, got[i].Y
			require.Equal(t, w, got[i])
		}
	}
}

func BenchmarkHerd(b *testing.B) {
	for _, count := range []int{2000, 20_000} {
		near, far := herdCameras(count)
		for _, c := range []struct {
			name, row string
			goal      float64
			frame     func(herd)
		}{
			{"close", "a step, and 300 in view", 0.5, func(h herd) { h.step(); h.draw(near, 0.5) }},
			{"far", "a step, and all in view", 1.5, func(h herd) { h.step(); h.draw(far, 0.5) }},
			{"rollback", "a restore, eight steps with snapshots, and 300 in view", 0.5, func(h herd) {
				h.rewind()
				for step := range rewindSteps {
					h.remember(step)
					h.step()
				}
				h.draw(near, 0.5)
			}},
		} {
			b.Run(fmt.Sprint(c.name, "/", count), func(b *testing.B) {
				plain, ours, of := newPlainHerd(count), newLibraryHerd(b, count), fmt.Sprintf("%d,000 sheep", count/1000)
				for _, h := range []herd{plain, ours} {
					for range 60 {
						h.step()
					}
					h.remember(0)
				}
				times := race(b, func() { c.frame(ours) }, func() { c.frame(plain) })
				report(b, figure{row: c.row + ": speed-up over the game with no library", of: of, unit: "x-plain", value: times[1] / times[0], nanos: times[0], goal: atLeast(c.goal)})
				report(b, figure{row: "allocations in a frame of " + c.row, of: of, unit: "allocs/frame", value: allocations(10, func() { c.frame(ours) }), goal: atMost(0)})
			})
		}
	}
}
