package scratch_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/learn/scratch"
)

const hello = "package main\n\nfunc main() { println(\"hello\") }\n"

func TestSettingsForOtherProjectsDoNotMatter(t *testing.T) {
	needGo(t)
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	require.NoError(t, err)
	t.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
	t.Chdir(t.TempDir())
	stored, err := filepath.Abs("env")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(stored, []byte("GOARCH=mips\nGOEXPERIMENT=stored\n"), 0o644))
	require.NoError(t, os.Mkdir("temp", 0o755))
	for name, value := range map[string]string{
		"GOENV": stored, "GOOS": "plan9", "GOFLAGS": "-mod=vendor", "GOEXPERIMENT": "unknown", "GOAMD64": "v9", "TMPDIR": "temp", "TMP": "temp",
	} {
		t.Setenv(name, value)
	}

	program, err := build(t, hello)
	require.NoError(t, err)
	defer program.Close()
	output := ""
	require.NoError(t, program.Run(t.Context(), scratch.Limits{Time: time.Minute, Output: 100}, func(text string) { output += text }))
	assert.Equal(t, "hello\n", output)
}

func TestBrokenSetupIsNotBlamedOnTheCode(t *testing.T) {
	needGo(t)
	for _, c := range []struct{ variable, value, cause string }{
		{"GOCACHE", "off", "cannot build any program here, whatever your code: build cache is disabled by GOCACHE=off"},
		{"GOROOT", filepath.Join(t.TempDir(), "gone"), "cannot find GOROOT"},
		{"TMPDIR", filepath.Join(t.TempDir(), "gone"), "cannot make a temporary folder"},
		{"PATH", t.TempDir(), scratch.ErrNoGo.Error()},
	} {
		t.Run(c.variable, func(t *testing.T) {
			t.Setenv(c.variable, c.value)
			if c.variable == "TMPDIR" {
				t.Setenv("TMP", c.value)
			}
			_, err := scratch.Build(t.Context(), map[string]string{"main.go": hello}, ".")
			assert.ErrorContains(t, err, c.cause)
			assert.NotErrorAs(t, err, new(*scratch.CompileError))
		})
	}
}

func TestComplaintsAreOneSentenceInTheLearnersTerms(t *testing.T) {
	for source, want := range map[string]string{
		"package main\nimport _ \"example.com/other\"\nfunc main() {}\n": `^cell.main.go:2:8: only the standard library and .*/scene can be imported here$`,
		"// Arm.\npackage arm\nfunc main() {}\n":                         `^cell/main.go:2:9: only package main can run, and this is package arm$`,
		"package main\nfunc Main() {}\n":                                 `^function main is undeclared in the main package$`,
		"":                                                               `^cell.main.go:1:1: expected 'package', found 'EOF'$`,
	} {
		_, err := build(t, source)
		var complaint *scratch.CompileError
		require.ErrorAs(t, err, &complaint)
		assert.Regexp(t, want, complaint.Output)
	}
}
