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
func PoserOf(graph Linked) Poser { return Poser{Of(graph)} }

// Kernel returns the kernel that the store runs.
func (p Poser) Kernel() kernel.Kernel { return p.s.kernel }

// SetLocals is SetLocal for each of the parts that is alive, with one lane of the locals, which k
// has spread. It makes the live node top stale, which spares it the marking of the parts beneath.
// It is fastest if they come in tree order.
func (p Poser) SetLocals(k posing.Kernel, top Handle, parts []Handle, locals *posing.Locals, lane int) {
	s := p.s
	// A part that has left this range since the forest settled was marked by that edit.
	start, end := s.Tree.Subtree(top.ID())
	s.touch(top.ID(), start, 0, kernel.Turned)
	// As after a read that handed the flag down, locals change that are not listed.
	s.stale.flaggingSteps = max(s.stale.flaggingSteps, 1)

	handles := unsafe.Slice((*posing.Handle)(unsafe.Pointer(unsafe.SliceData(parts))), cap(parts))[:len(parts)]
	vector := k.Vector() && len(parts) > 0 && cap(parts)-len(parts) >= posing.Lanes && posing.Alive(handles, s.generations)
	for i := 0; i < len(parts); {
		count := 0
		if !vector {
			count = s.setBeneath(uint32(start), uint32(end-start), parts[i:], locals.Parts[i:], lane)
		} else if at := slot.Slot(s.slots[parts[i].id]); at > start && at < end {
			count = posing.Write(posing.Writing{Columns: &s.c, From: at, End: end}, handles, i, locals, lane)
		}
		if count == 0 && s.Alive(parts[i]) {
			s.SetLocal(parts[i].ID(), new(locals.Parts[i].Get(lane)))
		}
		i += max(count, 1)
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
