package kernel

// Compose is [Columns.ComposeNode] for the nodes of the slices, in turn, and returns their number.
// No slice is empty, and the worlds of the parents outside a slice are final. Other nodes keep
// their worlds and their marks.
func (k Kernel) Compose(c *Columns, slices []Slice) (composed int) { return k.compose(c, slices, true) }

// ComposeSubtrees is Compose for slices whose outside parents have kept their A, B, C and D. Up to
// a slice's first tile with a turned node, only the offsets can have changed.
func (k Kernel) ComposeSubtrees(c *Columns, slices []Slice) (composed int) {
	return k.compose(c, slices, false)
}

func (k Kernel) compose(c *Columns, slices []Slice, parentsTurned bool) (composed int) {
	for _, s := range slices {
		if s.Start < 0 || int(s.Tiles().End) > len(c.World) {
			panic("kernel: a slice lies outside the columns")
		}
	}
	if k == Go {
		return composeGo(c, slices)
	}
	done, turned := 0, 0
	if parentsTurned {
		turned = 1
	}
	for i, s := range slices {
		if s.End-s.Start >= longSlice {
			composed += composeVector(c, slices[done:i], turned) + composeLong(c, s)
			done = i + 1
		}
	}
	return composed + composeVector(c, slices[done:], turned)
}

// MaxSlots is the most that one call of a kernel should be given: assembly cannot be preempted.
const MaxSlots = 32768
