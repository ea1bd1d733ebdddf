package scenegraph_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/lab/testenv"
	"github.com/downhill/downhill/scenegraph"
)

type traceStep struct {
	Op     string             `json:"op"`
	ID     int                `json:"id"`
	Parent int                `json:"parent"`
	Args   [2]float32         `json:"args"`
	World  map[int][6]float64 `json:"world"`
	Order  []int              `json:"order"`
}

func TestTracesGivePixiWorldsAndOrder(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testenv.Cases(t, "traces"), "*.jsonl"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			file, err := os.Open(path)
			require.NoError(t, err)
			defer func() { require.NoError(t, file.Close()) }()
			g := scenegraph.New()
			nodes, checks := map[int]scenegraph.Node{0: g.Root()}, 0
			for decoder := json.NewDecoder(file); decoder.More(); {
				var step traceStep
				require.NoError(t, decoder.Decode(&step))
				if step.Op == "check" {
					step.check(t, g, nodes)
					checks++
				} else {
					step.play(t, g, nodes)
				}
			}
			require.Positive(t, checks)
		})
	}
}

func (s traceStep) play(t *testing.T, g *scenegraph.Graph, nodes map[int]scenegraph.Node) {
	switch n, v := nodes[s.ID], vec(s.Args[0], s.Args[1]); s.Op {
	case "add":
		nodes[s.ID] = g.Add(nodes[s.Parent], affine.Identity())
	case "remove":
		g.Remove(n)
	case "reparent":
		require.NoError(t, g.Reparent(n, nodes[s.Parent]))
	case "reparentKeepWorld":
		require.NoError(t, g.ReparentKeepWorld(n, nodes[s.Parent]))
	case "position":
		g.SetPosition(n, v)
	case "rotation":
		g.SetRotation(n, v.X)
	case "scale":
		g.SetScale(n, v)
	case "pivot":
		g.SetPivot(n, v)
	case "z":
		g.SetZ(n, v.X)
	case "visible":
		g.SetVisible(n, v.X != 0)
	default:
		t.Fatalf("unknown op %q", s.Op)
	}
}

func (s traceStep) check(t *testing.T, g *scenegraph.Graph, nodes map[int]scenegraph.Node) {
	g.Update()
	for id, want := range s.World {
		m := g.World(nodes[id])
		got := []float32{m.A, m.B, m.C, m.D, m.TX, m.TY}
		linear := max(math.Abs(want[0]), math.Abs(want[1]), math.Abs(want[2]), math.Abs(want[3]))
		require.InDeltaSlice(t, want[:4], got[:4], 1e-3*linear, "node %d", id)
		require.InDeltaSlice(t, want[4:], got[4:], 0.05+1e-3*math.Hypot(want[4], want[5]), "node %d", id)
	}
	var order []scenegraph.Node
	for _, id := range s.Order {
		order = append(order, nodes[id])
	}
	require.Equal(t, order, slices.Collect(g.DrawOrder()))
}
