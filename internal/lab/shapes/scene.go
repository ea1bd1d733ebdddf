package shapes

import (
	"math"
	"math/rand/v2"

	"github.com/downhill/downhill/affine"
)

// Root stands in [Scene.Parents] for the graph's own root, which a scene does not list.
const Root = -1

// Scene lists nodes in the order in which they are added. A parent always comes
// before its children, but only the regular shapes are in pre-order.
type Scene struct {
	Parents []int32 // the index of each node's parent, or Root
	Poses   []affine.Pose
}

// Scene returns n nodes in this shape, each with a seeded rotation and offset.
func (s Shape) Scene(n int) Scene {
	scene := newScene(n)
	scene.grow(s, n, Root, s.rng())
	return scene
}

// Len returns the number of nodes.
func (s Scene) Len() int { return len(s.Parents) }

// Locals returns each node's pose as a matrix.
func (s Scene) Locals() []affine.Matrix {
	locals := make([]affine.Matrix, s.Len())
	for i, pose := range s.Poses {
		locals[i] = pose.Matrix()
	}
	return locals
}

// Worlds returns each node's world transform by the definition, as a reference.
func (s Scene) Worlds() []affine.Matrix {
	worlds := s.Locals()
	for i, parent := range s.Parents {
		above := affine.Identity()
		if parent != Root {
			above = worlds[parent]
		}
		worlds[i] = above.Mul(worlds[i])
	}
	return worlds
}

// Split returns the nodes without children, and those with.
func (s Scene) Split() (leaves, inner []int32) {
	hasChild := make([]bool, s.Len())
	for _, parent := range s.Parents {
		if parent != Root {
			hasChild[parent] = true
		}
	}
	for i, has := range hasChild {
		if has {
			inner = append(inner, int32(i))
		} else {
			leaves = append(leaves, int32(i))
		}
	}
	return leaves, inner
}

func newScene(capacity int) Scene {
	return Scene{make([]int32, 0, capacity), make([]affine.Pose, 0, capacity)}
}

func (s Shape) rng() *rand.Rand { return rand.New(rand.NewPCG(2024, uint64(s))) }

// grow appends n nodes in the given shape, with its top nodes under top.
func (s *Scene) grow(shape Shape, n int, top int32, rng *rand.Rand) {
	base := s.Len()
	for i := range n {
		parent := top
		if p := shape.parent(i, rng); p != Root {
			parent = int32(base + p)
		}
		pose := affine.At(affine.Vec{X: within(10, rng), Y: within(10, rng)})
		pose.Rotation = within(math.Pi, rng)
		s.Parents = append(s.Parents, parent)
		s.Poses = append(s.Poses, pose)
	}
}

// within draws from [-limit, limit). It has no sum that a compiler could fuse.
func within(limit float32, rng *rand.Rand) float32 {
	const steps = 1 << 20
	return float32(rng.IntN(2*steps)-steps) / steps * limit
}
