package bench_test

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// document is a whiteboard whose shapes each have a value.
type document struct {
	*whiteboard
	values *scenegraph.Column[int]
	random *rand.Rand
	edits  int
}

func newDocument() *document {
	d := &document{whiteboard: newWhiteboard(), random: rand.New(rand.NewPCG(2, 6))}
	d.values = scenegraph.NewColumn[int](d.graph)
	for i, shape := range d.shapes {
		d.values.Set(shape, i)
	}
	return d
}

// edit moves, styles, labels, clones and removes a shape, in turn.
func (d *document) edit() {
	i := d.random.IntN(len(d.shapes))
	g, shape := d.graph, d.shapes[i]
	d.edits++
	switch d.edits % 5 {
	case 0:
		g.SetPosition(shape, affine.Vec{X: d.random.Float32()})
	case 1:
		d.scene.SetAlpha(shape, d.random.Float32())
	case 2:
		d.values.Set(shape, -d.edits)
	case 3:
		d.shapes = append(d.shapes, g.Clone(shape, g.Parent(shape), nil))
	default:
		g.Remove(shape)
		d.shapes[i], d.shapes = d.shapes[len(d.shapes)-1], d.shapes[:len(d.shapes)-1]
	}
}

// bytesHeldBy returns how much of the heap is let go with what keep returns.
func bytesHeldBy[T any](keep func() *T) float64 {
	heap := func() float64 {
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	kept := keep()
	with := heap()
	runtime.KeepAlive(kept)
	return with - heap()
}

func BenchmarkUndo(b *testing.B) {
	const of = "100,000 shapes in 2,000 groups"
	d := newDocument()
	one := bytesHeldBy(func() *scenegraph.Snapshot {
		s := new(scenegraph.Snapshot)
		d.graph.Snapshot(s)
		return s
	})
	hundred := bytesHeldBy(func() *scenegraph.Undo {
		undo := scenegraph.NewUndo(d.graph)
		for range 100 {
			d.edit()
			undo.Commit()
		}
		return undo
	})
	report(b, figure{row: "a snapshot: MB", of: of, value: one / 1e6})
	report(b, figure{row: "100 steps of undo, each one edit: memory over that of a snapshot", of: of, unit: "of-snapshot", value: hundred / one, goal: atMost(3)})

	other, undo := newDocument(), scenegraph.NewUndo(d.graph)
	undo.SetLimit(100)
	var snapshot scenegraph.Snapshot
	ns := race(b, func() { d.edit(); undo.Commit() }, func() { other.edit(); other.graph.Snapshot(&snapshot) }, func() { undo.Undo(); undo.Redo() })
	report(b, figure{
		row: "an edit and a commit: time over an edit and a snapshot into used memory", of: of,
		unit: "of-refill", value: ns[0] / ns[1], nanos: ns[0], goal: atMost(3),
	})
	report(b, figure{row: "undoing or redoing a step: ms", of: of, value: ns[2] / 2e6})
}
