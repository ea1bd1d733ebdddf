package style

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/downhill/downhill/svg/internal/css"
	"github.com/downhill/downhill/svg/internal/value"
)

// font is what the shorthand of that name says about sizes.
type font struct {
	size      fontSize
	monospace bool
}

var errFont = errors.New("not a font with a size and a family")

var systemFonts = strings.Fields("caption icon menu message-box small-caption status-bar")

// parseFont reads the shorthand, which a fault in any part voids as a whole.
func parseFont(text string, r *reader) (f font, err error) {
	if isAnyOf(text, systemFonts) {
		return f, errors.New("the size of a system font is not known")
	}
	r.Unitless = false
	words, ok := skipFontTraits(css.Words(text))
	if !ok || len(words) < 2 {
		return f, errFont
	}
	f.size, err = parseFontSize(words[0], r)
	if err != nil {
		return f, err
	}
	if strings.Contains(text, "var(") {
		return f, partlyError{errVariable}
	}
	family := words[1:]
	if family[0] == "/" && len(family) > 1 {
		if err := checkLineHeight(family[1], *r); err != nil {
			return f, err
		}
		family = family[2:]
	}
	if !isFamilyList(family) {
		return f, errFont
	}
	f.monospace = len(family) == 1 && value.Is(family[0], "monospace")
	return f, nil
}

// checkLineHeight works on a copy of the reader, since an estimate here sizes no shape.
func checkLineHeight(text string, r reader) (err error) {
	if !value.Is(text, "normal") {
		r.Unitless = true
		_, err = parseSize(text, &r)
	}
	return err
}

// The traits that may stand before the size, each once.
const (
	slant = iota
	variant
	weight
	stretch
	traits
)

var traitKeywords = [traits][]string{
	slant:   {"italic", "oblique"},
	variant: {"small-caps"},
	weight:  {"bold", "bolder", "lighter"},
	stretch: strings.Fields("ultra-condensed extra-condensed condensed semi-condensed semi-expanded expanded extra-expanded ultra-expanded"),
}

// skipFontTraits returns the words from the size on, or false if a trait is given twice.
func skipFontTraits(words []string) ([]string, bool) {
	var given [traits]bool
	for n := 0; n < traits && len(words) > 0; n++ {
		word := words[0]
		trait := slices.IndexFunc(traitKeywords[:], func(keywords []string) bool { return isAnyOf(word, keywords) })
		if number, err := strconv.ParseFloat(word, 64); err == nil && 1 <= number && number <= 1000 {
			trait = weight
		}
		switch {
		case value.Is(word, "normal"):
		case trait < 0:
			return words, true
		case given[trait]:
			return nil, false
		default:
			given[trait] = true
		}
		words = words[1:]
		if value.Is(word, "oblique") && len(words) > 0 && value.IsAngle(words[0]) {
			words = words[1:]
		}
	}
	return words, true
}

var (
	genericFamilies = strings.Fields("serif sans-serif cursive fantasy monospace system-ui math")
	reservedNames   = strings.Fields("inherit initial unset revert revert-layer default")
)

// isFamilyList reports whether words are families with commas between them, each a string or a run of names.
func isFamilyList(words []string) bool {
	for {
		end := slices.Index(words, ",")
		if end < 0 {
			return isFamily(words)
		}
		if !isFamily(words[:end]) {
			return false
		}
		words = words[end+1:]
	}
}

func isFamily(words []string) bool {
	switch {
	case len(words) == 0:
		return false
	case len(words) == 1:
		return css.IsString(words[0]) || css.IsName(words[0]) && !isAnyOf(words[0], reservedNames)
	}
	return !isAnyOf(words[0], genericFamilies) && !slices.ContainsFunc(words, func(word string) bool { return !css.IsName(word) })
}
