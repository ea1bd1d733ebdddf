package model

import "github.com/downhill/downhill/affine"

// Mesh is triangles that several displays may share.
type Mesh struct {
	// Vertices are as the file lists them: one for each point, or without a bind pose one for each influence.
	Vertices []affine.Vec
	// UVs has one for each point.
	UVs     []affine.Vec
	Indices []uint32
	// Influences is empty, or has one or more for each point, in the order of the points.
	Influences []Influence
	// toBone takes a point of the mesh into the space of a bone. It is nil without a bind pose.
	toBone map[int]affine.Matrix
	// borrowers counts the displays that share it, each of which takes a copy of its keys.
	borrowers int
}

// Influence is the pull of a bone on a point.
type Influence struct {
	Point, Bone int
	Vertex      int // of Mesh.Vertices, or None if no bone pulls the point
	Weight      float32
	Offset      affine.Vec // the point in the bone's space
}

func (a *armatureReader) readMesh(v value) *Mesh {
	m := &Mesh{Vertices: a.readPoints(v.Get("vertices")), UVs: a.readPoints(v.Get("uvs"))}
	points := len(m.Vertices)
	switch weights := v.Get("weights"); {
	case weights.Len() == 0:
	case v.Get("bonePose").IsHollow() && v.Get("bones").Exists():
		points = a.readWeightsInBones(m, weights)
	default:
		a.readBindPoses(m, v)
		a.readBoundWeights(m, weights)
	}
	if len(m.UVs) < points {
		v.Get("uvs").Fail("there are %d uvs for %d vertices", len(m.UVs), points)
	}
	m.UVs = m.UVs[:points]
	triangles := v.Get("triangles")
	if triangles.Len()%3 != 0 {
		triangles.Fail("%d indices do not make whole triangles", triangles.Len())
	}
	a.spend(triangles, triangles.Len(), 12)
	for _, item := range triangles.Items() {
		index := item.Int(None)
		if !item.Exists() {
			item.Fail("a vertex is missing")
		}
		if index < 0 || index >= points {
			item.Fail("vertex %d is out of range: the mesh has %d", index, points)
		}
		m.Indices = append(m.Indices, uint32(index))
	}
	return m
}

func (a *armatureReader) readPoints(list value) []affine.Vec {
	a.spend(list, list.Len(), 12)
	numbers := list.Floats()
	if len(numbers)%2 != 0 {
		list.Fail("%d numbers do not make pairs", len(numbers))
	}
	return Pairs(numbers)
}

// Pairs takes numbers as x and y in turn.
func Pairs(numbers []float32) []affine.Vec {
	points := make([]affine.Vec, len(numbers)/2)
	for i := range points {
		points[i] = affine.Vec{X: numbers[2*i], Y: numbers[2*i+1]}
	}
	return points
}

func matrixOf(n []float32) affine.Matrix {
	return affine.Matrix{A: n[0], B: n[1], C: n[2], D: n[3], TX: n[4], TY: n[5]}
}

// readBindPoses reads where the mesh and its bones stood when they were bound.
func (a *armatureReader) readBindPoses(m *Mesh, v value) {
	const stride = 7 // a bone's number and its matrix
	slotPose, list := v.Get("slotPose").Floats(), v.Get("bonePose")
	if len(slotPose) != 6 {
		v.Get("slotPose").Fail(`a mesh with weights needs a "slotPose" of 6 numbers, not %d`, len(slotPose))
	}
	a.spend(list, list.Len(), 12)
	poses := list.Floats()
	if len(poses) == 0 || len(poses)%stride != 0 {
		list.Fail(`a mesh with weights needs a "bonePose" of %d numbers for each bone, not %d in all`, stride, len(poses))
	}
	m.toBone = map[int]affine.Matrix{}
	for at := len(poses) - stride; at >= 0; at -= stride { // backward, so that the first of two counts
		inverse, ok := matrixOf(poses[at+1:]).Inverse()
		if !ok {
			inverse = affine.Identity()
		}
		m.toBone[a.listedBone(list, poses, at)] = inverse.Mul(matrixOf(slotPose))
	}
}

