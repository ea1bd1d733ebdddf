package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/downhill/downhill/internal/learn/experiment"
	"github.com/downhill/downhill/internal/learn/notebook"
	"github.com/downhill/downhill/internal/learn/report"
	"github.com/downhill/downhill/internal/learn/workspace"
)

// learnProgress reports steps on standard error: in a terminal as a bar,
// which done erases, and elsewhere as a line each.
func learnProgress(cmd *cobra.Command) (progress experiment.Progress, done func()) {
	out := cmd.ErrOrStderr()
	if !report.IsTerminal(out) {
		return func(done, total int, doing string) {
			if total > 1 {
				fmt.Fprintf(out, "[%d/%d] %s\n", done+1, total, doing)
			}
		}, func() {}
	}
	bar := newProgressBar(out, 1)
	return func(done, total int, doing string) {
		bar.ChangeMax(total)
		bar.Describe(doing)
		_ = bar.Set(done)
	}, func() { _ = bar.Finish() }
}

func newLearnRun() *cobra.Command {
	settings := experiment.Defaults()
	cmd := &cobra.Command{
		Use: "run N", Short: "Run the experiment of chapter N on this machine", Args: arguments(1, 1),
		Example: "  downhill learn run 5\n  downhill learn run 5 --packing scattered",
		RunE: func(cmd *cobra.Command, args []string) error {
			x, err := experiment.Find(args[0])
			if err != nil {
				return err
			}
			for _, flag := range []string{"size", "dirty", "packing"} {
				if cmd.Flags().Changed(flag) && !slices.Contains(x.Varies, flag) {
					return fmt.Errorf("experiment %d has no use for --%s", x.Number, flag)
				}
			}
			if !cmd.Flags().Changed("size") {
				settings.Size = x.Defaults.Size
			}
			settings.Packing = cmp.Or(settings.Packing, x.Defaults.Packing)
			progress, done := learnProgress(cmd)
			result, err := x.Run(cmd.Context(), settings, progress)
			done()
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			fmt.Fprintf(out, "%s\n\n", report.PainterFor(out).Bold(fmt.Sprintf("Experiment %d: %s", x.Number, x.Title)))
			result.Print(out)
			if len(x.Varies) > 0 {
				fmt.Fprintf(out, "Vary it with --%s.\n", strings.Join(x.Varies, ", --"))
			}
			return nil
		},
	}
	cmd.Flags().IntVar(&settings.Size, "size", 0, "nodes, from 1000 to 1000000 (default: the experiment's own)")
	cmd.Flags().Float64Var(&settings.Dirty, "dirty", settings.Dirty, "the stale fraction, from 0.0001 to 1")
	cmd.Flags().StringVar(&settings.Packing, "packing", "", "packed, clustered or scattered (default: the experiment's own)")
	return cmd
}

func newLearnServe() *cobra.Command {
	var port uint16
	cmd := &cobra.Command{
		Use: "serve [DIR]", Short: "Serve the book as a notebook, to your own browser only", Args: arguments(0, 1),
		Long: `Serves the book with cells that you can edit and run. Your work is kept in DIR;
without one, in the exercise folder that you are in, or else in a folder of your
user's configuration.

The notebook runs code as you. It listens on loopback only, and the address that
it prints holds a secret token: do not share it.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			w, err := notebookWorkspace(args)
			if err != nil {
				return err
			}
			server, err := notebook.Listen(w, int(port))
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Open the notebook at\n\n  %s\n\nYour work is saved in %s. Ctrl+C stops the server.\n", server.URL(), report.Plain(w.Dir()))
			return server.Serve(cmd.Context())
		},
	}
	cmd.Flags().Uint16Var(&port, "port", 0, "the port to listen on (default: a free one, the same for a folder each time if it can)")
	return cmd
}

func notebookWorkspace(args []string) (*workspace.Workspace, error) {
	if len(args) == 0 {
		if w, err := workspace.Find("."); !errors.Is(err, workspace.ErrNotFound) {
			return w, err
		}
		config, err := os.UserConfigDir()
		if err != nil {
			return nil, fmt.Errorf("name a folder for your work: %w", err)
		}
		args = []string{filepath.Join(config, "downhill", "learn")}
	}
	w, _, err := workspace.Init(args[0])
	return w, err
}

func newLearnExport() *cobra.Command {
	return &cobra.Command{
		Use: "export DIR", Short: "Write the book as static pages, with the results of one run", Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			progress, done := learnProgress(cmd)
			index, err := notebook.Export(cmd.Context(), args[0], progress)
			done()
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), "The book starts at", report.Plain(index))
			}
			return err
		},
	}
}
