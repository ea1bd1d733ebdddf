package bench_test

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/dragonbones"
	"github.com/downhill/downhill/internal/lab/testenv"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

const (
	crowdSize  = 1000
	frameStep  = float32(1.0 / 60)
	dragonFile = "dragon/Dragon_ske.json"
	mechaFile  = "mecha-1406/mecha_1406_ske.json"
)

// walkers is figures of some rigs in turn, each at its own time in the clip "walk".
type walkers struct {
	wholeView
	animator *anim.Animator
	rigs     []*anim.Rig
	figures  []scenegraph.Node
}

// wholeView is a graph that is drawn whole.
type wholeView struct {
	graph *scenegraph.Graph
	scene *render.Scene
	mesh  *render.Mesh
}

func newWholeView() wholeView {
	g := scenegraph.New()
	return wholeView{g, render.NewScene(g), new(render.Mesh)}
}

func (p wholeView) draw() {
	camera := render.NewCamera(1920, 1080)
	camera.Zoom = 0.005
	p.scene.Quads(p.mesh, camera)
}

func walkerStart(i int) float32 { return float32(math.Mod(float64(i)*math.Phi, 1) * 0.8) }

func walkerPlace(i int) affine.Vec {
	return affine.Vec{X: float32(i % 40 * 300), Y: float32(i / 40 * 300)}
}

func newWalkers(t testing.TB, count int, files ...string) walkers {
	w := walkers{wholeView: newWholeView()}
	w.animator = anim.NewAnimator(w.graph, w.scene)
	for _, file := range files {
		loaded, err := dragonbones.LoadFile(testenv.Cases(t, "rigs", file), dragonbones.WithFirstTexture(0))
		require.NoError(t, err)
		rig, err := loaded.Rig("")
		require.NoError(t, err)
		w.rigs = append(w.rigs, rig)
	}
	for i := range count {
		figure := w.animator.Spawn(w.rigs[i%len(files)], w.graph.Root())
		w.graph.SetPosition(figure, walkerPlace(i))
		require.NoError(t, w.animator.Layer(figure, 0).Play("walk", anim.Playback{Start: walkerStart(i)}))
		w.figures = append(w.figures, figure)
	}
	return w
}

func (w walkers) frame() {
	w.animator.Advance(frameStep)
	w.draw()
}

// setterPlayer is the player that a user would write for linear keys. Its figures share their
// tracks and remember their places in them. Its images hang from their bones and are never
// written, which is less work than keeping them in drawing order.
type setterPlayer struct {
	wholeView
	duration float32
	tracks   []setterTrack
	times    []float32         // by figure
	nodes    []scenegraph.Node // by figure and track
	places   []int32           // likewise
	last     map[string]scenegraph.Node
}

type setterTrack struct {
	bone  string
	turns bool
	keys  []setterKey
}

type setterKey struct {
	start, end   float32
	value, slope affine.Vec
}

type dragonKey struct{ Duration, X, Y, Rotate float32 }

// dragonSource is as much of the format as the dragon uses.
type dragonSource struct {
	FrameRate float32
	Armature  []struct {
		Bone, Slot []struct{ Name, Parent string }
		Animation  []struct {
			Name string
			Bone []struct {
				Name                        string
				TranslateFrame, RotateFrame []dragonKey
			}
		}
	}
}

func newSetterTrack(bone string, turns bool, keys []dragonKey, frameRate float32, rest affine.Pose) setterTrack {
	track, frame := setterTrack{bone: bone, turns: turns}, float32(0)
	value := func(k dragonKey) affine.Vec {
		if turns {
			return affine.Vec{X: rest.Rotation + k.Rotate*math.Pi/180}
		}
		return rest.Position.Add(affine.Vec{X: k.X, Y: k.Y})
	}
	for i, k := range keys {
		key := setterKey{start: frame / frameRate, end: math.MaxFloat32, value: value(k)}
		frame += k.Duration
		if i+1 < len(keys) {
			key.end, key.slope = frame/frameRate, value(keys[i+1]).Sub(key.value).Mul(frameRate/k.Duration)
		}
		track.keys = append(track.keys, key)
	}
	return track
}

func newSetterPlayer(t testing.TB, count int) *setterPlayer {
	var source dragonSource
	text, err := os.ReadFile(testenv.Cases(t, "rigs", dragonFile))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &source))
	armature, w := source.Armature[0], newWalkers(t, 0, dragonFile)
	rest := w.animator.Spawn(w.rigs[0], w.graph.Root())
	p := &setterPlayer{wholeView: newWholeView()}
	p.duration, _ = w.rigs[0].Duration("walk")
	for _, clip := range armature.Animation {
		for _, b := range clip.Bone {
			for i, keys := range [][]dragonKey{b.TranslateFrame, b.RotateFrame} {
				if clip.Name == "walk" && keys != nil {
					p.tracks = append(p.tracks, newSetterTrack(b.Name, i == 1, keys, source.FrameRate, w.graph.Pose(w.animator.Bone(rest, b.Name))))
				}
			}
		}
	}
	for i := range count {
		nodes := map[string]scenegraph.Node{"": p.graph.Add(p.graph.Root(), affine.Translate(walkerPlace(i)))}
		for _, b := range armature.Bone {
			nodes[b.Name] = p.graph.Add(nodes[b.Parent], w.graph.Local(w.animator.Bone(rest, b.Name)))
		}
		for _, s := range armature.Slot {
			slot := w.animator.Slot(rest, s.Name)
			local, _ := w.graph.World(slot).RelativeTo(w.graph.World(w.animator.Bone(rest, s.Parent)))
			bounds, _ := w.graph.Bounds(slot)
			nodes["slot "+s.Name] = p.graph.Add(nodes[s.Parent], local)
			p.graph.SetBounds(nodes["slot "+s.Name], bounds)
		}
		for _, track := range p.tracks {
			p.nodes, p.places = append(p.nodes, nodes[track.bone]), append(p.places, 0)
		}
		p.times, p.last = append(p.times, walkerStart(i)), nodes
	}
	p.graph.Update()
	return p
}

