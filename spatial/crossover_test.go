package spatial_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
)

// crowd is bodies of all kinds, sizes and filters.
type crowd struct {
	scene
	*rand.Rand
	side float32
	// With oneByOne it asks after every edit, so the index follows each body and never refills.
	oneByOne bool
}

func (c *crowd) edited() {
	if c.oneByOne {
		c.InRect(nil, affine.Rect{}, 1)
	}
}

func (c *crowd) spawn() {
	size := []float32{3, 4, 5, 5, 5, 5, 0, 40}[c.IntN(8)]
	box := rect(-size, -size/2, size, size)
	shape := []spatial.Shape{spatial.Circle(vec(0, 0), size), spatial.Circle(vec(1, 2), size), spatial.Box(box), {}}[c.IntN(4)]
	n := c.addShape(affine.Translate(vec(c.Float32(), c.Float32()).Mul(c.side)), shape)
	c.g.SetBounds(n, box)
	c.Set(n, spatial.Filter{Layer: 1 << min(c.IntN(40)%3+c.IntN(40)/39*5, 5), Mask: spatial.Layers(c.IntN(64)) | 1})
	c.edited()
}

func (c *crowd) step() {
	share := []float32{0, 0.02, 0.5, 1, 1}[c.IntN(5)]
	for _, n := range slices.Collect(c.g.Children(c.g.Root())) {
		if c.Float32() < share {
			c.g.SetPosition(n, c.g.Position(n).Add(vec(c.Float32()-0.5, c.Float32()-0.5).Mul(4)))
			c.g.SetRotation(n, float32(c.IntN(8))*math.Pi/4)
		}
		switch c.IntN(400) {
		case 0:
			c.g.Remove(n)
			c.spawn()
		case 1:
			c.g.SetZ(n, c.Float32())
		case 2:
			c.SetShape(n, spatial.Shape{})
		case 3:
			c.g.Detach(n)
		}
		c.edited()
	}
}

func TestRefillingAndFollowingGiveTheSameBitsThroughRestores(t *testing.T) {
	for seed := range uint64(8) {
		var answers [2][][]spatial.Contact
		var found [2][]spatial.Hit
		for way := range answers {
			c := &crowd{newScene(), rand.New(rand.NewPCG(seed, 9)), []float32{150, 400}[seed%2], way == 1}
			for range 300 {
				c.spawn()
			}
			var snapshots [2]scenegraph.Snapshot
			for frame := range 40 {
				switch {
				case frame < 2 || c.IntN(4) == 0:
					c.g.Snapshot(&snapshots[frame%2])
				case c.IntN(5) == 0:
					c.g.Restore(&snapshots[frame%2])
				}
				c.step()
				at := vec(c.Float32(), c.Float32()).Mul(c.side)
				found[way] = c.Ray(c.Nearest(found[way], at, 5, 1<<c.IntN(6)), at, vec(c.Float32()-0.5, 0.3), inf, 3)
				answers[way] = append(answers[way], slices.Clone(c.Contacts()))
			}
			var touching []spatial.Pair
			for a := range c.g.Children(c.g.Root()) {
				for b := c.g.NextSibling(a); b != (scenegraph.Node{}); b = c.g.NextSibling(b) {
					f, _ := c.Get(a)
					other, _ := c.Get(b)
					if _, ok := c.Overlap(a, b); ok && f.Mask&other.Layer != 0 && other.Mask&f.Layer != 0 {
						touching = append(touching, spatial.Pair{A: a, B: b})
					}
				}
			}
			require.NotEmpty(t, touching)
			same(t, touching, c.Pairs())
		}
		for frame := range answers[0] {
			same(t, answers[0][frame], answers[1][frame], "seed %d, frame %d", seed, frame)
		}
		same(t, found[0], found[1])
	}
}

func TestAContactStaysWhenARestoredBodyChangesItsPlace(t *testing.T) {
	for _, heard := range []bool{false, true} {
		s := newScene()
		a, b, c := s.add(0, 0, 10), s.add(5, 0, 10), s.add(9, 0, 10)
		s.Contacts()
		var snapshot scenegraph.Snapshot
		s.g.Snapshot(&snapshot)
		s.g.Remove(a)
		if heard {
			s.Contacts()
		}
		s.g.Restore(&snapshot)
		s.g.Restore(&snapshot)
		require.NoError(t, s.g.Reparent(a, c))
		stay := func(a, b scenegraph.Node) spatial.Contact {
			return spatial.Contact{Pair: spatial.Pair{A: a, B: b}, Phase: spatial.Stay}
		}
		assert.Equal(t, []spatial.Contact{stay(b, c), stay(b, a), stay(c, a)}, s.Contacts())
	}
}

func TestAPileThatCannotMeetItselfStillMeetsOthers(t *testing.T) {
	s := newScene()
	target := s.addBall(0, 0, 1)
	s.Set(target, spatial.Filter{Layer: 2, Mask: 1})
	var pile []scenegraph.Node
	for i := range 1500 {
		pile = append(pile, s.addBall(0, 0, 1))
		s.Set(pile[i], spatial.Filter{Layer: 1, Mask: 2})
	}
	for frame := range 4 {
		for _, n := range pile {
			s.g.SetPosition(n, vec(float32(frame)*0.7, 0))
		}
		assert.Len(t, s.Pairs(), map[bool]int{true: len(pile)}[frame < 3])
	}
}

func TestInfiniteBoundsMeetWhatLiesInThem(t *testing.T) {
	s := newScene()
	below, inside, _ := s.add(0, 100, 1), s.add(-1e6, 500, 1), s.add(0, 0, 1)
	s.g.SetBounds(below, rect(-inf, 0, inf, inf))
	assert.Equal(t, []spatial.Pair{{A: below, B: inside}}, s.Pairs())
	assert.Equal(t, []spatial.Hit{{Node: below, Distance: 50}}, s.Ray(nil, vec(7, 50), vec(0, 1), inf, 1))
}

func TestChecksumCoversFiltersShapesAndContacts(t *testing.T) {
	s := newScene()
	n, _ := s.addBall(0, 0, 1), s.addBall(1, 0, 1)
	seen := map[uint64]bool{s.g.Checksum(): true}
	for _, edit := range []func(){
		func() { s.Contacts() },
		func() { s.Set(n, spatial.Filter{Layer: 2}) },
		func() { s.SetShape(n, spatial.Circle(vec(0, 0), 2)) },
	} {
		edit()
		sum := s.g.Checksum()
		assert.False(t, seen[sum])
		seen[sum] = true
		s.g.Compact()
		assert.Equal(t, sum, s.g.Checksum())
	}
}

func TestBodiesGoToAnotherGraphAndComeBackByUndo(t *testing.T) {
	from, to := newScene(), newScene()
	ball, other := from.addBall(0, 0, 2), to.addBall(1, 0, 1)
	undo := scenegraph.NewUndo(to.g)
	clone := to.g.CloneFrom(from.g, ball, to.g.Root(), nil)
	undo.Commit()
	require.True(t, undo.Undo())
	assert.Empty(t, to.Pairs())
	require.True(t, undo.Redo())
	assert.Equal(t, from.Shape(ball), to.Shape(clone))
	assert.Equal(t, []spatial.Pair{{A: other, B: clone}}, to.Pairs())
}
