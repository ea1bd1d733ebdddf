package workspace

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/exercises"
)

func TestInitKeepsWorkAndRestoresWhatIsMissing(t *testing.T) {
	w, all := fresh(t), exercises.All()
	put(t, w, all[0].Path(), "mine")
	require.NoError(t, os.Remove(w.path(all[1].Path())))
	_, err := w.Check(t.Context(), all[1], patience)
	assert.ErrorContains(t, err, "02_levels/levels.go is missing")

	_, written, err := Init(w.Dir())
	require.NoError(t, err)
	assert.Equal(t, []string{all[1].Path()}, written)
	assert.Equal(t, "mine", onDisk(t, w, all[0].Path()))
}

func TestInitRefusesAnotherModule(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module game\n"), 0o644))
	_, _, err := Init(dir)
	assert.ErrorContains(t, err, "holds another Go module")
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

// Vet also objects to any of the standard library that is newer than the go.mod says.
func TestNewWorkspaceIsAModuleThatVetsOffline(t *testing.T) {
	needGo(t)
	w := fresh(t)
	for name, text := range exercises.Sources("judge", "watchdog") {
		require.NoError(t, create(w.path(name), text))
	}
	vet := exec.Command("go", "vet", "./...")
	vet.Dir, vet.Env = w.Dir(), append(os.Environ(), "GOPROXY=off", "GOWORK=off", "GOFLAGS=")
	output, err := vet.CombinedOutput()
	assert.NoError(t, err, "%s", output)
}

func TestFindClimbsToTheWorkspace(t *testing.T) {
	w := fresh(t)
	found, err := Find(w.path("01_arm"))
	require.NoError(t, err)
	assert.Equal(t, w.Dir(), found.Dir())
	_, err = Find(t.TempDir())
	assert.ErrorIs(t, err, ErrNotFound)
}

func TestUnreadableAnswersNameTheCause(t *testing.T) {
	w, e := fresh(t), exercises.All()[0]
	for text, cause := range map[string]string{"\xff\xfep\x00": "UTF-16", strings.Repeat(" ", 2<<20): "limit of 1024 KiB"} {
		put(t, w, e.Path(), text)
		_, err := w.Check(t.Context(), e, patience)
		assert.ErrorContains(t, err, cause)
	}
}

func TestStatusFollowsTheFile(t *testing.T) {
	w, e := fresh(t), exercises.All()[0]
	put(t, w, "01_arm/.#arm.go", "an editor's lock")
	assert.Equal(t, Untouched, w.Status(e))
	put(t, w, e.Path(), e.Solution())
	assert.Equal(t, Started, w.Status(e))
	require.NoError(t, w.record(e, "passed", w.version(e)))
	assert.Equal(t, Done, w.Status(e))
	next, _ := w.Next()
	assert.Equal(t, 2, next.Number)
	put(t, w, e.Path(), "broken")
	assert.Equal(t, Edited, w.Status(e))
	require.NoError(t, os.Remove(w.path(e.Path())))
	assert.Equal(t, Missing, w.Status(e))
}

func TestHintsComeOneAtATimeAndAreRemembered(t *testing.T) {
	w, e := fresh(t), exercises.All()[0]
	put(t, w, stateFolder+"/01_arm.hints", "damaged")
	for _, count := range []int{1, 2, 3, 3} {
		again, err := Find(w.Dir())
		require.NoError(t, err)
		hints, err := again.Hint(e)
		require.NoError(t, err)
		assert.Equal(t, e.Hints[:count], hints)
	}
}

func TestWatchChecksOnSave(t *testing.T) {
	needGo(t)
	w, e := fresh(t), exercises.All()[0]
	in, keys := io.Pipe()
	screen, out := io.Pipe()
	defer time.AfterFunc(2*patience, func() { _ = screen.Close() }).Stop()
	go func() {
		w.Watch(t.Context(), in, out)
		_ = out.Close()
	}()
	lines := bufio.NewScanner(screen)
	// awaitPrompt reads the screen up to the next prompt.
	awaitPrompt := func() (text string) {
		for lines.Scan() && !strings.HasPrefix(lines.Text(), "Save a file") {
			text += lines.Text() + "\n"
		}
		return text
	}

	assert.Contains(t, awaitPrompt(), "✗ AfterMove")
	fmt.Fprintln(keys, "h")
	assert.Contains(t, awaitPrompt(), "Hint 1 of 3")
	require.NoError(t, replace(w.path(e.Path()), e.Solution()))
	assert.Contains(t, awaitPrompt(), "1 of 7 done")
	fmt.Fprintln(keys, "n")
	assert.Contains(t, awaitPrompt(), "Exercise 2")
	fmt.Fprintln(keys, "q")
	assert.False(t, lines.Scan())
	assert.NoError(t, lines.Err())
}
