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

// reshape deforms and skins the meshes that a figure shows. Its bones are those in a lane.
func (a *Animator) reshape(m member, lane int) {
	rig, s, states := m.crowd.rig, m.crowd.solver, m.slots()
	for _, number := range rig.shaped {
		slot, state, n := &rig.slots[number], &states[number], m.part(int(number))
		if state.shown == none || slot.images[state.shown].mesh == nil || !a.graph.Alive(n) {
			continue
		}
		mesh := slot.images[state.shown].mesh
		numbers, deformed := a.deform(m, mesh, slot.bone)
		if !deformed && !state.deformed && mesh.weights == nil {
			continue
		}
		points := posing.Points(numbers)
		if state.deformed = deformed; mesh.weights != nil {
			points = s.skin(mesh, points, lane)
		}
		a.setPoints(n, mesh, points[:mesh.vertices])
	}
}

func (a *Animator) setPoints(n scenegraph.Node, mesh *mesh, points []affine.Vec) {
	if a.scene == nil {
		a.graph.SetBounds(n, a.kernel.Box(points))
		return
	}
	// A loaded scene has triangles of its own, which the rig may have changed since.
	if a.scene.Triangles(n) != mesh.triangles {
		a.scene.SetTriangles(n, mesh.triangles)
	}
	a.scene.SetPoints(n, points)
}

// deform returns a mesh's points with the offsets of a figure's plays, and whether there are any.
func (a *Animator) deform(m member, mesh *mesh, bone int32) ([]float32, bool) {
	var shares [maxPlays]float32
	if !m.deformShares(&shares, mesh.number, bone) {
		return mesh.points, false
	}
	s := m.crowd.solver
	s.points = append(s.points[:0], mesh.points...)
	for i, share := range shares[:m.count] {
		if p := &m.plays[i]; share != 0 {
			c := m.crowd.rig.clips[p.clip].deforms[mesh.number]
			from, to, way := c.at(p.time)
			a.kernel.AddScaled(s.points, c.offsets[from], share*(1-way))
			a.kernel.AddScaled(s.points, c.offsets[to], share*way)
		}
	}
	return s.points, true
}

// skin returns the vertices of a mesh, given the point of each weight.
func (s *solver) skin(mesh *mesh, points []affine.Vec, lane int) []affine.Vec {
	s.vertices = grow.Scratch(s.vertices, mesh.vertices)
	vertices, frames := s.vertices, s.frames[1:]
	clear(vertices)
	points, lane = points[:len(mesh.weights)], lane&(posing.Lanes-1)
	for i, w := range mesh.weights {
		f, p, v := &frames[w.bone], points[i], &vertices[w.vertex]
		v.X += float32((float32(f.A[lane]*p.X) + float32(f.C[lane]*p.Y) + f.TX[lane]) * w.weight)
		v.Y += float32((float32(f.B[lane]*p.X) + float32(f.D[lane]*p.Y) + f.TY[lane]) * w.weight)
	}
	return vertices
}
