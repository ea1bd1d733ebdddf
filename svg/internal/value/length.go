package value

import "math"

// Size is a width and a height.
type Size struct{ W, H float64 }

// Diagonal is what a percentage refers to when it has no direction.
func (s Size) Diagonal() float64 { return math.Sqrt((float64(s.W*s.W) + float64(s.H*s.H)) / 2) }

// Font holds the sizes that em and rem refer to.
type Font struct{ Em, Rem float64 }

// Length is a sum of parts in the units that depend on where it is used.
type Length struct{ Px, Fraction, Em, Rem float64 }

// Resolve returns the length in user units, where whole is 100%.
func (l Length) Resolve(whole float64, font Font) float64 {
	return l.WithFont(font).Px + float64(l.Fraction*whole)
}

// WithFont returns l with only pixels and a percentage left, which is how it is inherited.
func (l Length) WithFont(font Font) Length {
	return Length{Px: l.Px + float64(l.Em*font.Em) + float64(l.Rem*font.Rem), Fraction: l.Fraction}
}

// Negative reports whether l is below zero wherever it is used.
func (l Length) Negative() bool { return l != Length{} && max(l.Px, l.Fraction, l.Em, l.Rem) <= 0 }

func (l Length) plus(m Length) Length {
	return Length{l.Px + m.Px, l.Fraction + m.Fraction, l.Em + m.Em, l.Rem + m.Rem}
}

func (l Length) times(k float64) Length {
	return Length{float64(l.Px * k), float64(l.Fraction * k), float64(l.Em * k), float64(l.Rem * k)}
}

// Context is what the reading of a value depends on.
type Context struct {
	Window Size
	// Unitless says that a bare number is a length in pixels.
	Unitless bool
	// Guessed is set when a unit needs a font's metrics, and was estimated.
	Guessed bool
}

func (c *Context) unit(name string) (Length, bool) {
	const inch = 96.0
	switch name {
	case "px":
		return Length{Px: 1}, true
	case "%":
		return Length{Fraction: 0.01}, true
	case "in":
		return Length{Px: inch}, true
	case "cm":
		return Length{Px: inch / 2.54}, true
	case "mm":
		return Length{Px: inch / 25.4}, true
	case "q":
		return Length{Px: inch / 101.6}, true
	case "pt":
		return Length{Px: inch / 72}, true
	case "pc":
		return Length{Px: inch / 6}, true
	case "em":
		return Length{Em: 1}, true
	case "rem":
		return Length{Rem: 1}, true
	}
	if estimate, ok := fontUnits[name]; ok {
		c.Guessed = true
		return estimate, true
	}
	return c.windowUnit(name)
}

// fontUnits are estimates for the units that depend on a font's glyphs.
var fontUnits = map[string]Length{
	"ex": {Em: 0.5}, "ch": {Em: 0.5}, "cap": {Em: 0.7}, "ic": {Em: 1}, "lh": {Em: 1.2},
	"rex": {Rem: 0.5}, "rch": {Rem: 0.5}, "rcap": {Rem: 0.7}, "ric": {Rem: 1}, "rlh": {Rem: 1.2},
}

func (c *Context) windowUnit(name string) (Length, bool) {
	// The small, large and dynamic viewports are all the one window.
	if b := name[0]; b == 's' || b == 'l' || b == 'd' {
		name = name[1:]
	}
	var whole float64
	switch name {
	case "vw", "vi":
		whole = c.Window.W
	case "vh", "vb":
		whole = c.Window.H
	case "vmin":
		whole = min(c.Window.W, c.Window.H)
	case "vmax":
		whole = max(c.Window.W, c.Window.H)
	default:
		return Length{}, false
	}
	return Length{Px: whole / 100}, true
}
