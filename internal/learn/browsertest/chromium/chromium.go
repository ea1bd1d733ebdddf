// Package chromium starts a headless Chromium for a test.
package chromium

import (
	"context"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/downhill/downhill/internal/lab/testenv"
)

// lifetime turns a step that hangs into a failure, well before go test gives up.
const lifetime = 3 * time.Minute

// Start runs a browser with an empty profile until the test ends. Pass the
// result to [chromedp.NewContext] to open a tab. Without Chromium on PATH the
// test skips, and in CI it fails.
func Start(t testing.TB, options ...chromedp.ExecAllocatorOption) context.Context {
	t.Helper()
	path := testenv.Program(t, "chromium", "chromium-browser", "google-chrome")
	// chromedp adds --no-sandbox for root, and for nobody else.
	all := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.StartTimeout(time.Minute))

	// The test's own context ends before its cleanups, which may still use the browser.
	ctx, stop := context.WithTimeout(context.WithoutCancel(t.Context()), lifetime)
	t.Cleanup(stop)
	ctx, removeProfile := chromedp.NewExecAllocator(ctx, append(all, options...)...)
	t.Cleanup(removeProfile)
	ctx, closeBrowser := chromedp.NewContext(ctx)
	t.Cleanup(closeBrowser)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("cannot start %s: %v", path, err)
	}
	t.Cleanup(func() {
		if err := chromedp.Cancel(ctx); err != nil {
			t.Errorf("cannot close %s: %v", path, err)
		}
	})
	return ctx
}
