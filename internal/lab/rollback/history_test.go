package rollback

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/tick"
)

// Any part of the game may be played between two steps.
func TestAHistoryLosesNothingThatHappenedOutsideIt(t *testing.T) {
	eachMatch(t, true, func(m *match) {
		g := m.start(scenegraph.New(m.options...))
		history := tick.NewHistory(g.g, steps, 16, func(input uint64) { g.step(input) })
		var stepped []int // the part of the game that each step was
		for part, rounds := 0, 0; part < steps && rounds < 2*steps; part, rounds = part+1, rounds+1 {
			if m.random.IntN(20) == 0 && len(stepped) > 0 {
				left := len(stepped) - history.Rewind(1+m.random.IntN(10))
				part, stepped = stepped[left], stepped[:left]
			}
			if m.random.IntN(5) == 0 {
				m.check(g, part)
				continue
			}
			history.Step(m.inputs[part])
			require.Equal(m, m.truth[part], g.transcript, "part %d", part)
			stepped = append(stepped, part)
		}
	})
}

func TestLookingBetweenStepsIsNoEdit(t *testing.T) {
	eachMatch(t, true, func(m *match) {
		g := m.start(scenegraph.New(m.options...))
		for step := range steps {
			g.step(m.inputs[step])
			before := g.g.LocalChecksum()
			g.describe()
			if g.scene != nil {
				g.draw()
			}
			require.Equal(m, before, g.g.LocalChecksum(), "step %d", step)
		}
	})
}
