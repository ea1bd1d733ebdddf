package spatial

import "github.com/downhill/downhill/internal/engine/kernel"

// What the parts of the two ways cost, in nanoseconds. BenchmarkMovingShare shows where they cross.
const (
	followCost    = 45  // a body that has moved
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
	// After strips that were too dense, so many refills are left out.
	denseRest = 64
)

// planner chooses between following the bodies that moved, and refilling the strips with all.
type planner struct {
	// extra is what the last refill and its sweep cost beyond its rows, and usual the same for the
	// first with this layout.
	extra, usual int64
	refills      int // with this layout
	laidOutFor   int // bodies
	resting      int
}

func (p *planner) prefersRefill(k kernel.Kernel, moved, rows int, checksAll bool) bool {
	if moved == 0 {
		return false
	}
	// Where bodies lie densely, following them costs more too.
	follow := int64(moved)*(followCost+2*p.extra/int64(rows)) + int64(bit(checksAll))*int64(rows-moved)*rowCosts[k].place
	if follow < refillBase+int64(rows)*rowCosts[k].refill+p.extra {
		return false
	}
	p.resting = max(p.resting-1, 0)
	return p.resting == 0
}

// layoutDue comes before each refill.
func (p *planner) layoutDue(count int) bool {
	if p.refills == 1 {
		p.usual = p.extra
	}
	if p.refills > 0 && p.refills < layoutLife && p.extra <= 2*p.usual+int64(count)*nearCost*2 && 2*count <= 3*p.laidOutFor && 2*count >= p.laidOutFor {
		return false
	}
	p.refills, p.laidOutFor = 0, count
	return true
}

func (p *planner) noteRefill(refused int) { p.refills, p.extra = p.refills+1, int64(refused)*gridCost }

func (p *planner) noteSweep(tests, near, candidates int) {
	p.extra += int64(tests)*testCost + int64(near)*nearCost + int64(candidates)*candidateCost
}

// tooDense reports whether a sweep has cost more than the grid would, for the candidates that it has found.
func (p *planner) tooDense(tests, near, candidates, entries int) bool {
	if int64(tests)*testCost+int64(near)*nearCost <= (int64(entries)+int64(candidates))*gridCost {
		return false
	}
	p.resting, p.refills = denseRest, 0
	return true
}
