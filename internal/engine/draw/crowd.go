package draw

import (
	"image/color"
	"unsafe"

	"github.com/downhill/downhill/internal/engine/kernel"
)

// CrowdLanes is how many nodes of a crowd one vector holds.
const CrowdLanes = 8

// Crowd is nodes that show the same pieces, each with the matrices in its own lane.
type Crowd struct {
	// Start and End delimit the lanes in use.
	Start, End int
	// Worlds holds the columns A, B, C, D, TX and TY.
	Worlds [6][CrowdLanes]float32
	Colors [CrowdLanes]color.RGBA
	// Places is set by QuadsOfCrowd, for the assembly: where each lane's quads begin, in bytes.
	Places [CrowdLanes]uintptr
}

// QuadsOfCrowd is [QuadsOfPieces] for one node after another, with their worlds and colours in place of the
// job's. Its matrices must be those of lane 0, with all lanes side by side. dst needs room for one node more.
func QuadsOfCrowd(k kernel.Kernel, dst []kernel.Quad, job *PieceJob, crowd *Crowd) (n int) {
	// The vector loop takes as long for one node as for all.
	const fewNodes = 2
	nodes := crowd.End - crowd.Start
	_ = dst[(nodes+1)*job.Count-1]
	if k == kernel.Go || nodes <= fewNodes || job.Count*CrowdLanes > kernel.MaxSlots {
		return quadsOfEach(k, dst, *job, crowd)
	}
	shown := 0
	for i := range job.Count {
		if !job.Bounds.At(i).Empty() {
			shown++
		}
	}
	for lane := range crowd.Places {
		crowd.Places[lane] = uintptr(min(uint(lane-crowd.Start), uint(nodes))) * uintptr(shown) * unsafe.Sizeof(dst[0])
	}
	used := 1<<crowd.End - 1<<crowd.Start
	if inside := quadsOfCrowdVector(dst, job, crowd); inside&used == used {
		return nodes * shown
	}
	return KeepTouching(dst[:nodes*shown], &job.Scissor)
}

func quadsOfEach(k kernel.Kernel, dst []kernel.Quad, job PieceJob, crowd *Crowd) (n int) {
	linear, offsets, m, columns := unsafe.Pointer(job.Linear.First), unsafe.Pointer(job.Offsets.First), &job.World, &crowd.Worlds
	for lane := crowd.Start; lane < crowd.End; lane++ {
		m.A, m.B, m.C, m.D, m.TX, m.TY = columns[0][lane], columns[1][lane], columns[2][lane], columns[3][lane], columns[4][lane], columns[5][lane]
		job.Linear.First, job.Offsets.First = (*float32)(unsafe.Add(linear, lane*floatSize)), (*float32)(unsafe.Add(offsets, lane*floatSize))
		job.Colors.First, job.Colors.Stride = &crowd.Colors[lane], 0
		n += QuadsOfPieces(k, dst[n:], &job)
	}
	return n
}
