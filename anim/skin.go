package anim

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/posing"
	"github.com/downhill/downhill/scenegraph"
)

// paddedNumbers returns a copy of the points' coordinates, filled up with zeros to whole vectors.
func paddedNumbers(points []affine.Vec) []float32 {
	numbers := make([]float32, posing.Padded(2*len(points)))
	for i, p := range points {
		// Adding 0 does away with −0, so that the box around them has the same bits however it is found.
		posing.Points(numbers)[i] = p.Add(affine.Vec{})
	}
	return numbers
}

// reshape deforms and skins the meshes of a figure whose slots have nodes. Its bones are those in a lane.
func (a *Animator) reshape(m member, lane int) {
	rig, states := m.crowd.rig, m.slots()
	for _, number := range rig.shaped {
		slot, state, n := &rig.slots[number], &states[number], m.part(int(number))
		mesh := slot.image(state.shown).mesh
		if mesh == nil || !a.graph.Alive(n) {
			continue
		}
		points, deformed := a.mixer.shape(m.stance(), mesh, slot.bone, m.crowd.solver(), lane)
		if deformed || state.deformed || mesh.weights != nil {
			a.setPoints(n, mesh, points)
		}
		state.deformed = deformed
	}
}

func (a *Animator) setPoints(n scenegraph.Node, mesh *mesh, points []affine.Vec) {
	if a.scene == nil {
		a.graph.SetBounds(n, a.kernel.Box(points))
		return
	}
	// A loaded scene has triangles of its own.
	if a.scene.Triangles(n) != mesh.triangles {
		a.scene.SetTriangles(n, mesh.triangles)
	}
	a.scene.SetPoints(n, points)
}

// shape returns the vertices of a mesh on a bone, and whether the plays have offsets for it.
func (x *mixer) shape(st *stance, mesh *mesh, bone int32, s *solver, lane int) (vertices []affine.Vec, deformed bool) {
	var shares [maxPlays]float32
	numbers, deformed := mesh.points, st.deformShares(&shares, mesh.number, bone)
	if deformed {
		x.points = append(x.points[:0], numbers...)
		numbers = x.points
	}
	for i := range st.plays {
		if p, share := &st.plays[i], shares[i]; share != 0 {
			c := st.rig.clips[p.clip].deforms[mesh.number]
			from, to, way := c.at(p.time)
			x.kernel.AddScaled(numbers, c.offsets[from], share*(1-way))
			x.kernel.AddScaled(numbers, c.offsets[to], share*way)
		}
	}
	if mesh.weights == nil {
		return posing.Points(numbers)[:mesh.vertices], deformed
	}
	x.vertices = grow.Scratch(x.vertices, mesh.vertices)
	s.skin(x.vertices, mesh, posing.Points(numbers), lane)
	return x.vertices, deformed
}

// skin sets the vertices of a mesh, given the point of each weight.
func (s *solver) skin(vertices []affine.Vec, mesh *mesh, points []affine.Vec, lane int) {
	frames := s.frames[1:]
	clear(vertices)
	points, lane = points[:len(mesh.weights)], lane&(posing.Lanes-1)
	for i, w := range mesh.weights {
		f, p, v := &frames[w.bone], points[i], &vertices[w.vertex]
		v.X += float32((float32(f.A[lane]*p.X) + float32(f.C[lane]*p.Y) + f.TX[lane]) * w.weight)
		v.Y += float32((float32(f.B[lane]*p.X) + float32(f.D[lane]*p.Y) + f.TY[lane]) * w.weight)
	}
}
