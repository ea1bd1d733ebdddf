package draw

import (
	"image/color"
	"unsafe"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// CrowdLanes is how many nodes of a crowd one vector holds.
const CrowdLanes = 8

// Placed is all that drawing needs of a node in a crowd. It fills half a cache line.
type Placed struct {
	World affine.Matrix
	Color color.RGBA
	_     uint32
}

// Crowd is nodes that show the same pieces, each with the matrices in its own lane.
type Crowd struct {
	Placed []Placed // by slot
	// Start and End delimit the lanes in use. The others must hold some slot too.
	Start, End int
	Slots      [CrowdLanes]slot.Slot
	// Places is set by QuadsOfCrowd, for the assembly: where each lane's quads begin, in bytes.
	Places [CrowdLanes]uintptr
}

// QuadsOfCrowd is [QuadsOfPieces] for one node after another, with their worlds and colours in place of the
// job's. Its matrices must be those of lane 0, with all lanes side by side. dst needs room for one node more.
func QuadsOfCrowd(k kernel.Kernel, dst []Quad, job *PieceJob, crowd *Crowd) (n int) {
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
	size := uintptr(shown) * unsafe.Sizeof(dst[0])
	for lane := range crowd.Places {
		crowd.Places[lane] = uintptr(min(uint(lane-crowd.Start), uint(nodes))) * size
	}
	used := 1<<crowd.End - 1<<crowd.Start
	if inside := quadsOfCrowdVector(dst, job, crowd); inside&used == used {
		return nodes * shown
	}
	return KeepTouching(dst[:nodes*shown], &job.Scissor)
}

func quadsOfEach(k kernel.Kernel, dst []Quad, job PieceJob, crowd *Crowd) (n int) {
	linear, offsets := unsafe.Pointer(job.Linear.First), unsafe.Pointer(job.Offsets.First)
	for lane := crowd.Start; lane < crowd.End; lane++ {
		node := &crowd.Placed[crowd.Slots[lane]]
		job.Linear.First, job.Offsets.First = (*float32)(unsafe.Add(linear, lane*floatSize)), (*float32)(unsafe.Add(offsets, lane*floatSize))
		job.World, job.Colors.First, job.Colors.Stride = node.World, &node.Color, 0
		n += QuadsOfPieces(k, dst[n:], &job)
	}
	return n
}

// Fetch starts to bring some nodes into the caches.
func Fetch(k kernel.Kernel, placed []Placed, slots []slot.Slot) {
	if k != kernel.Go {
		fetchVector(&placed[0], slots)
	}
}

// PlaceTile sets the worlds of a tile's nodes.
func PlaceTile(k kernel.Kernel, dst *[kernel.Lanes]Placed, worlds *kernel.Matrices) {
	if k != kernel.Go {
		placeTileVector(&dst[0], worlds)
		return
	}
	for lane := range dst {
		worlds.CopyTo(&dst[lane].World, lane)
	}
}
