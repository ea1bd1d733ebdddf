package anim

import (
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/posing"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/scenegraph"
)

// poseStale gives a result that does not depend on the order of the figures, which a saved game
// forgets. So it decides which are drawn before any of them shows or hides a nested one.
func (a *Animator) poseStale() {
	a.dueBound = a.dueBound[:0]
	for a.revealed = true; a.revealed; {
		a.revealed = false
		for _, c := range a.hostsFirst {
			a.findDue(c)
		}
		for _, c := range a.hostsFirst {
			for batch := range slices.Chunk(c.due, posing.Lanes) {
				a.pose(c, batch)
			}
		}
	}
	slices.SortFunc(a.dueBound, func(x, y scenegraph.Node) int { return x.Index() - y.Index() })
	for _, n := range a.dueBound {
		a.poseBound(a.find("Advance", n))
	}
}

func (a *Animator) findDue(c *crowd) {
	c.due = c.due[:0]
	for i := range c.figures {
		switch f := &c.figures[i]; {
		case !f.stale:
		case f.bound:
			// Its nodes may lie anywhere, so it does not matter whether its own is drawn.
			f.stale, a.dueBound = false, append(a.dueBound, f.node)
		case a.graph.Drawn(f.node):
			c.due = append(c.due, i)
		}
	}
}

// poseNow poses one figure, drawn or not, and those that have appeared in its slots.
func (a *Animator) poseNow(m member) {
	if m.bound {
		m.stale = false
		a.poseBound(m)
		return
	}
	a.pose(m.crowd, []int{m.index})
	for _, image := range m.crowd.rig.nested {
		if nested, ok := a.shownFigure(m, image); ok && nested.stale {
			a.poseNow(nested)
		}
	}
}

// pose poses a batch of spawned figures, one in each lane.
func (a *Animator) pose(c *crowd, batch []int) {
	s, k := c.solver, a.kernel
	for lane, index := range batch {
		m, pose := c.member(index), s.pose(lane)
		if a.mix(m, pose); c.rig.dressed != nil {
			a.dress(m, pose)
		}
		m.stale = false
	}
	k.Figures = len(batch)
	s.solve(k)
	a.write(c, batch, len(s.locals.Parts))
}

// write gives the first parts of a batch's figures their locals, and the meshes their points.
func (a *Animator) write(c *crowd, batch []int, parts int) {
	for lane, index := range batch {
		if m := c.member(index); m.swapped {
			m.placeSwapped(lane)
		}
	}
	a.kernel.Spread(&c.solver.locals)
	for lane, index := range batch {
		m := c.member(index)
		if a.poser.SetLocals(a.kernel, store.Handle(m.node), m.parts()[:parts], &c.solver.locals, lane); c.rig.shaped != nil {
			a.reshape(m, lane)
		}
	}
}

// placeSwapped corrects the slots that the solver has placed for their images at rest.
func (m member) placeSwapped(lane int) {
	rig, s := m.crowd.rig, m.crowd.solver
	m.swapped = false
	for i, state := range m.slots() {
		if slot := &rig.slots[i]; state.shown != slot.shownAtRest {
			bone, local := slot.placement(state.shown)
			s.locals.Parts[i].Set(lane, s.frame(bone).Get(lane).Mul(local))
			m.swapped = true
		}
	}
}

// FollowBones moves a figure's slots and skins to where its bones' nodes now are. Call it after
// you have moved bones through the graph. The next pose overwrites both.
func (a *Animator) FollowBones(figure scenegraph.Node) {
	if m := a.find("FollowBones", figure); !m.bound {
		a.followBones(m)
	}
}

func (a *Animator) followBones(m member) {
	rig, s, k := m.crowd.rig, m.crowd.solver, a.kernel
	for _, number := range rig.parentsFirst {
		b, local := &rig.bones[number], affine.Identity()
		if n := m.part(rig.bonePart(number)); a.graph.Alive(n) {
			local = a.graph.Local(n)
		}
		if !b.loose {
			local = s.frame(b.parent).Get(0).Mul(local)
		}
		s.frame(number).Set(0, local)
	}
	k.Figures = 1
	k.Compose(s.slots)
	a.write(m.crowd, []int{m.index}, len(rig.slots))
}
