package scratch_test

import (
	"context"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/lab/testenv"
	"github.com/downhill/downhill/internal/learn/scratch"
)

const runaway = `package main

import (
	"fmt"
	"os"
	"time"
)

func deeper(n int) int { return deeper(n+1) + 1 }

// A variable is set before main and any init run, and must be watched all the same.
var _ = func() int {
	fmt.Print("started\n")
	var hoard [][]byte
	if os.Args[1] == "hoard" {
		time.Sleep(time.Second) // The watchdog pauses, and has to wake again.
	}
	for {
		switch os.Args[1] {
		case "end":
			fmt.Print("no newline")
			return 0
		case "panic":
			panic("oh")
		case "print":
			fmt.Print("and on ")
		case "hoard":
			hoard = append(hoard, make([]byte, 64<<20))
		case "deadlock":
			fmt.Print("waiting")
			<-make(chan int)
		case "recurse":
			deeper(0)
		case "spawn":
			go func() { select {} }()
		case "wait":
			<-time.After(100 * time.Millisecond)
			fmt.Println("fatal error: only words")
			return 0
		case "interrupt":
			fmt.Print("no newline")
			panic("oh")
		}
	}
}()

func main() {}
`

func needGo(t *testing.T) {
	t.Helper()
	if testing.Short() || runtime.GOOS == "js" {
		t.Skip("compiles and runs programs")
	}
	testenv.Program(t, "go")
}

func build(t *testing.T, source string) (*scratch.Program, error) {
	t.Helper()
	needGo(t)
	return scratch.Build(t.Context(), map[string]string{"cell/main.go": source}, "cell")
}

func TestRunEndsEveryKindOfRunaway(t *testing.T) {
	program, err := build(t, runaway)
	require.NoError(t, err)
	run := func(mode string, limit time.Duration) (output string, err error) {
		err = program.Run(t.Context(), scratch.Limits{Time: limit, Output: 2 << 10}, func(text string) { output += text }, mode)
		return output, err
	}

	output, err := run("end", time.Minute)
	require.NoError(t, err)
	assert.Equal(t, "started\nno newline\n", output)

	output, err = run("wait", time.Minute)
	require.NoError(t, err, "waiting for a timer is no deadlock")
	assert.Equal(t, "started\nfatal error: only words\n", output)

	output, err = run("panic", time.Minute)
	assert.EqualError(t, err, "a panic at cell/main.go:24: oh")
	assert.Contains(t, output, "\tcell/main.go:24")

	output, err = run("interrupt", time.Minute)
	assert.EqualError(t, err, "a panic at cell/main.go:42: oh")
	assert.Contains(t, output, "no newline\npanic: oh\n")

	output, err = run("deadlock", time.Minute)
	assert.EqualError(t, err, "a deadlock at cell/main.go:31: every goroutine is waiting, so none can wake another")
	assert.Equal(t, "started\nwaiting\n", output)

	output, err = run("recurse", time.Minute)
	assert.EqualError(t, err, "endless recursion at cell/main.go:9: the calls overflowed the stack")
	assert.Equal(t, "started\n", output)

	_, err = run("spin", 200*time.Millisecond)
	assert.EqualError(t, err, "stopped: still running after 200ms")

	output, err = run("print", time.Minute)
	assert.EqualError(t, err, "stopped: more than 2 KiB of output")
	assert.Len(t, strings.TrimSuffix(output, "\n"), 2<<10)

	_, err = run("hoard", time.Minute)
	assert.EqualError(t, err, "more than 1 GiB of memory is in use")

	_, err = run("spawn", time.Minute)
	assert.EqualError(t, err, "more than 1 GiB of memory is in use")

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err = program.Run(ctx, scratch.Limits{Time: time.Minute, Output: 100}, func(string) { cancel() }, "spin")
	assert.ErrorIs(t, err, context.Canceled)

	program.Close()
	assert.NoDirExists(t, program.Path("."))
}
