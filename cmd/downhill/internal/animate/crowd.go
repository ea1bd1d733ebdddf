package animate

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"time"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/crossover"
	"github.com/downhill/downhill/internal/lab/stopwatch"
	"github.com/downhill/downhill/internal/lab/survey"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// DefaultFigures is the size of a crowd, unless that comes to more than DefaultNodes.
const DefaultFigures = 1000

// RunCrowd plays a clip on a crowd, each figure at its own time. It fails if the strategies disagree on any bit.
func (p Plan) RunCrowd(ctx context.Context, rig *anim.Rig, clip string) (Report, error) {
	one := &crowd{rig: rig, clip: clip, size: 1}
	if err := one.begin(0); err != nil {
		return Report{}, err
	}
	each := one.graph.Len() - scenegraph.New().Len()
	figures, err := p.copies(each, "nodes")
	if err != nil {
		return Report{}, err
	}
	if p.Copies == nil {
		figures = min(figures, DefaultFigures)
	}
	var crowds [3]*crowd
	for i, options := range [...][]scenegraph.Option{p.Options, {scenegraph.WithStrategy(scenegraph.Full)}, {scenegraph.WithStrategy(scenegraph.Incremental)}} {
		crowds[i] = &crowd{rig: rig, clip: clip, size: figures, options: options}
	}
	report := Report{
		CPU: crossover.CPU(), Kernel: scenegraph.Kernel(), Rig: rig.Name(), Animation: clip,
		Elements: each, Copies: figures, Nodes: each * figures, Frames: p.Frames,
	}
	for _, a := range p.crowdActs(figures) {
		a, err = playCrowds(ctx, a, p.Frames, crowds)
		if err != nil {
			return Report{}, err
		}
		report.Acts = append(report.Acts, a)
	}
	return report, nil
}

// crowdActs returns acts with their names, and the numbers of figures that play.
func (p Plan) crowdActs(figures int) (acts []Act) {
	fractions := []float64{0, 1 / float64(figures), 0.01, 0.1, 0.5, 1}
	if p.Moving != nil {
		fractions = []float64{*p.Moving}
	}
	for _, fraction := range fractions {
		a := Act{Name: survey.Percent(fraction) + " of the figures", Moved: int(math.Round(fraction * float64(figures)))}
		if fraction == 0 {
			a.Name = "nothing"
		} else if a.Moved <= 1 {
			a.Name, a.Moved = "one figure", 1
		}
		if len(acts) == 0 || a.Moved > acts[len(acts)-1].Moved {
			acts = append(acts, a)
		}
	}
	return acts
}

func playCrowds(ctx context.Context, a Act, frames int, crowds [3]*crowd) (Act, error) {
	auto, full, incremental := crowds[0], crowds[1], crowds[2]
	for _, c := range crowds {
		if err := c.begin(a.Moved); err != nil {
			return Act{}, err
		}
	}
	for range frames {
		if err := ctx.Err(); err != nil {
			return Act{}, err
		}
		for _, c := range crowds {
			c.play()
		}
		a.count(auto.last)
	}
	a.Composed /= float64(frames)
	if !auto.agrees(full) || !auto.agrees(incremental) {
		return Act{}, fmt.Errorf("moving %s, the strategies gave different worlds, which is a bug in downhill", a.Name)
	}
	runtime.GC()
	ns := stopwatch.NewRace(10*time.Millisecond, auto.play, full.play, incremental.play).Medians(5)
	a.Auto, a.Full, a.Incremental = ns[0], ns[1], ns[2]
	return a, nil
}

// crowd is one graph with figures on it.
type crowd struct {
	rig      *anim.Rig
	clip     string
	size     int
	options  []scenegraph.Option
	graph    *scenegraph.Graph
	animator *anim.Animator
	last     scenegraph.Stats
}

// begin makes the crowd anew, since timing leaves each at another frame. So many of its figures play, evenly spread.
func (c *crowd) begin(playing int) error {
	c.graph = scenegraph.New(c.options...)
	c.animator = anim.NewAnimator(c.graph, render.NewScene(c.graph))
	duration, _ := c.rig.Duration(c.clip)
	for i := range c.size {
		figure := c.animator.Spawn(c.rig, c.graph.Root())
		c.addNodes(figure)
		c.graph.SetPosition(figure, affine.Vec{X: float32(i % 40 * 100), Y: float32(i / 40 * 100)})
		start := duration * float32(i*389%1000) / 1000
		if err := c.animator.Layer(figure, 0).Play(c.clip, anim.Playback{Start: start, Loop: true}); err != nil {
			return err
		}
		if int64(i)*int64(playing)%int64(c.size) >= int64(playing) {
			c.animator.SetSpeed(figure, 0)
		}
	}
	c.play()
	return nil
}

// addNodes gives every bone and slot its node. A figure without them leaves the update nothing to do.
func (c *crowd) addNodes(figure scenegraph.Node) {
	rig := c.animator.Rig(figure)
	for _, name := range rig.Slots() {
		for nested := range c.graph.Children(c.animator.Slot(figure, name)) {
			c.addNodes(nested)
		}
	}
	for _, name := range rig.Bones() {
		c.animator.Bone(figure, name)
	}
}

func (c *crowd) play() {
	c.animator.Advance(1.0 / 60)
	c.last = c.graph.Update()
}

// agrees relies on crowds that were made alike having the same indices.
func (c *crowd) agrees(other *crowd) bool {
	for n := range c.graph.Descendants(c.graph.Root()) {
		if bitsOf(c.graph.World(n)) != bitsOf(other.graph.World(other.graph.NodeAt(n.Index()))) {
			return false
		}
	}
	return true
}
