package anim

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/posing"
)

// stance is all that a figure's pose follows from.
type stance struct {
	rig    *Rig
	plays  []play
	layers *[Layers]layerState
	// ways has two numbers for each seat and wide angle: how far the play's fade, and its layer's
	// weight, last had to turn. Each goes on the same way round, where the shorter one would flip.
	ways     []float32
	remember bool // mixing updates the ways
}

// set makes st a figure's, and returns it. It works in place, since copying a struct that was just
// written stalls the processor.
func (st *stance) set(m member) *stance {
	st.rig, st.plays, st.layers, st.ways, st.remember = m.crowd.rig, m.plays(), m.layers(), m.ways(), false
	return st
}

func (m member) stance() *stance { return new(stance).set(m) }

// waysOf returns those of a play's fade, and then those of its weight.
func (m member) waysOf(p *play) []float32 {
	return entriesOf(m.ways(), int(p.seat), 2*m.crowd.rig.wide)
}

// waysAt returns the ways of one wide angle, or 0 for those that no longer count.
func (m member) waysAt(p *play, at int) (fade, weight float32) {
	if w := m.layers()[p.layer].weight; w > 0 && w < 1 {
		weight = m.waysOf(p)[m.crowd.rig.wide+at]
	}
	if p.fade < 1 {
		fade = m.waysOf(p)[at]
	}
	return fade, weight
}

// rewinder is the memory for a stance between two steps.
type rewinder struct {
	stance stance
	plays  [maxPlays]play
}

// rewind returns a figure's stance as it was some share of this step ago.
func (r *rewinder) rewind(m member, share float32) *stance {
	st := r.stance.set(m)
	if share == 0 {
		return st
	}
	for i := range st.plays {
		p, earlier := &st.plays[i], &r.plays[i]
		*earlier = *p
		if p.clip != none {
			earlier.time = p.timeBefore(share, st.rig.clips[p.clip].duration)
		}
		if p.fade < 1 {
			earlier.fade = max(p.fade-float32(float32(share*m.elapsed)*p.fadeRate), 0)
		}
	}
	st.plays = r.plays[:len(st.plays)]
	return st
}

// whole reports whether a play's sample is the layer's whole result, whatever lies beneath.
func (st *stance) whole(p *play) bool { return p.alone() && p.clip != none && st.layers[0].weight == 1 }

// blends reports whether the pose is anything but the rest or one clip's.
func (st *stance) blends() bool {
	return len(st.plays) > 1 || len(st.plays) == 1 && !(st.plays[0].fade >= 1 && st.whole(&st.plays[0]))
}

// mixer is the memory for mixing one figure's pose, and shaping its meshes.
type mixer struct {
	kernel                  posing.Kernel
	beneath, result, sample []float32
	alphas                  []float32 // by bone
	points                  []float32
	vertices                []affine.Vec
}

// mix sets pose to what a figure's layers come to.
func (x *mixer) mix(st *stance, pose []float32) {
	rig, plays := st.rig, st.plays
	if len(plays) > 0 && plays[0].fade >= 1 && st.whole(&plays[0]) {
		rig.clips[plays[0].clip].sample(x.kernel, pose, rig.rest, plays[0].time)
		plays = plays[1:]
	} else {
		copy(pose, rig.rest)
	}
	if len(plays) == 0 {
		return
	}
	x.beneath, x.result, x.sample = grow.Scratch(x.beneath, len(pose)), grow.Scratch(x.result, len(pose)), grow.Scratch(x.sample, len(pose))
	beneath, layer := rig.rest, uint8(0)
	for i := range plays {
		p := &plays[i]
		if p.layer != layer {
			beneath, layer = x.beneath, p.layer
			copy(beneath, pose)
		}
		switch {
		case p.fade >= 1:
			// It is the first of its layer, so pose still holds what lies beneath.
			x.overlay(st, p, pose)
			continue
		case st.whole(p):
			rig.clips[p.clip].sample(x.kernel, x.result, rig.rest, p.time)
		default:
			copy(x.result, beneath)
			x.overlay(st, p, x.result)
		}
		st.unwrap(x.result, pose, 2*int(p.seat))
		x.blend(rig, pose, x.result, &posing.Blend{Tracked: rig.ones, Mask: rig.ones, Weight: p.fade})
	}
}

