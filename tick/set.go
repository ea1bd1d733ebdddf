package tick

import (
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/system/lineup"
	"github.com/downhill/downhill/scenegraph"
)

// sets tells all queries and tags of a loop about edits. It has a watcher of its
// own, because they are read in the middle of a walk, whose lists must hold still.
type sets struct {
	watcher  *scenegraph.Watcher // nil while there is no set
	all      []anySet
	subtrees lineup.Subtrees
}

// anySet is a set of any type.
type anySet interface {
	offer(n scenegraph.Node, b Behavior)
	forgetAll(dead []scenegraph.Node)
	displace(n scenegraph.Node)
	refill()
	close()
}

func (c *sets) followEdits(g *scenegraph.Graph) {
	if !c.watcher.Edited() {
		return
	}
	changes := c.watcher.Changes()
	for _, s := range c.all {
		s.forgetAll(changes.Removed)
	}
	c.subtrees.Walk(g, changes.Displaced, func(n scenegraph.Node) bool {
		for _, s := range c.all {
			s.displace(n)
		}
		return true
	})
}

func (c *sets) refill() {
	for _, s := range c.all {
		s.refill()
	}
}

func (c *sets) close() {
	for len(c.all) > 0 {
		c.all[0].close()
	}
}

func (c *sets) remove(s anySet) {
	c.all = slices.DeleteFunc(c.all, func(other anySet) bool { return other == s })
	// With no set left, no restore would reach the watcher, whose news would then be wrong.
	if len(c.all) == 0 {
		c.watcher.Close()
		c.watcher = nil
	}
}

// set holds nodes with values. Counting them and ordering them are each put off
// until somebody asks.
type set[T any] struct {
	loop       *Loop
	attachment *scenegraph.Attachment
	typed      bool // it takes the behaviors that are a T
	queries    int  // that share it, and are open
	setState[T]

	sorter  lineup.Sorter[T]
	reading *reading[T]
	spare   []*reading[T]
	loops   int // that are running
}

type setState[T any] struct {
	members table[member[T]]
	places  []int32 // by node index: where it lies in list
	list    lineup.List[T]
	count   int
	// The members whose counted, and whose listed, may be wrong.
	uncounted, unlisted []number
}

type member[T any] struct {
	lineup.Entry[T]
	counted, listed         bool
	inUncounted, inUnlisted bool
}

// open completes the system, and attaches it.
func (s *set[T]) open(l *Loop, system scenegraph.System[setState[T]]) {
	if l.sets.watcher == nil {
		l.sets.watcher = scenegraph.NewTreeWatcher(l.graph)
	}
	s.loop, s.reading, l.sets.all = l, new(reading[T]), append(l.sets.all, s)
	system.Snapshot, system.Restore, system.Incremental, system.Busy, system.Compact = s.snapshot, s.restore, true, s.busy, s.compact
	s.attachment = scenegraph.Attach(l.graph, system)
	s.empty()
	s.refill()
}

func (s *set[T]) close() {
	if l := s.loop; l != nil {
		l.sets.remove(s)
		s.attachment.Close()
		s.reading.outdated = true
		*s = set[T]{}
	}
}

func (s *set[T]) graph(call string) *scenegraph.Graph {
	if s.loop == nil {
		panic("tick: " + call + ": it is closed, or its Loop is")
	}
	return s.loop.graph
}

func (s *set[T]) empty() {
	s.willChange()
	s.setState = setState[T]{members: newTable[member[T]]()}
}

// refill makes a query hold what its loop does.
func (s *set[T]) refill() {
	if !s.typed {
		return
	}
	s.empty()
	for i := range s.loop.records.rows {
		if r := &s.loop.records.rows[i]; s.loop.graph.Alive(r.node) {
			s.offer(r.node, r.asked)
		}
	}
}

// numberOf returns the number of n's member, or 0.
func (s *set[T]) numberOf(n scenegraph.Node) number {
	if i := s.members.find(n); i != 0 && s.members.rows[i].Node == n {
		return i
	}
	return 0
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
	i := s.members.find(n)
	if i == 0 {
		i = s.members.add(n)
		s.places = grow.AtLeast(s.places, n.Index()+1)
		if rows := cap(s.members.rows); cap(s.unlisted) < rows {
			s.uncounted, s.unlisted = slices.Grow(s.uncounted, rows), slices.Grow(s.unlisted, rows)
		}
	}
	if m := &s.members.rows[i]; m.Node != n || s.typed {
		m.Node, m.Value = n, value
		s.doubt(i)
	}
}

func (s *set[T]) forget(n scenegraph.Node) {
	if i := s.numberOf(n); i != 0 {
		m := &s.members.rows[i]
		s.withdraw(m)
		s.members.giveBack(n, i)
		m.Entry = lineup.Entry[T]{}
	}
}

func (s *set[T]) forgetAll(dead []scenegraph.Node) {
	for _, n := range dead {
		s.forget(n)
	}
}

func (s *set[T]) displace(n scenegraph.Node) {
	if i := s.numberOf(n); i != 0 {
		s.doubt(i)
	}
}

func (s *set[T]) withdraw(m *member[T]) {
	if m.counted {
		s.count--
	}
	if m.listed {
		s.willChange()
		s.list.Drop(s.places[m.Node.Index()])
	}
	m.counted, m.listed = false, false
}

func (s *set[T]) doubt(i number) {
	m := &s.members.rows[i]
	s.withdraw(m)
	if !m.inUncounted {
		m.inUncounted, s.uncounted = true, append(s.uncounted, i)
	}
}

func (s *set[T]) len() int {
	g := s.graph("Len")
	s.loop.sets.followEdits(g)
	for _, i := range s.uncounted {
		m := &s.members.rows[i]
		m.inUncounted = false
		// A watcher tells nothing of a node that came and went.
		if !g.Alive(m.Node) {
			s.forget(m.Node)
			continue
		}
		m.counted = g.Attached(m.Node)
		if m.counted {
			s.count++
			if !m.inUnlisted {
				m.inUnlisted, s.unlisted = true, append(s.unlisted, i)
			}
		}
	}
	s.uncounted = s.uncounted[:0]
	return s.count
}

func (s *setState[T]) copyTo(other *setState[T]) {
	s.members.copyTo(&other.members)
	grow.Copy(&other.places, s.places)
	s.list.CopyTo(&other.list)
	grow.Copy(&other.uncounted, s.uncounted)
	grow.Copy(&other.unlisted, s.unlisted)
	other.count = s.count
}

func (s *set[T]) snapshot(into *setState[T]) {
	s.loop.sets.followEdits(s.loop.graph)
	s.copyTo(into)
}

func (s *set[T]) restore(from *setState[T]) {
	s.loop.sets.watcher.Changes()
	if from.members.rows == nil {
		s.empty()
		s.refill()
	} else {
		from.copyTo(&s.setState)
	}
}

func (s *set[T]) busy() string {
	if s.loops > 0 {
		return "a loop over a query or a tag"
	}
	return ""
}

func (s *set[T]) compact() {
	s.loop.sets.followEdits(s.loop.graph)
	members := s.members.rows
	s.empty()
	s.sorter, s.spare, s.reading, s.loop.sets.subtrees = lineup.Sorter[T]{}, nil, new(reading[T]), lineup.Subtrees{}
	for i := range members {
		if s.loop.graph.Alive(members[i].Node) {
			s.put(members[i].Node, members[i].Value)
		}
	}
}
