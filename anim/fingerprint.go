package anim

import (
	"hash/crc32"
	"math/bits"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/sections"
)

// fingerprint is how a file knows a rig again. Both sums take in the nested rigs.
type fingerprint struct {
	// outline is of all that a figure's state counts on: its bones, slots and images.
	outline uint32
	// art is of what the rig puts into a graph and a scene. It may change under a saved game.
	art uint32
}

func (r *Rig) findFingerprint() fingerprint {
	outline := appendNames(appendNames(nil, r.boneNames.list), r.slotNames.list)
	art := sections.Append(sections.Append(nil, r.front), [...]affine.Rect{r.reach().alone, r.reach().blended})
	for number, name := range r.slotNames.list {
		s := &r.slots[number]
		outline, art = appendNames(outline, r.Images(name)), sections.Append(art, s.variations())
		for j := range s.images {
			i := &s.images[j]
			outline = sections.Append(outline, i.rig != nil)
			art = sections.Append(sections.Append(sections.Append(art, i.transform), [...]affine.Rect{i.bounds, i.region}), i.texture)
			switch {
			case i.rig != nil:
				outline, art = sections.Append(outline, i.rig.fingerprint().outline), sections.Append(art, i.rig.fingerprint().art)
			case i.mesh != nil:
				art = sections.Append(sections.Append(sections.Append(art, i.mesh.points), i.mesh.triangles.AppendUVs(nil)), i.mesh.triangles.AppendIndices(nil))
			}
		}
	}
	return fingerprint{crc32.ChecksumIEEE(outline), crc32.ChecksumIEEE(art)}
}

func (s *slot) variations() (varies [slotChannels]bool) {
	for i, c := range s.channels {
		varies[i] = c.varies()
	}
	return varies
}

func appendNames(data []byte, names []string) []byte {
	data = sections.Append(data, uint32(len(names)))
	for _, name := range names {
		data = sections.AppendBytes(data, []byte(name))
	}
	return data
}

// fitsFormat1 reports whether the rig may be the one that had a sum in version 1 of the file. That
// took in which looks vary, and for each bone a flag that followed from the clips. So any choice of
// those flags will do, and since a CRC is linear, elimination finds whether there is one.
func (r *Rig) fitsFormat1(sum uint32) bool {
	data := appendNames(appendNames(nil, r.boneNames.list), r.slotNames.list)
	flags := len(data) + 1
	for i := range r.bones {
		data = sections.Append(data, [...]bool{r.bones[i].channels[boneAlpha].varies(), false})
	}
	for i, name := range r.slotNames.list {
		data = sections.Append(appendNames(data, r.Images(name)), r.slots[i].variations())
		for j := range r.slots[i].images {
			data = sections.Append(data, r.slots[i].images[j].rig != nil)
		}
	}
	var basis [33]uint32 // by the length of each in bits
	reduce := func(x uint32) uint32 {
		for basis[bits.Len32(x)] != 0 {
			x ^= basis[bits.Len32(x)]
		}
		return x
	}
	unflagged := crc32.ChecksumIEEE(data)
	for _, bone := range r.solved {
		if reduce(sum^unflagged) == 0 {
			break
		}
		data[flags+2*int(bone)] = 1
		change := reduce(crc32.ChecksumIEEE(data) ^ unflagged)
		data[flags+2*int(bone)], basis[bits.Len32(change)] = 0, change
	}
	return reduce(sum^unflagged) == 0
}
