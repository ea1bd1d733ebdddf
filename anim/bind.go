package anim

import (
	"fmt"
	"maps"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// Bind makes a figure of nodes of your own, which may lie anywhere. Each stands for the bone and
// the slot of its name, and those that the map lacks are left out. Any node that is no figure
// yet can be the figure's: it is the one to play clips on, and removing it ends them.
//
// Clips then set the properties that one of them has a track for, and no others. BoneAlpha sets
// a node's alpha, and Order its z. Your hierarchy holds, so the rig can have no constraints,
// nested rigs, skinned meshes, or bones that ignore something. [Animator.Aim] works on any nodes.
func (a *Animator) Bind(rig *Rig, figure scenegraph.Node, nodes map[string]scenegraph.Node) error {
	a.checkLive("Bind", figure)
	if rig == nil {
		panic("anim: Bind: the Rig is nil")
	}
	if a.Rig(figure) != nil {
		return rig.failure("Bind", invalid("node %v is a figure already", figure))
	}
	if !rig.bindable() {
		return rig.failure("Bind", invalid("it has constraints, nested rigs, skinned meshes or bones that ignore something, and so must be spawned"))
	}
	for _, name := range slices.Sorted(maps.Keys(nodes)) {
		a.checkLive(fmt.Sprintf("Bind: %q", name), nodes[name])
		_, isBone := rig.boneNames.numbers[name]
		if _, isSlot := rig.slotNames.numbers[name]; !isBone && !isSlot {
			return rig.failure("Bind", unknown("bone or slot", name))
		}
	}
	m := a.join(a.crowdFor(rig, jointed), figure)
	m.bound, m.slotted = true, true
	for number, name := range rig.slotNames.list {
		m.parts()[number] = part{node: nodes[name], asked: true}
	}
	for number, name := range rig.boneNames.list {
		m.parts()[rig.bonePart(int32(number))] = part{node: nodes[name], asked: true}
	}
	return nil
}

func (r *Rig) bindable() bool {
	skinned := func(s slot) bool { return slices.ContainsFunc(s.images, func(i image) bool { return i.skinned() }) }
	return len(r.nested) == 0 && !slices.ContainsFunc(r.slots, skinned) && !slices.ContainsFunc(r.bones, func(b bone) bool { return b.solved() })
}

func (a *Animator) poseBound(m member) {
	rig, pose := m.crowd.rig, m.crowd.solver().pose(0)
	a.mixer.mix(m.stance(), pose)
	for number := range rig.bones {
		if n := m.part(rig.bonePart(int32(number))); a.graph.Alive(n) {
			a.moveBound(n, &rig.bones[number].channels, pose)
		}
	}
	for number := range rig.slots {
		if a.graph.Alive(m.part(number)) {
			a.dressBound(m, int32(number), pose)
		}
	}
	a.reshape(m, 0)
}

func (a *Animator) moveBound(n scenegraph.Node, c *[boneChannels]channel, pose []float32) {
	g := a.graph
	if c[boneX].tracked {
		g.SetPosition(n, affine.Vec{X: c[boneX].in(pose), Y: c[boneY].in(pose)})
	}
	if c[boneRotation].tracked {
		g.SetRotation(n, c[boneRotation].in(pose))
	}
	scale := affine.Vec{X: c[boneScaleX].in(pose), Y: c[boneScaleY].in(pose)}
	if c[boneSkew].tracked || c[boneScaleX].tracked && c[boneSkew].rest != 0 {
		// A pose shears where a Transform turns the y axis.
		sin, cos := affine.Sincos(c[boneSkew].in(pose))
		if shear := 0 - float32(sin*scale.Y)/scale.X; finite(shear) {
			g.SetSkew(n, shear)
		}
		g.SetScale(n, affine.Vec{X: scale.X, Y: scale.Y * cos})
	} else if c[boneScaleX].tracked {
		g.SetScale(n, scale)
	}
	if c[boneAlpha].tracked && a.scene != nil {
		a.scene.SetAlpha(n, c[boneAlpha].in(pose))
	}
}

func (a *Animator) dressBound(m member, number int32, pose []float32) {
	s, n := &m.crowd.rig.slots[number], m.part(int(number))
	if s.channels[slotOrder].tracked {
		a.graph.SetZ(n, s.channels[slotOrder].in(pose))
	}
	if len(s.images) > 0 && !m.slots()[number].pinned {
		a.show(m, number, s.pick(s.channels[slotShown].in(pose)))
	}
	if s.channels[slotAlpha].tracked && a.scene != nil {
		a.scene.SetAlpha(n, s.channels[slotAlpha].in(pose))
	}
	if s.channels[slotRed].tracked && a.scene != nil {
		a.scene.SetTint(n, s.tintIn(pose))
	}
}
