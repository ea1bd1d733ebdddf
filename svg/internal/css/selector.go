package css

import "cmp"

// Selector is one selector of a list.
type Selector struct {
	compounds []compound
	// Specificity orders selectors as the cascade does.
	Specificity uint32
}

// compound is what one element must satisfy.
type compound struct {
	combinator byte // how it relates to the compound before it: ' ', '>', '+' or '~'
	tests      []test
}

type testKind uint8

const (
	anything testKind = iota
	never
	named
	isRoot
	isFirst
	isLast
	isOnly
	anyOf
	noneOf
	hasAttr
	equals
	hasWord
	hasPrefix
	hasSuffix
	hasPart
	hasDashPrefix
)

type test struct {
	simple
	// selectors are the arguments of anyOf and noneOf.
	selectors []Selector
}

// simple is a test without its arguments.
type simple struct {
	kind        testKind
	name, value string
}

const (
	idWeight    = 1 << 20
	classWeight = 1 << 10
	typeWeight  = 1
	// maxTests keeps the counts in a specificity from running into each other.
	maxTests = classWeight - 1
)

// key returns a test that all elements which match s pass, and few others; or the zero one.
func (s Selector) key() (key simple) {
	for _, t := range s.compounds[len(s.compounds)-1].tests {
		switch {
		case t.kind == named, t.kind == equals && t.name == "id", t.kind == hasWord && t.name == "class":
			key = t.simple
		case t.kind == anyOf && len(t.selectors) == 1:
			key = cmp.Or(t.selectors[0].key(), key)
		}
	}
	return key
}
