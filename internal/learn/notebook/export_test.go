package notebook

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/book"
	"github.com/downhill/downhill/internal/learn/experiment"
	"github.com/downhill/downhill/internal/learn/report"
	"github.com/downhill/downhill/internal/learn/scratch"
)

func quietly(int, int, string) {}

func given(x experiment.Experiment) (report.Report, error) {
	return report.Report{Notes: []string{fmt.Sprint("result of experiment ", x.Number)}}, nil
}

func readPage(t *testing.T, dir string, chapter book.Chapter) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, pageName(chapter.File)))
	require.NoError(t, err)
	return string(data)
}

// This is also the test that every cell of the book compiles and runs.
func TestExportHoldsEveryResultAndAllThatItsPagesLoad(t *testing.T) {
	needGo(t)
	t.Parallel()
	dir, _ := earlierExport(t)
	index, err := export(t.Context(), dir, quietly, given)
	require.NoError(t, err)
	assert.FileExists(t, index)

	chapters := book.Chapters()
	for _, chapter := range chapters {
		html := readPage(t, dir, chapter)
		assert.Equal(t, strings.Contains(chapter.Markdown, "scene.Plot("), strings.Contains(html, `class="chart"`), chapter.File)
		assert.NotContains(t, html, "data-run", chapter.File)
		assertUniqueIDs(t, html)
		assert.NotRegexp(t, `(?i)drag\sthe|press\s<strong>|measures\s(it|them)\son\syour`, html, chapter.File)
		assert.Equal(t, strings.Count(html, `class="result"`), strings.Count(html, "A saved run."), chapter.File)
		if chapter.Number > 0 {
			assert.Contains(t, html, fmt.Sprint("<code>downhill learn run ", chapter.Number))
			assert.Contains(t, html, fmt.Sprint("result of experiment ", chapter.Number))
		}
		for _, link := range regexp.MustCompile(`<(\w+) [^>]*(?:src|href)="([^"]*)"`).FindAllStringSubmatch(html, -1) {
			outward := link[1] == "a" && strings.HasPrefix(link[2], "https:")
			if !outward && !strings.HasPrefix(link[2], "#") && !strings.HasPrefix(link[2], "data:") {
				file, heading, _ := strings.Cut(link[2], "#")
				target, err := os.ReadFile(filepath.Join(dir, file))
				require.NoError(t, err, chapter.File)
				assert.True(t, heading == "" || strings.Contains(string(target), `id="`+heading+`"`), "%s links to %s", chapter.File, link[2])
			}
		}
	}
	assert.Contains(t, readPage(t, dir, chapters[0]), "the gun is at (100, 60)")
	assert.Contains(t, readPage(t, dir, chapters[1]), "hand     (3, 0) → (5, 1)  stale: true")
	assert.Contains(t, readPage(t, dir, chapters[7]), "· · · · ■ ■  power")
	assert.Regexp(t, "<code>go run ./cells/flags</code>.* It takes <code>-size</code> <code>-packing</code>", readPage(t, dir, chapters[5]))
}

// earlierExport returns a folder that passes for one, and a check that it is as it was.
func earlierExport(t *testing.T) (dir string, assertUntouched func()) {
	t.Helper()
	dir = t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, exportMark), nil, 0o644))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "index.html"), []byte("earlier"), 0o644))
	return dir, func() {
		t.Helper()
		entries, err := os.ReadDir(dir)
		require.NoError(t, err)
		assert.Len(t, entries, 2)
		assert.Equal(t, "earlier", readPage(t, dir, book.Chapters()[0]))
	}
}

func TestExportWithoutGoFailsAndWritesNothing(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	dir, assertUntouched := earlierExport(t)
	for _, to := range []string{dir, filepath.Join(dir, "new")} {
		_, err := export(t.Context(), to, quietly, given)
		assert.ErrorIs(t, err, scratch.ErrNoGo)
	}
	assertUntouched()
}

func TestExportThatFailsHalfwayLeavesTheEarlierOne(t *testing.T) {
	needGo(t)
	dir, assertUntouched := earlierExport(t)
	_, err := export(t.Context(), dir, quietly, func(experiment.Experiment) (report.Report, error) {
		return report.Report{}, errors.New("interrupted")
	})
	require.ErrorContains(t, err, "interrupted")
	assertUntouched()
}

func TestExportRefusesAFolderOfOtherFiles(t *testing.T) {
	dir, _ := earlierExport(t)
	require.NoError(t, os.Remove(filepath.Join(dir, exportMark)))
	_, err := export(t.Context(), dir, quietly, given)
	assert.ErrorContains(t, err, "holds other files")
}

func TestHighlightingColoursCodeAndEscapesIt(t *testing.T) {
	html, err := highlight("for format := len(\"<b>//\") + 1 // if\n")
	require.NoError(t, err)
	assert.EqualValues(t, `<span class="k">for</span> format := <span class="nb">len</span>(<span class="s">&#34;&lt;b&gt;//&#34;</span>) + `+
		`<span class="m">1</span> <span class="c">// if</span>`+"\n", html)
}
