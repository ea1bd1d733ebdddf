package scenegraph

import (
	"reflect"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/deep"
)

// System is how something that keeps state about a graph's nodes takes part in what is done
// to the graph as a whole. Columns, scenes, indexes, loops and animators attach this way, and
// so can yours. S holds one copy of its state. Any of the fields may be left out.
type System[S any] struct {
	// Snapshot copies the state into one that is zero, or that it has filled before. The
	// graph is up to date.
	Snapshot func(into *S)
	// Restore copies it back, after the graph and the systems that attached earlier. If the
	// snapshot is older than the attachment, from is zero.
	Restore func(from *S)
	// Incremental lets [Undo] keep only what differs from one S to the next, and not each of
	// them whole. Snapshot must then write to nothing but the S itself and the slices in it, at
	// any depth: not through a pointer, a map or an interface.
	Incremental bool
	// Busy returns what is under way, such as "a tick", that neither a snapshot nor a restore
	// may interrupt, or else "".
	Busy func() string
	// Clone gives the clones that [Graph.Clone] has made what their originals have. Parents
	// come first. The slices are valid during the call only.
	Clone func(originals, clones []Node)
	// CloneFrom takes the place of Clone in a system that serves [Graph.CloneFrom] too.
	CloneFrom Cloner
	// Checksum adds what peers must agree on to [Graph.Checksum]. The graph is up to date.
	Checksum func(d *Digest)
	// LocalChecksum saves time, and must add all that Restore would bring back. Without it,
	// [Graph.LocalChecksum] calls Snapshot twice and looks at the copies.
	LocalChecksum func(d *Digest)
	// Compact gives back the memory of removed nodes, at the end of [Graph.Compact].
	Compact func()
	// SetBounds is called before [Graph.SetBounds] takes effect, for a system that keeps the
	// bounds of some nodes itself. It may add nodes.
	SetBounds func(n Node, local affine.Rect)
}

// Cloner is how a [System] copies what it holds for nodes, also from another graph.
type Cloner struct {
	owner any
	holds func(Node) bool
	clone func(from any, originals, clones []Node)
}

// NewCloner returns the Cloner of a system, such as a pointer to its struct. Holds reports whether
// that has anything for a live node. Clone is as in [System], but reads the originals in from,
// which is the system itself or the one of its type in another graph.
func NewCloner[T any](system T, holds func(Node) bool, clone func(from T, originals, clones []Node)) Cloner {
	return Cloner{system, holds, func(from any, originals, clones []Node) {
		if source, open := from.(T); open {
			clone(source, originals, clones)
		}
	}}
}

// Attachment is a [System]'s tie to a graph.
type Attachment struct {
	graph         *Graph
	kind          reflect.Type // that of its Cloner's system, or else S
	newState      func() savedSystem
	incremental   bool
	busy          func() string
	cloner        Cloner
	checksum      func(*Digest)
	localChecksum func(*Digest)
	compact       func()
	setBounds     func(Node, affine.Rect)
}

// Attach ties a system to g, for as long as g lives or until the attachment is closed.
func Attach[S any](g *Graph, system System[S]) *Attachment {
	a := &Attachment{
		graph: g, kind: reflect.TypeFor[S](), incremental: system.Incremental, busy: system.Busy,
		cloner: system.CloneFrom, checksum: system.Checksum, localChecksum: system.LocalChecksum, compact: system.Compact,
		setBounds: system.SetBounds,
	}
	if a.localChecksum == nil && system.Snapshot != nil {
		a.localChecksum = checksumOfCopies(system.Snapshot)
	}
	if a.cloner.owner != nil {
		a.kind = reflect.TypeOf(a.cloner.owner)
	} else if system.Clone != nil {
		a.cloner.holds = func(Node) bool { return true }
		a.cloner.clone = func(_ any, originals, clones []Node) { system.Clone(originals, clones) }
	}
	a.newState = func() savedSystem { return &saved[S]{tie: a, system: &system} }
	g.attachments = append(g.attachments, a)
	return a
}

// Ordinal returns how many of the graph's systems of the same type were attached before this
// one, and are still open. Systems of two graphs match by it.
func (a *Attachment) Ordinal() int { return a.countBefore(func(*Attachment) bool { return true }) }

func (a *Attachment) countBefore(counts func(*Attachment) bool) (count int) {
	for i := 0; a.graph != nil && a.graph.attachments[i] != a; i++ {
		if other := a.graph.attachments[i]; other.kind == a.kind && counts(other) {
			count++
		}
	}
	return count
}

// Close unties the system. No restore reaches it afterwards, whatever the snapshot holds.
func (a *Attachment) Close() {
	if g := a.graph; g != nil {
		// A loop over the attachments may be running, and keeps the old slice.
		g.attachments = slices.DeleteFunc(slices.Clone(g.attachments), func(other *Attachment) bool { return other == a })
		*a = Attachment{}
	}
}

// savedSystem is one copy of the state of a system of any type.
type savedSystem interface {
	attachment() *Attachment
	snapshot()
	restore()
	// discard says that it will not be restored before it is filled again.
	discard()
	freeze(f *deep.Freezer) *deep.Frozen
	thaw(from *deep.Frozen)
}

type saved[S any] struct {
	tie    *Attachment
	system *System[S]
	state  S
	frozen *deep.Frozen // what state was when it was last frozen or thawed
}

func (s *saved[S]) attachment() *Attachment { return s.tie }

func (s *saved[S]) snapshot() {
	if s.system.Snapshot != nil {
		s.system.Snapshot(&s.state)
	}
}

func (s *saved[S]) restore() {
	if s.system.Restore != nil {
		s.system.Restore(&s.state)
	}
}

func (s *saved[S]) discard() {
	if held, ok := any(&s.state).(*savedCleanups); ok {
		held.discard()
	}
}

func (s *saved[S]) freeze(f *deep.Freezer) *deep.Frozen {
	s.frozen = deep.Freeze(f, &s.state, s.frozen)
	return s.frozen
}

func (s *saved[S]) thaw(from *deep.Frozen) {
	deep.Thaw(&s.state, from, s.frozen)
	s.frozen = from
}
