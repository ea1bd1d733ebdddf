package browsertest

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/base/output"
	"github.com/downhill/downhill/internal/lab/testenv"
	"github.com/downhill/downhill/internal/learn/browsertest/chromium"
	"github.com/downhill/downhill/internal/learn/notebook"
	"github.com/downhill/downhill/internal/learn/workspace"
)

func TestMain(m *testing.M) { chromium.Main(m) }

// learner has a new exercise folder, a notebook that serves it, and a browser.
type learner struct {
	*testing.T
	workspace  *workspace.Workspace
	browser    context.Context
	address    string
	stopServer func()
}

func newLearner(t *testing.T) *learner {
	t.Helper()
	testenv.Program(t, "go")
	t.Parallel()
	w, _, err := workspace.Init(t.TempDir())
	require.NoError(t, err)
	l := &learner{T: t, workspace: w, browser: chromium.Start(t)}
	l.startServer()
	return l
}

func (l *learner) startServer() {
	l.Helper()
	server, err := notebook.Listen(l.workspace, 0)
	require.NoError(l, err)
	ctx, cancel := context.WithCancel(l.Context())
	ended := make(chan error)
	go func() { ended <- server.Serve(ctx) }()
	l.address = server.URL()
	l.stopServer = sync.OnceFunc(func() {
		cancel()
		assert.NoError(l, <-ended)
	})
	l.Cleanup(l.stopServer)
}

func (l *learner) path(name string) string { return filepath.Join(l.workspace.Dir(), name) }

// write changes a file as another editor would.
func (l *learner) write(name, text string) {
	l.Helper()
	// In one step, or the page might read half of it.
	require.NoError(l, output.Write(l.path(name), []byte(text)))
}

func (l *learner) read(name string) string {
	l.Helper()
	data, err := os.ReadFile(l.path(name))
	require.NoError(l, err)
	return string(data)
}

// awaitFile waits until a file of the learner's holds some text.
func (l *learner) awaitFile(name, text string) {
	l.Helper()
	require.Eventually(l, func() bool {
		data, _ := os.ReadFile(l.path(name))
		return strings.Contains(string(data), text)
	}, waitLimit, waitInterval, "%s should hold %q", name, text)
}

// copies returns the texts of the copies that the notebook has kept of a document.
func (l *learner) copies(name string) []string {
	var texts []string
	for _, c := range l.workspace.Copies(workspace.Document{Name: name}) {
		texts = append(texts, c.Text)
	}
	return texts
}
