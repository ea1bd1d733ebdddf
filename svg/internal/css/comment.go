package css

import (
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

// emptyComment stands for any comment in a statement's text. A comment ends a token
// without being white space, so it can be neither dropped nor turned into a space there.
const emptyComment = "/**/"

// WithoutComments returns a value with a space for each comment. One that touches
// a lone + or - stays, and makes the value invalid: those need true white space.
func WithoutComments(value string) string {
	if !strings.Contains(value, "/*") {
		return value
	}
	var text strings.Builder
	lexer := css.NewLexer(parse.NewInputString(value))
	commented, afterSpace, afterSign := false, true, false
	for kind, data := lexer.Next(); kind != css.ErrorToken; kind, data = lexer.Next() {
		if kind == css.CommentToken {
			commented = true
			continue
		}
		space, sign := kind == css.WhitespaceToken, string(data) == "+" || string(data) == "-"
		switch {
		case !commented, space, afterSpace:
		case sign, afterSign:
			text.WriteString(emptyComment)
		default:
			text.WriteByte(' ')
		}
		text.Write(data)
		commented, afterSpace, afterSign = false, space, sign
	}
	return text.String()
}
