package style

import (
	"errors"
	"image/color"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/downhill/downhill/svg/internal/outline"
	"github.com/downhill/downhill/svg/internal/value"
	"github.com/downhill/downhill/svg/internal/xmltree"
)

func parseID(text string, _ *reader) (string, error) { return text, nil }

var displays = strings.Fields(`block inline inline-block flow flow-root list-item flex inline-flex grid inline-grid
	table inline-table table-row-group table-header-group table-footer-group table-row table-column-group table-column
	table-cell table-caption ruby ruby-text math -webkit-box -webkit-inline-box -webkit-flex -webkit-inline-flex`)

func parseDisplay(text string, _ *reader) (Display, error) {
	text = strings.ToLower(text)
	switch text {
	case "none":
		return None, nil
	case "contents":
		return Contents, nil
	case "":
		return Shown, errKeyword
	}
	for word := range strings.FieldsSeq(text) {
		if !slices.Contains(displays, word) {
			return Shown, errKeyword
		}
	}
	return Shown, nil
}

// parseLanguages compares primary subtags only, since a browser set to en-US also accepts en.
func parseLanguages(text string, r *reader) (foreign bool, err error) {
	wanted, _, _ := strings.Cut(r.language, "-")
	for tag := range strings.SplitSeq(text, ",") {
		if primary, _, _ := strings.Cut(value.Trim(tag), "-"); strings.EqualFold(primary, wanted) {
			return false, nil
		}
	}
	return true, nil
}

func parseExtensions(text string, _ *reader) (unsupported bool, err error) {
	for uri := range strings.FieldsSeq(text) {
		if uri != "http://www.w3.org/1999/xhtml" && uri != "http://www.w3.org/1998/Math/MathML" {
			return true, nil
		}
	}
	return text == "", nil
}

func parseReference(text string, r *reader) (Reference, error) {
	id, local := strings.CutPrefix(text, "#")
	if !local {
		return Reference{text, xmltree.NoID}, nil
	}
	if decoded, err := url.PathUnescape(id); err == nil {
		id = decoded
	}
	return Reference{text, r.find(id)}, nil
}

func parseTransformAttribute(text string, _ *reader) (*value.Transform, error) {
	if text == "none" {
		text = ""
	}
	return value.ParseTransformAttribute(text)
}

func parseLength(text string, r *reader) (value.Length, error) {
	return value.ParseLength(text, &r.Context)
}

func parseSize(text string, r *reader) (value.Length, error) {
	l, err := parseLength(text, r)
	if err == nil && l.Negative() {
		// A calc() may come out negative, and is then clamped.
		if strings.Contains(text, "(") {
			return value.Length{}, nil
		}
		err = errNegative
	}
	return l, err
}

func parseExtent(text string, r *reader) (Extent, error) {
	if value.Is(text, "auto") {
		return Extent{Auto: true}, nil
	}
	l, err := parseSize(text, r)
	return Extent{Length: l, Known: true}, err
}

// parseLogicalSize drops a bare number in silence: Inkscape gives text such an inline-size.
func parseLogicalSize(text string, r *reader) (Extent, error) {
	if n, err := strconv.ParseFloat(text, 64); err == nil && n != 0 {
		return Extent{}, errNoEffect
	}
	return withUnits(parseExtent)(text, r)
}

// parseFrameExtent keeps a negative size, which is no size on the root and an empty one elsewhere.
func parseFrameExtent(text string, r *reader) (Extent, error) {
	e, err := parseExtent(text, r)
	if errors.Is(err, errNegative) {
		err = partlyError{err}
	}
	return e, err
}

// parseUseExtent reads all that is not a length as zero, as Chromium does.
func parseUseExtent(text string, r *reader) (Extent, error) {
	l, err := parseSize(text, r)
	if err != nil {
		return Extent{Known: true}, partlyError{err}
	}
	return Extent{Length: l, Known: true}, nil
}

// parseRadiusAttribute ignores a negative radius, and reads any other fault as zero, even "auto".
func parseRadiusAttribute(text string, r *reader) (Extent, error) {
	e, err := parseUseExtent(text, r)
	if errors.Is(err, errNegative) {
		err = errNegative
	}
	return e, err
}

func shape(parse func(string) (outline.Shape, error)) parser[*outline.Shape] {
	return func(text string, _ *reader) (*outline.Shape, error) {
		s, err := parse(text)
		if err != nil {
			err = partlyError{err}
		}
		return &s, err
	}
}

func parsePathAttribute(text string, r *reader) (*outline.Shape, error) {
	if text == "none" {
		text = ""
	}
	return shape(outline.Path)(text, r)
}

func parsePathProperty(text string, _ *reader) (*outline.Shape, error) {
	if value.Is(text, "none") {
		return &outline.Shape{}, nil
	}
	data, rest, ok := cutFunction(text, "path")
	if !ok || rest != "" {
		return nil, errors.New(`not path("…")`)
	}
	s, err := outline.Path(data)
	return &s, err
}

// cutFunction splits name(argument) from what follows, and takes the argument out of its quotes.
func cutFunction(text, name string) (argument, rest string, ok bool) {
	head, tail, _ := strings.Cut(text, "(")
	tail = value.Trim(tail)
	if !value.Is(head, name) || tail == "" {
		return "", "", false
	}
	if quote := tail[:1]; quote == `"` || quote == "'" {
		argument, tail, _ = strings.Cut(tail[1:], quote)
		rest, ok = strings.CutPrefix(value.Trim(tail), ")")
	} else {
		argument, rest, ok = strings.Cut(tail, ")")
	}
	return value.Trim(argument), value.Trim(rest), ok
}

func parseColor(text string, _ *reader) (color.NRGBA, error) {
	if value.Is(text, "currentColor") {
		return color.NRGBA{}, errNoEffect
	}
	return value.ParseColor(text)
}

func parsePaint(text string, r *reader) (p Paint, err error) {
	if link, fallback, ok := cutFunction(text, "url"); ok {
		server, _ := parseReference(link, r)
		p.Server = max(server.Target, 0)
		if fallback == "" {
			p.Present = p.Server != 0
			if !p.Present {
				err = partlyError{errors.New("nothing in this file has that id")}
			}
			return p, err
		}
		text = fallback
	}
	p.Present = p.Server != 0 || !value.Is(text, "none")
	p.Current = value.Is(text, "currentColor")
	if !p.Current && !value.Is(text, "none") {
		p.Color, err = value.ParseColor(text)
	}
	return p, err
}

func parseOpacity(text string, r *reader) (float64, error) {
	n, err := value.ParseNumber(text, &r.Context)
	return max(0, min(n, 1)), err
}

func parseMiterLimit(text string, r *reader) (float64, error) {
	n, err := value.ParseNumber(text, &r.Context)
	if n < 0 {
		err = errNegative
	}
	return n, err
}

func parsePaintOrder(text string, _ *reader) (strokeFirst bool, err error) {
	before, _, _ := strings.Cut(strings.ToLower(text), "fill")
	return strings.Contains(before, "stroke"), nil
}
