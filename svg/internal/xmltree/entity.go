package xmltree

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/downhill/downhill/svg/internal/report"
)

type entity struct {
	text      string
	external  bool
	expanding bool
}

var predefined = map[string]string{"lt": "<", "gt": ">", "amp": "&", "apos": "'", "quot": `"`}

// reference reads what begins with "&": either characters, or the name of a declared entity.
func reference(c *cursor) (characters, name string, err error) {
	offset := c.offset()
	if c.accept("&#") {
		characters, err = characterReference(c)
		return characters, "", err
	}
	c.pos++
	name = c.name()
	if name == "" || !c.accept(";") {
		return "", "", report.Errorf(offset, `"&" begins no entity; write &amp;`)
	}
	if characters, ok := predefined[name]; ok {
		return characters, "", nil
	}
	return "", name, nil
}

// characterReference reads what follows "&#".
func characterReference(c *cursor) (string, error) {
	offset, base := c.offset(), 10
	if c.accept("x") {
		base = 16
	}
	digits, _, closed := strings.Cut(c.rest(), ";")
	code, err := strconv.ParseUint(digits, base, 21)
	if !closed || err != nil || code == 0 || !utf8.ValidRune(rune(code)) {
		return "", report.Errorf(offset, `a character reference has the bad number "%s"`, report.Text(digits))
	}
	c.pos += len(digits) + 1
	return string(rune(code)), nil
}

func (p *parser) contentReference(c *cursor) error {
	if len(p.open) == 0 {
		return p.outsideRoot(c)
	}
	offset := c.offset()
	characters, name, err := reference(c)
	switch {
	case err != nil:
		return err
	case name != "":
		return p.expand(name, offset, p.content)
	}
	p.text(characters, offset, false)
	return nil
}

// expand has read go through an entity's text.
func (p *parser) expand(name string, offset int, read func(*cursor) error) error {
	e := p.doctype.entities[name]
	switch {
	case e == nil && !p.doctype.incomplete:
		return report.Errorf(offset, "the entity &%s; is not declared", report.Text(name))
	case e == nil || e.external:
		p.log.Warnf(offset, "the entity &%s; is left out: its text is not in the file, and other files are never opened", report.Text(name))
		return nil
	case e.expanding:
		return report.Errorf(offset, "the entity &%s; refers to itself", report.Text(name))
	case p.entityDepth == MaxEntityDepth:
		return report.Errorf(offset, "entities are nested deeper than the limit of %d", MaxEntityDepth)
	}
	if err := p.grow(len(e.text), offset); err != nil {
		return err
	}
	e.expanding = true
	p.entityDepth++
	err := read(&cursor{text: e.text, entity: name, reference: offset})
	p.entityDepth--
	e.expanding = false
	return err
}

func (p *parser) grow(size, offset int) error {
	p.growth -= size
	if p.growth < 0 {
		return report.Errorf(offset, "entities expand to more than the limit of %d times the file's size", MaxEntityRatio)
	}
	return nil
}

// special marks the bytes that an attribute's value cannot keep as they stand.
var special = [256]bool{'&': true, '<': true, '\t': true, '\n': true, '\r': true}

func plainPrefix(s string) int {
	for i := range len(s) {
		if special[s[i]] {
			return i
		}
	}
	return len(s)
}

// attributeValue expands references, and turns line breaks and tabs into spaces.
func (p *parser) attributeValue(raw string, offset int) (string, error) {
	if plainPrefix(raw) == len(raw) {
		return raw, nil
	}
	var value strings.Builder
	value.Grow(len(raw))
	err := p.writeValue(&value, &cursor{text: raw, entity: "value", reference: offset})
	return value.String(), err
}

func (p *parser) writeValue(value *strings.Builder, c *cursor) error {
	for !c.done() {
		switch plain := plainPrefix(c.rest()); {
		case plain > 0:
			value.WriteString(c.rest()[:plain])
			c.pos += plain
		case c.text[c.pos] == '<':
			return report.Errorf(c.offset(), `an attribute's value holds "<"; close its quotes, or write &lt;`)
		case c.text[c.pos] == '&':
			characters, name, err := reference(c)
			if name != "" {
				err = p.expand(name, c.offset(), func(inner *cursor) error { return p.writeValue(value, inner) })
			}
			if err != nil {
				return err
			}
			value.WriteString(characters)
		default:
			if !c.accept("\r\n") {
				c.pos++
			}
			value.WriteByte(' ')
		}
	}
	return nil
}
