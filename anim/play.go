package anim

import (
	"math"
	"slices"
)

// play is one clip on one layer of a figure.
type play struct {
	clip, mask     int32 // clip is none for the fade of a layer that was stopped
	time           float32
	fade, fadeRate float32 // it has taken over at 1
	lap, laps      int32   // both 0 if it loops for ever
	layer          uint8

	additive bool
	fresh    bool // an event at exactly time has yet to fire
	ended    bool
}

// newest returns the play that a layer started last, or nil if there is none or it was stopped.
func (f *figure) newest(layer uint8) *play {
	for i := int(f.count) - 1; i >= 0; i-- {
		if p := &f.plays[i]; p.layer == layer {
			if p.clip == none {
				break
			}
			return p
		}
	}
	return nil
}

// superseded reports whether a newer play of the same layer follows.
func (f *figure) superseded(i int) bool {
	return i+1 < int(f.count) && f.plays[i+1].layer == f.plays[i].layer
}

// push has a play take over its layer.
func (f *figure) push(p play, seconds float32) {
	if p.fadeRate = 1 / seconds; seconds <= 0 || !finite(p.fadeRate) {
		p.fade, p.fadeRate = 1, 0
	}
	if f.count == maxPlays {
		f.makeRoom()
	}
	at := int(f.count)
	for ; at > 0 && f.plays[at-1].layer > p.layer; at-- {
		f.plays[at] = f.plays[at-1]
	}
	f.plays[at], f.count, f.stale = p, f.count+1, true
	f.dropFaded()
}

// makeRoom removes the play that shows least among those that are fading out.
func (f *figure) makeRoom() {
	faintest, least, unfaded := 0, float32(2), float32(1)
	for i := maxPlays - 1; i >= 0; i-- {
		share := f.plays[i].fade
		if !f.superseded(i) {
			unfaded = 1
		} else if share = float32(share * unfaded); share < least {
			faintest, least = i, share
		}
		unfaded -= share
	}
	if f.plays[faintest].fade == 1 {
		f.plays[faintest+1].fade = 1
	}
	f.count = uint8(len(slices.Delete(f.plays[:], faintest, faintest+1)))
}

// dropFaded removes the plays that no longer show.
func (f *figure) dropFaded() {
	kept := f.plays[:0]
	for _, p := range f.plays[:f.count] {
		for p.fade >= 1 && len(kept) > 0 && kept[len(kept)-1].layer == p.layer {
			kept = kept[:len(kept)-1]
		}
		if p.fade < 1 || p.clip != none {
			kept = append(kept, p)
		}
	}
	f.count = uint8(len(kept))
}

// divide splits a time into whole laps, rounded down, and the rest.
func divide(t, duration float32) (laps float64, rest float32) {
	whole, lap := float64(t), float64(duration)
	if whole >= lap && whole < 2*lap {
		return 1, t - duration
	}
	// Mod is exact, and so the same everywhere.
	left := math.Mod(whole, lap)
	if left < 0 {
		left += lap
	}
	return math.Round((whole - left) / lap), float32(left)
}

func (p *play) seek(duration, seconds float32) {
	p.time, p.lap, p.fresh, p.ended = 0, 0, true, false
	if duration == 0 || p.laps > 0 && seconds <= 0 {
		return
	}
	switch laps, rest := divide(seconds, duration); {
	case p.laps == 0:
		p.time = rest
	case laps < float64(p.laps):
		p.time, p.lap = rest, int32(laps)
	default:
		p.time, p.lap, p.ended, p.fresh = duration, p.laps-1, true, seconds <= float32(p.laps)*duration
	}
}

// mask is the part of a rig that a play is confined to.
type mask struct {
	tops     []string
	bones    []bool    // nil for all
	channels []float32 // 1 or 0
}

func (m *mask) has(bone int32) bool { return m.bones == nil || bone != none && m.bones[bone] }

// maskOf returns the number of the mask for some bones and all beneath them.
func (c *crowd) maskOf(tops []string) (int32, error) {
	if i := slices.IndexFunc(c.masks, func(m mask) bool { return slices.Equal(m.tops, tops) }); i >= 0 {
		return int32(i), nil
	}
	rig := c.rig
	m := mask{bones: make([]bool, len(rig.bones)), channels: make([]float32, len(rig.rest))}
	for _, name := range tops {
		number, err := rig.boneNames.find(name)
		if err != nil {
			return 0, err
		}
		m.tops, m.bones[number] = append(m.tops, rig.boneNames.list[number]), true
	}
	for _, number := range rig.parentsFirst {
		m.bones[number] = m.bones[number] || m.has(rig.bones[number].parent)
	}
	for i, owner := range rig.owners {
		if m.has(owner) {
			m.channels[i] = 1
		}
	}
	c.masks = append(c.masks, m)
	return int32(len(c.masks) - 1), nil
}
