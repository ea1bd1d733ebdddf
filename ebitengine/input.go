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

// touchRoom saves an allocation in each update.
var touchRoom [10]ebiten.TouchID

// AppendPointers appends the mouse and then the touches, in the pixels of the game's screen,
// and returns the longer slice. Call it in every Update of the game, and give the result to
// [pointer.Router.Update].
//
// A finger that has just been lifted is listed once more, with no button, and when a mouse button
// goes down the mouse is listed as it was before and after. The wheel counts notches, in a
// browser too. A pointer is left out, which cancels its press, when the window loses the focus
// or the browser cancels the touch. So is a mouse that is not there.
//
// Ebitengine gives no way to tell these from an ordinary release: a touch that a phone's system
// cancels in a native app, and a loss of focus on a desktop after
// [ebiten.SetRunnableOnUnfocused] has turned updates off. It never reports a touch that begins
// and ends between two updates.
func AppendPointers(dst []pointer.State) []pointer.State {
	dst = appendMouse(dst)
	for _, id := range inpututil.AppendJustReleasedTouchIDs(touchRoom[:0]) {
		dst = appendTouch(dst, id, vec(inpututil.TouchPositionFInPreviousTick(id)), 0)
	}
	for _, id := range ebiten.AppendTouchIDs(touchRoom[:0]) {
		dst = appendTouch(dst, id, vec(ebiten.TouchPositionF(id)), pointer.Primary)
	}
	return dst
}

func appendTouch(dst []pointer.State, id ebiten.TouchID, at affine.Vec, buttons pointer.Buttons) []pointer.State {
	if touchCanceled(id) {
		return dst
	}
	return append(dst, pointer.State{ID: pointer.ID(id), At: at, Buttons: buttons})
}

func appendMouse(dst []pointer.State) []pointer.State {
	x, y := ebiten.Wheel()
	mouse := pointer.State{
		ID: Mouse, At: vec(ebiten.CursorPositionF()), Buttons: buttonsWhere(ebiten.IsMouseButtonPressed), Wheel: vec(x/wheelNotch, y/wheelNotch),
	}
	pressed, released := buttonsWhere(inpututil.IsMouseButtonJustPressed), buttonsWhere(inpututil.IsMouseButtonJustReleased)
	switch {
	case pressed != 0:
		noteMousePress()
		// If the button was down in the last tick too, it has been up in between, and that ended a click.
		dst = append(dst, pointer.State{ID: Mouse, At: mouse.At, Buttons: mouse.Buttons &^ pressed})
	case released != 0:
		if focusLostSincePress() { // Ebitengine has let go of the buttons, and the player has not.
			return dst
		}
	case mouse.Buttons == 0 && mouse.Wheel == affine.Vec{} && !mousePresent(mouse.At):
		return dst
	}
	return append(dst, mouse)
}

func buttonsWhere(holds func(ebiten.MouseButton) bool) (buttons pointer.Buttons) {
	for bit, button := range mouseButtons {
		if holds(button) {
			buttons |= 1 << bit
		}
	}
	return buttons
}

func vec(x, y float64) affine.Vec { return affine.Vec{X: float32(x), Y: float32(y)} }
