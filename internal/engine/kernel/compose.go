package kernel

// Compose is [Columns.ComposeNode] for the nodes of the slices, in turn, and returns their number.
// No slice is empty, and the worlds of the parents outside a slice are final. Other nodes keep
// their worlds and their marks.
func (k Kernel) Compose(c *Columns, slices []Slice) (composed int) {
	for _, s := range slices {
		if s.Start < 0 || int(s.Tiles().End) > len(c.World) {
			panic("kernel: a slice lies outside the columns")
		}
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
		return composeGo(c, slices)
	}
	// Going slot by slot loses to columns for many siblings, and to streams.
	const fewSlots = 64
	short := 0
	for i, s := range slices {
		if length := s.End - s.Start; length < fewSlots || length < longSlice && !mostlySiblings(c.Depths[s.Start:s.End]) {
			slices[i], slices[short] = slices[short], s
			short++
		}
	}
	if short < len(slices) {
		composed = k.Compose(c, slices[short:])
	}
	return composed + composeShortVector(c, slices[:short])
}

// MaxSlots is the most that one call of a kernel should be given: assembly cannot be preempted.
const MaxSlots = 32768
