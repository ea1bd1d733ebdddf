package scenegraph

import (
	"fmt"
	"io"

	"github.com/downhill/downhill/internal/base/sections"
	"github.com/downhill/downhill/internal/engine/store"
)

// docs/file-formats.md describes the format.
var columnFormat = sections.Format{Signature: "DHCOLUMN", Version: 1}

const valuesTag = "VALS"

func (c *Column[T]) owner() sections.Owner {
	return sections.Owner{Graph: c.graph.Root().generation(), Ordinal: uint32(c.attachment.Ordinal())}
}

// Save writes each node's value as encode gives it, and leaves out those for which that is
// empty. Store it beside the graph, and [Column.Load] it into a column of the loaded one.
func (c *Column[T]) Save(w io.Writer, encode func(T) ([]byte, error)) error {
	c.checkOpen("Column.Save")
	var data []byte
	for n, value := range c.All() {
		encoded, err := encode(*value)
		if err != nil {
			return fmt.Errorf("scenegraph: Column.Save: node %v: %w", n, err)
		}
		if len(encoded) > 0 {
			data = sections.AppendBytes(sections.Append(data, store.Handle(n).Stored()), encoded)
		}
	}
	if err := columnFormat.WriteOwned(w, c.owner(), []sections.Section{{Tag: valuesTag, Data: data}}); err != nil {
		return fmt.Errorf("scenegraph: Column.Save: %w", err)
	}
	return nil
}

// Load reads what [Column.Save] wrote, and no further, and replaces all values: those left
// out become zero. It fails and changes nothing if the data is damaged, is of another graph, or
// of another of the graph's columns of this type, which go by the order of their making, or if decode fails.
func (c *Column[T]) Load(r io.Reader, decode func([]byte) (T, error)) error {
	c.checkOpen("Column.Load")
	data, err := columnFormat.ReadOwned(r, c.owner(), valuesTag)
	if err != nil {
		return fmt.Errorf("scenegraph: Column.Load: %w", err)
	}
	var values []nodeValue[T]
	fields := sections.NewFields(valuesTag, data[0])
	for fields.More() {
		n, encoded := Node(sections.Next[store.StoredHandle](fields).Handle()), fields.Bytes()
		if fields.Err() != nil {
			return fmt.Errorf("scenegraph: Column.Load: %w", fields.Err())
		}
		if !c.graph.Alive(n) {
			return fmt.Errorf("scenegraph: Column.Load: there is a value for node %v, which the graph does not have", n)
		}
		value, err := decode(encoded)
		if err != nil {
			return fmt.Errorf("scenegraph: Column.Load: node %v: %w", n, err)
		}
		values = append(values, nodeValue[T]{n, value})
	}
	c.restore(new(columnSnapshot[T]))
	for _, v := range values {
		c.Set(v.node, v.value)
	}
	return nil
}
