package anim

import (
	"errors"
	"fmt"
	"math"

	"github.com/downhill/downhill/affine"
)

// The kinds of error, for [errors.Is]. The error itself names the place and the cause.
var (
	// ErrUnknown is a name that the rig does not have.
	ErrUnknown = errors.New("anim: unknown name")
	// ErrCycle is a bone or a constraint that would depend on itself.
	ErrCycle = errors.New("anim: cycle")
	// ErrInvalid is any other fault in a description, such as a NaN or a size past the limits.
	ErrInvalid = errors.New("anim: invalid description")
)

// kindError reads as its own text alone, and matches its kind.
type kindError struct {
	kind error
	text string
}

func (e kindError) Error() string { return e.text }
func (e kindError) Unwrap() error { return e.kind }

func invalid(format string, args ...any) error {
	return kindError{ErrInvalid, fmt.Sprintf(format, args...)}
}

func unknown(what, name string) error {
	return kindError{ErrUnknown, fmt.Sprintf("there is no %s %q", what, name)}
}

var errNotFinite = invalid("a number is NaN or infinite")

func finite(numbers ...float32) bool {
	for _, x := range numbers {
		if !(-math.MaxFloat32 <= x && x <= math.MaxFloat32) {
			return false
		}
	}
	return true
}

func finitePoints(points ...affine.Vec) bool {
	for _, p := range points {
		if !finite(p.X, p.Y) {
			return false
		}
	}
	return true
}

// mustBeFinite keeps a NaN out of a clock, where it would stay.
func mustBeFinite(call string, numbers ...float32) {
	if !finite(numbers...) {
		panic("anim: " + call + ": " + errNotFinite.Error())
	}
}
