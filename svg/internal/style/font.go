package style

import (
	"slices"
	"strings"

	"github.com/downhill/downhill/svg/internal/css"
	"github.com/downhill/downhill/svg/internal/value"
)

// sizeKeywords are the absolute sizes. Browsers keep a smaller set for font-family: monospace.
var sizeKeywords = []sizeKeyword{
	{"xx-small", 9, 9}, {"x-small", 10, 10}, {"small", 13, 12}, medium,
	{"large", 18, 16}, {"x-large", 24, 20}, {"xx-large", 32, 26}, {"xxx-large", 48, 39},
}

var medium = sizeKeyword{"medium", 16, 13}

type sizeKeyword struct {
	name              string
	usual, monospaced float64
}

type fontSize struct {
	value.Length
	// keyword, unless nil, gives the size in place of the length.
	keyword *sizeKeyword
	// absolute says that the size stems from a length, not from a keyword further up.
	absolute bool
}

// Font returns the sizes that em and rem refer to.
func (s *Style) Font() value.Font { return value.Font{Em: s.fontSize.Px, Rem: s.rootEm} }

// settleFont turns what depends on a font into pixels, which is how it is inherited.
func (s *Style) settleFont(parent *Style, root bool) {
	size := &s.fontSize
	if size.keyword == nil {
		size.absolute = size.absolute || parent.fontSize.absolute
	}
	px := max(0, size.Resolve(parent.fontSize.Px, parent.Font()))
	switch {
	case size.keyword != nil && s.monospace:
		px = size.keyword.monospaced
	case size.keyword != nil:
		px = size.keyword.usual
	case size.absolute, s.monospace == parent.monospace:
	case s.monospace:
		px = px * medium.monospaced / medium.usual
	default:
		px = px * medium.usual / medium.monospaced
	}
	size.Length = value.Length{Px: px}
	if root {
		s.rootEm = px
	}
	s.StrokeWidth = s.StrokeWidth.WithFont(s.Font())
}

func parseFontSize(text string, r *reader) (fontSize, error) {
	if i := slices.IndexFunc(sizeKeywords, func(k sizeKeyword) bool { return value.Is(text, k.name) }); i >= 0 {
		return fontSize{keyword: &sizeKeywords[i]}, nil
	}
	const step = 1.2
	switch strings.ToLower(text) {
	case "smaller":
		return fontSize{Length: value.Length{Em: 1 / step}}, nil
	case "larger":
		return fontSize{Length: value.Length{Em: step}}, nil
	}
	size, err := parseSize(text, r)
	// Chromium takes any calc() for absolute.
	return fontSize{Length: size, absolute: size.Em == 0 && size.Fraction == 0 || strings.Contains(text, "(")}, err
}

// parseFontFamily passes over a fault in silence, since only text would show it.
func parseFontFamily(text string, _ *reader) (monospace bool, err error) {
	if !isFamilyList(css.Words(text)) {
		return false, errNoEffect
	}
	return value.Is(text, "monospace"), nil
}
