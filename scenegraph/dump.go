package scenegraph

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/downhill/downhill/affine"
)

// maxIndent keeps the dump of a deep chain from growing with the square of its depth.
const maxIndent = 32

// Dump writes n's subtree for people to read, one line to a node, with its index and
// all that differs from the defaults. If name is not nil, it labels each node. The form of
// the text may change; [Save] is for programs.
func Dump(w io.Writer, g *Graph, n Node, name func(Node) string) error {
	g.live("Dump", n)
	g.refresh()
	out := bufio.NewWriter(w)
	var err error
	g.Walk(n, func(n Node, depth int) Step {
		line := fmt.Appendf(nil, "%s%d", strings.Repeat("  ", min(depth, maxIndent)), n.Index())
		if depth > maxIndent {
			line = fmt.Appendf(line, " (depth %d)", depth)
		}
		if name != nil {
			if label := name(n); label != "" {
				line = fmt.Appendf(line, " %q", label)
			}
		}
		world := g.WorldPosition(n)
		line = fmt.Appendf(g.record(n).appendText(line), " → world (%g, %g)\n", world.X, world.Y)
		_, err = out.Write(line)
		if err != nil {
			return Stop
		}
		return Descend
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

func (r record) appendText(line []byte) []byte {
	add := func(when bool, format string, values ...float32) {
		if when {
			line = append(line, ' ')
			for _, value := range values {
				before, after, _ := strings.Cut(format, "%g")
				line, format = fmt.Appendf(line, "%s%g", before, value), after
			}
			line = append(line, format...)
		}
	}
	p, m := r.pose, r.local
	if !r.posed {
		p = affine.At(m.Offset())
	}
	raw := !r.posed && m != affine.Translate(m.Offset())
	add(raw, "matrix(%g, %g, %g, %g, %g, %g)", m.A, m.B, m.C, m.D, m.TX, m.TY)
	add(!raw, "at (%g, %g)", p.Position.X, p.Position.Y)
	add(p.Rotation != 0, "rotation %g", p.Rotation)
	add(p.Scale != affine.Vec{X: 1, Y: 1}, "scale (%g, %g)", p.Scale.X, p.Scale.Y)
	add(p.Skew != 0, "skew %g", p.Skew)
	add(p.Pivot != affine.Vec{}, "pivot (%g, %g)", p.Pivot.X, p.Pivot.Y)
	add(r.inherit == InheritPosition, "inherits position")
	add(r.inherit == InheritNothing, "inherits nothing")
	add(r.z != 0, "z %g", r.z)
	add(r.bounded, "bounds (%g, %g)–(%g, %g)", r.bounds.Min.X, r.bounds.Min.Y, r.bounds.Max.X, r.bounds.Max.Y)
	add(r.hidden, "hidden")
	return line
}
