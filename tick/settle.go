package tick

import (
	"cmp"
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/system/lineup"
	"github.com/downhill/downhill/scenegraph"
)

// catchUp is the scratch space of settle.
type catchUp struct {
	subtrees lineup.Subtrees
	scoped   []scenegraph.Node // the tops of new scopes
	unlisted []number          // records that are right but for their place
	freed    []scopeID
	known    []scopeID                 // whose pending time is known
	around   []scopeID                 // by node index: where its children belong, or 0
	looked   []int32                   // the indices set in around
	leavers  []lineup.Entry[Unmounter] // live nodes to unmount

	behaviors lineup.Sorter[Behavior]
	unmounts  lineup.Sorter[Unmounter]
	mounts    lineup.Sorter[struct{}]
}

// settle brings the records and lists up to date, and delivers the events. Their
// handlers may edit, so it goes on until all is quiet.
func (l *Loop) settle() {
	for l.watcher.Edited() || len(l.touched)+len(l.removed)+len(l.displaced)+len(l.unmounts)+len(l.mounts) > 0 {
		l.followEdits()
		l.deliverUnmounts()
		l.deliverMounts()
	}
}

// hear takes the watcher's news into the state, and leaves acting on it to the next tick.
func (l *Loop) hear() {
	changes := l.watcher.Changes()
	for _, n := range changes.Removed {
		if l.numberOf(n) != 0 {
			l.removed = append(l.removed, n)
		}
	}
	l.displaced = append(l.displaced, changes.Displaced...)
	if len(l.displaced) > 2*(l.graph.Len()+1) {
		l.forgetDeadDisplaced()
		slices.SortFunc(l.displaced, func(a, b scenegraph.Node) int { return a.Index() - b.Index() })
		l.displaced = slices.Compact(l.displaced)
	}
}

func (l *Loop) forgetDeadDisplaced() {
	l.displaced = slices.DeleteFunc(l.displaced, func(n scenegraph.Node) bool { return !l.graph.Alive(n) })
}

// followEdits runs none of the user's code.
func (l *Loop) followEdits() {
	g, c := l.graph, &l.catchUp
	changes := l.watcher.Changes()
	l.places = grow.AtLeast(l.places, len(l.records.numbers))
	l.dropRemoved(l.removed)
	l.dropRemoved(changes.Removed)
	l.forgetDeadDisplaced()
	c.subtrees.Walk(g, l.displaced, l.displace)
	c.subtrees.Walk(g, changes.Displaced, l.displace)
	// A handler's panic may have left mounts waiting.
	l.mounts = slices.DeleteFunc(l.mounts, func(e lineup.Entry[struct{}]) bool { return !g.Alive(e.Node) })

	for _, i := range l.touched {
		l.apply(i)
	}
	c.subtrees.Walk(g, c.scoped, l.enclose)
	for _, i := range c.unlisted {
		if r := &l.records.rows[i]; r.active && !r.listed {
			l.list(r)
		}
	}
	l.touched, l.removed, l.displaced, c.scoped, c.unlisted = l.touched[:0], l.removed[:0], l.displaced[:0], c.scoped[:0], c.unlisted[:0]
	l.settleLists()
	c.mounts.Sort(g, l.mounts)
	c.unmounts.Sort(g, c.leavers)
	slices.Reverse(c.leavers)
	l.unmounts = append(l.unmounts, c.leavers...)
	clear(c.leavers)
	c.leavers = c.leavers[:0]
}

func (l *Loop) dropRemoved(removed []scenegraph.Node) {
	for _, n := range removed {
		if i := l.numberOf(n); i != 0 {
			l.unmounts = l.deactivate(&l.records.rows[i], l.unmounts)
			l.forget(i)
		}
	}
}

// forget gives back a record that is not active. It may still be among the touched.
func (l *Loop) forget(i number) {
	r := &l.records.rows[i]
	if later := &l.records.rows[l.records.find(r.node)]; later.earlier == i {
		later.earlier = 0
	}
	l.records.giveBack(r.node, i)
	*r = record{touched: r.touched}
}

// displace takes a node that went elsewhere out of its list, and reports whether
// those beneath it need that too. A scope that is still attached moves as one.
func (l *Loop) displace(n scenegraph.Node) bool {
	i := l.numberOf(n)
	if i == 0 {
		return true
	}
	r := &l.records.rows[i]
	if !r.active || !l.graph.Attached(n) {
		l.touch(i)
		return true
	}
	l.unlist(r)
	l.catchUp.unlisted = append(l.catchUp.unlisted, i)
	return r.own == 0
}

// apply makes a record match what was asked for.
func (l *Loop) apply(i number) {
	c, r := &l.catchUp, &l.records.rows[i]
	n := r.node
	r.touched = false
	switch idle := r.asked == nil && !r.paced && r.own == 0; {
	case n == scenegraph.Node{}:
		return
	// A watcher tells nothing of a node that came and went.
	case idle || !l.graph.Alive(n):
		c.leavers = l.deactivate(r, c.leavers)
		l.forget(i)
		return
	case !l.graph.Attached(n):
		c.leavers = l.deactivate(r, c.leavers)
		return
	}
	if !r.active || r.replaced {
		l.unlist(r)
		c.leavers = r.unmount(c.leavers)
		r.active, r.behavior, r.replaced, r.debt = true, r.asked, false, debt{}
		_, r.mounting = r.asked.(Mounter)
		if r.mounting {
			l.mounts = append(l.mounts, lineup.Entry[struct{}]{Node: n})
		}
	}
	if _, barrier := r.asked.(Barrier); barrier || r.paced || r.own != 0 {
		l.applyPace(i, barrier)
	}
	if !r.listed {
		c.unlisted = append(c.unlisted, i)
	}
}

