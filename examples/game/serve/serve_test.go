package main

import (
	"fmt"
	"image/color"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/examples/game/world"
)

var button, buttonColor = &input.TouchPoint{X: 1080 * scale, Y: 239 * scale}, color.RGBA{R: 0xf2, G: 0xbb, B: 0x45}

// report is what the game logs when it saves or loads.
type report struct {
	step, x, y, score, enemies int
	armed                      bool
}

func (b tab) ask(key, answer string) (r report) {
	b.Helper()
	b.key(key, down, up)
	line := b.line()
	_, err := fmt.Sscanf(line, "game: "+answer+" (step %d, hero at %d %d, score %d, %d mushrooms, armed %t)", &r.step, &r.x, &r.y, &r.score, &r.enemies, &r.armed)
	require.NoError(b, err, line)
	return r
}

func (b tab) awaitState(condition func(report) bool) report {
	b.Helper()
	for limit := time.Now().Add(*patience); ; {
		r := b.ask("KeyK", "Saved")
		if condition(r) {
			return r
		}
		require.True(b, time.Now().Before(limit), "the game stays at %+v", r)
	}
}

func TestTheGameIsPlayedInChromium(t *testing.T) {
	b := open(t, gamePackage)
	b.start("?enemies=100")
	first := b.ask("KeyK", "Saved")
	require.Equal(t, 100, first.enemies)

	b.touch(input.DispatchTouchEventTypeTouchStart, button)
	b.awaitColor(button, color.RGBA{R: 0xf2, G: 0x8c, B: 0x26})
	b.touch(input.DispatchTouchEventTypeTouchEnd)
	b.awaitColor(button, buttonColor)
	b.touch(input.DispatchTouchEventTypeTouchStart, &input.TouchPoint{X: 100, Y: world.Height / 2 * scale})
	walked := b.awaitState(func(r report) bool { return r.x < first.x-20 })
	b.touch(input.DispatchTouchEventTypeTouchEnd)
	require.Equal(t, 600, walked.enemies)

	b.key("KeyR", down)
	rewound := b.awaitState(func(r report) bool { return r.x == first.x })
	b.key("KeyR", up)
	require.Less(t, rewound.step, walked.step)
	require.Equal(t, rewound, b.ask("KeyL", "Loaded"))
}

func TestABadAddressGivesTheReasonOnThePage(t *testing.T) {
	b := open(t, gamePackage)
	for query, reason := range map[string]string{
		"?enemies=abc":      `enemies must be a whole number, not "abc"`,
		"?enemies=-1":       "enemies must be from 0 to 50000, not -1",
		"?enemies=<b>1</b>": `enemies must be a whole number, not "<b>1</b>"`,
	} {
		b.visit(query)
		require.Equal(t, "game: "+reason, b.line())
		require.Equal(t, "exit code:", b.line())
		require.Equal(t, "The game cannot run: "+reason, b.evaluate("document.body.innerText"))
	}
	b.start("?enemies=50&utm_source=x")
	require.Equal(t, 50, b.ask("KeyK", "Saved").enemies)
}

// start loads the game, and waits until it shows.
func (b tab) start(query string) {
	b.visit(query)
	b.awaitColor(button, buttonColor)
}

// onPage returns where a point from the camp shows, while the hero stands at his start.
func onPage(x, y, zoom float64) *input.TouchPoint {
	return &input.TouchPoint{X: (world.Width/2 + (x+50)*zoom) * scale, Y: (world.Height/2 + (y-20)*zoom) * scale}
}

var lidColor, heldLidColor = color.RGBA{R: 0xe8, G: 0xb2, B: 0x6a}, color.RGBA{R: 0xe8, G: 0x85, B: 0x3a}

// atCrate uses the mouse on the middle of a crate that stands at a point from the camp.
func (b tab) atCrate(change input.DispatchMouseEventType, x, y float64) {
	middle := onPage(x, y-8, 1.2)
	b.leftButton(change, middle.X, middle.Y)
	b.awaitFrames()
}

func (b tab) awaitHeldCrate(x, y float64) {
	b.Helper()
	b.awaitColor(onPage(x, y-31, 1.2), heldLidColor)
}

func (b tab) awaitSteps(steps int) report {
	first := b.ask("KeyK", "Saved")
	return b.awaitState(func(r report) bool { return r.step >= first.step+steps })
}

func TestCratesAreDraggedThroughRewindsAndBesideTheFire(t *testing.T) {
	b := open(t, gamePackage)
	b.start("?enemies=0")
	b.atCrate(press, 170, 0)
	b.atCrate(move, 170, 130)
	b.awaitHeldCrate(170, 130)
	dragging := b.awaitSteps(40)
	b.atCrate(release, 170, 130)
	b.atCrate(press, 30, -150)
	b.atCrate(move, -150, -100)
	b.key("KeyR", down)
	b.awaitState(func(r report) bool { return r.step < dragging.step-5 })
	b.key("KeyR", up)
	b.awaitSteps(5)
	b.awaitHeldCrate(-150, -100)

	b.atCrate(move, 60, -40) // It lies behind the fire's glow.
	b.atCrate(release, 60, -40)
	b.atCrate(press, 60, -40)
	b.atCrate(move, -150, 150)
	b.awaitHeldCrate(-150, 150)
}

func TestASavedGameOutlastsThePageAndKeepsItsZoom(t *testing.T) {
	b := open(t, gamePackage)
	b.start("?enemies=3")
	b.mouse(input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseWheel, X: 100, Y: 200, DeltaX: 1, DeltaY: 400})
	lid := onPage(215, -8-31, 1.2/(1.1*1.1*1.1*1.1))
	b.awaitColor(lid, lidColor)
	saved := b.ask("KeyK", "Saved")
	b.start("?enemies=7")
	require.Equal(t, saved, b.ask("KeyL", "Loaded"))
	b.awaitColor(lid, lidColor)
}

func TestShortcutsAndWhatIsPressedDuringARewindDoNothing(t *testing.T) {
	b := open(t, gamePackage)
	b.start("?enemies=0")
	b.awaitSteps(30)
	b.key("KeyR", down)
	b.awaitState(func(r report) bool { return r.step == 0 })
	b.key("KeyE", down, up)
	b.leftButton(press, button.X, button.Y)
	b.leftButton(release, button.X, button.Y)
	b.ask("KeyK", "Saved")
	b.ask("KeyK", "Saved")
	b.key("KeyR", up)
	before := b.awaitSteps(10)
	require.Equal(t, report{step: before.step, x: before.x, y: before.y}, before)

	b.key("ControlLeft", down)
	b.key("KeyL", down, up)
	b.key("KeyK", down, up)
	b.key("KeyR", down)
	b.awaitFrames()
	b.key("ControlLeft", up)
	b.awaitFrames()
	require.Empty(t, b.console)
	require.Greater(t, b.ask("KeyK", "Saved").step, before.step)
}
