package anim_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

type stage struct {
	*anim.Animator
	t     testing.TB
	g     *scenegraph.Graph
	scene *render.Scene
}

func newStage(t testing.TB) stage {
	g := scenegraph.New(scenegraph.WithLockstep(0))
	scene := render.NewScene(g)
	return stage{anim.NewAnimator(g, scene), t, g, scene}
}

func newRig(t testing.TB, data *anim.RigData) *anim.Rig {
	t.Helper()
	rig, err := anim.NewRig(*data)
	require.NoError(t, err)
	return rig
}

func seeds(usual int) int {
	if testing.Short() {
		return usual / 5
	}
	return usual
}

// near allows for rounding in proportion to the largest number.
func near(got, want []float64) bool {
	size := 1.0
	for _, x := range want {
		size = max(size, math.Abs(x))
	}
	return slices.EqualFunc(got, want, func(g, w float64) bool { return math.Abs(g-w) <= 1e-3*size })
}

func (s stage) check(got, want []float64, what string) {
	if !near(got, want) {
		s.t.Helper()
		s.t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func (s stage) checkWorld(n scenegraph.Node, want matrix, what string) {
	s.t.Helper()
	s.checkMatrix(s.g.World(n), want, what)
}

func (s stage) checkMatrix(m affine.Matrix, want matrix, what string) {
	s.t.Helper()
	got := matrixOf(m)
	s.check(got.numbers()[:4], want.numbers()[:4], "the linear part of "+what)
	s.check([]float64{got.x, got.y, 50}, []float64{want.x, want.y, 50}, "the place of "+what)
}

// agrees reports false if the model cannot tell.
func (s stage) agrees(figure scenegraph.Node, m *model) bool {
	m.solve()
	for _, b := range m.data.Bones {
		m.frame(b.Name)
	}
	if m.touchy || m.lost {
		return false
	}
	world := matrixOf(s.g.World(figure))
	for _, b := range m.data.Bones {
		s.checkMatrix(s.BoneWorld(figure, b.Name), world.mul(m.frame(b.Name)), b.Name)
		s.checkWorld(s.Bone(figure, b.Name), world.mul(m.frame(b.Name)), b.Name)
	}
	var order []scenegraph.Node
	for _, slot := range slices.SortedStableFunc(slices.Values(m.data.Slots), func(a, b anim.Slot) int {
		return cmp.Compare(m.value(a.Name, anim.Order)[0], m.value(b.Name, anim.Order)[0])
	}) {
		order = append(order, s.Slot(figure, slot.Name))
		s.slotAgrees(figure, slot, m)
	}
	require.True(s.t, slices.Equal(order, slices.Collect(s.g.Children(figure))[:len(order)]), "the order of the slots")
	return true
}

func (s stage) slotAgrees(figure scenegraph.Node, slot anim.Slot, m *model) {
	n, shown := s.Slot(figure, slot.Name), int(m.value(slot.Name, anim.Shown)[0])
	style := s.scene.Style(n)
	s.check(floats(style.Tint.R, style.Tint.G, style.Tint.B, style.Alpha), append(slices.Clone(m.value(slot.Name, anim.Tint)), m.alpha(slot)), "the colour of "+slot.Name)
	if shown >= len(slot.Images) {
		shown = -1
	}
	require.Equal(s.t, shown, s.Shown(figure, slot.Name))
	bounds, bounded := s.g.Bounds(n)
	require.Equal(s.t, shown >= 0, bounded)
	require.True(s.t, shown < 0 || style.Texture == slot.Images[shown].Texture)
	require.Equal(s.t, shown >= 0 && slot.Images[shown].Mesh != nil, s.scene.Triangles(n) != nil)
	switch {
	case shown < 0:
	case slot.Images[shown].Mesh == nil:
		require.Equal(s.t, slot.Images[shown].Bounds, bounds)
		s.checkWorld(n, matrixOf(s.g.World(figure)).mul(m.frame(slot.Bone)).mul(matrixOf(slot.Images[shown].Transform)), slot.Name)
	default:
		var points []float64
		for _, p := range s.scene.AppendPoints(nil, n) {
			require.True(s.t, bounds.Contains(p))
			p = s.g.Local(n).Apply(p)
			points = append(points, floats(p.X, p.Y)...)
		}
		s.check(points, m.points(slot, shown), "the mesh of "+slot.Name)
	}
}

func TestFiguresAgreeWithTheModel(t *testing.T) {
	compared, all := 0, 0
	for seed := range seeds(60) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			d, s := newDice(seed), newStage(t)
			data := d.rig("random")
			rig := newRig(t, data)
			var figures []scenegraph.Node
			var models []*model
			for range 1 + d.IntN(11) {
				figure := s.Spawn(rig, s.g.Root())
				s.g.SetPose(figure, affine.Pose{Position: d.vec(50), Rotation: d.between(-3, 3), Scale: affine.Vec{X: pick[float32](d, 1, -2), Y: 1}})
				figures, models = append(figures, figure), append(models, newModel(data))
			}
			for range 12 {
				for i, figure := range figures {
					s.command(d, figure, models[i])
					models[i].solve()
				}
				dt := d.ticks(pick(d, 4, 4, 90)) * pick[float32](d, 1, 1, 1, -1)
				s.Advance(dt)
				if d.oneIn(2) {
					s.g.Update()
				}
				for i, figure := range figures {
					models[i].advance(float64(dt * s.Speed(figure)))
					all++
					if s.agrees(figure, models[i]) {
						compared++
					}
				}
				require.NoError(t, s.g.Validate())
			}
		})
	}
	assert.Greater(t, compared, all*2/3)
}

// command does one random thing to a figure and to its model.
func (s stage) command(d dice, figure scenegraph.Node, m *model) {
	index := pick(d, 0, 0, 0, 1, 3)
	layer, plays := s.Layer(figure, index), m.layers[index]
	room, playing := len(slices.Concat(m.layers[:]...)) < 8, len(plays) > 0 && plays[len(plays)-1].clip != nil
	switch choice := d.IntN(10); {
	case choice < 4 && room:
		clip, how := &m.data.Clips[d.IntN(3)], d.playback(m.data)
		require.NoError(s.t, layer.Play(clip.Name, how))
		m.play(index, clip, how)
	case choice == 4 && room && playing:
		fade := pick[float32](d, 0, 0.5)
		layer.Stop(fade)
		m.play(index, nil, anim.Playback{Fade: fade})
	case choice == 5 && playing:
		time := d.ticks(100) - 1
		layer.Seek(time)
		plays[len(plays)-1].seek(float64(time))
	case choice == 6:
		weight := pick[float32](d, 0, 0.25, 0.75, 1)
		layer.SetWeight(weight)
		m.weights[index] = float64(weight)
	case choice == 7:
		s.SetSpeed(figure, pick[float32](d, 0, 1, 2, -1))
	}
}
