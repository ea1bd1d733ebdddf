package tick

import (
	"iter"

	"github.com/downhill/downhill/internal/system/lineup"
	"github.com/downhill/downhill/scenegraph"
)

// lease is the entries that some running loops read. They are the list's own until
// that has to change, which retires the lease and leaves the list a copy.
type lease[T any] struct {
	entries []lineup.Entry[T]
	readers int
	retired bool
}

// all is kept small and free of defer, so that the compiler makes one loop of it and
// the caller's body. A panic there costs one needless copy.
func (s *set[T]) all() iter.Seq2[scenegraph.Node, T] {
	return func(yield func(scenegraph.Node, T) bool) {
		l := s.lend()
		rest, watcher := l.entries, s.census.watcher
	loop:
		for len(rest) > 0 {
			run := rest
			if l.retired || watcher.Edited() {
				run = s.recheck(rest[0].Node)
			}
			done := 0
			for done < len(run) {
				e := &run[done]
				if done++; !e.Hole() && !yield(e.Node, e.Value) {
					break loop
				}
				if l.retired || watcher.Edited() {
					break
				}
			}
			rest = rest[done:]
		}
		s.takeBack(l)
	}
}

// recheck returns n's entry as it is after edits, or a hole if it has left.
func (s *set[T]) recheck(n scenegraph.Node) []lineup.Entry[T] {
	g := s.graph("All")
	s.single[0] = lineup.Entry[T]{}
	if m := s.member(n); m != nil && g.Alive(n) && g.Attached(n) {
		s.single[0] = m.Entry
	}
	return s.single[:]
}

func (s *set[T]) lend() *lease[T] {
	g := s.graph("All")
	s.len()
	if len(s.unlisted) > 0 {
		s.retire()
	}
	for _, row := range s.unlisted {
		m := &s.members.rows[row]
		if m.inUnlisted, m.listed = false, m.counted; m.listed {
			s.list.Arrivals = append(s.list.Arrivals, m.Entry)
		}
	}
	s.unlisted = s.unlisted[:0]
	if s.lease.readers == 0 {
		s.list.Settle(g, s.places)
		s.lease.entries = s.list.Entries
	}
	s.lease.readers++
	return s.lease
}

func (s *set[T]) takeBack(l *lease[T]) {
	if l.readers--; l.readers == 0 && l.retired {
		clear(l.entries)
		l.retired, s.spare = false, append(s.spare, l)
	}
}

// retire comes before the list changes.
func (s *set[T]) retire() {
	if s.lease.readers == 0 {
		return
	}
	s.lease.retired = true
	if last := len(s.spare) - 1; last >= 0 {
		s.lease, s.spare = s.spare[last], s.spare[:last]
	} else {
		s.lease = new(lease[T])
	}
	s.lease.entries = append(s.lease.entries[:0], s.list.Entries...)
	s.list.Entries = s.lease.entries
}
