package svg_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/lab/testenv"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/svg"
)

// answer is what Chromium makes of one shape.
type answer struct {
	Index    int
	Via      []int
	Matrix   []float64
	Box      []float64
	Optional bool
}

func (a answer) key() string { return fmt.Sprint(a.Index, a.Via) }

func answersOf(g *scenegraph.Graph, d *svg.Drawing) []answer {
	var answers []answer
	for e := range d.Elements() {
		if e.IsGroup() || e.Tag() == "foreignObject" {
			continue
		}
		m := g.World(e.Node())
		a := answer{Index: e.Index(), Via: e.Via(), Matrix: widen(m.A, m.B, m.C, m.D, m.TX, m.TY)}
		if box, ok := e.Bounds(); ok {
			a.Box = widen(box.Min.X, box.Min.Y, box.Max.X, box.Max.Y)
		}
		answers = append(answers, a)
	}
	return answers
}

func widen(numbers ...float32) []float64 {
	wide := make([]float64, len(numbers))
	for i, x := range numbers {
		wide[i] = float64(x)
	}
	return wide
}

func largest(numbers []float64) float64 {
	return max(math.Abs(slices.Max(numbers)), math.Abs(slices.Min(numbers)))
}

func compareAnswers(t *testing.T, want, got []answer) {
	t.Helper()
	optional := map[string]bool{}
	for _, a := range want {
		optional[a.key()] = a.Optional
	}
	ignored := func(a answer) bool { return optional[a.key()] }
	want, got = slices.DeleteFunc(want, ignored), slices.DeleteFunc(got, ignored)
	require.Len(t, got, len(want))
	for i, w := range want {
		require.Equal(t, w.key(), got[i].key())
		assert.InDeltaSlice(t, w.Matrix[:4], got[i].Matrix[:4], 1e-6+1e-3*largest(w.Matrix[:4]), "matrix of %s", w.key())
		assert.InDeltaSlice(t, w.Matrix[4:], got[i].Matrix[4:], 0.05+1e-3*largest(w.Matrix[4:]), "offset of %s", w.key())
		if w.Box != nil {
			require.Len(t, got[i].Box, 4)
			slack := 1e-3 + 2e-3*max(w.Box[2]-w.Box[0], w.Box[3]-w.Box[1]) + 1e-5*largest(w.Box)
			assert.InDeltaSlice(t, w.Box, got[i].Box, slack, "box of %s", w.key())
		}
	}
}

// eachCase loads each drawing that a pattern finds in a folder of the shared cases, and gives it to check.
func eachCase(t *testing.T, folder, pattern string, check func(t *testing.T, want, got []answer, warnings []svg.Warning)) {
	files, err := filepath.Glob(filepath.Join(testenv.Cases(t, folder), pattern))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			data, err := os.ReadFile(strings.TrimSuffix(file, ".svg") + ".json")
			require.NoError(t, err)
			var want struct{ Elements []answer }
			require.NoError(t, json.Unmarshal(data, &want))

			g := scenegraph.New()
			d, err := svg.LoadFile(g, g.Root(), file)
			require.NoError(t, err)
			check(t, want.Elements, answersOf(g, d), d.Warnings())
		})
	}
}

func TestCasesAgreeWithChromium(t *testing.T) {
	agree := func(t *testing.T, want, got []answer, _ []svg.Warning) { compareAnswers(t, want, got) }
	eachCase(t, "svg", filepath.Join("*", "*.svg"), agree)
	eachCase(t, "svg-corners", "*.svg", agree)
}

func TestRareCasesAgreeWithChromiumOrWarn(t *testing.T) {
	eachCase(t, "svg-corners", filepath.Join("rare", "*.svg"), func(t *testing.T, want, got []answer, warnings []svg.Warning) {
		if len(warnings) == 0 {
			compareAnswers(t, want, got)
		}
	})
}

// The corners are small drawings on which the specifications are silent or
// Chromium departs from them, each with what Chromium 156 makes of it.
func TestCornersAgreeWithChromium(t *testing.T) {
	data, err := os.ReadFile("testdata/corners.jsonl")
	require.NoError(t, err)
	for line := range strings.Lines(string(data)) {
		var corner struct {
			Name, SVG string
			Elements  []answer
		}
		require.NoError(t, json.Unmarshal([]byte(line), &corner))
		t.Run(corner.Name, func(t *testing.T) {
			compareAnswers(t, corner.Elements, answersOf(load(t, corner.SVG)))
		})
	}
}
