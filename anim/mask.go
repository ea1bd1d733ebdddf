package anim

import (
	"hash/crc32"
	"slices"
	"sync"
	"sync/atomic"
)

// mask is the part of a rig that a play is confined to.
type mask struct {
	tops     []string
	sum      uint32    // of the tops, since the masks' numbers depend on who asked first
	bones    []bool    // nil for all
	channels []float32 // 1 or 0
}

func (m *mask) has(bone int32) bool { return m.bones == nil || bone != none && m.bones[bone] }

// masks numbers the masks of a rig for all animators alike. The first holds all bones.
type masks struct {
	list   atomic.Pointer[[]mask]
	adding sync.Mutex
}

func (r *Rig) mask(number int32) *mask { return &(*r.masks.list.Load())[number] }

// maskOf returns the number of the mask for some bones and all beneath them.
func (r *Rig) maskOf(tops []string) (int32, error) {
	if len(tops) == 0 {
		return 0, nil
	}
	r.masks.adding.Lock()
	defer r.masks.adding.Unlock()
	known := *r.masks.list.Load()
	if i := slices.IndexFunc(known, func(m mask) bool { return slices.Equal(m.tops, tops) }); i >= 0 {
		return int32(i), nil
	}
	m := mask{bones: make([]bool, len(r.bones)), channels: make([]float32, len(r.rest))}
	for _, name := range tops {
		number, err := r.boneNames.find(name)
		if err != nil {
			return 0, err
		}
		m.tops, m.bones[number] = append(m.tops, r.boneNames.list[number]), true
	}
	for _, number := range r.parentsFirst {
		m.bones[number] = m.bones[number] || m.has(r.bones[number].parent)
	}
	for i, owner := range r.owners {
		if m.has(owner) {
			m.channels[i] = 1
		}
	}
	m.sum = crc32.ChecksumIEEE(appendNames(nil, m.tops))
	r.masks.list.Store(new(append(known, m)))
	return int32(len(known)), nil
}
