package tick_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
	"github.com/downhill/downhill/tick"
)

type level struct {
	graph *scenegraph.Graph
	names *scenegraph.Column[string]
	loop  *tick.Loop
	index *spatial.Index
}

func newLevel(g *scenegraph.Graph) *level {
	return &level{g, scenegraph.NewColumn[string](g), tick.NewLoop(g), spatial.NewIndex(g)}
}

type bomb struct {
	level *level  // a pointer: shared
	Fuse  float32 // rolls back, and each clone has its own
}

func (b *bomb) Tick(n scenegraph.Node, dt float32) {
	b.Fuse -= dt
	if b.Fuse <= 0 {
		b.level.graph.Remove(n)
	}
}

func (l *level) save(w io.Writer) error {
	return errors.Join(
		scenegraph.Save(w, l.graph),
		l.names.Save(w, func(name string) ([]byte, error) { return []byte(name), nil }),
		l.loop.Save(w, func(_ scenegraph.Node, b tick.Behavior) ([]byte, error) { return json.Marshal(b) }),
		l.index.Save(w),
	)
}

func loadLevel(r io.Reader) (*level, error) {
	g, err := scenegraph.Load(r)
	if err != nil {
		return nil, err
	}
	l := newLevel(g)
	return l, errors.Join(
		l.names.Load(r, func(data []byte) (string, error) { return string(data), nil }),
		l.loop.Load(r, func(_ scenegraph.Node, data []byte) (tick.Behavior, error) {
			b := &bomb{level: l}
			return b, json.Unmarshal(data, b)
		}),
		l.index.Load(r),
	)
}

func ExampleLoop_Save() {
	l := newLevel(scenegraph.New())
	n := l.graph.Add(l.graph.Root(), affine.Identity())
	l.names.Set(n, "bomb")
	l.loop.Set(n, &bomb{level: l, Fuse: 3})
	l.loop.Tick(1)

	var file bytes.Buffer
	if err := l.save(&file); err != nil {
		panic(err)
	}
	loaded, err := loadLevel(&file)
	if err != nil {
		panic(err)
	}
	for loaded.graph.Alive(n) {
		fmt.Println(loaded.names.Get(n), loaded.loop.Get(n).(*bomb).Fuse)
		loaded.loop.Tick(1)
	}
	// Output:
	// bomb 2
	// bomb 1
}
