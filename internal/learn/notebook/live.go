package notebook

import (
	"html/template"

	"github.com/downhill/downhill/exercises"
	"github.com/downhill/downhill/internal/learn/experiment"
	"github.com/downhill/downhill/internal/learn/workspace"
)

// live is the edition in which each block runs when the reader says so.
type live struct{ *Server }

type editorView struct {
	workspace.Document
	workspace.Revision
	Receipt    workspace.Receipt
	Copies     []workspace.Copy
	Unreadable error
}

func (l live) editor(name string) editorView {
	d := l.documents[name]
	// The receipt is read first: one newer than the text would have the page drop a draft that it cannot show.
	view := editorView{Document: d, Receipt: l.workspace.Receipt(d)}
	view.Revision, view.Unreadable = l.workspace.Read(d)
	view.Copies = l.workspace.Copies(d)
	return view
}

func (l live) cell(name, _ string, sliders []experiment.Slider) (template.HTML, error) {
	return render("cell", struct {
		Editor  editorView
		Sliders []experiment.Slider
	}{l.editor(name), sliders})
}

func (l live) exercise(e exercises.Exercise) (template.HTML, error) {
	return render("exercise", struct {
		exercises.Exercise
		Editor   editorView
		Status   workspace.Status
		Revealed []string
	}{e, l.editor(e.Folder), l.workspace.Status(e), l.workspace.Hints(e)})
}

func (live) experiment(x experiment.Experiment) (template.HTML, error) {
	return render("experiment", x)
}
