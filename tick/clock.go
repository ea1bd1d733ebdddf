package tick

import (
	"fmt"
	"time"
)

// Clock turns real time into fixed steps, so that a game plays the same on every screen.
type Clock struct {
	step, owed time.Duration
	most       int
	last       time.Time
	started    bool
}

// NewClock returns a clock for steps of the given length. Time for more than most steps in
// one frame is dropped, so a slow machine slows the game down instead of falling ever further
// behind. It panics unless both are positive.
func NewClock(step time.Duration, most int) *Clock {
	if step <= 0 || most <= 0 {
		panic(fmt.Sprintf("tick: NewClock: step %v and most %d must both be positive", step, most))
	}
	return &Clock{step: step, most: most}
}

// Steps returns how many steps have come due since its last call. Call it once a frame, with
// [time.Now]. The first call, and one with an earlier time, return 0.
func (c *Clock) Steps(now time.Time) int {
	var passed time.Duration
	if c.started {
		passed = max(now.Sub(c.last), 0)
	}
	c.last, c.started = now, true
	c.owed += passed % c.step
	due := min(passed/c.step, time.Duration(c.most)) + c.owed/c.step
	c.owed %= c.step
	return int(min(due, time.Duration(c.most)))
}

// Blend returns the share of a step that [Clock.Steps] left over, from 0 to 1. It is what the
// SetBlend of package render takes.
func (c *Clock) Blend() float32 { return float32(float64(c.owed) / float64(c.step)) }
