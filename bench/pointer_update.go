package bench

import (
	"github.com/downhill/downhill/affine"
)

type pointerFlags uint32

const (
	staleWorld  pointerFlags = 1 << iota
	staleLinear              // the rotation or the scale changed
	staleBelow               // some descendant is stale
)

// SetLocal gives n a raw matrix, as Add does.
func (t *Pointer) SetLocal(n *PointerNode, m affine.Matrix) {
	n.local, n.rotation, n.scale = m, 0, affine.Vec{X: 1, Y: 1}
	n.flags &^= staleLinear
	t.mark(n, staleWorld)
}

// SetPose sets n's position, rotation and scale.
func (t *Pointer) SetPose(n *PointerNode, p affine.Pose) {
	n.local.TX, n.local.TY, n.rotation, n.scale = p.Position.X, p.Position.Y, p.Rotation, p.Scale
	t.mark(n, staleWorld|staleLinear)
}

// SetPosition moves n.
func (t *Pointer) SetPosition(n *PointerNode, p affine.Vec) {
	n.local.TX, n.local.TY = p.X, p.Y
	t.mark(n, staleWorld)
}

// SetRotation turns n.
func (t *Pointer) SetRotation(n *PointerNode, radians float32) {
	n.rotation = radians
	t.mark(n, staleWorld|staleLinear)
}

// SetScale scales n.
func (t *Pointer) SetScale(n *PointerNode, scale affine.Vec) {
	n.scale = scale
	t.mark(n, staleWorld|staleLinear)
}

func (t *Pointer) mark(n *PointerNode, flags pointerFlags) {
	known := n.flags != 0
	n.flags |= flags
	switch {
	case known:
	case t.queued:
		t.queue = append(t.queue, n)
	default:
		n.markAncestors()
	}
}

func (n *PointerNode) markAncestors() {
	for p := n.parent; p != nil && p.flags&staleBelow == 0; p = p.parent {
		p.flags |= staleBelow
	}
}

// Update recomputes the nodes that changed, and all beneath them.
func (t *Pointer) Update() {
	if !t.queued {
		t.root.visit()
		return
	}
	// Inner nodes go first, so that a leaf need not look for a stale ancestor.
	// A node without flags was covered by an ancestor's turn, or removed.
	for _, n := range t.queue {
		if n.flags == 0 || n.first == nil {
			continue
		}
		top := n
		for p := n.parent; p != nil; p = p.parent {
			if p.flags != 0 {
				top = p
			}
		}
		top.recompute()
	}
	for _, n := range t.queue {
		if n.flags != 0 {
			n.recompute()
		}
	}
	t.queue = t.queue[:0]
}

// Sweep recomputes every node.
func (t *Pointer) Sweep() {
	t.root.recompute()
	t.queue = t.queue[:0]
}

// visit looks for stale nodes in n's subtree.
func (n *PointerNode) visit() {
	switch {
	case n.flags&staleWorld != 0:
		n.recompute()
	case n.flags != 0:
		n.flags = 0
		for child := n.first; child != nil; child = child.next {
			if child.flags != 0 {
				child.visit()
			}
		}
	}
}

// recompute brings n's whole subtree up to date. It follows the links in a
// loop, which is faster than a call for each node.
func (n *PointerNode) recompute() {
	top := n
	for {
		l, w := &n.local, &n.world
		if n.flags&staleLinear != 0 {
			sin, cos := affine.Sincos(n.rotation)
			l.A, l.B, l.C, l.D = cos*n.scale.X, sin*n.scale.X, -sin*n.scale.Y, cos*n.scale.Y
		}
		n.flags = 0
		if n.parent != nil {
			x, y := offset(&n.parent.world, l)
			w.A, w.B, w.C, w.D = linear(&n.parent.world, l)
			w.TX, w.TY = x, y
		} else {
			n.world = n.local
		}
		if n.first != nil {
			n = n.first
			continue
		}
		for n != top && n.next == nil {
			n = n.parent
		}
		if n == top {
			return
		}
		n = n.next
	}
}
