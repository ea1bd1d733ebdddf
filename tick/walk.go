package tick

import (
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/system/lineup"
	"github.com/downhill/downhill/scenegraph"
)

// visit is a scope that the walk is in.
type visit struct {
	scope *scope
	next  int
	dt    float32
	owing bool // a member will still be owed time afterwards
}

// run ticks the members of a scope. Only barriers make it recurse.
func (l *Loop) run(s *scope, dt float32) {
	base := len(l.stack)
	for v := (visit{scope: s, dt: dt}); ; {
		entries := v.scope.list.Entries
		if !v.scope.owing {
			v.next += tickPlain(entries[v.next:], v.dt, l.watcher)
		}
		if v.next == len(entries) {
			v.scope.owing = v.owing || v.scope.pace.groups > 1
			last := len(l.stack) - 1
			if last < base {
				return
			}
			v, l.stack = l.stack[last], l.stack[:last]
			continue
		}
		e := &entries[v.next]
		v.next++
		if e.Hole() {
			v.next += countHoles(entries[v.next:])
			continue
		}
		if inner, dt := l.tickWithCare(e, &v); inner != nil {
			l.stack = append(l.stack, v)
			v = visit{scope: inner, dt: dt}
		}
	}
}

// tickPlain ticks entries up to the first that needs care, and returns their
// number. As a function of its own it has little to save around each call.
//
//go:noinline
func tickPlain(entries []lineup.Entry[Behavior], dt float32, w *scenegraph.Watcher) int {
	i := 0
	// With little to do in a Tick, the loop's own jump is a good part of the time.
	for ; i+4 <= len(entries); i += 4 {
		four := (*[4]lineup.Entry[Behavior])(entries[i:])
		if four[0].Value == nil || w.Edited() {
			return i
		}
		four[0].Value.Tick(four[0].Node, dt)
		if four[1].Value == nil || w.Edited() {
			return i + 1
		}
		four[1].Value.Tick(four[1].Node, dt)
		if four[2].Value == nil || w.Edited() {
			return i + 2
		}
		four[2].Value.Tick(four[2].Node, dt)
		if four[3].Value == nil || w.Edited() {
			return i + 3
		}
		four[3].Value.Tick(four[3].Node, dt)
	}
	for ; i < len(entries); i++ {
		e := &entries[i]
		if e.Value == nil || w.Edited() {
			return i
		}
		e.Value.Tick(e.Node, dt)
	}
	return len(entries)
}

func countHoles(entries []lineup.Entry[Behavior]) (count int) {
	for count < len(entries) && entries[count].Hole() {
		count++
	}
	return count
}

// tickWithCare ticks any one entry. It returns the scope to enter, if there is
// one, with its time step.
func (l *Loop) tickWithCare(e *lineup.Entry[Behavior], v *visit) (*scope, float32) {
	n, i := e.Node, l.numberOf(e.Node)
	r := &l.records.rows[i]
	own, dt, membersDT, due := r.own, v.dt, v.dt, true
	if v.scope.owing {
		dt, membersDT, due = l.takeTurn(r, dt, v)
	} else if own != 0 {
		speed := l.scopes[own].pace.speed()
		dt, membersDT, due = float32(dt*speed), float32(dt*speed), speed != 0
	}
	if !due {
		return nil, 0
	}
	if r.behavior != nil && l.present(r) {
		r.behavior.Tick(n, dt)
	}
	// The behavior may have made the records grow.
	r = &l.records.rows[i]
	switch {
	case own == 0:
	case !l.scopes[own].barrier:
		return &l.scopes[own], membersDT
	case r.replaced:
		return &l.scopes[own], dt
	// What left a barrier that is gone has nobody to drive it in this tick.
	case l.present(r):
		l.drive(r, dt)
	}
	return nil, 0
}

func (l *Loop) present(r *record) bool {
	return !r.replaced && (!l.watcher.Edited() || l.graph.Alive(r.node) && l.graph.Attached(r.node))
}

// driver is what a barrier runs its scope with.
type driver struct {
	beneath func(dt float32) // made once
	allowed bool             // the barrier's Drive is running, and beneath is not
}

func (l *Loop) drive(r *record, dt float32) {
	l.drivers = grow.AtLeast(l.drivers, len(l.scopes))
	if l.drivers[r.own] == nil {
		l.drivers[r.own] = l.newDriver(r.own)
	}
	d := l.drivers[r.own]
	d.allowed = true
	defer func() { d.allowed = false }()
	r.behavior.(Barrier).Drive(r.node, dt, d.beneath)
}

func (l *Loop) newDriver(id scopeID) *driver {
	d := new(driver)
	d.beneath = func(dt float32) {
		if !d.allowed {
			panic("tick: a Barrier's beneath was called outside its Drive")
		}
		s, depth := &l.scopes[id], len(l.stack)
		// The barrier may recover from a panic, and go on.
		defer func() { l.stack, d.allowed = l.stack[:depth], true }()
		// The members may be owed time from before it became their barrier.
		d.allowed = false
		if s.debt.owed != 0 {
			dt, s.debt.owed = float32(float64(dt)+s.debt.owed), 0
		}
		l.run(s, dt)
	}
	return d
}
