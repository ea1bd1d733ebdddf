package style

import (
	"errors"
	"slices"
	"strings"

	"github.com/downhill/downhill/svg/internal/css"
	"github.com/downhill/downhill/svg/internal/value"
)

// Layout holds what sizes the root and places it in the window. It means nothing on any other element.
type Layout struct {
	MinWidth, MinHeight, MaxWidth, MaxHeight Extent
	MarginTop                                Extent
	// Margins has an entry for each direction, since that decides which declarations compete.
	Margins   [2]Margins
	Direction Direction
	// Absolute says that the position is absolute or fixed, and Anchored that the root is
	// then placed by something other than the top left corner.
	Absolute, Anchored bool
}

// Margins are those where a line of text starts and ends.
type Margins struct{ Start, End Extent }

// Direction is the way that a line of text runs.
type Direction uint8

// The values of direction.
const (
	LeftToRight Direction = iota
	RightToLeft
)

func (t *table) addLayout() {
	t.addSizeLimits()
	t.addMargins()
	direction := own(t, func(s *Style) *Direction { return &s.Direction }).
		readBy(oneOf(map[string]Direction{"ltr": LeftToRight, "rtl": RightToLeft}))
	t.both("direction", direction.ofRoot())
	t.declare("position", own(t, func(s *Style) *bool { return &s.Absolute }).
		readBy(oneOf(map[string]bool{"static": false, "relative": false, "sticky": false, "absolute": true, "fixed": true})).ofRoot())

	anchored := own(t, func(s *Style) *bool { return &s.Anchored })
	t.declare("right bottom inset inset-inline inset-block inset-inline-start inset-inline-end inset-block-end",
		anchored.readBy(parseFarInset).plain().ofRoot())
	t.declare("align-self -webkit-align-self position-area", anchored.readBy(parseAnchoring).plain().ofRoot())
}

func (t *table) addSizeLimits() {
	for _, limit := range []struct {
		physical, logical, unlimited string
		at                           func(*Style) *Extent
	}{
		{"min-width", "min-inline-size -webkit-min-logical-width", "auto", func(s *Style) *Extent { return &s.MinWidth }},
		{"max-width", "max-inline-size -webkit-max-logical-width", "none", func(s *Style) *Extent { return &s.MaxWidth }},
		{"min-height", "min-block-size -webkit-min-logical-height", "auto", func(s *Style) *Extent { return &s.MinHeight }},
		{"max-height", "max-block-size -webkit-max-logical-height", "none", func(s *Style) *Extent { return &s.MaxHeight }},
	} {
		parse := func(text string, r *reader) (Extent, error) {
			if value.Is(text, limit.unlimited) {
				return Extent{}, nil
			}
			l, err := parseSize(text, r)
			return Extent{Length: l, Known: true}, err
		}
		f := own(t, limit.at)
		t.declare(limit.physical, f.readBy(parse).ofRoot())
		t.declare(limit.logical, f.readBy(withUnits(parse)).ofRoot())
	}
}

func (t *table) addMargins() {
	top := []field[Extent]{own(t, func(s *Style) *Extent { return &s.MarginTop })}
	var start, end []field[Extent]
	for _, d := range []Direction{LeftToRight, RightToLeft} {
		start = append(start, own(t, func(s *Style) *Extent { return &s.Margins[d].Start }))
		end = append(end, own(t, func(s *Style) *Extent { return &s.Margins[d].End }))
	}
	left, right := []field[Extent]{start[LeftToRight], end[RightToLeft]}, []field[Extent]{end[LeftToRight], start[RightToLeft]}

	// Each name comes with the sides for which its values stand. The bottom moves nothing.
	declare := func(names string, parse parser[Extent], sides ...[]field[Extent]) {
		for i, side := range sides {
			for _, f := range side {
				t.declare(names, f.readBy(sideOf(parse, i, len(sides))).ofRoot())
			}
		}
	}
	declare("margin", parseMargin, top, right, nil, left)
	declare("margin-top", parseMargin, top)
	declare("margin-left", parseMargin, left)
	declare("margin-right", parseMargin, right)
	logical := withUnits(parseMargin)
	declare("margin-block", logical, top, nil)
	declare("margin-inline", logical, start, end)
	declare("margin-block-start -webkit-margin-before", logical, top)
	declare("margin-inline-start -webkit-margin-start", logical, start)
	declare("margin-inline-end -webkit-margin-end", logical, end)
}

// sideOf reads a value for each of some sides, and returns that for one. A side
// without a value takes that of the side opposite, or else the first.
func sideOf(parse parser[Extent], side, sides int) parser[Extent] {
	return func(text string, r *reader) (_ Extent, err error) {
		words := css.Words(text)
		if len(words) == 0 || len(words) > sides {
			return Extent{}, errors.New("it has too few or too many values")
		}
		values := make([]Extent, sides)
		for i := range values {
			if i >= len(words) {
				values[i] = values[max(i-2, 0)]
				continue
			}
			values[i], err = parse(words[i], r)
			if err != nil {
				return Extent{}, err
			}
		}
		return values[side], nil
	}
}

func parseMargin(text string, r *reader) (Extent, error) {
	if value.Is(text, "auto") {
		return Extent{Auto: true}, nil
	}
	l, err := parseLength(text, r)
	return Extent{Length: l, Known: true}, err
}

// parseFarInset refuses a distance, and notes a 0, which moves only a root that is absolute.
func parseFarInset(text string, r *reader) (anchored bool, err error) {
	if !isZeroOr("auto")(text) {
		return false, errRootOnly
	}
	return parseAnchoring(text, r)
}

// parseAnchoring sets nothing for a neutral value, so that it cannot undo another property that shares its slot.
func parseAnchoring(text string, _ *reader) (anchored bool, err error) {
	if slices.ContainsFunc(strings.Fields(text), func(word string) bool { return !consistsOf("auto", "normal", "none")(word) }) {
		return true, nil
	}
	return false, errNoEffect
}
