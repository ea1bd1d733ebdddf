package tick

import (
	"slices"

	"github.com/downhill/downhill/internal/system/lineup"
	"github.com/downhill/downhill/scenegraph"
)

// catchUp is the scratch space of settle.
type catchUp struct {
	subtrees lineup.Subtrees
	scoped   []scenegraph.Node // the tops of new scopes
	unruly   []*scope
	freed    []*scope
	scopes   int     // in use, besides the loop's top one
	around   []int32 // by node index: 1 + the place in found of where its children belong, or 0
	found    []*scope
	looked   []int32 // the indices set in around

	unmounts []lineup.Entry[Unmounter] // of dead nodes, in the watcher's order
	leavers  []lineup.Entry[Unmounter] // of live nodes
	mounts   []lineup.Entry[struct{}]
}

// settle brings the records and lists up to date, and delivers the events. Their
// handlers may edit, so it goes on until all is quiet.
func (l *Loop) settle() {
	for l.watcher.Edited() || len(l.touched) > 0 || len(l.catchUp.unmounts)+len(l.catchUp.mounts) > 0 {
		l.followEdits()
		l.deliverUnmounts()
		l.deliverMounts()
	}
}

// followEdits runs none of the user's code.
func (l *Loop) followEdits() {
	g, c := l.graph, &l.catchUp
	changes := l.watcher.Changes()
	l.places = lineup.Extend(l.places, len(l.settings.numbers))
	for _, n := range changes.Removed {
		l.forgetSetting(n)
		if r := l.record(n); r != nil {
			c.unmounts = r.unmount(c.unmounts)
			l.release(r)
		}
	}
	c.subtrees.Walk(g, changes.Displaced, l.displace)
	// A handler's panic may have left mounts waiting.
	c.mounts = slices.DeleteFunc(c.mounts, func(e lineup.Entry[struct{}]) bool { return !g.Alive(e.Node) })

	c.scoped = c.scoped[:0]
	for _, n := range l.touched {
		if g.Alive(n) {
			l.apply(n)
		} else {
			l.forgetSetting(n) // A watcher tells nothing of a node that came and went.
		}
	}
	c.subtrees.Walk(g, c.scoped, l.enclose)
	for _, n := range l.touched {
		if r := l.record(n); r != nil && !r.listed {
			l.list(r)
		}
	}
	l.touched = l.touched[:0]
	l.settleLists()
	lineup.Sort(g, c.mounts)
	lineup.Sort(g, c.leavers)
	slices.Reverse(c.leavers)
	c.unmounts = append(c.unmounts, c.leavers...)
	clear(c.leavers)
	c.leavers = c.leavers[:0]
}

// displace takes a node that went elsewhere out of its list, and reports whether
// those beneath it need that too. A scope that is still attached moves as one.
func (l *Loop) displace(n scenegraph.Node) bool {
	if s := l.setting(n); s != nil {
		l.touch(s)
	}
	r := l.record(n)
	if r == nil {
		return true
	}
	l.unlist(r)
	return r.own == nil || !l.graph.Attached(n)
}

// apply makes n's record match its setting.
func (l *Loop) apply(n scenegraph.Node) {
	c, s, r := &l.catchUp, l.setting(n), l.record(n)
	s.touched = false
	if idle := s.behavior == nil && !s.paced && (r == nil || r.own == nil); idle || !l.graph.Attached(n) {
		if r != nil {
			c.leavers = r.unmount(c.leavers)
			l.release(r)
		}
		if idle {
			l.forgetSetting(n)
		}
		return
	}
	if r == nil {
		r = l.records.take(n)
	}
	barrier, _ := s.behavior.(Barrier)
	if r.node != n || r.replaced {
		c.leavers = r.unmount(c.leavers)
		r.node, r.behavior, r.replaced = n, s.behavior, false
		if r.own == nil {
			r.owed = 0
		}
		if _, ok := s.behavior.(Mounter); ok {
			r.mounting = true
			c.mounts = append(c.mounts, lineup.Entry[struct{}]{Node: n})
		}
	}
	if r.own == nil && (s.paced || barrier != nil) {
		l.unlist(r)
		r.own = l.newScope()
		c.scoped = append(c.scoped, n)
	}
	if r.own != nil {
		r.own.barrier = barrier
		l.setPace(r.own, s.currentPace())
	}
}

