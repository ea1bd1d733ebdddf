package main

import (
	"fmt"
	"image/color"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/examples/game/world"
)

// report is what the game logs when it saves or loads.
type report struct{ step, x, y, score, enemies int }

func (b tab) ask(key, answer string) (r report) {
	b.Helper()
	b.key(key, down, up)
	line := b.line()
	_, err := fmt.Sscanf(line, "game: "+answer+" (step %d, hero at %d %d, score %d, %d mushrooms)", &r.step, &r.x, &r.y, &r.score, &r.enemies)
	require.NoError(b, err, line)
	return r
}

func (b tab) awaitState(condition func(report) bool) report {
	b.Helper()
	for {
		if r := b.ask("KeyK", "Saved"); condition(r) {
			return r
		}
	}
}

func TestTheGameIsPlayedInChromium(t *testing.T) {
	b := open(t, gamePackage)
	b.visit("?enemies=100")
	button := &input.TouchPoint{X: float64(world.ButtonAt.X+12) * scale, Y: float64(world.ButtonAt.Y+17) * scale}
	b.awaitColor(button, color.RGBA{R: 0xf2, G: 0xbb, B: 0x45})
	first := b.ask("KeyK", "Saved")
	require.Equal(t, 100, first.enemies)

	b.touch(input.DispatchTouchEventTypeTouchStart, button)
	b.awaitColor(button, color.RGBA{R: 0xf2, G: 0x8c, B: 0x26})
	b.touch(input.DispatchTouchEventTypeTouchEnd)
	b.awaitColor(button, color.RGBA{R: 0xf2, G: 0xbb, B: 0x45})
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
