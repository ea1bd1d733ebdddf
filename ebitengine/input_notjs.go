//go:build !js

package ebitengine

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/downhill/downhill/affine"
)

// wheelNotch is what [ebiten.Wheel] gives for one notch.
const wheelNotch = 1

// focusedAtPress matters since a window can be clicked without ever having the focus, as under no window manager.
var focusedAtPress bool

func noteMousePress() { focusedAtPress = ebiten.IsFocused() }

func focusLostSincePress() bool { return focusedAtPress && !ebiten.IsFocused() }

// mousePresent goes by (0, 0), which is what Ebitengine reports on a phone.
func mousePresent(at affine.Vec) bool { return at != affine.Vec{} }

// touchCanceled cannot tell: on a phone, Ebitengine reports a canceled touch as one that was lifted.
func touchCanceled(ebiten.TouchID) bool { return false }
