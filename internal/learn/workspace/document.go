package workspace

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
)

// ErrChanged means that a file is no longer the version that an edit started from.
var ErrChanged = errors.New("the file has changed on disk since it was opened")

// Document is a file of the workspace that the notebook edits.
type Document struct {
	Name     string // of its cell, or of its exercise's folder
	Path     string
	Original string // the book's text
}

// Revision is a document as it is on disk.
type Revision struct {
	Text    string `json:"text"`
	Version string `json:"version"`
	Missing bool   `json:"missing,omitempty"` // there is no file, and Text is the book's
	// Rescued says that another editor has dropped text that the notebook had saved, which is now a copy.
	Rescued bool `json:"rescued,omitempty"`
}

// Edit is a text that a page of the notebook wants saved.
type Edit struct {
	Text string `json:"text"`
	Base string `json:"version"` // the last version that the page knows of
	// Page identifies one load of a page, and Number rises with each change made there.
	Page   string `json:"page"`
	Number int    `json:"number"`
	// CopyReplaced asks for a copy of the text on disk.
	CopyReplaced bool `json:"copyReplaced"`
	// Leaving says that the page will not hear the answer. If the edit is refused, its text is kept as a copy.
	Leaving bool `json:"leaving"`
}

// Receipt records the last edit that was saved. A page that closes sends its
// text without waiting for answers, so only this tells which of them arrived.
type Receipt struct {
	Page    string `json:"page"`
	Number  int    `json:"number"`
	Base    string `json:"base"`
	Version string `json:"version"`
}

// Read returns a document as it is on disk. If that has lost lines which the notebook saved, as
// when another editor saves an older buffer, it keeps the notebook's text as a copy.
func (w *Workspace) Read(d Document) (Revision, error) {
	w.saving.Lock()
	defer w.saving.Unlock()
	current, err := w.read(d)
	if err != nil {
		return Revision{}, err
	}
	saved, err := readSource(w.lastTextPath(d))
	if err != nil || Version(saved) == current.Version {
		return current, nil // The notebook has saved nothing else since the last look.
	}
	current.Rescued = Version(saved) != Version(d.Original) && !holdsLines(current.Text, saved)
	if current.Rescued {
		if err := w.KeepCopy(d, saved); err != nil {
			return Revision{}, err
		}
	}
	return current, os.Remove(w.lastTextPath(d))
}

// holdsLines reports whether text has every line of another as often, whatever its spacing.
func holdsLines(text, other string) bool {
	spare := map[string]int{}
	squeezed := func(line string) string { return strings.Join(strings.Fields(line), "") }
	for line := range strings.Lines(text) {
		spare[squeezed(line)]++
	}
	for line := range strings.Lines(other) {
		line = squeezed(line)
		spare[line]--
		if spare[line] < 0 && line != "" {
			return false
		}
	}
	return true
}

func (w *Workspace) read(d Document) (Revision, error) {
	text, err := readSource(w.path(d.Path))
	if errors.Is(err, fs.ErrNotExist) {
		return Revision{Text: d.Original, Version: Version(d.Original), Missing: true}, nil
	}
	return Revision{Text: text, Version: Version(text)}, err
}

// Save replaces a document's file, provided that it holds nothing which the
// page has not seen. So the notebook never overwrites what was typed in another
// editor. It returns what the file holds afterwards.
func (w *Workspace) Save(d Document, edit Edit) (Revision, error) {
	w.saving.Lock()
	defer w.saving.Unlock()
	current, err := w.read(d)
	if err != nil {
		return Revision{}, err
	}
	last := w.Receipt(d)
	samePage := edit.Page != "" && edit.Page == last.Page
	if samePage && edit.Number < last.Number {
		return current, nil // A later edit has overtaken this one.
	}
	saved := Revision{Text: edit.Text, Version: Version(edit.Text)}
	ownWork := samePage && edit.Base == last.Base && current.Version == last.Version
	switch {
	case current.Version == saved.Version && !current.Missing:
	case current.Version == saved.Version || current.Version == edit.Base || ownWork:
		err = w.overwrite(d, current, edit)
	case edit.Leaving:
		err = errors.Join(ErrChanged, w.KeepCopy(d, edit.Text))
	default:
		err = ErrChanged
	}
	if err != nil {
		return Revision{}, err
	}
	// The text is safe by now. Without its receipt, the worst is a needless question.
	receipt, _ := json.Marshal(Receipt{Page: edit.Page, Number: edit.Number, Base: edit.Base, Version: saved.Version})
	_ = replace(w.receiptPath(d), string(receipt)+"\n")
	return saved, nil
}

func (w *Workspace) overwrite(d Document, current Revision, edit Edit) error {
	if edit.CopyReplaced && !current.Missing {
		if err := w.KeepCopy(d, current.Text); err != nil {
			return err
		}
	}
	if err := replace(w.path(d.Path), edit.Text); err != nil {
		return err
	}
	if Version(edit.Text) == Version(d.Original) {
		if err := w.noteStarter(d.Path); err != nil {
			return err
		}
	}
	return replace(w.lastTextPath(d), edit.Text)
}

// Receipt returns the record of a document's last save, or the zero value.
func (w *Workspace) Receipt(d Document) Receipt {
	var receipt Receipt
	if data, err := os.ReadFile(w.receiptPath(d)); err != nil || json.Unmarshal(data, &receipt) != nil {
		return Receipt{}
	}
	return receipt
}

func (w *Workspace) receiptPath(d Document) string {
	return w.path(path.Join(stateFolder, d.Name+".saved"))
}

// lastTextPath holds what the notebook saved last, until another editor is seen to have changed the file.
func (w *Workspace) lastTextPath(d Document) string {
	return w.path(path.Join(stateFolder, d.Name+".text"))
}
