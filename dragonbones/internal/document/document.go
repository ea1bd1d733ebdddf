// Package document reads JSON so that any value can say where it stands in its
// file, and takes numbers, flags and names in all the spellings that exporters use.
package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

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
	start int32 // in the text
	next  int32 // the first token that is not inside this one
}

// failure carries an error from [Value.Fail] to [Read].
type failure struct{ err error }

// Read checks a text of at most MaxBytes, and passes its outermost value to read, which ends at the first [Value.Fail].
func Read(name string, text []byte, read func(Value)) (warnings []Warning, err error) {
	if text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	d := &document{name: name, text: text, warned: map[string]bool{}}
	if err := d.checkSyntax(); err != nil {
		return nil, err
	}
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

func (d *document) checkSyntax() error {
	if json.Valid(d.text) {
		return nil
	}
	if len(bytes.TrimSpace(d.text)) == 0 {
		return fmt.Errorf("%s: the file is empty", d.name)
	}
	err := json.Unmarshal(d.text, new(struct{}))
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return fmt.Errorf("%s: %w", d.name, err)
	}
	// A text that is cut inside a number or a word is reported as if a space followed it.
	if int(syntax.Offset) == len(d.text) && (strings.Contains(err.Error(), "unexpected end") || strings.Contains(err.Error(), "character ' '")) {
		return d.errorAt(len(d.text), "the file is cut short: it ends inside its JSON")
	}
	if strings.Contains(err.Error(), "max depth") {
		return d.errorAt(int(syntax.Offset)-1, tooDeep)
	}
	return d.errorAt(int(syntax.Offset)-1, "not valid JSON: "+err.Error())
}

var tooDeep = fmt.Sprintf("values are nested deeper than the limit of %d", MaxDepth)

func (d *document) index() error {
	var open []int
	for at := 0; at < len(d.text); {
		switch c := d.text[at]; c {
		case ' ', '\t', '\r', '\n', ',', ':':
			at++
		case '}', ']':
			d.tokens[open[len(open)-1]].next = int32(len(d.tokens))
			open = open[:len(open)-1]
			at++
		default:
			if len(d.tokens) == MaxValues {
				return d.errorAt(at, fmt.Sprintf("the file has more than the limit of %d values", MaxValues))
			}
			if c == '{' || c == '[' {
				if open = append(open, len(d.tokens)); len(open) > MaxDepth {
					return d.errorAt(at, tooDeep)
				}
			}
			if len(d.tokens) == cap(d.tokens) {
				d.tokens = slices.Grow(d.tokens, min(len(d.tokens)+1024, MaxValues-len(d.tokens)))
			}
			d.tokens = append(d.tokens, token{int32(at), int32(len(d.tokens) + 1)})
			at += tokenLength(d.text[at:])
		}
	}
	return nil
}

// tokenLength returns the length of the string, the word or the opening bracket with which text begins.
func tokenLength(text []byte) int {
	at := 1
	switch text[0] {
	case '{', '[':
		return at
	case '"':
		for ; at < len(text) && text[at] != '"'; at++ {
			if text[at] == '\\' {
				at++
			}
		}
		return at + 1
	}
	for at < len(text) && text[at] > ' ' && text[at] != ',' && text[at] != ']' && text[at] != '}' {
		at++
	}
	return at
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
