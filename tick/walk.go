package tick

import (
	"github.com/downhill/downhill/internal/system/lineup"
	"github.com/downhill/downhill/scenegraph"
)

// visit is a scope that the walk is in.
type visit struct {
	scope     *scope
	next      int
	dt        float32
	staggered bool
}

func (s *scope) visit(dt float32) visit {
	v := visit{scope: s, dt: dt, staggered: s.owing}
	s.owing = s.pace.groups > 1
	return v
}

func (s *scope) stopped() bool { return s.pace.paused || s.pace.scale == 0 }

// run ticks the members of a scope. Only barriers make it recurse.
func (l *Loop) run(s *scope, dt float32) {
	base := len(l.stack)
	for v := s.visit(dt); ; {
		entries := v.scope.list.Entries
		if !v.staggered {
			v.next += tickPlain(entries[v.next:], v.dt, l.watcher)
		}
		if v.next == len(entries) {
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
			v = inner.visit(dt)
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
	n, dt := e.Node, v.dt
	r := l.records.at(n)
	own := r.own
	if own != nil {
		dt = float32(dt * own.pace.scale)
	}
	due := own == nil || !own.stopped()
	if v.staggered {
		dt, due = r.takeTurn(dt, due, v.scope)
	}
	if !due {
		return nil, 0
	}
	if r.behavior != nil && l.present(r) {
		r.behavior.Tick(n, dt)
	}
	if own != nil && own.barrier != nil && !r.replaced {
		// What left a barrier that is gone has nobody to drive it in this tick.
		if l.present(r) {
			own.drive(n, dt)
		}
		return nil, 0
	}
	return own, dt
}

func (l *Loop) present(r *record) bool {
	return !r.replaced && (!l.watcher.Edited() || l.graph.Alive(r.node) && l.graph.Attached(r.node))
}

// takeTurn counts down, and once it is r's turn returns all the time that it is owed.
func (r *record) takeTurn(dt float32, running bool, s *scope) (owed float32, due bool) {
	if running {
		r.owed += float64(dt)
	}
	if r.wait--; r.wait >= 0 {
		return 0, false
	}
	r.wait = s.pace.groups - 1
	if !running {
		s.owing = s.owing || r.owed != 0
		return 0, false
	}
	owed, r.owed = float32(r.owed), 0
	return owed, true
}

func (s *scope) drive(n scenegraph.Node, dt float32) {
	s.driven = true
	defer func() { s.driven = false }()
	s.barrier.Drive(n, dt, s.beneath)
}

func (l *Loop) beneath(s *scope) func(float32) {
	return func(dt float32) {
		if !s.driven {
			panic("tick: a Barrier's beneath was called outside its Drive")
		}
		s.driven = false
		l.run(s, dt)
		s.driven = true
	}
}
