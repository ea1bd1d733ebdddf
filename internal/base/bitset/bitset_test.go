package bitset_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/base/bitset"
)

func TestSetAgreesWithBooleans(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var s bitset.Set
	var model []bool
	for step := range 3000 {
		if step%300 == 0 {
			size := 1 + r.IntN(10_000)
			s.Resize(size)
			model = append(model, make([]bool, size)...)[:size:size]
		}
		if step%1000 == 999 {
			s.Clear()
			clear(model)
		}
		start, length, add := r.IntN(len(model)), 1<<r.IntN(9), r.IntN(3) == 0
		for i := start; i < min(len(model), start+length); i++ {
			model[i] = add
			if add {
				s.Add(i)
			} else if step%2 == 0 {
				s.Remove(i)
			}
		}
		if !add && step%2 == 1 {
			s.RemoveRange(start, start+length)
		}
		i := r.IntN(len(model))
		require.Equal(t, model[i], s.Has(i))
		next := slices.Index(model[i:], true)
		if next >= 0 {
			next += i
		}
		require.Equal(t, next, s.Next(i))
		count, limit := 1+r.IntN(1<<r.IntN(10)), i+r.IntN(len(model)-i+1)
		run := i
		for at := i; at < limit && at-run < count; at++ {
			if !model[at] {
				run = at + 1
			}
		}
		require.Equal(t, run, s.Run(i, count, limit))
	}
}
