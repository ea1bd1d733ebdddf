package value

import "errors"

var (
	errLength    = errors.New("not a length")
	errNumber    = errors.New("not a number")
	errAngle     = errors.New("not an angle")
	errArguments = errors.New("not a list of arguments")
)

// ParseLength reads a length or a percentage, which may be a calc().
func ParseLength(text string, c *Context) (Length, error) {
	s := Scan(text)
	l, err := s.length(c)
	if err == nil && !s.Done() {
		err = errLength
	}
	return l, err
}

// ParseNumber reads a number, or a percentage as a fraction. Either may be a calc().
func ParseNumber(text string, c *Context) (float64, error) {
	s := Scan(text)
	n, err := s.factor(c)
	if err == nil && !s.Done() {
		err = errNumber
	}
	return n, err
}

// IsAngle reports whether text is an angle with its unit.
func IsAngle(text string) bool {
	s := Scan(text)
	q, err := s.quantity(&Context{})
	return err == nil && q.kind == isAngle && s.Done()
}

// expect reads a quantity, and fails with wanted if something else is next.
func (s *Scanner) expect(c *Context, wanted error) (quantity, error) {
	q, err := s.quantity(c)
	if errors.Is(err, errQuantity) {
		err = wanted
	}
	return q, err
}

func (s *Scanner) length(c *Context) (Length, error) {
	q, err := s.expect(c, errLength)
	if err != nil {
		return Length{}, err
	}
	return q.asLength(c)
}

func (s *Scanner) factor(c *Context) (float64, error) {
	q, err := s.expect(c, errNumber)
	if err != nil {
		return 0, err
	}
	return q.asFactor()
}

func (q quantity) asLength(c *Context) (Length, error) {
	switch {
	case q.kind == isAngle:
		return Length{}, errLength
	case q.kind == isNumber && !q.bareZero() && !c.Unitless:
		return Length{}, errors.New("a length needs a unit here")
	}
	return q.Length, nil
}

// asDepth is asLength for the z axis, along which a percentage has nothing to refer to.
func (q quantity) asDepth(c *Context) (Length, error) {
	if q.kind == isPercentage || q.Fraction != 0 {
		return Length{}, errors.New("a depth cannot be a percentage")
	}
	return q.asLength(c)
}

func (q quantity) asNumber() (float64, error) {
	if q.kind != isNumber {
		return 0, errNumber
	}
	return q.Px, nil
}

// asFactor is asNumber, but also takes a percentage.
func (q quantity) asFactor() (float64, error) {
	if q.kind == isPercentage {
		return q.Fraction, nil
	}
	return q.asNumber()
}

func (q quantity) asDegrees() (float64, error) {
	switch {
	case q.kind == isAngle, q.bareZero():
		return q.Px, nil
	case q.kind == isNumber:
		return 0, errors.New("an angle needs a unit here")
	}
	return 0, errAngle
}

// arguments reads values with commas between them, and the closing bracket.
func arguments[T any](s *Scanner, read func() (T, error)) ([]T, error) {
	const most = 16 // as matrix3d() has
	var args []T
	for more := true; more; more = len(args) < most && s.Accept(',') {
		arg, err := read()
		if err != nil {
			return nil, err
		}
		args = append(args, arg)
	}
	// CSS closes what is open at the end of a value.
	if !s.Accept(')') && !s.Done() {
		return nil, errArguments
	}
	return args, nil
}

// sequence reads the rest of a value: from one to most parts with spaces between them.
func sequence[T any](s *Scanner, most int, read func() (T, error)) ([]T, error) {
	var values []T
	for len(values) < most {
		v, err := read()
		values = append(values, v)
		if err != nil || s.Done() {
			return values, err
		}
	}
	return nil, errors.New("too many values")
}

// each converts all of a list, or fails at the first that it cannot.
func each[T any](list []quantity, convert func(quantity) (T, error)) ([]T, error) {
	converted := make([]T, len(list))
	for i, q := range list {
		var err error
		converted[i], err = convert(q)
		if err != nil {
			return nil, err
		}
	}
	return converted, nil
}
