// Package chromium runs one headless Chromium for all the tests of a package,
// since starting it takes longer than most of them do.
//
//	func TestMain(m *testing.M) { chromium.Main(m) }
//
//	func TestPage(t *testing.T) {
//		ctx := chromium.Start(t)
//		…chromedp.Do(ctx, chromedp.Navigate(address))
//	}
package chromium

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/downhill/downhill/internal/lab/testenv"
)

// testLimit turns a step that hangs into a failure, well before go test gives up.
const testLimit = 3 * time.Minute

var shared struct {
	launch  sync.Once
	browser context.Context
	err     error
	close   func()
}

// Main runs the tests, and then closes the browser if one of them started it.
func Main(m *testing.M) {
	m.Run()
	if shared.close != nil {
		shared.close()
	}
}

// Start returns a blank tab with storage of its own, which closes when the test
// ends. [chromedp.NewContext] on it opens further tabs that share the storage.
// Without Chromium on PATH the test skips, and in CI it fails.
func Start(t testing.TB) context.Context {
	t.Helper()
	path := testenv.Program(t, "chromium", "chromium-browser", "google-chrome")
	shared.launch.Do(func() { launch(path) })
	if shared.err != nil {
		t.Fatalf("cannot start %s: %v", path, shared.err)
	}
	ctx, stop := context.WithTimeout(shared.browser, testLimit)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithNewBrowserContext())
	t.Cleanup(closeTab)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("cannot open a tab: %v", err)
	}
	return ctx
}

func launch(path string) {
	// chromedp adds --no-sandbox for root, and for nobody else.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.StartTimeout(time.Minute))
	allocator, removeProfile := chromedp.NewExecAllocator(context.Background(), options...)
	browser, kill := chromedp.NewContext(allocator)
	shared.browser, shared.err = browser, chromedp.Do(browser)
	shared.close = func() {
		_ = chromedp.Cancel(browser) // If it does not close in good order, it is killed.
		kill()
		removeProfile()
	}
}
