package anim

import (
	"fmt"
	"slices"
)

type bone struct {
	parent   int32
	elder    int32 // the bone whose node comes just before its own, under the same node, or none
	length   float32
	ignores  Ignore
	channels [boneChannels]channel

	turnedBy, bentBy []int32 // the constraints in which it is the upper bone, and the lower
	// headed says that solving needs the direction of its x axis.
	headed bool
	// apart says that its position is not one in its parent's space, so its node hangs from the figure's.
	apart bool
}

// The channels of a bone.
const (
	boneX = iota
	boneY
	boneRotation
	boneScaleX
	boneScaleY
	boneSkew
	boneAlpha
	boneChannels
)

var boneAngles = [...]int{boneRotation, boneSkew}

type constraint struct {
	upper, lower, target int32 // lower is none for one bone
	before               int32 // the constraint before it on upper, or none
	channels             [2]channel
}

// The channels of a constraint.
const (
	constraintSlack = iota
	constraintBend
)

func (r *Rig) addBones(data *RigData) error {
	for _, b := range data.Bones {
		rest, scale := b.Rest, b.Rest.scale()
		values := [boneChannels]float32{rest.Position.X, rest.Position.Y, rest.Rotation, scale.X, scale.Y, rest.Skew, 1}
		err := r.boneNames.add(b.Name)
		switch {
		case b.Name == "":
			err = invalid("a bone needs a name")
		case !finite(values[:]...) || !finite(b.Length):
			err = errNotFinite
		case b.Ignores >= 2*IgnoreMirror:
			err = invalid("there is no Ignore %d", b.Ignores)
		}
		if err != nil {
			return r.boneNames.fault(b.Name, err)
		}
		added := bone{parent: none, length: b.Length}
		setRest(added.channels[:], values[:]...)
		r.bones = append(r.bones, added)
	}
	for i, b := range data.Bones {
		if b.Parent == "" {
			continue
		}
		parent, err := r.boneNames.find(b.Parent)
		if err != nil {
			return r.boneNames.fault(b.Name, fmt.Errorf("its parent: %w", err))
		}
		r.bones[i].parent, r.bones[i].ignores = parent, b.Ignores
		if b.Ignores&IgnoreScale == 0 {
			r.bones[i].ignores &^= IgnoreMirror
		}
	}
	return nil
}

func (r *Rig) addConstraints(data *RigData) error {
	if len(data.Constraints) > maxNodes {
		return invalid("it has more than %d constraints", maxNodes)
	}
	for _, c := range data.Constraints {
		if err := r.addConstraint(c); err != nil {
			return fmt.Errorf("constraint %q on bone %q: %w", c.Name, c.Bone, err)
		}
	}
	return nil
}

func (r *Rig) addConstraint(c Constraint) (err error) {
	added, number := constraint{lower: none, before: none}, int32(len(r.constraints))
	if c.Name == "" {
		r.constraintNames.list = append(r.constraintNames.list, "")
	} else if err := r.constraintNames.add(c.Name); err != nil {
		return err
	}
	added.upper, err = r.boneNames.find(c.Bone)
	if err != nil {
		return err
	}
	added.target, err = r.boneNames.find(c.Target)
	if err != nil {
		return fmt.Errorf("its target: %w", err)
	}
	if !finite(c.Slack) {
		return errNotFinite
	}
	if c.TwoBones {
		lower := &r.bones[added.upper]
		if lower.parent == none {
			return invalid("it needs two bones, but the bone has no parent")
		}
		added.upper, added.lower, lower.bentBy = lower.parent, added.upper, append(lower.bentBy, number)
	}
	upper := &r.bones[added.upper]
	if len(upper.turnedBy) > 0 {
		added.before = upper.turnedBy[len(upper.turnedBy)-1]
	}
	setRest(added.channels[:], c.Slack, sideOf(c.BendNegative))
	upper.turnedBy, r.constraints = append(upper.turnedBy, number), append(r.constraints, added)
	return nil
}

