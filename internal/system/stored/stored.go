// Package stored holds what the files of a graph's systems share.
package stored

import (
	"encoding/binary"
	"fmt"
	"io"

	"github.com/downhill/downhill/internal/base/sections"
	"github.com/downhill/downhill/scenegraph"
)

// Node is a handle in a record of fixed size, as its MarshalBinary gives it.
type Node [8]byte

// NodeOf returns n as files hold it.
func NodeOf(n scenegraph.Node) Node {
	data, _ := n.MarshalBinary()
	return Node(data)
}

// Node returns the handle, or the zero Node if no graph gives out such a one.
func (s Node) Node() (n scenegraph.Node) {
	_ = n.UnmarshalBinary(s[:])
	return n
}

// Live returns the handle, and notes a fault unless it is alive in g.
func Live(f *sections.Fields, g *scenegraph.Graph, s Node) scenegraph.Node {
	n := s.Node()
	if !g.Alive(n) {
		f.Fail("names node %v, which the graph does not have", n)
	}
	return n
}

// Owner returns the owner of the file of one of g's systems.
func Owner(g *scenegraph.Graph, ordinal int) sections.Owner {
	root := NodeOf(g.Root())
	return sections.Owner{Graph: binary.LittleEndian.Uint32(root[4:]), Ordinal: uint32(ordinal)}
}

// Write writes the file of one of g's systems.
func Write(format sections.Format, w io.Writer, g *scenegraph.Graph, file []sections.Section) error {
	return format.WriteOwned(w, Owner(g, 0), file)
}

// Read returns the sections with the given tags, unless the file is another graph's.
func Read(format sections.Format, r io.Reader, g *scenegraph.Graph, tags ...string) ([][]byte, error) {
	return format.ReadOwned(r, Owner(g, 0), tags...)
}

// Failure puts the name of a call before an error, and keeps nil.
func Failure(call string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", call, err)
}
