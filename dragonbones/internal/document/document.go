// Package document reads JSON so that any value can say where it stands in its
// file, and takes numbers, flags and names in all the spellings that exporters use.
package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on a file.
const (
	MaxBytes    = 64 << 20
	MaxValues   = 8_000_000 // keys included
	MaxDepth    = 64
	maxWarnings = 50
)

// Warning tells of something that was left out or changed.
type Warning struct{ File, Place, Message string }

// document is a valid JSON text with an index of its values and keys, in the order of the text.
type document struct {
	name     string
	text     []byte
	tokens   []token
	warnings []Warning
	warned   map[string]bool
}

type token struct {
	start, end int32 // in the text; of a list or an object, only its first bracket
	next       int32 // the first token that is not inside this one
}

// failure carries an error from [Value.Fail] to [Read].
type failure struct{ err error }

// Read checks a text of at most MaxBytes, and passes its outermost value to read, which ends at the first [Value.Fail].
func Read(name string, text []byte, read func(Value)) (warnings []Warning, err error) {
	text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	d := &document{name: name, text: text, warned: map[string]bool{}}
	if err := d.index(); err != nil {
		return nil, err
	}
	if !utf8.Valid(text) {
		Value{d, 0, true}.Warn("the file is not in UTF-8, so some letters of its names are lost")
	}
	defer func() {
		switch stopped := recover().(type) {
		case nil:
		case failure:
			err = stopped.err
		default:
			panic(stopped)
		}
	}()
	read(Value{d, 0, true})
	return d.warnings, nil
}

// index checks the syntax, and fills d.tokens.
func (d *document) index() error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(d.text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var open []int
	for len(d.tokens) == 0 || len(open) > 0 {
		kind, length, err := readToken(decoder)
		if err != nil {
			return d.syntaxError(err)
		}
		if kind == '}' || kind == ']' {
			d.tokens[open[len(open)-1]].next = int32(len(d.tokens))
			open = open[:len(open)-1]
			continue
		}
		end := int(decoder.InputOffset())
		if kind == '{' || kind == '[' {
			open = append(open, len(d.tokens))
		}
		switch len(d.tokens) {
		case MaxValues:
			return d.errorAt(end-length, fmt.Sprintf("the file has more than the limit of %d values", MaxValues))
		case cap(d.tokens): // Append would grow by a quarter, and leave several times the garbage.
			d.tokens = slices.Grow(d.tokens, min(len(d.tokens)+1024, MaxValues-len(d.tokens)))
		}
		if len(open) > MaxDepth {
			return d.errorAt(end-length, fmt.Sprintf("values are nested deeper than the limit of %d", MaxDepth))
		}
		d.tokens = append(d.tokens, token{int32(end - length), int32(end), int32(len(d.tokens) + 1)})
	}
	if rest := bytes.TrimLeft(d.text[decoder.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return d.errorAt(len(d.text)-len(rest), "not valid JSON: more text follows its end")
	}
	return nil
}

// readToken reads a bracket, a string, a number or a word.
func readToken(decoder *jsontext.Decoder) (kind jsontext.Kind, length int, err error) {
	kind = decoder.PeekKind()
	switch kind {
	case '{', '}', '[', ']':
		_, err = decoder.ReadToken()
		return kind, 1, err
	default:
		source, err := decoder.ReadValue()
		return kind, len(source), err
	}
}

func (d *document) syntaxError(err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return d.errorAt(len(d.text), "the file is cut short: it ends inside its JSON")
	case ok:
		return d.errorAt(int(syntax.ByteOffset), "not valid JSON: "+syntax.Err.Error())
	default: // In memory, all that is left is io.EOF before the first token.
		return fmt.Errorf("%s: the file is empty", d.name)
	}
}

// errorAt counts columns in bytes, as Go's compiler does.
func (d *document) errorAt(offset int, message string) error {
	before := d.text[:max(0, offset)]
	line := 1 + max(bytes.Count(before, []byte("\n")), bytes.Count(before, []byte("\r")))
	column := len(before) - max(bytes.LastIndexByte(before, '\n'), bytes.LastIndexByte(before, '\r'))
	return fmt.Errorf("%s:%d:%d: %s", d.name, line, column, message)
}

// place names the way to a token, as in `armature "hero", bone "arm", transform, x`.
func (d *document) place(target int32) string {
	var steps []string
	for at := int32(0); at != target; {
		if d.text[d.tokens[at].start] == '{' {
			for at++; d.tokens[at+1].next <= target; {
				at = d.tokens[at+1].next
			}
			steps = append(steps, strings.Trim(Quote(Value{d, at, true}.Text("")), `"`))
			at++
			continue
		}
		position := 0
		for at++; d.tokens[at].next <= target; position++ {
			at = d.tokens[at].next
		}
		if len(steps) == 0 {
			steps = append(steps, "")
		}
		steps[len(steps)-1] += Value{d, at, true}.label(position)
	}
	return strings.Join(steps, ", ")
}

// label tells an item of a list from the others: by its name if it has one.
func (v Value) label(position int) string {
	if v.first() == '{' {
		if name := v.Get("name"); name.IsText() && name.source() != nil && name.Text("") != "" {
			return " " + Quote(name.Text(""))
		}
	}
	return fmt.Sprintf("[%d]", position)
}

// Quote makes a name from a file fit for a message of one line.
func Quote(name string) string {
	const most = 80
	if len(name) > most {
		name = strings.ToValidUTF8(name[:most], "") + "…"
	}
	return fmt.Sprintf("%q", name)
}

// Fail ends [Read] with an error that gives the file, v's place and the cause.
// The place of an absent value is that of the object that lacks it.
func (v Value) Fail(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if place := v.doc.place(v.token); place != "" {
		message = place + ": " + message
	}
	panic(failure{v.doc.errorAt(int(v.doc.tokens[v.token].start), message)})
}

// Warn adds a warning at v's place. Past maxWarnings, only the first of each further format is kept.
func (v Value) Warn(format string, args ...any) {
	d := v.doc
	if len(d.warnings) < maxWarnings || !d.warned[format] {
		d.warned[format] = true
		d.warnings = append(d.warnings, Warning{d.name, d.place(v.token), fmt.Sprintf(format, args...)})
	}
}

// WarnOnce is [Value.Warn] for what needs saying only once in a file.
func (v Value) WarnOnce(message string) {
	if d := v.doc; !d.warned[message] {
		d.warned[message] = true
		d.warnings = append(d.warnings, Warning{d.name, d.place(v.token), message})
	}
}
