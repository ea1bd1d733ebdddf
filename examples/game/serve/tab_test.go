package main

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"image/color"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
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

var patience = flag.Duration("patience", time.Minute, "how long to wait for each thing that the page should do")

// tab is the game in Chromium.
type tab struct {
	*testing.T
	ctx     context.Context
	address string
	console chan string
}

// sites holds the programs that have been built.
var sites = map[string]http.Handler{}

// open builds a program, and starts a browser with an empty page.
func open(t *testing.T, program string) tab {
	browser := testenv.Program(t, "chromium", "chromium-browser", "google-chrome")
	var err error
	if sites[program] == nil {
		sites[program], err = build(program)
		require.NoError(t, err)
	}
	server := httptest.NewUnstartedServer(sites[program])
	require.NoError(t, server.Listener.Close())
	server.Listener, err = listen(0)
	require.NoError(t, err)
	server.Start()
	t.Cleanup(server.Close)
	require.True(t, strings.HasPrefix(server.URL, "http://127.0.0.1:"))

	// chromedp adds --no-sandbox for root, and for nobody else. WebGL is drawn in software.
	ctx, stop := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(stop)
	ctx, removeProfile := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(browser),
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.StartTimeout(time.Minute))...)
	t.Cleanup(removeProfile)
	b := tab{T: t, address: server.URL, console: make(chan string, 1000)}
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
	require.NoError(t, chromedp.Do(b.ctx, chromedp.EmulateViewport(world.Width*scale, world.Height*scale)))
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

func (b tab) awaitColor(at *input.TouchPoint, want color.RGBA) {
	b.Helper()
	for limit := time.Now().Add(*patience); ; {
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
		if time.Now().After(limit) {
			path := filepath.Join(b.ArtifactDir(), "page.png")
			require.NoError(b, os.WriteFile(path, data, 0o644))
			b.Fatalf("(%v, %v) does not turn %v; with -artifacts, the page is kept as %s", at.X, at.Y, want, path)
		}
	}
}

// visit loads the page anew.
func (b tab) visit(query string) {
	require.NoError(b, chromedp.Do(b.ctx, chromedp.Navigate(b.address+"/"+query)))
}

// line returns the next that the program prints.
func (b tab) line() string {
	b.Helper()
	select {
	case line := <-b.console:
		return line
	case <-time.After(*patience):
		b.Fatal("the program does not answer")
		return ""
	}
}

func (b tab) mouse(event input.DispatchMouseEventParams) {
	_, err := chromedp.Call(b.ctx, input.DispatchMouseEvent, event)
	require.NoError(b, err)
}

// evaluate returns the value of some JavaScript, which must be text.
func (b tab) evaluate(script string) string {
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](script, awaitPromise))
	require.NoError(b, err)
	return text
}

func (b tab) leftButton(change input.DispatchMouseEventType, x, y float64) {
	event := input.DispatchMouseEventParams{Type: change, X: x, Y: y, Button: input.MouseButtonLeft, Buttons: 1, ClickCount: 1}
	if change == release {
		event.Buttons = 0
	}
	b.mouse(event)
}

const press, move, release = input.DispatchMouseEventTypeMousePressed, input.DispatchMouseEventTypeMouseMoved, input.DispatchMouseEventTypeMouseReleased

func awaitPromise(p *runtime.EvaluateParams) { p.AwaitPromise = new(true) }

func (b tab) awaitFrames() {
	b.evaluate(`new Promise(done => { let left = 4; (function next() { left-- ? requestAnimationFrame(next) : done("") })() })`)
}
