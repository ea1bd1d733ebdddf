package kernel

import (
	"math"
	"math/bits"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/trig"
	"github.com/downhill/downhill/internal/slot"
)

// A whole turn, and its reciprocal, as a blend takes them.
const (
	FullTurn    float32 = 2 * math.Pi
	PerFullTurn float32 = 1 / (2 * math.Pi)
)

// BlendJob is one tile on its way from one place to another.
type BlendJob struct {
	Between, From, To  *Matrices
	FromPoses, ToPoses *Poses
	T                  float32
}

var noPoses Poses

func (c *Columns) posesOf(tile int) *Poses {
	if c.Poses == nil {
		return &noPoses
	}
	return &c.Poses[tile]
}

// Blend stores in between a tile of to's Local as it shows at t on the way from a tile of from,
// and returns those of the lanes that are on a way. The locals of both must be fresh. The result
// holds positions, as Local does, and goes with to's pivots.
func (k Kernel) Blend(between *Matrices, from *Columns, fromTile int, to *Columns, tile int, lanes uint16, t float32) (moved uint16) {
	job := BlendJob{between, &from.Local[fromTile], &to.Local[tile], from.posesOf(fromTile), to.posesOf(tile), t}
	moved, turned, single := k.blendOrdinary(&job)
	was, is := from.FlagsOf(fromTile), to.FlagsOf(tile)
	single |= turned &^ (was.With(Posed) & is.With(Posed))
	if was.Any(jumpFlags) || is.Any(jumpFlags) {
		single |= was.With(OwnLinear) ^ is.With(OwnLinear) | was.With(OwnOffset) ^ is.With(OwnOffset) | was.With(Detached) ^ is.With(Detached)
	}
	first, fromFirst := slot.Slot(tile*Lanes), slot.Slot(fromTile*Lanes)
	if was.Any(Pivoted) || is.Any(Pivoted) {
		for rest := (was.With(Pivoted) | is.With(Pivoted)) &^ single; rest != 0; rest &= rest - 1 {
			if lane := slot.Slot(bits.TrailingZeros16(rest)); from.Pivot(fromFirst+lane) != to.Pivot(first+lane) {
				single |= 1 << lane
			}
		}
	}
	moved &= lanes &^ single
	for single &= lanes; single != 0; single &= single - 1 {
		if lane := slot.Slot(bits.TrailingZeros16(single)); job.blendLane(from, fromFirst+lane, to, first+lane) {
			moved |= 1 << lane
		}
	}
	return moved
}

// blendNone leaves every lane to blendLane.
func (*BlendJob) blendNone() (moved, turned, unblended uint16) { return 0, 0, 1<<Lanes - 1 }

// A node jumps if one of these changes: what comes back from a pool must not fly in from
// where it was put away.
const jumpFlags = OwnLinear | OwnOffset | Detached

// blendLane says what every kernel computes, and reports whether the node is on a way.
func (job *BlendJob) blendLane(from *Columns, start slot.Slot, to *Columns, at slot.Slot) bool {
	was, is, m := job.From.lane(int(at)), job.To.lane(int(at)), job.Between.lane(int(at))
	stay := func() { m.A, m.B, m.C, m.D, m.TX, m.TY = is.A, is.B, is.C, is.D, is.TX, is.TY }
	stay()
	x, y := was.TX, was.TY
	if pivot := to.Pivot(at); pivot != from.Pivot(start) {
		var local affine.Matrix
		from.ReadLocal(&local, start)
		x, y = Apply(&local, pivot.X, pivot.Y)
	}
	turned := was.A != is.A || was.B != is.B || was.C != is.C || was.D != is.D
	if !turned && x == is.TX && y == is.TY || (from.Flags[start]^to.Flags[at])&jumpFlags != 0 {
		return false
	}
	m.TX, m.TY = lerp(x, is.TX, job.T), lerp(y, is.TY, job.T)
	if turned {
		blendLinear(m, from.linearPose(start), to.linearPose(at), from.Flags[start]&to.Flags[at]&Posed != 0, job.T)
	}
	// A node that has recovered from a NaN shows at once.
	if sum := m.A + m.B + m.C + m.D + m.TX + m.TY; sum-sum != 0 {
		stay()
	}
	return true
}

// linearPose is the part of a pose that makes A, B, C and D.
type linearPose struct{ rotation, scaleX, scaleY, skew float32 }

func (c *Columns) linearPose(at slot.Slot) linearPose {
	tile, lane := Locate(at)
	if c.Flags[at]&Posed != 0 {
		p := &c.Poses[tile]
		return linearPose{p.Rotation[lane], p.ScaleX[lane], p.ScaleY[lane], p.Skew[lane]}
	}
	var m affine.Matrix
	c.Local[tile].CopyTo(&m, lane)
	p := m.Pose()
	return linearPose{p.Rotation, p.Scale.X, p.Scale.Y, p.Skew}
}

// blendLinear turns the shorter way, and leaves m as it is if a scale changes its sign.
func blendLinear(m *laneMatrix, a, b linearPose, posed bool, t float32) {
	flipsX, flipsY := flips(a.scaleX, b.scaleX), flips(a.scaleY, b.scaleY)
	// A matrix does not say whether it is turned by half or negated on both axes.
	if flipsX && flipsY && !posed {
		a.scaleX, a.scaleY, a.rotation = -a.scaleX, -a.scaleY, a.rotation+math.Pi
	} else if flipsX || flipsY {
		return
	}
	turn := b.rotation - a.rotation
	whole := float32(float32(turn*PerFullTurn)+trig.Rounder) - trig.Rounder
	sin, cos := affine.Sincos(a.rotation + float32((turn-float32(whole*FullTurn))*t))
	scaleX, scaleY, skew := lerp(a.scaleX, b.scaleX, t), lerp(a.scaleY, b.scaleY, t), lerp(a.skew, b.skew, t)
	m.A, m.B = float32(cos*scaleX), float32(sin*scaleX)
	m.C, m.D = float32(m.A*skew)-float32(sin*scaleY), float32(m.B*skew)+float32(cos*scaleY)
}

func flips(a, b float32) bool { return a < 0 && b > 0 || a > 0 && b < 0 }

func lerp(a, b, t float32) float32 { return a + float32((b-a)*t) }
