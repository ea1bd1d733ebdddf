package kernel_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/lab/columns"
	"github.com/downhill/downhill/internal/slot"
)

type scene struct{ *columns.Scene }

func newScene(r *rand.Rand, tiles int) *scene { return &scene{columns.Random(r, tiles)} }

func matrixBits(m affine.Matrix) []uint32 { return columns.Bits(m.A, m.B, m.C, m.D, m.TX, m.TY) }
func rectBits(r affine.Rect) []uint32     { return columns.Bits(r.Min.X, r.Min.Y, r.Max.X, r.Max.Y) }

func (s *scene) requireWorlds(t *testing.T, k kernel.Kernel) {
	t.Helper()
	for at, want := range s.Worlds {
		if got := s.Stored(at); s.IDs[at] != slot.None && !slices.Equal(matrixBits(want), matrixBits(got)) {
			t.Fatalf("%v: slot %d has world %v, not %v", k, at, got, want)
		}
	}
}

// run runs every loop of k over the scene, and compares the bits.
func (s *scene) run(t *testing.T, k kernel.Kernel, r *rand.Rand, outer []kernel.Boxes) {
	t.Helper()
	var spans []kernel.Span
	for start, end := slot.Tile(0), slot.Tile(len(s.World)); start < end; start = spans[len(spans)-1].End {
		spans = append(spans, kernel.Span{Start: start, End: min(end, start+1+slot.Tile(r.IntN(3)))})
	}
	require.Zero(t, k.Compose(&s.Columns, nil))
	var pieces []kernel.Slice
	longest := []int{5, 50, 5000, 5000}[r.IntN(4)]
	for start := slot.Slot(0); int(start) < len(s.IDs); start = pieces[len(pieces)-1].End {
		pieces = append(pieces, kernel.Slice{Start: start, End: slot.Slot(min(len(s.IDs), int(start)+1+r.IntN(longest)))})
	}
	// The later pieces must keep their marks and their worlds while the earlier ones are composed.
	half := len(pieces) / 2
	later := int(pieces[half].Start)
	flags := slices.Clone(s.Flags[later:])
	composed := k.Compose(&s.Columns, pieces[:half])
	require.Equal(t, flags, s.Flags[later:])
	for at := later; at < len(s.IDs); at++ {
		require.True(t, s.IDs[at] == slot.None || s.Stored(at) == affine.Matrix{})
	}
	require.Equal(t, s.Nodes, composed+k.Compose(&s.Columns, pieces[half:]))
	s.requireWorlds(t, k)
	k.Bound(&s.Columns, spans)
	k.Enclose(outer, s.WorldBoxes, spans)

	view := affine.Rect{Min: affine.Vec{X: -1, Y: 0}, Max: affine.Vec{X: 2, Y: []float32{1, float32(math.Inf(1))}[r.IntN(2)]}}
	for tile := range s.World {
		require.False(t, s.FlagsOf(slot.Tile(tile)).Any(kernel.Moved|kernel.Turned))
		around, overlaps := kernel.NoBox(), uint16(0)
		for lane := range kernel.Lanes {
			at, box := tile*kernel.Lanes+lane, kernel.NoBox()
			if s.IDs[at] != 0 && s.Flags[at]&kernel.Concealed == 0 {
				box = kernel.WorldBox(s.Worlds[at], s.LocalBoxes[tile].Get(lane))
			}
			if got := s.WorldBoxes[tile].Get(lane); !slices.Equal(rectBits(box), rectBits(got)) {
				t.Fatalf("%v: slot %d has box %v, not %v", k, at, got, box)
			}
			around = around.Union(box)
			if box.Overlaps(view) {
				overlaps |= 1 << lane
			}
		}
		require.Equal(t, rectBits(around), rectBits(outer[tile/kernel.Lanes].Get(tile)))
		require.Equal(t, overlaps, k.Overlap(&s.WorldBoxes[tile], &view))
	}
}

