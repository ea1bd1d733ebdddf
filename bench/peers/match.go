package main

import (
	"fmt"
	"math"
	"runtime"
	"time"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/bench"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/internal/lab/stopwatch"
)

// match is one kind of frame on one scene, in every engine.
type match struct {
	name string
	ours []bench.Contender // downhill, Pointer, PointerQueue
	pixi pixiScene
}

// kinds make the matches. Each is made when its turn comes, to spare memory.
var kinds = []func(shape shapes.Shape, n int) match{
	func(shape shapes.Shape, n int) match {
		return moving("the top node moves", shape.Workload(n, shapes.Packed, 1))
	},
	func(shape shapes.Shape, n int) match {
		return animating("all move and turn", shape.Scene(n), bench.EngineAnimating)
	},
	func(shape shapes.Shape, n int) match {
		return animating("the same, in bulk", shape.Scene(n), bench.EngineAnimatingInBulk)
	},
	func(shape shapes.Shape, n int) match {
		return moving("a scattered 1% moves", shape.Workload(n, shapes.Scattered, 0.01))
	},
}

func moving(name string, w shapes.Workload) match {
	moves := make([][]int32, w.Period())
	for frame := range moves {
		moves[frame] = w.Moved(frame)
	}
	return match{name, []bench.Contender{
		bench.EngineMoving(w),
		bench.PointerMoving(bench.NewPointer(), w),
		bench.PointerMoving(bench.NewPointerQueue(), w),
	}, pixiScene{Scene: w.Scene, Moves: moves}}
}

func animating(name string, scene shapes.Scene, engine func(shapes.Scene, bench.Motion) bench.Contender) match {
	motion := bench.NewMotion(scene.Len())
	return match{name, []bench.Contender{
		engine(scene, motion),
		bench.PointerAnimating(bench.NewPointer(), scene, motion),
		bench.PointerAnimating(bench.NewPointerQueue(), scene, motion),
	}, pixiScene{Scene: scene, Motion: &motion, Phases: bench.Phases}}
}

// check loads the match into PixiJS, plays a few frames everywhere, and
// compares every world transform.
func (m match) check(p *pixi) error {
	const frames = 3
	p.load(m.pixi)
	p.run(frames)
	worlds := p.worlds()
	if p.err != nil {
		return p.err
	}
	if len(worlds) != m.pixi.Len() {
		return fmt.Errorf("%s: PixiJS has %d nodes of %d", m.name, len(worlds), m.pixi.Len())
	}
	for _, c := range m.ours {
		for range frames {
			c.Frame()
		}
		for i, want := range worlds {
			if got := c.World(i); !near(got, want) {
				return fmt.Errorf("%s: node %d is at %v, but at %v in PixiJS", m.name, i, got, want)
			}
		}
	}
	return nil
}

// near allows for PixiJS's computing in float64.
func near(m, n affine.Matrix) bool {
	within := func(x, y float32, limit float64) bool { return math.Abs(float64(x-y)) <= limit }
	return within(m.A, n.A, 1e-4) && within(m.B, n.B, 1e-4) && within(m.C, n.C, 1e-4) && within(m.D, n.D, 1e-4) &&
		within(m.TX, n.TX, 0.02) && within(m.TY, n.TY, 0.02)
}

// time returns the median frame of each of ours and then of PixiJS, in nanoseconds.
func (m match) time(p *pixi) []float64 {
	const turn, rounds = 10 * time.Millisecond, 7
	var frames []func()
	for _, c := range m.ours {
		frames = append(frames, c.Frame)
	}
	perTurn := 1
	for range 4 { // Node's compiler warms up meanwhile.
		perTurn = 1 + int(float64(turn)/max(1, p.run(perTurn)))
	}
	runtime.GC()
	race := stopwatch.NewRace(turn, frames...)
	var times []float64
	for range rounds {
		race.Round()
		p.run(perTurn)
		times = append(times, p.run(perTurn))
	}
	return append(race.Medians(rounds), stopwatch.Quantile(times, 0.5))
}
