package scenegraph_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/lab/damage"
	"github.com/downhill/downhill/scenegraph"
)

func TestOnRemoveGetsTheLastValuesChildrenFirst(t *testing.T) {
	g := scenegraph.New()
	files, parent := scenegraph.NewColumn[string](g), g.Add(g.Root(), at(0, 0))
	child, other := g.Add(parent, at(0, 0)), g.Add(g.Root(), at(0, 0))
	files.Set(parent, "parent")
	files.Set(child, "child")
	files.Set(other, "other")
	var freed []string
	files.OnRemove(func(n scenegraph.Node, file string) {
		assert.False(t, g.Alive(n))
		freed = append(freed, file)
		g.Remove(other)
	})
	var before scenegraph.Snapshot
	g.Snapshot(&before)
	g.Remove(parent)
	assert.Equal(t, []string{"child", "parent", "other"}, freed)

	g.Add(g.Root(), at(0, 0))
	g.Restore(&before)
	files.OnRemove(nil)
	g.Remove(other)
	assert.Len(t, freed, 3)
}

func TestOnRemoveGoesOnAfterAPanicAndAfterAColumnCloses(t *testing.T) {
	g := scenegraph.New()
	first, second := scenegraph.NewColumn[int](g), scenegraph.NewColumn[int](g)
	nodes, calls := addChildren(g, g.Root(), 3), 0
	first.OnRemove(func(scenegraph.Node, int) { first.Close() })
	second.OnRemove(func(n scenegraph.Node, _ int) {
		calls++
		if g.Len() == 1 {
			panic(n)
		}
	})
	g.Remove(nodes[0])
	assert.Equal(t, 1, calls)
	g.Add(nodes[1], at(0, 0))
	assert.Panics(t, func() { g.Remove(nodes[1]) })
	g.Remove(nodes[2])
	assert.Equal(t, 4, calls)
}

func TestALoopOverAColumnSurvivesEdits(t *testing.T) {
	g := scenegraph.New()
	data, nodes := scenegraph.NewColumn[int](g), addChildren(g, g.Root(), 3)
	var met []scenegraph.Node
	for n, value := range data.All() {
		g.Remove(nodes[1])
		addChildren(g, n, 500)
		met, *value = append(met, n), 7
	}
	assert.Equal(t, []scenegraph.Node{g.Root(), nodes[0], nodes[2]}, met)
	assert.Equal(t, 7, data.Get(nodes[2]))
}

func TestAClosedColumnAndAZeroViewPanicInTheNameOfTheCall(t *testing.T) {
	g := scenegraph.New()
	c, n := scenegraph.NewColumn[int](g), g.Root()
	c.Close()
	c.Close()
	var v scenegraph.View
	for call, f := range map[string]func(){
		"Column.Get": func() { c.Get(n) }, "Column.Set": func() { c.Set(n, 1) }, "Column.Ref": func() { c.Ref(n) },
		"Column.All": func() { c.All()(nil) }, "Column.OnRemove": func() { c.OnRemove(nil) },
		"Column.Save": func() { _ = c.Save(io.Discard, nil) }, "Column.Load": func() { _ = c.Load(nil, nil) },
		"View.Len": func() { v.Len() }, "View.All": func() { v.All()(nil) },
		"View.AppendWorlds": func() { v.AppendWorlds(nil) }, "View.AppendNodes": func() { v.AppendNodes(nil) },
	} {
		assert.Regexp(t, "^scenegraph: "+call+": the (Column is closed|View was not made)", panicText(f))
	}
}

// scores is the column in testdata/format1.column.
type scores struct {
	*scenegraph.Column[int]
	nodes []scenegraph.Node
}

func newScores(values ...int) scores {
	g := scenegraph.New(scenegraph.WithLockstep(0))
	s := scores{scenegraph.NewColumn[int](g), addChildren(g, g.Root(), len(values))}
	g.Remove(s.nodes[0])
	s.nodes[0] = g.Add(g.Root(), at(0, 0))
	for i, value := range values {
		s.Set(s.nodes[i], value)
	}
	return s
}

func (s scores) values() (values []int) {
	for _, n := range s.nodes {
		values = append(values, s.Get(n))
	}
	return values
}

func (s scores) file(t require.TestingT) []byte {
	var file bytes.Buffer
	require.NoError(t, s.Save(&file, func(score int) ([]byte, error) {
		if score == 0 {
			return nil, nil
		}
		return []byte(strconv.Itoa(score)), nil
	}))
	return file.Bytes()
}

func (s scores) load(r io.Reader) error {
	return s.Load(r, func(data []byte) (int, error) { return strconv.Atoi(string(data)) })
}

func TestColumnFormat1StillOpensWhole(t *testing.T) {
	file, err := os.ReadFile("testdata/format1.column")
	require.NoError(t, err)
	s, stream := newScores(1, 2, 3), bytes.NewBuffer(append(slices.Clone(file), "mine"...))
	require.NoError(t, s.load(stream))
	assert.Equal(t, []int{-7, 0, 1200}, s.values())
	assert.Equal(t, "mine", stream.String())
	assert.Equal(t, damage.Sections(file), damage.Sections(s.file(t))[:1])
}

func TestADamagedColumnIsRefusedAndChangesNothing(t *testing.T) {
	file, s := newScores(-7, 0, 1200).file(t), newScores(1, 2, 3)
	for damaged := range damage.All(file) {
		require.Error(t, s.load(damaged))
	}
	for cause, r := range map[string]io.Reader{
		"node 4v0, which the graph does not have": bytes.NewReader(newScores(5, 6, 7, 8).file(t)),
		"node 3v0: strconv.Atoi":                  damage.Patched(file, 0, 26, 'x'),
		"ends in the middle of a record":          damage.Patched(file, 0, 8, 255, 255, 255, 255),
		"another kind of file":                    bytes.NewReader(saved(t, scenegraph.New())),
	} {
		assert.ErrorContains(t, s.load(r), cause)
	}
	assert.Equal(t, []int{1, 2, 3}, s.values())
}

func TestAColumnThatCannotBeEncodedWritesNothing(t *testing.T) {
	var file bytes.Buffer
	cause := errors.New("no codec")
	require.ErrorIs(t, newScores(1).Save(&file, func(int) ([]byte, error) { return nil, cause }), cause)
	assert.Zero(t, file.Len())
}

func FuzzColumnLoad(f *testing.F) {
	file := newScores(-7, 0, 1200).file(f)
	f.Add(damage.Sections(file)[0].Data)
	f.Fuzz(func(t *testing.T, data []byte) {
		s, again := newScores(1, 2, 3), newScores(4, 5, 6)
		if s.load(damage.With(file, data)) != nil {
			require.Equal(t, []int{1, 2, 3}, s.values())
		}
		require.NoError(t, again.load(bytes.NewReader(s.file(t))))
		require.Equal(t, s.values(), again.values())
	})
}

func TestTheOrderOfRemovalDoesNotDependOnUpdates(t *testing.T) {
	for _, update := range []bool{false, true} {
		g := scenegraph.New()
		top := g.Add(g.Root(), at(0, 0))
		parent := g.Add(top, at(0, 0))
		n := addChildren(g, parent, 2)
		g.SetZ(n[0], 1)
		if update {
			g.Update()
		}
		var removed []scenegraph.Node
		scenegraph.NewColumn[int](g).OnRemove(func(n scenegraph.Node, _ int) { removed = append(removed, n) })
		g.Remove(top)
		assert.Equal(t, []scenegraph.Node{n[1], n[0], parent, top}, removed)
	}
}
