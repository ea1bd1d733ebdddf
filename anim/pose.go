package anim

import (
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/posing"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// settle brings all of a figure's state up to date with its plays, but for the nodes of its parts.
// It does the same for the figures inline in it.
func (a *Animator) settle(m member) {
	if rig := m.crowd.rig; m.stale {
		if rig.wide > 0 && m.crowd.size != small {
			a.rememberWays(m)
		}
		for _, slot := range rig.nesters {
			if m.remixed || rig.slots[slot].channels[slotShown].varies() {
				a.showNested(m, slot)
			}
		}
	}
	if m.remixed {
		a.fit(m)
	}
	m.stale, m.remixed = false, false
	for nested := range m.inlineFigures() {
		a.settle(nested)
	}
}

// poseStale settles the figures, and moves the nodes of their parts. Hosts come first, since they
// start and stop those nested in them.
func (a *Animator) poseStale() {
	a.dueBound = a.dueBound[:0]
	for _, c := range a.hostsFirst {
		switch c.size {
		case small:
			// One clip alone leaves nothing to settle.
		case full:
			a.settleFull(c)
		case jointed:
			a.poseJointed(c)
		}
	}
	// Two may share a node, and a saved game forgets the order of a crowd.
	slices.SortFunc(a.dueBound, func(x, y scenegraph.Node) int { return x.Index() - y.Index() })
	for _, n := range a.dueBound {
		a.poseBound(a.find("Advance", n))
	}
}

func (a *Animator) settleFull(c *crowd) {
	for i := len(c.figures) - 1; i >= 0; i-- {
		m := c.member(i)
		a.settle(m)
		if m.fitsSmall() {
			a.move(m, small)
		}
	}
}

func (a *Animator) poseJointed(c *crowd) {
	batch := make([]int, 0, posing.Lanes)
	for i := range c.figures {
		m := c.member(i)
		stale := m.stale
		a.settle(m)
		switch {
		case !stale:
		case m.bound:
			a.dueBound = append(a.dueBound, m.node)
		default:
			batch = append(batch, i)
		}
		if len(batch) == posing.Lanes || len(batch) > 0 && i == len(c.figures)-1 {
			a.pose(c, batch)
			batch = batch[:0]
		}
	}
}

// poseNow does for one figure, and those that have appeared in its slots, what Advance would.
func (a *Animator) poseNow(m member) {
	m.stale = true
	a.settle(m)
	switch {
	case m.crowd.size != jointed:
		return
	case m.bound:
		a.poseBound(m)
	default:
		a.pose(m.crowd, []int{m.index})
	}
	a.applyAimsOf(m)
	for _, slot := range m.crowd.rig.nesters {
		if nested, ok := a.nestedIn(m, slot); ok && nested.stale {
			a.poseNow(nested)
		}
	}
}

// solve solves a batch of figures in their crowd's solver, one in each lane.
func (a *Animator) solve(c *crowd, batch []int) *solver {
	s, k := c.solver(), a.kernel
	for lane, index := range batch {
		a.mixer.mix(c.member(index).stance(), s.pose(lane))
	}
	k.Figures = len(batch)
	s.solve(k)
	s.compensate(k)
	return s
}

// present solves a figure as it stands, in lane 0.
func (a *Animator) present(m member) *solver {
	s := a.solve(m.crowd, []int{m.index})
	if m.crowd.size == jointed {
		a.steer(m, s, 0, nil)
	}
	return s
}

// pose moves the nodes of a batch of spawned figures.
func (a *Animator) pose(c *crowd, batch []int) {
	s := a.solve(c, batch)
	for lane, index := range batch {
		m := c.member(index)
		if m.slotted {
			a.dress(m, s.pose(lane))
			a.writeSlots(m, lane)
		}
		a.writeBones(m, lane)
	}
}

func (a *Animator) writeBones(m member, lane int) {
	g, rig, s := a.graph, m.crowd.rig, m.crowd.solver()
	s.loosen(lane)
	for _, number := range rig.solved {
		n, parent := m.bone(number), m.bone(rig.bones[number].parent)
		if !g.Alive(n) {
			continue
		}
		// One that the program has moved elsewhere stays there.
		if now, wanted := g.Parent(n), a.hanger(m, s, number); now != wanted && (now == m.node || now == parent) {
			if !g.Alive(wanted) || g.Reparent(n, wanted) != nil {
				s.locals[number].Set(lane, s.frame(number).Get(lane))
			}
		}
	}
	a.write(m.bones(), s.locals, lane)
}

// writeSlots gives the slots' nodes their locals, and the meshes their points.
func (a *Animator) writeSlots(m member, lane int) {
	rig, s := m.crowd.rig, m.crowd.solver()
	for number, state := range m.slots() {
		if state.shown != rig.slots[number].shownAtRest {
			s.place(lane, int32(number), state.shown)
		}
	}
	a.write(m.parts(), s.slots, lane)
	a.reshape(m, lane)
}

func (a *Animator) write(parts []part, locals []posing.Matrices, lane int) {
	nodes, parts := store.Of(a.graph), parts[:len(locals)]
	var local affine.Matrix
	for i := range parts {
		if handle := store.Handle(parts[i].node); nodes.Alive(handle) {
			locals[i].CopyTo(&local, lane)
			nodes.SetLocal(handle.ID(), &local)
		}
		parts[i].moved = false
	}
}

// steer moves the bones in a lane to where their nodes are, with all that is on them and beneath them.
// With an emitter, the lane is posed between steps, and only the moved bones count, as that shows them.
func (a *Animator) steer(m member, s *solver, lane int, out *render.Emitter) {
	rig, some := s.rig, false
	s.loosen(lane)
	for _, number := range rig.parentsFirst {
		above, local, moved := rig.bones[number].parent, s.locals[number].Get(lane), false
		if s.loose[number] {
			above = none
		}
		if bone := m.bones()[number]; a.graph.Alive(bone.node) && (out == nil || bone.moved) {
			posed := local
			if out == nil {
				local = a.graph.Local(bone.node)
			} else {
				local = out.Local(bone.node)
			}
			moved = local != posed
			if a.graph.Parent(bone.node) == m.node {
				above = none
			}
		}
		s.steered[number] = moved || above != none && s.steered[above]
		if s.steered[number] {
			s.frame(number).SetProduct(lane, &s.frame(above).Matrices, &local)
			some = true
		}
	}
	for number := 0; some && number < len(rig.slots); number++ {
		if slot := &rig.slots[number]; slot.bone != none && s.steered[slot.bone] {
			s.place(lane, int32(number), slot.shownAtRest)
		}
	}
}

// FollowBones has a figure's slots, skins and bounds follow its bones' nodes. Call it after you
// have moved bones through the graph. The next pose overwrites them.
func (a *Animator) FollowBones(figure scenegraph.Node) { a.followBones(a.find("FollowBones", figure)) }

func (a *Animator) followBones(m member) {
	if m.bound || m.crowd.size != jointed {
		return
	}
	s := a.present(m)
	if m.slotted {
		a.writeSlots(m, 0)
	} else {
		for number := range m.bones() {
			bone := &m.bones()[number]
			bone.moved = a.graph.Alive(bone.node) && a.graph.Local(bone.node) != s.locals[number].Get(0)
		}
	}
	if m.hasOwnBounds() {
		a.widen(m, m.crowd.rig.boxIn(s, m.stance()))
	}
}

// noteMoved has the next followTweens see to a node that is a bone.
func (a *Animator) noteMoved(n scenegraph.Node) {
	if m, _, ok := a.boneOf(n); ok && (len(a.tweened) == 0 || a.tweened[len(a.tweened)-1] != m.node) {
		a.tweened = append(a.tweened, m.node)
	}
}

func (a *Animator) followTweens() {
	for _, n := range a.tweened {
		a.followBones(a.find("Advance", n))
	}
	a.tweened = a.tweened[:0]
}
