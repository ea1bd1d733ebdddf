package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image/color"
	"image/png"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/examples/game/world"
	"github.com/downhill/downhill/internal/lab/testenv"
)

// The page is smaller than the game, so that touches have to be scaled.
const scale = 0.5

// tab is the game in Chromium.
type tab struct {
	*testing.T
	ctx     context.Context
	console chan string
}

func open(t *testing.T) tab {
	browser := testenv.Program(t, "chromium", "chromium-browser", "google-chrome")
	site, err := build()
	require.NoError(t, err)
	server := httptest.NewUnstartedServer(site)
	require.NoError(t, server.Listener.Close())
	server.Listener, err = listen(0)
	require.NoError(t, err)
	server.Start()
	t.Cleanup(server.Close)
	require.True(t, strings.HasPrefix(server.URL, "http://127.0.0.1:"))

	// chromedp adds --no-sandbox for root, and for nobody else. WebGL is drawn in software.
	ctx, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(stop)
	ctx, removeProfile := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(browser),
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.StartTimeout(time.Minute))...)
	t.Cleanup(removeProfile)
	b := tab{T: t, console: make(chan string, 1000)}
	b.ctx, stop = chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		if call, ok := event.(*runtime.EventConsoleAPICalled); ok && len(call.Args) > 0 {
			var line string
			_ = json.Unmarshal(call.Args[0].Value, &line) // The game logs text only.
			b.console <- line
		}
	}))
	t.Cleanup(func() {
		_ = chromedp.Cancel(b.ctx) // If it does not close in good order, it is killed.
		stop()
	})
	require.NoError(t, chromedp.Do(b.ctx, chromedp.EmulateViewport(world.Width*scale, world.Height*scale), chromedp.Navigate(server.URL+"/?enemies=100")))
	return b
}

func (b tab) key(code string, changes ...input.DispatchKeyEventType) {
	for _, change := range changes {
		_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: change, Code: code})
		require.NoError(b, err)
	}
}

func (b tab) touch(change input.DispatchTouchEventType, points ...*input.TouchPoint) {
	_, err := chromedp.Call(b.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: change, TouchPoints: append([]*input.TouchPoint{}, points...)})
	require.NoError(b, err)
}

const down, up = input.DispatchKeyEventTypeKeyDown, input.DispatchKeyEventTypeKeyUp

// report is what the game logs when it saves or loads.
type report struct{ step, x, y, score, enemies int }

func (b tab) ask(key, answer string) (r report) {
	b.Helper()
	b.key(key, down, up)
	select {
	case line := <-b.console:
		_, err := fmt.Sscanf(line, "game: "+answer+" (step %d, hero at %d %d, score %d, %d mushrooms)", &r.step, &r.x, &r.y, &r.score, &r.enemies)
		require.NoError(b, err, line)
	case <-b.ctx.Done():
		b.Fatal("the game does not answer")
	}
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

func (b tab) awaitColor(at *input.TouchPoint, want color.RGBA) {
	b.Helper()
	for {
		data, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		require.NoError(b, err, "while waiting for %v", want)
		picture, err := png.Decode(bytes.NewReader(data))
		require.NoError(b, err)
		red, green, blue, _ := picture.At(int(at.X), int(at.Y)).RGBA()
		near := func(a uint32, b uint8) bool { return max(uint8(a>>8), b)-min(uint8(a>>8), b) <= 8 }
		if near(red, want.R) && near(green, want.G) && near(blue, want.B) {
			return
		}
		require.Empty(b, b.console)
	}
}

func TestTheGameIsPlayedInChromium(t *testing.T) {
	b := open(t)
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