func TestEveryKernelGivesTheBitsOfPackageAffine(t *testing.T) {
	for _, k := range kernel.Available() {
		r := rand.New(rand.NewPCG(1, 1))
		for round := range 400 {
			newScene(r, 1+r.IntN(20+round%4/3*200)).run(t, k, r, make([]kernel.Boxes, 14))
		}
	}
}

func TestLongSlicesOfManyTreesAndAnyDepthGetTheSameBits(t *testing.T) {
	for _, k := range kernel.Available() {
		r := rand.New(rand.NewPCG(2, 2))
		for range 300 {
			s := newScene(r, 30+r.IntN(150))
			require.Equal(t, s.Nodes, k.Compose(&s.Columns, s.All()))
			s.requireWorlds(t, k)
		}
	}
}

// moveSubtrees takes a composed scene. It shifts or turns nodes in some subtrees, and compares
// ComposeSubtrees with ComposeNode for each of their nodes.
func (s *scene) moveSubtrees(t *testing.T, k kernel.Kernel, r *rand.Rand) {
	t.Helper()
	var stale []kernel.Slice
	apart, oneTurnsIn := 1<<r.IntN(7), 1<<r.IntN(10)
	for at := r.IntN(apart); at < len(s.IDs); at += r.IntN(apart) {
		top := at
		for at == top || at < len(s.IDs) && s.Depths[at] > s.Depths[top] {
			at++
		}
		switch last := len(stale) - 1; {
		case s.IDs[top] == slot.None:
		case last >= 0 && int(stale[last].End) == top:
			stale[last].End = slot.Slot(at)
		default:
			stale = append(stale, kernel.Slice{Start: slot.Slot(top), End: slot.Slot(at)})
		}
	}
	var nodes []slot.Slot
	for _, subtrees := range stale {
		for at := subtrees.Start; at < subtrees.End; at++ {
			if s.IDs[at] != slot.None {
				nodes = append(nodes, at)
			}
		}
	}
	for _, at := range nodes {
		tile, lane := kernel.Locate(at)
		s.Local[tile].TX[lane], s.Flags[at] = r.Float32(), s.Flags[at]|kernel.Moved
		if r.IntN(oneTurnsIn) == 0 {
			s.Local[tile].B[lane], s.Poses[tile].Rotation[lane], s.Flags[at] = r.Float32(), r.Float32(), s.Flags[at]|kernel.Turned
		}
	}
	want := s.Columns
	want.Flags, want.Local, want.World = slices.Clone(s.Flags), slices.Clone(s.Local), slices.Clone(s.World)
	for _, at := range nodes {
		want.ComposeNode(at)
		want.World[at.Tile()].CopyTo(&s.Worlds[at], int(at))
	}
	require.Equal(t, len(nodes), k.ComposeSubtrees(&s.Columns, stale))
	require.Equal(t, want.Flags, s.Flags)
	s.requireWorlds(t, k)
}

func TestSubtreesGetTheSameBitsWhetherTheyShiftOrTurn(t *testing.T) {
	for _, k := range kernel.Available() {
		r := rand.New(rand.NewPCG(3, 3))
		for range 300 {
			s := newScene(r, 1+r.IntN(60))
			// A pivot ends the loop for offsets too.
			for at := range s.Flags {
				if r.IntN(50) > 0 {
					s.Flags[at] &^= kernel.Pivoted
				}
			}
			k.Compose(&s.Columns, s.All())
			for at := range s.Worlds {
				s.Worlds[at] = s.Stored(at)
			}
			s.moveSubtrees(t, k, r)
		}
	}
}

func TestTheEnvironmentForcesAKernelOrFallsBack(t *testing.T) {
	best := kernel.Available()[len(kernel.Available())-1]
	for name, want := range map[string]kernel.Kernel{"go": kernel.Go, "Go": kernel.Go, "": best, "avx2": best, "avx512": best, "neon": best, "wasm": best} {
		t.Setenv(kernel.EnvName, name)
		require.Equal(t, want, kernel.Chosen(), name)
	}
}
