package main

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/lab/testenv"
)

// runLearn runs "downhill learn" with the words of line, and expects an exit status.
func runLearn(t *testing.T, status int, line string) (stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	got := run(t.Context(), append([]string{"learn"}, strings.Fields(line)...), strings.NewReader(""), &out, &errs)
	require.Equal(t, status, got, "%s\n%s%s", line, &out, &errs)
	return out.String(), errs.String()
}

func TestLearnerSolvesAnExerciseOutsideTheCheckout(t *testing.T) {
	if testing.Short() || runtime.GOOS == "js" {
		t.Skip("compiles and runs programs")
	}
	testenv.Program(t, "go")
	t.Chdir(t.TempDir())
	t.Setenv("GOMODCACHE", t.TempDir())
	runLearn(t, 0, "init mine")
	t.Chdir("mine/01_arm")

	out, errs := runLearn(t, 1, "check")
	assert.Contains(t, out, "expected  7\n      got       3")
	assert.Contains(t, errs, "downhill learn hint 1")
	out, _ = runLearn(t, 0, "hint")
	assert.Contains(t, out, "Hint 1 of 3")
	assert.NotContains(t, out, "Hint 2")

	solution, _ := runLearn(t, 0, "solution 1")
	require.NoError(t, os.WriteFile("arm.go", []byte(solution), 0o644))
	out, _ = runLearn(t, 0, "check 1")
	assert.Contains(t, out, "Next: 02_levels/levels.go")

	out, _ = runLearn(t, 0, "init ..")
	assert.Contains(t, out, "none was changed")
	out, _ = runLearn(t, 0, "list")
	assert.Regexp(t, `01_arm/arm.go +done\n.*02_levels/levels.go +to do`, out)
}

func TestLearnReadsAndRunsWithoutAFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, want := range map[string]string{
		"list": "10  The planner", "read": "Credit", "read 4": "pre-order", "hint 7": "Hint 3 of 3", "run 2 --size 1000": "1,000 nodes in five shapes",
	} {
		out, _ := runLearn(t, 0, line)
		assert.Contains(t, out, want, line)
	}
	_, progress := runLearn(t, 0, "run 1")
	assert.Contains(t, progress, "[2/3]")
}

func TestLearnNamesTheCauseOfAMistake(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, cause := range map[string]string{
		"check 1":               "downhill learn init DIR",
		"watch":                 "downhill learn init DIR",
		"hint":                  "name one, from 1 to 7",
		"hint 8":                `no exercise "8"`,
		"read 11":               `no chapter "11"`,
		"run":                   "downhill learn run N",
		"run 0":                 `no experiment "0"`,
		"run 1 --size 5000":     "no use for --size",
		"run 6 --dirty 10":      "dirty 10 is not a fraction",
		"run 5 --packing tight": "[packed clustered scattered]",
		"lst":                   `unknown command "lst"`,
	} {
		out, errs := runLearn(t, 1, line)
		assert.Contains(t, errs, cause, line)
		assert.Empty(t, out, line)
	}
}
