package broadphase

import "github.com/downhill/downhill/internal/engine/kernel"

// LookAhead is how many of the entries after it each is compared with, whatever their cells.
const LookAhead = 4

// Two spots are near if their difference, with NearBias added, has no bits but NearBits.
const (
	NearBias = CellSteps<<AcrossBits | CellSteps
	NearBits = (2*CellSteps-1)<<AcrossBits | (2*CellSteps - 1)
)

func near(a, b uint32) bool { return (b-a+NearBias)&^NearBits == 0 }

const pairRoom = 2 * LookAhead * Batch

// Pairs is two rows each.
type Pairs struct {
	A, B  [pairRoom + lanes]int32
	Count int
}

// Sweep finds the bodies of some strips that may touch.
type Sweep struct {
	Pairs
	// Crowded is the entries whose neighbours go on beyond LookAhead.
	Crowded      [Batch + lanes]int32
	CrowdedCount int
	// Tests counts the spots that were compared beyond LookAhead, and Near the pairs that were near.
	Tests, Near int
}

// Run gives take, in batches, every two bodies whose outlines touch and a few more. Some come twice, and a
// row may come with itself. It reports false, and ends, if take does.
func (w *Sweep) Run(k kernel.Kernel, s *Strips, outlines []Outline, take func(a, b []int32) bool) bool {
	total, spots, rows := s.sorted.Count, s.sorted.Spots, s.sorted.Rows
	w.Count, w.Tests, w.Near = 0, 0, 0
	flush := func() bool {
		w.Near += w.Count
		kept := w.keepClose(k, outlines)
		w.Count = 0
		return take(w.A[:kept], w.B[:kept])
	}
	// compare takes one entry with a range of others.
	compare := func(a, from, end int) bool {
		for ; from < end; from += Batch {
			if w.Count > pairRoom-Batch && !flush() {
				return false
			}
			until := min(from+Batch, end)
			w.Tests += until - from
			w.addNear(spots[a], rows[a], spots[from:until], rows[from:until])
		}
		return true
	}
	for first := 0; first < total; first += Batch {
		if w.Count > pairRoom-LookAhead*Batch && !flush() {
			return false
		}
		w.lookAhead(k, s, first, min(first+Batch, total))
		for _, a := range w.Crowded[:w.CrowdedCount] {
			if !compare(int(a), int(a)+1+LookAhead, int(s.starts[min(s.cellOf(spots[a])+2, s.cells)])) {
				return false
			}
		}
		// Spots that are seldom near fill no batch.
		if w.CrowdedCount > Batch/2 && !flush() {
			return false
		}
	}
	// The last cell borders on the first.
	for a := int(s.starts[s.cells-1]); a < total; a++ {
		if !compare(a, 0, int(s.starts[1])) {
			return false
		}
	}
	return flush()
}

func (p *Pairs) addNear(spot uint32, row int32, spots []uint32, rows []int32) {
	count, rows := p.Count, rows[:len(spots)]
	for i, other := range spots {
		p.A[count], p.B[count] = row, rows[i]
		count += Bit(near(spot, other))
	}
	p.Count = count
}

// lookAhead compares each of some entries with the next few, and lists the crowded.
func (w *Sweep) lookAhead(k kernel.Kernel, s *Strips, first, end int) {
	total, spots, rows := s.sorted.Count, s.sorted.Spots, s.sorted.Rows
	w.CrowdedCount = 0
	if done := wholeVectors(k, min(end, total-LookAhead-1)-first); done > 0 {
		lookAheadVector(w, &s.sorted, first, first+done, int(s.cells-1))
		first += done
	}
	for a := first; a < end; a++ {
		beyond := min(a+1+LookAhead, total)
		w.addNear(spots[a], rows[a], spots[a+1:beyond], rows[a+1:beyond])
		if beyond < total {
			w.Crowded[w.CrowdedCount] = int32(a)
			w.CrowdedCount += Bit((spots[beyond]>>SpotShift-spots[a]>>SpotShift)&(s.cells-1) < 2)
		}
	}
}

// Tiny is more than what a sum of two squares loses when they are denormal.
const Tiny = 1e-37

// keepClose moves the pairs whose outlines may touch to the front, and returns their number.
func (p *Pairs) keepClose(k kernel.Kernel, outlines []Outline) (kept int) {
	done := wholeVectors(k, p.Count)
	if done > 0 {
		kept = keepCloseVector(p, outlines, done)
	}
	for i := done; i < p.Count; i++ {
		a, b := outlines[p.A[i]], outlines[p.B[i]]
		p.A[kept], p.B[kept] = p.A[i], p.B[i]
		if a.IsCircle() && b.IsCircle() {
			x, y, radii := b.X-a.X, b.Y-a.Y, a.U+b.U
			kept += Bit(x*x+y*y <= radii*radii*(1+4*Slack)+Tiny)
		} else {
			kept += Overlap(new(a.Box()), new(b.Box()))
		}
	}
	return kept
}
