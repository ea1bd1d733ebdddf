package deep

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"
)

// Memory holds what some structs, slices and maps contained, and can write that back where it
// was. So whoever shared one still does, and a [Memory.Restore] allocates nothing. It owns
// memory only through slices, for [Freezer].
type Memory struct{ groups []group }

// group is the memory of neighbouring owners, so that a change of size moves no other's.
type group struct {
	blocks []block
	image
}

const ownersInGroup = 32

// block is neighbouring values or, with isMap, the entries of a map.
type block struct {
	plan  *Plan
	at    unsafe.Pointer
	count int
	isMap bool
}

// Restore writes everything back.
func (m *Memory) Restore() {
	for i := range m.groups {
		rest := m.groups[i].image
		for _, b := range m.groups[i].blocks {
			if !b.isMap {
				rest.take(b.plan, b.at, b.count)
				continue
			}
			c := b.plan.readMap(b.at)
			c.entries.Clear()
			for range b.count {
				rest.take(b.plan.key, c.keyAt, 1)
				rest.take(b.plan.elem, c.valueAt, 1)
				c.entries.SetMapIndex(c.key, c.value)
			}
			c.close()
		}
	}
}

// Saver fills a [Memory]. The zero Saver is ready, and one that is used again allocates nothing.
type Saver struct {
	into    *Memory
	waiting []block
	seen    map[block]struct{}
	types   typeCache
	value   any // lies here so that it needs no memory of its own

	entries image // of one map, as it yields them
	order   []mapEntry
}

type mapEntry struct {
	hash   uint64
	number int
}

// Begin empties a Memory, for the calls up to [Saver.End] to fill.
func (s *Saver) Begin(into *Memory) {
	s.into = into
	for i := range into.groups {
		g := &into.groups[i]
		clear(g.blocks)
		g.blocks = g.blocks[:0]
		g.reset()
	}
}

// End lets go of the Memory, and of what was saved.
func (s *Saver) End() {
	s.into, s.value = nil, nil
	clear(s.seen)
	s.entries.reset()
}

// SaveParts saves the slices and maps of a value of the plan's type, but not the value. The
// owner is a small number that stays with the value from one time to the next.
func SaveParts[T any](s *Saver, owner int, p *Plan, value *T) {
	s.follow(p, unsafe.Pointer(value), 1)
	s.drain(owner)
}

// SaveTarget is [SaveParts] for the value in an interface. Of a pointer, it saves what that points to as well.
func (s *Saver) SaveTarget(owner int, value any) {
	s.value = value
	plan, at := s.types.target(&s.value)
	switch {
	case at == nil:
	case plan.typ == s.types.typ:
		s.follow(plan, at, 1)
	default:
		s.await(block{plan: plan, at: at, count: 1})
	}
	s.drain(owner)
}

// await lists a block to be saved, unless it was. To save a small plain one twice is cheaper than to ask.
func (s *Saver) await(b block) {
	const small = 256
	size := uintptr(b.count) * b.plan.size
	if b.at == nil || size == 0 && !b.isMap {
		return
	}
	if b.plan.HasParts() || size > small {
		if _, seen := s.seen[b]; seen {
			return
		}
		if s.seen == nil {
			s.seen = map[block]struct{}{}
		}
		s.seen[b] = struct{}{}
	}
	s.waiting = append(s.waiting, b)
}

func (s *Saver) follow(p *Plan, first unsafe.Pointer, count int) {
	for i := 0; p.HasParts() && i < count; i++ {
		for _, f := range p.parts {
			switch at := unsafe.Add(p.element(first, i), f.offset); f.kind {
			case reflect.Slice:
				s.await(block{plan: f.plan.elem, at: (*sliceHeader)(at).data, count: (*sliceHeader)(at).len})
			case reflect.Map:
				s.await(block{plan: f.plan, at: *(*unsafe.Pointer)(at), isMap: true})
			default:
				if plan, held := f.plan.dynamic(at); plan != nil {
					s.follow(plan, held, 1)
				}
			}
		}
	}
}

func (s *Saver) drain(owner int) {
	if len(s.waiting) == 0 {
		return
	}
	for len(s.into.groups) <= owner/ownersInGroup {
		s.into.groups = append(s.into.groups, group{})
	}
	g := &s.into.groups[owner/ownersInGroup]
	for i := 0; i < len(s.waiting); i++ { //nolint:intrange // The list grows.
		b := s.waiting[i]
		if b.isMap {
			b.count = s.saveEntries(&g.image, b)
		} else {
			g.add(b.plan, b.at, b.count)
			s.follow(b.plan, b.at, b.count)
		}
		g.blocks = append(g.blocks, b)
	}
	clear(s.waiting)
	s.waiting = s.waiting[:0]
}

// saveEntries goes by the hashes of the keys, so that a map which has not changed gives the same image.
func (s *Saver) saveEntries(into *image, b block) (count int) {
	key, elem, c := b.plan.key, b.plan.elem, b.plan.readMap(b.at)
	s.entries.reset()
	s.order = s.order[:0]
	for c.next() {
		s.order = append(s.order, mapEntry{key.hash(1, c.keyAt, 0), len(s.order)})
		s.entries.add(key, c.keyAt, 1)
		s.entries.add(elem, c.valueAt, 1)
	}
	slices.SortFunc(s.order, func(a, b mapEntry) int { return cmp.Compare(a.hash, b.hash) })
	for _, e := range s.order {
		entry := image{s.entries.bytes[e.number*int(key.size+elem.size):], s.entries.pointers[e.number*(len(key.pointers)+len(elem.pointers)):]}
		entry.take(key, c.keyAt, 1)
		entry.take(elem, c.valueAt, 1)
		into.add(key, c.keyAt, 1)
		into.add(elem, c.valueAt, 1)
		s.follow(elem, c.valueAt, 1)
	}
	c.close()
	return len(s.order)
}
