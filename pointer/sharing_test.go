package pointer_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/pointer"
)

func second(s pointer.State) pointer.State {
	s.ID = 1
	return s
}

func TestACardUnderTwoFingersNeverJumps(t *testing.T) {
	d := newDesk(t)
	card := d.square("card", d.g.Root(), 0, 0, 100, 0)
	d.On(card, pointer.Drag, pointer.MoveNode)
	for i, step := range []struct {
		want    affine.Vec
		fingers []pointer.State
	}{
		{vec(0, 0), []pointer.State{down(10, 10)}},
		{vec(20, 0), []pointer.State{down(30, 10)}},
		{vec(20, 0), []pointer.State{down(30, 10), second(down(90, 50))}},
		{vec(25, 0), []pointer.State{down(35, 10), second(down(90, 90))}},
		{vec(25, 0), []pointer.State{down(35, 10), second(up(90, 95))}},
		{vec(26, 0), []pointer.State{down(36, 10)}},
		// The second finger rests while the first drags the card away, and then takes over.
		{vec(26, 0), []pointer.State{down(36, 10), second(down(90, 50))}},
		{vec(226, 0), []pointer.State{down(236, 10), second(down(90, 50))}},
		{vec(226, 0), []pointer.State{up(236, 10), second(down(90, 50))}},
		{vec(226, 6), []pointer.State{second(down(90, 56))}},
	} {
		d.expect("", step.fingers...)
		require.Equal(t, step.want, d.g.Position(card), "step %d", i)
	}
}

func TestALevelHearsOnlyWhatTheMenuLeaves(t *testing.T) {
	menu, level := newDesk(t), newDesk(t)
	button := menu.square("button", menu.g.Root(), 0, 0, 50, pressing|pointer.Wheel)
	level.square("ground", level.g.Root(), 0, 0, 400, hovering|pressing|pointer.Wheel)
	expect := func(inMenu, inLevel string, state pointer.State) {
		t.Helper()
		menu.heard = nil
		level.expect(inLevel, menu.Update([]pointer.State{state}, menu.camera)...)
		require.Equal(t, inMenu, strings.Join(menu.heard, ", "))
	}
	expect("", "ground enter", up(100, 10))
	expect("button press", "ground leave", down(10, 10))
	expect("", "", down(100, 10))
	expect("button release", "", up(100, 10))

	expect("", "ground enter, ground press", down(100, 10))
	expect("button wheel, button press", "", pointer.State{At: vec(10, 10), Buttons: pointer.Primary | pointer.Secondary, Wheel: vec(0, 1)})
	expect("button release, button click", "ground release, ground click", up(10, 10))

	menu.On(button, pointer.Press, func(e *pointer.Event) { menu.g.Remove(e.Node) })
	expect("", "ground leave", down(10, 10))
	expect("", "", down(10, 10))
	expect("", "", up(10, 10))
	expect("", "ground enter", up(10, 10))
}
