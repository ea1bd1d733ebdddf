package workspace

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/exercises"
	"github.com/downhill/downhill/internal/lab/testenv"
)

// patience keeps a slow test machine from passing for an endless loop.
const patience = time.Minute

func needGo(t *testing.T) {
	t.Helper()
	if testing.Short() || runtime.GOOS == "js" {
		t.Skip("compiles and runs programs")
	}
	testenv.Program(t, "go")
}

func fresh(t *testing.T) *Workspace {
	t.Helper()
	w, _, err := Init(t.TempDir())
	require.NoError(t, err)
	return w
}

func put(t *testing.T, w *Workspace, name, text string) {
	t.Helper()
	require.NoError(t, os.WriteFile(w.path(name), []byte(text), 0o644))
}

// checkText returns the verdict on an answer, and its text with single spaces.
func checkText(t *testing.T, number int, answer string, limit time.Duration) (Verdict, string) {
	t.Helper()
	w, e := fresh(t), exercises.All()[number-1]
	put(t, w, e.Path(), answer)
	verdict, err := w.Check(t.Context(), e, limit)
	require.NoError(t, err)
	assert.Equal(t, verdict.Passed(), w.Status(e) == Done)
	var text strings.Builder
	verdict.Print(&text)
	return verdict, strings.Join(strings.Fields(text.String()), " ")
}

// altered returns a solution with one thing changed.
func altered(t *testing.T, number int, right, wrong string) string {
	t.Helper()
	solution := strings.ReplaceAll(exercises.All()[number-1].Solution(), "\r\n", "\n")
	require.Contains(t, solution, right)
	return strings.Replace(solution, right, wrong, 1)
}

func TestStartersFailAndSolutionsPass(t *testing.T) {
	needGo(t)
	for _, e := range exercises.All() {
		t.Run(e.Folder, func(t *testing.T) {
			t.Parallel()
			verdict, text := checkText(t, e.Number, e.Starter(), patience)
			assert.False(t, verdict.Passed())
			assert.Empty(t, verdict.Compiler)
			assert.Regexp(t, "✗ .* expected .* got ", text)
			assert.NotContains(t, text, "panic")

			verdict, text = checkText(t, e.Number, e.Solution(), patience)
			assert.True(t, verdict.Passed(), text)
		})
	}
}

func TestPlausibleMistakesAreExplained(t *testing.T) {
	needGo(t)
	for _, c := range []struct {
		number             int
		right, wrong, told string
	}{
		{1, "10, 11, -3", "10, 7, -3", "thumb's position expected 11 got 7 The change does not stop"},
		{1, "if node == moved {", "if node >= moved {", "never up or sideways"},
		{2, "world[parent[i]].Mul(local[i])", "local[i].Mul(world[parent[i]])", "The factors are swapped"},
		{2, "world[root] = local[root]", "world[root-root] = local[0]", "need not be node 0"},
		{3, "Walk(child, n.World)", "Walk(child, n.Local)", "A child needs the parent's world"},
		{3, `Why = "b"`, `Why = "a"`, "both ways call Mul once"},
		{4, "len(b.Parent) - node", "len(b.Parent) - node - 1", "expected [3 2 1] got [2 1 0] A size counts the node itself"},
		{4, "column[node : node+size[node]]", "append([]T{}, column[node:node+size[node]]...)", "got a copy"},
		{5, "node >= covered", "covered >= 0", "computed twice"},
		{5, "i := r.Start; i < r.End", "i := 0; i < r.End", "left alone"},
		{5, "lead/(lead+lag)", "lag/(lead+lag)", "expected 0.5, true got 0.3, true"},
		{6, "((slot+1)*recordBytes - 1) / LineBytes", "slot * recordBytes / LineBytes", "can straddle"},
		{6, "+float64(runs)*c.Jump", "", "the part costs 4400 ns, and the sweep costs 4000 ns"},
		{7, "{1, 2}}", "{0, 1}}", "Parent 0 is above parent 1"},
		{7, "slices.ContainsFunc(g[node], isStale)", "isStale(g[node][0])", "not only the first"},
	} {
		t.Run(c.told, func(t *testing.T) {
			t.Parallel()
			verdict, text := checkText(t, c.number, altered(t, c.number, c.right, c.wrong), patience)
			assert.False(t, verdict.Passed())
			assert.Contains(t, text, c.told)
		})
	}
}

func TestCheckSurvivesCodeThatGoesAstray(t *testing.T) {
	needGo(t)
	for name, c := range map[string]struct {
		body, told string
		limit      time.Duration
	}{
		"panic":        {"_ = parent[99]", `✗ IsStale .* a panic at arm.go:5: .*index out of range \[99\]`, patience},
		"endless loop": {"for node != -1 { _ = parent[node] }", `✗ IsStale .* still running at arm.go:\d`, time.Second},
		"endless talk": {`for { os.Stdout.WriteString("\x1b[2Jagain\n") }`, `still running .* �\[2Jagain .* and more`, time.Second},
		"recursion":    {"IsStale(parent, moved, node)", `endless recursion at 01_arm.arm.go:\d: .* A function calls itself[^:]*$`, patience},
		"deadlock":     {"<-make(chan int)", `still waiting at arm.go:5 Is it a deadlock`, time.Second},
		"exit":         {"os.Exit(0)", "✗ IsStale .* it called os.Exit", patience},
		"syntax":       {"if {", `✗ the code compiles 01_arm.arm.go:5:`, patience},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			answer := "package arm\nimport \"os\"\nvar _, AfterMove = os.Args, [5]int{1, 7, 10, 11, -3}\n" +
				"func IsStale(parent []int, moved, node int) bool {\n" + c.body + "\nreturn false\n}\n"
			verdict, text := checkText(t, 1, answer, c.limit)
			assert.False(t, verdict.Passed())
			assert.Regexp(t, c.told, text)
		})
	}
}

func TestRenamedFunctionIsToldToKeepItsName(t *testing.T) {
	needGo(t)
	_, text := checkText(t, 1, altered(t, 1, "func IsStale", "func Stale"), patience)
	assert.Contains(t, text, "keep the starter's package, names and signatures")
}

func TestAnswerSavedOnWindowsPasses(t *testing.T) {
	needGo(t)
	verdict, text := checkText(t, 1, "\ufeff"+strings.ReplaceAll(exercises.All()[0].Solution(), "\n", "\r\n"), patience)
	assert.True(t, verdict.Passed(), text)
}