func (l *Loop) applyPace(i number, barrier bool) {
	r := &l.records.rows[i]
	if r.own == 0 {
		l.unlist(r)
		r.own = l.newScope(i)
		l.catchUp.scoped = append(l.catchUp.scoped, r.node)
	}
	s := &l.scopes[r.own]
	if l.staggered && s.pace.speed() != r.pace.speed() {
		l.unlist(r)
	}
	if r.pace.groups != s.pace.groups {
		s.regroup, s.owing = true, true
		l.unsettle(r.own)
	}
	s.pace, s.barrier = r.pace, barrier
}

// enclose takes what lies in a new scope out of the list of the one around it.
func (l *Loop) enclose(n scenegraph.Node) bool {
	i := l.numberOf(n)
	r := &l.records.rows[i]
	if r.listed {
		l.unlist(r)
		l.catchUp.unlisted = append(l.catchUp.unlisted, i)
	}
	return r.own == 0 || l.scopes[r.own].fresh
}

func (l *Loop) newScope(top number) (id scopeID) {
	if last := len(l.freeScopes) - 1; last >= 0 {
		id, l.freeScopes = l.freeScopes[last], l.freeScopes[:last]
	} else {
		id, l.scopes = scopeID(len(l.scopes)), slices.Grow(l.scopes, 1)[:len(l.scopes)+1]
	}
	s := &l.scopes[id]
	s.list.Reset()
	s.scopeTime = scopeTime{top: top, pace: evenPace, fresh: true}
	l.unsettle(id)
	return id
}

// noTurn is the wait of a record that is yet to be dealt into a group.
const noTurn = -1

func (l *Loop) list(r *record) {
	in := l.scopeAround(r.node)
	s := &l.scopes[in]
	if l.staggered {
		l.rebaseDebt(r, in)
	}
	if r.in != in {
		r.in, r.wait = in, noTurn
	}
	e := lineup.Entry[Behavior]{Node: r.node}
	if r.own == 0 {
		e.Value = r.behavior
	}
	r.listed, s.list.Arrivals = true, append(s.list.Arrivals, e)
	l.unsettle(in)
}

func (l *Loop) unlist(r *record) {
	if !r.listed {
		return
	}
	if l.staggered {
		l.noteDebt(r)
	}
	r.listed = false
	l.scopes[r.in].list.Drop(l.places[r.node.Index()])
	l.unsettle(r.in)
}

// deactivate leaves a record with only what was asked for, and queues its Unmount.
func (l *Loop) deactivate(r *record, unmounts []lineup.Entry[Unmounter]) []lineup.Entry[Unmounter] {
	if !r.active {
		return unmounts
	}
	l.unlist(r)
	if r.own != 0 {
		// Nodes that have left it are still to learn what it owed them.
		l.pendingFor(r.own)
		l.catchUp.freed = append(l.catchUp.freed, r.own)
	}
	r.active, r.in, r.own = false, 0, 0
	return r.unmount(unmounts)
}

func (l *Loop) unsettle(id scopeID) {
	if s := &l.scopes[id]; !s.unsettled {
		s.unsettled, l.unsettled = true, append(l.unsettled, id)
	}
}

func (l *Loop) settleLists() {
	c := &l.catchUp
	for _, id := range l.unsettled {
		s := &l.scopes[id]
		// Dealing in tree order makes the groups independent of the order of the edits.
		if s.pace.groups > 1 && !s.regroup {
			c.behaviors.Sort(l.graph, s.list.Arrivals)
			l.deal(s, s.list.Arrivals)
		}
		s.list.Settle(l.graph, l.places, &c.behaviors)
		if s.regroup {
			s.nextTurn = 0
			l.deal(s, s.list.Entries)
		}
		s.unsettled, s.fresh, s.regroup = false, false, false
	}
	for _, index := range c.looked {
		c.around[index] = 0
	}
	l.forgetPending()
	// Only here have all members of a freed scope left it.
	l.freeScopes = append(l.freeScopes, c.freed...)
	l.unsettled, c.looked, c.freed = l.unsettled[:0], c.looked[:0], c.freed[:0]
}

func (l *Loop) deal(s *scope, members []lineup.Entry[Behavior]) {
	for i := range members {
		if r := l.record(members[i].Node); !members[i].Hole() && (s.regroup || r.wait == noTurn) {
			r.wait, s.nextTurn = s.nextTurn, (s.nextTurn+1)%s.pace.groups
		}
	}
}

// scopeAround returns the nearest scope above n. It remembers the way, so that a
// batch climbs past each ancestor once.
func (l *Loop) scopeAround(n scenegraph.Node) scopeID {
	c, found := &l.catchUp, topScope
	if len(l.scopes)-len(l.freeScopes) == int(topScope)+1 {
		return found
	}
	c.around = grow.AtLeast(c.around, l.graph.IndexLimit())
	first := len(c.looked)
	for n = l.graph.Parent(n); n != (scenegraph.Node{}); n = l.graph.Parent(n) {
		if known := cmp.Or(l.record(n).own, c.around[n.Index()]); known != 0 {
			found = known
			break
		}
		c.looked = append(c.looked, int32(n.Index()))
	}
	for _, index := range c.looked[first:] {
		c.around[index] = found
	}
	return found
}
