package render

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/slot"
)

func TestInsertingKeepsTheOrderHoweverTheBlanksLie(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for round := range 3000 {
		var o recordOrder
		var want []slot.ID
		var newcomers []newcomer
		size, crowding := recordsInBlock*(1+round%3), 1+random.IntN(40)
		o.fit(8 * size)
		next := func() slot.ID {
			want = append(want, slot.ID(len(want)+1))
			return want[len(want)-1]
		}
		for place, full := random.IntN(size), true; place < size; full = !full {
			for end := min(size, place+1+random.IntN(40)); place < end; place++ {
				if !full {
					continue
				}
				o.assign(place, next())
				if random.IntN(crowding) == 0 || place == end-1 && round%2 == 0 {
					newcomers = append(newcomers, newcomer{next(), int32(place)})
				}
			}
		}
		o.insert(newcomers)
		require.True(t, slices.Equal(want, slices.DeleteFunc(o.owners, func(id slot.ID) bool { return id == slot.None })), "round %d", round)
	}
}
