// Package shapes makes the seeded scenes that benchmarks, calibration and
// exercises share. Equal arguments give equal scenes on every machine.
package shapes

import (
	"fmt"
	"math/rand/v2"
)

// Shape is a rule that gives each node its parent.
type Shape int

// The shapes.
const (
	Wide        Shape = iota // one parent, with all others as its children
	Nested                   // groups of one parent and ten children
	Chains                   // chains that are 100 deep
	Random                   // each node's parent is drawn from all earlier nodes
	Rigs                     // 24-bone figures: a spine of 4 and four limbs of 5
	SingleChain              // one chain through all nodes: the worst case, and not one of All
)

const (
	// GroupSize is the number of nodes in a group of [Nested], with its parent.
	GroupSize = 11

	chainDepth = 100
	spineBones = 4
	limbBones  = 5
	rigBones   = spineBones + 4*limbBones
)

// All returns the five standard shapes.
func All() []Shape { return []Shape{Wide, Nested, Chains, Random, Rigs} }

// Parse returns the standard shape with the given name.
func Parse(name string) (Shape, error) {
	for _, s := range All() {
		if s.String() == name {
			return s, nil
		}
	}
	return 0, fmt.Errorf("no shape is called %q: choose one of %v", name, All())
}

// String returns the shape's name in lower case.
func (s Shape) String() string {
	return [...]string{"wide", "nested", "chains", "random", "rigs", "singlechain"}[s]
}

// parent returns the parent of the shape's i-th node, or Root.
func (s Shape) parent(i int, rng *rand.Rand) int {
	if i == 0 {
		return Root
	}
	switch s {
	case Wide:
		return 0
	case Nested:
		if i%GroupSize == 0 {
			return Root
		}
		return i - i%GroupSize
	case Chains:
		if i%chainDepth == 0 {
			return Root
		}
	case Random:
		return rng.IntN(i)
	case Rigs:
		return boneParent(i)
	case SingleChain:
	}
	return i - 1
}

// boneParent hangs two arms from the top of each spine, and two legs from its base.
func boneParent(i int) int {
	bone := i % rigBones
	base := i - bone
	switch bone {
	case 0:
		return Root
	case spineBones, spineBones + limbBones:
		return base + spineBones - 1
	case spineBones + 2*limbBones, spineBones + 3*limbBones:
		return base
	}
	return i - 1
}
