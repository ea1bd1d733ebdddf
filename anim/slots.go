package anim

import (
	"fmt"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/posing"
	"github.com/downhill/downhill/render"
)

type slot struct {
	bone        int32
	images      []image
	shownAtRest int32
	blend       render.BlendMode
	channels    [slotChannels]channel
	nests       bool // one of its images has a rig
}

// The channels of a slot.
const (
	slotAlpha = iota
	slotRed
	slotGreen
	slotBlue
	slotShown
	slotOrder
	slotChannels
)

type image struct {
	name           string
	transform      affine.Matrix
	bounds, region affine.Rect
	texture        uint32
	mesh           *mesh

	rig          *Rig
	clip         int32 // that rig starts
	slot         int32
	nestedNumber int // among the images with a rig
}

type mesh struct {
	number    int32
	triangles *render.Triangles
	vertices  int
	// points has an x and a y for each vertex, or for each weight, padded to whole vectors.
	points  []float32
	weights []weight
	keyed   bool
	// offsets holds every offset that one clip can give a point.
	offsets affine.Rect
	cover   cover // if it is skinned
}

type weight struct {
	bone, vertex int32
	weight       float32
}

var (
	noBounds    = affine.Rect{Min: affine.Vec{X: 1, Y: 1}}
	wholeRegion = affine.Rect{Max: affine.Vec{X: 1, Y: 1}}
	noImage     = image{transform: affine.Identity(), bounds: noBounds, region: wholeRegion}
	white       = render.Tint{R: 1, G: 1, B: 1}
)

// pick returns the index of the image that a value of Shown stands for, or none.
func (s *slot) pick(shown float32) int32 {
	if shown >= 0 && shown < float32(len(s.images)) {
		return int32(shown)
	}
	return none
}

// image returns the image with an index, or for none one that shows nothing.
func (s *slot) image(shown int32) *image {
	if shown == none {
		return &noImage
	}
	return &s.images[shown]
}

// placement returns the bone that carries an image, or none for the figure, and the image's matrix there.
func (s *slot) placement(shown int32) (bone int32, local *affine.Matrix) {
	switch {
	case shown == none:
		return s.bone, &noImage.transform
	case s.images[shown].skinned():
		return none, &noImage.transform
	}
	return s.bone, &s.images[shown].transform
}

func (s *slot) placesAlike(first, second int32) bool {
	if first == second {
		return true
	}
	firstBone, firstLocal := s.placement(first)
	secondBone, secondLocal := s.placement(second)
	return firstBone == secondBone && *firstLocal == *secondLocal
}

func (i *image) skinned() bool { return i.mesh != nil && i.mesh.weights != nil }

func (r *Rig) addSlots(data *RigData) error {
	r.slots = make([]slot, len(data.Slots))
	for i := range data.Slots {
		if err := r.addSlot(int32(i), &data.Slots[i]); err != nil {
			return r.slotNames.fault(data.Slots[i].Name, err)
		}
	}
	return nil
}

func (r *Rig) addSlot(number int32, from *Slot) (err error) {
	s, color := &r.slots[number], Color{white, 1}
	if err := r.slotNames.add(from.Name); err != nil {
		return err
	}
	s.bone = none
	if from.Bone != "" {
		s.bone, err = r.boneNames.find(from.Bone)
		if err != nil {
			return err
		}
	}
	if from.Color != nil {
		color = *from.Color
	}
	switch {
	case !finite(color.Alpha, color.Tint.R, color.Tint.G, color.Tint.B):
		return errNotFinite
	case from.Blend > render.BlendErase:
		return invalid("there is no blend mode %d", from.Blend)
	}
	setRest(s.channels[:], color.Alpha, color.Tint.R, color.Tint.G, color.Tint.B, float32(from.Shown), float32(number))
	s.blend, s.images = from.Blend, make([]image, len(from.Images))
	s.shownAtRest = s.pick(float32(from.Shown))
	for i := range from.Images {
		s.images[i].slot = number
		if err := r.addImage(&s.images[i], &from.Images[i]); err != nil {
			return fmt.Errorf("image %d (%q): %w", i, from.Images[i].Name, err)
		}
	}
	return nil
}

