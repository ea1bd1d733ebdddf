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
	fuses *scenegraph.Column[float32]
	loop  *tick.Loop
	index *spatial.Index
}

func newLevel(g *scenegraph.Graph) *level {
	return &level{g, scenegraph.NewColumn[float32](g), tick.NewLoop(g), spatial.NewIndex(g)}
}

// bomb has no state of its own: each node's fuse lies in a column.
type bomb struct{ *level }

func (b bomb) Tick(n scenegraph.Node, dt float32) {
	fuse := b.fuses.Ref(n)
	if *fuse -= dt; *fuse <= 0 {
		b.graph.Remove(n)
	}
}

func (l *level) save(w io.Writer) error {
	return errors.Join(
		scenegraph.Save(w, l.graph),
		l.fuses.Save(w, func(fuse float32) ([]byte, error) { return json.Marshal(fuse) }),
		l.loop.Save(w, func(scenegraph.Node, tick.Behavior) ([]byte, error) { return []byte("bomb"), nil }),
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
		l.fuses.Load(r, func(data []byte) (fuse float32, err error) {
			err = json.Unmarshal(data, &fuse)
			return fuse, err
		}),
		l.loop.Load(r, func(scenegraph.Node, []byte) (tick.Behavior, error) { return bomb{l}, nil }),
		l.index.Load(r),
	)
}

func ExampleLoop_Save() {
	l := newLevel(scenegraph.New())
	n := l.graph.Add(l.graph.Root(), affine.Identity())
	l.fuses.Set(n, 3)
	l.loop.Set(n, bomb{l})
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
		fmt.Println(loaded.fuses.Get(n), "to go")
		loaded.loop.Tick(1)
	}
	// Output:
	// 2 to go
	// 1 to go
}
