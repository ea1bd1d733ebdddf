package deep

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sample has every kind of part, and refers to itself.
type sample struct {
	flag     bool
	number   int
	name     string
	pair     [2]float32
	list     []int16
	children []sample
	byName   map[string][]int
	held     any
	pointer  *int
	table    []int `downhill:"shared"`
	frames   int   `downhill:"local"`
}

func randomSample(r *rand.Rand, depth int) sample {
	s := sample{flag: r.IntN(2) == 0, number: r.IntN(9) - 4, name: "abc"[r.IntN(4):], pair: [2]float32{r.Float32()}}
	for range r.IntN(4) {
		s.list = append(s.list, int16(r.IntN(99)))
	}
	for range r.IntN(1 + depth) {
		s.children = append(s.children, randomSample(r, depth-1))
	}
	s.byName = map[string][]int{"a": {r.IntN(9)}, s.name: {1, r.IntN(9)}}
	s.held = []any{nil, 3, []string{s.name}, map[int]int{1: r.IntN(9)}, struct{ m map[int]int }{map[int]int{2: 3}}}[r.IntN(5)]
	return s
}

// spoil overwrites all that a sample refers to.
func spoil(s *sample) {
	clear(s.list)
	for i := range s.children {
		spoil(&s.children[i])
	}
	clear(s.children)
	for _, list := range s.byName {
		clear(list)
	}
	clear(s.byName)
	s.byName["new"] = nil
	switch held := s.held.(type) {
	case []string:
		held[0] = "spoilt"
	case map[int]int:
		held[7] = 7
	case struct{ m map[int]int }:
		clear(held.m)
	}
}

func eachSample(use func(fresh func() sample)) {
	for seed := range uint64(50) {
		use(func() sample { return randomSample(rand.New(rand.NewPCG(seed, 1)), 3) })
	}
}

func TestACopySharesNoSliceOrMap(t *testing.T) {
	var reused, scratch sample
	eachSample(func(fresh func() sample) {
		original := fresh()
		clone, target := Clone(For[sample](), original), CloneTarget(&original)
		Copy(For[sample](), &reused, &scratch, original)
		spoil(&original)
		require.Equal(t, fresh(), clone)
		require.Equal(t, fresh(), reused)
		require.Equal(t, new(fresh()), target)
	})
}

func TestPointersAndSharedFieldsAreNotFollowed(t *testing.T) {
	original := sample{pointer: new(1), table: []int{1}, frames: 5}
	clone := Clone(For[sample](), original)
	assert.Same(t, original.pointer, clone.pointer)
	assert.Same(t, &original.table[0], &clone.table[0])
	assert.Zero(t, Hash(For[sample](), &original))
}

func TestMemoryIsRestoredWhereItWas(t *testing.T) {
	var saver Saver
	var memory Memory
	eachSample(func(fresh func() sample) {
		s := fresh()
		byName := s.byName
		saver.Begin(&memory)
		saver.SaveTarget(70, &s)
		saver.End()
		spoil(&s)
		s = sample{}
		runtime.GC()
		memory.Restore()
		require.Equal(t, fresh(), s)
		require.Equal(t, fresh().byName, byName)
	})
	s := randomSample(rand.New(rand.NewPCG(1, 1)), 4)
	assert.Zero(t, testing.AllocsPerRun(5, func() {
		saver.Begin(&memory)
		saver.SaveTarget(0, &s)
		saver.End()
		memory.Restore()
	}))
}

func TestAValueThatContainsItselfIsSavedButNotCopied(t *testing.T) {
	ring := make([]sample, 1)
	ring[0].children = ring
	var saver Saver
	var memory Memory
	saver.Begin(&memory)
	SaveParts(&saver, 0, For[sample](), &ring[0])
	ring[0].number = 1
	memory.Restore()
	assert.Zero(t, ring[0].number)
	assert.Panics(t, func() { Clone(For[sample](), ring[0]) })
}

func TestHashesFollowTheContentsOnEveryArchitecture(t *testing.T) {
	var hasher Hasher
	seen, sum := map[uint64]bool{}, uint64(0)
	eachSample(func(fresh func() sample) {
		s := fresh()
		hash := Hash(For[sample](), &s)
		require.Equal(t, hash, hasher.Hash(fresh()))
		require.False(t, seen[hash])
		seen[hash], sum = true, sum+hash
		s.byName["a"][0]++
		require.NotEqual(t, hash, hasher.Hash(&s))
	})
	assert.Equal(t, uint64(0xbe8b5adc69a3df69), sum)
}

func TestEveryFrozenCopyThawsToWhatItWas(t *testing.T) {
	type row struct {
		name string
		list []int32
	}
	type state struct {
		numbers []int64
		rows    []row
	}
	var freezer Freezer
	var live, thawed state
	var frozen []*Frozen
	var want []state
	r, last := rand.New(rand.NewPCG(4, 4)), (*Frozen)(nil)
	for range 60 {
		switch size := r.IntN(1 << r.IntN(16)); r.IntN(4) {
		case 0:
			live.numbers = append(live.numbers[:min(size, len(live.numbers))], make([]int64, size)...)
		case 1:
			live.rows = append(live.rows[:min(size/8, len(live.rows))], make([]row, size/8)...)
		default:
			if len(live.numbers) > 0 && len(live.rows) > 0 {
				live.numbers[r.IntN(len(live.numbers))]++
				live.rows[r.IntN(len(live.rows))] = row{"abc"[size%4:], make([]int32, size)}
			}
		}
		last = Freeze(&freezer, &live, last)
		require.Same(t, last, Freeze(&freezer, &live, last))
		frozen, want = append(frozen, last), append(want, Clone(For[state](), live))
	}
	last = nil
	for _, i := range r.Perm(len(frozen)) {
		Thaw(&thawed, frozen[i], last)
		require.Equal(t, Hash(For[state](), &want[i]), Hash(For[state](), &thawed))
		require.Equal(t, want[i].rows == nil, thawed.rows == nil)
		last = frozen[i]
	}
}
