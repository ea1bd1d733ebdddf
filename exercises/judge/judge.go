// Package judge runs the steps of an exercise's check, and writes what became
// of each to a file, apart from whatever the learner's code prints.
//
// Its names are not promised and may change in any release.
package judge

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"time"
)

// Step is one thing that a solution must do. It has either Check or Measure.
type Step struct {
	Name    string
	Check   func() *Failure // nil when all is well
	Measure func() string   // reports on the learner's code; no figure is a wrong one
}

// Failure says what went wrong in a step. Any field may be empty.
type Failure struct {
	Given    string `json:"given,omitempty"`
	Expected string `json:"expected,omitempty"`
	Got      string `json:"got,omitempty"`
	Advice   string `json:"advice,omitempty"`
}

// Outcome is what became of one step.
type Outcome struct {
	Name    string   `json:"name"`
	Passed  bool     `json:"passed"`
	Note    string   `json:"note,omitempty"`
	Failure *Failure `json:"failure,omitempty"`
}

// Main runs the steps in order up to the first that fails. The file named by
// the flag -outcomes holds every step's Outcome, as JSON, from before the first
// step begins, so it is meaningful however the program ends.
func Main(steps ...Step) {
	path := flag.String("outcomes", "outcomes.json", "the file to write")
	limit := flag.Duration("limit", 5*time.Second, "the time that one step may take")
	flag.Parse()

	outcomes := make([]Outcome, len(steps))
	for i, step := range steps {
		outcomes[i].Name = step.Name
	}
	save(*path, outcomes)
	for i, step := range steps {
		outcomes[i] = attempt(step, *limit)
		save(*path, outcomes)
		if !outcomes[i].Passed {
			return
		}
	}
}

func save(path string, outcomes []Outcome) {
	data, err := json.Marshal(outcomes)
	if err == nil {
		err = os.WriteFile(path, data, 0o600)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func attempt(step Step, limit time.Duration) Outcome {
	if step.Measure != nil {
		limit *= 4
	}
	done := make(chan Outcome, 1)
	go func() {
		outcome := Outcome{Name: step.Name}
		defer func() {
			if cause := recover(); cause != nil {
				outcome.Failure = &Failure{Expected: "an answer", Got: fmt.Sprintf("a panic%s: %v", placeIn(stacks()), cause)}
			}
			done <- outcome
		}()
		if step.Measure != nil {
			outcome.Note = step.Measure()
		} else {
			outcome.Failure = step.Check()
		}
		outcome.Passed = outcome.Failure == nil
	}()
	select {
	case outcome := <-done:
		return outcome
	case <-time.After(limit):
		return Outcome{Name: step.Name, Failure: overdue(limit)}
	}
}

// Equal returns a failure when two values differ as printed, so an empty slice
// equals a nil one.
func Equal[T any](given string, expected, got T, advice string) *Failure {
	want, have := fmt.Sprint(expected), fmt.Sprint(got)
	if want == have {
		return nil
	}
	return &Failure{Given: shorten(given), Expected: shorten(want), Got: shorten(have), Advice: advice}
}

// Call writes a call as the learner would, to show what a function was given.
func Call(name string, args ...any) string {
	printed := make([]string, len(args))
	for i, arg := range args {
		printed[i] = fmt.Sprint(arg)
	}
	return name + "(" + strings.Join(printed, ", ") + ")"
}

func shorten(s string) string {
	const longest = 160
	if len(s) <= longest {
		return s
	}
	return strings.ToValidUTF8(s[:longest], "") + " …"
}

// Choice judges the answer to a question with lettered options. It takes the
// right letter, and for each wrong one the reason why it is wrong.
func Choice(answer, right string, wrong map[string]string) *Failure {
	letter := strings.ToLower(strings.Trim(answer, " ()."))
	if letter == right {
		return nil
	}
	advice, known := wrong[letter]
	if !known {
		advice = "Set Why to the letter of one of the options above it."
	}
	return &Failure{Expected: "the letter of the true explanation", Got: fmt.Sprintf("%q", answer), Advice: advice}
}
