package notebook

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/book"
	"github.com/downhill/downhill/internal/lab/testenv"
	"github.com/downhill/downhill/internal/learn/workspace"
)

func needGo(t *testing.T) {
	t.Helper()
	if testing.Short() || runtime.GOOS == "js" {
		t.Skip("compiles and runs programs")
	}
	testenv.Program(t, "go")
}

// start serves a new workspace until the test ends.
func start(t *testing.T, cellTime time.Duration) *Server {
	t.Helper()
	if runtime.GOOS == "js" {
		t.Skip("needs a network")
	}
	w, _, err := workspace.Init(t.TempDir())
	require.NoError(t, err)
	s, err := Listen(w, 0)
	require.NoError(t, err)
	s.cellTime = cellTime
	ended := make(chan error)
	go func() { ended <- s.Serve(t.Context()) }()
	t.Cleanup(func() { assert.NoError(t, <-ended) })
	return s
}

func newRequest(t *testing.T, method, address, body string) *http.Request {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	require.NoError(t, err)
	return r
}

func do(t *testing.T, r *http.Request) (status int, body string) {
	t.Helper()
	response, err := http.DefaultClient.Do(r)
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(data)
}

func jsonOf(t *testing.T, fields map[string]string) string {
	t.Helper()
	data, err := json.Marshal(fields)
	require.NoError(t, err)
	return string(data)
}

func cellRequest(t *testing.T, s *Server, body string) *http.Request {
	t.Helper()
	source := "package main\nimport \"fmt\"\nvar _ = fmt.Sprint\nfunc main() {\n" + body + "\n}\n"
	return newRequest(t, http.MethodPost, s.URL()+"api/cell", jsonOf(t, map[string]string{"source": source}))
}

// outcome returns the last event of a run, with all the output in it.
func outcome(t *testing.T, r *http.Request) event {
	t.Helper()
	status, body := do(t, r)
	require.Equal(t, http.StatusOK, status, body)
	var last event
	for line := range strings.Lines(body) {
		var e event
		require.NoError(t, json.Unmarshal([]byte(line), &e))
		e.Output = last.Output + e.Output
		last = e
	}
	return last
}

func TestOnlyTheNotebooksOwnPagesAreAnswered(t *testing.T) {
	s := start(t, CellTime)
	own, err := url.Parse(s.URL())
	require.NoError(t, err)
	require.Equal(t, "127.0.0.1", own.Hostname())
	saved := func() string {
		revision, err := s.workspace.Read(s.documents["hello"])
		require.NoError(t, err)
		return revision.Text
	}
	edit := jsonOf(t, map[string]string{"text": "edited", "version": workspace.Version(s.documents["hello"].Original)})
	routes := [][2]string{{"GET", ""}, {"GET", "assets/book.css"}, {"POST", "api/cell"}, {"PUT", "api/document/hello"}, {"POST", "api/document/hello/copies"}, {"GET", "api/progress"}}

	for name, spoil := range map[string]func(*http.Request){
		"no token":       func(r *http.Request) { r.URL.Path = strings.TrimPrefix(r.URL.Path, "/"+s.token) },
		"wrong token":    func(r *http.Request) { r.URL.Path = strings.Replace(r.URL.Path, s.token, strings.ToLower(s.token), 1) },
		"foreign Host":   func(r *http.Request) { r.Host = "other.example:" + own.Port() },
		"foreign Origin": func(r *http.Request) { r.Header.Set("Origin", "http://other.example") },
		"another port":   func(r *http.Request) { r.Header.Set("Origin", "http://127.0.0.1:1") },
		"opaque Origin":  func(r *http.Request) { r.Header.Set("Origin", "null") },
	} {
		for _, route := range routes {
			r := newRequest(t, route[0], s.URL()+route[1], edit)
			spoil(r)
			status, body := do(t, r)
			assert.Equal(t, http.StatusForbidden, status, "%s: %v", name, route)
			assert.NotContains(t, body, s.token)
		}
	}
	assert.Equal(t, book.Cells()["hello"], saved())

	r := newRequest(t, http.MethodPut, s.URL()+"api/document/hello", edit)
	r.Host = "localhost:" + own.Port()
	r.Header.Set("Origin", "http://"+r.Host)
	status, _ := do(t, r)
	assert.Equal(t, http.StatusOK, status)
	assert.Equal(t, "edited", saved())
}

func assertUniqueIDs(t *testing.T, html string) {
	t.Helper()
	ids := regexp.MustCompile(` id="[^"]*"`).FindAllString(html, -1)
	slices.Sort(ids)
	assert.Equal(t, slices.Compact(slices.Clone(ids)), ids)
}

func TestFolderGetsTheSamePortAgainUnlessItIsTaken(t *testing.T) {
	if runtime.GOOS == "js" {
		t.Skip("needs a network")
	}
	folder := t.TempDir()
	first, err := listen(0, folder)
	require.NoError(t, err)
	second, err := listen(0, folder)
	require.NoError(t, err)
	assert.NotEqual(t, first.Addr(), second.Addr())
	require.NoError(t, errors.Join(first.Close(), second.Close()))

	again, err := listen(0, folder)
	require.NoError(t, err)
	assert.Equal(t, first.Addr(), again.Addr())
	assert.NoError(t, again.Close())
}

