package kernel

// Compose is [Columns.ComposeNode] for the nodes of the slices, in turn, and returns their number.
// No slice is empty, and the worlds of the parents outside a slice are final. Other nodes keep
// their worlds and their marks.
func (k Kernel) Compose(c *Columns, slices []Slice) (composed int) {
	for _, s := range slices {
		c.check(s)
	}
	if k == Go {
		return composeGo(c, slices)
	}
	done := 0
	for i, s := range slices {
		if s.End-s.Start >= longSlice {
			composed += composeVector(c, slices[done:i]) + composeLong(c, s)
			done = i + 1
		}
	}
	return composed + composeVector(c, slices[done:])
}

// ComposeSubtrees is Compose for whole subtrees whose parents have kept their A, B, C and D, so that
// up to the first node that has turned, only the offsets can have changed. It reorders the slices.
func (k Kernel) ComposeSubtrees(c *Columns, slices []Slice) (composed int) {
	if k == Go {
		return k.Compose(c, slices)
	}
	// Slot by slot is fastest, unless columns or streams pay for their start.
	short := 0
	for i, s := range slices {
		c.check(s)
		if s.End-s.Start < longSlice && !showsSiblings(c.Depths[s.Start:s.End]) {
			slices[i], slices[short] = slices[short], s
			short++
		}
	}
	if short < len(slices) {
		composed = k.Compose(c, slices[short:])
	}
	return composed + composeShortVector(c, slices[:short])
}

func (c *Columns) check(s Slice) {
	if s.Start < 0 || int(s.Tiles().End) > len(c.World) {
		panic("kernel: a slice lies outside the columns")
	}
}

// showsSiblings stands in for [Columns.Shallow] on a short slice, in a few instructions.
func showsSiblings(depths []int32) bool {
	if len(depths) <= Lanes {
		return false
	}
	middle := depths[len(depths)/2-3:][:6]
	unequal := func(i int) int32 { return min(middle[i]^middle[i+1], 1) }
	return unequal(0)+unequal(2)+unequal(4) <= 1
}

// MaxSlots is the most that one call of a kernel should be given: assembly cannot be preempted.
const MaxSlots = 32768
