package render

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/lab/testenv"
)

func TestTheListHasTheOrderOfPixiJS(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testenv.Cases(t, "traces"), "*.jsonl"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			file, err := os.Open(path)
			require.NoError(t, err)
			defer func() { require.NoError(t, file.Close()) }()
			require.Positive(t, playTrace(t, json.NewDecoder(file)))
		})
	}
}

// playTrace leaves out the transforms, on which the order does not depend.
func playTrace(t *testing.T, lines *json.Decoder) (checks int) {
	t.Helper()
	s := newStage()
	nodes := map[int]node{0: s.root}
	for lines.More() {
		var line struct {
			Op         string
			ID, Parent int
			Args       []json.RawMessage
			Order      []int
		}
		require.NoError(t, lines.Decode(&line))
		switch n := nodes[line.ID]; line.Op {
		case "add":
			nodes[line.ID] = s.sprite(nodes[line.Parent], 0, 0)
		case "remove":
			s.g.Remove(n)
		case "reparent", "reparentKeepWorld":
			require.NoError(t, s.g.Reparent(n, nodes[line.Parent]))
		case "z":
			var z float32
			require.NoError(t, json.Unmarshal(line.Args[0], &z))
			s.g.SetZ(n, z)
		case "visible":
			s.g.SetVisible(n, string(line.Args[0]) == "true" || string(line.Args[0]) == "1")
		case "check":
			var want []node
			for _, id := range line.Order {
				want = append(want, nodes[id])
			}
			require.Equal(t, want, s.drawn())
			checks++
		}
	}
	return checks
}
