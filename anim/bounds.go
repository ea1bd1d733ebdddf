package anim

import (
	"math"
	"math/bits"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// reach is the boxes around a rig's pictures, in the figure's space.
type reach struct {
	alone   affine.Rect // at rest, or at any time of one clip
	blended affine.Rect // with any images, in any fade, and with any layers that are not additive
}

// hasOwnBounds is false if the figure has no node, or if that node's bounds and picture are the program's.
func (m member) hasOwnBounds() bool {
	return m.node != scenegraph.Node{} && !m.bound && !m.customBounds
}

// fit gives a figure the bounds that its plays and aims call for.
func (a *Animator) fit(m member) {
	if !m.hasOwnBounds() {
		return
	}
	rig, st := m.crowd.rig, m.stance()
	aimed := func(bone int32) bool { return a.turns(m.bone(bone)) }
	anyAimed := false
	for bone := int32(0); m.crowd.size == jointed && int(bone) < len(rig.bones); bone++ {
		anyAimed = anyAimed || aimed(bone)
	}
	box := rig.reach().alone
	switch {
	case anyAimed || st.additions() > 0:
		box = box.Union(a.surveyor.blended(st, aimed))
	case st.blends() || m.pins:
		box = rig.reach().blended
	}
	if m.crowd.size == jointed {
		a.widen(m, box)
	} else {
		a.setBounds(m.node, box)
	}
}

// widen is for a figure whose bones have nodes. Between steps those lag behind the plays and aims,
// so its bounds never shrink.
func (a *Animator) widen(m member, box affine.Rect) {
	if old, ok := a.graph.Bounds(m.node); ok {
		box = box.Union(old)
	}
	a.setBounds(m.node, box)
}

func (a *Animator) setBounds(n scenegraph.Node, box affine.Rect) {
	if old, ok := a.graph.Bounds(n); !ok || old != box {
		a.fitting = true
		a.graph.SetBounds(n, box)
		a.fitting = false
	}
}

// yieldBounds leaves a figure's node to a program that sets its bounds. Those need not hold the
// pictures, so the slots get nodes, which are culled by their own.
func (a *Animator) yieldBounds(n scenegraph.Node, box affine.Rect) {
	m, ok := a.lookUp(n)
	if !ok || a.fitting || !m.hasOwnBounds() {
		return
	}
	if old, ok := a.graph.Bounds(n); ok && old == box {
		return
	}
	m.customBounds = true
	a.withSlots(m)
	if a.scene == nil {
		return
	}
	if content := a.scene.Content(n); content == a.painter || content == (render.Blank{}) {
		a.scene.SetContent(n, nil)
	}
}

func (st *stance) additions() (count int) {
	for i := range st.plays {
		if st.plays[i].additive && st.plays[i].layer > 0 {
			count++
		}
	}
	return count
}

// patch is the points of an image that one bone carries.
type patch struct {
	bone int32
	box  affine.Rect
}

// cover is how an image's box follows from the places of the bones.
type cover struct {
	patches []patch
	// sums holds the sum of each vertex's weights, and sizes is the largest sum without their signs.
	sums  span
	sizes float32
}

func (m *mesh) findCover() (c cover) {
	sums, sizes, places := make([]float32, m.vertices), make([]float32, m.vertices), map[int32]int{}
	for i, w := range m.weights {
		if _, known := places[w.bone]; !known {
			places[w.bone], c.patches = len(c.patches), append(c.patches, patch{w.bone, noBounds})
		}
		box := &c.patches[places[w.bone]].box
		*box = box.Union(pointBox(affine.Vec{X: m.points[2*i], Y: m.points[2*i+1]}))
		sums[w.vertex] += w.weight
		sizes[w.vertex] += max(w.weight, -w.weight)
	}
	c.sums = span{sums[0], sums[0]}
	for vertex, sum := range sums {
		c.sums, c.sizes = c.sums.union(span{sum, sum}), max(c.sizes, sizes[vertex])
	}
	return c
}

// boxAround returns a box around the rig's images, given which a slot may show and where a point
// on a bone may lie. The meshes may be deformed by so many clips at once.
func (r *Rig) boxAround(deforms int, shows func(*slot) span, where func(bone int32, point affine.Vec) affine.Rect) affine.Rect {
	all := noBounds
	for number := range r.slots {
		s := &r.slots[number]
		indices := shows(s)
		for shown := range s.images {
			if indices.least < float32(shown+1) && indices.most >= float32(shown) {
				all = all.Union(s.images[shown].boxAround(s.bone, float32(deforms), where))
			}
		}
	}
	if all.Empty() {
		return noBounds
	}
	// The solver rounds, and so do the spans.
	const share, huge = 1.0 / 1024, 1e18
	margin := float32(max(-all.Min.X, -all.Min.Y, all.Max.X, all.Max.Y) * share)
	all = sumOf(all, boxOf(span{-margin, margin}, span{-margin, margin}))
	return all.Intersect(boxOf(span{-huge, huge}, span{-huge, huge}))
}

func (i *image) boxAround(bone int32, deforms float32, where func(bone int32, point affine.Vec) affine.Rect) affine.Rect {
	all, own, offsets := noBounds, i.bounds, affine.Rect{}
	add := func(bone int32, box affine.Rect, transform affine.Matrix) {
		for _, corner := range corners(sumOf(box, offsets)) {
			all = all.Union(where(bone, transform.Apply(corner)))
		}
	}
	if i.rig != nil {
		own = i.rig.reach().blended
	} else if i.mesh != nil {
		offsets = affine.Rect{Min: i.mesh.offsets.Min.Mul(deforms), Max: i.mesh.offsets.Max.Mul(deforms)}
	}
	if !i.skinned() {
		if !own.Empty() {
			add(bone, own, i.transform)
		}
		return all
	}
	c := &i.mesh.cover
	for _, p := range c.patches {
		add(p.bone, p.box, affine.Identity())
	}
	weighted := func(middle, size float32) span {
		half := float32(float32(size/2) * c.sizes)
		return c.sums.times(span{middle, middle}).plus(span{-half, half})
	}
	return boxOf(weighted(all.Center().X, all.Size().X), weighted(all.Center().Y, all.Size().Y))
}

func anyImage(s *slot) span { return span{0, float32(len(s.images))} }

// boxIn returns a box around every image of the rig, with the bones as in lane 0.
func (r *Rig) boxIn(s *solver, st *stance) affine.Rect {
	return r.boxAround(1+st.additions(), anyImage, func(bone int32, point affine.Vec) affine.Rect { return pointBox(s.frame(bone).Get(0).Apply(point)) })
}

// surveyor finds a box around all the poses whose channels lie in some spans.
type surveyor struct {
	spans   []span      // by channel of a pose
	sampled affine.Rect // around the poses at some moments
	ranges  []rangeSet  // the figure's, and then by bone
}

// rangeSet holds every frame that a bone may have.
type rangeSet struct {
	linear  linearSet
	heading sector // the directions of the x axis
	origin  affine.Rect
	aimed   bool // it, or a bone above it
}

func (s *rangeSet) box(point affine.Vec) affine.Rect { return sumOf(s.origin, s.linear.box(point)) }

func notAimed(int32) bool { return false }

func (r *Rig) findReach() reach {
	const budget, mostCuts = 1 << 17, 8
	var v surveyor
	blended := v.blended(&stance{rig: r}, notAimed)
	parts := len(r.bones) + 1
	for i := range r.slots {
		parts += len(r.slots[i].images)
	}
	cuts := min(bits.Len(uint(budget/parts/max(len(r.clips), 1)))-1, mostCuts)
	if cuts < 0 {
		return reach{blended, blended}
	}
	v.sampled = v.during(r, &timeline{}, span{})
	alone := v.sampled
	for i := range r.clips {
		line := &r.clips[i]
		alone = alone.Union(v.refined(r, line, span{0, line.duration}, cuts)).Union(v.during(r, line, span{line.duration, line.duration}))
	}
	return reach{alone.Intersect(blended), blended}
}

// refined returns a box around a clip's poses during some time. The shorter that is, the less the
// spans overstate, so it halves the time while the box reaches well past the poses that it has sampled.
func (v *surveyor) refined(r *Rig, line *timeline, times span, cuts int) affine.Rect {
	const tolerance = 0.04
	box, margin := v.during(r, line, times), v.sampled.Size().Mul(tolerance)
	if allowed := sumOf(v.sampled, affine.Rect{Min: margin.Mul(-1), Max: margin}); cuts == 0 || allowed.Union(box) == allowed {
		return box
	}
	middle := float32(times.least/2) + float32(times.most/2)
	// A cut at a key keeps the two sides of a jump apart.
	if first, last := segmentAt(line.times, times.least), segmentAt(line.times, times.most); first < last && line.times[(first+last+1)/2] < times.most {
		middle = line.times[(first+last+1)/2]
	}
	v.sampled = v.sampled.Union(v.during(r, line, span{middle, middle}))
	return v.refined(r, line, span{times.least, middle}, cuts-1).Union(v.refined(r, line, span{middle, times.most}, cuts-1))
}

func (v *surveyor) during(r *Rig, line *timeline, times span) affine.Rect {
	v.setToRest(r)
	line.survey(v.spans, times)
	return v.box(r, 1, func(s *slot) span { return v.in(&s.channels[slotShown]) }, notAimed)
}

func (v *surveyor) setToRest(r *Rig) {
	v.spans = grow.Scratch(v.spans, len(r.rest))
	for i := range v.spans {
		v.spans[i] = span{r.rest[i], r.rest[i]}
	}
}

// survey sets the spans of the channels that the clip moves to what they come to from one time until just
// before another, or at one moment.
func (l *timeline) survey(spans []span, during span) {
	width := len(l.tracked)
	for i, first := segmentAt(l.times, during.least), true; l.times != nil && (first || l.times[i] < during.most); i, first = i+1, false {
		start, seconds := l.times[i], l.times[i+1]-l.times[i]
		shares := span{max((during.least-start)/seconds, 0), min((during.most-start)/seconds, 1)}
		for j, from := range l.table[2*i*width:][:width] {
			change := l.table[(2*i+1)*width+j]
			values := shares.times(span{change, change}).plus(span{from, from})
			if !first {
				values = values.union(spans[j])
			}
			spans[j] = values
		}
	}
	for i := range l.curves {
		for j, c := range l.curves[i].channels {
			if c.at != none {
				spans[c.at] = l.curves[i].spans[j]
			}
		}
	}
}

// blended returns the box for any blend of the rig's clips, with the additive plays of a stance on top.
func (v *surveyor) blended(st *stance, aimed func(bone int32) bool) affine.Rect {
	r := st.rig
	v.setToRest(r)
	for number := range r.bones {
		for _, c := range r.bones[number].channels[:boneAlpha] {
			if c.at == none {
				continue
			}
			v.spans[c.at] = c.span
			for i := range st.plays {
				if p := &st.plays[i]; p.additive && p.layer > 0 && r.clips[p.clip].tracked[c.at] != 0 {
					v.spans[c.at] = v.spans[c.at].plus(c.plus(span{-c.rest, -c.rest}))
				}
			}
		}
	}
	for i := range r.wide {
		v.spans[i] = span{-math.Pi, math.Pi}
	}
	return v.box(r, 1+st.additions(), anyImage, aimed)
}

func (v *surveyor) box(r *Rig, deforms int, shows func(*slot) span, aimed func(bone int32) bool) affine.Rect {
	v.ranges = grow.Scratch(v.ranges, 1+len(r.bones))
	v.ranges[0] = rangeSet{linear: unchanged, heading: unchanged.p}
	for _, number := range r.parentsFirst {
		v.ranges[number+1] = v.place(&r.bones[number], aimed(number))
	}
	return r.boxAround(deforms, shows, func(bone int32, point affine.Vec) affine.Rect { return v.ranges[bone+1].box(point) })
}

func (v *surveyor) in(c *channel) span {
	if c.at == none {
		return c.span
	}
	return v.spans[c.at]
}

// place follows the solver, with sets in place of numbers.
func (v *surveyor) place(b *bone, aimed bool) rangeSet {
	in := func(number int) span { return v.in(&b.channels[number]) }
	parent := &v.ranges[b.parent+1]
	own := rangeSet{origin: boxOf(in(boneX), in(boneY)), aimed: aimed || parent.aimed}
	if b.ignores&IgnorePosition == 0 {
		places := noBounds
		for _, corner := range corners(own.origin) {
			places = places.Union(parent.box(corner))
			if own.origin.Min == own.origin.Max {
				break
			}
		}
		own.origin = places
	}
	local := linearSetOf(in(boneRotation), in(boneSkew), in(boneScaleX), in(boneScaleY))
	var heading sector // if it is known better than the linear part tells
	switch ignores := b.ignores & (IgnoreRotation | IgnoreScale); {
	case ignores == IgnoreRotation|IgnoreScale:
		own.linear = local
	case ignores == IgnoreScale && parent.linear.keepsSides():
		own.linear = linearSet{p: parent.heading}.times(local)
		if in(boneScaleX).least > 0 {
			heading = parent.heading.times(arc(in(boneRotation)))
		}
	case ignores == IgnoreScale:
		own.linear = local.spun()
	case ignores == IgnoreRotation || aimed:
		own.linear = linearSet{p: disc(float32(parent.linear.stretch() * local.stretch()))}
	default:
		own.linear = parent.linear.times(local)
	}
	if b.constrained() || own.aimed && b.solved() {
		own.linear, heading = own.linear.spun(), sector{}
	}
	own.heading = heading
	if heading == (sector{}) {
		own.heading = own.linear.heading()
	}
	return own
}
