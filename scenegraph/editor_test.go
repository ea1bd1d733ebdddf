package scenegraph_test

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/scenegraph"
)

func TestUndoAndRedoAgreeWithWholeSnapshots(t *testing.T) {
	for seed := range uint64(rounds(6)) {
		p := newPlayer(t, rand.New(rand.NewPCG(seed, 21)).IntN, 30<<(seed%4*2))
		undo, watcher := scenegraph.NewUndo(p.g), &mirror{scenegraph.NewWatcher(p.g), map[scenegraph.Node]mirrored{}}
		moments, now := []*moment{{}}, 0
		p.remember(moments[0])
		for range 80 {
			switch kind := p.intn(5); {
			case kind < 2:
				for range 1 << p.intn(6) {
					p.edit()
				}
				undo.Commit()
				moments, now = append(moments[:now+1], new(moment)), now+1
				p.remember(moments[now])
			case kind < 4:
				require.Equal(t, now > 0, undo.Undo())
				now = max(now-1, 0)
			default:
				require.Equal(t, now+1 < len(moments), undo.Redo())
				now = min(now+1, len(moments)-1)
			}
			require.NoError(t, p.g.Validate())
			require.True(t, bytes.Equal(moments[now].file, saved(t, p.g)))
			equal(t, "Checksum", moments[now].checksum, p.g.Checksum())
			watcher.catchUp(t, p.g)
			p.goBack(moments[now])
			p.checkUpdate()
		}
	}
}

func TestUndoKeepsAProgramsSystemWholeUpToItsLimit(t *testing.T) {
	g, title := scenegraph.New(), ""
	// Its snapshot writes through a pointer, so it cannot be incremental.
	scenegraph.Attach(g, scenegraph.System[*string]{
		Snapshot: func(into **string) {
			if *into == nil {
				*into = new(string)
			}
			**into = title
		},
		Restore: func(from **string) { title = **from },
	})
	undo := scenegraph.NewUndo(g)
	undo.SetLimit(2)
	for _, title = range []string{"a", "b", "c", "d"} {
		undo.Commit()
	}
	late := scenegraph.NewColumn[int](g)
	late.Set(g.Root(), 1)
	var seen []string
	for undo.Undo() {
		seen = append(seen, title)
	}
	assert.Equal(t, []string{"c", "b"}, seen)
	assert.Zero(t, late.Get(g.Root()))

	g.Add(g.Root(), at(0, 0))
	assert.Contains(t, panicText(func() { g.Descendants(g.Root())(func(scenegraph.Node) bool { return undo.Redo() }) }), "Undo.Redo: called in the middle of a loop")
	assert.True(t, undo.Redo())
	assert.Equal(t, "c", title)
	undo.Commit()
	assert.False(t, undo.CanRedo())
}

func TestCloneFromCopiesWhatCloneDoes(t *testing.T) {
	index := regexp.MustCompile(`(?m)^( *)\d+`)
	for seed := range uint64(rounds(20)) {
		p := newPlayer(t, rand.New(rand.NewPCG(seed, 22)).IntN, 80)
		for range 200 {
			p.edit()
		}
		other := scenegraph.New()
		data, n, before := scenegraph.NewColumn[int](other), p.pick().handle, p.g.Checksum()
		describe := func(g *scenegraph.Graph, data *scenegraph.Column[int], top scenegraph.Node) (string, []int) {
			g.Detach(top)
			var text strings.Builder
			require.NoError(t, scenegraph.Dump(&text, g, top, nil))
			values := []int{data.Get(top)}
			for n := range g.Descendants(top) {
				values = append(values, data.Get(n))
			}
			return index.ReplaceAllString(text.String(), "$1"), values
		}
		pasted := other.CloneFrom(p.g, n, other.Root(), func(original, clone scenegraph.Node) { require.Equal(t, p.data.Get(original), data.Get(clone)) })
		require.Equal(t, before, p.g.Checksum())
		text, values := describe(other, data, pasted)
		wantText, wantValues := describe(p.g, p.data, p.g.Clone(n, p.g.Root(), nil))
		require.Equal(t, wantText, text)
		require.Equal(t, wantValues, values)
		require.NoError(t, other.Validate())
	}
}

func TestCloneFromRefusesToLoseASystemAndChangesNothing(t *testing.T) {
	from, to := scenegraph.New(), scenegraph.New()
	scenegraph.NewColumn[string](from)
	first, second, received := scenegraph.NewColumn[int](from), scenegraph.NewColumn[int](from), scenegraph.NewColumn[int](to)
	n := from.Add(from.Root(), at(0, 0))
	first.Set(n, 1)
	assert.Equal(t, 1, received.Get(to.CloneFrom(from, n, to.Root(), nil)), "an empty column needs no match")

	second.Set(from.Add(n, at(0, 0)), 2)
	before := to.LocalChecksum()
	assert.Contains(t, panicText(func() { to.CloneFrom(from, n, to.Root(), nil) }), "*scenegraph.Column[int] number 2 holds something")
	second.Close()
	scenegraph.Attach(from, scenegraph.System[bool]{Clone: func(_, _ []scenegraph.Node) {}})
	assert.Contains(t, panicText(func() { to.CloneFrom(from, n, to.Root(), nil) }), "System[bool] has Clone")
	assert.Equal(t, before, to.LocalChecksum())
}

func TestSelectionsAgreeWithClimbing(t *testing.T) {
	for seed := range uint64(rounds(10)) {
		p := newPlayer(t, rand.New(rand.NewPCG(seed, 23)).IntN, 60)
		g := p.g
		beneath := func(n, above scenegraph.Node) bool { return slices.Contains(slices.Collect(g.Ancestors(n)), above) }
		for range 200 {
			p.edit()
			var nodes []scenegraph.Node
			for range 1 + p.intn(4) {
				nodes = append(nodes, p.pick().handle)
			}
			other := p.pick().handle
			require.Equal(t, beneath(nodes[0], other), g.Beneath(nodes[0], other))

			common := g.Parent(nodes[0])
			for g.Alive(common) && slices.ContainsFunc(nodes, func(n scenegraph.Node) bool { return !beneath(n, common) }) {
				common = g.Parent(common)
			}
			require.Equal(t, common, g.CommonAncestor(nodes...))

			tops := slices.DeleteFunc(slices.Clone(nodes), func(n scenegraph.Node) bool {
				return slices.ContainsFunc(nodes, func(above scenegraph.Node) bool { return beneath(n, above) })
			})
			slices.SortFunc(tops, g.Compare)
			require.Equal(t, slices.Compact(tops), g.Topmost(nodes[:0], append(nodes, scenegraph.Node{})))
		}
	}
}
