package spatial

import "github.com/downhill/downhill/internal/engine/kernel"

// What the parts of the two ways cost, in nanoseconds. BenchmarkMovingShare shows where they cross.
const (
	followCost    = 50  // a body that has moved
	refillBase    = 600 // whatever the number of rows
	gridCost      = 150 // a body that the strips refuse, with its search
	testCost      = 1   // two spots, beyond those that are always compared
	nearCost      = 3   // two outlines
	candidateCost = 35  // sorting and testing one that a sweep has found
)

// rowCosts is what placing a row costs on each kernel, and what a refill does in all.
var rowCosts = [...]struct{ place, refill int64 }{kernel.Go: {11, 30}, kernel.Vector: {5, 11}}

const (
	// The strips are laid out anew after so many refills, if nothing has called for it before.
	layoutLife = 256
	// Once their overhead has ruled them out so many times, they are tried again. Each try
	// in vain doubles that, since it costs the grid all its loose boxes.
	retryAfter, maxDoublings = 128, 3
)

// planner chooses between following the bodies that moved, and refilling the strips with all.
type planner struct {
	// These are what the last refill and its sweep cost beyond the rows: for the candidates, of which
	// following has as many, and for what the layout did not suit.
	found, overhead int64
	usual           int64 // the overhead of the first few with this layout
	refills         int   // with this layout
	laidOutFor      int   // bodies
	ruledOut        int
	doublings       int
}

func (p *planner) prefersRefill(k kernel.Kernel, moved, rows int, checksAll bool) bool {
	if moved == 0 {
		return false
	}
	follow := int64(moved)*(followCost+3*p.found/int64(rows)) + int64(bit(checksAll))*int64(rows-moved)*rowCosts[k].place
	refill := refillBase + int64(rows)*rowCosts[k].refill + p.found
	switch {
	case follow <= refill:
		return false
	case follow > refill+p.overhead:
		return true
	}
	p.ruledOut++
	return p.retryDue()
}

func (p *planner) retryDue() bool { return p.ruledOut > retryAfter<<p.doublings }

// layoutDue comes before each refill.
func (p *planner) layoutDue(count int) bool {
	// Not every refill is swept, so one would not tell what is usual.
	if p.refills <= 4 {
		p.usual = max(p.usual, p.overhead)
	}
	worn := p.refills == 0 || p.refills >= layoutLife || p.retryDue()
	outgrown := p.overhead > 2*p.usual+int64(count)*nearCost || 2*count > 3*p.laidOutFor || 2*count < p.laidOutFor
	if worn || outgrown {
		*p = planner{laidOutFor: count, doublings: min(p.doublings+1, maxDoublings) * bit(p.retryDue())}
	}
	return worn || outgrown
}

func (p *planner) noteRefill(refused int) {
	p.refills, p.found, p.overhead = p.refills+1, 0, int64(refused)*gridCost
}

func sweepCost(tests, near int) int64 { return int64(tests)*testCost + int64(near)*nearCost }

func (p *planner) noteSweep(tests, near, candidates int) {
	p.found, p.overhead = int64(candidates)*candidateCost, p.overhead+sweepCost(tests, near)
}

// tooDense reports whether a sweep has cost more than the grid would, for the candidates that it has found.
func tooDense(tests, near, candidates, bodies int) bool {
	return sweepCost(tests, near) > (int64(bodies)+int64(candidates))*gridCost
}
