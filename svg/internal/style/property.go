package style

import (
	"errors"
	"slices"
	"strings"

	"github.com/downhill/downhill/svg/internal/value"
)

// setter writes one parsed value into a style.
type setter func(s, parent *Style)

// slot numbers a field of [Style]. Of the values for one slot, the cascade picks one.
type slot uint8

const maxSlots = 96

// property is one way to set a field.
type property struct {
	slot slot
	// parse may return a setter with an error: the part of a bad value that a browser keeps.
	parse func(text string, r *reader) (setter, error)
	// wide returns the setter for a keyword that every CSS property takes, or nil.
	wide func(text string) setter
	// tags, if there are any, are the elements on which the attribute has this meaning.
	tags []string
	// ownSyntax says that the attribute is not written in CSS, and so holds no comments.
	ownSyntax bool
	// rootOnly says that the property is not even parsed for other elements, so that they get no warning.
	rootOnly bool
}

// partlyError marks an error after which the value still counts.
type partlyError struct{ error }

func (e partlyError) Unwrap() error { return e.error }

// field is a typed place in a style.
type field[T any] struct {
	slot      slot
	at        func(*Style) *T
	inherited bool
}

func own[T any](t *table, at func(*Style) *T) field[T] {
	t.slots++
	return field[T]{slot: t.slots - 1, at: at}
}

func inherited[T any](t *table, at func(*Style) *T) field[T] {
	f := own(t, at)
	f.inherited = true
	return f
}

// readBy returns the property that sets f to what parse makes of a value.
func (f field[T]) readBy(parse func(string, *reader) (T, error)) property {
	inherit := func(s, parent *Style) { *f.at(s) = *f.at(parent) }
	resetTo := func(model *Style) setter { return func(s, _ *Style) { *f.at(s) = *f.at(model) } }
	return property{
		slot: f.slot,
		parse: func(text string, r *reader) (setter, error) {
			v, err := parse(text, r)
			if _, usable := errors.AsType[partlyError](err); err != nil && !usable {
				return nil, err
			}
			return func(s, _ *Style) { *f.at(s) = v }, err
		},
		wide: func(text string) setter {
			unset, revert := value.Is(text, "unset"), value.Is(text, "revert")
			switch {
			case value.Is(text, "inherit"), f.inherited && (unset || revert):
				return inherit
			case value.Is(text, "initial"), unset:
				return resetTo(&initial)
			case revert:
				return resetTo(&reverted)
			}
			return nil
		},
	}
}

// on limits an attribute to some elements.
func (p property) on(tags ...string) property {
	p.tags = tags
	return p
}

// ofRoot limits a property to the outermost <svg>.
func (p property) ofRoot() property {
	p.rootOnly = true
	return p
}

// plain returns p for an attribute that is no CSS property.
func (p property) plain() property {
	p.wide = nil
	return p
}

// notCSS is plain for an attribute that does not even have the syntax of CSS.
func (p property) notCSS() property {
	p.ownSyntax = true
	return p.plain()
}

func (p property) appliesTo(tag string) bool { return p.tags == nil || slices.Contains(p.tags, tag) }

// table holds the properties by name. A shorthand has several, each of which reads the whole value.
type table struct {
	slots      slot
	css        map[string][]property
	attributes map[string][]property
}

// declare adds a CSS property under each of some names, which have spaces between them.
func (t *table) declare(names string, p property) {
	for name := range strings.FieldsSeq(names) {
		t.css[name] = append(t.css[name], p)
	}
}

// both adds a property with its presentation attribute.
func (t *table) both(name string, p property) {
	t.declare(name, p)
	t.attribute(name, p)
}

// geometric is both for a length whose attribute does not take "inherit" and its like.
func (t *table) geometric(name string, p property) {
	t.declare(name, p)
	t.attribute(name, p.plain())
}

func (t *table) attribute(name string, p property) {
	t.attributes[name] = append(t.attributes[name], p)
}

var properties = newTable()

func newTable() *table {
	t := &table{css: map[string][]property{}, attributes: map[string][]property{}}
	t.addStructure()
	t.addFont()
	t.addTransforms()
	t.addGeometry()
	t.addFrames()
	t.addLayout()
	t.addPaint()
	t.addEffects()
	t.addUnapplied()
	return t
}
