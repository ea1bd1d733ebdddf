package browsertest

import (
	"fmt"
	"os"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/exercises"
	"github.com/downhill/downhill/internal/learn/workspace"
)

const arm = "#exercise-1"

var armExercise = exercises.All()[0]

// awaitStatus waits until the exercise, the contents and "learn list" agree on a status.
func (b tab) awaitStatus(status workspace.Status) {
	b.Helper()
	b.await(hasText(arm+" .exercise-status", string(status)))
	assert.Equal(b, string(status), b.eval(find(`[data-chapter="1"] .mark`)+".ariaLabel"))
	assert.Equal(b, status, b.workspace.Status(armExercise))
	assert.Equal(b, status == workspace.Done, b.holds(hasText(arm+" .solved", "is solved")))
}

func TestExerciseIsHintedSolvedEditedAndReset(t *testing.T) {
	b := newLearner(t).open("01-arm.html")
	b.retype(arm, "// Your code goes here.", `panic("<b>bold</b>")`)
	b.retype(arm, "3, 6, 7", "7, 10, 11")
	b.run(arm, "failed")
	assert.Contains(t, b.text(arm+" .result .failed"), "a panic at arm.go:20: <b>bold</b>")
	b.awaitStatus(workspace.Started)

	b.click(arm + " .hint")
	b.await(find(arm + " .hints li"))
	b.eval(fmt.Sprintf("%s.setValue(%q)", editor(arm), armExercise.Solution()))
	b.run(arm, "ok")
	b.awaitStatus(workspace.Done)
	b.do(chromedp.Reload())
	b.awaitStatus(workspace.Done)
	assert.Equal(t, "1", b.eval(`document.querySelectorAll(".hints li").length`))

	b.retype(arm, "package arm", "package arm // edited")
	b.awaitStatus(workspace.Edited)
	assert.Equal(t, "edited since it passed: check it again", b.text(arm+" .outdated"))

	edited := b.code(arm)
	b.click(arm + " .reset")
	b.awaitStatus(workspace.Untouched)
	assert.Equal(t, armExercise.Starter(), b.read(armExercise.Path()))
	assert.Equal(t, []string{edited}, b.copies(armExercise.Folder))
	assert.Empty(t, b.text(arm+" .outdated"))
	b.retype(arm, "package arm", "package arm // anew")
	b.awaitStatus(workspace.Started)

	// A failure goes with the text that failed.
	b.run(arm, "failed")
	b.eval(fmt.Sprintf("%s.setValue(%q)", editor(arm), armExercise.Solution()))
	b.await(find(arm + "[data-state=idle][data-status=done] .result:empty"))
}

func TestDeletedFileIsNamedAndResetOrCheckBringsItBack(t *testing.T) {
	l := newLearner(t)
	l.write(armExercise.Path(), "// mine\n")
	b := l.open("01-arm.html")
	for _, button := range []string{".reset", ".run"} {
		require.NoError(t, os.Remove(l.path(armExercise.Path())))
		b.lookAgain()
		b.await(hasText(arm+" .saved", "the file is missing"))
		b.awaitStatus(workspace.Missing)

		b.click(arm + " " + button)
		l.awaitFile(armExercise.Path(), "package arm")
		b.awaitStatus(workspace.Untouched)
		b.await("!(" + hasText(arm+" .saved", "missing") + ")")
		assert.Equal(t, armExercise.Starter(), l.read(armExercise.Path()))
	}
	b.await(hasText(arm+" .result", "AfterMove"))
	assert.Equal(t, []string{"// mine\n"}, l.copies(armExercise.Folder))
}

func TestResolvingAConflictClearsTheCheckThatItBlocked(t *testing.T) {
	b := newLearner(t).open("01-arm.html")
	b.conflict(arm, armExercise.Path(), "package arm // theirs\n", "Your code", "Mine")
	b.run(arm, "failed")
	assert.Contains(t, b.text(arm+" .status"), "not checked")

	b.click(arm + " [data-keep=disk]")
	b.await(find(arm + "[data-state=idle]"))
	assert.Empty(t, b.text(arm+" .status"))
	assert.False(t, b.holds(find(arm+" .failed")))
}
