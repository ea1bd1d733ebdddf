package value

import (
	"errors"
	"math"
	"slices"
)

// kind is what a quantity measures.
type kind uint8

const (
	isNumber kind = iota
	isPercentage
	isLength // which may include a percentage
	isAngle
)

// quantity is a number with its unit, or what a calc() comes to. A number, and an
// angle in degrees, are held in Px.
type quantity struct {
	Length
	kind       kind
	calculated bool
}

func number(n float64) quantity { return quantity{Length: Length{Px: n}} }

// fixed reports whether q is the same wherever it is used.
func (q quantity) fixed() bool { return q.kind != isPercentage && q.Length == Length{Px: q.Px} }

// bareZero reports whether q is the 0 that may stand for a length, or in a function for an angle.
func (q quantity) bareZero() bool { return q == number(0) }

var (
	// errQuantity leaves it to the caller to say what it wanted.
	errQuantity = errors.New("not a number with a known unit")
	errCalc     = errors.New("not a valid calculation")
)

const maxCalcDepth = 32

var (
	degreesPer = map[string]float64{"deg": 1, "grad": 0.9, "rad": 180 / math.Pi, "turn": 360}
	constants  = map[string]float64{"pi": math.Pi, "e": math.E}
)

// quantity reads a number with its unit, or a function such as calc().
func (s *Scanner) quantity(c *Context) (quantity, error) {
	if s.Peek() == '(' {
		return quantity{}, errQuantity
	}
	return s.operand(c, 0)
}

func (s *Scanner) operand(c *Context, depth int) (quantity, error) {
	if name, ok := s.function(); ok {
		return s.call(name, c, depth+1)
	}
	if depth > 0 && isLetter(s.Peek()) {
		if n, ok := constants[s.keyword()]; ok {
			return number(n), nil
		}
		return quantity{}, ErrUnread
	}
	n, name, ok := s.dimension()
	if !ok {
		return quantity{}, errQuantity
	}
	if name == "" {
		return number(n), nil
	}
	if unit, ok := c.unit(name); ok && name == "%" {
		return quantity{Length: unit.times(n), kind: isPercentage}, nil
	} else if ok {
		return quantity{Length: unit.times(n), kind: isLength}, nil
	}
	if degrees, ok := degreesPer[name]; ok {
		return quantity{Length: Length{Px: float64(n * degrees)}, kind: isAngle}, nil
	}
	return quantity{}, errQuantity
}

// call reads what follows the opening bracket of a function.
func (s *Scanner) call(name string, c *Context, depth int) (quantity, error) {
	function, known := mathFunctions[name]
	if !known || depth > maxCalcDepth {
		return quantity{}, ErrUnread
	}
	args, err := arguments(s, func() (quantity, error) { return s.sum(c, depth) })
	if errors.Is(err, errArguments) {
		err = errCalc
	}
	if err != nil {
		return quantity{}, err
	}
	q, err := function(args)
	if sum := q.Px + q.Fraction + q.Em + q.Rem; err == nil && (math.IsNaN(sum) || math.IsInf(sum, 0)) {
		err = ErrUnread
	}
	q.calculated = true
	return q, err
}

func (s *Scanner) sum(c *Context, depth int) (quantity, error) {
	total, err := s.product(c, depth)
	for err == nil && (s.Peek() == '+' || s.Peek() == '-') {
		if !isSpace(s.at(s.pos-1)) || !isSpace(s.at(s.pos+1)) {
			return quantity{}, errCalc
		}
		sign := 1.0
		if !s.Accept('+') && s.Accept('-') {
			sign = -1
		}
		var next quantity
		next, err = s.product(c, depth)
		switch {
		case err != nil, next.kind == total.kind:
		case next.spatial() && total.spatial():
			total.kind = isLength
		default:
			err = errCalc
		}
		total.Length = total.plus(next.times(sign))
	}
	return total, err
}

func (q quantity) spatial() bool { return q.kind == isLength || q.kind == isPercentage }

func (s *Scanner) product(c *Context, depth int) (quantity, error) {
	total, err := s.operand(c, depth)
	for err == nil && (s.Peek() == '*' || s.Peek() == '/') {
		divide := !s.Accept('*') && s.Accept('/')
		var next quantity
		next, err = s.operand(c, depth)
		switch {
		case err != nil:
		case !divide && next.kind == isNumber:
			total.Length = total.times(next.Px)
		case !divide && total.kind == isNumber:
			total = quantity{Length: next.times(total.Px), kind: next.kind}
		case !divide, !next.fixed(), next.Px == 0:
			err = ErrUnread
		case next.kind == isNumber:
			total.Length = total.times(1 / next.Px)
		case next.kind == total.kind && total.fixed():
			total = number(total.Px / next.Px)
		default:
			err = ErrUnread
		}
	}
	return total, err
}

type mathFunction func(args []quantity) (quantity, error)

// mathFunctions are those whose result has the same bits on every architecture. A bare bracket has no name.
var mathFunctions = map[string]mathFunction{
	"": calc, "calc": calc, "-webkit-calc": calc,
	"min":   ofOneKind(0, slices.Min),
	"max":   ofOneKind(0, slices.Max),
	"clamp": ofOneKind(3, func(x []float64) float64 { return max(x[0], min(x[1], x[2])) }),
	"abs":   ofOneKind(1, func(x []float64) float64 { return math.Abs(x[0]) }),
	"sqrt":  squareRoot,
	"sin":   ofAngle(func(degrees float64) float64 { return Rotate(degrees).B }),
	"cos":   ofAngle(func(degrees float64) float64 { return Rotate(degrees).A }),
	"tan":   ofAngle(func(degrees float64) float64 { return Rotate(degrees).B / Rotate(degrees).A }),
}

func calc(args []quantity) (quantity, error) {
	if len(args) != 1 {
		return quantity{}, errCalc
	}
	return args[0], nil
}

// ofOneKind makes a function whose result is of the kind of its arguments. A count of 0 takes any number of them.
func ofOneKind(count int, f func([]float64) float64) mathFunction {
	return func(args []quantity) (quantity, error) {
		numbers := make([]float64, len(args))
		for i, q := range args {
			if !q.fixed() || !args[0].fixed() {
				return quantity{}, ErrUnread
			}
			if q.kind != args[0].kind || count != 0 && count != len(args) {
				return quantity{}, errCalc
			}
			numbers[i] = q.Px
		}
		return quantity{Length: Length{Px: f(numbers)}, kind: args[0].kind}, nil
	}
}

func squareRoot(args []quantity) (quantity, error) {
	if len(args) != 1 || args[0].kind != isNumber {
		return quantity{}, errCalc
	}
	return number(math.Sqrt(args[0].Px)), nil
}

// ofAngle makes a function of an angle, for which a number counts as radians.
func ofAngle(f func(degrees float64) float64) mathFunction {
	return func(args []quantity) (quantity, error) {
		switch {
		case len(args) != 1 || args[0].spatial():
			return quantity{}, errCalc
		case args[0].kind == isNumber:
			return number(f(float64(args[0].Px * degreesPer["rad"]))), nil
		}
		return number(f(args[0].Px)), nil
	}
}
