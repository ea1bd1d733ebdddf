package render

import (
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
)

// retained updates a buffer, and returns the nodes of all its records.
func (s *stage) retained(buffer *Instances) (nodes []node) {
	buffer.Update(s.camera)
	for _, record := range buffer.Records {
		if record != (Instance{}) {
			nodes = append(nodes, s.g.NodeAt(int(record.Index)))
		}
	}
	return nodes
}

// upload returns the number of changed records.
func upload(buffer *Instances) (records int) {
	for _, r := range buffer.Changed {
		records += len(buffer.Bytes(r)) / InstanceSize
	}
	return records
}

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
	assert.InDelta(t, 114, changed(), 1, "with the blank ones among them")
	s.SetYSort(s.g.Parent(nodes[200]), true)
	assert.Less(t, changed(), 120)
	s.g.SetPosition(nodes[210], vec(0, 83.5))
	assert.Less(t, changed(), 30, "past 73 others")
	s.SetLayer(nodes[999], 2)
	changed()
	for _, layer := range []int32{1, 0, -1, 0, 3, 0} {
		s.SetLayer(nodes[300], layer)
		assert.Less(t, changed(), 30, "to layer %d", layer)
	}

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
	s.RemoveClip(nodes[500])
	s.g.SetPosition(nodes[500], vec(3000, 0))
	assert.Equal(t, []int{500, 499}, sizes(), "the node does")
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

func TestTheBufferIsEmptyWhileNoNodeHasBounds(t *testing.T) {
	s := newStage()
	n, buffer := s.group(s.root, 0, 0), NewInstances(s.Scene)
	assert.Empty(t, s.retained(buffer))
	s.g.SetBounds(n, box(0, 0, 1, 1))
	assert.Equal(t, []node{n}, s.retained(buffer))
}

func TestTwoCamerasShareOneUpload(t *testing.T) {
	s := newStage()
	hero, marker, buffer := s.sprite(s.root, 0, 0), s.sprite(s.root, 0, 0), NewInstances(s.Scene)
	buffer.Update(s.camera)
	buffer.Update(NewCamera(80, 60))
	assert.Equal(t, len(buffer.Records), upload(buffer))
	for i, second := range []Camera{NewCamera(80, 60), s.camera} {
		s.g.SetPosition(hero, vec(float32(i+1), 0))
		buffer.Update(s.camera)
		s.g.SetPosition(marker, vec(float32(i+1), 0))
		buffer.Update(second)
		assert.Equal(t, 2, upload(buffer))
		buffer.Update(second)
		assert.Empty(t, buffer.Changed)
	}
}

func TestInsertionsAtOnePlaceMoveFewRecords(t *testing.T) {
	const added = 2000
	for name, place := range map[string]func(s *stage, groups []node, i int) node{
		"at the end":    func(s *stage, _ []node, _ int) node { return s.sprite(s.root, 0, 0) },
		"in the middle": func(s *stage, groups []node, _ int) node { return s.sprite(groups[50], 0, 0) },
		"all over":      func(s *stage, groups []node, i int) node { return s.sprite(groups[i*37%100], 0, 0) },
		"at the front": func(s *stage, _ []node, _ int) node {
			n := s.sprite(s.root, 0, 0)
			s.g.MoveToBack(n)
			return n
		},
	} {
		s := newStage()
		groups := make([]node, 100)
		for i := range groups {
			groups[i] = s.group(s.root, 0, 0)
			for range 50 {
				s.sprite(groups[i], 0, 0)
			}
		}
		s.SetLayer(groups[7], 1)
		buffer, uploaded := NewInstances(s.Scene), 0
		buffer.Update(s.camera)
		upload(buffer)
		for i := range added {
			place(s, groups, i)
			buffer.Update(s.camera)
			uploaded += upload(buffer)
		}
		t.Log(name, uploaded/added, len(buffer.Records))
		assert.Less(t, uploaded/added, 100, name)
		assert.Equal(t, s.drawn(), s.retained(buffer), name)
	}
}

func TestTheBufferDoesNotGrowWhileNodesComeAndGo(t *testing.T) {
	s := newStage()
	buffer := NewInstances(s.Scene)
	for i := range 500 {
		for range 10 {
			s.sprite(s.root, 0, 0)
			if i >= 10 {
				s.g.Remove(s.g.FirstChild(s.root))
			}
		}
		buffer.Update(s.camera)
		assert.Less(t, len(buffer.Records), 1000)
	}
	assert.Equal(t, s.drawn(), s.retained(buffer))
}

func TestTheBufferOutlivesAComparatorThatPanicsOrContradictsItself(t *testing.T) {
	s, random := newStage(), rand.New(rand.NewPCG(1, 1))
	for i := range 300 {
		s.sprite(s.root, 0, float32(i%17))
	}
	buffer := NewInstances(s.Scene)
	s.SetSort(s.root, func(_, _ node) int { return random.IntN(3) - 1 })
	for range 5 {
		assert.ElementsMatch(t, s.drawn(), s.retained(buffer))
	}
	s.SetSort(s.root, func(_, _ node) int { panic("no order") })
	assert.Panics(t, func() { buffer.Update(s.camera) })
	s.SetYSort(s.root, true)
	assert.Equal(t, s.drawn(), s.retained(buffer))
}
