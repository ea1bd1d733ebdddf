package document

import (
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// The limits on a value that is read.
const (
	MaxNumber = 1e9  // in magnitude
	MaxText   = 4096 // bytes
)

// Value is a value of a document, or the absence of one. Null counts as absent.
// A method that finds the wrong kind of value calls [Value.Fail].
type Value struct {
	doc     *document
	token   int32
	present bool
}

// first returns the value's first byte, which tells its kind.
func (v Value) first() byte {
	if !v.present {
		return 'n'
	}
	return v.doc.text[v.doc.tokens[v.token].start]
}

// source returns the text of a value that is no list and no object, or nil if that is longer than MaxText.
func (v Value) source() []byte {
	const quotes = 2
	if t := v.doc.tokens[v.token]; t.end-t.start <= MaxText+quotes {
		return v.doc.text[t.start:t.end]
	}
	return nil
}

// Exists reports whether v is there and is not null.
func (v Value) Exists() bool { return v.first() != 'n' }

// IsHollow reports whether v is absent, [] or {}. Some encoders cannot tell the two apart.
func (v Value) IsHollow() bool { return !v.Exists() || (v.IsList() || v.IsObject()) && v.Size() == 1 }

// IsText reports whether v is a string.
func (v Value) IsText() bool { return v.first() == '"' }

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return v.first() == '{' }

// IsList reports whether v is a list.
func (v Value) IsList() bool { return v.first() == '[' }

// Size returns the number of values and keys in v, at any depth.
func (v Value) Size() int { return int(v.doc.tokens[v.token].next - v.token) }

// Or returns v if it exists, and else other.
func (v Value) Or(other Value) Value {
	if v.Exists() {
		return v
	}
	return other
}

func (v Value) want(kind string) {
	switch v.first() {
	case '{':
		v.Fail("want %s, not an object", kind)
	case '[':
		v.Fail("want %s, not a list", kind)
	case '"':
		v.Fail("want %s, not %s", kind, Quote(v.Text("")))
	}
	v.Fail("want %s, not %.40s", kind, v.source())
}

// Get returns a member of an object; of several with that key, the last.
func (v Value) Get(key string) Value {
	found := Value{v.doc, v.token, false}
	if v.IsHollow() {
		return found
	}
	if !v.IsObject() {
		v.want("an object")
	}
	tokens := v.doc.tokens
	for at := v.token + 1; at < tokens[v.token].next; at = tokens[at+1].next {
		if (Value{v.doc, at, true}).spells(key) {
			found.token, found.present = at+1, true
		}
	}
	return found
}

// spells reports whether the string v is key, which is plain ASCII.
func (v Value) spells(key string) bool {
	text := v.doc.text[v.doc.tokens[v.token].start+1:]
	for i := range len(key) {
		if text[i] != key[i] {
			return text[i] == '\\' && v.source() != nil && v.Text("") == key
		}
	}
	return text[len(key)] == '"'
}

// Items yields the items of a list, with their positions.
func (v Value) Items() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if v.IsHollow() {
			return
		}
		if !v.IsList() {
			v.want("a list")
		}
		tokens := v.doc.tokens
		for i, at := 0, v.token+1; at < tokens[v.token].next; i, at = i+1, tokens[at].next {
			if !yield(i, Value{v.doc, at, true}) {
				return
			}
		}
	}
}

// Len returns the number of items in a list.
func (v Value) Len() (n int) {
	for range v.Items() {
		n++
	}
	return n
}

// Item returns an item of a list, for the sake of its place. It takes time by the position.
func (v Value) Item(position int) Value {
	for i, item := range v.Items() {
		if i == position {
			return item
		}
	}
	return Value{v.doc, v.token, false}
}

// Text returns a string, or the digits of a number.
func (v Value) Text(absent string) string {
	switch v.first() {
	case 'n':
		return absent
	case '{', '[':
		v.want("a string")
	}
	source := v.source()
	if source == nil {
		v.Fail("a value is longer than the limit of %d bytes", MaxText)
	}
	if v.IsText() {
		source, _ = jsontext.AppendUnquote(nil, source) // Read has warned of what is not UTF-8.
	}
	return string(source)
}

// Number returns a number, which may be in quotes. "NaN" counts as absent.
func (v Value) Number(absent float64) float64 {
	var x float64
	var err error
	switch v.first() {
	case 'n':
		return absent
	case '{', '[', 't', 'f':
		v.want("a number")
	case '"':
		text := strings.TrimSpace(v.Text(""))
		if text == "NaN" || text == "" {
			return absent
		}
		x, err = strconv.ParseFloat(text, 64)
	default:
		x, err = strconv.ParseFloat(string(v.source()), 64)
	}
	if err != nil || !(math.Abs(x) <= MaxNumber) {
		v.want("a number between -1e9 and 1e9")
	}
	return x
}

// Float is [Value.Number], rounded.
func (v Value) Float(absent float32) float32 { return float32(v.Number(float64(absent))) }

// Int returns a whole number.
func (v Value) Int(absent int) int {
	x := v.Number(float64(absent))
	if x != math.Trunc(x) {
		v.want("a whole number")
	}
	return int(x)
}

// Listed returns an item of a list of numbers, in which none should be absent.
func (v Value) Listed() float32 {
	x := v.Number(math.Inf(1))
	if math.IsInf(x, 1) {
		v.Warn("a number is missing, and taken as 0")
		return 0
	}
	return float32(x)
}

// Floats returns a list of numbers.
func (v Value) Floats() []float32 {
	numbers := make([]float32, 0, v.Len())
	for _, item := range v.Items() {
		numbers = append(numbers, item.Listed())
	}
	return numbers
}

// Bool returns a flag, which may be in quotes or a number.
func (v Value) Bool(absent bool) bool {
	switch v.first() {
	case 'n':
		return absent
	case '{', '[':
		v.want("true or false")
	}
	switch strings.ToLower(v.Text("")) {
	case "true":
		return true
	case "false", "", "null", "undefined":
		return false
	}
	x, err := strconv.ParseFloat(v.Text(""), 64)
	if err != nil {
		v.want("true or false")
	}
	return x != 0 && !math.IsNaN(x)
}
