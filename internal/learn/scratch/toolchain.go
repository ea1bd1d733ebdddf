package scratch

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// The first build on a machine also compiles part of the standard library.
const buildLimit = 3 * time.Minute

// ErrNoGo means that the Go toolchain is not installed.
var ErrNoGo = errors.New("the go command is not on PATH: install Go 1.24 or later to compile exercises and cells")

// FindGo returns the path of the go command, or ErrNoGo.
func FindGo() (string, error) {
	path, err := exec.LookPath("go")
	if err != nil {
		return "", ErrNoGo
	}
	return path, nil
}

// goBuildError is what "go build" printed when it failed.
type goBuildError struct{ output string }

func (f *goBuildError) Error() string { return f.output }

// The user's settings for other projects must not reach the network or another
// platform. An empty variable gives the default only because GOENV=off also
// sets aside what "go env -w" has stored.
var buildSettings = []string{
	"GOENV=off", "GO111MODULE=on", "GOFLAGS=-buildvcs=false", "GOWORK=off", "GOPROXY=off", "GOTOOLCHAIN=local", "CGO_ENABLED=0",
	"GOOS=", "GOARCH=", "GOAMD64=", "GOARM64=", "GO386=", "GOARM=", "GOEXPERIMENT=", "GOFIPS140=",
}

// goBuild compiles the package in a folder to the program's executable.
func (p *Program) goBuild(ctx context.Context, goCommand, folder string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, buildLimit, fmt.Errorf("compiling took more than %v", buildLimit))
	defer cancel()
	cmd := p.command(ctx, goCommand, "build", "-ldflags=-s -w", "-o", p.executable(), "./"+folder)
	cmd.Env = append(append(cmd.Env, buildSettings...), "GOTMPDIR="+p.dir)
	// The one stored setting that counts: the default cache may be unusable.
	if cache, err := p.command(ctx, goCommand, "env", "GOCACHE").Output(); err == nil && filepath.IsAbs(string(cache)) {
		cmd.Env = append(cmd.Env, "GOCACHE="+strings.TrimSpace(string(cache)))
	}
	output, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if _, ok := errors.AsType[*exec.ExitError](err); ok {
		return &goBuildError{strings.TrimSpace(p.relative(string(output)))}
	}
	return err
}
