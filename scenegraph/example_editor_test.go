package scenegraph_test

import (
	"fmt"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// document is a graph with its systems. A clipboard is one too.
type document struct {
	*scenegraph.Graph
	names *scenegraph.Column[string]
}

func newDocument() document {
	g := scenegraph.New()
	return document{g, scenegraph.NewColumn[string](g)}
}

func (d document) add(parent scenegraph.Node, name string, x float32) scenegraph.Node {
	n := d.Add(parent, affine.Translate(affine.Vec{X: x}))
	d.names.Set(n, name)
	return n
}

func (d document) outline(parent scenegraph.Node) (names []any) {
	for n := range d.Children(parent) {
		names = append(names, d.names.Get(n))
		if d.ChildCount(n) > 0 {
			names = append(names, d.outline(n))
		}
	}
	return names
}

// An editor selects, groups, copies, pastes and undoes.
func ExampleUndo() {
	board, clipboard := newDocument(), newDocument()
	note, arrow := board.add(board.Root(), "note", 10), board.add(board.Root(), "arrow", 50)
	label := board.add(note, "label", 1)
	undo := scenegraph.NewUndo(board.Graph)

	selected := board.Topmost(nil, []scenegraph.Node{arrow, label, note})
	group := board.add(board.CommonAncestor(selected...), "group", 30)
	for _, n := range selected {
		if err := board.ReparentKeepWorld(n, group); err != nil {
			fmt.Println(err)
		}
	}
	undo.Commit()

	copied := clipboard.CloneFrom(board.Graph, group, clipboard.Root(), nil)
	board.CloneFrom(clipboard.Graph, copied, board.Root(), nil)
	undo.Commit()

	fmt.Println(board.outline(board.Root()))
	for undo.Undo() {
		fmt.Println(board.outline(board.Root()))
	}
	// Output:
	// [group [note [label] arrow] group [note [label] arrow]]
	// [group [note [label] arrow]]
	// [note [label] arrow]
}
