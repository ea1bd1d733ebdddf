package render

import "github.com/downhill/downhill/internal/base/grow"

// arrangeLayers sorts the slots outside layer 0, and puts them around the others.
func (s *Scene) arrangeLayers() {
	a := &s.arranger
	keys, below := s.sorting.keys.Buffer(len(s.slots))[:0], 0
	for i, at := range s.slots {
		if layer := s.inherited.at(s.nodes.ID(at)).layer; layer != 0 {
			keys = append(keys, uint64(uint32(layer)^1<<31)<<32|uint64(i))
			below += count(layer < 0)
		}
	}
	if len(keys) == 0 {
		return
	}
	const taken = -1
	a.spare = grow.Scratch(a.spare, len(s.slots))
	for i, key := range s.sorting.keys.Sort(keys) {
		if i >= below {
			i += len(s.slots) - len(keys)
		}
		a.spare[i], s.slots[uint32(key)] = s.slots[uint32(key)], taken
	}
	for _, at := range s.slots {
		if at != taken {
			a.spare[below] = at
			below++
		}
	}
	s.slots, a.spare = a.spare, s.slots
}
