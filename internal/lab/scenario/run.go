package scenario

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/lab/stopwatch"
	"github.com/downhill/downhill/scenegraph"
)

const (
	// WarmUp is the number of frames that are played before any is measured.
	WarmUp = 120
	// Frames is the usual number of measured frames.
	Frames = 1000
	// SmokeFrames is the least: two windows that do not overlap.
	SmokeFrames = 2 * window
	// MaxFrames keeps the streaming tilemap where float32 is fine enough for it.
	MaxFrames = 100_000

	// window is the number of frames whose contacts are compared, at either end of a run.
	window = 100
)

// Plan says what to play.
type Plan struct {
	Scenarios []Scenario
	Seed      uint64
	Frames    int
}

// Check returns an error if the plan cannot be run.
func (p Plan) Check() error {
	if p.Frames < SmokeFrames || p.Frames > MaxFrames {
		return fmt.Errorf("cannot measure %d frames: choose from %d to %d", p.Frames, SmokeFrames, MaxFrames)
	}
	return nil
}

// Run plays and times the scenarios, one after another.
func (p Plan) Run(ctx context.Context) (*Report, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	// The games use one goroutine. With more threads, the runtime allocates to start them.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	report := &Report{Kernel: scenegraph.Kernel(), Seed: p.Seed, WarmUp: WarmUp, Frames: p.Frames}
	for _, s := range p.Scenarios {
		result, err := s.measure(ctx, p.Seed, p.Frames)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Name, err)
		}
		report.Results = append(report.Results, result)
	}
	return report, nil
}

func (s Scenario) measure(ctx context.Context, seed uint64, frames int) (Result, error) {
	game, stick := s.Start(seed), newYardstick()
	r := Result{Name: s.Name, Budget: s.Budget, frames: make([]frame, frames)}
	passes := make([]float64, 0, frames)
	for range WarmUp {
		game.Frame()
	}
	var before, after runtime.MemStats
	debug.FreeOSMemory() // so that the set-up's garbage is not dealt with on a frame's time
	runtime.ReadMemStats(&before)
	for i := range r.frames {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		start := time.Now()
		game.Frame()
		r.frames[i] = frame{float64(time.Since(start)), game.contacts}
		r.Requeries += game.requeries
		if i%(window/2) == 0 {
			passes = append(passes, stick.time())
			r.Escaped = max(r.Escaped, game.game.escaped())
		}
	}
	runtime.ReadMemStats(&after)

	r.Nodes, r.Allocations, r.Escaped = game.graph.Len(), after.Mallocs-before.Mallocs, max(r.Escaped, game.game.escaped())
	r.Checksum, r.YardstickNanos = fmt.Sprintf("%016x", game.Checksum()), stopwatch.Quantile(passes, 0.5)
	r.summarize()
	return r, nil
}

func (r *Result) summarize() {
	times, sum := make([]float64, len(r.frames)), 0.0
	for i, f := range r.frames {
		times[i], sum = f.nanos, sum+f.nanos
		if i < window {
			r.FirstContacts += f.contacts
		}
		if i >= len(r.frames)-window {
			r.LastContacts += f.contacts
		}
	}
	r.MeanNanos, r.MedianNanos = sum/float64(len(times)), stopwatch.Quantile(times, 0.5)
	r.P95Nanos, r.WorstNanos = stopwatch.Quantile(times, 0.95), slices.Max(times)
	r.Ratio = r.MedianNanos / r.YardstickNanos
	r.Problems = r.problems()
}

// yardstick is work that owes nothing to the engine: a plain loop that composes a
// thousand transforms. Timed between the frames, it tells a slow machine from slow code.
type yardstick struct{ locals, worlds [1000]affine.Matrix }

func newYardstick() *yardstick {
	y := new(yardstick)
	for i := range y.locals {
		y.locals[i] = affine.Rotate(float32(i))
	}
	y.worlds[0] = y.locals[0]
	return y
}

// time returns the nanoseconds of one pass, from as many as a coarse clock needs.
func (y *yardstick) time() float64 {
	start := time.Now()
	for passes := 1; ; passes++ {
		for i := 1; i < len(y.worlds); i++ {
			p, l, w := &y.worlds[i/10], &y.locals[i], &y.worlds[i]
			w.A, w.B, w.C, w.D = p.A*l.A+p.C*l.B, p.B*l.A+p.D*l.B, p.A*l.C+p.C*l.D, p.B*l.C+p.D*l.D
			w.TX, w.TY = p.A*l.TX+p.C*l.TY+p.TX, p.B*l.TX+p.D*l.TY+p.TY
		}
		if took := time.Since(start); took > 50*time.Microsecond {
			return float64(took) / float64(passes)
		}
	}
}
