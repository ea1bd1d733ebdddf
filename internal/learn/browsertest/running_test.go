package browsertest

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

// cancelable sends a key as a keyboard does: a page that handles its keydown gets no character.
func cancelable(key *input.DispatchKeyEventParams) {
	if key.Type == kb.KeyDown {
		key.Type = "rawKeyDown"
	}
}

func TestEditedCellRunsPrintsTextAndSurvivesAReload(t *testing.T) {
	const markup = "<script>window.ran=1</script><img src=x>"
	b := newLearner(t).open("")
	b.run(hello, "ok")
	assert.Equal(t, "the gun is at (100, 60)\n", b.text(hello+" .output"))

	b.retype(hello, gun, markup)
	assert.Equal(t, "edited since this run", b.text(hello+" .outdated"))
	b.do(chromedp.Reload())
	b.eval(editor(hello) + ".focus()")
	source := b.eval(editor(hello) + ".getValue()")
	b.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(kb.ModifierShift), cancelable))
	b.await(hasText(hello+"[data-state=ok] .output", markup))
	assert.Equal(t, markup+" is at (100, 60)\n", b.text(hello+" .output"))
	assert.Equal(t, "0,undefined", b.eval("["+find(hello+" .output")+".childElementCount, typeof ran]"))
	assert.Empty(t, b.text(hello+" .outdated"))
	assert.Equal(t, source, b.eval(editor(hello)+".getValue()"))
	assert.Contains(t, b.read(helloFile), markup)

	b.do(chromedp.KeyEvent(kb.Escape))
	assert.Equal(t, "Run", b.eval("document.activeElement.textContent"))
}

func TestRunReadsAFileThatChangedMeanwhile(t *testing.T) {
	b := newLearner(t).open("")
	b.run(hello, "ok")
	b.write(helloFile, strings.Replace(helloSource, gun, "their gun", 1))
	b.run(hello, "ok")
	assert.Equal(t, "their gun is at (100, 60)\n", b.text(hello+" .output"))
}

func TestStrayArrowKeepsThePageAndTurningItKeepsTheResults(t *testing.T) {
	const cell = "#cell-levels"
	b := newLearner(t).open("02-levels.html")
	b.press(cell+" input[name=size]", kb.Home)
	b.await(find(cell+"[data-state=ok] .chart") + "?.naturalWidth > 0")
	b.eval(`window.turns = 0, document.querySelector("[rel=next]").onclick = () => { turns++; return false }`)
	for _, c := range [][2]string{{cell + " .chart", "0"}, {"main > p > img", "0"}, {"figcaption", "0"}, {"h1", "1"}} {
		b.click(c[0])
		b.do(chromedp.KeyEvent(kb.ArrowRight))
		assert.Equal(t, c[1], b.eval("turns"), c[0])
	}

	b.visit("03-loop.html")
	b.visit("02-levels.html")
	b.await(find(cell+" .chart") + "?.naturalWidth > 0")
	assert.Contains(t, b.text(cell+" .output"), "1000 nodes in")
	assert.Equal(t, "1,000 nodes", b.text(cell+" .sliders span"))
}

func TestSliderChangesThePlot(t *testing.T) {
	const cell = "#cell-levels"
	chart := find(cell + " .chart")
	b := newLearner(t).open("02-levels.html")
	b.run(cell, "ok")
	b.await(chart + ".naturalWidth > 0")
	b.eval("window.before = " + chart + ".src")
	b.press(cell+" input[name=size]", kb.Home)
	b.await(chart + ".src !== before && " + chart + ".naturalWidth > 0")
	assert.Contains(t, b.text(cell+" .output"), "1000 nodes in")

	b.visit("10-planner.html")
	b.press("#experiment-10 input[name=size]", kb.Home)
	b.press("#experiment-10 input[name=dirty]", kb.ArrowRight)
	b.press("#experiment-10 input[name=packing]", kb.Home)
	b.await(find("#experiment-10[data-state=ok]") + "?.textContent.includes('1,000 nodes, packed')")
	assert.Contains(t, b.text("#experiment-10 .result"), "At 3% dirty the planner chose")
}

func TestEndlessCellEndsByStopOrWithTheServer(t *testing.T) {
	const cell = "#cell-outline"
	b := newLearner(t).open("04-slices.html")
	b.run(cell, "ok")
	b.retype(cell, "tree := ", `for fmt.Println("spinning"); ; {}; tree := `)
	b.click(cell + " .run")
	b.await(find(cell+" .output") + ".textContent.includes('spinning')")
	b.click(cell + " .stop")
	b.await(find(cell + "[data-state=stopped]"))

	b.run(cell, "running")
	b.await(hasText(cell+" .output", "spinning"))
	b.stopServer()
	b.await(hasText(cell+"[data-state=failed] .status", "the notebook's server stopped during this run"))
}

func TestStopKeepsTheLastResultAndWorksWhileTheServerIsSilent(t *testing.T) {
	const cell = "#cell-levels"
	b := newLearner(t).open("02-levels.html")
	b.run(cell, "ok")
	// A suspended server accepts requests, and answers them once it is resumed.
	b.eval(`((send, resumed = new Promise((resolve) => window.resume = resolve)) =>
		window.fetch = (...request) => resumed.then(() => send(...request)))(fetch)`)
	b.run(cell, "running")
	b.await(hasText(".silent", "does not answer"))
	b.click(cell + " .stop")
	b.await(hasText(cell+"[data-state=stopped] .status", "the run before"))
	assert.Contains(t, b.text(cell+" .output"), "levels")
	assert.True(t, b.holds(find(cell+" .chart")))
	b.eval("resume()")
	b.await(find(".silent") + ".hidden")

	b.stopServer()
	b.click("#exercise-2 .hint")
	b.await(hasText("#exercise-2 .no-hint", "server has stopped"))
}
