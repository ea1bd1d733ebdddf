package notebook

import (
	"context"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/downhill/downhill/book"
	"github.com/downhill/downhill/exercises"
	"github.com/downhill/downhill/internal/base/output"
	"github.com/downhill/downhill/internal/learn/experiment"
	"github.com/downhill/downhill/internal/learn/report"
	"github.com/downhill/downhill/internal/learn/scratch"
)

// exportMark is the file by which an earlier export is recognised.
const exportMark = ".downhill-book"

// Export runs every cell and experiment once, and writes the book with their
// results to dir, which must be new, empty or an earlier export. It returns the
// path of the first page.
func Export(ctx context.Context, dir string, progress experiment.Progress) (string, error) {
	return export(ctx, dir, progress, func(x experiment.Experiment) (report.Report, error) {
		return x.Run(ctx, x.Defaults, func(int, int, string) {})
	})
}

func export(ctx context.Context, dir string, progress experiment.Progress, run func(experiment.Experiment) (report.Report, error)) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if _, err := os.Stat(filepath.Join(dir, exportMark)); len(entries) > 0 && err != nil {
		return "", fmt.Errorf("%s holds other files, which the pages could overwrite: name a new or empty folder", dir)
	}
	if _, err := scratch.FindGo(); err != nil {
		return "", fmt.Errorf("nothing was exported: %w", err)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	if err := output.Check(filepath.Join(dir, exportMark)); err != nil {
		return "", err
	}

	// Nothing is written until all has run, so an interrupt leaves an earlier export whole.
	contents, err := staticFiles()
	if err != nil {
		return "", err
	}
	chapters := book.Chapters()
	for i, chapter := range chapters {
		progress(i, len(chapters), chapter.Title)
		html, err := page(pageView{Chapter: chapter}, printed{ctx, run})
		if err != nil {
			return "", fmt.Errorf("nothing was exported: %s: %w", chapter.File, err)
		}
		contents[pageName(chapter.File)] = []byte(html)
	}
	if err := os.WriteFile(filepath.Join(dir, exportMark), nil, 0o644); err != nil {
		return "", err
	}
	for name, data := range contents {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), output.Write(path, data)); err != nil {
			return "", err
		}
	}
	return filepath.Join(dir, "index.html"), nil
}

// staticFiles returns what the pages refer to. They have no editor.
func staticFiles() (map[string][]byte, error) {
	contents := map[string][]byte{}
	for folder, source := range static() {
		names, err := fs.Glob(source, folder+"/*.*")
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			contents[name], err = fs.ReadFile(source, name)
			if err != nil {
				return nil, err
			}
		}
	}
	return contents, nil
}

// printed is the edition in which each block has run already.
type printed struct {
	ctx context.Context
	run func(experiment.Experiment) (report.Report, error)
}

func (p printed) cell(name, source string, sliders []experiment.Slider) (template.HTML, error) {
	shown := ""
	plot, err := runCell(p.ctx, source, experiment.Defaults(), CellTime, func(text string) { shown += text })
	if err != nil {
		return "", fmt.Errorf("cell %s: %w%s", name, err, strings.TrimRight("\n"+shown, "\n"))
	}
	return render("printed-cell", struct {
		Name, Path, Source, Output string
		Sliders                    []experiment.Slider
		Plot                       report.Report
	}{name, book.CellFile(name), source, shown, sliders, plot})
}

func (printed) exercise(e exercises.Exercise) (template.HTML, error) {
	return render("printed-exercise", e)
}

func (p printed) experiment(x experiment.Experiment) (template.HTML, error) {
	result, err := p.run(x)
	if err != nil {
		return "", err
	}
	return render("printed-experiment", struct {
		experiment.Experiment
		Report report.Report
	}{x, result})
}
