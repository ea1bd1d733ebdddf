package calibrate

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/downhill/downhill/crossover"
	"github.com/downhill/downhill/internal/lab/stopwatch"
)

// fit returns the costs that explain the observations at one size.
func fit(sweeps, updates []observation) (crossover.Costs, error) {
	if slices.ContainsFunc(slices.Concat(sweeps, updates), func(o observation) bool { return o.nanos <= 0 }) {
		return crossover.Costs{}, errors.New("the clock is too coarse to time an update")
	}
	var perSlot []float64
	for _, o := range sweeps {
		perSlot = append(perSlot, o.nanos/float64(o.frame.Slots))
	}
	// Dividing each row by its time makes the errors relative, so that a long
	// frame weighs no more than a short one.
	work := mat.NewDense(len(updates), 3, nil)
	for i, o := range updates {
		work.SetRow(i, []float64{float64(o.frame.Stale) / o.nanos, float64(o.frame.Ranges) / o.nanos, float64(o.frame.Marks) / o.nanos})
	}
	x, err := fitNonNegative(work)
	if err != nil {
		return crossover.Costs{}, fmt.Errorf("the times fit no costs: %w", err)
	}
	return crossover.Costs{Slots: sweeps[0].frame.Slots, Sweep: stopwatch.Quantile(perSlot, 0.5), Stale: x[0], Range: x[1], Mark: x[2]}, nil
}

// fitNonNegative finds the x ≥ 0 that brings a·x nearest to all ones. While an
// unknown other than the first comes out negative, it is fixed at zero.
func fitNonNegative(a *mat.Dense) ([]float64, error) {
	rows, columns := a.Dims()
	var free []int
	for column := range columns {
		free = append(free, column)
	}
	for {
		part := mat.NewDense(rows, len(free), nil)
		for i, column := range free {
			part.SetCol(i, mat.Col(nil, column, a))
		}
		solved, err := leastDeviations(part)
		if err != nil {
			return nil, err
		}
		if negative := slices.IndexFunc(solved[1:], math.Signbit); negative >= 0 {
			free = slices.Delete(free, negative+1, negative+2)
			continue
		}
		x := make([]float64, columns)
		for i, column := range free {
			x[column] = solved[i]
		}
		return x, nil
	}
}

// leastDeviations minimises the sum of |a·x − 1| by reweighted least squares.
// Like a median, it is not moved by how far the outliers lie.
func leastDeviations(a *mat.Dense) ([]float64, error) {
	const iterations, smallest = 40, 1e-4
	rows, _ := a.Dims()
	weights := slices.Repeat([]float64{1}, rows)
	var x, predicted mat.VecDense
	var weighted mat.Dense
	for range iterations {
		weighted.Mul(mat.NewDiagDense(rows, weights), a)
		if err := x.SolveVec(&weighted, mat.NewVecDense(rows, weights)); err != nil {
			return nil, err
		}
		predicted.MulVec(a, &x)
		for i := range weights {
			weights[i] = 1 / math.Sqrt(max(smallest, math.Abs(predicted.AtVec(i)-1)))
		}
	}
	return x.RawVector().Data, nil
}
