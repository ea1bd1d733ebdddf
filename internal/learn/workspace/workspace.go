// Package workspace keeps a learner's folder: the exercises, the book's
// cells, and the progress made.
package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/downhill/downhill/book"
	"github.com/downhill/downhill/exercises"
)

// stateFolder marks a workspace, and holds its progress.
const stateFolder = ".downhill-learn"

const readme = `# Staleness, slices and sweeps: the exercises

Each numbered folder holds one file to complete. Run these here:

    downhill learn watch      check each file as you save it
    downhill learn check 1    check one exercise
    downhill learn hint 1     get the next hint
    downhill learn read 1     read the chapter
    downhill learn list       see how far you are
    downhill learn serve      do all this in a browser

The programs in the chapters are under cells: try "go run ./cells/hello". The
folder scene is the kit that they and the exercises import. It is here to be
read; checks and the notebook use the copy inside downhill.
`

// ErrNotFound means that no folder from here up was made by Init.
var ErrNotFound = errors.New(`this is not an exercise folder: run "downhill learn init DIR", then "cd DIR"`)

// Workspace is a learner's folder.
type Workspace struct {
	dir    string
	saving sync.Mutex
}

// Dir returns the folder's absolute path.
func (w *Workspace) Dir() string { return w.dir }

func (w *Workspace) path(name string) string { return filepath.Join(w.dir, filepath.FromSlash(name)) }

// Find returns the workspace that dir is, or lies in.
func Find(dir string) (*Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	for !isWorkspace(dir) {
		if filepath.Dir(dir) == dir {
			return nil, ErrNotFound
		}
		dir = filepath.Dir(dir)
	}
	return &Workspace{dir: dir}, nil
}

func isWorkspace(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, stateFolder))
	return err == nil && info.IsDir()
}

// Init makes dir a workspace, and returns the files that it wrote. It leaves
// every existing file as it is, so it also restores one that was deleted.
func Init(dir string) (w *Workspace, written []string, err error) {
	dir, err = filepath.Abs(dir)
	if err != nil {
		return nil, nil, err
	}
	w = &Workspace{dir: dir}
	if other, err := os.ReadFile(w.path("go.mod")); err == nil && !isWorkspace(dir) && string(other) != exercises.GoMod {
		return nil, nil, fmt.Errorf("%s holds another Go module: name a new folder, such as %s", dir, w.path("learn"))
	}
	if err := os.MkdirAll(w.path(stateFolder), 0o755); err != nil {
		return nil, nil, err
	}
	files := exercises.Sources("scene")
	files["go.mod"], files["README.md"] = exercises.GoMod, readme
	// Git keeps no empty folder, and a cloned workspace must still be one.
	files[stateFolder+"/README"] = "Your progress, a record of the notebook's last saves, and its copies of replaced versions.\n"
	for _, e := range exercises.All() {
		files[e.Path()] = e.Starter()
	}
	for name, source := range book.Cells() {
		files[book.CellFile(name)] = source
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		switch err := create(w.path(name), files[name]); {
		case err == nil:
			written = append(written, name)
			if err := w.noteStarter(name); err != nil {
				return nil, written, err
			}
		case !errors.Is(err, fs.ErrExist):
			return nil, written, err
		}
	}
	return w, written, nil
}

// create writes a file that must not exist yet.
func create(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	err = errors.Join(err, file.Close())
	if err != nil {
		_ = os.Remove(path) // Half a starter would pass for the learner's work next time.
	}
	return err
}
