package ebitengine

import (
	"slices"
	"syscall/js"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/downhill/downhill/affine"
)

// wheelNotch is what [ebiten.Wheel] gives for one notch: here it counts pixels.
const wheelNotch = 100

// page holds what the browser tells and Ebitengine does not listen for.
var page struct {
	mouseOver, blurred bool
	canceled           []ebiten.TouchID
}

func init() {
	document := js.Global().Get("document")
	if !document.Truthy() {
		return
	}
	onCanvas := func(kind string, handler func(event js.Value)) {
		const capture = true // Not all of these events bubble.
		document.Call("addEventListener", kind, js.FuncOf(func(_ js.Value, args []js.Value) any {
			if args[0].Get("target").InstanceOf(js.Global().Get("HTMLCanvasElement")) {
				handler(args[0])
			}
			return nil
		}), capture)
	}
	// Ebitengine listens on the canvas alone, and would miss a release outside it.
	onCanvas("pointerdown", func(event js.Value) {
		if event.Get("isTrusted").Bool() && !document.Get("pointerLockElement").Truthy() { // Otherwise it throws.
			event.Get("target").Call("setPointerCapture", event.Get("pointerId"))
		}
	})
	onCanvas("mousemove", func(js.Value) { page.mouseOver = true })
	onCanvas("mouseout", func(js.Value) { page.mouseOver = false })
	onCanvas("mousedown", func(js.Value) { page.mouseOver, page.blurred = true, false })
	onCanvas("blur", func(js.Value) { page.blurred = true })
	// Ebitengine keeps a canceled touch until the next touch event, and then reports it as lifted.
	onCanvas("touchcancel", func(event js.Value) { markTouches(event, true) })
	onCanvas("touchstart", func(event js.Value) { markTouches(event, false) })
}

func markTouches(event js.Value, canceled bool) {
	touches := event.Get("changedTouches")
	for i := range touches.Length() {
		id := ebiten.TouchID(touches.Index(i).Get("identifier").Int())
		page.canceled = slices.DeleteFunc(page.canceled, func(other ebiten.TouchID) bool { return other == id })
		if canceled {
			page.canceled = append(page.canceled, id)
		}
	}
	// Some browsers never use an ID again.
	const mostFingers = 32
	page.canceled = page.canceled[max(0, len(page.canceled)-mostFingers):]
}

func noteMousePress() {}

func focusLostSincePress() bool { return page.blurred }

func mousePresent(affine.Vec) bool { return page.mouseOver }

func touchCanceled(id ebiten.TouchID) bool { return slices.Contains(page.canceled, id) }
