package value

import (
	"cmp"
	"errors"
	"strings"
)

// ParseTransform reads the CSS property, whose lengths and angles need units.
func ParseTransform(text string, c *Context) (*Transform, error) {
	t := noTransform()
	if Is(text, "none") {
		return t, nil
	}
	s := Scan(text)
	for more := true; more; more = !s.Done() {
		if err := t.step(&s, c); errors.Is(err, errArguments) {
			return nil, errTransform
		} else if err != nil {
			return nil, err
		}
	}
	return t, nil
}

// argumentCounts holds the least and the most arguments of each function.
var argumentCounts = map[string][2]int{
	"matrix": {6, 6}, "matrix3d": {16, 16}, "perspective": {1, 1},
	"translate": {1, 2}, "translatex": {1, 1}, "translatey": {1, 1}, "translatez": {1, 1}, "translate3d": {3, 3},
	"scale": {1, 2}, "scalex": {1, 1}, "scaley": {1, 1}, "scalez": {1, 1}, "scale3d": {3, 3},
	"rotate": {1, 1}, "rotatex": {1, 1}, "rotatey": {1, 1}, "rotatez": {1, 1}, "rotate3d": {4, 4},
	"skew": {1, 2}, "skewx": {1, 1}, "skewy": {1, 1},
}

// step reads one function of a list.
func (t *Transform) step(s *Scanner, c *Context) error {
	name, _ := s.function()
	count, known := argumentCounts[name]
	if !known {
		return errTransform
	}
	if none := *s; name == "perspective" && none.keyword() == "none" && none.Accept(')') {
		*s = none
		return nil
	}
	args, err := arguments(s, func() (quantity, error) { return s.expect(c, errTransform) })
	switch {
	case err != nil:
		return err
	case len(args) < count[0] || len(args) > count[1]:
		return errTransform
	case strings.HasPrefix(name, "translate"):
		return t.translateBy(alongAxis(name, args, number(0)), c)
	case strings.HasPrefix(name, "scale"):
		return t.scaleBy(alongAxis(name, args, number(1)))
	case strings.HasPrefix(name, "skew"):
		return t.skewBy(alongAxis(name, args, number(0)))
	case name == "rotate3d":
		return t.rotateBy(args[:3], args[3])
	case strings.HasPrefix(name, "rotate"):
		return t.rotateBy(axes[cmp.Or(name[len("rotate"):], "z")], args[0])
	case name == "perspective":
		return t.notePerspective(args[0], c)
	}
	return t.multiplyBy(args)
}

// alongAxis returns the three arguments that a function for one axis, such as scaleY, stands for.
func alongAxis(name string, args []quantity, neutral quantity) []quantity {
	axis := strings.IndexByte("xyz", name[len(name)-1])
	if axis < 0 {
		return args
	}
	all := []quantity{neutral, neutral, neutral}
	all[axis] = args[0]
	return all
}

var axes = map[string][]quantity{
	"x": {number(1), number(0), number(0)}, "y": {number(0), number(1), number(0)}, "z": {number(0), number(0), number(1)},
}

func (t *Transform) translateBy(args []quantity, c *Context) (err error) {
	var by [3]Length
	for axis, q := range args {
		if axis == 2 {
			by[axis], err = q.asDepth(c)
		} else {
			by[axis], err = q.asLength(c)
		}
		if err != nil {
			return err
		}
	}
	t.translate(by)
	return nil
}

func (t *Transform) scaleBy(args []quantity) error {
	factors, err := each(args, quantity.asFactor)
	if err != nil {
		return err
	}
	by := [3]float64{1: factors[0], 2: 1}
	copy(by[:], factors)
	t.multiply(scale3D(by[0], by[1], by[2]))
	return nil
}

func (t *Transform) skewBy(args []quantity) error {
	degrees, err := each(args, quantity.asDegrees)
	if err != nil {
		return err
	}
	degrees = append(degrees, 0)
	t.multiply(in3D(skew(degrees[0], degrees[1])))
	return nil
}

func (t *Transform) rotateBy(axis []quantity, angle quantity) error {
	direction, axisErr := each(axis, quantity.asNumber)
	degrees, angleErr := angle.asDegrees()
	if err := cmp.Or(axisErr, angleErr); err != nil {
		return err
	}
	t.multiply(rotate3D([3]float64(direction), degrees))
	return nil
}

func (t *Transform) notePerspective(distance quantity, c *Context) error {
	l, err := distance.asDepth(c)
	if err == nil && l.Negative() && !distance.calculated {
		err = errors.New("a perspective may not be negative")
	}
	t.perspective = true
	return err
}

// multiplyBy takes the six arguments of matrix(), or the sixteen of matrix3d(), column by column.
func (t *Transform) multiplyBy(args []quantity) error {
	a, err := each(args, quantity.asNumber)
	switch {
	case err != nil:
	case len(a) == 6:
		t.multiply(in3D(matrixOf(a)))
	default:
		t.multiply(matrix3D{{a[0], a[4], a[8], a[12]}, {a[1], a[5], a[9], a[13]}, {a[2], a[6], a[10], a[14]}})
		t.perspective = t.perspective || a[11] != 0
		t.inexact = t.inexact || a[3] != 0 || a[7] != 0 || a[15] != 1
	}
	return err
}

// ParseTranslate reads the CSS property translate.
func ParseTranslate(text string, c *Context) (*Transform, error) {
	return parseByAxis(text, c, errLength, func(t *Transform, args []quantity) error { return t.translateBy(args, c) })
}

// ParseScale reads the CSS property scale.
func ParseScale(text string, c *Context) (*Transform, error) {
	return parseByAxis(text, c, errNumber, (*Transform).scaleBy)
}

// parseByAxis reads "none", or up to one quantity for each axis.
func parseByAxis(text string, c *Context, wanted error, apply func(*Transform, []quantity) error) (*Transform, error) {
	t := noTransform()
	if Is(text, "none") {
		return t, nil
	}
	s := Scan(text)
	args, err := sequence(&s, 3, func() (quantity, error) { return s.expect(c, wanted) })
	if err != nil {
		return nil, err
	}
	return t, apply(t, args)
}

var errRotation = errors.New("not an angle, with or without an axis")

// ParseRotate reads the CSS property rotate.
func ParseRotate(text string, c *Context) (*Transform, error) {
	t := noTransform()
	if Is(text, "none") {
		return t, nil
	}
	var parts []quantity
	for s := Scan(text); !s.Done() && len(parts) <= 4; {
		if word := s.keyword(); axes[word] != nil {
			parts = append(parts, axes[word]...)
		} else if q, err := s.expect(c, errRotation); word != "" || err != nil {
			return nil, cmp.Or(err, errRotation)
		} else {
			parts = append(parts, q)
		}
	}
	if len(parts) == 1 {
		parts = append(parts, axes["z"]...)
	}
	switch {
	case len(parts) != 4:
	case parts[0].kind == isAngle:
		return t, t.rotateBy(parts[1:], parts[0])
	case parts[3].kind == isAngle:
		return t, t.rotateBy(parts[:3], parts[3])
	}
	return nil, errRotation
}
