package browsertest

import (
	"fmt"
	"net/url"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/book"
)

// The introduction's cell, and the place in it where the tests type.
const (
	hello     = "#cell-hello"
	helloFile = "cells/hello/main.go"
	gun       = "the gun"
)

var helloSource = book.Cells()["hello"]

// conflict types over some text of a panel after another editor has written its file.
func (b tab) conflict(panel, file, theirs, old, typed string) {
	b.Helper()
	// The editor has the focus already, so the page has no cause to read the file before the next key.
	b.retype(panel, old, "Q")
	b.await(find(panel+" .saved") + `.textContent === "saved"`)
	// These tests count copies, and so do without that of the text which the notebook has just saved.
	require.NoError(b, os.Remove(b.path(".downhill-learn/"+path.Base(path.Dir(file))+".text")))
	b.write(file, theirs)
	b.retype(panel, "Q", typed)
	b.await(hasText(panel+" .conflict", "changed somewhere else"))
}

func (b tab) helloConflict(typed string) (theirs string) {
	b.Helper()
	theirs = helloSource + "// <b>theirs</b>\n"
	b.conflict(hello, helloFile, theirs, gun, typed)
	return theirs
}

func TestTypingLandsOnTheLineThatWasClickedAfterAnOutsideEdit(t *testing.T) {
	b := newLearner(t).open("")
	const line = hello + " .CodeMirror-code > :nth-child(12) .CodeMirror-line"
	require.Contains(t, b.text(line), "whatever carries it")
	b.eval(find(hello) + ".scrollIntoView()")
	box, err := chromedp.Run(b.ctx, chromedp.Evaluate[struct{ Right, Top float64 }](
		"(({right, top}) => ({Right: right, Top: top}))("+find(line)+".getBoundingClientRect())"))
	require.NoError(t, err)
	// Lines come above the cursor and below it, and its own line changes.
	theirs := "// One.\n// Two.\n" + strings.Replace(helloSource, "10 ahead", "20 ahead", 1) + "// Three.\n"
	// The click that brings the window back comes before the page has read the file.
	b.do(chromedp.MouseClickXY(box.Right-20, box.Top+5))
	b.write(helloFile, theirs)
	b.lookAgain()
	b.await(editor(hello) + `.getValue().includes("Three")`)

	b.do(chromedp.KeyEvent("!"))
	b.awaitFile(helloFile, "!")
	assert.Equal(t, strings.Replace(theirs, "carries it", "carries it!", 1), b.read(helloFile))
}

func TestOneTabDoesNotRemoveAnothersDraft(t *testing.T) {
	l := newLearner(t)
	other, b := l.open(""), l.open("")
	theirs := b.helloConflict("typed in A")
	other.lookAgain()
	other.await(editor(hello) + `.getValue().includes("theirs")`)
	other.retype(hello, gun, "typed in B")
	l.awaitFile(helloFile, "typed in B")

	b.do(chromedp.Reload())
	b.await(hasText(hello+" .differences", "typed in B"))
	assert.Equal(t, strings.Replace(helloSource, gun, "typed in A", 1), b.code(hello))
	assert.Equal(t, strings.Replace(theirs, gun, "typed in B", 1), l.read(helloFile))
	assert.Empty(t, b.dialogs)
}

func TestLastKeysReachTheFileWhenThePageIsLeft(t *testing.T) {
	l := newLearner(t)
	// Without the timer that saves after a pause, only leaving can save.
	const stopTimers = "window.setTimeout = () => 1"
	b := l.open("")
	b.eval(stopTimers)
	b.retype(hello, gun, "before turning")
	b.visit("01-arm.html")
	l.awaitFile(helloFile, "before turning")

	b.visit("")
	b.eval(stopTimers)
	b.retype(hello, "before turning", "before closing")
	b.close()
	l.awaitFile(helloFile, "before closing")
	assert.Empty(t, b.dialogs)

	// The closed page never heard that its draft was saved. It must not come back over later work.
	l.stopServer()
	l.write(helloFile, helloSource)
	l.startServer()
	assert.Equal(t, helloSource, l.open("").code(hello))
}

func TestTextTypedWhileTheServerIsStoppedComesBack(t *testing.T) {
	l := newLearner(t)
	b := l.open("")
	l.stopServer()
	b.retype(hello, gun, "offline")
	b.await(hasText(hello+" .unsaved", "Your text is not saved: the notebook's server has stopped"))
	address, err := url.Parse(l.address)
	require.NoError(t, err)
	assert.Contains(t, b.text(hello+" .unsaved"), "downhill learn serve --port "+address.Port()+" "+l.workspace.Dir())
	assert.Contains(t, b.text(hello+" .unsaved"), "This browser holds your text")

	l.startServer()
	b.visit("")
	require.Len(t, b.dialogs, 1)
	assert.Equal(t, page.DialogTypeBeforeunload, <-b.dialogs)
	assert.Contains(t, b.code(hello), "offline")
	l.awaitFile(helloFile, "offline")
}

func TestTheDraftsOfTwoTabsBothShowAfterOneLoad(t *testing.T) {
	l := newLearner(t)
	other, b := l.open(""), l.open("")
	l.stopServer()
	other.retype(hello, gun, "in A")
	b.retype(hello, gun, "in B")
	l.startServer()
	b.visit("")
	b.await(hasText(hello+" .set-aside", "another tab") + " && " + hasText(hello+" .copies", "in A"))
	l.awaitFile(helloFile, "in B")
}

