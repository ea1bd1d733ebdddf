package browsertest

import (
	"context"
	"fmt"
	"net/url"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Waits end as soon as their condition holds, so they can be long enough for a loaded machine.
const (
	waitLimit    = time.Minute
	waitInterval = 20 * time.Millisecond
)

// tab is a page in the learner's browser. The test fails if a script throws,
// or if anything is requested from another host.
type tab struct {
	*learner
	ctx     context.Context
	dialogs chan page.DialogType // those that the page has opened; each is accepted
}

// open shows a page of the notebook in a new tab of a laptop's size.
func (l *learner) open(name string) tab {
	l.Helper()
	var lock sync.Mutex
	var faults []string
	requests := 0
	b := tab{learner: l, dialogs: make(chan page.DialogType, 10)}
	var closeTab context.CancelFunc
	b.ctx, closeTab = chromedp.NewContext(l.browser, chromedp.WithListener(func(event any) {
		lock.Lock()
		defer lock.Unlock()
		switch event := event.(type) {
		case *runtime.EventExceptionThrown:
			faults = append(faults, fmt.Sprintf("%+v", event.ExceptionDetails.Exception))
		case *page.EventJavascriptDialogOpening:
			b.dialogs <- event.Type
			// A listener must not wait for a command. If this one fails, the step that opened the dialog does too.
			go func() {
				_, _ = chromedp.Call(b.ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
			}()
		case *network.EventRequestWillBeSent:
			requests++
			if to, err := url.Parse(event.Request.URL); err != nil || to.Host != "" && to.Hostname() != "127.0.0.1" {
				faults = append(faults, "requested "+event.Request.URL)
			}
		}
	}))
	l.Cleanup(func() {
		closeTab()
		lock.Lock()
		defer lock.Unlock()
		assert.Positive(l, requests)
		assert.Empty(l, faults)
	})
	b.do(chromedp.EmulateViewport(1280, 800))
	b.visit(name)
	return b
}

func (b tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	require.NoError(b, chromedp.Do(b.ctx, actions...))
}

func (b tab) visit(name string) {
	b.Helper()
	b.do(chromedp.Navigate(b.address + name))
}

func (b tab) eval(expression string) string {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	require.NoError(b, err, expression)
	return value
}

func find(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

func (b tab) text(selector string) string {
	b.Helper()
	return b.eval(find(selector) + ".textContent")
}

func (b tab) await(condition string) {
	b.Helper()
	_, err := chromedp.Run(b.ctx, chromedp.Poll[bool]("Boolean("+condition+")",
		chromedp.WithPollingInterval(waitInterval), chromedp.WithPollingTimeout(waitLimit)))
	if err != nil {
		b.Fatalf("%s: %v; the page says: %s", condition, err, b.eval(`[...document.querySelectorAll(".status, .saved")].map(s => s.textContent)`))
	}
}

func (b tab) click(selector string) {
	b.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b tab) press(selector, keys string) {
	b.Helper()
	b.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

func editor(panel string) string { return find(panel+" .CodeMirror") + ".CodeMirror" }

// retype selects some text in a panel's editor, and types over it key by key.
func (b tab) retype(panel, old, typed string) {
	b.Helper()
	require.Contains(b, b.eval(editor(panel)+".getValue()"), old)
	b.eval(fmt.Sprintf(`((view, old) => {
		const at = view.getValue().indexOf(old);
		view.focus();
		view.setSelection(view.posFromIndex(at), view.posFromIndex(at + old.length));
	})(%s, %q)`, editor(panel), old))
	b.do(chromedp.KeyEvent(typed))
	b.await(fmt.Sprintf("%s.getValue().includes(%q)", editor(panel), typed))
}

func (b tab) run(panel, outcome string) {
	b.Helper()
	b.click(panel + " .run")
	b.await(find(panel + "[data-state=" + outcome + "]"))
}

// hasText is the condition that an element is displayed, and holds some text.
func hasText(selector, text string) string {
	return fmt.Sprintf("%s?.checkVisibility() && %[1]s.textContent.includes(%q)", find(selector), text)
}

// inView is the condition that an element is in the window, with nothing on top of its middle.
func inView(selector string) string {
	return fmt.Sprintf(`((element, box = element.getBoundingClientRect()) =>
		box.height > 0 && box.top >= -1 && box.bottom <= innerHeight + 1 &&
		element.contains(document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2)))(%s)`, find(selector))
}

func (b tab) holds(condition string) bool {
	b.Helper()
	return b.eval("Boolean("+condition+")") == "true"
}

func (b tab) code(panel string) string {
	b.Helper()
	return b.eval(editor(panel) + ".getValue()")
}

func (b tab) undo() {
	b.Helper()
	modifier := kb.ModifierCtrl
	if b.holds(`/Mac/.test(navigator.platform)`) {
		modifier = kb.ModifierMeta
	}
	b.do(chromedp.KeyEvent("z", chromedp.KeyModifiers(modifier)))
}

// lookAgain is what a reader causes by coming back from another window.
func (b tab) lookAgain() { b.eval(`dispatchEvent(new Event("focus"))`) }

// close closes the tab as its reader would, so that the page hears of it.
func (b tab) close() {
	b.Helper()
	closed, err := chromedp.Detached(b.ctx)
	require.NoError(b, err)
	_, _ = chromedp.Call(b.ctx, page.Close, cdp.Empty{}) // The tab may be gone before it answers.
	select {
	case <-closed:
	case <-b.ctx.Done():
	}
}
