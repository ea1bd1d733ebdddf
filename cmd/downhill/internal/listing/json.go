package listing

import (
	"bufio"
	"encoding/json"
	"io"
	"math"
	"strconv"

	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/svg"
)

// JSON writes {"elements": [...]}, one element to a line. It streams, so that a
// million elements need no more memory than one.
func JSON(w io.Writer, g *scenegraph.Graph, d *svg.Drawing) error {
	out := bufio.NewWriterSize(w, 64<<10)
	line := []byte(`{"elements": [`)
	separator := "\n  "
	for e := range d.Elements() {
		line = appendElement(append(line, separator...), g, e)
		if _, err := out.Write(line); err != nil {
			return err
		}
		line, separator = line[:0], ",\n  "
	}
	if _, err := out.WriteString("\n]}\n"); err != nil {
		return err
	}
	return out.Flush()
}

func appendElement(b []byte, g *scenegraph.Graph, e svg.Element) []byte {
	b = appendInt(append(b, `{"index": `...), e.Index())
	b = append(append(append(b, `, "tag": "`...), e.Tag()...), '"')
	if e.ID() != "" {
		id, _ := json.Marshal(e.ID()) // a string always has a JSON form
		b = append(append(b, `, "id": `...), id...)
	}
	world := g.World(e.Node())
	b = appendList(b, "matrix", matrixNumbers(world), appendFloat)
	if via := e.Via(); via != nil {
		b = appendList(b, "via", via, appendInt)
	}
	if box, ok := e.Bounds(); ok {
		b = appendList(b, "box", boxNumbers(box), appendFloat)
		b = appendList(b, "worldBox", boxNumbers(world.ApplyRect(box)), appendFloat)
	} else if !e.IsGroup() {
		b = append(b, `, "boxUnknown": true`...)
	}
	if !g.Visible(e.Node()) {
		b = append(b, `, "hidden": true`...)
	}
	return append(b, '}')
}

func appendList[T any](b []byte, name string, items []T, appendItem func([]byte, T) []byte) []byte {
	b = append(append(append(b, `, "`...), name...), `": [`...)
	for i, item := range items {
		if i > 0 {
			b = append(b, ", "...)
		}
		b = appendItem(b, item)
	}
	return append(b, ']')
}

func appendInt(b []byte, n int) []byte { return strconv.AppendInt(b, int64(n), 10) }

// appendFloat writes the shortest digits that give x back, or null, since JSON has no infinity.
func appendFloat(b []byte, x float32) []byte {
	switch size := math.Abs(float64(x)); {
	case size == 0:
		return append(b, '0')
	case size <= math.MaxFloat32:
		return strconv.AppendFloat(b, float64(x), 'g', -1, 32)
	}
	return append(b, "null"...)
}
