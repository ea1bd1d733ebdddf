package anim

import "github.com/downhill/downhill/internal/engine/posing"

// whole reports whether a play's sample is the layer's whole result, whatever lies beneath.
func (f *figure) whole(p *play) bool {
	return p.layer == 0 && p.clip != none && p.mask == 0 && !p.additive && f.layers[0].weight == 1
}

// mix sets pose to what a figure's layers come to.
func (a *Animator) mix(m member, pose []float32) {
	rig, s := m.crowd.rig, m.crowd.solver
	plays := m.plays[:m.count]
	if len(plays) > 0 && plays[0].fade >= 1 && m.whole(&plays[0]) {
		rig.clips[plays[0].clip].sample(a.kernel, pose, rig.rest, plays[0].time)
		plays = plays[1:]
	} else {
		copy(pose, rig.rest)
	}
	beneath, layer := rig.rest, uint8(0)
	for i := range plays {
		p := &plays[i]
		if p.layer != layer {
			beneath, layer = s.beneath, p.layer
			copy(beneath, pose)
		}
		switch {
		case p.fade >= 1:
			// It is the first of its layer, so pose still holds what lies beneath.
			a.overlay(m, p, pose)
			continue
		case m.whole(p):
			rig.clips[p.clip].sample(a.kernel, s.result, rig.rest, p.time)
		default:
			copy(s.result, beneath)
			a.overlay(m, p, s.result)
		}
		a.blend(rig, pose, s.result, &posing.Blend{Tracked: rig.ones, Mask: rig.ones, Period: rig.period, Weight: p.fade})
	}
}

// overlay applies one play, at the weight of its layer, to the pose of the layers beneath.
func (a *Animator) overlay(m member, p *play, pose []float32) {
	rig, sample, weight := m.crowd.rig, m.crowd.solver.sample, m.layers[p.layer].weight
	if p.clip == none || weight == 0 {
		return
	}
	line := &rig.clips[p.clip]
	line.sample(a.kernel, sample, rig.rest, p.time)
	how := posing.Blend{Tracked: line.tracked, Mask: m.crowd.masks[p.mask].channels, Period: rig.period, Weight: weight}
	if p.additive {
		a.kernel.AddScaled(sample, rig.rest[:rig.colorEnd], -1)
		a.kernel.AddScaled(sample, pose[:rig.colorEnd], 1)
		how.Period = m.crowd.solver.zeros
	}
	a.blend(rig, pose, sample, &how)
}

// blend moves pose toward another. What changes in steps does so half way.
func (a *Animator) blend(rig *Rig, pose, toward []float32, how *posing.Blend) {
	a.kernel.Mix(pose[:rig.colorEnd], toward, how)
	for i := rig.colorEnd; i < len(pose) && how.Weight >= 0.5; i++ {
		if how.Tracked[i] != 0 && how.Mask[i] != 0 {
			pose[i] = toward[i]
		}
	}
}

// deformShares finds how much of each play's offsets a mesh on a bone gets, and reports whether
// any has some. Offsets are zero at rest and are no angles, so all that mix does comes to a
// weighted sum.
func (m member) deformShares(shares *[maxPlays]float32, mesh, bone int32) (some bool) {
	// From the top down, left is what the layers above leave, and unfaded what the newer plays
	// of this layer leave of that.
	left, unfaded, layer := float32(1), float32(1), uint8(Layers)
	for i := int(m.count) - 1; i >= 0; i-- {
		p := &m.plays[i]
		if p.layer != layer {
			unfaded, layer = left, p.layer
		}
		share := float32(unfaded * p.fade)
		if unfaded -= share; p.clip == none {
			continue
		}
		if deforms := m.crowd.rig.clips[p.clip].deforms; deforms != nil && deforms[mesh] != nil && m.crowd.masks[p.mask].has(bone) {
			if shares[i], some = float32(share*m.layers[layer].weight), true; !p.additive {
				left -= shares[i]
			}
		}
	}
	return some
}
