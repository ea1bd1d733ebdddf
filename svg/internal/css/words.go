package css

import (
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

// maxWords limits what [Words] returns. No value that a person or an editor writes comes near it.
const maxWords = 1000

// Words splits a value into its tokens, without the white space. A function is one
// word, with all its arguments. A value of more than maxWords has none.
func Words(value string) []string {
	var words []string
	lexer := css.NewLexer(parse.NewInputString(value))
	start, end, depth := 0, 0, 0
	for kind, data := lexer.Next(); kind != css.ErrorToken; kind, data = lexer.Next() {
		if depth == 0 {
			start = end
		}
		end += len(data)
		switch kind {
		case css.FunctionToken, css.LeftParenthesisToken:
			depth++
		case css.RightParenthesisToken:
			depth = max(depth-1, 0)
		default:
		}
		if depth > 0 || kind == css.WhitespaceToken {
			continue
		}
		if len(words) == maxWords {
			return nil
		}
		words = append(words, value[start:end])
	}
	if depth > 0 {
		words = append(words, value[start:])
	}
	return words
}

// IsName reports whether a word is an identifier.
func IsName(word string) bool { return css.IsIdent([]byte(word)) }

// IsString reports whether a word is in quotes.
func IsString(word string) bool { return word[0] == '"' || word[0] == '\'' }
