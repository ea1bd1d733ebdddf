package render

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
)

func TestAnInstanceHasTheDocumentedLayout(t *testing.T) {
	var r Instance
	assert.Equal(t, []uintptr{0, 24, 40, 56, 60, InstanceSize}, []uintptr{
		unsafe.Offsetof(r.World), unsafe.Offsetof(r.Bounds), unsafe.Offsetof(r.Region), unsafe.Offsetof(r.Color), unsafe.Offsetof(r.Index), unsafe.Sizeof(r),
	})
}

func TestInstancesChangeOnlyWhereTheSceneDid(t *testing.T) {
	s := newStage()
	var nodes []node
	for range 10 {
		chunk := s.group(s.root, 0, 0)
		for i := range 100 {
			nodes = append(nodes, s.sprite(chunk, 0, float32(i)))
		}
	}
	buffer := NewInstances(s.Scene)
	changed := func() (records int) {
		buffer.Update(s.camera)
		for _, r := range buffer.Changed {
			records += r.End - r.Start
		}
		return records
	}
	all := changed()
	assert.Len(t, buffer.Records, all)
	assert.Zero(t, changed())
	s.SetTint(nodes[5], Tint{})
	s.g.SetVisible(nodes[500], false)
	assert.Equal(t, 2, changed())
	s.g.SetPosition(s.g.Parent(nodes[100]), vec(1, 0))
	assert.InDelta(t, 105, changed(), 5, "with the blank ones among them")
	s.SetYSort(s.g.Parent(nodes[200]), true)
	assert.Zero(t, changed(), "in order already")
	s.g.SetPosition(nodes[210], vec(0, 13.5))
	assert.InDelta(t, 5, changed(), 1)

	s.Close()
	assert.PanicsWithValue(t, "render: Instances.Update: the buffer is closed, or was not made by NewInstances", func() { changed() })
}

func TestInstancesHaveOneBatchForEachRunThatMayShow(t *testing.T) {
	s := newStage()
	nodes := make([]node, 1000)
	for i := range nodes {
		nodes[i] = s.sprite(s.root, 0, 0)
	}
	buffer := NewInstances(s.Scene)
	sizes := func() (drawn []int) {
		buffer.Update(s.camera)
		for _, batch := range buffer.Batches {
			records := slices.Clone(buffer.Records[batch.Start:batch.End])
			drawn = append(drawn, len(slices.DeleteFunc(records, func(r Instance) bool { return r == Instance{} })))
		}
		return drawn
	}
	assert.Equal(t, []int{1000}, sizes())
	s.SetTexture(nodes[500], 1)
	assert.Equal(t, []int{500, 1, 499}, sizes())
	s.SetClip(nodes[500], box(3000, 0, 3010, 10))
	assert.Equal(t, []int{500, 499}, sizes(), "the clip lies outside the viewport")
	for _, n := range nodes[200:700] {
		s.g.SetVisible(n, false)
	}
	assert.Equal(t, []int{500}, sizes())
	for _, n := range nodes[702:] {
		s.g.Remove(n)
	}
	s.SetTriangles(nodes[700], wedge(t))
	s.SetTriangles(nodes[701], wedge(t))
	assert.Equal(t, []int{200, 1, 1}, sizes())
}

func TestANewNodeInTheSamePlaceGetsItsOwnRecord(t *testing.T) {
	s := newStage()
	first, old := s.sprite(s.root, 0, 0), s.sprite(s.root, 0, 0)
	s.SetLayer(first, 1)
	buffer := NewInstances(s.Scene)
	buffer.Update(s.camera)
	s.g.Remove(old)
	fresh := s.sprite(s.root, 0, 0)
	s.SetLayer(fresh, 2)
	buffer.Update(s.camera)
	assert.Equal(t, fresh.Index(), int(buffer.Records[buffer.Batches[0].End-1].Index))
}
