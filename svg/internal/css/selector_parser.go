package css

import (
	"errors"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

// The faults of a list of selectors.
var (
	ErrInvalid = errors.New("it is not a selector")
	ErrComplex = errors.New("downhill does not read this kind of selector")
)

// pseudoClasses are those we read. Nobody points at a drawing that is being loaded.
var pseudoClasses = map[string]testKind{
	"root": isRoot, "first-child": isFirst, "last-child": isLast, "only-child": isOnly,
	"hover": never, "active": never, "focus": never, "focus-visible": never, "focus-within": never,
	"target": never, "visited": never,
}

var operators = map[css.TokenType]testKind{
	css.IncludeMatchToken: hasWord, css.PrefixMatchToken: hasPrefix, css.SuffixMatchToken: hasSuffix,
	css.SubstringMatchToken: hasPart, css.DashMatchToken: hasDashPrefix,
}

type selectorParser struct {
	lexer *css.Lexer
	kind  css.TokenType
	data  string
	depth int // of brackets
	size  int // the tests in the present selector of the outermost list
	// partial says that an argument of :is() or :where() was too complex, and was left out.
	partial bool
}

// Selectors reads a list. With [ErrComplex] it returns those that it could
// read; one invalid selector voids the list, as in a browser.
func (p *Parser) Selectors(text string) ([]Selector, error) {
	s := selectorParser{lexer: css.NewLexer(parse.NewInputString(text))}
	var list []Selector
	var fault error
	for more := true; more; more = s.kind == css.CommaToken {
		s.size = 0
		selector, err := s.selector(0)
		switch {
		case !p.Spend(s.size):
			return nil, ErrTooLong
		case err == nil:
			list = append(list, selector)
		case errors.Is(err, ErrComplex):
			fault = err
			s.skipSelector(0)
		default:
			return nil, err
		}
	}
	if s.partial {
		fault = ErrComplex
	}
	return list, fault
}

func (s *selectorParser) advance() {
	kind, data := s.lexer.Next()
	for kind == css.CommentToken {
		kind, data = s.lexer.Next()
	}
	s.kind, s.data = kind, string(data)
	switch kind {
	case css.FunctionToken, css.LeftParenthesisToken:
		s.depth++
	case css.RightParenthesisToken:
		s.depth--
	default:
	}
}

// atEnd reports whether a selector ends here, in a list that lies inside depth brackets.
func (s *selectorParser) atEnd(depth int) bool {
	return s.kind == css.ErrorToken || s.kind == css.CommaToken && s.depth == depth || depth > 0 && s.depth < depth
}

func (s *selectorParser) skipSelector(depth int) {
	for !s.atEnd(depth) {
		s.advance()
	}
}

func (s *selectorParser) skipSpace() {
	for s.kind == css.WhitespaceToken {
		s.advance()
	}
}

// selector reads the selector after the present token, in a list that lies inside depth brackets.
func (s *selectorParser) selector(depth int) (selector Selector, err error) {
	var current compound
	s.advance()
	for s.skipSpace(); ; {
		s.size++
		if s.size > maxTests {
			return selector, ErrComplex
		}
		t, weight, err := s.test(len(current.tests) == 0)
		if err != nil {
			return selector, err
		}
		current.tests = append(current.tests, t)
		selector.Specificity += weight
		s.advance()
		if combinator := s.combinator(); combinator != 0 || s.atEnd(depth) {
			selector.compounds = append(selector.compounds, current)
			if s.atEnd(depth) && combinator <= ' ' {
				return selector, nil
			}
			current = compound{combinator: combinator}
		}
	}
}

func (s *selectorParser) combinator() (combinator byte) {
	if s.kind == css.WhitespaceToken {
		combinator = ' '
		s.skipSpace()
	}
	if s.data == ">" || s.data == "+" || s.data == "~" {
		combinator = s.data[0]
		s.advance()
		s.skipSpace()
	}
	return combinator
}

// test reads one simple selector, and stops on its last token.
func (s *selectorParser) test(first bool) (test, uint32, error) {
	if s.kind == css.ColonToken {
		s.advance()
		return s.pseudoClass()
	}
	t, weight, err := s.simple(first)
	return test{simple: t}, weight, err
}

func (s *selectorParser) pseudoClass() (test, uint32, error) {
	name := strings.ToLower(s.data)
	if kind, ok := pseudoClasses[name]; ok {
		return test{simple: simple{kind: kind}}, classWeight, nil
	}
	if name != "is(" && name != "where(" && name != "not(" {
		return test{}, 0, ErrComplex
	}
	t := test{simple: simple{kind: anyOf}}
	if name == "not(" {
		t.kind = noneOf
	}
	var weight uint32
	for depth, more := s.depth, true; more; more = s.kind == css.CommaToken {
		selector, err := s.selector(depth)
		if err != nil && (t.kind == noneOf || s.size > maxTests) {
			return t, 0, err
		}
		if err != nil {
			// :is() and :where() forgive a fault in one of their arguments.
			s.partial = s.partial || errors.Is(err, ErrComplex)
			s.skipSelector(depth)
			continue
		}
		t.selectors = append(t.selectors, selector)
		if name != "where(" {
			weight = max(weight, selector.Specificity)
		}
	}
	return t, weight, nil
}

func (s *selectorParser) simple(first bool) (simple, uint32, error) {
	switch {
	case first && s.kind == css.IdentToken:
		return simple{kind: named, value: unescape(s.data)}, typeWeight, nil
	case first && s.data == "*":
		return simple{kind: anything}, 0, nil
	case s.kind == css.HashToken && css.IsIdent([]byte(s.data[1:])):
		return simple{equals, "id", unescape(s.data[1:])}, idWeight, nil
	case s.data == ".":
		s.advance()
		if s.kind == css.IdentToken {
			return simple{hasWord, "class", unescape(s.data)}, classWeight, nil
		}
	case s.kind == css.LeftBracketToken:
		t, err := s.attributeTest()
		return t, classWeight, err
	case s.data == "|", s.data == "&":
		return simple{}, 0, ErrComplex
	}
	return simple{}, 0, ErrInvalid
}

func (s *selectorParser) attributeTest() (simple, error) {
	next := func() { s.advance(); s.skipSpace() }
	next()
	if s.kind != css.IdentToken {
		return simple{}, ErrComplex
	}
	t := simple{kind: hasAttr, name: unescape(s.data)}
	next()
	if kind, ok := operators[s.kind]; ok || s.data == "=" {
		t.kind = max(kind, equals)
		next()
		switch s.kind {
		case css.IdentToken:
			t.value = unescape(s.data)
		case css.StringToken:
			t.value = unescape(strings.TrimSuffix(s.data[1:], s.data[:1]))
		default:
			return simple{}, ErrInvalid
		}
		next()
	}
	if s.kind != css.RightBracketToken {
		return simple{}, ErrComplex
	}
	return t, nil
}
