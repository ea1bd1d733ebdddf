package anim

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// change is one property of one node on its way, or a wait, or a signal.
type change struct {
	step
	serial  uint64  // of its run
	stamp   uint32  // likewise
	earlier int32   // the change before it with the same node index, counted from 1
	elapsed float64 // on its node's clock, since its gate opened; below 0 it has yet to wait
	from    [3]float32

	begun, ended bool
	replaced     bool // it only takes its time, so that the rest of its run keeps to theirs
}

// Saved games hold these numbers.
type changeKind uint8

const (
	waiting changeKind = iota
	signalling
	moving
	rotating
	scaling
	fading
	tinting
	numbering
)

// held, in place of the time that is left of a step, says that a change or a gate lets none through.
const held = -1

// advanceChange gives a change some time, and returns what it leaves of that.
func (a *Animator) advanceChange(c *change, alive bool, dt float64) (left float64) {
	rate := 1.0
	if alive {
		rate = float64(a.rates.Of(c.node))
	}
	passed := float64(dt * rate)
	c.elapsed += passed
	if rate == 0 || float32(c.elapsed) < 0 {
		return held
	}
	if alive && !c.replaced {
		if !c.begun {
			a.replaceOlder(c, min(passed, c.elapsed))
			c.begun, c.from = true, a.read(c)
		}
		a.apply(c, c.elapsed)
	}
	c.ended = c.overAt(c.elapsed)
	if !c.ended {
		return held
	}
	return min(max(c.elapsed-float64(c.seconds), 0)/rate, dt)
}

// overAt allows for the rounding of the steps that add up to a change's time.
func (c *change) overAt(elapsed float64) bool { return elapsed >= float64(c.seconds)*(1-1.0/(1<<20)) }

// replaceOlder ends what earlier runs do to c's property, and what c's own has begun to. They have had
// all of this step, so it takes the property back to where it was when c's turn came, some time ago.
func (a *Animator) replaceOlder(c *change, ago float64) {
	if c.kind < moving {
		return
	}
	// A change that has begun has done the same for the runs before its own.
	var oldest uint64
	rewound := false
	for at := c.earlier; at != 0; at = a.tweens.changes[at-1].earlier {
		older := &a.tweens.changes[at-1]
		if older.serial < oldest || rewound && oldest == c.serial {
			return
		}
		if older.node != c.node || older.kind != c.kind || older.name != c.name || older.replaced {
			continue
		}
		if older.begun && !rewound {
			a.apply(older, older.elapsed-ago)
			oldest, rewound = older.serial, older.elapsed >= ago
		}
		older.replaced = !older.ended && (older.begun || older.serial != c.serial)
	}
}

func (a *Animator) read(c *change) (value [3]float32) {
	switch {
	case c.kind == moving:
		p := a.graph.Position(c.node)
		return [3]float32{p.X, p.Y}
	case c.kind == rotating:
		return [3]float32{a.graph.Rotation(c.node)}
	case c.kind == scaling:
		s := a.graph.Scale(c.node)
		return [3]float32{s.X, s.Y}
	case c.kind == numbering:
		return [3]float32{a.Number(c.node, c.name)}
	case c.kind == fading && a.scene != nil:
		return [3]float32{a.scene.Style(c.node).Alpha}
	case c.kind == tinting && a.scene != nil:
		t := a.scene.Style(c.node).Tint
		return [3]float32{t.R, t.G, t.B}
	}
	return value
}

// apply gives c's node the value for some time since c began.
func (a *Animator) apply(c *change, elapsed float64) {
	x, y, z := c.to[0], c.to[1], c.to[2]
	if !c.overAt(elapsed) {
		share := float32(elapsed) / c.seconds
		if c.ease.shape != linear || elapsed <= 0 {
			share = c.ease.At(share)
		}
		x, y, z = c.from[0]+float32((x-c.from[0])*share), c.from[1]+float32((y-c.from[1])*share), c.from[2]+float32((z-c.from[2])*share)
	}
	if len(a.mayBeBone) > 0 && (c.kind == moving || c.kind == rotating || c.kind == scaling) {
		a.noteMoved(c.node)
	}
	switch {
	case c.kind == moving:
		a.graph.SetPosition(c.node, affine.Vec{X: x, Y: y})
	case c.kind == rotating:
		a.graph.SetRotation(c.node, x)
	case c.kind == scaling:
		a.graph.SetScale(c.node, affine.Vec{X: x, Y: y})
	case c.kind == numbering:
		a.SetNumber(c.node, c.name, x)
	case c.kind == signalling:
		a.fired = append(a.fired, firing{node: c.node, name: c.name})
	case c.kind == fading && a.scene != nil:
		a.scene.SetAlpha(c.node, x)
	case c.kind == tinting && a.scene != nil:
		a.scene.SetTint(c.node, render.Tint{R: x, G: y, B: z})
	}
}

// lasts reports whether c is a reason for its run to go on.
func (a *Animator) lasts(c *change) bool { return c.lasts(a.graph.Alive(c.node)) }

func (c *change) lasts(alive bool) bool {
	return !c.ended && !c.replaced && (alive || c.node == scenegraph.Node{})
}
