package kernel_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// scene is a random forest in tiles, and the answers computed one node at a time.
type scene struct {
	kernel.Columns
	worlds []affine.Matrix // by slot
	nodes  int
}

func newScene(r *rand.Rand, tiles int) *scene {
	s := &scene{worlds: make([]affine.Matrix, tiles*kernel.Lanes)}
	s.Taken, s.Local, s.World = make([]uint16, tiles), make([]kernel.Matrices, tiles), make([]kernel.Matrices, tiles)
	s.Poses, s.Pivots = make([]kernel.Poses, tiles), make([]kernel.Pivots, tiles)
	s.LocalBoxes, s.WorldBoxes = make([]kernel.Boxes, tiles), make([]kernel.Boxes, tiles)
	s.Slots, s.IDs = []slot.Slot{0}, make([]slot.ID, len(s.worlds))
	s.Flags, s.Links = make([]kernel.Flags, len(s.worlds)), []slot.Links{{}}
	s.Depths = grow.Filled(nil, len(s.worlds), int32(slot.GapDepth))

	oddness := 20 << r.IntN(8)
	number := func() float32 {
		if r.IntN(oddness) == 0 {
			return []float32{0, math.Float32frombits(1 << 31), 1e-42, 3e38, -1e9, float32(math.Inf(1)), float32(math.NaN())}[r.IntN(7)]
		}
		return float32(r.Float32()*4) - 2
	}
	vec := func() affine.Vec { return affine.Vec{X: number(), Y: number()} }
	path := []slot.ID{0}
	deeper, gaps := min(r.IntN(110), 100), []int{0, 10, 90}[r.IntN(3)]
	for at := range s.worlds {
		if r.IntN(100) < gaps {
			continue
		}
		if len(path) > 260 {
			path = path[:2]
		} else if r.IntN(100) >= deeper {
			path = path[:max(len(path)-1-r.IntN(4)/3*r.IntN(5), min(len(path), 2)-r.IntN(oddness)/(oddness-1), 1)]
		}
		id, parent := slot.ID(len(s.Links)), path[len(path)-1]
		s.IDs[at], s.Depths[at], s.Slots = id, int32(len(path)-1), append(s.Slots, slot.Slot(at))
		s.Links, path = append(s.Links, slot.Links{Parent: parent}), append(path, id)

		tile, lane := kernel.Locate(slot.Slot(at))
		flags := []kernel.Flags{0, kernel.Moved | kernel.Turned | kernel.Concealed, kernel.Moved | kernel.Posed | kernel.Turned, kernel.Moved | kernel.Posed | kernel.Turned | kernel.Pivoted}[r.IntN(4)]
		if r.IntN(oddness) == 0 {
			flags |= kernel.OwnLinear | kernel.OwnOffset*kernel.Flags(r.IntN(2))
		}
		s.Flags[at] = flags
		local := affine.Matrix{A: number(), B: number(), C: number(), D: number(), TX: number(), TY: number()}
		s.Local[tile].CopyFrom(lane, &local)
		poses, pivots, corner := &s.Poses[tile], &s.Pivots[tile], vec()
		poses.Rotation[lane], poses.ScaleX[lane], poses.ScaleY[lane], poses.Skew[lane] = number()*5000, number(), number(), number()
		pivots.X[lane], pivots.Y[lane] = 1, number()
		s.LocalBoxes[tile].Set(lane, affine.Rect{Min: corner, Max: corner.Add(affine.Vec{X: float32(r.IntN(3)), Y: 1})})
		if flags&kernel.Posed != 0 {
			local = s.pose(slot.Slot(at)).Matrix()
		}
		switch s.worlds[at] = local; {
		case parent == 0 || flags&kernel.OwnOffset != 0:
		case flags&kernel.OwnLinear != 0:
			origin := s.worlds[s.Slots[parent]].Apply(local.Offset())
			s.worlds[at].TX, s.worlds[at].TY = origin.X, origin.Y
		default:
			s.worlds[at] = s.worlds[s.Slots[parent]].Mul(local)
		}
		s.Taken[tile] |= 1 << lane
		s.nodes++
	}
	return s
}

func (s *scene) pose(at slot.Slot) (p affine.Pose) {
	s.ReadPose(&p, at)
	return p
}

func (s *scene) world(at int) (m affine.Matrix) {
	s.World[at/kernel.Lanes].CopyTo(&m, at)
	return m
}

func (s *scene) all() []kernel.Slice { return []kernel.Slice{{End: slot.Slot(len(s.IDs))}} }

func bitsOf(numbers ...float32) (bits []uint32) {
	for _, x := range numbers {
		if math.IsNaN(float64(x)) {
			x = float32(math.NaN())
		}
		bits = append(bits, math.Float32bits(x))
	}
	return bits
}

func matrixBits(m affine.Matrix) []uint32 { return bitsOf(m.A, m.B, m.C, m.D, m.TX, m.TY) }
func rectBits(r affine.Rect) []uint32     { return bitsOf(r.Min.X, r.Min.Y, r.Max.X, r.Max.Y) }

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
	flags, world := slices.Clone(s.Flags[later:]), s.world(later)
	composed := k.Compose(&s.Columns, pieces[:half])
	require.Equal(t, flags, s.Flags[later:])
	require.True(t, s.IDs[later] == slot.None || world == s.world(later))
	require.Equal(t, s.nodes, composed+k.Compose(&s.Columns, pieces[half:]))
	k.Bound(&s.Columns, spans)
	k.Enclose(outer, s.WorldBoxes, spans)

	view := affine.Rect{Min: affine.Vec{X: -1, Y: 0}, Max: affine.Vec{X: 2, Y: []float32{1, float32(math.Inf(1))}[r.IntN(2)]}}
	for tile := range s.World {
		require.False(t, s.FlagsOf(slot.Tile(tile)).Any(kernel.Moved|kernel.Turned))
		around, overlaps := kernel.NoBox(), uint16(0)
		for lane := range kernel.Lanes {
			at, box := tile*kernel.Lanes+lane, kernel.NoBox()
			if want, got := s.worlds[at], s.world(at); s.IDs[at] != 0 && !slices.Equal(matrixBits(want), matrixBits(got)) {
				t.Fatalf("%v: slot %d has world %v, not %v", k, at, got, want)
			}
			if s.IDs[at] != 0 && s.Flags[at]&kernel.Concealed == 0 {
				box = kernel.WorldBox(s.worlds[at], s.LocalBoxes[tile].Get(lane))
			}
			if got := s.WorldBoxes[tile].Get(lane); !slices.Equal(rectBits(box), rectBits(got)) {
				t.Fatalf("%v: slot %d has box %v, not %v", k, at, got, box)
			}
			if around = around.Union(box); box.Overlaps(view) {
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

func TestTheEnvironmentForcesAKernelOrFallsBack(t *testing.T) {
	best := kernel.Available()[len(kernel.Available())-1]
	for name, want := range map[string]kernel.Kernel{"go": kernel.Go, " Go": kernel.Go, "": best, "avx2": best, "avx512": best, "neon": best, "wasm": best} {
		t.Setenv(kernel.EnvName, name)
		require.Equal(t, want, kernel.Chosen(), name)
	}
}
