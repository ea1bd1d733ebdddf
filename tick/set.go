package tick

import (
	"slices"

	"github.com/downhill/downhill/internal/system/lineup"
	"github.com/downhill/downhill/scenegraph"
)

// census tells all queries and tags of a loop about edits. It has a watcher of its
// own, because they are read in the middle of a walk, whose lists must hold still.
type census struct {
	graph    *scenegraph.Graph
	watcher  *scenegraph.Watcher // nil until there is a set
	sets     []follower
	subtrees lineup.Subtrees
}

// follower is a set of any type.
type follower interface {
	offer(n scenegraph.Node, b Behavior)
	forgetAll(dead []scenegraph.Node)
	displace(n scenegraph.Node)
}

func (c *census) followEdits() {
	if !c.watcher.Edited() {
		return
	}
	changes := c.watcher.Changes()
	for _, s := range c.sets {
		s.forgetAll(changes.Removed)
	}
	c.subtrees.Walk(c.graph, changes.Displaced, func(n scenegraph.Node) bool {
		for _, s := range c.sets {
			s.displace(n)
		}
		return true
	})
}

func (c *census) close() {
	if c.watcher != nil {
		c.watcher.Close()
	}
}

// set holds nodes with values. Counting them and ordering them are each put off
// until somebody asks.
type set[T any] struct {
	census  *census
	typed   bool // it takes the behaviors that are a T
	members table[member[T]]
	places  []int32 // by node index: where it lies in list
	list    lineup.List[T]
	count   int
	// The rows of the members whose counted, and whose listed, may be wrong.
	uncounted, unlisted []int32
	lease               *lease[T]
	single              [1]lineup.Entry[T] // for recheck
	spare               []*lease[T]
}

type member[T any] struct {
	lineup.Entry[T]
	counted, listed         bool
	inUncounted, inUnlisted bool
}

func (s *set[T]) open(c *census) {
	if c.watcher == nil {
		c.watcher = scenegraph.NewTreeWatcher(c.graph)
	}
	s.census, s.lease, c.sets = c, new(lease[T]), append(c.sets, s)
}

func (s *set[T]) close() {
	if c := s.census; c != nil {
		c.sets = slices.DeleteFunc(c.sets, func(other follower) bool { return other == follower(s) })
		s.lease.retired = true
		*s = set[T]{}
	}
}

func (s *set[T]) graph(call string) *scenegraph.Graph {
	if s.census == nil || s.census.graph == nil {
		panic("tick: " + call + ": it is closed, or its Loop is")
	}
	return s.census.graph
}

func (s *set[T]) member(n scenegraph.Node) *member[T] {
	if m := s.members.at(n); m != nil && m.Node == n {
		return m
	}
	return nil
}

func (s *set[T]) offer(n scenegraph.Node, b Behavior) {
	if !s.typed {
		return
	}
	if value, ok := b.(T); ok {
		s.put(n, value)
	} else {
		s.forget(n)
	}
}

func (s *set[T]) put(n scenegraph.Node, value T) {
	if n.Index() >= len(s.places) {
		s.places = lineup.Extend(s.places, n.Index()+1)
	}
	m := s.members.take(n)
	if rows := cap(s.members.rows); cap(s.unlisted) < rows {
		s.uncounted, s.unlisted = slices.Grow(s.uncounted, rows), slices.Grow(s.unlisted, rows)
	}
	if m.Node != n || s.typed {
		m.Node, m.Value = n, value
		s.doubt(m)
	}
}

func (s *set[T]) forget(n scenegraph.Node) {
	if m := s.member(n); m != nil {
		s.withdraw(m)
		s.members.giveBack(n)
		*m = member[T]{inUncounted: m.inUncounted, inUnlisted: m.inUnlisted}
	}
}

func (s *set[T]) forgetAll(dead []scenegraph.Node) {
	for _, n := range dead {
		s.forget(n)
	}
}

func (s *set[T]) displace(n scenegraph.Node) {
	if m := s.member(n); m != nil {
		s.doubt(m)
	}
}

func (s *set[T]) withdraw(m *member[T]) {
	if m.counted {
		s.count--
	}
	if m.listed {
		s.retire()
		s.list.Drop(s.places[m.Node.Index()])
	}
	m.counted, m.listed = false, false
}

func (s *set[T]) doubt(m *member[T]) {
	s.withdraw(m)
	if !m.inUncounted {
		m.inUncounted, s.uncounted = true, append(s.uncounted, s.members.place(m.Node))
	}
}

func (s *set[T]) len() int {
	g := s.graph("Len")
	s.census.followEdits()
	for _, row := range s.uncounted {
		m := &s.members.rows[row]
		m.inUncounted = false
		// A watcher tells nothing of a node that came and went.
		if !g.Alive(m.Node) {
			s.forget(m.Node)
		} else if m.counted = g.Attached(m.Node); m.counted {
			s.count++
			if !m.inUnlisted {
				m.inUnlisted, s.unlisted = true, append(s.unlisted, row)
			}
		}
	}
	s.uncounted = s.uncounted[:0]
	return s.count
}
