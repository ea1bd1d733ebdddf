package scenegraph

import "slices"

// System is how something that keeps state about a graph's nodes takes part in what is done
// to the graph as a whole. Columns, scenes, indexes, loops and animators attach this way, and
// so can yours. S holds one copy of its state. Any of the functions may be nil.
type System[S any] struct {
	// Snapshot copies the state into one that is zero, or that it has filled before. The
	// graph is up to date.
	Snapshot func(into *S)
	// Restore copies it back, after the graph and the systems that attached earlier. If the
	// snapshot is older than the attachment, from is zero.
	Restore func(from *S)
	// Busy returns what is under way, such as "a tick", that neither a snapshot nor a restore
	// may interrupt, or else "".
	Busy func() string
	// Clone gives the clones that [Graph.CloneAll] has made what their originals have. Parents
	// come first. The slices are valid during the call only.
	Clone func(originals, clones []Node)
	// Compact gives back the memory of removed nodes, at the end of [Graph.Compact].
	Compact func()
}

// Attachment is a [System]'s tie to a graph.
type Attachment struct {
	graph    *Graph
	newState func() savedSystem
	busy     func() string
	clone    func(originals, clones []Node)
	compact  func()
}

// savedSystem is one copy of a system's state, behind the functions that use it.
type savedSystem struct {
	attachment        *Attachment
	snapshot, restore func()
}

// Attach ties a system to g, for as long as g lives or until the attachment is closed.
func Attach[S any](g *Graph, system System[S]) *Attachment {
	a := &Attachment{graph: g, busy: system.Busy, clone: system.Clone, compact: system.Compact}
	bind := func(use func(*S), state *S) func() {
		if use == nil {
			return func() {}
		}
		return func() { use(state) }
	}
	a.newState = func() savedSystem {
		state := new(S)
		return savedSystem{a, bind(system.Snapshot, state), bind(system.Restore, state)}
	}
	g.attachments = append(g.attachments, a)
	return a
}

// Close unties the system. No restore reaches it afterwards, whatever the snapshot holds.
func (a *Attachment) Close() {
	if g := a.graph; g != nil {
		// A loop over the attachments may be running, and keeps the old slice.
		g.attachments = slices.DeleteFunc(slices.Clone(g.attachments), func(other *Attachment) bool { return other == a })
		*a = Attachment{}
	}
}
