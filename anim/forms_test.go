package anim_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/dragonbones"
	"github.com/downhill/downhill/internal/lab/testenv"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// forms are the sets of nodes that a figure can have. The last has them all.
var forms = []struct {
	name string
	ask  func(s stage, figure scenegraph.Node)
}{
	{"one node", func(stage, scenegraph.Node) {}},
	{"some bones", func(s stage, figure scenegraph.Node) {
		for bones := range slices.Chunk(s.Rig(figure).Bones(), 3) {
			s.Bone(figure, bones[0])
		}
	}},
	{"slots", func(s stage, figure scenegraph.Node) {
		for _, name := range s.Rig(figure).Slots() {
			s.Slot(figure, name)
		}
	}},
	{"every node", askAll},
}

func askAll(s stage, figure scenegraph.Node) {
	for _, name := range s.Rig(figure).Bones() {
		s.Bone(figure, name)
	}
	for _, name := range s.Rig(figure).Slots() {
		for nested := range s.g.Children(s.Slot(figure, name)) {
			askAll(s, nested)
		}
	}
}

func eachForm(t *testing.T, test func(t *testing.T, s stage, ask func(scenegraph.Node) scenegraph.Node)) {
	for _, form := range forms {
		t.Run(form.name, func(t *testing.T) {
			s := newStage(t)
			test(t, s, func(figure scenegraph.Node) scenegraph.Node { form.ask(s, figure); return figure })
		})
	}
}

// everywhere is a camera whose screen is the world.
var everywhere = func() render.Camera {
	c := render.NewCamera(0, 0)
	c.Viewport = affine.Rect{Min: affine.Vec{X: -1e6, Y: -1e6}, Max: affine.Vec{X: 1e6, Y: 1e6}}
	return c
}()

func (s stage) items() []render.Item {
	var list render.List
	s.scene.Draw(&list, everywhere)
	return list.Items
}

func (s stage) mesh() *render.Mesh {
	mesh := new(render.Mesh)
	s.scene.Quads(mesh, everywhere)
	return mesh
}

func (s stage) checkSameMesh(got, want *render.Mesh, what string) {
	s.t.Helper()
	require.Equal(s.t, want.Batches, got.Batches, what)
	require.True(s.t, slices.Equal(want.Indices, got.Indices), what)
	alike := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 1 }
	for i, w := range want.Vertices {
		g := got.Vertices[i]
		at := affine.Vec{X: w.X, Y: w.Y}
		if at.Distance(affine.Vec{X: g.X, Y: g.Y}) > max(0.01, 1e-5*at.Len()) || g.U != w.U || g.V != w.V ||
			!alike(g.Color.R, w.Color.R) || !alike(g.Color.G, w.Color.G) || !alike(g.Color.B, w.Color.B) || !alike(g.Color.A, w.Color.A) {
			s.t.Fatalf("%s: vertex %d is %v, want %v", what, i, g, w)
		}
	}
}

// troupe plays the same figures in each form, on a stage of its own.
type troupe struct {
	stages  []stage
	figures [][]scenegraph.Node // by stage
	targets []scenegraph.Node
}

func newTroupe(t testing.TB, rigs ...*anim.Rig) (p troupe) {
	for range forms {
		s := newStage(t)
		var figures []scenegraph.Node
		for i, rig := range rigs {
			n := s.Spawn(rig, s.g.Root())
			s.g.SetPose(n, affine.Pose{Position: affine.Vec{X: float32(30 * i)}, Rotation: float32(i), Scale: affine.Vec{X: float32(1 - i%2*2), Y: 1}})
			s.scene.SetAlpha(n, 1/float32(1+i%2))
			figures = append(figures, n)
		}
		p.stages, p.figures, p.targets = append(p.stages, s), append(p.figures, figures), append(p.targets, s.nodeAt(s.g.Root(), 0, 0))
	}
	return p
}

// act does one thing at random to a figure. Only a stage with nodes can aim.
func (s stage) act(d dice, figure scenegraph.Node) {
	rig := s.Rig(figure)
	layer := s.Layer(figure, pick(d, 0, 0, 0, 1, 2))
	switch choice := d.IntN(12); {
	case choice < 4 && rig.Clips() != nil:
		how := anim.Playback{Fade: pick[float32](d, 0, 0.25, 1), Additive: d.oneIn(5), Loop: d.oneIn(2)}
		if d.oneIn(4) && rig.Bones() != nil {
			how.Bones = []string{pick(d, rig.Bones()...)}
		}
		require.NoError(s.t, layer.Play(pick(d, rig.Clips()...), how))
	case choice == 4:
		layer.Stop(pick[float32](d, 0, 0.5))
	case choice == 5:
		layer.Seek(d.ticks(100))
	case choice == 6:
		layer.SetWeight(pick[float32](d, 0, 0.25, 0.75, 1, 1))
	case choice == 7:
		s.SetSpeed(figure, pick[float32](d, 0, 1, 2, -1))
	case choice == 8 && rig.Slots() != nil:
		slot := pick(d, rig.Slots()...)
		require.NoError(s.t, s.SetImage(figure, slot, pick(d, append(rig.Images(slot), "", "")...)))
	}
}

