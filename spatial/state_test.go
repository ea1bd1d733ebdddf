package spatial_test

import (
	"bytes"
	"io"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/lab/damage"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
)

func TestRollingBackAcrossASpawn(t *testing.T) {
	s := newScene()
	resting := spatial.Pair{A: s.add(0, 0, 10), B: s.add(5, 5, 10)}
	data, a := scenegraph.NewColumn[string](s.g), s.add(100, 100, 1)
	data.Set(a, "mine")
	s.Contacts()
	var before scenegraph.Snapshot
	s.g.Snapshot(&before)
	b := s.add(1, 1, 10)
	s.g.Remove(a)
	s.g.SetPosition(resting.B, vec(50, 50))
	s.Contacts()

	s.g.Restore(&before)
	assert.Equal(t, "mine", data.Get(a))
	assert.False(t, s.g.Alive(b))
	assert.Equal(t, b, s.g.Add(s.g.Root(), affine.Identity()))
	assert.Equal(t, []spatial.Contact{{Pair: resting, Phase: spatial.Stay}}, s.Contacts())
}

func TestAnIndexMadeSinceTheSnapshotIsEmptied(t *testing.T) {
	s := newScene()
	a, b := s.add(0, 0, 10), s.add(5, 5, 10)
	var before scenegraph.Snapshot
	s.g.Snapshot(&before)
	s.Close()
	late := spatial.NewIndex(s.g)
	late.Set(a, anything)
	late.Set(b, anything)
	require.Len(t, late.Contacts(), 1)
	s.g.Restore(&before)
	assert.Empty(t, late.Contacts())
}

func TestCloneCarriesFiltersAndShapes(t *testing.T) {
	s := newScene()
	n := s.addBall(0, 0, 2)
	clone := s.g.Clone(n, s.g.Root(), nil)
	assert.Equal(t, s.Shape(n), s.Shape(clone))
	assert.Equal(t, []spatial.Pair{{A: n, B: clone}}, s.Pairs())
}

// collided is the index in testdata/format1.bodies. One of its contacts has a dead node.
func collided() (s scene, nodes []scenegraph.Node) {
	s = newScene()
	nodes = []scenegraph.Node{s.add(0, 0, 10), s.addBall(11, 5, 2), s.addShape(affine.Translate(vec(50, 0)), spatial.Box(rect(-1, -2, 3, 4))), s.add(-1, -1, 2)}
	s.Set(nodes[2], spatial.Filter{Layer: 4, Mask: 6})
	s.Contacts()
	s.g.Remove(nodes[3])
	return s, nodes
}

func (s scene) file(t require.TestingT) []byte {
	var file bytes.Buffer
	require.NoError(t, s.Save(&file))
	return file.Bytes()
}

func fixture(t require.TestingT) []byte {
	file, err := os.ReadFile("testdata/format1.bodies")
	require.NoError(t, err)
	return file
}

func TestFormat1StillOpensWhole(t *testing.T) {
	original, n := collided()
	s, stream := scene{spatial.NewIndex(original.g), original.g}, bytes.NewBuffer(append(fixture(t), "mine"...))
	s.Set(s.g.Root(), anything)
	require.NoError(t, s.Load(stream))
	assert.Equal(t, "mine", stream.String())
	const end = 20
	assert.True(t, bytes.HasPrefix(s.file(t), fixture(t)[:len(fixture(t))-end]), "it saves the same sections")
	filter, _ := s.Get(n[2])
	assert.Equal(t, spatial.Filter{Layer: 4, Mask: 6}, filter)
	assert.Equal(t, spatial.Box(rect(-1, -2, 3, 4)), s.Shape(n[2]))
	assert.Equal(t, []spatial.Contact{
		{Pair: spatial.Pair{A: n[0], B: n[3]}, Phase: spatial.Exit},
		{Pair: spatial.Pair{A: n[0], B: n[1]}, Phase: spatial.Stay, Overlap: spatial.Overlap{Normal: vec(1, 0), Depth: 1}},
	}, s.Contacts())
}

func TestADamagedIndexIsRefusedAndChangesNothing(t *testing.T) {
	file := fixture(t)
	s, n := collided()
	s.Remove(n[1])
	before := s.file(t)
	for damaged := range damage.All(file) {
		require.Error(t, s.Load(damaged))
	}
	bodies, contacts := damage.Sections(file)[0].Data, damage.Sections(file)[1].Data
	for cause, r := range map[string]io.Reader{
		"names node 4v0, which the graph does not have": damage.Patched(file, 0, 0, 5),
		"there is no kind of shape 9":                   damage.Patched(file, 0, 16, 9),
		"has node 1v0 twice, or out of order":           damage.With(file, slices.Concat(bodies, bodies)),
		"ends in the middle of a record":                damage.With(file, bodies[:len(bodies)-1]),
		"has a contact of 1v0 with 1v0":                 damage.Patched(file, 1, 8, 2),
		"has the contact of 1v0 with 2v0 twice":         damage.With(file, bodies, slices.Concat(contacts, contacts)),
	} {
		assert.ErrorContains(t, s.Load(r), cause)
	}
	assert.Equal(t, before, s.file(t))
}

func FuzzLoad(f *testing.F) {
	file := fixture(f)
	f.Add(damage.Sections(file)[0].Data, damage.Sections(file)[1].Data)
	f.Fuzz(func(t *testing.T, bodies, contacts []byte) {
		s, n := collided()
		if s.Load(damage.With(file, bodies, contacts)) != nil {
			require.Equal(t, file, s.file(t))
		}
		s.Contacts()
		s.Slide(n[1], vec(40, 0), spatial.AllLayers)
		s.Nearest(s.Ray(nil, vec(-5, 1), vec(1, 0), 99, spatial.AllLayers), vec(0, 0), 2, spatial.AllLayers)
		for _, c := range s.Contacts() {
			require.Equal(t, spatial.Stay, c.Phase)
		}
	})
}

func TestASnapshotOfFewBodiesAmongManyNodesIsSmall(t *testing.T) {
	const nodes = 20_000
	sizeWith := func(bodies bool) int {
		s := newScene()
		for i := range nodes / 100 {
			n := s.g.AddBlock(s.g.Root(), make([]affine.Matrix, 100)).First
			s.g.SetLocal(n, affine.Translate(vec(float32(i), 0)))
			if bodies {
				s.Set(n, anything)
				s.SetShape(n, spatial.Circle(vec(0, 0), 1))
			}
		}
		s.Pairs()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		s.g.Snapshot(new(scenegraph.Snapshot))
		runtime.ReadMemStats(&after)
		return int(after.TotalAlloc - before.TotalAlloc)
	}
	assert.Less(t, sizeWith(true)-sizeWith(false), 40*nodes)
}
