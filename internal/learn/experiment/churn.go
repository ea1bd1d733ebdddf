package experiment

import (
	"fmt"
	"math/rand/v2"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/bench"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/internal/lab/stopwatch"
	"github.com/downhill/downhill/internal/learn/report"
)

const (
	editsPerFrame = 100
	// A game has been editing for a while, so its scene is no longer as it was built.
	warmUpFrames = 500
)

func churn(t *trial) (report.Report, error) {
	names := []string{"rebuilt array", "pointers", "engine"}
	table := report.Table{
		Caption: "100 leaves go and 100 come, in random groups, and then all is made fresh",
		Header:  append(append([]string{"nodes"}, names...), "engine over rebuilt"),
	}
	chart := &report.Chart{X: report.Log("nodes"), Y: report.Log("microseconds a frame")}
	sizes := []int{10_000, 100_000, MaxSize}
	var measured [][]float64
	for _, n := range steps(t, sizes, nodes) {
		s := shapes.Nested.Scene(n)
		pointers := bench.NewPointerQueue()
		g, handles := load(s)
		// The rebuild is timed apart, or the others would pay for collecting its garbage.
		ns := append(t.time(func() { bench.NewScalar(s) }), t.time(
			churnFrame(s, pointers.Load(s), pointers.Add, pointers.Remove, pointers.Update),
			churnFrame(s, handles, g.Add, g.Remove, func() { g.Update() }),
		)...)
		if err := g.Validate(); err != nil {
			return report.Report{}, err
		}
		measured = append(measured, ns)
		table.Add(report.Count(n), stopwatch.Format(ns[0]), stopwatch.Format(ns[1]), stopwatch.Format(ns[2]), times(ns[0]/ns[2]))
		for i, name := range names {
			chart.Add(name, float64(n), ns[i]/1000)
		}
	}
	if err := t.ctx.Err(); err != nil {
		return report.Report{}, err
	}
	last := len(sizes) - 1
	growth := func(way int) string { return times(measured[last][way] / measured[0][way]) }
	return report.Report{Tables: []report.Table{table}, Chart: chart, Notes: []string{
		"The rebuilt array is allocated, laid out and swept afresh once a frame, so its cost follows the size of the scene. The tree of pointers, here with a queue of dirty nodes, pays only for the edits, which is the cost to come near.",
		fmt.Sprintf("With %d times the nodes, a frame took %s as long in the rebuilt array, %s with pointers and %s in the engine. ", sizes[last]/sizes[0], growth(0), growth(1), growth(2)) +
			"Even the same few edits can cost more in a larger scene, as each lands on memory that the cache is less likely to hold.",
	}}, nil
}

// churnFrame returns a frame that replaces leaves of a nested scene, the same ones for every engine.
func churnFrame[Handle any](s shapes.Scene, handles []Handle, add func(Handle, affine.Matrix) Handle, remove func(Handle), update func()) func() {
	var groups, leaves []Handle
	for i, parent := range s.Parents {
		if parent == shapes.Root {
			groups = append(groups, handles[i])
		} else {
			leaves = append(leaves, handles[i])
		}
	}
	random, local := rand.New(rand.NewPCG(1, 2)), s.Poses[0].Matrix()
	frame := func() {
		for range editsPerFrame {
			leaf := &leaves[random.IntN(len(leaves))]
			remove(*leaf)
			*leaf = add(groups[random.IntN(len(groups))], local)
		}
		update()
	}
	for range warmUpFrames {
		frame()
	}
	return frame
}
