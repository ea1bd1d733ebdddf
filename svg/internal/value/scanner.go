// Package value parses the values of SVG attributes and CSS properties:
// numbers, lengths, transforms, view boxes and colours. Where the specifications
// leave room or disagree, it does as Chromium does.
//
// Every product that feeds a sum is wrapped in a conversion. That keeps the
// compiler from fusing them, so a file gives the same bits on every architecture.
package value

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// ErrUnread marks a value that may be right, but that this package does not compute.
var ErrUnread = errors.New("downhill does not read this form")

// Scanner is a place in a value.
type Scanner struct {
	text string
	pos  int
}

// Scan starts at the first thing in text that is not white space.
func Scan(text string) Scanner {
	s := Scanner{text: text}
	s.SkipSpace()
	return s
}

// Done reports whether all is read.
func (s *Scanner) Done() bool { return s.pos == len(s.text) }

// Rest returns what is not yet read.
func (s *Scanner) Rest() string { return s.text[s.pos:] }

// Peek returns the next byte, or 0 at the end.
func (s *Scanner) Peek() byte { return s.at(s.pos) }

func (s *Scanner) at(i int) byte {
	if i < len(s.text) {
		return s.text[i]
	}
	return 0
}

// SkipSpace passes white space.
func (s *Scanner) SkipSpace() {
	for isSpace(s.Peek()) {
		s.pos++
	}
}

// Accept passes b and the white space after it, if b is next.
func (s *Scanner) Accept(b byte) bool {
	if s.Done() || s.text[s.pos] != b {
		return false
	}
	s.pos++
	s.SkipSpace()
	return true
}

// Number reads a number that fits a float32, and the white space after it.
func (s *Scanner) Number() (float64, bool) {
	n, ok := s.bareNumber()
	s.SkipSpace()
	return n, ok
}

func (s *Scanner) bareNumber() (float64, bool) {
	start := s.afterSign(s.pos)
	end := s.afterDigits(start)
	if s.at(end) == '.' {
		// Neither SVG 2 nor CSS allows "1.".
		if !isDigit(s.at(end + 1)) {
			return 0, false
		}
		end = s.afterDigits(end + 1)
	}
	if end == start {
		return 0, false
	}
	if s.at(end)|0x20 == 'e' {
		if digits := s.afterSign(end + 1); isDigit(s.at(digits)) {
			end = s.afterDigits(digits)
		}
	}
	n, err := strconv.ParseFloat(s.text[s.pos:end], 64)
	if err != nil || math.Abs(n) > math.MaxFloat32 {
		return 0, false
	}
	s.pos = end
	return n, true
}

func (s *Scanner) afterSign(i int) int {
	if b := s.at(i); b == '+' || b == '-' {
		return i + 1
	}
	return i
}

func (s *Scanner) afterDigits(i int) int {
	for isDigit(s.at(i)) {
		i++
	}
	return i
}

// word reads a keyword or a unit.
func (s *Scanner) word() string {
	start := s.pos
	for isLetter(s.Peek()) || s.pos > start && (isDigit(s.Peek()) || s.Peek() == '-') {
		s.pos++
	}
	return s.text[start:s.pos]
}

// dimension reads a number with its unit, in lower case.
func (s *Scanner) dimension() (n float64, unit string, ok bool) {
	n, ok = s.bareNumber()
	if !ok {
		return 0, "", false
	}
	if s.Accept('%') {
		return n, "%", true
	}
	unit = strings.ToLower(s.word())
	s.SkipSpace()
	return n, unit, true
}

// function reads a CSS function's name, in lower case, and its opening bracket.
func (s *Scanner) function() (string, bool) {
	start := s.pos
	if s.Peek() == '-' && isLetter(s.at(s.pos+1)) {
		s.pos++ // a vendor's prefix
	}
	s.word()
	name := s.text[start:s.pos]
	if !s.Accept('(') {
		s.pos = start
		return "", false
	}
	return strings.ToLower(name), true
}

// keyword reads a word in lower case, unless it names a function.
func (s *Scanner) keyword() string {
	start := s.pos
	word := s.word()
	if s.Peek() == '(' {
		s.pos = start
		return ""
	}
	s.SkipSpace()
	return strings.ToLower(word)
}

func isSpace(b byte) bool  { return b == ' ' || b == '\n' || b == '\t' || b == '\r' || b == '\f' }
func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }

// Trim removes the white space around text.
func Trim(text string) string {
	for text != "" && isSpace(text[0]) {
		text = text[1:]
	}
	for text != "" && isSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

// Is reports whether text is the CSS keyword.
func Is(text, keyword string) bool {
	return len(text) == len(keyword) && strings.EqualFold(text, keyword)
}
