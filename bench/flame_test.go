package bench_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/bench"
	"github.com/downhill/downhill/scenegraph"
)

// BenchmarkFlame plays Flame's list beside Pointer.
func BenchmarkFlame(b *testing.B) {
	for i, w := range newFlame[scenegraph.Node](nil).workloads() {
		b.Run(w.name, func(b *testing.B) {
			ours, theirs := newFlame(newEngineSide()).workloads()[i].setUp(), newFlame(newPointerSide()).workloads()[i].setUp()
			ns := race(b, func() { ours() }, func() { theirs() })
			report(b, figure{row: w.about, of: "downhill", nanos: ns[0]})
			report(b, figure{row: w.about, of: "Pointer", nanos: ns[1]})
			report(b, figure{row: w.about, of: "speed-up", unit: "x-pointer", value: ns[1] / ns[0]})
		})
	}
}

// witness is an idle component that notes each call.
type witness struct {
	number int
	calls  *[]float32
}

func (w *witness) Tick(_ scenegraph.Node, dt float32) {
	*w.calls = append(*w.calls, float32(w.number), dt)
}
func (w *witness) TickPointer(_ *bench.PointerNode, dt float32) { w.Tick(scenegraph.Node{}, dt) }
func (w *witness) Paint()                                       { w.Tick(scenegraph.Node{}, -1) }

// witnessed plays some frames, and returns their answers and the idle components' calls.
func witnessed[N any](s side[N], workload int) (answers []int, calls []float32) {
	f, made := newFlame(s), 0
	f.idle = func() component { made++; return &witness{made, &calls} }
	frame := f.workloads()[workload].setUp()
	for range 7 {
		answers = append(answers, frame())
	}
	return answers, calls
}

func TestBothSidesPlayFlamesWorkloadsAlike(t *testing.T) {
	for i, w := range newFlame[scenegraph.Node](nil).workloads() {
		t.Run(w.name, func(t *testing.T) {
			engine, pointer := newEngineSide(), newPointerSide()
			answers, calls := witnessed(engine, i)
			wantAnswers, wantCalls := witnessed(pointer, i)
			require.Equal(t, wantAnswers, answers)
			require.True(t, slices.Equal(wantCalls, calls))

			var compare func(n scenegraph.Node, p *bench.PointerNode)
			compare = func(n scenegraph.Node, p *bench.PointerNode) {
				if engine.graph.World(n).Offset().Sub(p.World().Offset()).Len() > 0.01 {
					require.Equal(t, *p.World(), engine.graph.World(n))
				}
				twin := p.FirstChild()
				for child := range engine.graph.Children(n) {
					compare(child, twin)
					twin = twin.NextSibling()
				}
				require.Nil(t, twin)
			}
			compare(engine.root(), pointer.root())
		})
	}
}