func TestEveryChapterIsServed(t *testing.T) {
	s := start(t, CellTime)
	for _, chapter := range book.Chapters() {
		status, body := do(t, newRequest(t, http.MethodGet, s.URL()+pageName(chapter.File), ""))
		assert.Equal(t, http.StatusOK, status, body)
		assert.Contains(t, body, `data-run="api/cell"`, chapter.File)
		assert.NotContains(t, body, `.md"`, chapter.File)
		assertUniqueIDs(t, body)
	}
	status, _ := do(t, newRequest(t, http.MethodGet, strings.TrimSuffix(s.URL(), "/"), ""))
	assert.Equal(t, http.StatusOK, status)
}

func TestSavedCodeStaysTextInThePage(t *testing.T) {
	s := start(t, CellTime)
	require.NoError(t, os.WriteFile(filepath.Join(s.workspace.Dir(), "01_arm", "arm.go"), []byte("</textarea><script>1</script>"), 0o644))
	require.NoError(t, s.workspace.KeepCopy(s.documents["01_arm"], "</pre><script>2</script>"))
	_, body := do(t, newRequest(t, http.MethodGet, s.URL()+"01-arm.html", ""))
	assert.Contains(t, body, "&lt;/textarea&gt;&lt;script&gt;")
	assert.Contains(t, body, "&lt;/pre&gt;&lt;script&gt;")
}

func TestBadRequestsNameTheCause(t *testing.T) {
	s := start(t, CellTime)
	for _, c := range []struct {
		method, path, body, cause string
		status                    int
	}{
		{"PUT", "api/document/go.mod", "{}", "no cell or exercise", http.StatusNotFound},
		{"PUT", "api/document/hello", `{"text": "x", "version": "old"}`, "has changed on disk", http.StatusConflict},
		{"POST", "api/document/go.mod/copies", "{}", "no cell or exercise", http.StatusNotFound},
		{"POST", "api/cell", "{", "unexpected EOF", http.StatusBadRequest},
		{"POST", "api/cell", `{"source": "` + strings.Repeat("x", 1<<20) + `"}`, "limit of 1024 KiB", http.StatusRequestEntityTooLarge},
		{"POST", "api/experiment/5", `{"size": 1000000000}`, "size 1000000000 is not between", http.StatusBadRequest},
		{"POST", "api/experiment/11", "{}", "numbered 1 to 10", http.StatusNotFound},
		{"POST", "api/check/8", "{}", "numbered 1 to 7", http.StatusNotFound},
	} {
		status, body := do(t, newRequest(t, c.method, s.URL()+c.path, c.body))
		assert.Equal(t, c.status, status, c.path)
		assert.Contains(t, body, c.cause)
	}
}

func TestCellsAreLimitedInTimeAndOutput(t *testing.T) {
	needGo(t)
	end := outcome(t, cellRequest(t, start(t, 200*time.Millisecond), "for {}"))
	assert.Equal(t, event{Outcome: "failed", Status: "stopped: still running after 200ms"}, end)

	s := start(t, time.Minute)
	end = outcome(t, cellRequest(t, s, `for { fmt.Println("1234567") }`))
	assert.Equal(t, "stopped: more than 64 KiB of output", end.Status)
	assert.Len(t, end.Output, CellOutput)

	end = outcome(t, cellRequest(t, s, "select {}"))
	assert.Equal(t, event{Outcome: "failed", Status: "a deadlock at main.go:5: every goroutine is waiting, so none can wake another"}, end)

	end = outcome(t, cellRequest(t, s, "x := 1"))
	assert.Equal(t, "does not compile", end.Status)
	assert.Contains(t, end.Output, "main.go:5:1: declared and not used: x")
}

func TestClosingTheRequestStopsTheCell(t *testing.T) {
	needGo(t)
	s := start(t, time.Hour)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	response, err := http.DefaultClient.Do(cellRequest(t, s, `fmt.Println("begun"); for {}`).WithContext(ctx))
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	var e event
	for events := json.NewDecoder(response.Body); e.Output != "begun\n"; {
		require.NoError(t, events.Decode(&e))
	}
	cancel()
	// One thing runs at a time, so this is answered only once the loop is gone.
	assert.Equal(t, "next\n", outcome(t, cellRequest(t, s, `fmt.Println("next")`)).Output)
}

func TestPlotLinesBecomeAChartAndOthersStayText(t *testing.T) {
	needGo(t)
	end := outcome(t, cellRequest(t, start(t, time.Minute), "fmt.Print(`plot \"<i>\" 1 2\nplot \"a\" 1 NaN\nplot twist\n`)"))
	assert.Equal(t, "plot twist\n", end.Output)
	assert.Contains(t, end.HTML, "not drawn: y is NaN")
	assert.Contains(t, end.HTML, `<img class="chart" src="data:image/svg`)
	assert.NotContains(t, end.HTML, "<i>")
}