// play asks for each stage's nodes after some steps, and from then on may aim a bone of the first figure.
// It returns how many vertices it has compared.
func (p troupe) play(seed, steps int) (vertices int) {
	for step := range steps {
		for i, s := range p.stages {
			d := newDice(1000*seed + step)
			s.scene.BeginStep()
			for _, figure := range p.figures[i] {
				s.act(d, figure)
				if step == seed%4 {
					forms[i].ask(s, figure)
				}
			}
			if first := p.figures[i][0]; step > steps/2 && s.Rig(first).Bones() != nil {
				s.g.SetPosition(p.targets[i], d.vec(300))
				if d.oneIn(4) {
					_ = s.Aim(s.Bone(first, pick(d, s.Rig(first).Bones()...)), p.targets[i], anim.Aim{Slack: pick[float32](d, 0, 0.5)})
				}
			}
			s.Advance(d.ticks(pick(d, 3, 20)))
		}
		vertices += p.compare(fmt.Sprintf("seed %d, step %d", seed, step))
	}
	return vertices
}

func (p troupe) compare(when string) (vertices int) {
	last := len(p.stages) - 1
	model := p.stages[last]
	want := model.mesh()
	for i, s := range p.stages[:last] {
		what := when + ", " + forms[i].name
		s.checkSameMesh(s.mesh(), want, what)
		require.ElementsMatch(s.t, eventsOf(model), eventsOf(s), what)
		for j, figure := range p.figures[i] {
			for _, slot := range s.Rig(figure).Slots() {
				require.Equal(s.t, model.Shown(p.figures[last][j], slot), s.Shown(figure, slot), what)
			}
			for _, bone := range s.Rig(figure).Bones() {
				s.checkMatrix(s.BoneWorld(figure, bone), matrixOf(model.BoneWorld(p.figures[last][j], bone)), what+", "+bone)
			}
			s.checkBounds(figure, what)
		}
	}
	return len(want.Vertices)
}

func eventsOf(s stage) (names []string) {
	for _, e := range s.Events() {
		names = append(names, e.Clip+" "+e.Name)
	}
	return names
}

// checkBounds looks between the steps too.
func (s stage) checkBounds(figure scenegraph.Node, what string) {
	bounds, ok := s.g.Bounds(figure)
	if !ok {
		return
	}
	for _, blend := range []float32{0.4, 1} {
		s.scene.SetBlend(blend)
		camera := everywhere
		camera.Only = figure
		var mesh render.Mesh
		s.scene.Quads(&mesh, camera)
		toFigure, _ := s.scene.ScreenMatrix(camera, figure).Inverse()
		for _, v := range mesh.Vertices {
			if at := toFigure.Apply(affine.Vec{X: v.X, Y: v.Y}); !bounds.Contains(at) {
				s.t.Fatalf("%s: at blend %v, %v lies outside the bounds %v", what, blend, at, bounds)
			}
		}
	}
}

func TestRandomFiguresLookAlikeWithAndWithoutNodes(t *testing.T) {
	vertices := 0
	for seed := range seeds(40) {
		vertices += newTroupe(t, slices.Repeat(newGame(t, seed).rigs, []int{1, 1, 2, 10}[seed%4])...).play(seed+seed/4, 24)
	}
	assert.Greater(t, vertices, 10_000)
}

func sharedRigs(t testing.TB) map[string]*anim.Rig {
	answers, err := filepath.Glob(filepath.Join(testenv.Cases(t, "rigs"), "*", "answer.json"))
	require.NoError(t, err)
	require.NotEmpty(t, answers)
	rigs := map[string]*anim.Rig{}
	for _, path := range answers {
		var answer struct{ File, Atlas string }
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(text, &answer))
		file, err := dragonbones.LoadFile(filepath.Join(filepath.Dir(path), answer.File))
		require.NoError(t, err)
		for _, armature := range file.Armatures() {
			rigs[filepath.Base(filepath.Dir(path))+"/"+armature.Name], err = file.Rig(armature.Name)
			require.NoError(t, err)
		}
	}
	return rigs
}

func TestRealFiguresLookAlikeWithAndWithoutNodes(t *testing.T) {
	for name, rig := range sharedRigs(t) {
		t.Run(name, func(t *testing.T) { newTroupe(t, rig, rig).play(len(name), seeds(40)) })
	}
}

func TestBoundsOfRealFiguresAreNotMuchLargerThanTheirPoses(t *testing.T) {
	for name, rig := range sharedRigs(t) {
		s := newStage(t)
		figure := s.Spawn(rig, s.g.Root())
		bounds, _ := s.g.Bounds(figure)
		poses, _ := s.scene.ShownBounds(figure)
		for _, clip := range rig.Clips() {
			require.NoError(t, s.Play(figure, clip, 0))
			duration, _ := rig.Duration(clip)
			for range 20 {
				s.Advance(duration / 20)
				if shown, ok := s.scene.ShownBounds(figure); ok {
					poses = poses.Union(shown)
				}
			}
		}
		assert.LessOrEqual(t, bounds.Size().Len(), 1.5*poses.Size().Len(), name)
	}
}
