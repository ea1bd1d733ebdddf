package rollback

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/tick"
)

var seeds = flag.Int("seeds", 24, "the number of games that each test plays")

const steps = 250

var lockstep = scenegraph.WithLockstep(0)

// match is the right inputs, and what a game saw that had only those.
type match struct {
	*testing.T
	random  *rand.Rand
	start   func(*scenegraph.Graph) *game
	options []scenegraph.Option
	inputs  []uint64
	truth   [][]string
}

func eachMatch(t *testing.T, toBeSaved bool, play func(m *match)) {
	count := *seeds
	if testing.Short() {
		count /= 6
	}
	for seed := range count {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			setUp := func(g *scenegraph.Graph, size int) *game {
				m := []func(*scenegraph.Graph, int) *game{newShownGame, newShownGame, newGame}[seed%3](g, size)
				m.toBeSaved = toBeSaved
				return m
			}
			require.NotPanics(t, func() { play(newMatch(t, seed, setUp)) })
		})
	}
}

func newMatch(t *testing.T, seed int, setUp func(g *scenegraph.Graph, size int) *game) *match {
	m := &match{T: t, random: rand.New(rand.NewPCG(uint64(seed), 2))}
	if seed%5 < 2 {
		m.options = append(m.options, lockstep)
	}
	m.start = func(g *scenegraph.Graph) *game {
		started := setUp(g, []int{8, 25, 60, 300}[seed%4])
		started.lockstep = m.options != nil
		return started
	}
	straight := m.start(scenegraph.New(m.options...))
	for range steps {
		input := m.random.Uint64()
		m.inputs, m.truth = append(m.inputs, input), append(m.truth, straight.step(input))
	}
	require.Empty(t, straight.faults)
	return m
}

func (m *match) check(g *game, step int) {
	if got := g.step(m.inputs[step]); !slices.Equal(got, m.truth[step]) {
		require.Equal(m, strings.Join(m.truth[step], ""), strings.Join(got, ""), "step %d", step)
	}
	require.Empty(m, g.faults, "step %d", step)
}

func TestAGameThatRollsBackAgreesWithOneThatNeverGuessed(t *testing.T) {
	eachMatch(t, false, func(m *match) {
		g := m.start(scenegraph.New(m.options...))
		var snapshots [4]scenegraph.Snapshot
		var takenAt [len(snapshots)]int
		for i := range snapshots {
			g.g.Snapshot(&snapshots[i])
		}
		restore := func(i int) int {
			g.transcript = nil
			g.g.Restore(&snapshots[i])
			require.Empty(m, g.transcript, "a restore calls no behavior")
			require.NoError(m, g.g.Validate())
			return takenAt[i]
		}
		for step, taken := 0, 0; step < steps; step++ {
			newest := taken % len(snapshots)
			switch kind := m.random.IntN(24); {
			case kind < 8:
				g.g.Snapshot(&snapshots[newest])
				if kind < 4 {
					for range 1 + m.random.IntN(12) {
						g.step(m.random.Uint64())
					}
					restore(newest)
				}
				takenAt[newest], taken = step, taken+1
			case kind == 8:
				// This one may lie ahead, as for a redo.
				g.step(m.random.Uint64())
				step = restore(m.random.IntN(len(snapshots)))
			}
			m.check(g, step)
		}
	})
}

func TestUndoAndRedoArriveWhereTheGameWas(t *testing.T) {
	eachMatch(t, false, func(m *match) {
		g := m.start(scenegraph.New(m.options...))
		undo := scenegraph.NewUndo(g.g)
		// For each step of the Undo: how far the game was, and a whole snapshot.
		type commit struct {
			step     int
			snapshot scenegraph.Snapshot
		}
		commits, now := []*commit{{}}, 0
		g.g.Snapshot(&commits[0].snapshot)
		for step, rounds := 0, 0; step < steps && rounds < 2*steps; step, rounds = step+1, rounds+1 {
			switch kind := m.random.IntN(16); {
			case kind < 8:
				undo.Commit()
				commits, now = append(commits[:now+1], &commit{step: step}), now+1
				g.g.Snapshot(&commits[now].snapshot)
			case kind == 8:
				g.step(m.random.Uint64())
				undo.Revert()
				for range m.random.IntN(6) {
					require.Equal(m, now > 0, undo.Undo())
					now = max(now-1, 0)
				}
				for range m.random.IntN(6) {
					require.Equal(m, now+1 < len(commits), undo.Redo())
					now = min(now+1, len(commits)-1)
				}
				require.NoError(m, g.g.Validate())
				sum, file := g.g.Checksum(), g.save(m).Bytes()
				g.g.Restore(&commits[now].snapshot)
				require.Equal(m, g.g.Checksum(), sum)
				require.True(m, bytes.Equal(g.save(m).Bytes(), file), "step %d", step)
				undo.Revert()
				step = commits[now].step
			}
			m.check(g, step)
		}
	})
}

