package layout_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/layout"
)

// counted is a column that counts the work it is given.
type counted struct {
	names
	moves int
}

func (c *counted) Move(to, from layout.Slot) {
	if c.names[to] != "" {
		panic("moved onto a node")
	}
	c.moves++
	c.names.Move(to, from)
}

func (c *counted) Rearrange(from []int32) {
	c.moves += len(from)
	c.names.Rearrange(from)
}

type fixture struct {
	*layout.Tree
	column counted
	lastID layout.ID
}

func newFixture() *fixture {
	f := &fixture{}
	f.Tree = layout.New(&f.column)
	return f
}

func (f *fixture) add(parent, before layout.ID) layout.ID {
	f.lastID++
	s := f.Insert(f.lastID, parent, before)
	f.column.names[s] = strconv.Itoa(int(f.lastID))
	return f.lastID
}

func (f *fixture) remove(id layout.ID) {
	f.Remove(id, func(removed []layout.ID) {
		for _, id := range removed {
			f.column.names[f.Slot(id)] = ""
		}
	})
}

func (f *fixture) check(t *testing.T) {
	t.Helper()
	require.NoError(t, f.Validate())
	for s, name := range f.column.names {
		if id := f.At(layout.Slot(s)); (id != layout.None || name != "") && name != strconv.Itoa(int(id)) {
			t.Fatalf("slot %d holds node %d and data %q", s, id, name)
		}
	}
}

func (f *fixture) subtreeByLinks(top layout.ID) (ids []layout.ID) {
	for id := top; id != layout.None; id = f.Next(id, top, true) {
		ids = append(ids, id)
	}
	return ids
}

func TestRandomEditsKeepEverySubtreeOneRange(t *testing.T) {
	for seed := range uint64(24) {
		r, f := rand.New(rand.NewPCG(seed, 0)), newFixture()
		pick := func() layout.ID {
			for range 8 {
				if id := layout.ID(r.IntN(int(f.lastID) + 1)); f.Has(id) {
					return id
				}
			}
			return layout.None
		}
		for range 120 {
			growth, hot := r.IntN(10), pick()
			for range 1 + r.IntN(1<<r.IntN(8)) {
				id, other := pick(), pick()
				switch op := r.IntN(12); {
				case id == layout.None || op < growth/2:
					f.add(id, layout.None)
				case op < growth && f.Has(hot):
					f.add(hot, f.FirstChild(hot))
				case op < 9:
					f.add(f.Parent(id), id)
				case op == 9:
					cycle := slices.Contains(f.subtreeByLinks(id), other)
					require.Equal(t, cycle, f.Move(id, other, f.LastChild(other)) != nil)
				default:
					f.remove(id)
				}
			}
			if r.IntN(20) == 0 {
				f.Resize(0, 0)
				f.check(t)
			}
			f.Settle()
			f.check(t)
			if top := pick(); top != layout.None {
				var got []layout.ID
				for s, end := f.Subtree(top); s < end; s++ {
					if f.At(s) != layout.None {
						got = append(got, f.At(s))
					}
				}
				require.Equal(t, f.subtreeByLinks(top), got)
			}
		}
	}
}

func TestEditsMoveFewNodes(t *testing.T) {
	const groups, frames, perFrame = 2000, 400, 20
	for name, edit := range map[string]func(f *fixture, r *rand.Rand){
		"random churn": func(f *fixture, r *rand.Rand) {
			if leaf := f.FirstChild(layout.ID(1 + r.IntN(groups))); leaf != layout.None {
				f.remove(leaf)
			}
			f.add(layout.ID(1+r.IntN(groups)), layout.None)
		},
		"random growth": func(f *fixture, r *rand.Rand) { f.add(layout.ID(1+r.IntN(groups)), layout.None) },
		"one hot group": func(f *fixture, _ *rand.Rand) { f.add(groups/2, layout.None) },
		"queue": func(f *fixture, _ *rand.Rand) {
			f.remove(f.FirstChild(layout.None))
			f.add(layout.None, layout.None)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r, f := rand.New(rand.NewPCG(1, 1)), newFixture()
			for range groups {
				f.add(layout.None, layout.None)
			}
			for i := range 10 * groups {
				f.add(layout.ID(1+i%groups), layout.None)
			}
			f.Settle()
			f.column.moves = 0
			for range frames {
				for range perFrame {
					edit(f, r)
				}
				f.Settle()
			}
			f.check(t)
			t.Log(f.column.moves/(frames*perFrame), "moves an edit")
			assert.Less(t, f.column.moves, 120*frames*perFrame)
			assert.Less(t, int(f.End()), f.Len()*4/3+64, "empty slots pile up")
		})
	}
}

func TestOnlyAForestWithManyEditsInEachSettleGetsTheMostGaps(t *testing.T) {
	const groups, edits = 400, 20_000
	churn := func(perSettle int) (gaps float64, moves int) {
		r, f := rand.New(rand.NewPCG(1, 1)), newFixture()
		for range groups {
			f.add(layout.None, layout.None)
		}
		leaves := make([]layout.ID, 11*groups)
		for i := range leaves {
			leaves[i] = f.add(layout.ID(1+i%groups), layout.None)
		}
		f.Settle()
		f.column.moves = 0
		for i := range edits {
			leaf := &leaves[r.IntN(len(leaves))]
			f.remove(*leaf)
			*leaf = f.add(layout.ID(1+r.IntN(groups)), layout.None)
			if i%perSettle == 0 {
				f.Settle()
			}
		}
		f.Settle()
		f.check(t)
		return float64(f.End())/float64(f.Len()) - 1, f.column.moves
	}
	calmGaps, calmMoves := churn(5)
	busyGaps, busyMoves := churn(100)
	t.Log(calmGaps, calmMoves, busyGaps, busyMoves)
	assert.InDelta(t, 1.0/7, calmGaps, 0.03)
	assert.InDelta(t, 1.0/4, busyGaps, 0.03)
	assert.Less(t, busyMoves, calmMoves*3/4)
}

func TestAPlaceThatKeepsGrowingMovesFewNodes(t *testing.T) {
	const nodes, edits = 50_000, 5000
	for name, before := range map[string]func(*fixture, layout.ID) layout.ID{
		"last":  func(*fixture, layout.ID) layout.ID { return layout.None },
		"first": (*fixture).FirstChild,
	} {
		f := newFixture()
		for range nodes {
			f.add(layout.None, layout.None)
		}
		f.Settle()
		f.column.moves = 0
		for range edits {
			f.add(nodes/2, before(f, nodes/2))
			f.Settle()
		}
		f.check(t)
		assert.Less(t, f.column.moves/edits, 200, name)
	}
}

func TestMisuseNamesTheCall(t *testing.T) {
	f := newFixture()
	a := f.add(layout.None, layout.None)
	assert.PanicsWithValue(t, "layout: Insert: ID 1 is taken or not positive", func() { f.Insert(a, layout.None, layout.None) })
	assert.PanicsWithValue(t, "layout: Insert: 1 is no child of 1", func() { f.Insert(2, a, a) })
	assert.PanicsWithValue(t, "layout: Remove: there is no node 7", func() { f.remove(7) })
	require.ErrorIs(t, f.Move(a, a, layout.None), layout.ErrCycle)
	f.check(t)
}
