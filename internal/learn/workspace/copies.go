package workspace

import (
	"os"
	"path"
	"slices"
	"time"
)

// Copy is a version of a document that was set aside for another.
type Copy struct {
	Path string // relative to the workspace
	Time time.Time
	Text string
}

func copiesFolder(d Document) string { return path.Join(stateFolder, "copies", d.Name) }

// KeepCopy stores a version of a document apart from its file. The same text is stored once.
func (w *Workspace) KeepCopy(d Document, text string) error {
	return replace(w.path(path.Join(copiesFolder(d), Version(text)[:8]+".go")), text)
}

// Copies returns those of a document's copies that can be read, the newest first.
func (w *Workspace) Copies(d Document) []Copy {
	entries, _ := os.ReadDir(w.path(copiesFolder(d))) // Most documents have no such folder.
	var copies []Copy
	for _, entry := range entries {
		name := path.Join(copiesFolder(d), entry.Name())
		info, err := entry.Info()
		if err != nil || path.Ext(name) != ".go" {
			continue
		}
		if text, err := readSource(w.path(name)); err == nil {
			copies = append(copies, Copy{Path: name, Time: info.ModTime(), Text: text})
		}
	}
	slices.SortStableFunc(copies, func(a, b Copy) int { return b.Time.Compare(a.Time) })
	return copies
}
