// Package animate moves parts of a drawing, or a crowd of figures, under each
// strategy, and reports what the planner chose and how long the frames took.
package animate

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/downhill/downhill/crossover"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/internal/lab/stopwatch"
	"github.com/downhill/downhill/internal/lab/survey"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/svg"
)

const (
	// DefaultNodes is about how many nodes the copies come to, if their number is not given.
	DefaultNodes = 100_000
	// MaxNodes is the most that copies may come to.
	MaxNodes = 5_000_000
	// MaxFrames is the most frames in an act.
	MaxFrames = 100_000
)

// Plan says what to play.
type Plan struct {
	Copies  *int     // nil for about DefaultNodes
	Moving  *float64 // the fraction of elements or figures that move; nil for a tour from none to all
	Frames  int
	Options []scenegraph.Option // for the graph under Auto
}

func (p Plan) copies(elements int, unit string) (int, error) {
	switch most := max(1, MaxNodes/elements); {
	case p.Frames < 1 || p.Frames > MaxFrames:
		return 0, fmt.Errorf("cannot play %d frames: choose from 1 to %d", p.Frames, MaxFrames)
	case p.Moving != nil && !(*p.Moving >= 0 && *p.Moving <= 1):
		return 0, fmt.Errorf("cannot move a fraction of %g: choose from 0 to 1, such as 0.01 for 1%%", *p.Moving)
	case p.Copies == nil:
		return max(1, (DefaultNodes+elements/2)/elements), nil
	case *p.Copies < 1 || *p.Copies > most:
		return 0, fmt.Errorf("cannot make %d copies of %d %s: choose from 1 to %d", *p.Copies, elements, unit, most)
	}
	return *p.Copies, nil
}

// act is one way of moving. With no moves, nothing does.
type act struct {
	name  string
	moves *shapes.Moves
}

func (p Plan) acts(scene shapes.Scene) []act {
	scatter := func(fraction float64) act {
		if fraction == 0 {
			return act{name: "nothing"}
		}
		moves := scene.Scatter(fraction)
		return act{survey.Percent(fraction) + " of the elements", &moves}
	}
	if p.Moving != nil {
		return []act{scatter(*p.Moving)}
	}
	leaf, copies := scatter(1/float64(scene.Len())), scene.TopsInTurn()
	leaf.name = "one element"
	return []act{scatter(0), leaf, {"one copy, as a whole", &copies}, scatter(0.01), scatter(0.1), scatter(1)}
}

// Run plays copies of the drawing. It fails if the strategies disagree on any bit.
func (p Plan) Run(ctx context.Context, drawing *svg.Drawing) (Report, error) {
	copies, err := p.copies(drawing.Len(), "elements")
	if err != nil {
		return Report{}, err
	}
	auto := newStage(drawing, copies, p.Options...)
	full := newStage(drawing, copies, scenegraph.WithStrategy(scenegraph.Full))
	incremental := newStage(drawing, copies, scenegraph.WithStrategy(scenegraph.Incremental))
	report := Report{
		CPU: crossover.CPU(), Kernel: scenegraph.Kernel(),
		Elements: drawing.Len(), Copies: copies, Nodes: auto.graph.Len(), Frames: p.Frames,
	}
	for _, a := range p.acts(auto.scene()) {
		result, err := a.play(ctx, p.Frames, auto, full, incremental)
		if err != nil {
			return Report{}, err
		}
		report.Acts = append(report.Acts, result)
	}
	return report, nil
}

// play runs the frames in step on all stages, to compare them, and then times them.
func (a act) play(ctx context.Context, frames int, auto, full, incremental *stage) (Act, error) {
	result := Act{Name: a.name}
	if a.moves != nil {
		result.Moved = len(a.moves.Moved(0))
	}
	for _, s := range []*stage{auto, full, incremental} {
		s.begin(a.moves)
	}
	for range frames {
		if err := ctx.Err(); err != nil {
			return Act{}, err
		}
		auto.play()
		full.play()
		incremental.play()
		result.count(auto.last)
	}
	result.Composed /= float64(frames)
	if !auto.agrees(full) || !auto.agrees(incremental) {
		return Act{}, fmt.Errorf("moving %s, the strategies gave different worlds, which is a bug in downhill", a.name)
	}
	runtime.GC()
	ns := stopwatch.NewRace(10*time.Millisecond, auto.play, full.play, incremental.play).Medians(5)
	result.Auto, result.Full, result.Incremental = ns[0], ns[1], ns[2]
	return result, nil
}
