// Package css reads style sheets and style attributes, and matches selectors
// against an XML tree. It knows no property.
package css

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

// MaxStatements limits the rules and declarations of a file's style sheets, and of one style attribute.
const MaxStatements = 500_000

// ErrTooLong refuses more than [MaxStatements].
var ErrTooLong = fmt.Errorf("the CSS has more than the limit of %d selectors and declarations", MaxStatements)

// Declaration is a property with its value, free of comments.
type Declaration struct {
	Name, Value string // Name is in lower case
	Important   bool
	Offset      int
}

// Rule is a block of declarations, or an at-rule without a block.
type Rule struct {
	Prelude      string
	Offset       int
	Declarations []Declaration
	// Within is the prelude of an enclosing rule whose condition is not read, if there is one.
	Within string
}

// Parser reads CSS, and counts it against [MaxStatements]. The zero Parser is ready for use.
type Parser struct {
	lexer      *css.Lexer
	offset     int
	statements int
	rules      []Rule
}

// Spend counts n statements, and reports whether the limit still holds.
func (p *Parser) Spend(n int) bool {
	p.statements += n
	return p.statements <= MaxStatements
}

// Inline reads a style attribute.
func Inline(text string) ([]Declaration, error) {
	p := Parser{lexer: css.NewLexer(parse.NewInputString(text))}
	declarations := p.declarations("", 0)
	if !p.Spend(0) {
		return nil, ErrTooLong
	}
	return declarations, nil
}

// Sheet reads a style sheet. It leaves out what is for other media, and at-rules that style no element.
func (p *Parser) Sheet(text []byte) ([]Rule, error) {
	p.lexer, p.offset, p.rules = css.NewLexer(parse.NewInputBytes(text)), 0, nil
	p.ruleList("", 0)
	if !p.Spend(0) {
		return nil, ErrTooLong
	}
	return p.rules, nil
}

// statement is the text before a ";", "{" or "}", or the end of all.
type statement struct {
	text   string
	offset int
	end    css.TokenType
}

// next reads a statement. Between rules, only an at-rule ends at a semicolon.
func (p *Parser) next(betweenRules, nested bool) statement {
	var text strings.Builder
	var s statement
	brackets := 0
	for p.Spend(1); p.Spend(0); {
		kind, data := p.lexer.Next()
		if text.Len() == 0 {
			s.offset = p.offset
		}
		p.offset += len(data)
		ends := false
		switch kind {
		case css.ErrorToken:
			ends, brackets = true, 0
		case css.CommentToken:
			data = []byte(emptyComment)
			if text.Len() == 0 {
				continue
			}
		case css.WhitespaceToken, css.CDOToken, css.CDCToken:
			if text.Len() == 0 {
				continue
			}
		case css.FunctionToken, css.LeftParenthesisToken, css.LeftBracketToken:
			brackets++
		case css.RightParenthesisToken, css.RightBracketToken:
			brackets = max(brackets-1, 0)
		case css.SemicolonToken:
			ends = !betweenRules || strings.HasPrefix(text.String(), "@")
		default:
			ends = kind == css.LeftBraceToken || kind == css.RightBraceToken && nested
		}
		if ends && brackets == 0 {
			s.text, s.end = strings.TrimSpace(text.String()), kind
			break
		}
		text.Write(data)
	}
	return s
}

const maxNesting = 32

func (p *Parser) ruleList(within string, depth int) {
	for {
		switch s := p.next(true, depth > 0); s.end {
		case css.SemicolonToken:
			p.rules = append(p.rules, Rule{Prelude: s.text, Offset: s.offset})
		case css.LeftBraceToken:
			p.block(s, within, depth+1)
		default:
			return
		}
	}
}

func (p *Parser) block(head statement, within string, depth int) {
	keyword, condition := AtRule(head.text)
	switch {
	case depth > maxNesting:
		p.skipBlock()
	case keyword == "":
		// The rule takes its place before those nested in it.
		i := len(p.rules)
		p.rules = append(p.rules, Rule{Prelude: head.text, Offset: head.offset, Within: within})
		declarations := p.declarations(head.text, depth)
		p.rules[i].Declarations = declarations
	case keyword == "media":
		switch applies, known := Media(condition); {
		case !known:
			p.ruleList(head.text, depth)
		case applies:
			p.ruleList(within, depth)
		default:
			p.skipBlock()
		}
	case keyword == "supports", keyword == "layer", keyword == "container", keyword == "scope":
		p.ruleList(head.text, depth)
	default:
		p.skipBlock()
	}
}

// AtRule splits a prelude into its keyword, in lower case, and the rest. That of a plain rule has none.
func AtRule(prelude string) (keyword, condition string) {
	rest, ok := strings.CutPrefix(prelude, "@")
	if !ok {
		return "", ""
	}
	rest = WithoutComments(rest)
	end := strings.IndexAny(rest+" ", " \t\r\n(\"'")
	return strings.ToLower(rest[:end]), rest[end:]
}

func (p *Parser) skipBlock() {
	for depth := 1; depth > 0; {
		switch p.next(false, true).end {
		case css.LeftBraceToken:
			depth++
		case css.RightBraceToken:
			depth--
		case css.SemicolonToken:
		default:
			return
		}
	}
}

func (p *Parser) declarations(prelude string, depth int) []Declaration {
	var list []Declaration
	for {
		s := p.next(false, depth > 0)
		if s.end == css.LeftBraceToken {
			// A nested rule, or an at-rule that holds declarations.
			s.text = strings.TrimPrefix(s.text, "@")
			p.block(s, prelude, depth+1)
			continue
		}
		if d, ok := declaration(s); ok {
			list = append(list, d)
		}
		if s.end != css.SemicolonToken {
			return list
		}
	}
}

func declaration(s statement) (Declaration, bool) {
	name, text, ok := strings.Cut(WithoutComments(s.text), ":")
	d := Declaration{Name: strings.ToLower(unescape(strings.TrimSpace(name))), Offset: s.offset}
	if bang := strings.LastIndexByte(text, '!'); bang >= 0 && strings.EqualFold(strings.TrimSpace(text[bang+1:]), "important") {
		text, d.Important = text[:bang], true
	}
	d.Value = strings.TrimSpace(text)
	return d, ok
}

// Media reports whether a list of media queries holds for a screen with a light
// colour scheme, and whether it could tell.
func Media(queries string) (applies, known bool) {
	known = true
	for query := range strings.SplitSeq(strings.ToLower(queries), ",") {
		switch strings.TrimPrefix(strings.Join(strings.Fields(query), ""), "only") {
		case "", "all", "screen", "notprint", "(prefers-color-scheme:light)":
			return true, true
		case "print", "speech", "notall", "notscreen", "(prefers-color-scheme:dark)":
		default:
			known = false
		}
	}
	return false, known
}

// unescape resolves the backslashes of a name or a string.
func unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var plain strings.Builder
	for s != "" {
		before, after, _ := strings.Cut(s, `\`)
		plain.WriteString(before)
		head := after[:min(len(after), 6)]
		digits := len(head) - len(strings.TrimLeft(head, "0123456789abcdefABCDEF"))
		if code, err := strconv.ParseInt(after[:digits], 16, 32); err == nil {
			plain.WriteRune(rune(code))
			s = strings.TrimPrefix(after[digits:], " ")
		} else {
			literal := min(len(after), 1)
			plain.WriteString(after[:literal])
			s = after[literal:]
		}
	}
	return plain.String()
}
