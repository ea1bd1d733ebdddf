package tick

import (
	"github.com/downhill/downhill/internal/system/lineup"
	"github.com/downhill/downhill/scenegraph"
)

// summary is a loop's state without its lists, numbers and dead nodes. A loop that adopts
// one goes on as the original does.
type summary struct {
	nodes    []summarised
	unmounts []lineup.Entry[Unmounter]
}

type summarised struct {
	record
	// in is the top node of its scope, or the zero Node for the loop's top one.
	in  scenegraph.Node
	own scopeTime // if record.own is not 0
}

func (l *Loop) summary() (s summary) {
	l.hear()
	s.unmounts = append(s.unmounts, l.unmounts...)
	for _, n := range l.removed {
		dead := *l.record(n)
		s.unmounts = dead.unmount(s.unmounts)
	}
	for _, i := range l.records.numbers {
		r := &l.records.rows[i]
		if !l.graph.Alive(r.node) {
			continue
		}
		if r.listed {
			l.noteDebt(r)
		}
		s.nodes = append(s.nodes, summarised{*r, l.records.rows[l.scopes[r.in].top].node, l.scopes[r.own].scopeTime})
	}
	l.forgetPending()
	return s
}

// adopt replaces the state. The next tick lists every record.
func (l *Loop) adopt(s summary) {
	l.calls++
	l.rates.Invalidate()
	l.watcher.Changes()
	l.state, l.catchUp, l.stack, l.drivers = newState(), catchUp{}, nil, nil
	l.unmounts = s.unmounts
	for i := range s.nodes {
		from := &s.nodes[i]
		row := l.records.add(from.node)
		r := &l.records.rows[row]
		*r = from.record
		r.listed, r.touched, r.earlier = false, false, 0
		l.touch(row)
		if r.own != 0 {
			r.own = l.newScope(row)
			own := &l.scopes[r.own]
			own.pace, own.debt, own.nextTurn, own.barrier, own.owing = from.own.pace, from.own.debt, from.own.nextTurn, from.own.barrier, from.own.pace.groups > 1
		}
		if r.mounting && r.active {
			l.mounts = append(l.mounts, lineup.Entry[struct{}]{Node: r.node})
		}
		l.staggered = l.staggered || r.pace.groups > 1 || from.own.pace.groups > 1 || r.debt != debt{} || from.own.debt != debt{}
	}
	for i := range s.nodes {
		r, in := l.record(s.nodes[i].node), s.nodes[i].in
		if r.active && in == (scenegraph.Node{}) {
			r.in = topScope
		} else {
			r.in = l.record(in).own
		}
		if r.in == 0 {
			r.wait = noTurn
		}
	}
}
