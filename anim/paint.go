package anim

import (
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/posing"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// painter is the content of every figure whose slots have no nodes. It poses those that a camera
// sees, a batch at a time as their turn comes, and changes nothing that a game depends on.
type painter struct {
	*Animator
	back   float32  // the share of the step by which the picture is behind the clocks
	order  []spot   // of each node to come; its crowd is none if it is no figure
	next   int      // in order
	queued []*crowd // those whose drawings have a queue
	// These are as the emitter has them. Telling it of no change would cost it some work.
	transformed bool
	color       Color
	rewinder
}

// drawing is a crowd's share in a picture.
type drawing struct {
	queue  []cue   // in the order of drawing
	next   int     // in queue
	solver *solver // has the batch that next lies in
	outfit outfit
	holder holder // of the mesh or the inline figure that is being drawn
}

// cue is a figure that is about to be drawn.
type cue struct {
	index int32
	// If it plays one clip alone, these say which and where, so that a batch need not fetch the figure.
	clip int32
	time float32
}

// paint has the scene ask the animator for a figure's pictures, unless its slots' nodes show them.
func (a *Animator) paint(m member) {
	switch {
	case a.scene == nil || !m.hasOwnBounds():
	case m.slotted:
		a.scene.SetContent(m.node, render.Blank{})
	default:
		a.scene.SetContent(m.node, a.painter)
	}
}

// jump is for a change that the pictures show at once, between the steps too. It has the bones' nodes
// do the same, or a sword would trail behind its hand.
func (a *Animator) jump(m member) {
	if a.scene == nil || m.crowd.size != jointed || m.slotted {
		return
	}
	for _, bone := range m.bones() {
		if a.graph.Alive(bone.node) && a.graph.Parent(bone.node) == m.node {
			a.scene.Teleport(bone.node)
		}
	}
}

// Prepare sorts the figures into the queues of their crowds. They lie in another order than they are
// drawn in, so it goes over them in several short loops, whose cache misses overlap.
func (p *painter) Prepare(nodes []scenegraph.Node, blend float32) {
	p.clearQueues()
	p.back, p.next = 0, 0
	if p.inStep() {
		p.back = 1 - blend
	}
	p.order = grow.Scratch(p.order, len(nodes))
	order, places, crowds := p.order, p.places, p.crowds
	for i, n := range nodes {
		order[i] = spot{crowd: none}
		if index := n.Index(); uint(index) < uint(len(places)) && places[index].node == n {
			order[i] = places[index].spot
		}
	}
	for _, at := range order {
		if at.crowd == none {
			continue
		}
		if c := crowds[at.crowd]; c.inner == nil && len(c.drawing.queue) > 0 {
			c.drawing.queue = append(c.drawing.queue, cue{index: at.index, clip: none})
		} else {
			p.enqueue(c, at.index)
		}
	}
	for _, c := range p.queued {
		if c.size == small {
			c.fillCues(p.back)
		}
	}
}

func (c *crowd) fillCues(back float32) {
	queue, plays, clips := c.drawing.queue, c.plays, c.rig.clips
	for i := range queue {
		next := &queue[i]
		only := &plays[next.index]
		next.clip, next.time = only.clip, only.time-float32(back*only.moved)
		if only.clip != none && !(next.time >= 0 && next.time <= clips[only.clip].duration) {
			next.time = only.timeBefore(back, clips[only.clip].duration)
		}
	}
}

func (p *painter) clearQueues() {
	for _, c := range p.queued {
		c.drawing.queue, c.drawing.next = c.drawing.queue[:0], 0
	}
	clear(p.queued)
	p.queued = p.queued[:0]
}

func (p *painter) enqueue(c *crowd, index int32) {
	if len(c.drawing.queue) == 0 {
		p.queued = append(p.queued, c)
	}
	c.drawing.queue = append(c.drawing.queue, cue{index: index, clip: none})
	for nested := range c.member(int(index)).inlineFigures() {
		p.enqueue(nested.crowd, index)
	}
}

// Emit gives out the pictures of the next figure.
func (p *painter) Emit(_ scenegraph.Node, out *render.Emitter) {
	number := p.order[p.next].crowd
	p.next++
	p.color, p.transformed = plain, false
	if number != none {
		p.emit(p.crowds[number], nil, out)
	}
}

// holder is the slot in which an inline figure is drawn.
type holder struct {
	matrix affine.Matrix // to the space of the node
	color  Color
}

var plain = Color{white, 1}

func (c Color) times(d Color) Color {
	return Color{render.Tint{R: c.Tint.R * d.Tint.R, G: c.Tint.G * d.Tint.G, B: c.Tint.B * d.Tint.B}, c.Alpha * d.Alpha}
}

// emit gives out the pictures of the next figure in a crowd's queue.
func (p *painter) emit(c *crowd, within *holder, out *render.Emitter) {
	d := &c.drawing
	lane := d.next & (posing.Lanes - 1)
	if lane == 0 {
		p.poseBatch(c, out)
	}
	m, s, o := c.member(int(d.queue[d.next].index)), d.solver, &d.outfit
	d.next++
	o.update(m, s, lane, &p.mixer)
	for i := 0; within != nil && i < len(s.slots); i++ {
		s.slots[i].Under(lane, &within.matrix)
	}
	for i := range o.stretches {
		stretch := &o.stretches[i]
		color := stretch.color
		if within != nil {
			color = within.color.times(color)
		}
		if stretch.image.rig != nil {
			d.holder.color = color
			s.slots[stretch.first].CopyTo(&d.holder.matrix, lane)
			p.emit(c.inner[stretch.image.nestedNumber], &d.holder, out)
			continue
		}
		out.SetTexture(stretch.image.texture)
		out.SetBlendMode(stretch.mode)
		if color != p.color {
			p.color = color
			out.SetColor(color.Tint, color.Alpha)
		}
		if mesh := stretch.image.mesh; mesh != nil {
			s.slots[stretch.first].CopyTo(&d.holder.matrix, lane)
			points, _ := p.mixer.shape(p.rewind(m, p.back), mesh, c.rig.slots[stretch.first].bone, s, lane)
			out.SetTransform(d.holder.matrix)
			out.Triangles(mesh.triangles, points, stretch.image.region)
			p.transformed = true
			continue
		}
		if p.transformed {
			p.transformed = false
			out.SetTransform(affine.Identity())
		}
		stretch.pieces.Lanes.Lane = lane
		if within == nil && len(o.stretches) == 1 && len(o.swapped) == 0 && looksAlike(c) {
			p.emitAlike(c, &stretch.pieces, out)
		} else {
			out.Quads(&stretch.pieces)
		}
	}
}

// emitAlike gives out a figure's only stretch, also for the figures of its batch that come right after it.
func (p *painter) emitAlike(c *crowd, pieces *render.Pieces, out *render.Emitter) {
	coming, alike := p.order[p.next:], 0
	for alike < min(len(coming), posing.Lanes-1-pieces.Lanes.Lane) && coming[alike].crowd == c.number {
		alike++
	}
	more := out.QuadsAcross(pieces, alike)
	p.next, c.drawing.next = p.next+more, c.drawing.next+more
}

// poseBatch solves the next figures in a crowd's queue, at the time between the steps.
func (p *painter) poseBatch(c *crowd, out *render.Emitter) {
	d, k, rig := &c.drawing, p.kernel, c.rig
	if d.solver == nil {
		d.solver = newSolver(rig)
	}
	s, batch := d.solver, d.queue[d.next:min(d.next+posing.Lanes, len(d.queue))]
	for lane, next := range batch {
		if next.clip == none {
			p.mixer.mix(p.rewind(c.member(int(next.index)), p.back), s.pose(lane))
		} else if line := &rig.clips[next.clip]; line.times == nil || line.curves != nil || rig.dressed != nil {
			line.sample(k, s.pose(lane), rig.rest, next.time)
		} else {
			start, progress := line.segmentAt(next.time)
			s.segments.Set(lane, line.table, start, progress)
			continue
		}
		s.usePose(lane)
	}
	k.Figures = len(batch)
	s.solve(k)
	if c.size != jointed {
		return
	}
	s.compensate(k)
	for lane, next := range batch {
		if m := c.member(int(next.index)); slices.ContainsFunc(m.bones(), func(bone part) bool { return bone.moved }) {
			p.steer(m, s, lane, out)
		}
	}
}
