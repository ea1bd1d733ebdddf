package workspace

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/downhill/downhill/exercises"
	"github.com/downhill/downhill/exercises/judge"
	"github.com/downhill/downhill/internal/learn/scratch"
)

// StepLimit is the time after which a step of a check counts as an endless loop.
const StepLimit = 5 * time.Second

const maxPrinted = 4 << 10

// Verdict is the result of checking one exercise.
type Verdict struct {
	Exercise exercises.Exercise
	Compiler string          // its complaint, if the code does not compile
	Steps    []judge.Outcome // those after the first failure were not tried
	Printed  string          // the start of what the code printed
}

// Passed reports whether the exercise is solved.
func (v Verdict) Passed() bool { return len(v.Steps) > 0 && v.Steps[len(v.Steps)-1].Passed }

// Check compiles and tests the learner's files for an exercise, and records a
// pass. A wrong answer is a verdict and no error.
func (w *Workspace) Check(ctx context.Context, e exercises.Exercise, stepLimit time.Duration) (Verdict, error) {
	answer, err := w.answer(e)
	if err != nil {
		return Verdict{}, err
	}
	verdict, err := try(ctx, e, answer, stepLimit)
	if err == nil && verdict.Passed() {
		err = w.record(e, "passed", versionOf(answer))
	}
	return verdict, err
}

var solutionFolder = regexp.MustCompile(`[/\\]solution([/\\])`)

// try compiles the answer in the place of the solution, which the check imports.
func try(ctx context.Context, e exercises.Exercise, answer map[string]string, stepLimit time.Duration) (Verdict, error) {
	verdict := Verdict{Exercise: e}
	files := exercises.Sources(e.Folder + "/check")
	for name, text := range answer {
		files[e.Folder+"/solution/"+name] = text
	}
	program, err := scratch.Build(ctx, files, e.Folder+"/check")
	if complaint, ok := errors.AsType[*scratch.CompileError](err); ok {
		verdict.Compiler = solutionFolder.ReplaceAllString(complaint.Output, "$1")
		if strings.Contains(strings.ReplaceAll(verdict.Compiler, `\`, "/"), e.Folder+"/check/") {
			verdict.Compiler += "\n\nThe check calls your code: keep the starter's package, names and signatures."
		}
		return verdict, nil
	}
	if err != nil {
		return verdict, err
	}
	defer program.Close()

	var printed strings.Builder
	outcomes := program.Path("outcomes.json")
	limits := scratch.Limits{Time: 6 * stepLimit, Output: maxPrinted, Drain: true}
	err = program.Run(ctx, limits, func(text string) { printed.WriteString(text) },
		"-outcomes", outcomes, "-limit", stepLimit.String())
	exit, ended := errors.AsType[*scratch.ExitError](err)
	if err != nil && !ended {
		return verdict, err
	}
	verdict.Printed = solutionFolder.ReplaceAllString(printed.String(), "$1")
	if data, err := os.ReadFile(outcomes); err != nil || json.Unmarshal(data, &verdict.Steps) != nil {
		verdict.Steps = []judge.Outcome{{Name: "the program starts"}}
	}
	verdict.explainEarlyEnd(cmp.Or(exit, &scratch.ExitError{Reason: "it called os.Exit"}))
	return verdict, nil
}

// explainEarlyEnd gives a failure to the step during which the program ended, if it did.
func (v *Verdict) explainEarlyEnd(exit *scratch.ExitError) {
	at := slices.IndexFunc(v.Steps, func(o judge.Outcome) bool { return !o.Passed })
	if at >= 0 && v.Steps[at].Failure == nil {
		reason := solutionFolder.ReplaceAllString(exit.Reason, "$1")
		v.Steps[at].Failure = &judge.Failure{Expected: "an answer", Got: "the program ended: " + reason, Advice: exit.Advice}
	}
}
