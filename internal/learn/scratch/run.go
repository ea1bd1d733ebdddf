package scratch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"time"
)

// Limits bound one run.
type Limits struct {
	Time   time.Duration
	Output int // bytes, of standard output and standard error together
	// Drain lets a program go on past Output, and discards the rest, where it
	// would otherwise be stopped.
	Drain bool
}

// ExitError says how a program ended, when it did not end well.
type ExitError struct{ Reason string }

func (e *ExitError) Error() string { return e.Reason }

// Run runs the program, and passes what it prints to onOutput in whole lines.
// The error is an *ExitError if the program failed or met a limit.
func (p *Program) Run(ctx context.Context, limits Limits, onOutput func(text string), args ...string) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, limits.Time,
		&ExitError{fmt.Sprintf("stopped: still running after %v", limits.Time)})
	defer cancel()

	out := &lineWriter{room: limits.Output, emit: func(text string) { onOutput(p.relative(text)) }}
	out.overflow = func() {
		if limits.Drain {
			onOutput("… and more\n")
		} else {
			stop(&ExitError{fmt.Sprintf("stopped: more than %d KiB of output", limits.Output>>10)})
		}
	}
	cmd := command(ctx, p.dir, p.executable(), args...)
	cmd.Stdout, cmd.Stderr = out, out
	err := cmd.Run()
	if cmd.Process != nil {
		_ = cmd.Cancel() // What it started in the background ends with it.
	}
	out.flush()

	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.As(err, &exit):
		return &ExitError{exit.Error()}
	case errors.Is(err, exec.ErrWaitDelay):
		return nil
	default:
		return err
	}
}

func command(ctx context.Context, dir, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = dir
	cmd.WaitDelay = time.Second
	cancelWithChildren(cmd)
	return cmd
}

// lineWriter emits whole lines until it has no more room.
type lineWriter struct {
	room     int
	full     bool
	pending  []byte
	emit     func(text string)
	overflow func()
}

func (w *lineWriter) Write(data []byte) (int, error) {
	if w.full {
		return len(data), nil
	}
	kept := data[:min(len(data), w.room)]
	w.room -= len(kept)
	w.pending = append(w.pending, kept...)
	if end := bytes.LastIndexByte(w.pending, '\n') + 1; end > 0 {
		w.emit(string(w.pending[:end]))
		w.pending = w.pending[end:]
	}
	if len(kept) < len(data) {
		w.full = true
		w.flush()
		w.overflow()
	}
	return len(data), nil
}

func (w *lineWriter) flush() {
	if len(w.pending) > 0 {
		w.emit(string(w.pending) + "\n")
		w.pending = nil
	}
}
