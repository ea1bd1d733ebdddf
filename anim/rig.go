package anim

import (
	"fmt"
	"slices"
	"sync"
)

// The limits of a rig, with all that is nested in it.
const (
	maxNodes   = 1 << 16
	maxNesting = 16
	// maxTable bounds the clips times their channels and meshes.
	maxTable = 1 << 24
)

// Rig is bones, slots and clips that any number of figures share. It never changes, so
// animators of different graphs and goroutines may share it too.
type Rig struct {
	name                                             string
	boneNames, slotNames, constraintNames, clipNames names

	bones       []bone
	slots       []slot
	constraints []constraint
	clips       []timeline
	meshes      int
	nested      []*image // those with a rig

	tasks        []int32 // in the order of solving: bones, and after their numbers the constraints
	parentsFirst []int32
	layout

	dressed, shaped []int32 // the slots whose looks, and whose points, can change
	nesters         []int32 // the slots that have an image with a rig
	solved          []int32 // the bones that have a parent, and are solved
	fades, reorders bool    // some clip changes a BoneAlpha, or an Order
	front           float32 // the highest Order
	nodes, nesting  int

	masks       masks
	reach       func() reach
	fingerprint func() fingerprint
}

// names numbers the things of one kind.
type names struct {
	kind    string
	list    []string
	numbers map[string]int32
}

func (n *names) add(name string) error {
	if _, taken := n.numbers[name]; taken {
		return invalid("there are two of that name")
	}
	if n.numbers == nil {
		n.numbers = map[string]int32{}
	}
	n.numbers[name], n.list = int32(len(n.list)), append(n.list, name)
	return nil
}

func (n *names) find(name string) (int32, error) {
	if number, ok := n.numbers[name]; ok {
		return number, nil
	}
	return none, unknown(n.kind, name)
}

// fault says in which of the things an error lies.
func (n *names) fault(name string, err error) error {
	return fmt.Errorf("%s %q: %w", n.kind, name, err)
}

// none is the number of no bone, clip, image or channel.
const none = -1

// NewRig checks a description and makes a rig of it, which keeps none of its memory. It refuses
// more than 65,536 nodes to a figure, nested ones included, and nesting deeper than 16.
func NewRig(data RigData) (*Rig, error) {
	r := &Rig{
		name: data.Name, nodes: 1 + len(data.Bones) + len(data.Slots),
		boneNames: names{kind: "bone"}, slotNames: names{kind: "slot"}, constraintNames: names{kind: "constraint"}, clipNames: names{kind: "clip"},
	}
	for _, step := range []func(*RigData) error{
		r.checkSize, r.addBones, r.addConstraints, r.orderTasks, r.addSlots, r.checkSize, r.surveyClips, r.layOut, r.addClips,
	} {
		if err := step(&data); err != nil {
			return nil, fmt.Errorf("anim: rig %q: %w", data.Name, err)
		}
	}
	r.planBones()
	r.planSlots()
	r.masks.list.Store(&[]mask{{channels: r.ones}})
	r.reach, r.fingerprint = sync.OnceValue(r.findReach), sync.OnceValue(r.findFingerprint)
	return r, nil
}

func (r *Rig) checkSize(*RigData) error {
	switch {
	case r.nodes > maxNodes:
		return invalid("a figure would have more than %d nodes", maxNodes)
	case r.nesting > maxNesting:
		return invalid("its rigs are nested more than %d deep", maxNesting)
	}
	return nil
}

// Name returns the name that the rig was given.
func (r *Rig) Name() string { return r.name }

// Bones returns the names of the bones, in the order in which they were given.
func (r *Rig) Bones() []string { return slices.Clone(r.boneNames.list) }

// Slots returns the names of the slots, from back to front at rest.
func (r *Rig) Slots() []string { return slices.Clone(r.slotNames.list) }

// Images returns the names of a slot's images by their index, or nil if there is no such slot.
func (r *Rig) Images(slot string) (names []string) {
	if number, ok := r.slotNames.numbers[slot]; ok {
		for i := range r.slots[number].images {
			names = append(names, r.slots[number].images[i].name)
		}
	}
	return names
}

// Clips returns the names of the clips, in the order in which they were given.
func (r *Rig) Clips() []string { return slices.Clone(r.clipNames.list) }

// Duration returns the seconds that a clip takes to play once, and whether the rig has it.
func (r *Rig) Duration(clip string) (float32, bool) {
	number, ok := r.clipNames.numbers[clip]
	if !ok {
		return 0, false
	}
	return r.clips[number].duration, true
}

// A figure's parts are its slots, its bones and its nested figures, in that order.

func (r *Rig) bonePart(bone int32) int { return len(r.slots) + int(bone) }
func (r *Rig) posedParts() int         { return len(r.slots) + len(r.bones) }
func (r *Rig) nestedPart(i *image) int { return r.posedParts() + i.nestedNumber }
func (r *Rig) parts() int              { return r.posedParts() + len(r.nested) }
func (r *Rig) boneIn(part int) int32   { return int32(part - len(r.slots)) }
