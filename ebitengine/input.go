package ebitengine

import (
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/pointer"
)

// Mouse is the ID of the mouse. A touch has its [ebiten.TouchID].
const Mouse pointer.ID = -1

// mouseButtons are in the order of the bits of [pointer.Buttons].
var mouseButtons = [...]ebiten.MouseButton{
	ebiten.MouseButtonLeft, ebiten.MouseButtonRight, ebiten.MouseButtonMiddle, ebiten.MouseButton3, ebiten.MouseButton4,
}

// AppendPointers appends the mouse and then the touches, in the pixels of the game's screen,
// and returns the longer slice. Call it in every Update of the game, and give the result to
// [pointer.Router.Update].
//
// A finger that has just been lifted is listed once more, with no button, and when a mouse button
// goes down the mouse is listed as it was before and after. The mouse is left out
// while it rests at exactly (0, 0), which is what Ebitengine reports where there is none.
func AppendPointers(dst []pointer.State) []pointer.State {
	dst = appendMouse(dst)
	var room [10]ebiten.TouchID
	for _, id := range inpututil.AppendJustReleasedTouchIDs(room[:0]) {
		dst = append(dst, pointer.State{ID: pointer.ID(id), At: vec(inpututil.TouchPositionFInPreviousTick(id))})
	}
	for _, id := range ebiten.AppendTouchIDs(room[:0]) {
		dst = append(dst, pointer.State{ID: pointer.ID(id), At: vec(ebiten.TouchPositionF(id)), Buttons: pointer.Primary})
	}
	return dst
}

func appendMouse(dst []pointer.State) []pointer.State {
	mouse := pointer.State{ID: Mouse, At: vec(ebiten.CursorPositionF()), Wheel: vec(ebiten.Wheel())}
	var fresh pointer.Buttons
	for bit, button := range mouseButtons {
		if ebiten.IsMouseButtonPressed(button) {
			mouse.Buttons |= 1 << bit
		}
		if inpututil.IsMouseButtonJustPressed(button) {
			fresh |= 1 << bit
		}
	}
	if mouse == (pointer.State{ID: Mouse}) {
		return dst
	}
	// If a fresh button was down in the last tick too, it has been up in between, and that ended a click.
	if fresh != 0 {
		dst = append(dst, pointer.State{ID: Mouse, At: mouse.At, Buttons: mouse.Buttons &^ fresh})
	}
	return append(dst, mouse)
}

func vec(x, y float64) affine.Vec { return affine.Vec{X: float32(x), Y: float32(y)} }
