package tick

import (
	"github.com/downhill/downhill/internal/system/lineup"
	"github.com/downhill/downhill/scenegraph"
)

// reading is the entries that some running loops read. They are the list's own until that
// has to change, which leaves them to the loops and gives the list a copy.
type reading[T any] struct {
	entries  []lineup.Entry[T]
	loops    int
	outdated bool
}

func (s *set[T]) each(yield func(scenegraph.Node, T) bool) {
	r := s.beginLoop()
	defer s.endLoop(r)
	plain := r.yieldUntilEdit(s.loop.sets.watcher, yield)
	for i := plain; i >= 0 && i < len(r.entries); i++ {
		if r.entries[i].Hole() {
			continue
		}
		if e := s.recheck(r.entries[i].Node); !e.Hole() && !yield(e.Node, e.Value) {
			return
		}
	}
}

// yieldUntilEdit returns how many entries it has passed, or −1 if the loop was left.
func (r *reading[T]) yieldUntilEdit(w *scenegraph.Watcher, yield func(scenegraph.Node, T) bool) int {
	for i := range r.entries {
		if r.outdated || w.Edited() {
			return i
		}
		if e := &r.entries[i]; e.Node != (scenegraph.Node{}) && !yield(e.Node, e.Value) {
			return -1
		}
	}
	return len(r.entries)
}

// recheck returns n's entry as it is after edits, or a hole if it has left.
func (s *set[T]) recheck(n scenegraph.Node) *lineup.Entry[T] {
	if g := s.graph("All"); !g.Alive(n) || !g.Attached(n) {
		return &s.members.rows[0].Entry
	}
	return &s.members.rows[s.numberOf(n)].Entry
}

func (s *set[T]) beginLoop() *reading[T] {
	g := s.graph("All")
	s.len()
	if len(s.unlisted) > 0 {
		s.willChange()
	}
	for _, i := range s.unlisted {
		m := &s.members.rows[i]
		m.inUnlisted, m.listed = false, m.counted
		if m.listed {
			s.list.Arrivals = append(s.list.Arrivals, m.Entry)
		}
	}
	s.unlisted = s.unlisted[:0]
	if s.reading.loops == 0 {
		s.list.Settle(g, s.places, &s.sorter)
		s.reading.entries = s.list.Entries
	}
	s.reading.loops++
	s.loops++
	return s.reading
}

func (s *set[T]) endLoop(r *reading[T]) {
	s.loops--
	r.loops--
	if r.loops == 0 && r.outdated {
		clear(r.entries)
		r.outdated, s.spare = false, append(s.spare, r)
	}
}

// willChange comes before the list changes.
func (s *set[T]) willChange() {
	if s.reading.loops == 0 {
		return
	}
	s.reading.outdated = true
	if last := len(s.spare) - 1; last >= 0 {
		s.reading, s.spare = s.spare[last], s.spare[:last]
	} else {
		s.reading = new(reading[T])
	}
	s.reading.entries = append(s.reading.entries[:0], s.list.Entries...)
	s.list.Entries = s.reading.entries
}
