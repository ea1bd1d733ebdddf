package store

import (
	"unsafe"

	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/engine/posing"
	"github.com/downhill/downhill/internal/slot"
)

// Poser writes the locals of whole figures.
type Poser struct{ s *Store }

// PoserOf returns the poser of a graph's store.
func PoserOf(graph Linked) Poser { return Poser(graph.view()) }

// Kernel returns the kernel that the store runs.
func (p Poser) Kernel() kernel.Kernel { return p.s.kernel }

// SetLocals is SetLocal for each of the parts that is alive, with one lane of the locals. It
// makes the live node top stale, which spares it the marking of the parts that lie beneath.
func (p Poser) SetLocals(top Handle, parts []Handle, locals []posing.Matrices, lane int) {
	s := p.s
	// A part that has left this range since the forest settled was marked by that edit.
	start, end := s.Tree.Subtree(top.ID())
	s.touch(top.ID(), start, 0, 0)
	// As after a read that handed the flag down, locals change that are not listed.
	s.stale.flaggedSlots = max(s.stale.flaggedSlots, 1)
	for i := 0; i < len(parts); i++ {
		if i += s.setBeneath(uint32(start), uint32(end-start), parts[i:], locals[i:], lane); i < len(parts) && s.Alive(parts[i]) {
			s.SetLocal(slot.ID(parts[i].id), new(locals[i].Get(lane)))
		}
	}
}

// setBeneath returns how many parts it has set before one that is dead, has a pose, or lies
// outside count slots. It calls nothing, so its loop stays in registers.
func (s *Store) setBeneath(start, count uint32, parts []Handle, locals []posing.Matrices, lane int) int {
	const from, to = posing.Lanes, kernel.Lanes
	lives, slots, flags, tiles, lastID := s.lives, s.slots, s.flags, s.locals, s.lastID
	_, _, _, _ = lives[0], slots[0], flags[0], tiles[0].A[0] // the nil checks, outside the loop
	locals = locals[:len(parts)]
	for i, h := range parts {
		if h.id > lastID || lives[h.id] != h.generation {
			return i
		}
		at := slots[h.id]
		if at-start >= count || flags[at]&kernel.Posed != 0 {
			return i
		}
		source := (*[5*from + 1]uint32)(unsafe.Pointer(&locals[i].A[lane&(from-1)]))
		target := (*[5*to + 1]uint32)(unsafe.Pointer(&tiles[at>>4].A[at&15]))
		target[0], target[to], target[2*to] = source[0], source[from], source[2*from]
		target[3*to], target[4*to], target[5*to] = source[3*from], source[4*from], source[5*from]
	}
	return len(parts)
}
