package scratch_test

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/lab/testenv"
	"github.com/downhill/downhill/internal/learn/scratch"
)

const unruly = `package main

import (
	"fmt"
	"os"
)

func main() {
	fmt.Print("started\n")
	var hoard [][]byte
	for {
		switch os.Args[1] {
		case "end":
			fmt.Print("no newline")
			return
		case "panic":
			panic("oh")
		case "print":
			fmt.Print("and on ")
		case "hoard":
			hoard = append(hoard, make([]byte, 64<<20))
		}
	}
}
`

func build(t *testing.T, source string) (*scratch.Program, error) {
	t.Helper()
	if testing.Short() || runtime.GOOS == "js" {
		t.Skip("compiles and runs programs")
	}
	testenv.Program(t, "go")
	return scratch.Build(t.Context(), map[string]string{"cell/main.go": source}, "cell")
}

func TestRunEndsEveryKindOfRunaway(t *testing.T) {
	// What the user has set for other projects must not matter.
	t.Setenv("GOOS", "plan9")
	t.Setenv("GOFLAGS", "-mod=vendor")
	program, err := build(t, unruly)
	require.NoError(t, err)
	run := func(mode string, limit time.Duration) (output string, err error) {
		err = program.Run(t.Context(), scratch.Limits{Time: limit, Output: 2 << 10}, func(text string) { output += text }, mode)
		return output, err
	}

	output, err := run("end", time.Minute)
	require.NoError(t, err)
	assert.Equal(t, "started\nno newline\n", output)

	output, err = run("panic", time.Minute)
	assert.EqualError(t, err, "exit status 2")
	assert.Contains(t, output, "\tcell/main.go:17")

	_, err = run("spin", 200*time.Millisecond)
	assert.EqualError(t, err, "stopped: still running after 200ms")

	output, err = run("print", time.Minute)
	assert.EqualError(t, err, "stopped: more than 2 KiB of output")
	assert.Len(t, strings.TrimSuffix(output, "\n"), 2<<10)

	output, err = run("hoard", time.Minute)
	assert.Error(t, err)
	assert.Contains(t, output, "memory")

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err = program.Run(ctx, scratch.Limits{Time: time.Minute, Output: 100}, func(string) { cancel() }, "spin")
	assert.ErrorIs(t, err, context.Canceled)

	program.Close()
	assert.NoDirExists(t, program.Path("."))
}

func TestImportOfAnotherModuleIsRefusedWithWhatIsAllowed(t *testing.T) {
	_, err := build(t, "package main\nimport _ \"example.com/other\"\nfunc main() {}\n")
	var complaint *scratch.CompileError
	require.ErrorAs(t, err, &complaint)
	assert.Regexp(t, `^cell.main.go:2:8: only the standard library and .*/scene can be imported`, complaint.Output)
}

func TestMissingGoIsNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := scratch.Build(t.Context(), nil, "cell")
	assert.ErrorIs(t, err, scratch.ErrNoGo)
}

func ExampleBuild() {
	_, err := scratch.Build(context.Background(), map[string]string{"cell/main.go": "not Go"}, "cell")
	fmt.Println("compiles:", err == nil)
	// Output: compiles: false
}
