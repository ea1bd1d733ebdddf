package kernel

import (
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
)

// EnvName is the environment variable that forces a kernel.
const EnvName = "DOWNHILL_KERNEL"

// String returns the name by which [EnvName] selects k.
func (k Kernel) String() string { return [...]string{"go", "avx2"}[k] }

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