// listedBone returns the bone that numbers[at] names by its place in the file.
func (a *armatureReader) listedBone(list value, numbers []float32, at int) int {
	i := int(numbers[at])
	if float32(i) != numbers[at] || i < 0 || i >= len(a.listedBones) {
		list.Item(at).Fail("bone %g is out of range: the armature has %d", numbers[at], len(a.listedBones))
	}
	return a.listedBones[i]
}

// weightList reads a mesh's weights: for each point, a count and so many pairs of a bone and a weight.
type weightList struct {
	*armatureReader
	source  value
	numbers []float32
	at      int
}

func (a *armatureReader) readWeightList(list value) *weightList {
	a.spend(list, list.Len(), 48)
	return &weightList{armatureReader: a, source: list, numbers: list.Floats()}
}

func (w *weightList) done() bool { return w.at == len(w.numbers) }

// readPoint adds the next point's influences to m. For each one's bone, locate gives the vertex and its place in that bone.
func (w *weightList) readPoint(m *Mesh, point int, locate func(bone int) (vertex int, offset affine.Vec)) {
	count, left := int(w.numbers[w.at]), len(w.numbers)-w.at-1
	if float32(count) != w.numbers[w.at] || count < 0 || count > left/2 {
		w.source.Item(w.at).Fail("a count of %g bones is out of range: %d numbers follow", w.numbers[w.at], left)
	}
	w.at++
	if count == 0 { // The runtime puts such a point at the armature's origin.
		m.Influences = append(m.Influences, Influence{Point: point, Vertex: None})
	}
	for range count {
		bone := w.listedBone(w.source, w.numbers, w.at)
		vertex, offset := locate(bone)
		m.Influences = append(m.Influences, Influence{point, bone, vertex, w.numbers[w.at+1], offset})
		w.at += 2
	}
}

// readBoundWeights is for vertices in the mesh's own space, which the bind pose takes into the bones'.
func (a *armatureReader) readBoundWeights(m *Mesh, list value) {
	w := a.readWeightList(list)
	for point, p := range m.Vertices {
		if w.done() {
			list.Fail("the weights end after %d of %d vertices", point, len(m.Vertices))
		}
		w.readPoint(m, point, func(bone int) (int, affine.Vec) {
			toBone, ok := m.toBone[bone]
			if !ok {
				list.Item(w.at).Fail(`the bone %s is not in "bonePose"`, quote(a.Bones[bone].Name))
			}
			return point, toBone.Apply(p)
		})
	}
}

// readWeightsInBones is for a vertex for each influence, in its bone's space. Only the weights tell how many points there are.
func (a *armatureReader) readWeightsInBones(m *Mesh, list value) (points int) {
	vertex := None
	for w := a.readWeightList(list); !w.done(); points++ {
		w.readPoint(m, points, func(int) (int, affine.Vec) {
			vertex++
			if vertex == len(m.Vertices) {
				list.Item(w.at).Fail(`a mesh without a "bonePose" needs a vertex for each weight, and has only %d`, len(m.Vertices))
			}
			return vertex, m.Vertices[vertex]
		})
	}
	return points
}

// width returns how many numbers a key of the mesh's deformation holds.
func (m *Mesh) width() int { return 2 * max(len(m.Vertices), len(m.Influences)) }

// readDeformation returns x and y for each point, or with weights for each influence in its bone's space.
func (m *Mesh) readDeformation(frame value) []float32 {
	shifts := make([]float32, 2*len(m.Vertices))
	offset := frame.Get("offset").Int(0)
	for i, item := range frame.Get("vertices").Or(frame.Get("value")).Items() {
		if at := offset + i; at >= 0 && at < len(shifts) {
			shifts[at] = item.Listed()
		} else if item.Float(0) != 0 {
			frame.Warn("left out: it moves vertices past the mesh's %d", len(m.Vertices))
			break
		}
	}
	if len(m.Influences) == 0 {
		return shifts
	}
	inBones := make([]float32, 0, m.width())
	for _, in := range m.Influences {
		var shift affine.Vec
		if in.Vertex != None {
			shift = affine.Vec{X: shifts[2*in.Vertex], Y: shifts[2*in.Vertex+1]}
		}
		if toBone, bound := m.toBone[in.Bone]; bound {
			shift = toBone.ApplyVector(shift)
		}
		inBones = append(inBones, shift.X, shift.Y)
	}
	return inBones
}