func (p *setterPlayer) advance() {
	g, tracks := p.graph, p.tracks
	for figure, t := range p.times {
		nodes, places := p.nodes[figure*len(tracks):][:len(tracks)], p.places[figure*len(tracks):][:len(tracks)]
		t += frameStep
		if t >= p.duration {
			t -= p.duration
			clear(places)
		}
		p.times[figure] = t
		for i := range tracks {
			key := &tracks[i].keys[places[i]]
			for t >= key.end {
				places[i]++
				key = &tracks[i].keys[places[i]]
			}
			if tracks[i].turns {
				g.SetRotation(nodes[i], key.value.X+key.slope.X*(t-key.start))
			} else {
				g.SetPosition(nodes[i], key.value.Add(key.slope.Mul(t-key.start)))
			}
		}
	}
}

func (p *setterPlayer) frame() {
	p.advance()
	p.draw()
}

func TestSetterPlayerPosesTheDragonAsTheAnimatorDoes(t *testing.T) {
	w, p := newWalkers(t, 3, dragonFile), newSetterPlayer(t, 3)
	for range 70 {
		w.frame()
		p.frame()
		for _, name := range w.rigs[0].Slots() {
			corner := affine.Vec{X: 50, Y: 50}
			got, want := p.graph.World(p.last["slot "+name]).Apply(corner), w.graph.World(w.animator.Slot(w.figures[2], name)).Apply(corner)
			require.Less(t, got.Distance(want), float32(0.05), name)
		}
	}
}

func BenchmarkRigs(b *testing.B) {
	b.Run("setters", func(b *testing.B) {
		w, p := newWalkers(b, crowdSize, dragonFile), newSetterPlayer(b, crowdSize)
		times := race(b, w.frame, p.frame)
		report(b, figure{row: "walking, to vertices: speed-up over a Go player that calls the setters", unit: "x-setters", value: times[1] / times[0], goal: atLeast(3)})
		report(b, figure{row: "allocations in a frame", unit: "allocs/frame", value: allocations(100, w.frame), goal: atMost(0)})
	})
	for _, c := range []struct {
		name, row string
		count     int
		goal      goal
		change    func(w walkers, figure scenegraph.Node)
	}{
		{"fading", "all in a cross-fade", crowdSize, atMost(2), func(w walkers, n scenegraph.Node) { require.NoError(b, w.animator.Play(n, "stand", 1e6)) }},
		{"tenfold", "ten times the figures", 10 * crowdSize, atMost(15), func(walkers, scenegraph.Node) {}},
		{"hidden", "none in view", crowdSize, goal{}, func(w walkers, n scenegraph.Node) { w.graph.SetPosition(n, affine.Vec{X: 1e7}) }},
		{"hand", "each with a node for a hand", crowdSize, goal{}, func(w walkers, n scenegraph.Node) { w.animator.Bone(n, "handR") }},
		{"nodes", "each with nodes for all bones and slots", crowdSize, goal{}, func(w walkers, n scenegraph.Node) {
			w.animator.Slot(n, w.rigs[0].Slots()[0])
			for _, name := range w.rigs[0].Bones() {
				w.animator.Bone(n, name)
			}
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			plain, changed := newWalkers(b, crowdSize, dragonFile), newWalkers(b, c.count, dragonFile)
			for _, figure := range changed.figures {
				c.change(changed, figure)
			}
			times := race(b, changed.frame, plain.frame)
			report(b, figure{row: c.row + ": time over plain walking", unit: "of-walking", value: times[0] / times[1], goal: c.goal})
		})
	}
}

func BenchmarkRigKernels(b *testing.B) {
	for _, c := range []struct {
		name   string
		files  []string
		fading bool
	}{
		{"dragon", []string{dragonFile}, false},
		{"mecha-1406", []string{mechaFile}, false},
		{"both, a third fading", []string{dragonFile, mechaFile}, true},
		{"ubbie-4.5", []string{"ubbie-4.5/ubbie.json"}, false},
	} {
		b.Run(c.name, func(b *testing.B) {
			eachKernel(b, func(b *testing.B, kernel string) {
				w := newWalkers(b, crowdSize, c.files...)
				for i := 0; c.fading && i < crowdSize; i += 3 {
					require.NoError(b, w.animator.Play(w.figures[i], w.animator.Rig(w.figures[i]).Clips()[0], 1e6))
				}
				report(b, figure{row: "1,000 figures walking, to vertices, with the kernel " + kernel, of: c.name, nanos: race(b, w.frame)[0]})
			})
		})
	}
}

func BenchmarkAims(b *testing.B) {
	chain := func(links int) func() {
		g := scenegraph.New()
		animator, link, target := anim.NewAnimator(g, nil), g.Root(), g.Add(g.Root(), affine.Identity())
		for range links {
			link = g.Add(link, affine.Translate(affine.Vec{X: 3, Y: 1}))
			require.NoError(b, animator.Aim(link, target, anim.Aim{Slack: 0.5}))
		}
		return func() {
			for step := range 10 {
				g.SetPosition(target, affine.Vec{X: float32(step), Y: 900})
				animator.Advance(frameStep)
			}
		}
	}
	report(b, figure{row: "ten steps of a chain whose links are all aimed: ten times the links", unit: "of-tenth", value: growth(b, 2000, chain), goal: atMost(15)})
}
