package scenegraph

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
)

// Node is a handle to a node of one [Graph]. It is comparable, and the zero Node is no node.
// A handle never reaches another node: not once its own is removed, or lost by a
// [Graph.Restore], and not in another graph; but see [WithLockstep]. Calls that need a live
// node then panic. Handles stay valid through [Save] and [Load].
type Node store.Handle

func (n Node) id() slot.ID        { return store.Handle(n).ID() }
func (n Node) generation() uint32 { return store.Handle(n).Generation() }

// Index returns a small number that no other live node of the graph has, for
// use in your own slices. The root's is 0, and all are below [Graph.IndexLimit].
// The index of a removed node is used again. The zero Node's is −1.
func (n Node) Index() int { return store.Handle(n).Index() }

// String returns the index and a generation, such as "12v907". The generation differs from run
// to run, unless the graph was made [WithLockstep].
func (n Node) String() string { return store.Handle(n).String() }

// MarshalText returns the same text as [Node.String].
func (n Node) MarshalText() ([]byte, error) { return []byte(n.String()), nil }

// UnmarshalText reads what [Node.MarshalText] wrote.
func (n *Node) UnmarshalText(text []byte) error {
	if string(text) == "none" {
		*n = Node{}
		return nil
	}
	before, after, _ := strings.Cut(string(text), "v")
	index, indexErr := strconv.ParseUint(before, 10, 31)
	generation, generationErr := strconv.ParseUint(after, 10, 31)
	if indexErr != nil || generationErr != nil || index == math.MaxInt32 {
		return fmt.Errorf("scenegraph: %q is not a node's handle", text)
	}
	*n = Node(store.NewHandle(store.Root+slot.ID(index), uint32(2*generation+1)))
	return nil
}

// MarshalBinary returns the handle in eight bytes.
func (n Node) MarshalBinary() ([]byte, error) {
	return binary.LittleEndian.AppendUint64(nil, uint64(n.generation())<<32|uint64(n.id())), nil
}

// UnmarshalBinary reads what [Node.MarshalBinary] wrote.
func (n *Node) UnmarshalBinary(data []byte) error {
	if len(data) != 8 {
		return fmt.Errorf("scenegraph: a node's handle has 8 bytes, not %d", len(data))
	}
	stored := store.StoredHandle{ID: binary.LittleEndian.Uint32(data), Generation: binary.LittleEndian.Uint32(data[4:])}
	read := Node(stored.Handle())
	if read == (Node{}) && stored != (store.StoredHandle{}) {
		return fmt.Errorf("scenegraph: %x is not a node's handle", data)
	}
	*n = read
	return nil
}
