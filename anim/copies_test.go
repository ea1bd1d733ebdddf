package anim_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/scenegraph"
)

// checkCopies plays a figure at random, and after each step compares it with a copy in another
// graph, and with what an undo brings back.
func checkCopies(t *testing.T, seed int, rig *anim.Rig) {
	s, d := newStage(t), newDice(seed)
	top := s.nodeAt(s.g.Root(), 0, 0)
	figure, target := s.Spawn(rig, top), s.nodeAt(top, 40, 70)
	undo := scenegraph.NewUndo(s.g)
	for step := range 16 {
		what := fmt.Sprintf("seed %d, step %d", seed, step)
		s.scene.BeginStep()
		s.act(d, figure)
		s.Advance(d.ticks(10))
		want := s.mesh()
		if d.oneIn(8) {
			pick(d, forms...).ask(s, figure)
			s.checkSameMesh(s.mesh(), want, what+", asked")
		}
		if d.oneIn(8) && rig.Bones() != nil {
			_ = s.Aim(s.Bone(figure, pick(d, rig.Bones()...)), target, anim.Aim{})
		}
		undo.Commit()
		other := newStage(t)
		other.g.CloneFrom(s.g, top, other.g.Root(), nil)
		s.checkSameMesh(other.mesh(), want, what+", copied")
		other.Advance(0.1)
		s.Advance(0.1)
		s.checkSameMesh(other.mesh(), s.mesh(), what+", copy advanced")

		later, sum := s.mesh(), s.g.Checksum()
		s.g.SetBounds(figure, affine.Rect{Min: affine.Vec{X: 1}})
		s.checkSameMesh(s.mesh(), later, what+", without bounds")
		s.act(d, figure)
		s.g.Remove(pick(d, figure, target))
		s.Advance(0.1)
		undo.Revert()
		s.checkSameMesh(s.mesh(), want, what+", reverted")
		s.Advance(0.1)
		require.Equal(t, sum, s.g.Checksum(), what)
	}
}

func TestAskingCopyingAndUndoingKeepAFiguresPictures(t *testing.T) {
	for seed := range seeds(60) {
		checkCopies(t, seed, pick(newDice(seed), newGame(t, seed).rigs...))
	}
}
