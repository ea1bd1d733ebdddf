package render

import (
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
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

// gpu is a copy of a buffer's records that gets only what is uploaded.
type gpu []Instance

func (g *gpu) upload(buffer *Instances) {
	*g = append(*g, make([]Instance, max(0, len(buffer.Records)-len(*g)))...)
	for _, r := range buffer.Changed {
		buffer.Bytes(r)
		copy((*g)[r.Start:r.End], buffer.Records[r.Start:])
	}
}

// draw returns the box on the screen of each quad in some batches.
func (g gpu) draw(batches []InstanceBatch, viewport affine.Rect) (boxes []affine.Rect) {
	for _, batch := range batches {
		for _, r := range g[batch.Start:batch.End] {
			if box := batch.View.Mul(r.World).ApplyRect(r.Bounds); r != (Instance{}) && box.Overlaps(viewport) {
				boxes = append(boxes, box)
			}
		}
	}
	return boxes
}

func TestTwoCamerasAreRightInEveryOrderOfCalls(t *testing.T) {
	// A digit updates for that camera, u uploads, and a letter draws the batches of the first or the second.
	for _, calls := range []string{"0ua1ub", "01uab", "0u1uab", "10uba", "010uab", "0ua101ub"} {
		for _, second := range []string{"a minimap", "one node alone", "the same viewport"} {
			s := newStage()
			s.camera = NewCamera(256, 256)
			hero, panels := s.sprite(s.root, 0, 0), make([]node, 20)
			for i := range panels {
				panels[i] = s.shape(s.root, box(0, 0, 16, 16))
				s.g.SetPosition(panels[i], vec(float32(i*i*4+1), 32))
				s.SetRegion(panels[i], box(0, 0, 12, 12))
				if second != "the same viewport" {
					s.SetContent(panels[i], NineSlice{Left: 4, Top: 4, Right: 4, Bottom: 4})
				}
			}
			buffer, records, cameras := NewInstances(s.Scene), gpu{}, [2]Camera{s.camera, s.camera}
			switch second {
			case "a minimap":
				cameras[1] = Camera{Viewport: box(0, 0, 64, 64), Center: vec(1024, 0), Zoom: 1.0 / 16}
			case "one node alone":
				cameras[1].Only = hero
			default:
				cameras[1].Center.X += 512
			}
			for frame := range 40 {
				s.g.SetPosition(hero, vec(float32(frame/2), 0))
				cameras[0].Center.X = float32(128 + frame%10*frame%7*96)
				var batches [2][]InstanceBatch
				for _, call := range calls {
					switch call {
					case '0', '1':
						buffer.Update(cameras[call-'0'])
						batches[call-'0'] = slices.Clone(buffer.Batches)
					case 'u':
						records.upload(buffer)
					default:
						s.camera = cameras[call-'a']
						var want []affine.Rect
						for _, item := range s.list().Items {
							want = append(want, item.Matrix.ApplyRect(item.Bounds))
						}
						require.Equal(t, want, records.draw(batches[call-'a'], s.camera.Viewport), "%s, %s, frame %d", calls, second, frame)
					}
				}
			}
		}
	}
}

func TestResizingTheViewportDoesNotFillTheBuffer(t *testing.T) {
	s := newStage()
	s.SetContent(s.sprite(s.root, 0, 0), NineSlice{})
	buffer := NewInstances(s.Scene)
	for width := range 100 {
		buffer.Update(NewCamera(float32(100+width), 100))
	}
	assert.Len(t, buffer.Records, recordsInBlock+keptCameras)
}

func TestTrianglesBeyondTheirBoundsKeepTheirBatchThroughARestore(t *testing.T) {
	s := newStage()
	s.camera = NewCamera(100, 100)
	n, buffer := s.sprite(s.root, 500, 0), NewInstances(s.Scene)
	s.SetTriangles(n, wedge(t))
	reach := func(x float32) int {
		s.SetPoints(n, []affine.Vec{vec(0, 0), vec(0, 9), vec(x, 0)})
		s.g.SetBounds(n, box(0, 0, 1, 1))
		buffer.Update(s.camera)
		return len(buffer.Batches)
	}
	assert.Equal(t, 1, reach(-450))
	var saved scenegraph.Snapshot
	s.g.Snapshot(&saved)
	assert.Zero(t, reach(5))
	s.g.Restore(&saved)
	buffer.Update(s.camera)
	assert.Len(t, buffer.Batches, 1)
}

func TestANodeIsPlacedBeyondALongHiddenSubtree(t *testing.T) {
	s := newStage()
	first, hidden, last := s.sprite(s.root, 0, 0), s.group(s.root, 0, 0), s.sprite(s.root, 0, 0)
	for range 1000 {
		s.sprite(hidden, 0, 0)
	}
	s.g.SetVisible(hidden, false)
	s.g.SetVisible(last, false)
	buffer := NewInstances(s.Scene)
	buffer.Update(s.camera)
	s.g.SetVisible(last, true)
	assert.Equal(t, []node{first, last}, s.retained(buffer))
}

func TestBuffersFollowAComparatorWhoseDataChanges(t *testing.T) {
	s, random, rank := newStage(), rand.New(rand.NewPCG(2, 2)), map[node]int{}
	parents := []node{s.root, s.group(s.root, 0, 0), s.sprite(s.root, 0, 0)}
	byRank := func(a, b node) int { return rank[a] - rank[b] }
	for i := range 90 {
		s.SetSort(parents[i%3], byRank)
		s.sprite(s.sprite(parents[i%3], 0, 0), 0, 0)
	}
	buffers := []*Instances{NewInstances(s.Scene), NewInstances(s.Scene)}
	var saved scenegraph.Snapshot
	s.g.Snapshot(&saved)
	for range 1500 {
		parent := parents[random.IntN(3)]
		children := s.AppendChildren(nil, parents[random.IntN(3)])
		n := children[random.IntN(len(children))]
		switch kind := random.IntN(16); {
		case kind == 0:
			s.sprite(parent, 0, 0)
		case kind == 1 && !slices.Contains(parents, n):
			require.NoError(t, s.g.Reparent(n, parent))
		case kind == 2:
			s.g.SetVisible(parents[1], !s.g.Visible(parents[1]))
		case kind == 3:
			s.SetLayer(n, random.Int32N(3)-1)
		case kind == 4:
			s.SetBehindParent(n, random.IntN(2) == 0)
		case kind == 5:
			s.SetYSort(parent, true)
		case kind < 8:
			s.SetSort(parent, byRank)
		case kind == 8 && random.IntN(4) == 0:
			s.g.Restore(&saved)
		case kind == 9 && random.IntN(8) == 0:
			s.g.Compact()
		default:
			rank[n] = random.IntN(20)
		}
		if i := random.IntN(3); i < len(buffers) {
			require.Equal(t, s.drawn(), s.retained(buffers[i]))
		}
	}
}

func TestAComparatorIsAskedOnceForEachChildThatMatters(t *testing.T) {
	s, asked := newStage(), 0
	s.camera = NewCamera(95, 95)
	for i := range 1000 {
		s.sprite(s.root, float32(10*i), 0)
	}
	s.SetSort(s.root, func(a, b node) int { asked++; return b.Index() - a.Index() })
	buffer := NewInstances(s.Scene)
	again := func(call func()) int {
		call()
		asked = 0
		call()
		return asked
	}
	assert.Equal(t, 9, again(func() { s.list() }), "those in view")
	assert.Equal(t, 9, again(func() { s.Damage(s.camera) }))
	assert.Equal(t, 999, again(func() { buffer.Update(s.camera) }))
	assert.Equal(t, 9+999, again(func() { s.mesh(); buffer.Update(s.camera) }), "neither upsets the other's order")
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
