// Package trig holds the constants of our sine and cosine, so that the plain Go
// routine and the vector kernels cannot drift apart.
package trig

const (
	// TwoOverPi counts the quarter turns in an angle.
	TwoOverPi = 0.6366197723675814
	// Rounder rounds a float32 below 2²² that is added to it, and leaves the
	// whole number in the low bits of the sum.
	Rounder = 1.5 * (1 << 23)
)

// A quarter turn in three parts. The first two are short, so their products
// with up to 2¹³ quarter turns are exact (Cody and Waite's reduction).
const (
	QuarterHigh = 1.5703125
	QuarterMid  = 4.837512969970703125e-4
	QuarterLow  = 7.54978995489188216e-8
)

// The minimax coefficients of the odd and even powers on [−π/4, π/4], as
// published with Moshier's Cephes library.
const (
	Sin3 = -1.6666654611e-1
	Sin5 = 8.3321608736e-3
	Sin7 = -1.9515295891e-4

	Cos2 = -0.5
	Cos4 = 4.166664568298827e-2
	Cos6 = -1.388731625493765e-3
	Cos8 = 2.443315711809948e-5
)
