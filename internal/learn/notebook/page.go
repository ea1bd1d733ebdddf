// Package notebook shows the book in a browser: served, with cells that run, or
// exported as static pages that hold the results of one run.
package notebook

import (
	"embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io/fs"
	"strings"
	"sync"

	"github.com/downhill/downhill/book"
	"github.com/downhill/downhill/exercises"
	"github.com/downhill/downhill/internal/learn/experiment"
	"github.com/downhill/downhill/internal/learn/report"
	"github.com/downhill/downhill/internal/learn/workspace"
)

//go:embed assets templates
var files embed.FS

// static returns the files that pages refer to, by the folder in which they expect them.
func static() map[string]fs.FS { return map[string]fs.FS{"assets": files, "figures": book.Files} }

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"highlight": highlight,
		"page":      pageName,
		"json": func(value any) (string, error) {
			data, err := json.Marshal(value)
			return string(data), err
		},
		// As an image, a chart can run no script, whatever a cell called its curves.
		"picture": func(chart *report.Chart) (template.URL, error) {
			svg, err := chart.SVG()
			return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg)), err
		},
	}).ParseFS(files, "templates/*.html"))
})

func render[View any](name string, view View) (template.HTML, error) {
	var html strings.Builder
	err := templates().ExecuteTemplate(&html, name, view)
	return template.HTML(html.String()), err
}

// An edition decides what stands for the blocks that run.
type edition interface {
	cell(name, source string, sliders []experiment.Slider) (template.HTML, error)
	exercise(exercises.Exercise) (template.HTML, error)
	experiment(experiment.Experiment) (template.HTML, error)
}

type pageView struct {
	Chapter        book.Chapter
	Chapters       []book.Chapter
	Previous, Next *book.Chapter
	Body           template.HTML
	Folder         string                   // the workspace; empty in an export
	Command        string                   // that serves it again at the same address
	Statuses       map[int]workspace.Status // by the exercise's number
}

// page renders a chapter as a whole HTML document.
func page(view pageView, e edition) (template.HTML, error) {
	view.Chapters = book.Chapters()
	if n := view.Chapter.Number; n > 0 {
		view.Previous = &view.Chapters[n-1]
	}
	if n := view.Chapter.Number + 1; n < len(view.Chapters) {
		view.Next = &view.Chapters[n]
	}
	var err error
	view.Body, err = prose(view.Chapter, func(b book.Block) (template.HTML, error) { return block(b, e) })
	if err != nil {
		return "", err
	}
	return render("page", view)
}

func block(b book.Block, e edition) (template.HTML, error) {
	switch {
	case b.Role["cell"] != "":
		return e.cell(b.Role["cell"], b.Code, experiment.Sliders(strings.Split(b.Role["sliders"], ","), experiment.Defaults()))
	case b.Role["exercise"] != "":
		exercise, err := exercises.Find(b.Role["exercise"])
		if err != nil {
			return "", err
		}
		return e.exercise(exercise)
	case b.Role["experiment"] != "":
		x, err := experiment.Find(b.Role["experiment"])
		if err != nil {
			return "", err
		}
		return e.experiment(x)
	default:
		file, _, _ := strings.Cut(b.Role["from"], "#")
		return render("listing", struct{ Language, Code, File string }{b.Language, b.Code, file})
	}
}
