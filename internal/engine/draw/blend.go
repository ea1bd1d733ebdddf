package draw

import (
	"math"
	"math/bits"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/trig"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// A whole turn, and its reciprocal, as a blend takes them.
const (
	FullTurn    float32 = 2 * math.Pi
	PerFullTurn float32 = 1 / (2 * math.Pi)
)

// BlendJob is one tile on its way from one place to another.
type BlendJob struct {
	Between, From, To  *kernel.Matrices
	FromPoses, ToPoses *kernel.Poses
	T                  float32
	// Posed is the lanes that have a pose at both ends, and Raw those that have one at neither.
	Posed, Raw uint32
}

var noPoses kernel.Poses

func posesOf(c *kernel.Columns, tile slot.Tile) *kernel.Poses {
	if c.Poses == nil {
		return &noPoses
	}
	return &c.Poses[tile]
}

// blendTile stores in between a tile of to's Local as it shows at t on the way from a tile of from,
// and returns those of the lanes that are on a way. The locals of both must be fresh. The result
// holds positions, as Local does, and goes with to's pivots.
func blendTile(k kernel.Kernel, between *kernel.Matrices, from *kernel.Columns, fromTile slot.Tile, to *kernel.Columns, tile slot.Tile, lanes uint16, t float32) (moved uint16) {
	was, is := from.FlagsOf(fromTile), to.FlagsOf(tile)
	wasPosed, isPosed := was.With(kernel.Posed), is.With(kernel.Posed)
	job := BlendJob{
		between, &from.Local[fromTile], &to.Local[tile], posesOf(from, fromTile), posesOf(to, tile), t,
		uint32(wasPosed & isPosed & lanes), uint32(lanes &^ (wasPosed | isPosed)),
	}
	moved, single := blendOrdinary(k, &job)
	if was.Any(jumpFlags) || is.Any(jumpFlags) {
		for _, flag := range [...]kernel.Flags{kernel.OwnLinear, kernel.OwnOffset, kernel.Detached} {
			single |= was.With(flag) ^ is.With(flag)
		}
	}
	first, fromFirst := tile.First(), fromTile.First()
	if was.Any(kernel.Pivoted) || is.Any(kernel.Pivoted) {
		for rest := (was.With(kernel.Pivoted) | is.With(kernel.Pivoted)) &^ single; rest != 0; rest &= rest - 1 {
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

// blendOrdinary takes every lane as keeping its pivot and its flags. It leaves those that turn to
// blendLane, unless they are posed and keep the signs of their scale, or suit blendSmallTurn.
func blendOrdinary(k kernel.Kernel, job *BlendJob) (moved, unblended uint16) {
	if k == kernel.Go {
		return 0, 1<<kernel.Lanes - 1
	}
	moving, left := blendVector(job)
	return uint16(moving), uint16(left)
}

// A node jumps if one of these changes: what comes back from a pool must not fly in from
// where it was put away.
const jumpFlags = kernel.OwnLinear | kernel.OwnOffset | kernel.Detached

// blendLane says what every kernel computes, and reports whether the node is on a way.
func (job *BlendJob) blendLane(from *kernel.Columns, start slot.Slot, to *kernel.Columns, at slot.Slot) bool {
	was, is, m := job.From.Lane(int(at)), job.To.Lane(int(at)), job.Between.Lane(int(at))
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
	if turned && (job.Raw>>(at&15)&1 == 0 || !blendSmallTurn(m, was, is, job.T)) {
		blendLinear(m, linearPoseOf(from, start), linearPoseOf(to, at), from.Flags[start]&to.Flags[at]&kernel.Posed != 0, job.T)
	}
	// A node that has recovered from a NaN shows at once.
	if sum := m.A + m.B + m.C + m.D + m.TX + m.TY; sum-sum != 0 {
		stay()
	}
	return true
}

// linearPose is the part of a pose that makes A, B, C and D.
type linearPose struct{ rotation, scaleX, scaleY, skew float32 }

func linearPoseOf(c *kernel.Columns, at slot.Slot) linearPose {
	tile, lane := kernel.Locate(at)
	if c.Flags[at]&kernel.Posed != 0 {
		p := &c.Poses[tile]
		return linearPose{p.Rotation[lane], p.ScaleX[lane], p.ScaleY[lane], p.Skew[lane]}
	}
	var m affine.Matrix
	c.Local[tile].CopyTo(&m, lane)
	p := m.Pose()
	return linearPose{p.Rotation, p.Scale.X, p.Scale.Y, p.Skew}
}

// blendLinear turns the shorter way, and leaves m as it is if a scale changes its sign.
func blendLinear(m *kernel.LaneMatrix, a, b linearPose, posed bool, t float32) {
	flipsX, flipsY := changesSign(a.scaleX, b.scaleX), changesSign(a.scaleY, b.scaleY)
	// A matrix does not say whether it is turned by half or negated on both axes.
	if flipsX && flipsY && !posed {
		a.scaleX, a.scaleY, a.rotation = -a.scaleX, -a.scaleY, a.rotation+math.Pi
	} else if flipsX || flipsY {
		return
	}
	turn := b.rotation - a.rotation
	whole := float32(float32(turn*PerFullTurn)+trig.Rounder) - trig.Rounder
	sin, cos := affine.Sincos(a.rotation + float32((turn-float32(whole*FullTurn))*t))
	setLinear(m, sin, cos, lerp(a.scaleX, b.scaleX, t), lerp(a.scaleY, b.scaleY, t), lerp(a.skew, b.skew, t))
}

// rawPose is a matrix taken apart as far as that needs no angle: x and y are the direction of its x axis.
type rawPose struct{ x, y, scaleX, scaleY, skew float32 }

func takeApart(m *kernel.LaneMatrix) rawPose {
	scale := float32(math.Sqrt(float64(float32(m.A*m.A) + float32(m.B*m.B))))
	inverse := 1 / scale
	x, y := float32(m.A*inverse), float32(m.B*inverse)
	return rawPose{x, y, scale, float32(x*m.D) - float32(y*m.C), float32((float32(x*m.C) + float32(y*m.D)) * inverse)}
}

// The odd powers of the arc tangent up to the tangent of a sixteenth of a turn, as published
// with Moshier's Cephes library.
const (
	AtanReach = 0.41421356
	Atan3     = -3.33329491539e-1
	Atan5     = 1.99777106478e-1
	Atan7     = -1.38776856032e-1
	Atan9     = 8.05374449538e-2
)

// blendSmallTurn is blendLinear for two raw matrices, as animation writes them, in steps that a
// vector kernel can take. It reports false, and does nothing, if they are an eighth of a turn
// apart, or if one is flat or the other's mirror image.
func blendSmallTurn(m, was, is *kernel.LaneMatrix, t float32) bool {
	a, b := takeApart(was), takeApart(is)
	h := (float32(a.x*b.y) - float32(a.y*b.x)) / (float32(a.x*b.x) + float32(a.y*b.y) + 1) // the tangent of half the turn
	z := float32(h * h)
	if !(z <= AtanReach*AtanReach && float32(a.scaleY*b.scaleY) > 0) {
		return false
	}
	sum := float32(Atan9)
	for _, c := range [...]float32{Atan7, Atan5, Atan3} {
		sum = float32(z*sum) + c
	}
	half := float32(float32(z*h)*sum) + h
	sin, cos := affine.Sincos(float32((half + half) * t))
	x, y := float32(cos*a.x)-float32(sin*a.y), float32(sin*a.x)+float32(cos*a.y)
	setLinear(m, y, x, lerp(a.scaleX, b.scaleX, t), lerp(a.scaleY, b.scaleY, t), lerp(a.skew, b.skew, t))
	return true
}

func setLinear(m *kernel.LaneMatrix, sin, cos, scaleX, scaleY, skew float32) {
	m.A, m.B = float32(cos*scaleX), float32(sin*scaleX)
	m.C, m.D = float32(m.A*skew)-float32(sin*scaleY), float32(m.B*skew)+float32(cos*scaleY)
}

func changesSign(a, b float32) bool { return a < 0 && b > 0 || a > 0 && b < 0 }

func lerp(a, b, t float32) float32 { return a + float32((b-a)*t) }
