package value

import "errors"

var errTransform = errors.New("not a list of transforms")

// ParseTransformAttribute reads SVG's syntax, which has no units.
func ParseTransformAttribute(text string) (*Transform, error) {
	m := Identity()
	for s := Scan(text); !s.Done(); {
		name := s.word()
		if s.SkipSpace(); !s.Accept('(') {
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
	return &Transform{fixed: m.in3D()}, nil
}

func attributeStep(name string, a []float64) (Matrix, bool) {
	switch n := len(a); {
	case name == "matrix" && n == 6:
		return Matrix{a[0], a[1], a[2], a[3], a[4], a[5]}, true
	case name == "translate" && n == 1:
		return Translate(a[0], 0), true
	case name == "translate" && n == 2:
		return Translate(a[0], a[1]), true
	case name == "scale" && n <= 2:
		return scale(a[0], a[n-1]), true
	case name == "rotate" && n == 1:
		return Rotate(a[0]), true
	case name == "rotate" && n == 3:
		return Rotate(a[0]).About(a[1], a[2]), true
	case name == "skewX" && n == 1:
		return skew(a[0], 0), true
	case name == "skewY" && n == 1:
		return skew(0, a[0]), true
	}
	return Matrix{}, false
}
