// Command downhill loads drawings and figures into a scene graph, measures the engine
// and runs the book's exercises. Run "downhill help" for the commands.
package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/downhill/downhill/internal/learn/report"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A command gets a moment to clean up, but may be waiting for input or deep in one long step.
	context.AfterFunc(ctx, func() {
		stop()
		time.Sleep(time.Second)
		os.Exit(interrupted(os.Stderr))
	})
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// interrupted says so, and returns the exit status by which shells know it.
func interrupted(stderr io.Writer) int {
	_, _ = fmt.Fprintln(stderr, "downhill: interrupted")
	return 130
}

// run executes one command line and returns the exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	watched := &watchedWriter{to: stdout}
	if !report.IsTerminal(stdout) {
		stdout = watched
	}
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := execute(ctx, root)
	err = cmp.Or(err, watched.err)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return interrupted(stderr)
	default:
		_, _ = fmt.Fprintln(stderr, "downhill:", report.Plain(err.Error()))
		return 1
	}
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "downhill",
		Short:         "A 2D scene graph that keeps world transforms fresh, fast",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.CompletionOptions.HiddenDefaultCmd = true
	root.SetFlagErrorFunc(explainFlagError)
	root.AddCommand(
		newAnimateCommand(),
		newCrossoverCommand(),
		newScenarioCommand(),
		newWorldCommand(),
		newRenderCommand(),
		newPickCommand(),
		newPoseCommand(),
		newLearnCommand(),
	)
	return root
}
