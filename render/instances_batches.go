package render

import (
	"math"

	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/base/grow"
)

const (
	// blankMaterial is that of a blank record, and mixedMaterials that of a block with several.
	blankMaterial, mixedMaterials = math.MaxUint32, math.MaxUint32 - 1

	recordsInBlock = 128
)

// materialStretch is neighbouring records that are blank, or of one material. The first and the last are not blank.
type materialStretch struct {
	Range
	material uint32
}

// recordMaterials divides a buffer into stretches. It sums up each block of records, so that after
// a change it need not read again those of the blocks that have one material.
type recordMaterials struct {
	byRecord    []uint32
	blocks      []materialStretch
	staleBlocks bitset.Set
	stretches   []materialStretch
	outdated    bool // the stretches are
}

// resize makes new records blank.
func (t *recordMaterials) resize(records int) {
	known, blocks := len(t.byRecord), (records+recordsInBlock-1)/recordsInBlock
	t.byRecord, t.blocks = grow.AtLeast(t.byRecord, records)[:records], grow.AtLeast(t.blocks, blocks)[:blocks]
	t.staleBlocks.Resize(cap(t.blocks))
	for at := known; at < records; at++ {
		t.set(at, blankMaterial)
	}
	// The last block may have lost some.
	t.set(records-1, t.byRecord[records-1])
}

func (t *recordMaterials) set(record int, material uint32) {
	t.byRecord[record], t.outdated = material, true
	t.staleBlocks.Add(record / recordsInBlock)
}

func (t *recordMaterials) sumUp(block int) materialStretch {
	sum, first := materialStretch{material: blankMaterial}, block*recordsInBlock
	for i, material := range t.byRecord[first:min(first+recordsInBlock, len(t.byRecord))] {
		switch {
		case material == blankMaterial:
			continue
		case sum.material == blankMaterial:
			sum.Start, sum.material = first+i, material
		case material != sum.material:
			sum.material = mixedMaterials
		}
		sum.End = first + i + 1
	}
	return sum
}

// findStretches gives each node with triangles a stretch of its own.
func (t *recordMaterials) findStretches(materials []material) {
	for block := t.staleBlocks.Next(0); uint(block) < uint(len(t.blocks)); block = t.staleBlocks.Next(block + 1) {
		t.blocks[block] = t.sumUp(block)
	}
	t.staleBlocks.Clear()
	found := t.stretches[:0]
	add := func(part materialStretch) {
		if last := len(found) - 1; last >= 0 && found[last].material == part.material && !materials[part.material].triangles {
			found[last].End = part.End
		} else if part.material != blankMaterial {
			found = append(found, part)
		}
	}
	for _, block := range t.blocks {
		if block.material == blankMaterial || block.material != mixedMaterials && !materials[block.material].triangles {
			add(block)
			continue
		}
		for at := block.Start; at < block.End; at++ {
			add(materialStretch{Range{at, at + 1}, t.byRecord[at]})
		}
	}
	t.stretches, t.outdated = found, false
}

func (b *Instances) listBatches() {
	s := b.scene
	if b.materials.outdated {
		b.materials.findStretches(s.materials.list)
	}
	b.Batches = b.Batches[:0]
	for _, part := range b.materials.stretches {
		m := &s.materials.list[part.material]
		if m.groups&s.view.camera.Without != 0 || s.lensOf(m.space).blind {
			continue
		}
		batch := InstanceBatch{Range: part.Range, Clip: s.placeClip(m.clip), Texture: m.texture, BlendMode: m.mode}
		// A GPU refuses a scissor of negative size, and would draw with the one before.
		if s.clips.list[batch.Clip].Scissor.Empty() {
			continue
		}
		if s.lensOf(m.space).toScreen.narrow(&batch.View); m.triangles {
			batch.Triangles = s.graph.NodeAt(int(b.Records[part.Start].Index))
		}
		b.Batches = append(b.Batches, batch)
	}
	b.Clips = append(b.Clips[:0], s.clips.list...)
}
