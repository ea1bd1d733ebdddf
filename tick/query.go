package tick

import (
	"iter"

	"github.com/downhill/downhill/scenegraph"
)

// Query is the attached nodes whose behavior is a T, paused or not. It is never
// stale: it follows [Loop.Set] and edits of the graph at once, at a cost that follows
// their size.
type Query[T any] struct{ set *set[T] }

// NewQuery returns the query for T, which is a behavior's type or an interface. The first for a
// type looks at every behavior, and later ones share its work, so one can be made in each frame.
// That lives as long as l, unless all of them are closed.
func NewQuery[T any](l *Loop) *Query[T] { return &Query[T]{queried[T](l)} }

func queried[T any](l *Loop) *set[T] {
	l.checkOpen("NewQuery")
	for _, other := range l.sets.all {
		if s, ok := other.(*set[T]); ok && s.typed {
			s.queries++
			return s
		}
	}
	s := &set[T]{typed: true, queries: 1}
	// What it holds follows from the loop.
	s.open(l, scenegraph.System[setState[T]]{LocalChecksum: func(*scenegraph.Digest) {}})
	return s
}

// All yields the nodes with their behaviors in tree order. The body may edit: the
// loop keeps the order that it began with, passes over a node that has left the
// query, and meets none that was not in it then.
func (q *Query[T]) All() iter.Seq2[scenegraph.Node, T] {
	return func(yield func(scenegraph.Node, T) bool) { q.set.each(yield) }
}

// Len returns the number of nodes, without counting them.
func (q *Query[T]) Len() int { return q.set.len() }

// Close frees the Query, which must not be used afterwards.
func (q *Query[T]) Close() {
	q.set.queries--
	if q.set.queries == 0 {
		q.set.close()
	}
	q.set = new(set[T])
}

// Tag is a set of nodes that you choose, with or without a behavior. A removed node
// leaves it. A detached one keeps the tag, but is neither listed nor counted.
type Tag struct{ set set[struct{}] }

// NewTag returns a tag that no node has. It lives as long as l, unless it is closed.
func NewTag(l *Loop) *Tag {
	l.checkOpen("NewTag")
	t := new(Tag)
	t.set.open(l, scenegraph.System[setState[struct{}]]{
		CloneFrom: scenegraph.NewCloner(t, t.Has, t.cloneFrom), Checksum: t.checksum, LocalChecksum: t.checksum,
	})
	return t
}

func (t *Tag) cloneFrom(from *Tag, originals, clones []scenegraph.Node) {
	for i, clone := range clones {
		if from.set.numberOf(originals[i]) != 0 {
			t.set.put(clone, struct{}{})
		}
	}
}

func (t *Tag) checksum(d *scenegraph.Digest) {
	const tagged = 2 // so that it does not pass for a behavior
	for i := range t.set.members.rows {
		if n := t.set.members.rows[i].Node; t.set.loop.graph.Alive(n) {
			d.Add(n, tagged)
		}
	}
}

// Add gives n the tag.
func (t *Tag) Add(n scenegraph.Node) {
	if !t.set.graph("Tag.Add").Alive(n) {
		panicDead("Tag.Add", n)
	}
	t.set.put(n, struct{}{})
}

// Remove takes the tag from n. A dead n is a no-op.
func (t *Tag) Remove(n scenegraph.Node) { t.set.forget(n) }

// Has reports whether n is alive and has the tag.
func (t *Tag) Has(n scenegraph.Node) bool {
	return t.set.graph("Tag.Has").Alive(n) && t.set.numberOf(n) != 0
}

// All yields the nodes in tree order. The body may edit, as in [Query.All].
func (t *Tag) All() iter.Seq[scenegraph.Node] {
	return func(yield func(scenegraph.Node) bool) {
		t.set.each(func(n scenegraph.Node, _ struct{}) bool { return yield(n) })
	}
}

// Len returns the number of nodes, without counting them.
func (t *Tag) Len() int { return t.set.len() }

// Close frees the Tag, which must not be used afterwards.
func (t *Tag) Close() { t.set.close() }
