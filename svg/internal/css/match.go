package css

import (
	"fmt"
	"slices"
	"strings"

	"github.com/downhill/downhill/svg/internal/xmltree"
)

// Matching may take freeSteps, and StepsPerElement for each element of the file.
const (
	freeSteps       = 20_000_000
	StepsPerElement = 200
)

// ErrTooSlow refuses style sheets whose matching would take too long.
var ErrTooSlow = fmt.Errorf("matching the style sheets takes more than the limit of %d steps and %d an element", freeSteps, StepsPerElement)

// Matcher finds the selectors that an element matches. Each carries a T.
type Matcher[T any] struct {
	walker
	// buckets files each selector under one test of its last compound, so that few are tried.
	buckets map[simple][]entry[T]
}

type entry[T any] struct {
	selector Selector
	payload  T
}

// NewMatcher returns a matcher for the elements of tree.
func NewMatcher[T any](tree *xmltree.Tree) *Matcher[T] {
	return &Matcher[T]{
		walker:  walker{tree: tree, steps: freeSteps + StepsPerElement*int64(tree.Len())},
		buckets: map[simple][]entry[T]{},
	}
}

// Add adds a selector.
func (m *Matcher[T]) Add(s Selector, payload T) {
	key := s.key()
	m.buckets[key] = append(m.buckets[key], entry[T]{s, payload})
}

// Match calls found for each selector that e matches, in no fixed order. Selectors
// see nothing above or beside scope, which is the root or the target of a <use>.
func (m *Matcher[T]) Match(e, scope xmltree.ID, found func(T)) error {
	if len(m.buckets) == 0 {
		return nil
	}
	m.scope = scope
	try := func(key simple) {
		m.steps -= 1 + int64(len(key.value)/8)
		for _, candidate := range m.buckets[key] {
			if m.steps >= 0 && m.match(candidate.selector.compounds, e) == matched {
				m.steps -= 4 // for what found does
				found(candidate.payload)
			}
		}
	}
	try(simple{})
	try(simple{kind: named, value: m.tree.Name(e)})
	if id, ok := m.attr(e, "id"); ok {
		try(simple{equals, "id", id})
	}
	classes, _ := m.attr(e, "class")
	for class := range strings.FieldsSeq(classes) {
		try(simple{hasWord, "class", class})
	}
	if m.steps < 0 {
		return ErrTooSlow
	}
	return nil
}

// MatchesRoot reports whether the root matches s.
func (m *Matcher[T]) MatchesRoot(s Selector) bool {
	m.scope = 0
	return m.match(s.compounds, 0) == matched
}

// walker matches one selector, and pays for each step.
type walker struct {
	tree  *xmltree.Tree
	scope xmltree.ID
	steps int64
}

type outcome uint8

const (
	matched outcome = iota
	failed
	// hopeless says that the ancestors ran out, so that no higher one need be tried.
	hopeless
)

func (w *walker) match(compounds []compound, e xmltree.ID) outcome {
	last, before := compounds[len(compounds)-1], compounds[:len(compounds)-1]
	for _, t := range last.tests {
		w.steps--
		if w.steps < 0 {
			return hopeless
		}
		if !w.passes(t, e) {
			return failed
		}
	}
	if len(before) == 0 {
		return matched
	}
	step, exhausted := w.previous, failed
	if last.combinator == ' ' || last.combinator == '>' {
		step, exhausted = w.parent, hopeless
	}
	for e = step(e); e != xmltree.NoID; e = step(e) {
		if result := w.match(before, e); result != failed || last.combinator == '>' || last.combinator == '+' {
			return result
		}
	}
	return exhausted
}

func (w *walker) parent(e xmltree.ID) xmltree.ID {
	if e == w.scope {
		return xmltree.NoID
	}
	return w.tree.Parent(e)
}

func (w *walker) previous(e xmltree.ID) xmltree.ID {
	if e == w.scope {
		return xmltree.NoID
	}
	sibling, steps := w.tree.Previous(e)
	w.steps -= int64(steps)
	return sibling
}

func (w *walker) attr(e xmltree.ID, name string) (string, bool) {
	text, ok := w.tree.Attr(e, name)
	w.steps -= int64(w.tree.AttrCount(e)+len(text)) / 8
	return text, ok
}

func (w *walker) passes(t test, e xmltree.ID) bool {
	switch t.kind {
	case anything, never:
		return t.kind == anything
	case named:
		return w.tree.Name(e) == t.value
	case isRoot:
		return e == 0
	case isFirst:
		return w.isFirst(e)
	case isLast:
		return w.isLast(e)
	case isOnly:
		return w.isFirst(e) && w.isLast(e)
	case anyOf, noneOf:
		found := slices.ContainsFunc(t.selectors, func(s Selector) bool { return w.match(s.compounds, e) == matched })
		return found == (t.kind == anyOf)
	default:
		text, ok := w.attr(e, t.name)
		return ok && t.accepts(text)
	}
}

func (w *walker) isFirst(e xmltree.ID) bool { return e == w.scope || e == w.tree.Parent(e)+1 }
func (w *walker) isLast(e xmltree.ID) bool  { return e == w.scope || w.tree.IsLast(e) }

func (t simple) accepts(text string) bool {
	switch t.kind {
	case equals:
		return text == t.value
	case hasWord:
		for word := range strings.FieldsSeq(text) {
			if word == t.value {
				return true
			}
		}
		return false
	case hasPrefix:
		return t.value != "" && strings.HasPrefix(text, t.value)
	case hasSuffix:
		return t.value != "" && strings.HasSuffix(text, t.value)
	case hasPart:
		return t.value != "" && strings.Contains(text, t.value)
	case hasDashPrefix:
		rest, ok := strings.CutPrefix(text, t.value)
		return ok && (rest == "" || rest[0] == '-')
	default:
		return true
	}
}