func sideOf(bendNegative bool) float32 {
	if bendNegative {
		return -1
	}
	return 1
}

func (r *Rig) orderTasks(*RigData) error {
	var o ordering
	o.reset(len(r.bones) + len(r.constraints))
	for task := range int32(len(r.bones) + len(r.constraints)) {
		if err := o.add(task, r.appendNeeds, r.taskName); err != nil {
			return err
		}
	}
	r.tasks = o.order
	r.parentsFirst = slices.DeleteFunc(slices.Clone(o.order), func(task int32) bool { return int(task) >= len(r.bones) })
	return nil
}

func (r *Rig) taskName(task int32) string {
	if int(task) < len(r.bones) {
		return fmt.Sprintf("bone %q", r.boneNames.list[task])
	}
	number := int(task) - len(r.bones)
	if name := r.constraintNames.list[number]; name != "" {
		return fmt.Sprintf("constraint %q", name)
	}
	return fmt.Sprintf("the constraint on bone %q", r.boneNames.list[r.constraints[number].upper])
}

func (r *Rig) appendNeeds(dst []int32, task int32) []int32 {
	if number := int(task) - len(r.bones); number >= 0 {
		c := &r.constraints[number]
		dst = append(dst, r.lastTask(c.target), r.taskBefore(c))
		if c.lower != none {
			dst = append(dst, c.lower)
		}
		return dst
	}
	switch b := &r.bones[task]; {
	case len(b.bentBy) > 0:
		return append(dst, r.taskBefore(&r.constraints[b.bentBy[0]]))
	case b.parent != none:
		return append(dst, r.lastTask(b.parent))
	}
	return dst
}

// lastOf returns the task of the last of some constraints, or else that of a bone.
func (r *Rig) lastOf(constraints []int32, bone int32) int32 {
	if len(constraints) == 0 {
		return bone
	}
	return int32(len(r.bones)) + constraints[len(constraints)-1]
}

// lastTask returns the task after which a bone is in its place.
func (r *Rig) lastTask(bone int32) int32 {
	return r.lastOf(r.bones[bone].turnedBy, r.lastOf(r.bones[bone].bentBy, bone))
}

// taskBefore returns the task that leaves c's upper bone as c finds it.
func (r *Rig) taskBefore(c *constraint) int32 {
	if c.before != none {
		return int32(len(r.bones)) + c.before
	}
	return r.lastOf(r.bones[c.upper].bentBy, c.upper)
}

func (b *bone) constrained() bool { return len(b.turnedBy)+len(b.bentBy) > 0 }

// solved reports whether the bone's place is more than its parent's times its channels.
func (b *bone) solved() bool { return b.ignores != 0 || b.constrained() }

func (r *Rig) planBones() {
	youngest := slices.Repeat([]int32{none}, len(r.bones)+1) // by bone plus one, after the figure
	for _, number := range r.parentsFirst {
		b := &r.bones[number]
		b.headed, r.fades = b.constrained(), r.fades || b.channels[boneAlpha].varies()
		if partial := b.ignores & (IgnoreRotation | IgnoreScale); partial == IgnoreRotation || partial == IgnoreScale {
			r.bones[b.parent].headed = true
		}
		if b.parent != none && b.solved() {
			b.apart, r.solved = b.ignores&IgnorePosition != 0 || r.leftBehind(b), append(r.solved, number)
		}
		b.elder, youngest[b.above()+1] = youngest[b.above()+1], number
	}
}

// leftBehind reports whether a constraint turns b's parent, and not b, after b has its place.
func (r *Rig) leftBehind(b *bone) bool {
	if len(b.bentBy) == 0 {
		return false
	}
	onParent := r.bones[b.parent].turnedBy
	return onParent[len(onParent)-len(b.bentBy)] != b.bentBy[0]
}

// above returns the bone from whose node b's usually hangs, or none for the figure's.
func (b *bone) above() int32 {
	if b.apart {
		return none
	}
	return b.parent
}
