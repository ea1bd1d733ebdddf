package posing

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
)

// numbers are mostly ordinary. Rigs seldom bring the others to a loop.
type numbers struct{ *rand.Rand }

func (n numbers) next() float32 {
	odd := []float64{0, 0, 0, math.Copysign(0, -1), 1, -1, 1e-30, 1e30, math.Inf(1), math.NaN()}
	if i := n.IntN(80); i < len(odd) {
		return float32(odd[i])
	}
	return float32(n.NormFloat64() * 3)
}

func (n numbers) slice(count int) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = n.next()
	}
	return values
}

func (n numbers) row() *Row { return (*Row)(n.slice(Lanes)) }

func (n numbers) frame() *Frame {
	return &Frame{Matrices{*n.row(), *n.row(), *n.row(), *n.row(), *n.row(), *n.row()}, Directions{*n.row(), *n.row()}}
}

// Each loop returns what it wrote. Printing tells all numbers apart but for NaNs.
var loops = map[string]func(k Kernel, n numbers) string{
	"Sample": func(k Kernel, n numbers) string {
		pose := n.slice(Lanes * n.IntN(4))
		k.Sample(pose, n.slice(2*len(pose)), n.next())
		return fmt.Sprint(pose)
	},
	"Mix": func(k Kernel, n numbers) string {
		pose := n.slice(24)
		k.Mix(pose[:16], n.slice(16), &Blend{n.slice(16), n.slice(16), n.next()})
		return fmt.Sprint(pose)
	},
	"AddScaled": func(k Kernel, n numbers) string {
		sum := n.slice(24)
		k.AddScaled(sum, n.slice(Lanes*n.IntN(4)), n.next())
		return fmt.Sprint(sum)
	},
	"SampleRows": func(k Kernel, n numbers) string {
		rows := make([]Row, Lanes*n.IntN(3))
		from := Segments{Width: 24}
		for lane := range Lanes {
			from.Set(lane, n.slice(56), n.IntN(9), n.next())
		}
		k.SampleRows(rows, &from)
		return fmt.Sprint(rows)
	},
	"Locals": func(k Kernel, n numbers) string {
		a, b := n.frame(), n.frame()
		k.Locals([]Local{{n.row(), n.row(), n.row(), n.row(), n.row(), n.row(), &a.Matrices, &a.Heading}, {n.row(), n.row(), n.row(), n.row(), n.row(), nil, &b.Matrices, nil}})
		return fmt.Sprint(a, b)
	},
	"Compose and Compensate": func(k Kernel, n numbers) string {
		a, b, c, d := &n.frame().Matrices, &n.frame().Matrices, &n.frame().Matrices, &n.frame().Matrices
		k.Compensate([]Product{{a, b, c}})
		k.Compose([]Product{{d, a, b}, {a, d, b}})
		return fmt.Sprint(a, c, d)
	},
	"PlaceUnscaled and Face": func(k Kernel, n numbers) string {
		a, b := n.frame(), n.frame()
		k.PlaceUnscaled(&Unscaled{a, n.frame(), n.frame(), &n.frame().Matrices, &n.frame().Heading, n.next()})
		k.Face(b)
		return fmt.Sprint(a, b)
	},
	"PlaceUnturned": func(k Kernel, n numbers) string {
		a := n.frame()
		k.PlaceUnturned(&Unturned{a, n.frame(), n.row(), &n.frame().Matrices, n.IntN(2) == 0})
		return fmt.Sprint(a)
	},
	"Constrain": func(k Kernel, n numbers) string {
		a, b, c := n.frame(), n.frame(), n.frame()
		k.Constrain(&Constraint{a, nil, n.frame(), n.frame(), n.row(), n.row(), 0})
		k.Constrain(&Constraint{b, c, n.frame(), n.frame(), n.row(), n.row(), n.next()})
		return fmt.Sprint(a, b, c)
	},
	"Box": func(k Kernel, n numbers) string { return fmt.Sprint(k.Box(Points(n.slice(2 * n.IntN(20))))) },
}

func TestEveryKernelGivesTheBitsOfPlainGo(t *testing.T) {
	for _, k := range kernel.Available() {
		for name, loop := range loops {
			for seed := range uint64(300) {
				want := loop(For(kernel.Go), numbers{rand.New(rand.NewPCG(seed, 0))})
				require.Equal(t, want, loop(For(k), numbers{rand.New(rand.NewPCG(seed, 0))}), "%s with %v, seed %d", name, k, seed)
			}
		}
	}
}

func TestBoxHoldsAllPointsOrNone(t *testing.T) {
	k, points := For(kernel.Chosen()), []affine.Vec{{X: 1, Y: -2}, {X: 3, Y: 0}, {X: 2, Y: 7}, {X: 2, Y: 2}, {X: -4, Y: 1}}
	assert.Equal(t, affine.Rect{Min: affine.Vec{X: -4, Y: -2}, Max: affine.Vec{X: 3, Y: 7}}, k.Box(points))
	points[0].Y = float32(math.NaN())
	assert.True(t, k.Box(points).Empty())
}
