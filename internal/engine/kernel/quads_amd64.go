//go:build !purego

package kernel

func (k Kernel) quads(dst []Quad, job *QuadJob, runs []Run) int {
	switch k {
	case AVX512:
		return quadsAVX512(dst, job, runs)
	case AVX2:
		return quadsAVX2(dst, job, runs)
	default:
		return quadsGo(dst, job, runs)
	}
}

//go:noescape
func quadsAVX512(dst []Quad, job *QuadJob, runs []Run) int

//go:noescape
func quadsAVX2(dst []Quad, job *QuadJob, runs []Run) int
