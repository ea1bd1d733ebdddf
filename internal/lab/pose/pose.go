// Package pose reads a figure's pose out of a graph and a scene, in the form that
// "downhill pose --json" prints, and compares it with another runtime's.
package pose

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/dragonbones"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// Pose is where a figure's bones are and what its slots show, in the world.
type Pose struct {
	Armature  string  `json:"armature"`
	Animation string  `json:"animation"`
	Time      float32 `json:"time"`
	Bones     []Bone  `json:"bones"`
	// Slots holds those that show something, from back to front.
	Slots []Slot `json:"slots"`
}

// Bone is a bone and its matrix: A, B, C, D, TX, TY.
type Bone struct {
	Name   string    `json:"name"`
	Matrix []float32 `json:"matrix"`
}

// Slot has either an Image with Points and Color, or an Armature with a Matrix.
type Slot struct {
	Name  string `json:"name"`
	Image string `json:"image,omitempty"`
	// Points holds x and y of each vertex of a mesh, or of an image's corners from its top left, clockwise.
	Points   []float32 `json:"points,omitempty"`
	Color    []float32 `json:"color,omitempty"`
	Armature string    `json:"armature,omitempty"`
	Matrix   []float32 `json:"matrix,omitempty"`
}

// Stage is a graph with all that the figures of one file need.
type Stage struct {
	Graph    *scenegraph.Graph
	Scene    *render.Scene
	Animator *anim.Animator
	regions  map[regionPlace]dragonbones.Region
}

type regionPlace struct {
	texture uint32
	name    string
}

// NewStage returns an empty stage.
func NewStage(file *dragonbones.File, options ...scenegraph.Option) *Stage {
	s := &Stage{Graph: scenegraph.New(options...), regions: map[regionPlace]dragonbones.Region{}}
	s.Scene = render.NewScene(s.Graph)
	s.Animator = anim.NewAnimator(s.Graph, s.Scene)
	for _, atlas := range file.Atlases() {
		for _, region := range atlas.Regions {
			s.regions[regionPlace{atlas.Texture, region.Name}] = region
		}
	}
	return s
}

// Spawn adds a figure whose animation has played for so many seconds. Without an animation it is at rest.
func (s *Stage) Spawn(rig *anim.Rig, animation string, seconds float32) (scenegraph.Node, error) {
	figure := s.Animator.Spawn(rig, s.Graph.Root())
	if animation == "" {
		return figure, nil
	}
	if err := s.Animator.Play(figure, animation, 0); err != nil {
		return figure, err
	}
	s.Animator.Seek(figure, seconds)
	return figure, nil
}

// Read returns a figure's pose.
func (s *Stage) Read(figure scenegraph.Node) Pose {
	rig, layer := s.Animator.Rig(figure), s.Animator.Layer(figure, 0)
	p := Pose{Armature: rig.Name(), Animation: layer.Clip(), Time: layer.Time(), Bones: []Bone{}, Slots: []Slot{}}
	for _, name := range rig.Bones() {
		p.Bones = append(p.Bones, Bone{name, numbers(s.Graph.World(s.Animator.Bone(figure, name)))})
	}
	names := map[scenegraph.Node]string{}
	for _, name := range rig.Slots() {
		names[s.Animator.Slot(figure, name)] = name
	}
	for n := range s.Graph.Children(figure) {
		name, isSlot := names[n]
		if !isSlot {
			continue
		}
		if nested := s.Animator.Nested(figure, name); nested != (scenegraph.Node{}) {
			p.Slots = append(p.Slots, Slot{Name: name, Armature: s.Animator.Rig(nested).Name(), Matrix: numbers(s.Graph.World(nested))})
		} else if box, ok := s.Graph.Bounds(n); ok && s.Graph.Visible(n) {
			p.Slots = append(p.Slots, s.readImage(n, name, rig.Images(name)[s.Animator.Shown(figure, name)], box))
		}
	}
	return p
}

func (s *Stage) readImage(n scenegraph.Node, name, image string, box affine.Rect) Slot {
	style, world := s.Scene.Style(n), s.Graph.World(n)
	points := s.Scene.AppendPoints(nil, n)
	if s.Scene.Triangles(n) == nil {
		points = []affine.Vec{box.Min, {X: box.Max.X, Y: box.Min.Y}, box.Max, {X: box.Min.X, Y: box.Max.Y}}
		if s.regions[regionPlace{style.Texture, image}].Turned {
			points = append(points[1:], points[0])
		}
	}
	slot := Slot{Name: name, Image: image, Color: []float32{style.Tint.R, style.Tint.G, style.Tint.B, style.Alpha}}
	for _, point := range points {
		point = world.Apply(point)
		slot.Points = append(slot.Points, point.X, point.Y)
	}
	return slot
}

func numbers(m affine.Matrix) []float32 { return []float32{m.A, m.B, m.C, m.D, m.TX, m.TY} }
