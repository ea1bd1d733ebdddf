package workspace

import (
	"fmt"
	"io"

	"github.com/downhill/downhill/exercises"
	"github.com/downhill/downhill/exercises/judge"
	"github.com/downhill/downhill/internal/learn/report"
)

// Print shows a verdict in a terminal.
func (v Verdict) Print(out io.Writer) {
	paint := report.PainterFor(out)
	fmt.Fprintf(out, "%s\n\n", paint.Bold(fmt.Sprintf("Exercise %d, %s", v.Exercise.Number, v.Exercise.Path())))
	if v.Compiler != "" {
		fmt.Fprintf(out, "  %s the code compiles\n\n%s\n", paint.Red("✗"), report.Indent("      ", v.Compiler))
	}
	for _, step := range v.Steps {
		switch {
		case step.Passed:
			fmt.Fprintf(out, "  %s %s\n", paint.Green("✓"), step.Name)
			if step.Note != "" {
				fmt.Fprintln(out, report.Wrap("      ", step.Note))
			}
		case step.Failure != nil:
			fmt.Fprintf(out, "  %s %s\n", paint.Red("✗"), step.Name)
			printFailure(out, step.Failure)
		default:
			fmt.Fprintln(out, paint.Faint("  · "+step.Name))
		}
	}
	if v.Printed != "" {
		fmt.Fprintf(out, "\n  Your code printed:\n%s\n", report.Indent("      ", v.Printed))
	}
	fmt.Fprintln(out)
}

func printFailure(out io.Writer, f *judge.Failure) {
	fmt.Fprintln(out)
	for _, field := range [][2]string{{"for", f.Given}, {"expected", f.Expected}, {"got", f.Got}} {
		if field[1] != "" {
			fmt.Fprintln(out, report.Indent(fmt.Sprintf("      %-9s ", field[0]), field[1]))
		}
	}
	if f.Advice != "" {
		fmt.Fprintf(out, "\n%s\n", report.Wrap("      ", f.Advice))
	}
	fmt.Fprintln(out)
}

// PrintHints shows the revealed hints of an exercise in a terminal.
func PrintHints(out io.Writer, e exercises.Exercise, hints []string) {
	for i, hint := range hints {
		fmt.Fprintf(out, "%s\n\n", report.Wrap(fmt.Sprintf("Hint %d of %d: ", i+1, len(e.Hints)), hint))
	}
	if len(hints) == len(e.Hints) {
		fmt.Fprintf(out, "That is every hint. \"downhill learn solution %d\" shows one way to do it.\n", e.Number)
	}
}

// PrintProgress shows in one line which exercises are done.
func (w *Workspace) PrintProgress(out io.Writer) {
	paint, bar, done := report.PainterFor(out), "", 0
	for _, e := range exercises.All() {
		if w.Status(e) == Done {
			bar += paint.Green("●")
			done++
		} else {
			bar += "○"
		}
	}
	fmt.Fprintf(out, "%s  %d of %d done\n", bar, done, len(exercises.All()))
}

// PrintNext shows the progress, and what the learner can do next.
func (w *Workspace) PrintNext(out io.Writer) {
	w.PrintProgress(out)
	if next, ok := w.Next(); ok {
		fmt.Fprintf(out, "Next: %s (\"downhill learn read %d\" is its chapter).\n", next.Path(), next.Number)
	} else {
		fmt.Fprintf(out, "Every exercise is solved. \"downhill learn read %d\" goes on into the engine.\n", len(exercises.All())+1)
	}
}
