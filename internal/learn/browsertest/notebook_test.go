package browsertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/book"
	"github.com/downhill/downhill/exercises"
)

func TestEditedCellRunsPrintsTextAndSurvivesAReload(t *testing.T) {
	const cell, markup = "#cell-hello", "<script>window.ran=1</script><img src=x>"
	b := newLearner(t).open("")
	b.run(cell, "ok")
	assert.Equal(t, "the gun is at (100, 60)\n", b.text(cell+" .output"))

	b.retype(cell, "the gun", markup)
	b.do(chromedp.Reload())
	b.await(find(cell+" .saved") + `.textContent === "saved" || localStorage.length === 0`)
	b.eval("localStorage.clear()")
	b.do(chromedp.Reload())

	b.eval(editor(cell) + ".focus()")
	b.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(kb.ModifierShift)))
	b.await(find(cell + "[data-state=ok]"))
	assert.Equal(t, markup+" is at (100, 60)\n", b.text(cell+" .output"))
	assert.Equal(t, "0,undefined", b.eval("["+find(cell+" .output")+".childElementCount, typeof ran]"))

	b.do(chromedp.KeyEvent(kb.Escape))
	assert.Equal(t, "Run", b.eval("document.activeElement.textContent"))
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
	b.press("section.experiment input[name=size]", kb.Home)
	b.press("section.experiment input[name=dirty]", kb.ArrowRight)
	b.press("section.experiment input[name=packing]", kb.Home)
	b.await(find("section.experiment[data-state=ok]") + "?.textContent.includes('1,000 nodes, packed')")
	assert.Contains(t, b.text("section.experiment .result"), "At 3% dirty the planner chose")
}

func TestEndlessCellCanBeStopped(t *testing.T) {
	const cell = "#cell-outline"
	b := newLearner(t).open("04-slices.html")
	b.retype(cell, "tree := ", `for fmt.Println("spinning"); ; {}; tree := `)
	b.click(cell + " .run")
	b.await(find(cell+" .output") + ".textContent.includes('spinning')")
	b.click(cell + " .stop")
	b.await(find(cell + "[data-state=stopped]"))
	b.run("section.experiment", "ok")
}

func TestExerciseIsHintedCheckedAndSolved(t *testing.T) {
	b := newLearner(t).open("01-arm.html")
	b.retype("section.exercise", "// Your code goes here.", `panic("<b>bold</b>")`)
	b.retype("section.exercise", "3, 6, 7", "7, 10, 11")
	b.run("section.exercise", "failed")
	assert.Contains(t, b.text("section.exercise .failed"), "a panic at arm.go:20: <b>bold</b>")

	b.click("section.exercise .hint")
	b.await(find("section.exercise .hints li"))
	b.eval(fmt.Sprintf("%s.setValue(%q)", editor("section.exercise"), exercises.All()[0].Solution()))
	b.run("section.exercise", "ok")
	b.await(find(`.done[data-chapter="1"]`))

	b.do(chromedp.Reload())
	assert.Equal(t, "1,1", b.eval(`[".contents .done", ".hints li"].map(s => document.querySelectorAll(s).length)`))
}

func TestAnotherEditorsWorkIsNotOverwritten(t *testing.T) {
	e := exercises.All()[2]
	b := newLearner(t).open("03-loop.html")
	b.write(e.Path(), "package loop // theirs\n")
	b.retype("section.exercise", "Your code", "Mine")
	b.await(find("section.exercise .conflict:not([hidden])"))
	assert.Equal(t, "package loop // theirs\n", b.read(e.Path()))

	b.click("section.exercise [data-keep=disk]")
	b.await(editor("section.exercise") + ".getValue().includes('theirs')")
}

func TestClickLightsUpTheStaleSlice(t *testing.T) {
	const staleSlots = `[...document.querySelectorAll(".explorer tr.stale")].map(row => row.cells[0].textContent)`
	const places = `[...document.querySelectorAll(".explorer tbody tr")].map(row => row.cells[4].textContent).join(";")`
	b := newLearner(t).open("04-slices.html")
	before := strings.Split(b.eval(places), ";")
	b.click(".explorer g.joint:nth-of-type(6) circle")
	assert.Equal(t, "5,6,7", b.eval(staleSlots))
	assert.Contains(t, b.text(".explorer [role=status]"), "world[5:8]")
	for slot, after := range strings.Split(b.eval(places), ";") {
		assert.Equal(t, 5 <= slot && slot < 8, after != before[slot], "slot %d moved", slot)
	}

	b.press(".explorer tbody tr:nth-child(9) button", kb.Enter)
	assert.Equal(t, "8,9", b.eval(staleSlots))
}

func TestPagesFitAPhoneAndTurnByKeyboard(t *testing.T) {
	b := newLearner(t).open("")
	b.do(chromedp.EmulateViewport(360, 740))
	for i, chapter := range book.Chapters() {
		if i > 0 {
			_, err := chromedp.RunResponse(b.ctx, chromedp.KeyEvent(kb.ArrowRight))
			require.NoError(t, err)
		}
		assert.Contains(t, b.text("h1"), chapter.Title)
		assert.Equal(t, "true", b.eval("document.documentElement.scrollWidth <= innerWidth"), chapter.File)
		assert.Equal(t, "true", b.eval("[...document.images].every(image => image.naturalWidth > 0)"), chapter.File)
	}
}
