package main

import (
	"errors"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/downhill/downhill/book"
	"github.com/downhill/downhill/exercises"
	"github.com/downhill/downhill/internal/learn/report"
	"github.com/downhill/downhill/internal/learn/workspace"
)

func newLearnCommand() *cobra.Command {
	learn := &cobra.Command{
		Use:   "learn",
		Short: "Learn transform propagation from a short book with exercises",
		Long: `A short book on how a scene graph keeps its transforms fresh: ten chapters,
seven exercises, and experiments that measure this machine. It works offline.
Checking an exercise or running a cell needs Go on PATH.`,
		Example: `  downhill learn serve           the book as a notebook, in your browser

  downhill learn init my-book    or in a terminal, with your own editor
  cd my-book
  downhill learn read 1
  downhill learn watch`,
		// Without these, a mistyped subcommand would print the help and succeed.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	learn.AddCommand(newLearnList(), newLearnRead(), newLearnInit(), newLearnCheck(), newLearnHint(),
		newLearnSolution(), newLearnWatch(), newLearnRun(), newLearnServe(), newLearnExport())
	return learn
}

func newLearnList() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the chapters and exercises, with your progress", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			out, all := cmd.OutOrStdout(), exercises.All()
			w, _ := workspace.Find(".") // Outside a workspace there is just no progress to show.
			table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
			for _, chapter := range book.Chapters()[1:] {
				exercise := "no exercise"
				if chapter.Number <= len(all) {
					e := all[chapter.Number-1]
					exercise = e.Path()
					if w != nil {
						exercise += "\t" + string(w.Status(e))
					}
				}
				fmt.Fprintf(table, "%2d\t%s\t%s\n", chapter.Number, chapter.Title, exercise)
			}
			if w == nil {
				fmt.Fprintln(table, "\nStart with \"downhill learn serve\", or with \"downhill learn init DIR\".")
			} else {
				fmt.Fprintln(table)
				defer w.PrintNext(out)
			}
			return table.Flush()
		},
	}
}

func newLearnRead() *cobra.Command {
	return &cobra.Command{
		Use: "read [N]", Short: "Print chapter N, or the introduction", Args: arguments(0, 1),
		Example: "  downhill learn read 4 | less",
		RunE: func(cmd *cobra.Command, args []string) error {
			chapter, err := book.Find(append(args, "0")[0])
			if err == nil {
				chapter.Print(cmd.OutOrStdout())
			}
			return err
		},
	}
}

func newLearnInit() *cobra.Command {
	return &cobra.Command{
		Use: "init DIR", Short: "Write the exercises to a folder, keeping existing files", Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			w, written, err := workspace.Init(args[0])
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			switch len(written) {
			case 0:
				fmt.Fprintln(out, "Every file is there already; none was changed.")
			case 1:
				fmt.Fprintf(out, "Wrote %s; no other file was changed.\n", written[0])
			default:
				fmt.Fprintf(out, "Wrote %d files; none that was there was changed.\n", len(written))
			}
			fmt.Fprintf(out, "\nGo to %s and run one of:\n\n", report.Plain(w.Dir()))
			fmt.Fprintln(out, "  downhill learn read 1    the first chapter\n  downhill learn watch     check each file as you save it\n  downhill learn serve     both, in a browser")
			return nil
		},
	}
}

// chooseExercise returns the exercise that was named, or else the learner's next one.
func chooseExercise(w *workspace.Workspace, args []string) (exercises.Exercise, error) {
	if len(args) > 0 {
		return exercises.Find(args[0])
	}
	if w != nil {
		if next, ok := w.Next(); ok {
			return next, nil
		}
	}
	return exercises.Exercise{}, fmt.Errorf("no exercise is under way: name one, from 1 to %d", len(exercises.All()))
}

func newLearnCheck() *cobra.Command {
	return &cobra.Command{
		Use: "check [N]", Short: "Test your answer to exercise N, or to the next unsolved one", Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			w, err := workspace.Find(".")
			if err != nil {
				return err
			}
			e, err := chooseExercise(w, args)
			if err != nil {
				return err
			}
			progress, done := learnProgress(cmd)
			progress(0, 1, "checking "+e.Path())
			verdict, err := w.Check(cmd.Context(), e, workspace.StepLimit)
			done()
			if err != nil {
				return err
			}
			verdict.Print(cmd.OutOrStdout())
			if !verdict.Passed() {
				return fmt.Errorf(`exercise %d is not solved yet; "downhill learn hint %[1]d" gives a hint`, e.Number)
			}
			w.PrintNext(cmd.OutOrStdout())
			return nil
		},
	}
}

func newLearnHint() *cobra.Command {
	return &cobra.Command{
		Use: "hint [N]", Short: "Show one more hint for exercise N", Args: arguments(0, 1),
		Long: "Shows one more hint each time. Outside an exercise folder, where no count is kept, it shows them all.",
		RunE: func(cmd *cobra.Command, args []string) error {
			w, err := workspace.Find(".")
			if err != nil && !errors.Is(err, workspace.ErrNotFound) {
				return err
			}
			e, err := chooseExercise(w, args)
			if err != nil {
				return err
			}
			hints := e.Hints
			if w != nil {
				hints, err = w.Hint(e)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%s\n\n", report.Wrap("", e.Question))
			workspace.PrintHints(cmd.OutOrStdout(), e, hints)
			return err
		},
	}
}

func newLearnSolution() *cobra.Command {
	return &cobra.Command{
		Use: "solution N", Short: "Print the reference solution of exercise N", Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			e, err := exercises.Find(args[0])
			if err == nil {
				fmt.Fprint(cmd.OutOrStdout(), e.Solution())
			}
			return err
		},
	}
}

func newLearnWatch() *cobra.Command {
	return &cobra.Command{
		Use: "watch", Short: "Check each exercise whenever you save it", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			w, err := workspace.Find(".")
			if err == nil {
				w.Watch(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
			}
			return err
		},
	}
}
