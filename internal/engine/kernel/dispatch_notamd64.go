//go:build purego || !amd64

package kernel

// Only amd64 has assembly for these.

func (k Kernel) composeTwins(c *Columns, spans []Span, distance int) {
	k.composeInTurn(c, spans[0], distance)
}

// followTiles stops at once.
func followTiles(*Follower, bool) {}

func (Kernel) outline(t *Table, depths *[Lanes]int32) (shallowest, deepest int32) {
	return outlineGo(t, depths)
}

func (Kernel) quads(dst []Quad, job *QuadJob, runs []Run) int { return quadsGo(dst, job, runs) }