func TestWhatGoesThroughAnotherGraphIsAsGoodAsAClone(t *testing.T) {
	eachMatch(t, false, func(m *match) {
		direct, pasting, clipboard := m.start(scenegraph.New(m.options...)), m.start(scenegraph.New(m.options...)), m.start(scenegraph.New())
		for step := range steps / 2 {
			m.check(direct, step)
			m.check(pasting, step)
		}
		// The root has all that a tween or an aim can refer to, but for detached nodes.
		for _, g := range []*game{direct, pasting} {
			for index := 1; index < g.g.IndexLimit(); index++ {
				if n := g.g.NodeAt(index); g.g.Alive(n) && g.g.Parent(n) == (scenegraph.Node{}) {
					require.NoError(m, g.g.Reparent(n, g.g.Root()))
				}
			}
		}
		direct.g.Clone(direct.g.Root(), direct.g.Root(), nil)
		copied := clipboard.g.CloneFrom(pasting.g, pasting.g.Root(), clipboard.g.Root(), nil)
		pasting.g.CloneFrom(clipboard.g, copied, pasting.g.Root(), nil)
		for range 30 {
			require.Equal(m, direct.g.Checksum(), pasting.g.Checksum())
			input := m.random.Uint64()
			require.Equal(m, direct.step(input), pasting.step(input))
		}
	})
}

func TestCompactOnOnePeerChangesNoResult(t *testing.T) {
	eachMatch(t, false, func(m *match) {
		g := m.start(scenegraph.New(m.options...))
		for step := range steps {
			if m.random.IntN(4) == 0 {
				g.g.Compact()
			}
			m.check(g, step)
		}
	})
}

func TestALoadedGameGoesOnAsTheOriginalDoes(t *testing.T) {
	eachMatch(t, true, func(m *match) {
		g := m.start(scenegraph.New(m.options...))
		for step := range steps {
			switch m.random.IntN(12) {
			case 0:
				g.save(m)
			case 1, 2:
				g = m.load(g.save(m))
				require.Empty(m, g.transcript, "loading calls no behavior")
			}
			m.check(g, step)
		}
	})
}

// The value also proves that the games do something.
func TestAWholeGameIsTheSameEverywhere(t *testing.T) {
	hash, events := fnv.New64a(), map[string]int{}
	for _, line := range slices.Concat(newMatch(t, 3, newGame).truth...) {
		_, _ = hash.Write([]byte(line))
		for _, word := range []string{"tick", "mount", "unmount", "cloned", "enter", "stay", "exit", "query"} {
			events[word] += strings.Count(line, word)
		}
	}
	for word, count := range events {
		require.Greater(t, count, 20, word)
	}
	require.Equal(t, uint64(0xd4a2085fe5156092), hash.Sum64())
}

func (m *game) save(t require.TestingT) *bytes.Buffer {
	w := new(bytes.Buffer)
	require.NoError(t, errors.Join(
		scenegraph.Save(w, m.g),
		m.energy.Save(w, func(e uint32) ([]byte, error) { return binary.LittleEndian.AppendUint32(nil, e), nil }),
		m.loop.Save(w, func(_ scenegraph.Node, b tick.Behavior) ([]byte, error) { return []byte{kindOf(b)}, nil }),
		m.tags[0].Save(w), m.tags[1].Save(w), m.index.Save(w),
	))
	if m.scene != nil {
		require.NoError(t, errors.Join(m.scene.Save(w), m.animator.Save(w)))
	}
	return w
}

func (m *match) load(r *bytes.Buffer) *game {
	g, err := scenegraph.Load(r, m.options...)
	require.NoError(m, err)
	loaded := m.start(g)
	require.NoError(m, errors.Join(
		loaded.energy.Load(r, func(data []byte) (uint32, error) { return binary.LittleEndian.Uint32(data), nil }),
		loaded.loop.Load(r, func(_ scenegraph.Node, data []byte) (tick.Behavior, error) { return loaded.behavior(data[0]), nil }),
		loaded.tags[0].Load(r), loaded.tags[1].Load(r), loaded.index.Load(r),
	))
	if loaded.scene != nil {
		require.NoError(m, errors.Join(loaded.scene.Load(r), loaded.animator.Load(r, rigs()...)))
	}
	require.Zero(m, r.Len())
	return loaded
}
