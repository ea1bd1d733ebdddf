//go:build linux || darwin || windows

package notebook

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/book"
	"github.com/downhill/downhill/exercises"
	"github.com/downhill/downhill/internal/lab/testenv"
)

// tab is a page of a real Chromium. The test fails if a script throws, or if
// anything is requested from outside the notebook.
type tab struct {
	*testing.T
	ctx    context.Context
	server *Server
}

func openBrowser(t *testing.T) tab {
	t.Helper()
	needGo(t)
	path := testenv.Program(t, "chromium", "chromium-browser", "google-chrome")
	server := start(t, time.Minute)

	// chromedp adds --no-sandbox for root, and for nobody else.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.WindowSize(1280, 900), chromedp.StartTimeout(time.Minute))
	ctx, stop := context.WithTimeout(context.Background(), 5*time.Minute)
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	var lock sync.Mutex
	var faults []string
	requests := 0
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		lock.Lock()
		defer lock.Unlock()
		switch event := event.(type) {
		case *runtime.EventExceptionThrown:
			faults = append(faults, fmt.Sprintf("%+v", event.ExceptionDetails.Exception))
		case *network.EventRequestWillBeSent:
			requests++
			if url := event.Request.URL; !strings.HasPrefix(url, server.URL()) && !strings.HasPrefix(url, "data:") {
				faults = append(faults, "requested "+url)
			}
		}
	}))
	t.Cleanup(func() {
		assert.NoError(t, chromedp.Cancel(ctx))
		closeTab()
		closeBrowser()
		stop()
		lock.Lock()
		defer lock.Unlock()
		assert.Positive(t, requests)
		assert.Empty(t, faults)
	})
	require.NoError(t, chromedp.Do(ctx))
	return tab{t, ctx, server}
}

func (b tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	require.NoError(b, chromedp.Do(b.ctx, actions...))
}

func (b tab) open(page string) { b.do(chromedp.Navigate(b.server.URL() + page)) }

func (b tab) eval(expression string) string {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	require.NoError(b, err, expression)
	return value
}

func find(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

func (b tab) text(selector string) string { return b.eval(find(selector) + ".textContent") }

func (b tab) await(condition string) {
	b.Helper()
	_, err := chromedp.Run(b.ctx, chromedp.Poll[bool]("Boolean("+condition+")",
		chromedp.WithPollingInterval(20*time.Millisecond), chromedp.WithPollingTimeout(time.Minute)))
	require.NoError(b, err, "%s; statuses: %s", condition, b.eval(`[...document.querySelectorAll(".status")].map(s => s.textContent)`))
}

func (b tab) click(selector string) { b.do(chromedp.Click(chromedp.CSS(selector))) }

func (b tab) press(selector, keys string) {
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

func TestInChromium(t *testing.T) {
	t.Parallel()
	browser := openBrowser(t)
	for _, scenario := range []struct {
		name string
		play func(tab)
	}{
		{"an edited cell runs, prints text, and survives a reload", editAndRun},
		{"a slider changes the plot", moveSlider},
		{"an endless cell can be stopped", stopCell},
		{"an exercise is hinted, checked and solved", solveExercise},
		{"another editor's work is not overwritten", editTwice},
		{"a click lights up the stale slice", clickJoint},
		{"pages fit a phone and turn by keyboard", narrowScreen},
	} {
		t.Run(scenario.name, func(t *testing.T) { scenario.play(tab{t, browser.ctx, browser.server}) })
	}
}

func editAndRun(b tab) {
	const cell, markup = "#cell-hello", "<script>window.ran=1</script><img src=x>"
	b.open("")
	b.run(cell, "ok")
	assert.Equal(b, "the gun is at (100, 60)\n", b.text(cell+" .output"))

	b.retype(cell, "the gun", markup)
	b.do(chromedp.Reload())
	b.await(find(cell+" .saved") + `.textContent === "saved" || localStorage.length === 0`)
	b.eval("localStorage.clear()")
	b.do(chromedp.Reload())

	b.eval(editor(cell) + ".focus()")
	b.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(kb.ModifierShift)))
	b.await(find(cell + "[data-state=ok]"))
	assert.Equal(b, markup+" is at (100, 60)\n", b.text(cell+" .output"))
	assert.Equal(b, "0,undefined", b.eval("["+find(cell+" .output")+".childElementCount, typeof ran]"))

	b.do(chromedp.KeyEvent(kb.Escape))
	assert.Equal(b, "Run", b.eval("document.activeElement.textContent"))
}

