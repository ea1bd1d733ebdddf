// Package scratch compiles a learner's code in a temporary module and runs it
// within limits of time, memory and output. The limits catch mistakes; they are
// no sandbox, and the code has all the rights of the user.
package scratch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/downhill/downhill/exercises"
)

// MaxSource is the size of the largest file that a learner may hand in.
const MaxSource = 1 << 20

// The first build on a machine also compiles part of the standard library.
const buildLimit = 3 * time.Minute

const startWatchdog = `package main

import "` + exercises.Module + `/watchdog"

func init() { watchdog.Start() }
`

// ErrNoGo means that the Go toolchain is not installed.
var ErrNoGo = errors.New("the go command is not on PATH: install Go 1.24 or later to compile exercises and cells")

// CompileError is the compiler's complaint about the code.
type CompileError struct{ Output string }

func (e *CompileError) Error() string { return e.Output }

// Program is a compiled program. Close removes it.
type Program struct{ dir string }

// Build compiles the main package in the folder named main, from files given by
// their slash-separated paths. They can import the standard library and the
// exercises' kit; nothing is downloaded.
func Build(ctx context.Context, files map[string]string, main string) (*Program, error) {
	goCommand, err := exec.LookPath("go")
	if err != nil {
		return nil, ErrNoGo
	}
	dir, err := os.MkdirTemp("", "downhill-learn-")
	if err != nil {
		return nil, err
	}
	p := &Program{dir: dir}
	added := map[string]string{"go.mod": exercises.GoMod, path.Join(main, "start_watchdog.go"): startWatchdog}
	err = errors.Join(p.write(exercises.Sources("scene", "judge", "watchdog")), p.write(files), p.write(added))
	if err == nil {
		err = p.compile(ctx, goCommand, main)
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Close removes the program and its sources.
func (p *Program) Close() { _ = os.RemoveAll(p.dir) }

// Path returns the path of a file in the folder in which the program runs.
func (p *Program) Path(name string) string { return filepath.Join(p.dir, filepath.FromSlash(name)) }

// The suffix is needed on Windows and harmless elsewhere.
func (p *Program) executable() string { return p.Path("program.exe") }

func (p *Program) write(files map[string]string) error {
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(p.Path(name)), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(p.Path(name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

var packageHeading = regexp.MustCompile(`(?m)^# .*\n`)

func (p *Program) compile(ctx context.Context, goCommand, main string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, buildLimit, fmt.Errorf("compiling took more than %v", buildLimit))
	defer cancel()
	cmd := command(ctx, p.dir, goCommand, "build", "-ldflags=-s -w", "-o", p.executable(), "./"+main)
	// The user's settings for other projects must not reach the network or another platform.
	cmd.Env = append(cmd.Environ(), "GO111MODULE=on", "GOFLAGS=-buildvcs=false", "GOWORK=off", "GOPROXY=off",
		"GOTOOLCHAIN=local", "CGO_ENABLED=0", "GOOS=", "GOARCH=", "GOTMPDIR="+p.dir)
	output, err := cmd.CombinedOutput()
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.As(err, &exit):
		text := packageHeading.ReplaceAllString(p.relative(string(output)), "")
		if before, _, found := strings.Cut(text, "no required module provides package"); found {
			text = before + "only the standard library and " + exercises.Module + "/scene can be imported here"
		}
		return &CompileError{Output: strings.TrimSpace(text)}
	default:
		return err
	}
}

// relative takes the temporary folder out of the paths in a message.
func (p *Program) relative(text string) string {
	return strings.ReplaceAll(text, filepath.ToSlash(p.dir)+"/", "")
}
