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
		for _, tiles := range []int{1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 18, 34, 35, 36, 58} {
			for placement := range 2 * kernel.Lanes {
				f, s := &fence{t: t, slack: placement / 2 * 4, atEnd: placement%2 == 0}, newScene(r, tiles)
				s.Taken, s.Links, s.IDs = fenced(f, s.Taken), fenced(f, s.Links), fenced(f, s.IDs)
				s.Slots, s.Depths, s.Local, s.World = fenced(f, s.Slots), fenced(f, s.Depths), fenced(f, s.Local), fenced(f, s.World)
				s.Poses, s.Pivots, s.Flags = fenced(f, s.Poses), fenced(f, s.Pivots), fenced(f, s.Flags)
				s.LocalBoxes, s.WorldBoxes = fenced(f, s.LocalBoxes), fenced(f, s.WorldBoxes)
				s.run(t, k, r, fenced(f, make([]kernel.Boxes, (tiles+kernel.Lanes-1)/kernel.Lanes)))
				s.moveSubtrees(t, k, r)
				s.moveInBulk(t, k, f)
				s.copySlots(t, k, r)
				f.free()
			}
		}
	}
}

// moveInBulk hands every node of the scene, in order, to the bulk calls.
func (s *scene) moveInBulk(t *testing.T, k kernel.Kernel, f *fence) {
	var handles [][2]uint32
	var worlds []affine.Matrix
	for at, id := range s.IDs {
		if id != slot.None {
			handles, worlds, s.Flags[at] = append(handles, [2]uint32{uint32(id), 1}), append(worlds, s.Stored(at)), kernel.Posed
		}
	}
	n := len(handles)
	if n == 0 || k == kernel.Go {
		return
	}
	handles = fenced(f, handles)
	job := &kernel.BulkJob{Columns: &s.Columns, Generations: fenced(f, slices.Repeat([]uint32{1}, len(s.Slots))), Moved: fenced(f, make([]slot.ID, 2*n))[:0]}
	listed, got := fenced(f, make([]affine.Matrix, n)), fenced(f, make([]affine.Matrix, n))
	k.ListWorlds(listed, &s.Columns, 0)
	done := kernel.InBulk(kernel.GetWorlds, job, 0, handles, got)
	for i, want := range worlds {
		require.Equal(t, matrixBits(want), matrixBits(listed[i]))
		require.True(t, i >= done || slices.Equal(matrixBits(want), matrixBits(got[i])))
	}
	want := affine.Pose{Position: affine.Vec{X: 1, Y: 2}, Pivot: affine.Vec{Y: 3}, Skew: 4}
	require.Equal(t, done, kernel.InBulk(kernel.SetLocals, job, 0, handles, got))
	require.Equal(t, done, kernel.InBulk(kernel.SetPoses, job, 0, handles, fenced(f, slices.Repeat([]affine.Pose{want}, n))))
	want.Rotation, want.Scale, want.Position = 7, affine.Vec{X: 8, Y: 9}, affine.Vec{X: 5, Y: 6}
	require.Equal(t, done, kernel.InBulk(kernel.SetRotations, job, 0, handles, fenced(f, slices.Repeat([]float32{want.Rotation}, n))))
	require.Equal(t, done, kernel.InBulk(kernel.SetScales, job, 0, handles, fenced(f, slices.Repeat([]affine.Vec{want.Scale}, n))))
	require.Equal(t, done, kernel.InBulk(kernel.SetPositions, job, 0, handles, fenced(f, slices.Repeat([]affine.Vec{want.Position}, n))))
	require.Len(t, job.Moved, done)
	for i, handle := range handles[:done] {
		require.True(t, s.Pose(s.Slots[handle[0]]) == want && job.Moved[i] == slot.ID(handle[0]))
	}
}

// copySlots moves runs of worlds and flags about, from the first slot and to the last too.
func (s *scene) copySlots(t *testing.T, k kernel.Kernel, r *rand.Rand) {
	for round := range 8 {
		count := 1 + r.IntN(min(len(s.IDs), 4<<round))
		spare := len(s.IDs) - count
		to, from := []int{0, spare, r.IntN(spare + 1)}[r.IntN(3)], []int{0, spare, r.IntN(spare + 1)}[r.IntN(3)]
		want := make([]affine.Matrix, len(s.IDs))
		for at := range want {
			want[at] = s.Stored(at)
		}
		flags := slices.Clone(s.Flags)
		copy(want[to:to+count], want[from:])
		copy(flags[to:to+count], flags[from:])
		k.Copy(&kernel.Movable{Arrays: []kernel.Flat{s.Pivots.Flat(), s.World.Flat()}, Flags: s.Flags}, slot.Slot(to), slot.Slot(from), slot.Slot(count))
		require.Equal(t, flags, s.Flags)
		for at, m := range want {
			if !slices.Equal(matrixBits(m), matrixBits(s.Stored(at))) {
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
