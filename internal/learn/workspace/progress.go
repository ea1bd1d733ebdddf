package workspace

import (
	"errors"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/downhill/downhill/exercises"
)

// Status is how far a learner is with one exercise.
type Status string

// The statuses.
const (
	Untouched Status = "to do"
	Started   Status = "started"
	Done      Status = "done"
	Edited    Status = "edited since it passed"
	Missing   Status = "missing"
)

// Each fact has a file of its own, so a terminal and a notebook can record
// progress at once, and a damaged file costs one fact.
func (w *Workspace) fact(e exercises.Exercise, kind string) string {
	return w.path(stateFolder + "/" + e.Folder + "." + kind)
}

func (w *Workspace) recall(e exercises.Exercise, kind string) string {
	data, _ := os.ReadFile(w.fact(e, kind)) // What cannot be read has not happened.
	return strings.TrimSpace(string(data))
}

func (w *Workspace) record(e exercises.Exercise, kind, value string) error {
	w.saving.Lock()
	defer w.saving.Unlock()
	return replace(w.fact(e, kind), value+"\n")
}

func versionOf(files map[string]string) string {
	var all strings.Builder
	for _, name := range slices.Sorted(maps.Keys(files)) {
		all.WriteString(name + "\x00" + files[name] + "\x00")
	}
	return Version(all.String())
}

// version identifies the learner's present answer, or why it cannot be read.
func (w *Workspace) version(e exercises.Exercise) string {
	files, err := w.answer(e)
	if err != nil {
		return err.Error()
	}
	return versionOf(files)
}

// Status returns how far the learner is with an exercise.
func (w *Workspace) Status(e exercises.Exercise) Status {
	files, err := w.answer(e)
	passed, startedOver := strings.CutSuffix(w.recall(e, "passed"), sinceStartedOver)
	switch version := versionOf(files); {
	case errors.Is(err, ErrMissing):
		return Missing
	case version == passed:
		return Done
	case version == versionOf(map[string]string{e.File: e.Starter()}):
		return Untouched
	case passed != "" && !startedOver:
		return Edited
	default:
		return Started
	}
}

// sinceStartedOver follows the version that passed once the starter has replaced it.
const sinceStartedOver = " and then started over"

// noteStarter must follow the writing of the book's text to a file. What is typed from there is
// no edit of an answer that passed, but that answer still counts if it comes back.
func (w *Workspace) noteStarter(path string) error {
	for _, e := range exercises.All() {
		if passed := w.recall(e, "passed"); e.Path() == path && passed != "" {
			return replace(w.fact(e, "passed"), strings.TrimSuffix(passed, sinceStartedOver)+sinceStartedOver+"\n")
		}
	}
	return nil
}

// Next returns the first exercise that is not done.
func (w *Workspace) Next() (exercises.Exercise, bool) {
	for _, e := range exercises.All() {
		if w.Status(e) != Done {
			return e, true
		}
	}
	return exercises.Exercise{}, false
}

// Hints returns the hints that the learner has asked for so far.
func (w *Workspace) Hints(e exercises.Exercise) []string {
	count, _ := strconv.Atoi(w.recall(e, "hints"))
	return e.Hints[:min(max(count, 0), len(e.Hints))]
}

// Hint reveals one more hint, if there is one, and returns all that are revealed.
func (w *Workspace) Hint(e exercises.Exercise) ([]string, error) {
	count := min(len(w.Hints(e))+1, len(e.Hints))
	return e.Hints[:count], w.record(e, "hints", strconv.Itoa(count))
}
