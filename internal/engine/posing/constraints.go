package posing

import "github.com/downhill/downhill/affine"

// Constraint turns one bone toward a target, or bends two to reach it. Bones turn rigidly about
// their origins, so they keep their size and shear.
type Constraint struct {
	Upper, Lower *Frame // Lower is nil for one bone
	Target       *Frame
	// Above is Upper's parent. If it is mirrored, so is the bend.
	Above *Frame
	// Slack is 0 for the whole turn, and 1 for none. The sign of Bend is the side.
	Slack, Bend *Row
	Length      float32 // of Lower, in its own space
}

// Constrain carries out the job.
func (k Kernel) Constrain(c *Constraint) {
	// The vector loops take the lanes without slack, which need no angles.
	switch {
	case !k.vector:
	case c.Lower == nil:
		lookVector(c)
	default:
		reachVector(c)
	}
	for i, slack := range c.Slack[:k.Figures] {
		switch {
		case !(slack < 1), k.vector && slack <= 0:
		case c.Lower == nil:
			c.Upper.turn(i, Part(Look(c.Upper.origin(i), c.Upper.Heading.get(i), c.Target.origin(i)), slack))
		default:
			c.reach(i, slack)
		}
	}
}

func (c *Constraint) reach(i int, slack float32) {
	axis := c.Lower.xAxis(i).Mul(c.Length)
	limb := Limb{
		Root: c.Upper.origin(i), Joint: c.Lower.origin(i), Heading: c.Lower.Heading.get(i), LowerSquared: axis.Dot(axis),
		Side: signOf(c.Bend[i]) * signOf(c.Above.determinant(i)),
	}
	upper, lower := limb.Reach(c.Target.origin(i), slack)
	c.Upper.turn(i, upper)
	c.Lower.turn(i, lower)
	c.Lower.TX[i], c.Lower.TY[i] = limb.Joint.X, limb.Joint.Y
}

func (f *Frame) turn(lane int, by affine.Vec) {
	f.setAxes(lane, turned(f.xAxis(lane), by), turned(f.yAxis(lane), by))
	f.Heading.set(lane, turned(f.Heading.get(lane), by))
}

// Look returns the turn, as a unit vector, that points a heading from an origin to a target.
func Look(origin, heading, target affine.Vec) affine.Vec {
	return turnedBack(unit(target.Sub(origin)), heading)
}

// Part returns what some slack leaves of a turn.
func Part(turn affine.Vec, slack float32) affine.Vec {
	if slack > 0 {
		turn.Y, turn.X = affine.Sincos(float32(turn.Angle() * (1 - slack)))
	}
	return turn
}

// Limb is two bones. The upper leads from Root to Joint, and the lower on from there.
type Limb struct {
	Root, Joint  affine.Vec
	Heading      affine.Vec // of the lower bone
	LowerSquared float32    // its length
	// Side is 1 if the lower bone turns from +x toward +y against the upper, and otherwise −1.
	Side float32
}

// Reach moves the joint so that the tip comes as near to a target as it can. It returns how
// each bone turns in the space of the limb, as unit vectors.
func (l *Limb) Reach(target affine.Vec, slack float32) (upper, lower affine.Vec) {
	arm, way := l.Joint.Sub(l.Root), target.Sub(l.Root)
	armSquared, waySquared := arm.Dot(arm), way.Dot(way)
	// The law of cosines gives the joint's place along the way and across it, both times twice
	// the way's length. A target that is too far, or too near, leaves nothing across.
	along := armSquared - l.LowerSquared + waySquared
	across := cross(float32(4*armSquared), waySquared, along, along)
	if across > 0 {
		across = sqrt(across)
	} else {
		across = 0
	}
	whole := turnedBack(turned(unit(way), unit(affine.Vec{X: along, Y: 0 - float32(across*l.Side)})), unit(arm))
	upper = Part(whole, slack)
	l.Joint = l.Root.Add(turned(arm, upper))
	lower = Look(l.Joint, l.Heading, target)
	if slack > 0 {
		lower = turned(upper, Part(turnedBack(lower, whole), slack))
	}
	return upper, lower
}
