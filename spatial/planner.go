package spatial

// What the parts of the two ways cost, in nanoseconds. BenchmarkMovingShare shows where they cross.
const (
	followCost = 60  // a body that has moved, with its candidates
	checkCost  = 7   // placing one that has not
	refillCost = 12  // a row
	refillBase = 400 // whatever their number
	gridCost   = 100 // a body that the strips refuse, with its search
	testCost   = 1   // two spots, beyond lookAhead
	nearCost   = 4   // two outlines
)

const (
	// The strips are laid out anew after so many refills, if nothing has called for it before.
	layoutLife = 256
	// After strips that were too dense, so many refills are left out.
	denseRest = 64
)

// planner chooses between following the bodies that moved, and refilling the strips with all.
type planner struct {
	// extra is what the last refill and its sweep cost beyond refillCost, and usual the same for the
	// first with this layout.
	extra, usual int64
	refills      int // with this layout
	laidOutFor   int // bodies
	resting      int
}

func (p *planner) prefersRefill(moved, rows int, checksAll bool) bool {
	if moved == 0 {
		return false
	}
	// Where bodies lie densely, following them costs more too.
	follow := int64(moved)*(followCost+2*p.extra/int64(rows)) + int64(bit(checksAll))*int64(rows-moved)*checkCost
	if follow < refillBase+int64(rows)*refillCost+p.extra {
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
	if p.refills > 0 && p.refills < layoutLife && p.extra <= 2*p.usual+int64(count)*refillCost/2 && 2*count <= 3*p.laidOutFor && 2*count >= p.laidOutFor {
		return false
	}
	p.refills, p.laidOutFor = 0, count
	return true
}

func (p *planner) noteRefill(refused int) { p.refills, p.extra = p.refills+1, int64(refused)*gridCost }

func (p *planner) noteSweep(tests, near int) { p.extra += int64(tests)*testCost + int64(near)*nearCost }

// tooDense reports whether a sweep has cost more than the grid would, for the candidates that it has found.
func (p *planner) tooDense(tests, near, candidates, entries int) bool {
	if int64(tests)*testCost+int64(near)*nearCost <= (int64(entries)+int64(candidates))*gridCost {
		return false
	}
	p.resting, p.refills = denseRest, 0
	return true
}
