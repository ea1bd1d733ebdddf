package style

import (
	"errors"
	"slices"
	"strings"

	"github.com/downhill/downhill/svg/internal/value"
)

var (
	errUnapplied = errors.New("downhill does not read this property")
	errRootOnly  = errors.New("downhill does not apply this property to the outermost <svg>")
)

// addUnapplied adds the properties that can move, size or hide a shape in Chromium, and
// that are not applied. To pass over one takes a warning, unless its value is harmless.
func (t *table) addUnapplied() {
	anywhere := func(names string, harmless func(string) bool) { t.declare(names, refusal(harmless, errUnapplied)) }
	anywhere("animation animation-name -webkit-animation -webkit-animation-name offset offset-path", consistsOf("none", "normal"))
	anywhere("zoom", consistsOf("normal", "1", "100%"))
	anywhere("content-visibility", consistsOf("visible"))
	anywhere("all -webkit-transform-origin-x -webkit-transform-origin-y -webkit-transform-origin-z", func(string) bool { return false })

	onRoot := func(names string, harmless func(string) bool) {
		t.declare(names, refusal(harmless, errRootOnly).ofRoot())
	}
	onRoot("top left inset-block-start", isZeroOr("auto"))
	onRoot("float", consistsOf("none"))
	onRoot("aspect-ratio scrollbar-gutter", consistsOf("auto"))
	onRoot("justify-self place-self", consistsOf("auto", "normal", "start"))
	onRoot("contain container container-type", lacks("size", "strict"))

	unseen := lacks("solid", "dotted", "dashed", "double", "groove", "ridge", "inset", "outset")
	box := func(prefix string, sides ...string) {
		for _, side := range sides {
			onRoot(prefix+"padding"+side, isZeroOr())
			onRoot(prefix+"border"+side+" "+prefix+"border"+side+"-style", unseen)
		}
	}
	box("", "", "-top", "-left", "-right", "-bottom", "-inline", "-inline-start", "-inline-end", "-block", "-block-start", "-block-end")
	box("-webkit-", "-start", "-end", "-before", "-after")
}

func refusal(harmless func(text string) bool, err error) property {
	return property{parse: func(text string, _ *reader) (setter, error) {
		if harmless(text) {
			return nil, nil
		}
		return nil, err
	}}
}

// allWords makes a test of each word of a value. The keywords that reset a property always pass.
func allWords(passes func(word string) bool) func(string) bool {
	return func(text string) bool {
		for word := range strings.FieldsSeq(text) {
			if !passes(word) && !isAnyOf(word, []string{"initial", "inherit", "unset", "revert"}) {
				return false
			}
		}
		return true
	}
}

func consistsOf(keywords ...string) func(string) bool {
	return allWords(func(word string) bool { return isAnyOf(word, keywords) })
}

func isZeroOr(keywords ...string) func(string) bool {
	return allWords(func(word string) bool {
		l, err := value.ParseLength(word, &value.Context{Window: value.Size{W: 1, H: 1}})
		return err == nil && l == value.Length{} || isAnyOf(word, keywords)
	})
}

// lacks makes a test that a value holds none of the words, and nothing that could stand for one.
func lacks(words ...string) func(string) bool {
	words = append(words, "var(", "env(", "attr(", "if(", `\`)
	return func(text string) bool {
		text = strings.ToLower(text)
		return !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
	}
}
