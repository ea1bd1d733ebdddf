package spatial_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
)

var anything = spatial.Filter{Layer: 1, Mask: spatial.AllLayers}

type scene struct {
	*spatial.Index
	g *scenegraph.Graph
}

func newScene() scene {
	g := scenegraph.New(scenegraph.WithLockstep(0))
	return scene{spatial.NewIndex(g), g}
}

func (s scene) add(x, y, size float32) scenegraph.Node {
	n := s.g.Add(s.g.Root(), affine.Translate(affine.Vec{X: x, Y: y}))
	s.g.SetBounds(n, affine.Rect{Max: affine.Vec{X: size, Y: size}})
	s.Set(n, anything)
	return n
}

func TestMasksMustAgreeBothWays(t *testing.T) {
	s := newScene()
	a, b := s.add(0, 0, 2), s.add(2, 2, 2)
	s.Set(a, spatial.Filter{Layer: 1, Mask: 2})
	s.Set(b, spatial.Filter{Layer: 2, Mask: 4})
	assert.Empty(t, s.Pairs())
	s.Set(b, spatial.Filter{Layer: 2, Mask: 5})
	assert.Equal(t, []spatial.Pair{{A: a, B: b}}, s.Pairs(), "corners that touch overlap")
	f, ok := s.Get(b)
	assert.True(t, ok)
	assert.Equal(t, spatial.Filter{Layer: 2, Mask: 5}, f)
}

func TestARemovedBodyExitsAndItsSuccessorEnters(t *testing.T) {
	s := newScene()
	a, b := s.add(0, 0, 2), s.add(1, 1, 2)
	s.Contacts()
	s.g.Remove(b)
	_, ok := s.Get(b)
	assert.False(t, ok)
	c := s.add(1, 1, 2)
	require.Equal(t, b.Index(), c.Index())
	s.Remove(b)
	assert.Equal(t, []spatial.Contact{{Pair: spatial.Pair{A: a, B: b}, Phase: spatial.Exit}, {Pair: spatial.Pair{A: a, B: c}, Phase: spatial.Enter}}, s.Contacts())
	s.g.SetZ(a, 1)
	assert.Equal(t, []spatial.Contact{{Pair: spatial.Pair{A: c, B: a}, Phase: spatial.Stay}}, s.Contacts())
}

func TestOddBoxesHideNoOthers(t *testing.T) {
	s := newScene()
	for i := range 1000 {
		s.add(float32(i)*10, 0, 1)
	}
	a, b := s.add(5, 5, 1), s.add(5, 5, 0)
	s.add(nan, 0, 1)
	s.add(0, 0, -1)
	s.add(3e38, 3e38, 1)
	assert.Equal(t, []spatial.Pair{{A: a, B: b}}, s.Pairs())
	giant := s.add(-1e30, -1e30, 2e30)
	assert.Len(t, s.Pairs(), 1+1002)
	assert.Len(t, s.Touching(nil, giant), 1002)
	assert.Equal(t, []spatial.Hit{{Node: giant}, {Node: a, Distance: 2}, {Node: b, Distance: 2}},
		s.Ray(nil, affine.Vec{X: 3, Y: 5}, affine.Vec{X: 7}, inf, spatial.AllLayers))
}

func TestAFrameOfQuestionsAllocatesNothing(t *testing.T) {
	s, rng := newScene(), rand.New(rand.NewPCG(1, 2))
	var nodes []scenegraph.Node
	for range 500 {
		nodes = append(nodes, s.add(rng.Float32()*500, rng.Float32()*500, 10))
	}
	found, hits := make([]scenegraph.Node, 0, 2000), make([]spatial.Hit, 0, 2000)
	frames := func() {
		for range 100 {
			i := rng.IntN(len(nodes))
			s.g.Remove(nodes[i])
			nodes[i] = s.add(rng.Float32()*500, rng.Float32()*500, 10)
			p := s.g.Position(nodes[i])
			s.g.SetPosition(nodes[rng.IntN(len(nodes))], affine.Vec{X: p.Y, Y: p.X})
			s.Contacts()
			s.Touching(s.InRadius(s.InRect(found, affine.Rect{Max: p}, 1), p, 30, 1), nodes[i])
			s.Ray(s.Nearest(hits, p, 3, 1), p, p, inf, 1)
		}
	}
	for range 20 {
		frames()
	}
	assert.Zero(t, testing.AllocsPerRun(3, frames))
}

func TestMisuseNamesTheCall(t *testing.T) {
	s := newScene()
	assert.PanicsWithValue(t, "spatial: Set: node none is dead", func() { s.Set(scenegraph.Node{}, anything) })
	assert.Empty(t, s.Touching(nil, scenegraph.Node{}))
	s.Close()
	s.Close()
	assert.PanicsWithValue(t, "spatial: Contacts: the Index is closed", func() { s.Contacts() })
}
