//go:build linux || darwin

package kernel_test

import (
	"math/rand/v2"
	"os"
	"runtime/debug"
	"slices"
	"syscall"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// fence is memory between two pages that may not be touched.
type fence struct {
	t *testing.T
	// slack is the distance from a page, in bytes: from the one after if atEnd.
	slack  int
	atEnd  bool
	mapped [][]byte
}

// fenced returns a copy of s that lies against a guard page.
func fenced[T any](f *fence, s []T) []T {
	page, size := os.Getpagesize(), len(s)*int(unsafe.Sizeof(s[0]))
	inner := (size + f.slack + page - 1) / page * page
	memory, err := syscall.Mmap(-1, 0, inner+2*page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	require.NoError(f.t, err)
	require.NoError(f.t, syscall.Mprotect(memory[page:page+inner], syscall.PROT_READ|syscall.PROT_WRITE))
	f.mapped = append(f.mapped, memory)
	start := page + f.slack
	if f.atEnd {
		start = page + inner - f.slack - size
	}
	copied := unsafe.Slice((*T)(unsafe.Pointer(&memory[start])), len(s))
	copy(copied, s)
	return copied
}

func (f *fence) free() {
	for _, memory := range f.mapped {
		require.NoError(f.t, syscall.Munmap(memory))
	}
}

func TestKernelsStayInsideTheirColumns(t *testing.T) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	r := rand.New(rand.NewPCG(2, 2))
	for _, k := range kernel.Available() {
		for tiles := 1; tiles <= kernel.Lanes+2; tiles++ {
			for placement := range 2 * kernel.Lanes {
				f, s := &fence{t: t, slack: placement / 2 * 4, atEnd: placement%2 == 0}, newScene(r, tiles)
				s.Taken = fenced(f, s.Taken)
				s.Slots, s.Depths, s.Local, s.World = fenced(f, s.Slots), fenced(f, s.Depths), fenced(f, s.Local), fenced(f, s.World)
				s.Poses, s.Pivots, s.Flags = fenced(f, s.Poses), fenced(f, s.Pivots), fenced(f, s.Flags)
				s.LocalBoxes, s.WorldBoxes = fenced(f, s.LocalBoxes), fenced(f, s.WorldBoxes)
				s.run(t, k, r, fenced(f, make([]kernel.Boxes, (tiles+kernel.Lanes-1)/kernel.Lanes)))
				s.setInBulk(t, k, f)
				s.copySlots(t, k, r)
				f.free()
			}
		}
	}
}

// setInBulk hands every node of the scene, in order, to the bulk setters.
func (s *scene) setInBulk(t *testing.T, k kernel.Kernel, f *fence) {
	var handles [][2]uint32
	for at, id := range s.IDs {
		if id != slot.None {
			handles, s.Flags[at] = append(handles, [2]uint32{uint32(id), 1}), kernel.Posed
		}
	}
	if len(handles) == 0 {
		return
	}
	s.IDs, handles = fenced(f, s.IDs), fenced(f, handles)
	job := kernel.BulkJob{
		Columns: &s.Columns, Generations: fenced(f, slices.Repeat([]uint32{1}, len(s.Slots))),
		Target: s.Poses.Flat(), Need: kernel.Posed, Set: kernel.Moved, Moved: fenced(f, make([]slot.ID, 2*len(handles)))[:0],
	}
	turned, listed := kernel.SetInBulk(k, job, 0, handles, fenced(f, slices.Repeat([]float32{7}, len(handles))))
	job.Target.Columns, job.Moved = job.Target.Columns[1:], job.Moved[:listed]
	scaled, _ := kernel.SetInBulk(k, job, 0, handles, fenced(f, slices.Repeat([]affine.Vec{{X: 8, Y: 9}}, len(handles))))
	require.Equal(t, turned, scaled)
	require.Len(t, job.Moved, turned)
	for i, handle := range handles[:turned] {
		pose := s.pose(s.Slots[handle[0]])
		require.True(t, pose.Rotation == 7 && pose.Scale == affine.Vec{X: 8, Y: 9} && job.Moved[i] == slot.ID(handle[0]))
	}
}

// copySlots moves runs of worlds about, from the first slot and to the last too.
func (s *scene) copySlots(t *testing.T, k kernel.Kernel, r *rand.Rand) {
	for round := range 8 {
		count := 1 + r.IntN(min(len(s.IDs), 4<<round))
		spare := len(s.IDs) - count
		to, from := []int{0, spare, r.IntN(spare + 1)}[r.IntN(3)], []int{0, spare, r.IntN(spare + 1)}[r.IntN(3)]
		want := make([]affine.Matrix, len(s.IDs))
		for at := range want {
			want[at] = s.world(at)
		}
		copy(want[to:to+count], want[from:])
		k.Copy([]kernel.Flat{s.Pivots.Flat(), s.World.Flat()}, slot.Slot(to), slot.Slot(from), slot.Slot(count))
		for at, m := range want {
			if !slices.Equal(matrixBits(m), matrixBits(s.world(at))) {
				t.Fatalf("%v: slot %d is wrong after copying %d from %d to %d", k, at, count, from, to)
			}
		}
	}
}

func TestTheGuardPagesCatchAnOverrun(t *testing.T) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	f := &fence{t: t, atEnd: true}
	defer f.free()
	short := unsafe.Slice(&fenced(f, make([]kernel.Boxes, 1))[0], 2)
	require.Panics(t, func() { kernel.Chosen().Enclose(make([]kernel.Boxes, 1), short, []kernel.Span{{End: 2}}) })
}
