package style

import (
	"errors"
	"slices"
	"strings"

	"github.com/downhill/downhill/svg/internal/value"
	"github.com/downhill/downhill/svg/internal/xmltree"
)

// reader is what the parsers of values may consult.
type reader struct {
	value.Context
	tree     *xmltree.Tree
	language string
	ids      map[string]xmltree.ID
}

// find returns the first element with an id.
func (r *reader) find(id string) xmltree.ID {
	if r.ids == nil {
		r.ids = map[string]xmltree.ID{}
		for e := xmltree.ID(r.tree.Len() - 1); e >= 0; e-- {
			if id, _ := r.tree.Attr(e, "id"); id != "" {
				r.ids[id] = e
			}
		}
	}
	if e, ok := r.ids[id]; ok {
		return e
	}
	return xmltree.NoID
}

type parser[T any] = func(text string, r *reader) (T, error)

var (
	errKeyword  = errors.New("not one of its keywords")
	errNegative = errors.New("it may not be negative")
	// errNoEffect drops a declaration without a warning.
	errNoEffect = errors.New("it has no effect")
)

func inContext[T any](parse func(string, *value.Context) (T, error)) parser[T] {
	return func(text string, r *reader) (T, error) { return parse(text, &r.Context) }
}

// withUnits is for the properties that take no bare numbers even in a style attribute.
func withUnits[T any](parse parser[T]) parser[T] {
	return func(text string, r *reader) (T, error) {
		r.Unitless = false
		return parse(text, r)
	}
}

// unitless is for SVG's own properties, which take bare numbers even in a style sheet.
func unitless[T any](parse parser[T]) parser[T] {
	return func(text string, r *reader) (T, error) {
		r.Unitless = true
		return parse(text, r)
	}
}

// quietly drops what is not one of the keywords without a warning, for properties that seldom matter.
func quietly[T any](parse parser[T]) parser[T] {
	return func(text string, r *reader) (T, error) {
		v, err := parse(text, r)
		if err != nil && !strings.Contains(text, "(") {
			err = errNoEffect
		}
		return v, err
	}
}

// partOf reads a shorthand, and keeps one of its parts.
func partOf[Whole, Part any](parse parser[Whole], part func(Whole) Part) parser[Part] {
	return func(text string, r *reader) (Part, error) {
		whole, err := parse(text, r)
		return part(whole), err
	}
}

func pointer[T any](parse parser[T]) parser[*T] {
	return func(text string, r *reader) (*T, error) {
		v, err := parse(text, r)
		return &v, err
	}
}

func oneOf[T any](keywords map[string]T) parser[T] {
	return func(text string, _ *reader) (T, error) {
		v, ok := keywords[strings.ToLower(text)]
		if !ok {
			return v, errKeyword
		}
		return v, nil
	}
}

func otherThan(neutral ...string) parser[bool] {
	return func(text string, _ *reader) (bool, error) {
		return text != "" && !slices.Contains(neutral, strings.ToLower(text)), nil
	}
}

func isAnyOf(word string, keywords []string) bool {
	return slices.ContainsFunc(keywords, func(keyword string) bool { return value.Is(word, keyword) })
}
