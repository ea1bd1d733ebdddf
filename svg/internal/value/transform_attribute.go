package value

import (
	"errors"

	"github.com/downhill/downhill/internal/system/wide"
)

var errTransform = errors.New("not a list of transforms")

// ParseTransformAttribute reads SVG's syntax, which has no units.
func ParseTransformAttribute(text string) (*Transform, error) {
	m := wide.Identity()
	for s := Scan(text); !s.Done(); {
		name := s.word()
		s.SkipSpace()
		if !s.Accept('(') {
			return nil, errTransform
		}
		var buffer [6]float64
		args := buffer[:0]
		for more := true; more; more = s.Accept(',') || !s.Accept(')') {
			n, ok := s.Number()
			if !ok || len(args) == len(buffer) {
				return nil, errTransform
			}
			args = append(args, n)
		}
		step, ok := attributeStep(name, args)
		if !ok || s.Accept(',') && s.Done() {
			return nil, errTransform
		}
		m = m.Mul(step)
	}
	return &Transform{fixed: in3D(m)}, nil
}

func attributeStep(name string, a []float64) (wide.Matrix, bool) {
	switch n := len(a); {
	case name == "matrix" && n == 6:
		return matrixOf(a), true
	case name == "translate" && n == 1:
		return wide.Translate(a[0], 0), true
	case name == "translate" && n == 2:
		return wide.Translate(a[0], a[1]), true
	case name == "scale" && n <= 2:
		return scale(a[0], a[n-1]), true
	case name == "rotate" && n == 1:
		return Rotate(a[0]), true
	case name == "rotate" && n == 3:
		return about(Rotate(a[0]), a[1], a[2]), true
	case name == "skewX" && n == 1:
		return skew(a[0], 0), true
	case name == "skewY" && n == 1:
		return skew(0, a[0]), true
	}
	return wide.Matrix{}, false
}
