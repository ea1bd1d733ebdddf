package kernel

import (
	"math/bits"
	"os"
	"strings"

	"github.com/downhill/downhill/affine"
)

// Kernel is one implementation of the loops.
type Kernel uint8

// The kernels. Only those in [Available] may be called.
const (
	Go Kernel = iota
	AVX2
	AVX512
	NEON
)

// EnvName is the environment variable that forces a kernel.
const EnvName = "DOWNHILL_KERNEL"

// String returns the name by which [EnvName] selects k.
func (k Kernel) String() string { return [...]string{"go", "avx2", "avx512", "neon"}[k] }

// width returns the lanes of one part of a tile.
func (k Kernel) width() int { return [...]int{Go: Lanes, AVX2: 8, AVX512: Lanes, NEON: 4}[k] }

var available = detect()

// Available returns the kernels that run on this processor, the fastest last.
func Available() []Kernel { return available }

// Chosen returns the kernel that [EnvName] names, if it is available, and
// otherwise the fastest.
func Chosen() Kernel {
	name := strings.TrimSpace(os.Getenv(EnvName))
	for _, k := range available {
		if strings.EqualFold(name, k.String()) {
			return k
		}
	}
	return available[len(available)-1]
}

// Compose brings the worlds of the slices up to date, in turn, and returns the number of
// nodes in them. None is empty. It freshens the locals and clears the marks of whole tiles,
// and may compose more of those too.
func (k Kernel) Compose(c *Columns, slices []Slice) (composed int) {
	c.checkSlices(slices)
	return k.compose(c, slices)
}

// Shift is Compose for slices in which every stored A, B, C and D is right, as it is beneath
// a node that has moved without turning. It need compute only the offsets.
func (k Kernel) Shift(c *Columns, slices []Slice) (composed int) {
	c.checkSlices(slices)
	return k.shift(c, slices)
}

// shiftWithoutAssembly leaves the work to a vector kernel's Compose, which beats plain Go's third of it.
func (k Kernel) shiftWithoutAssembly(c *Columns, slices []Slice) int {
	if k == Go {
		return shiftGo(c, slices)
	}
	return k.compose(c, slices)
}

func (c *Columns) checkSlices(slices []Slice) {
	for _, s := range slices {
		if s.Start < 0 || s.Tiles().End > len(c.Tables) {
			panic("kernel: a slice lies outside the columns")
		}
	}
}

// PrefersTwins reports whether ComposeTwins would beat Compose on tiles like these,
// judging from a few.
func (k Kernel) PrefersTwins(tables []Table) bool {
	const samples = 8
	if k != AVX512 || len(tables) < 4*samples {
		return false
	}
	chained := 0
	for i := range samples {
		if tables[len(tables)/samples*i+i%4].Levels[0] == Chained {
			chained++
		}
	}
	return chained >= samples*3/4
}

// ComposeTwins is Compose for a span and its twin, which lies distance tiles further
// on. The worlds that the twin needs of the span must be final already. Along a chain
// each node waits for the one before, and a second chain gives the processor work for that time.
func (k Kernel) ComposeTwins(c *Columns, span Span, distance int) (composed int) {
	checkSpans([]Span{span, {span.Start + distance, span.End + distance}}, min(len(c.Tables), len(c.Local), len(c.World)))
	for tile := span.Start; tile < span.End; {
		end := tile
		for ; end < span.End && c.Tables[end].plain() && c.Tables[end+distance].plain(); end++ {
			composed += bits.OnesCount16(c.Tables[end].Live) + bits.OnesCount16(c.Tables[end+distance].Live)
		}
		if end > tile {
			k.composeTwins(c, []Span{{tile, end}}, distance)
		} else {
			end++
			composed += k.composeInTurn(c, Span{tile, end}, distance)
		}
		tile = end
	}
	return composed
}

func (k Kernel) composeInTurn(c *Columns, span Span, distance int) int {
	return k.compose(c, []Slice{Slots(span), Slots(Span{span.Start + distance, span.End + distance})})
}

// Bound computes the world boxes of the spans from their worlds.
func (k Kernel) Bound(c *Columns, spans []Span) {
	checkSpans(spans, min(len(c.Taken), len(c.World), len(c.LocalBoxes), len(c.WorldBoxes)))
	k.bound(c, spans)
}

// Enclose stores the box around each inner tile of the spans in the lane of outer
// that has the tile's number.
func (k Kernel) Enclose(outer, inner []Boxes, spans []Span) {
	checkSpans(spans, min(len(inner), len(outer)*Lanes))
	k.enclose(outer, inner, spans)
}

// Overlap returns the mask of the world boxes that share a point with r, which
// must not be empty.
func (k Kernel) Overlap(t *Boxes, r *affine.Rect) uint16 { return k.overlap(t, r) }

func checkSpans(spans []Span, tiles int) {
	if len(spans) > 0 && (spans[0].Start < 0 || spans[len(spans)-1].End > tiles) {
		panic("kernel: a span lies outside the columns")
	}
}
