package render

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A mirror is fed only the named ranges, as a GPU is, and must draw what a fresh list does.
func TestAMirrorOfTheInstancesDrawsTheDrawList(t *testing.T) {
	compared, uploaded, held := 0, 0, 0
	play(t, func(t *testing.T, p *player) func() {
		buffer := NewInstances(p.Scene)
		var mirror []Instance
		var list List
		return func() {
			// In half of the frames nodes only move, which keeps the order that is known.
			for round := range 2 {
				if round == 1 {
					p.g.SetPosition(p.anyNode(), p.point(150))
				}
				camera := p.camera
				camera.Snap = false
				buffer.Update(camera)
				if p.oneIn(4) {
					p.g.SetPosition(p.anyNode(), p.point(150))
					buffer.Update(NewCamera(9, 9))
					buffer.Update(camera)
				}
				for len(mirror) < len(buffer.Records) {
					mirror = append(mirror, Instance{Index: 1 << 30})
				}
				mirror = mirror[:len(buffer.Records)]
				for _, r := range buffer.Changed {
					_, err := binary.Decode(buffer.Bytes(r), binary.NativeEndian, mirror[r.Start:r.End])
					require.NoError(t, err)
					uploaded += r.End - r.Start
				}
				held += len(mirror)
				require.True(t, slices.Equal(buffer.Records, mirror))
				p.Draw(&list, camera)
				compared += p.checkInstances(t, buffer, list)
			}
			buffer.Update(NewCamera(p.between(1, 99), 7))
			require.Empty(t, buffer.Changed, "for another camera")
		}
	})
	assert.Greater(t, compared, 2000)
	assert.Less(t, uploaded, held/2)
}

func TestInstancesFollowEditsOfSortedChunks(t *testing.T) {
	seeds := uint64(20)
	if testing.Short() {
		seeds = 5
	}
	for seed := range seeds {
		p := newPlayer(20 * seed)
		set := func(n node, style Style) { p.SetStyle(n, style); p.own[n] = style }
		for range 8 {
			chunk := p.group(p.root, 0, 0)
			set(chunk, Style{Alpha: 1, YSort: !p.oneIn(4)})
			for p.nodes = append(p.nodes, chunk); !p.oneIn(25); {
				p.nodes = append(p.nodes, p.sprite(chunk, 0, p.between(-99, 99)))
			}
		}
		buffer := NewInstances(p.Scene)
		for range 60 {
			n := p.anyNode()
			switch last := p.g.LastChild(n); p.random.IntN(6) {
			case 0:
				for ; p.g.Alive(last) && n != p.root && !p.oneIn(12); last = p.g.LastChild(n) {
					p.g.Remove(last)
				}
				p.nodes = slices.DeleteFunc(p.nodes, func(n node) bool { return !p.g.Alive(n) })
			case 1:
				for range p.random.IntN(40) {
					p.nodes = append(p.nodes, p.sprite(n, 0, p.between(-99, 99)))
					if seed%2 == 1 && p.oneIn(30) {
						set(p.nodes[len(p.nodes)-1], Style{Alpha: 1, BehindParent: true})
					}
				}
			case 2:
				style := p.style(n)
				style.Layer = p.random.Int32N(3) - 1
				set(n, style)
			default:
				p.edit()
			}
			p.camera.Snap = false
			buffer.Update(p.camera)
			p.checkInstances(t, buffer, p.list())
		}
	}
}

// checkInstances wants a record for all that is drawn, in order, and in the batches those of the list.
func (p *player) checkInstances(t *testing.T, buffer *Instances, list List) int {
	t.Helper()
	without := p.camera.Without
	p.camera.Without = 0
	all, listed, batches := p.everything(), list.Items, buffer.Batches
	p.camera.Without = without
	shown := map[node]bool{}
	for _, it := range p.everything() {
		shown[it.Node] = !it.scissor.Empty()
	}
	for place, record := range buffer.Records {
		if len(batches) > 0 && batches[0].End <= place {
			batches = batches[1:]
		}
		if record == (Instance{}) {
			continue
		}
		require.NotEmpty(t, all)
		it := all[0]
		all = all[1:]
		require.Equal(t, it.Node.Index(), int(record.Index), "in record %d", place)
		if len(batches) == 0 || place < batches[0].Start {
			// The list may have a turned node that narrowly misses its clip.
			if len(listed) > 0 && listed[0].Node == it.Node && !p.meets(&it, p.camera.Viewport, 0) {
				listed = listed[1:]
			}
			continue
		}
		batch := batches[0]
		right := shown[it.Node] && (batch.Triangles == it.Node) == (it.Triangles != nil) && buffer.Clips[batch.Clip].Scissor == it.scissor
		if len(listed) > 0 && listed[0].Node == it.Node {
			item := listed[0]
			listed = listed[1:]
			right = right && record.Bounds == item.Bounds && record.Region == item.Region && record.Color == item.Quad()[0].Color &&
				batch.Texture == item.Texture && batch.BlendMode == item.BlendMode &&
				batch.View.Apply(record.World.Apply(vec(5, 7))).Distance(item.Matrix.Apply(vec(5, 7))) < 0.05
		}
		if !right {
			require.Failf(t, "wrong record", "want %v, got %v in %v", it, record, batch)
		}
	}
	require.Empty(t, all)
	require.Empty(t, listed)
	return len(list.Items)
}
