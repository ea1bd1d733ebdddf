package main

import (
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/stretchr/testify/require"
)

// This is module ebitengine's test, and stands here so that the module's users need no chromedp.
func TestABrowsersPointersBecomeEvents(t *testing.T) {
	b := open(t, "./testdata/probe")
	b.visit("")
	expect := func(lines ...string) {
		t.Helper()
		for _, line := range lines {
			require.Equal(t, line, b.line())
		}
	}
	expect("pointers at the start: 0") // The page is wider than the probe's screen.

	b.leftButton(press, 300, 100)
	expect("press")
	b.leftButton(move, 300, 900)
	b.leftButton(release, 300, 900)
	expect("release")

	b.leftButton(press, 300, 100)
	expect("press")
	b.evaluate(`document.activeElement.blur(); ""`)
	expect("canceled")
	b.leftButton(release, 300, 100)

	b.mouse(input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseWheel, X: 300, Y: 100, DeltaX: 1, DeltaY: -100})
	expect("wheel 1")

	finger := &input.TouchPoint{X: 300, Y: 200}
	b.touch(input.DispatchTouchEventTypeTouchStart, finger)
	expect("press")
	b.touch(input.DispatchTouchEventTypeTouchCancel)
	expect("canceled")
	b.touch(input.DispatchTouchEventTypeTouchStart, finger)
	expect("press")
	b.touch(input.DispatchTouchEventTypeTouchEnd)
	expect("release", "click")
}
