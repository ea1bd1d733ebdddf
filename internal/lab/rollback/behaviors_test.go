package rollback

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/tick"
)

type (
	// walker moves, and counts in a column.
	walker struct{ *game }
	// greeter hears of coming and going.
	greeter struct{ walker }
	// meddler edits anything, in its ticks and events.
	meddler struct{ walker }
	// repeater is a barrier that runs its subtree up to twice.
	repeater struct{ walker }
)

// fuse keeps its state in its own struct, in a map, and in a slice of a column.
type fuse struct {
	*game
	left  int
	beats map[float32]int
}

func (f *fuse) Tick(n scenegraph.Node, dt float32) {
	f.left--
	f.beats[dt]++
	trail := f.trails.Ref(n)
	*trail = append(*trail, uint32(f.left))
	(*trail)[0]++
	f.say("fuse", n, f.left, f.beats)
	if f.left <= 0 {
		f.loop.Set(n, nil)
	}
}

func (m *game) behavior(kind byte) tick.Behavior {
	w := walker{m}
	return [...]tick.Behavior{w, greeter{w}, meddler{w}, repeater{w}, nil}[kind]
}

func kindOf(b tick.Behavior) byte {
	switch b.(type) {
	case walker:
		return 0
	case greeter:
		return 1
	case meddler:
		return 2
	case repeater:
		return 3
	}
	return 4
}

func (w walker) Tick(n scenegraph.Node, dt float32) {
	*w.energy.Ref(n)++
	w.say("tick", n, dt)
	w.g.SetPosition(n, w.g.Position(n).Add(affine.Vec{X: 20, Y: -10}.Mul(dt)))
}

func (g greeter) Mount(n scenegraph.Node)   { g.say("mount", n) }
func (g greeter) Unmount(n scenegraph.Node) { g.say("unmount", n) }

func (m meddler) meddle(event string, n scenegraph.Node) {
	m.say(event, n)
	if m.intn(6) == 0 {
		m.edit()
	}
}

func (m meddler) Tick(n scenegraph.Node, dt float32) { m.walker.Tick(n, dt); m.meddle("meddle", n) }
func (m meddler) Mount(n scenegraph.Node)            { m.meddle("mount", n) }
func (m meddler) Unmount(n scenegraph.Node)          { m.meddle("unmount", n) }

func (r repeater) Drive(_ scenegraph.Node, dt float32, beneath func(float32)) {
	for range (1 + r.intn(4)) / 2 {
		beneath(dt / 2)
	}
}
