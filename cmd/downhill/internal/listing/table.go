// Package listing prints the elements of a drawing with their world matrices and bounds.
package listing

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/svg"
)

// Table writes the elements as an indented table, to six digits.
func Table(w io.Writer, g *scenegraph.Graph, d *svg.Drawing) error {
	const (
		row       = "%5s  %-36s  %-52s  %s"
		maxIndent = 16
	)
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, row+"\n", "index", "element", "world matrix", "bounds in its own coordinates")
	var ancestors []scenegraph.Node
	for e := range d.Elements() {
		for len(ancestors) > 0 && ancestors[len(ancestors)-1] != g.Parent(e.Node()) {
			ancestors = ancestors[:len(ancestors)-1]
		}
		name := strings.Repeat(" ", min(len(ancestors), maxIndent)) + e.Tag()
		if e.ID() != "" {
			name += " #" + Printable(e.ID())
		}
		if !g.Visible(e.Node()) {
			name += " (hidden)"
		}
		bounds := ""
		if box, ok := e.Bounds(); ok {
			bounds = join(boxNumbers(box))
		} else if !e.IsGroup() {
			bounds = "unknown"
		}
		line := fmt.Sprintf(row, strconv.Itoa(e.Index()), name, join(matrixNumbers(g.World(e.Node()))), bounds)
		if _, err := fmt.Fprintln(out, strings.TrimRight(line, " ")); err != nil {
			return err
		}
		ancestors = append(ancestors, e.Node())
	}
	return out.Flush()
}

// Printable returns an id as it is, or in quotes if it holds what a terminal would act on.
func Printable(id string) string {
	if strings.ContainsFunc(id, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(id)
	}
	return id
}

func matrixNumbers(m affine.Matrix) []float32 { return []float32{m.A, m.B, m.C, m.D, m.TX, m.TY} }
func boxNumbers(r affine.Rect) []float32      { return []float32{r.Min.X, r.Min.Y, r.Max.X, r.Max.Y} }

func join(numbers []float32) string {
	words := make([]string, len(numbers))
	for i, x := range numbers {
		words[i] = "0"
		if x != 0 {
			words[i] = strconv.FormatFloat(float64(x), 'g', 6, 32)
		}
	}
	return strings.Join(words, " ")
}