func moveSlider(b tab) {
	const cell = "#cell-levels"
	chart := find(cell + " .chart")
	b.open("02-levels.html")
	b.run(cell, "ok")
	b.await(chart + ".naturalWidth > 0")
	b.eval("window.before = " + chart + ".src")
	b.press(cell+" input[name=size]", kb.Home)
	b.await(chart + ".src !== before && " + chart + ".naturalWidth > 0")
	assert.Contains(b, b.text(cell+" .output"), "1000 nodes in")

	b.open("10-planner.html")
	b.press("#experiment input[name=size]", kb.Home)
	b.press("#experiment input[name=dirty]", kb.ArrowRight)
	b.press("#experiment input[name=packing]", kb.Home)
	b.await(find("#experiment[data-state=ok]") + "?.textContent.includes('1,000 nodes, packed')")
	assert.Contains(b, b.text("#experiment .result"), "At 3% dirty the planner chose")
}

func stopCell(b tab) {
	const cell = "#cell-outline"
	b.open("04-slices.html")
	b.retype(cell, "tree := ", `for fmt.Println("spinning"); ; {}; tree := `)
	b.click(cell + " .run")
	b.await(find(cell+" .output") + ".textContent.includes('spinning')")
	b.click(cell + " .stop")
	b.await(find(cell + "[data-state=stopped]"))
	b.run("#experiment", "ok")
}

func solveExercise(b tab) {
	b.open("01-arm.html")
	b.retype("#exercise", "// Your code goes here.", `panic("<b>bold</b>")`)
	b.retype("#exercise", "3, 6, 7", "7, 10, 11")
	b.run("#exercise", "failed")
	assert.Contains(b, b.text("#exercise .failed"), "a panic at arm.go:20: <b>bold</b>")

	b.click("#exercise .hint")
	b.await(find("#exercise .hints li"))
	b.eval(fmt.Sprintf("%s.setValue(%q)", editor("#exercise"), exercises.All()[0].Solution()))
	b.run("#exercise", "ok")
	b.await(find(`.done[data-chapter="1"]`))

	b.do(chromedp.Reload())
	assert.Equal(b, "1,1", b.eval(`[".contents .done", ".hints li"].map(s => document.querySelectorAll(s).length)`))
}

func editTwice(b tab) {
	e := exercises.All()[2]
	path := filepath.Join(b.server.workspace.Dir(), e.Path())
	b.open("03-loop.html")
	require.NoError(b, os.WriteFile(path, []byte("package loop // theirs\n"), 0o644))
	b.retype("#exercise", "Your code", "Mine")
	b.await(find("#exercise .conflict:not([hidden])"))
	onDisk, err := os.ReadFile(path)
	require.NoError(b, err)
	assert.Equal(b, "package loop // theirs\n", string(onDisk))

	b.click("#exercise [data-keep=disk]")
	b.await(editor("#exercise") + ".getValue().includes('theirs')")
}

func clickJoint(b tab) {
	const staleSlots = `[...document.querySelectorAll(".explorer tr.stale")].map(row => row.cells[0].textContent)`
	const places = `[...document.querySelectorAll(".explorer tbody tr")].map(row => row.cells[4].textContent).join(";")`
	b.open("04-slices.html")
	before := strings.Split(b.eval(places), ";")
	b.click(".explorer g.joint:nth-of-type(6) circle")
	assert.Equal(b, "5,6,7", b.eval(staleSlots))
	assert.Contains(b, b.text(".explorer [role=status]"), "world[5:8]")
	for slot, after := range strings.Split(b.eval(places), ";") {
		assert.Equal(b, 5 <= slot && slot < 8, after != before[slot], "slot %d moved", slot)
	}

	b.press(".explorer tbody tr:nth-child(9) button", kb.Enter)
	assert.Equal(b, "8,9", b.eval(staleSlots))
}

func narrowScreen(b tab) {
	b.do(chromedp.EmulateViewport(360, 740))
	b.open("")
	for i, chapter := range book.Chapters() {
		if i > 0 {
			_, err := chromedp.RunResponse(b.ctx, chromedp.KeyEvent(kb.ArrowRight))
			require.NoError(b, err)
		}
		assert.Contains(b, b.text("h1"), chapter.Title)
		assert.Equal(b, "true", b.eval("document.documentElement.scrollWidth <= innerWidth"), chapter.File)
		assert.Equal(b, "true", b.eval("[...document.images].every(image => image.naturalWidth > 0)"), chapter.File)
	}
}