// enclose takes what lies in a new scope out of the list of the one around it.
func (l *Loop) enclose(n scenegraph.Node) bool {
	r := l.record(n)
	if r == nil {
		return true
	}
	if r.listed {
		l.unlist(r)
		l.touched = append(l.touched, n)
	}
	return r.own == nil || r.own.fresh
}

func (l *Loop) newScope() *scope {
	var s *scope
	if last := len(l.spare) - 1; last >= 0 {
		s, l.spare = l.spare[last], l.spare[:last]
	} else {
		s = new(scope)
		s.beneath = l.beneath(s)
	}
	s.list.Reset()
	s.pace, s.dealt, s.owing, s.fresh = evenPace, 0, false, true
	l.catchUp.scopes++
	l.unsettle(s)
	return s
}

func (l *Loop) setPace(s *scope, p pace) {
	regroup := p.groups != s.pace.groups
	if s.pace = p; regroup {
		s.dealt, s.owing = 0, true
		for i := range s.list.Entries {
			if e := &s.list.Entries[i]; !e.Hole() {
				s.deal(l.records.at(e.Node))
			}
		}
	}
}

func (s *scope) deal(r *record) {
	r.wait = s.dealt
	if s.dealt++; s.dealt == s.pace.groups {
		s.dealt = 0
	}
}

func (l *Loop) list(r *record) {
	s := l.scopeAround(r.node)
	if r.in != s || r.wait >= s.pace.groups {
		r.in, s.owing = s, s.owing || r.owed != 0
		s.deal(r)
	}
	e := lineup.Entry[Behavior]{Node: r.node}
	if r.own == nil {
		e.Value = r.behavior
	}
	r.listed, s.list.Arrivals = true, append(s.list.Arrivals, e)
	l.unsettle(s)
}

func (l *Loop) unlist(r *record) {
	if r.listed {
		r.listed = false
		r.in.list.Drop(l.places[r.node.Index()])
		l.unsettle(r.in)
	}
}

func (l *Loop) release(r *record) {
	l.unlist(r)
	if r.own != nil {
		r.own.barrier = nil
		l.catchUp.freed = append(l.catchUp.freed, r.own)
		l.catchUp.scopes--
	}
	l.records.giveBack(r.node)
	*r = record{}
}

func (l *Loop) unsettle(s *scope) {
	if !s.unruly {
		s.unruly, l.catchUp.unruly = true, append(l.catchUp.unruly, s)
	}
}

func (l *Loop) settleLists() {
	c := &l.catchUp
	for _, s := range c.unruly {
		s.list.Settle(l.graph, l.places)
		s.unruly, s.fresh = false, false
	}
	for _, index := range c.looked {
		c.around[index] = 0
	}
	// Only here have all members of a freed scope left it.
	l.spare = append(l.spare, c.freed...)
	c.unruly, c.looked, c.found, c.freed = c.unruly[:0], c.looked[:0], c.found[:0], c.freed[:0]
}

// scopeAround returns the nearest scope above n. It remembers the way, so that a
// batch climbs past each ancestor once.
func (l *Loop) scopeAround(n scenegraph.Node) *scope {
	c, found := &l.catchUp, &l.top
	if c.scopes == 0 {
		return found
	}
	c.around = lineup.Extend(c.around, l.graph.IndexLimit())
	first := len(c.looked)
	for n = l.graph.Parent(n); n != (scenegraph.Node{}); n = l.graph.Parent(n) {
		if r := l.record(n); r != nil && r.own != nil {
			found = r.own
			break
		}
		if number := c.around[n.Index()]; number != 0 {
			found = c.found[number-1]
			break
		}
		c.looked = append(c.looked, int32(n.Index()))
	}
	c.found = append(c.found, found)
	for _, index := range c.looked[first:] {
		c.around[index] = int32(len(c.found))
	}
	return found
}
