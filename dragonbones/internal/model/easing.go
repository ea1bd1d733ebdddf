package model

import (
	"math"

	"github.com/downhill/downhill/affine"
)

// Ease is the way from a key to the next. The zero Ease holds the key's value.
type Ease struct {
	Moves bool
	// Samples are the progress at evenly spaced times, without the 0 and the 1 at the
	// ends. Straight lines join them, so none is a steady pace.
	Samples []float32
}

// sampleCost counts the time that a sample takes, and the keys that it may become.
const sampleCost = 64

// readEase reads the easing of a key that lasts so many frames.
func (r *reader) readEase(frame value, frames int) Ease {
	if frames <= 0 {
		return Ease{}
	}
	if curve := frame.Get("curve"); curve.Len() > 0 {
		r.spend(curve, frames+1+curve.Len(), sampleCost)
		return Ease{true, sampleCurve(curve, frames+1)}
	}
	const none = -2
	switch strength := frame.Get("tweenEasing").Number(none); strength {
	case none:
		return Ease{}
	case 0:
		return Ease{Moves: true}
	default:
		const samples = 63 // within 1/16,000 of a parabola
		r.spend(frame, samples, sampleCost/4)
		return Ease{true, sampleFormula(strength, samples)}
	}
}

// sampleFormula eases in for a strength below 0, out for one up to 1, and both ways beyond.
func sampleFormula(strength float64, count int) []float32 {
	share := math.Abs(strength)
	if strength > 1 {
		share--
	}
	share = round(float64(100*share)) / 100
	samples := make([]float32, count)
	for i := range samples {
		t := float64(i+1) / float64(count+1)
		var eased float64
		switch {
		case strength < 0:
			eased = float64(t * t)
		case strength <= 1:
			eased = float64(t * (2 - t))
		default:
			_, cos := affine.Sincos(float32(t * math.Pi))
			eased = float64((1 - float64(cos)) / 2)
		}
		samples[i] = float32(t + float64((eased-t)*share))
	}
	return samples
}

// sampleCurve samples a chain of cubic Bézier curves from (0, 0) to (1, 1), which may leave out those two points.
func sampleCurve(curve value, count int) []float32 {
	points := curve.Floats()
	endsLeftOut := len(points)%6 == 4
	if endsLeftOut {
		points = append(append([]float32{0, 0}, points...), 1, 1)
	} else if len(points)%6 != 2 || len(points) < 8 {
		curve.Fail("%d numbers do not make Bézier curves: want 4, and 6 more for each further curve", len(points))
	}
	samples, at := make([]float32, count), 0
	for i := range samples {
		x := float64(i+1) / float64(count+1)
		for at+8 < len(points) && float64(points[at+6]) < x {
			at += 6
		}
		piece := [8]float32(points[at:])
		// The runtime draws the first and the last of several pieces between the chain's own ends.
		if endsLeftOut && (at == 0 || at+8 == len(points)) {
			piece[0], piece[1], piece[6], piece[7] = 0, 0, 1, 1
		}
		samples[i] = float32(heightAt(piece, x))
	}
	return samples
}

// heightAt finds the y of a curve at x, by halving as often as the runtime does.
func heightAt(piece [8]float32, x float64) float64 {
	low, high, t := 0.0, 1.0, 0.0
	for range 14 {
		t = float64((low + high) / 2)
		if bezier(piece[:], t) < x {
			low = t
		} else {
			high = t
		}
	}
	return bezier(piece[1:], t)
}

// bezier evaluates the curve whose coordinates are every second number.
func bezier(p []float32, t float64) float64 {
	s := 1 - t
	near := float64(s*float64(p[0])) + float64(3*t*float64(p[2]))
	far := float64(3*s*float64(p[4])) + float64(t*float64(p[6]))
	return float64(s*s*near) + float64(t*t*far)
}

// at returns the progress at a share t of the time.
func (e Ease) at(t float64) float64 {
	if !e.Moves || t <= 0 {
		return 0
	}
	if t >= 1 {
		return 1
	}
	place := float64(t * float64(len(e.Samples)+1))
	i, from, to := int(place), 0.0, 1.0
	if i > 0 {
		from = float64(e.Samples[i-1])
	}
	if i < len(e.Samples) {
		to = float64(e.Samples[i])
	}
	return from + float64((to-from)*(place-float64(i)))
}
