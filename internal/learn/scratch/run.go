package scratch

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/downhill/downhill/exercises/watchdog"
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
type ExitError struct {
	Reason string
	Advice string // what to look for in the code; may be empty
}

func (e *ExitError) Error() string { return e.Reason }

// Run runs the program, and passes what it prints to onOutput in whole lines.
// The error is an *ExitError if the program failed or met a limit. It stands in
// for the runtime's trace of a fatal error, which is not passed on.
func (p *Program) Run(ctx context.Context, limits Limits, onOutput func(text string), args ...string) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, limits.Time,
		&ExitError{Reason: fmt.Sprintf("stopped: still running after %v", limits.Time)})
	defer cancel()

	out := &lineWriter{room: limits.Output, emit: func(text string) { onOutput(p.relative(text)) }}
	out.overflow = func() {
		if limits.Drain {
			onOutput("… and more\n")
		} else {
			stop(&ExitError{Reason: fmt.Sprintf("stopped: more than %d KiB of output", limits.Output>>10)})
		}
	}
	filter := &crashFilter{out: out}
	cmd := p.command(ctx, p.executable(), args...)
	cmd.Env = append(cmd.Env, "GOTRACEBACK=single")
	cmd.Stdout, cmd.Stderr = filter, filter
	err := p.runGuarded(ctx, cmd)
	exit, failed := errors.AsType[*exec.ExitError](err)
	crash := filter.finish(failed && exit.ExitCode() == crashStatus, p.relative)
	out.flush()

	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case crash != nil:
		return crash
	case failed:
		return &ExitError{Reason: exit.Error()}
	case errors.Is(err, exec.ErrWaitDelay):
		return nil
	default:
		return err
	}
}

// runGuarded runs cmd beside a guard, which kills it if this process dies first.
func (p *Program) runGuarded(ctx context.Context, cmd *exec.Cmd) error {
	input, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("cannot start a program in the temporary folder; set TMPDIR (TMP on Windows) to another: %w", err)
	}
	defer func() { _ = cmd.Cancel() }() // What it started in the background ends with it.

	guard := p.command(ctx, p.executable())
	guard.Env = append(guard.Env, fmt.Sprint(watchdog.GuardVariable, "=", cmd.Process.Pid))
	// The pipe stays open until guard.Wait.
	_, err = guard.StdinPipe()
	if err == nil {
		err = guard.Start()
	}
	if err != nil {
		_, _ = cmd.Cancel(), cmd.Wait()
		return fmt.Errorf("cannot start the program's guard: %w", err)
	}
	defer func() { _, _ = guard.Process.Kill(), guard.Wait() }()
	// The watchdog waits for this byte. If it cannot be sent, the program has ended, and Wait says how.
	_, _ = input.Write([]byte{'\n'})
	_ = input.Close()
	return cmd.Wait()
}

// command prepares a command that runs in the program's folder.
func (p *Program) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = p.dir
	temp := filepath.Dir(p.dir)
	cmd.Env = append(cmd.Environ(), "TMPDIR="+temp, "TMP="+temp)
	cmd.WaitDelay = time.Second
	cancelWithChildren(cmd)
	return cmd
}
