package bench

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/lab/shapes"
)

// Pointer is a scene graph as most engines build it: linked nodes from a pool,
// with dirty flags. Reads are stale until [Pointer.Update], and nothing checks
// for misuse. It has neither pivots nor skew, so a position is the offset of the matrix.
type Pointer struct {
	root   *PointerNode
	slab   []PointerNode // not handed out yet
	free   *PointerNode  // linked through next
	queued bool
	queue  []*PointerNode
}

// PointerNode is a node of a [Pointer]. It fills two cache lines, and the first
// holds all that a walk needs to skip it or to move it.
type PointerNode struct {
	parent, first, next *PointerNode
	flags               pointerFlags
	// ID is the caller's, to find its own data by.
	ID         int32
	rotation   float32
	scale      affine.Vec
	local      affine.Matrix
	world      affine.Matrix
	bounds     affine.Rect
	last, prev *PointerNode
}

const slabSize = 1024

// NewPointer returns an empty tree whose Update walks from the root, skipping
// the branches in which nothing changed.
func NewPointer() *Pointer {
	return &Pointer{root: &PointerNode{scale: affine.Vec{X: 1, Y: 1}, local: affine.Identity(), world: affine.Identity()}}
}

// NewPointerQueue returns an empty tree whose Update starts from a list of the
// nodes that changed.
func NewPointerQueue() *Pointer {
	t := NewPointer()
	t.queued = true
	return t
}

// Load adds a scene under the root, updates, and returns the nodes in the
// scene's order. Each has its index as its ID. They are allocated in pre-order,
// as from a file, which is the best case for a walk.
func (t *Pointer) Load(scene shapes.Scene) []*PointerNode {
	nodes := make([]*PointerNode, scene.Len())
	order := make([]int, scene.Len())
	for i, slot := range newPreorder(scene).slots {
		order[slot-1] = i
	}
	for _, i := range order {
		parent := t.root
		if p := scene.Parents[i]; p != shapes.Root {
			parent = nodes[p]
		}
		nodes[i] = t.Add(parent, scene.Poses[i].Matrix())
		nodes[i].rotation, nodes[i].scale, nodes[i].ID = scene.Poses[i].Rotation, scene.Poses[i].Scale, int32(i)
	}
	t.Update()
	return nodes
}

// Root returns the node above all others.
func (t *Pointer) Root() *PointerNode { return t.root }

// Add makes a node, as the last child of parent. It counts as neither turned nor scaled,
// whatever the matrix says.
func (t *Pointer) Add(parent *PointerNode, local affine.Matrix) *PointerNode {
	n := t.free
	if n != nil {
		t.free = n.next
	} else {
		if len(t.slab) == 0 {
			t.slab = make([]PointerNode, slabSize)
		}
		n, t.slab = &t.slab[0], t.slab[1:]
	}
	n.first, n.last, n.ID = nil, nil, 0
	n.local, n.rotation, n.scale = local, 0, affine.Vec{X: 1, Y: 1}
	n.link(parent)
	t.mark(n, staleWorld)
	return n
}

// Clone adds a copy of n's subtree as the last child of parent.
func (t *Pointer) Clone(n, parent *PointerNode) *PointerNode {
	clone := t.Add(parent, n.local)
	clone.rotation, clone.scale, clone.bounds = n.rotation, n.scale, n.bounds
	clone.flags |= n.flags & staleLinear
	for child := n.first; child != nil; child = child.next {
		t.Clone(child, clone)
	}
	return clone
}

// Remove returns n and all beneath it to the pool.
func (t *Pointer) Remove(n *PointerNode) {
	n.unlink()
	t.release(n)
}

func (t *Pointer) release(n *PointerNode) {
	for child := n.first; child != nil; {
		next := child.next
		t.release(child)
		child = next
	}
	n.flags = 0
	n.next, t.free = t.free, n
}

// Reparent makes n the last child of parent, and keeps its local transform.
func (t *Pointer) Reparent(n, parent *PointerNode) {
	n.unlink()
	n.link(parent)
	if !t.queued {
		n.markAncestors()
	}
	t.mark(n, staleWorld)
}

func (n *PointerNode) link(parent *PointerNode) {
	n.parent, n.prev, n.next = parent, parent.last, nil
	if parent.last != nil {
		parent.last.next = n
	} else {
		parent.first = n
	}
	parent.last = n
}

func (n *PointerNode) unlink() {
	if n.prev != nil {
		n.prev.next = n.next
	} else {
		n.parent.first = n.next
	}
	if n.next != nil {
		n.next.prev = n.prev
	} else {
		n.parent.last = n.prev
	}
}

// Parent returns the node above n, or nil for the root.
func (n *PointerNode) Parent() *PointerNode { return n.parent }

// FirstChild returns n's first child, or nil.
func (n *PointerNode) FirstChild() *PointerNode { return n.first }

// NextSibling returns the child after n, or nil.
func (n *PointerNode) NextSibling() *PointerNode { return n.next }

// World returns n's world transform as of the last Update. The caller must not change it.
func (n *PointerNode) World() *affine.Matrix { return &n.world }

// Position returns where n lies in its parent.
func (n *PointerNode) Position() affine.Vec { return affine.Vec{X: n.local.TX, Y: n.local.TY} }

// SetBounds sets the box that [Pointer.Quads] draws.
func (n *PointerNode) SetBounds(box affine.Rect) { n.bounds = box }