// overlay applies one play, at the weight of its layer, to the pose of the layers beneath.
func (x *mixer) overlay(st *stance, p *play, pose []float32) {
	rig, weight := st.rig, st.layers[p.layer].weight
	if p.clip == none || weight == 0 {
		return
	}
	line := &rig.clips[p.clip]
	line.sample(x.kernel, x.sample, rig.rest, p.time)
	if p.additive {
		x.kernel.AddScaled(x.sample, rig.rest[:rig.colorEnd], -1)
		x.kernel.AddScaled(x.sample, pose[:rig.colorEnd], 1)
	} else if weight < 1 {
		st.unwrap(x.sample, pose, 2*int(p.seat)+1)
	}
	x.blend(rig, pose, x.sample, &posing.Blend{Tracked: line.tracked, Mask: rig.mask(p.mask).channels, Weight: weight})
}

// unwrap adds whole turns to the wide angles of toward, so that the way there is nearest to the last.
func (st *stance) unwrap(toward, from []float32, row int) {
	const turn = 2 * math.Pi
	ways := entriesOf(st.ways, row, st.rig.wide)
	for i, last := range ways {
		if off := toward[i] - from[i] - last; off > math.Pi || off < -math.Pi {
			toward[i] -= float32(float32(math.RoundToEven(float64(off)/turn)) * turn)
		}
		if way := toward[i] - from[i]; st.remember && finite(way) {
			ways[i] = way
		}
	}
}

// rememberWays is all that a fade needs in a step.
func (a *Animator) rememberWays(m member) {
	st := m.stance()
	needed := false
	for i := range st.plays {
		p := &st.plays[i]
		if weight := st.layers[p.layer].weight; weight > 0 && weight < 1 {
			needed = true
		} else {
			clear(m.waysOf(p)[st.rig.wide:])
		}
		needed = needed || p.fade < 1
	}
	if needed {
		st.remember = true
		a.mixer.mix(st, m.crowd.solver().pose(0))
	}
}

// blend moves pose toward another. What changes in steps does so half way.
func (x *mixer) blend(rig *Rig, pose, toward []float32, how *posing.Blend) {
	x.kernel.Mix(pose[:rig.colorEnd], toward, how)
	for i := rig.colorEnd; i < len(pose) && how.Weight >= 0.5; i++ {
		if how.Tracked[i] != 0 && how.Mask[i] != 0 {
			pose[i] = toward[i]
		}
	}
}

// shown returns the image that mix would give a slot, without mixing the rest.
func (st *stance) shown(number int32) int32 {
	s := &st.rig.slots[number]
	value := s.channels[slotShown].rest
	beneath, layer := value, uint8(0)
	for i := range st.plays {
		p := &st.plays[i]
		if p.layer != layer {
			beneath, layer = value, p.layer
		}
		if p.fade < 0.5 {
			continue
		}
		value = beneath
		if p.clip == none || st.layers[layer].weight < 0.5 || !st.rig.mask(p.mask).has(s.bone) {
			continue
		}
		if c := st.rig.clips[p.clip].showing(number); c != nil {
			value = c.values[segmentAt(c.times, p.time)][0]
		}
	}
	return s.pick(value)
}

// deformShares finds how much of each play's offsets a mesh on a bone gets, and reports whether
// any has some. Offsets are zero at rest and are no angles, so all that mix does comes to a
// weighted sum.
func (st *stance) deformShares(shares *[maxPlays]float32, mesh, bone int32) (some bool) {
	// From the top down, left is what the layers above leave, and unfaded what the newer plays
	// of this layer leave of that.
	left, unfaded, layer := float32(1), float32(1), uint8(Layers)
	for i := len(st.plays) - 1; i >= 0; i-- {
		p := &st.plays[i]
		if p.layer != layer {
			unfaded, layer = left, p.layer
		}
		share := float32(unfaded * p.fade)
		unfaded -= share
		if p.clip == none {
			continue
		}
		if deforms := st.rig.clips[p.clip].deforms; deforms != nil && deforms[mesh] != nil && st.rig.mask(p.mask).has(bone) {
			shares[i], some = float32(share*st.layers[layer].weight), true
			if !p.additive {
				left -= shares[i]
			}
		}
	}
	return some
}

// colorOf returns a slot's colour in a pose, which must be the one that fade saw last.
func (x *mixer) colorOf(rig *Rig, s *slot, pose []float32) Color {
	color := Color{s.tintIn(pose), s.channels[slotAlpha].in(pose)}
	if rig.fades && s.bone != none {
		color.Alpha *= x.alphas[s.bone]
	}
	return color
}

// fade multiplies the alphas of a pose's bones down the tree.
func (x *mixer) fade(rig *Rig, pose []float32) {
	if !rig.fades {
		return
	}
	x.alphas = grow.Scratch(x.alphas, len(rig.bones))
	for _, number := range rig.parentsFirst {
		b := &rig.bones[number]
		x.alphas[number] = b.channels[boneAlpha].in(pose)
		if b.parent != none {
			x.alphas[number] *= x.alphas[b.parent]
		}
	}
}