func (r *Rig) addImage(to *image, from *Image) (err error) {
	to.name, to.transform, to.bounds, to.region, to.texture = from.Name, from.Transform, from.Bounds, from.Region, from.Texture
	if m := from.Transform; !finite(m.A, m.B, m.C, m.D, m.TX, m.TY) || !finitePoints(to.bounds.Min, to.bounds.Max, to.region.Min, to.region.Max) {
		return errNotFinite
	}
	if to.transform == (affine.Matrix{}) {
		to.transform = affine.Identity()
	}
	if to.bounds == (affine.Rect{}) || from.Rig != nil {
		to.bounds = noBounds
	}
	if to.region == (affine.Rect{}) {
		to.region = wholeRegion
	}
	switch {
	case from.Mesh != nil && from.Rig != nil:
		return invalid("it has both a mesh and a rig")
	case from.Mesh != nil:
		to.mesh, err = r.newMesh(from.Mesh)
		if err == nil {
			to.bounds = posing.Kernel{}.Box(posing.Points(to.mesh.points)[:to.mesh.vertices])
		}
	case from.Rig != nil:
		to.rig, to.clip, to.nestedNumber = from.Rig, none, len(r.nested)
		r.nested, r.nesting = append(r.nested, to), max(r.nesting, to.rig.nesting+1)
		r.nodes = min(r.nodes+to.rig.nodes, maxNodes+1)
		if from.Clip != "" {
			to.clip, err = to.rig.clipNames.find(from.Clip)
		}
	}
	return err
}

func (r *Rig) newMesh(from *Mesh) (*mesh, error) {
	m, points := &mesh{number: int32(r.meshes), vertices: len(from.UVs)}, from.Points
	r.meshes++
	if from.Weights != nil {
		if len(from.Weights) != m.vertices {
			return nil, invalid("the mesh has %d UVs, but weights for %d vertices", m.vertices, len(from.Weights))
		}
		points = nil
	} else if len(points) != m.vertices {
		return nil, invalid("the mesh has %d UVs, but %d points", m.vertices, len(points))
	}
	for vertex, weights := range from.Weights {
		if len(weights) == 0 {
			return nil, invalid("vertex %d has no weights", vertex)
		}
		for _, w := range weights {
			bone, err := r.boneNames.find(w.Bone)
			if err == nil && !finite(w.Weight) {
				err = errNotFinite
			}
			if err != nil {
				return nil, fmt.Errorf("vertex %d: %w", vertex, err)
			}
			m.weights, points = append(m.weights, weight{bone, int32(vertex), w.Weight}), append(points, w.Point)
		}
	}
	if !finitePoints(points...) || !finitePoints(from.UVs...) {
		return nil, errNotFinite
	}
	var err error
	m.triangles, err = render.NewTriangles(points[:m.vertices], from.UVs, from.Indices)
	if err != nil {
		return nil, invalid("%v", err)
	}
	m.points = paddedNumbers(points)
	if m.weights != nil {
		m.cover = m.findCover()
	}
	return m, nil
}

func (r *Rig) planSlots() {
	for i := range r.slots {
		s := &r.slots[i]
		if r.fades || slices.ContainsFunc(s.channels[:], channel.varies) {
			r.dressed = append(r.dressed, int32(i))
		}
		if slices.ContainsFunc(s.images, func(i image) bool { return i.skinned() || i.mesh != nil && i.mesh.keyed }) {
			r.shaped = append(r.shaped, int32(i))
		}
		s.nests = slices.ContainsFunc(s.images, func(i image) bool { return i.rig != nil })
		if s.nests {
			r.nesters = append(r.nesters, int32(i))
		}
		r.reorders, r.front = r.reorders || s.channels[slotOrder].varies(), max(r.front, s.channels[slotOrder].most)
	}
}
