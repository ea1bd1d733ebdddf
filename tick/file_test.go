package tick_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/lab/damage"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/tick"
)

// midGame is the loop in testdata/format1.loop, with time owed and events due.
func midGame() *stage {
	s := newStage()
	crowd, _ := s.add(s.g.Root(), "crowd")
	bee, _ := s.add(crowd, "bee")
	wasp, _ := s.add(crowd, "wasp")
	s.add(wasp, "sting")
	doomed, _ := s.add(s.g.Root(), "doomed")
	s.SetStagger(crowd, 3)
	s.SetTimeScale(wasp, 0.5)
	s.frame()
	s.g.Remove(doomed)
	s.Set(bee, &named{stage: s, name: "queen"})
	late, _ := s.add(s.g.Root(), "late")
	s.SetPaused(late, true)
	return s
}

// blankFor returns a new loop on the graph of s, whose own loop is closed.
func blankFor(s *stage) *stage {
	s.Close()
	return &stage{Loop: tick.NewLoop(s.g), g: s.g}
}

func (s *stage) file(t require.TestingT) []byte {
	var file bytes.Buffer
	require.NoError(t, s.Save(&file, func(_ scenegraph.Node, b tick.Behavior) ([]byte, error) { return []byte(b.(*named).name), nil }))
	return file.Bytes()
}

func (s *stage) load(r io.Reader) error {
	return s.Load(r, func(_ scenegraph.Node, name []byte) (tick.Behavior, error) {
		if bytes.HasPrefix(name, []byte("?")) {
			return nil, errors.New("no such behavior")
		}
		return &named{stage: s, name: string(name)}, nil
	})
}

func fixture(t require.TestingT, name string) []byte {
	file, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return file
}

func TestLoopFormat1StillOpensWhole(t *testing.T) {
	s, stream := blankFor(midGame()), bytes.NewBuffer(append(fixture(t, "format1.loop"), "mine"...))
	query := tick.NewQuery[*named](s.Loop)
	require.NoError(t, s.load(stream))
	assert.Equal(t, "mine", stream.String())
	assert.Empty(t, s.log)
	assert.Equal(t, 5, query.Len())

	sting := s.g.FirstChild(s.g.LastChild(s.g.FirstChild(s.g.Root())))
	assert.Equal(t, "-doomed -bee +queen +late crowd wasp sting", strings.Join(s.frame(), " "))
	assert.Equal(t, []string{"crowd"}, s.frame())
	assert.Equal(t, []string{"crowd", "queen"}, s.frame())
	assert.Equal(t, float32(0.5), s.TimeScale(s.g.Parent(sting)))
}

func TestADamagedLoopIsRefusedAndChangesNothing(t *testing.T) {
	file, s := fixture(t, "format1.loop"), midGame()
	s.frame()
	before := s.file(t)
	for damaged := range damage.All(file) {
		require.Error(t, s.load(damaged))
	}
	records := damage.Sections(file)[0].Data
	for cause, r := range map[string]io.Reader{
		"names node 98v0, which the graph does not have": damage.Patched(file, 0, 0, 99),
		"gives node 1v0 a time scale of -1":              damage.Patched(file, 0, 16, 0, 0, 0x80, 0xbf),
		"and 0 groups":                                   damage.Patched(file, 0, 20, 0),
		"an impossible turn, or time":                    damage.Patched(file, 0, 40, 0xff, 0xff),
		"twice, or out of order":                         damage.With(file, slices.Concat(records, records)),
		"ends in the middle of a record":                 damage.With(file, records[:len(records)-1]),
		"no such behavior":                               damage.Patched(file, 1, 12, '?'),
		"another kind of file":                           bytes.NewReader(fixture(t, "format1.tag")),
	} {
		assert.ErrorContains(t, s.load(r), cause)
	}
	assert.Equal(t, before, s.file(t))
}

func TestALoopThatCannotBeEncodedWritesNothing(t *testing.T) {
	var file bytes.Buffer
	cause := errors.New("no codec")
	require.ErrorIs(t, midGame().Save(&file, func(scenegraph.Node, tick.Behavior) ([]byte, error) { return nil, cause }), cause)
	assert.Zero(t, file.Len())
}

func FuzzLoopLoad(f *testing.F) {
	file := fixture(f, "format1.loop")
	f.Add(damage.Sections(file)[0].Data, damage.Sections(file)[1].Data, uint16(0), uint8(0))
	f.Fuzz(func(t *testing.T, records, unmounts []byte, offset uint16, flip uint8) {
		records = slices.Clone(records)
		if len(records) > 0 {
			records[int(offset)%len(records)] ^= flip
		}
		s := midGame()
		if before := s.file(t); s.load(damage.With(file, records, unmounts)) != nil {
			require.Equal(t, before, s.file(t))
		}
		for n := range s.g.Descendants(s.g.Root()) {
			s.frame()
			require.NoError(t, s.g.Reparent(n, s.g.Root()))
			s.g.Compact()
			s.file(t)
		}
		s.Close()
	})
}

// tagged returns a tag of the given nodes among four, of which the last is detached.
// That of 1 and 3 is in testdata/format1.tag.
func tagged(chosen ...int) (tag *tick.Tag, has func() []int) {
	s := newStage()
	var nodes []scenegraph.Node
	for range 4 {
		n, _ := s.add(s.g.Root(), "")
		nodes = append(nodes, n)
	}
	s.g.Detach(nodes[3])
	tag = tick.NewTag(s.Loop)
	for _, i := range chosen {
		tag.Add(nodes[i])
	}
	return tag, func() []int {
		return slices.DeleteFunc([]int{0, 1, 2, 3}, func(i int) bool { return !tag.Has(nodes[i]) })
	}
}

func TestTagFormat1StillOpensWhole(t *testing.T) {
	tag, has := tagged(0)
	require.NoError(t, tag.Load(bytes.NewReader(fixture(t, "format1.tag"))))
	assert.Equal(t, []int{1, 3}, has())
	assert.Equal(t, 1, tag.Len())
	var file bytes.Buffer
	require.NoError(t, tag.Save(&file))
	assert.Equal(t, damage.Sections(fixture(t, "format1.tag")), damage.Sections(file.Bytes())[:1])
}

func TestADamagedTagIsRefusedAndChangesNothing(t *testing.T) {
	file := fixture(t, "format1.tag")
	tag, has := tagged(0)
	for damaged := range damage.All(file) {
		require.Error(t, tag.Load(damaged))
	}
	assert.ErrorContains(t, tag.Load(damage.Patched(file, 0, 12, 3)), "names node 4v1, which the graph does not have")
	assert.ErrorContains(t, tag.Load(damage.With(file, []byte{1})), "ends in the middle of a record")
	assert.Equal(t, []int{0}, has())
}

func FuzzTagLoad(f *testing.F) {
	file := fixture(f, "format1.tag")
	f.Add(damage.Sections(file)[0].Data)
	f.Fuzz(func(t *testing.T, data []byte) {
		tag, has := tagged(0)
		if tag.Load(damage.With(file, data)) != nil {
			require.Equal(t, []int{0}, has())
		}
		require.Len(t, slices.Collect(tag.All()), tag.Len())
	})
}

func TestMountsThatAPanicLeftDueAreSaved(t *testing.T) {
	s := newStage()
	_, faulty := s.add(s.g.Root(), "faulty")
	s.add(s.g.Root(), "next")
	faulty.onMount = func() { panic("once") }
	require.Panics(t, func() { s.frame() })
	require.NoError(t, s.load(bytes.NewReader(s.file(t))))
	assert.Equal(t, []string{"+next", "faulty", "next"}, s.frame())
}