func TestAnOlderBufferOverTheNotebooksTextLeavesANoticeAndACopy(t *testing.T) {
	b := newLearner(t).open("")
	b.retype(hello, gun, "mine")
	b.await(find(hello+" .saved") + `.textContent === "saved"`)
	b.write(helloFile, helloSource+"// theirs\n")
	b.lookAgain()
	b.await(hasText(hello+" .set-aside", "Another editor") + " && " + hasText(hello+" .copies", "mine is at"))
	assert.Contains(t, b.code(hello), "theirs")
}

func TestTextOfATabClosedDuringAConflictIsKept(t *testing.T) {
	l := newLearner(t)
	b := l.open("")
	theirs := b.helloConflict("mine")
	mine := b.code(hello)
	b.close()
	require.Eventually(t, func() bool { return len(l.copies("hello")) > 0 }, waitLimit, waitInterval)
	assert.Equal(t, []string{mine}, l.copies("hello"))

	b = l.open("")
	b.await(hasText(hello+" .conflict", "changed somewhere else"))
	assert.Equal(t, mine, b.code(hello))
	assert.Equal(t, theirs, l.read(helloFile))
}

func TestDraftOfAnEarlierReleaseIsRestored(t *testing.T) {
	b := newLearner(t).open("")
	b.eval(fmt.Sprintf(`localStorage.setItem(document.body.dataset.folder + ":hello",
		JSON.stringify({text: "old draft", version: %s.dataset.version}))`, find(".source")))
	b.do(chromedp.Reload())
	b.awaitFile(helloFile, "old draft")
	b.await("localStorage.length === 0")
}

func TestConflictIsInViewInALongEditorAndCoversNoTyping(t *testing.T) {
	const exercise = "#exercise-7"
	b := newLearner(t).open("07-graph.html")
	b.conflict(exercise, "07_graph/graph.go", "package graph // theirs\n", "Your code", "Mine")
	b.eval(editor(exercise) + ".setCursor(45, 0)")
	b.do(chromedp.KeyEvent("x"))

	require.False(t, b.holds(inView(exercise+" header")), "the editor is longer than the window")
	for _, part := range []string{".conflict p", "[data-keep=disk]", "[data-keep=editor]", ".CodeMirror-code > :nth-child(46) .CodeMirror-line"} {
		assert.True(t, b.holds(inView(exercise+" "+part)), part)
	}
}

func TestKeepingMineShowsTheOtherVersionFirstAndKeepsACopy(t *testing.T) {
	b := newLearner(t).open("")
	theirs := b.helloConflict("mine")
	assert.Contains(t, b.text(hello+" .differences"), "// <b>theirs</b>")
	assert.Equal(t, theirs, b.read(helloFile))

	// A version that was never shown is asked about again.
	newer := theirs + "// newer\n"
	b.write(helloFile, newer)
	b.click(hello + " [data-keep=editor]")
	b.await(hasText(hello+" .differences", "// newer"))
	assert.Equal(t, newer, b.read(helloFile))

	b.click(hello + " [data-keep=editor]")
	b.await(hasText(hello+" .copies", "// newer"))
	assert.Equal(t, strings.Replace(helloSource, gun, "mine", 1), b.read(helloFile))
	assert.Equal(t, []string{newer}, b.copies("hello"))
	assert.False(t, b.holds(hasText(hello+" .notice", "")))
}

func TestLoadingTheirsAndUndoingThatKeepBothVersions(t *testing.T) {
	b := newLearner(t).open("")
	theirs := b.helloConflict("mine")
	mine := b.code(hello)
	b.click(hello + " [data-keep=disk]")
	b.await(editor(hello) + `.getValue().includes("theirs") && ` + editor(hello) + ".hasFocus()")
	assert.Equal(t, []string{mine}, b.copies("hello"))

	b.undo()
	b.awaitFile(helloFile, "mine")
	assert.ElementsMatch(t, []string{mine, theirs}, b.copies("hello"))
}

func TestUndoingAnOutsideEditKeepsACopyOfIt(t *testing.T) {
	b := newLearner(t).open("")
	b.write(helloFile, "// theirs\n")
	b.eval(editor(hello) + ".focus()")
	b.await(editor(hello) + `.getValue().includes("theirs")`)
	b.undo()
	b.await(hasText(hello+" .copies", "// theirs"))
	assert.Equal(t, helloSource, b.read(helloFile))
	assert.Equal(t, []string{"// theirs\n"}, b.copies("hello"))
}

func TestTabPassesAnEditorUntilTheReaderEdits(t *testing.T) {
	const cell = "#cell-levels"
	b := newLearner(t).open("02-levels.html")
	for presses := 0; !b.holds(`document.activeElement.name === "size"`); presses++ {
		require.Less(t, presses, 30, "the focus is stuck")
		b.do(chromedp.KeyEvent(kb.Tab))
	}
	back := chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(kb.ModifierShift))
	b.do(back, back, chromedp.KeyEvent(kb.Tab))
	assert.Equal(t, book.Cells()["levels"], b.code(cell))

	b.do(chromedp.KeyEvent("x" + kb.Tab))
	assert.Equal(t, "x\t"+book.Cells()["levels"], b.code(cell))
}
