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
				f, s := &fence{t: t, slack: placement / 2 * 4, atEnd: placement%2 == 0}, newScene(k, r, tiles)
				s.Slots, s.Tables, s.Local, s.World = fenced(f, s.Slots), fenced(f, s.Tables), fenced(f, s.Local), fenced(f, s.World)
				s.Poses, s.Pivots = fenced(f, s.Poses), fenced(f, s.Pivots)
				s.LocalBoxes, s.WorldBoxes = fenced(f, s.LocalBoxes), fenced(f, s.WorldBoxes)
				s.run(t, k, r, fenced(f, make([]kernel.Boxes, (tiles+kernel.Lanes-1)/kernel.Lanes)))
				s.runTwins(t, k)
				s.follow(t, k, f)
				f.free()
			}
		}
	}
}

func TestFetchingAheadStopsAtTheEndOfLargeColumns(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a large scene")
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	for _, k := range kernel.Available() {
		f, s := &fence{t: t, atEnd: true}, newScene(k, rand.New(rand.NewPCG(3, 3)), kernel.CachedTiles)
		s.Slots, s.Tables, s.Local, s.World = fenced(f, s.Slots), fenced(f, s.Tables), fenced(f, s.Local), fenced(f, s.World)
		require.Equal(t, s.nodes, k.Compose(&s.Columns, []kernel.Span{{End: len(s.Tables)}}))
		s.checkWorlds(t, k)
		f.free()
	}
}

// runTwins composes the halves of a finished scene again, side by side, and expects no change.
func (s *scene) runTwins(t *testing.T, k kernel.Kernel) {
	half := len(s.Tables) / 2
	k.ComposeTwins(&s.Columns, kernel.Span{Start: len(s.Tables) % 2, End: len(s.Tables) - half}, half)
	s.checkWorlds(t, k)
}

func (s *scene) checkWorlds(t *testing.T, k kernel.Kernel) {
	t.Helper()
	for at, id := range s.IDs {
		if got := s.World[at/kernel.Lanes].Get(at); id != 0 && !slices.Equal(matrixBits(s.worlds[at]), matrixBits(got)) {
			t.Fatalf("%v: slot %d has world %v, not %v", k, at, got, s.worlds[at])
		}
	}
}

// follow hands every node of the scene, in order, to the bulk setters.
func (s *scene) follow(t *testing.T, k kernel.Kernel, f *fence) {
	var handles [][2]uint32
	for at, id := range s.IDs {
		if tile, lane := kernel.Locate(slot.Slot(at)); id != 0 {
			handles = append(handles, [2]uint32{uint32(id), 1})
			s.Tables[tile].Flags[lane] = kernel.Posed
		}
	}
	if len(handles) == 0 {
		return
	}
	s.IDs, handles = fenced(f, s.IDs), fenced(f, handles)
	generations := fenced(f, slices.Repeat([]uint32{1}, len(s.Slots)))
	turned, _ := kernel.Follow(k, &s.Columns, 0, generations, handles, fenced(f, slices.Repeat([]float32{7}, len(handles))))
	moved, _ := kernel.Follow(k, &s.Columns, 0, generations, handles, fenced(f, slices.Repeat([]affine.Vec{{X: 8, Y: 9}}, len(handles))))
	require.Equal(t, turned, moved)
	for _, handle := range handles[:moved] {
		pose := s.Pose(s.Slots[handle[0]])
		require.True(t, pose.Rotation == 7 && pose.Position == affine.Vec{X: 8, Y: 9})
	}
}

func TestTheGuardPagesCatchAnOverrun(t *testing.T) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	f := &fence{t: t, atEnd: true}
	defer f.free()
	short := unsafe.Slice(&fenced(f, make([]kernel.Boxes, 1))[0], 2)
	require.Panics(t, func() { kernel.Chosen().Enclose(make([]kernel.Boxes, 1), short, []kernel.Span{{End: 2}}) })
}
