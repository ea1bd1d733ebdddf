package workspace

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/exercises"
)

var cell = Document{Name: "a", Path: "cells/a/main.go", Original: "book"}

func onDisk(t *testing.T, w *Workspace, name string) string {
	t.Helper()
	data, err := os.ReadFile(w.path(name))
	require.NoError(t, err)
	return string(data)
}

func save(w *Workspace, edit Edit) error {
	_, err := w.Save(cell, edit)
	return err
}

func copiedTexts(w *Workspace) []string {
	var texts []string
	for _, c := range w.Copies(cell) {
		texts = append(texts, c.Text)
	}
	return texts
}

func TestSaveRefusesToOverwriteAnotherEditorsWork(t *testing.T) {
	for _, pages := range [][2]string{{"", ""}, {"A", "B"}} {
		w := fresh(t)
		require.NoError(t, save(w, Edit{Text: "first", Base: Version("book"), Page: pages[0]}))
		assert.ErrorIs(t, save(w, Edit{Text: "second", Base: Version("book"), Page: pages[1]}), ErrChanged)
		assert.Equal(t, "first", onDisk(t, w, cell.Path))
		assert.Empty(t, w.Copies(cell))
	}
}

func TestEditsSentWithoutWaitingEndWithTheLatestInEitherOrder(t *testing.T) {
	early := Edit{Text: "early", Base: Version("book"), Page: "A", Number: 1}
	late := Edit{Text: "late", Base: Version("book"), Page: "A", Number: 2}
	for _, order := range [][]Edit{{early, late}, {late, early}} {
		w := fresh(t)
		for _, edit := range order {
			require.NoError(t, save(w, edit))
		}
		assert.Equal(t, "late", onDisk(t, w, cell.Path))
		assert.Equal(t, Receipt{Page: "A", Number: 2, Base: Version("book"), Version: Version("late")}, w.Receipt(cell))
	}
}

func TestRefusedEditOfAClosingPageIsKeptAsACopy(t *testing.T) {
	w := fresh(t)
	require.NoError(t, save(w, Edit{Text: "early", Base: Version("book"), Page: "A", Number: 1}))
	put(t, w, cell.Path, "theirs")
	assert.ErrorIs(t, save(w, Edit{Text: "late", Base: Version("book"), Page: "A", Number: 2, Leaving: true}), ErrChanged)
	assert.Equal(t, "theirs", onDisk(t, w, cell.Path))
	assert.Equal(t, []string{"late"}, copiedTexts(w))
}

func TestNothingIsReplacedIfItsCopyCannotBeKept(t *testing.T) {
	w := fresh(t)
	require.NoError(t, create(w.path(cell.Path), "theirs"))
	edit := Edit{Text: "mine", Base: Version("theirs"), CopyReplaced: true}
	put(t, w, stateFolder+"/copies", "a file in the way")
	require.Error(t, save(w, edit))
	assert.Equal(t, "theirs", onDisk(t, w, cell.Path))

	require.NoError(t, os.Remove(w.path(stateFolder+"/copies")))
	require.NoError(t, save(w, edit))
	assert.Equal(t, "mine", onDisk(t, w, cell.Path))
	assert.Equal(t, []string{"theirs"}, copiedTexts(w))
}

func TestSavingTheBooksTextBringsBackADeletedFile(t *testing.T) {
	w := fresh(t)
	revision, err := w.Read(cell)
	require.NoError(t, err)
	assert.Equal(t, Revision{Text: "book", Version: Version("book"), Missing: true}, revision)
	require.NoError(t, save(w, Edit{Text: revision.Text, Base: revision.Version}))
	assert.Equal(t, "book", onDisk(t, w, cell.Path))
}

func TestTextThatAnotherEditorDropsIsKeptOnce(t *testing.T) {
	w := fresh(t)
	require.NoError(t, save(w, Edit{Text: "a\nb := 1\n", Base: Version("book")}))
	rescued := func(theirs string) bool {
		put(t, w, cell.Path, theirs)
		revision, err := w.Read(cell)
		require.NoError(t, err)
		assert.Equal(t, theirs, revision.Text)
		return revision.Rescued
	}
	assert.False(t, rescued("a\n\tb:=1\nc\n"), "it went on from the notebook's text")
	assert.Empty(t, w.Copies(cell))

	require.NoError(t, save(w, Edit{Text: "a\nmine\n", Base: Version("a\n\tb:=1\nc\n")}))
	assert.True(t, rescued("a\nolder\n"))
	assert.False(t, rescued("a\nnewer\n"))
	assert.Equal(t, []string{"a\nmine\n"}, copiedTexts(w))
}

func TestAFileInAnotherEncodingIsNeitherShownNorReplaced(t *testing.T) {
	w := fresh(t)
	require.NoError(t, create(w.path(cell.Path), "// caf\xe9\n"))
	_, err := w.Read(cell)
	require.ErrorContains(t, err, "save it again as UTF-8")
	require.Error(t, save(w, Edit{Text: "// caf\ufffd!\n", Base: Version("// caf\xe9\n")}))
	assert.Equal(t, "// caf\xe9\n", onDisk(t, w, cell.Path))
}

func TestStartingOverEndsTheEditsOfAnAnswerThatPassed(t *testing.T) {
	e := exercises.All()[0]
	for name, startOver := range map[string]func(w *Workspace) error{
		"Reset": func(w *Workspace) error {
			_, err := w.Save(Document{Name: e.Folder, Path: e.Path(), Original: e.Starter()}, Edit{Text: e.Starter(), Base: Version("right")})
			return err
		},
		"init": func(w *Workspace) error {
			require.NoError(t, os.Remove(w.path(e.Path())))
			_, _, err := Init(w.Dir())
			return err
		},
	} {
		w := fresh(t)
		put(t, w, e.Path(), "right")
		require.NoError(t, w.record(e, "passed", w.version(e)))
		require.NoError(t, startOver(w))
		put(t, w, e.Path(), e.Starter()+"x")
		assert.Equal(t, Started, w.Status(e), name)
		put(t, w, e.Path(), "right")
		assert.Equal(t, Done, w.Status(e), name)
	}
}
