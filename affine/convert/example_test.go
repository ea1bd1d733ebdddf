package convert_test

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/affine/convert"
)

func Example() {
	m := affine.Translate(affine.Vec{X: 10, Y: 20}).Mul(affine.Scale(affine.Vec{X: 2, Y: 3}))
	fmt.Println(mat.Formatted(convert.ToDense(m)))
	fmt.Println(convert.ToF64(m))
	// Output:
	// ⎡ 2   0  10⎤
	// ⎢ 0   3  20⎥
	// ⎣ 0   0   1⎦
	// [2 0 10 0 3 20]
}

// Gonum solves for the transform that takes three points to three others.
func ExampleFromDense() {
	from := mat.NewDense(3, 3, []float64{0, 0, 1, 1, 0, 1, 0, 1, 1}) // a row (x, y, 1) for each point
	to := mat.NewDense(3, 2, []float64{10, 20, 12, 20, 10, 23})
	var solved mat.Dense
	if err := solved.Solve(from, to); err != nil {
		panic(err)
	}
	m, err := convert.FromDense(solved.T())
	fmt.Println(m.Apply(affine.Vec{X: 1, Y: 1}), err)
	// Output: {12 23} <nil>
}
