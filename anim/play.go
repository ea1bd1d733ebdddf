package anim

import (
	"math"
	"math/bits"
	"slices"
)

// play is one clip on one layer of a figure.
type play struct {
	clip, mask     int32 // clip is none for the fade of a layer that was stopped
	time           float32
	fade, fadeRate float32 // it has taken over at 1
	lap, laps      int32   // both 0 if it loops for ever
	moved          float32 // how far time has gone in this step, for blending
	layer          uint8
	seat           uint8 // where its ways are kept

	additive bool
	fresh    bool // an event at exactly time has yet to fire
	ended    bool
}

// maxPlays is the most clips that one figure mixes.
const maxPlays = 8

// last returns the play that a layer started last, or nil.
func (m member) last(layer uint8) *play {
	plays := m.plays()
	for i := len(plays) - 1; i >= 0; i-- {
		if plays[i].layer == layer {
			return &plays[i]
		}
	}
	return nil
}

// newest is last, but nil if the layer was stopped.
func (m member) newest(layer uint8) *play {
	if p := m.last(layer); p != nil && p.clip != none {
		return p
	}
	return nil
}

// superseded reports whether a newer play of the same layer follows.
func superseded(plays []play, i int) bool {
	return i+1 < len(plays) && plays[i+1].layer == plays[i].layer
}

// alone reports whether a play needs nothing beneath it, at a layer's full weight.
func (p *play) alone() bool { return p.layer == 0 && p.mask == 0 && !p.additive }

// push has a play take over its layer. The figure may have to change its crowd for that.
func (a *Animator) push(m member, p play, seconds float32) member {
	if m.count == 0 {
		m.elapsed = 0
	}
	p.fadeRate = 1 / seconds
	if seconds <= 0 || !finite(p.fadeRate) {
		p.fade, p.fadeRate = 1, 0
		a.jump(m)
		m.count = uint8(len(slices.DeleteFunc(m.plays(), func(other play) bool { return other.layer == p.layer })))
	}
	if p.fade < 1 || !p.alone() {
		m = a.enlarge(m, full)
	}
	if m.count == maxPlays {
		m.makeRoom()
	}
	var seats uint8
	for _, other := range m.plays() {
		seats |= 1 << other.seat
	}
	p.seat = uint8(bits.TrailingZeros8(^seats))
	m.count++
	plays := m.plays()
	at := len(plays) - 1
	for ; at > 0 && plays[at-1].layer > p.layer; at-- {
		plays[at] = plays[at-1]
	}
	plays[at] = p
	if m.crowd.size != small {
		clear(m.waysOf(&p))
	}
	m.dropFaded()
	return m
}

// makeRoom removes the play that shows least among those that are fading out.
func (m member) makeRoom() {
	plays := m.plays()
	faintest, least, unfaded := 0, float32(2), float32(1)
	for i := maxPlays - 1; i >= 0; i-- {
		share := plays[i].fade
		if superseded(plays, i) {
			share = float32(share * unfaded)
			if share < least {
				faintest, least = i, share
			}
		} else {
			unfaded = 1
		}
		unfaded -= share
	}
	if plays[faintest].fade == 1 {
		plays[faintest+1].fade = 1
	}
	m.count = uint8(len(slices.Delete(plays, faintest, faintest+1)))
}

// dropFaded removes the plays that no longer show.
func (m member) dropFaded() {
	kept := m.plays()[:0]
	for _, p := range m.plays() {
		for p.fade >= 1 && len(kept) > 0 && kept[len(kept)-1].layer == p.layer {
			kept = kept[:len(kept)-1]
		}
		if p.fade < 1 || p.clip != none {
			kept = append(kept, p)
		}
	}
	m.count, m.stale, m.remixed = uint8(len(kept)), true, true
}

// timeBefore returns the play's time as it was some share of this step ago.
func (p *play) timeBefore(share, duration float32) float32 {
	t := p.time - float32(share*p.moved)
	switch {
	case t >= 0 && t <= duration:
	case p.laps == 1 || duration == 0:
		t = min(max(t, 0), duration)
	default:
		_, t = divide(t, duration)
	}
	return t
}

// divide splits a time into whole laps, rounded down, and the rest.
func divide(t, duration float32) (laps float64, rest float32) {
	whole, lap := float64(t), float64(duration)
	if whole >= lap && whole < 2*lap {
		return 1, t - duration
	}
	if whole < 0 && whole >= -lap {
		return -1, t + duration
	}
	// Mod is exact, and so the same everywhere.
	left := math.Mod(whole, lap)
	if left < 0 {
		left += lap
	}
	return math.Round((whole - left) / lap), float32(left)
}

func (p *play) seek(duration, seconds float32) {
	p.time, p.moved, p.lap, p.fresh, p.ended = 0, 0, 0, true, false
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
