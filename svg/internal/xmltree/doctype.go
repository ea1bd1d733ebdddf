package xmltree

import (
	"strings"

	"github.com/downhill/downhill/svg/internal/report"
)

// doctype holds what the DOCTYPE declares.
type doctype struct {
	entities map[string]*entity
	defaults map[string][]pendingAttr // by element
	// incomplete says that more declarations may lie where we do not look.
	incomplete bool
}

// readDoctype reads what follows "<!DOCTYPE".
func (p *parser) readDoctype(c *cursor) error {
	p.doctype.entities, p.doctype.defaults = map[string]*entity{}, map[string][]pendingAttr{}
	for {
		c.skipSpace()
		switch {
		case c.accept(">"):
			return nil
		case c.accept("["):
			if err := p.declarations(c); err != nil {
				return err
			}
		case c.name() == "":
			if _, err := c.quoted(); err != nil {
				return err
			}
			p.doctype.incomplete = true
		}
	}
}

func (p *parser) declarations(c *cursor) error {
	for {
		var err error
		c.skipSpace()
		switch offset := c.offset(); {
		case c.accept("]"):
			return nil
		case c.accept("<!--"):
			_, err = c.until("-->", "a comment")
		case c.accept("<?"):
			err = p.instruction(c)
		case c.accept("<!ENTITY"):
			err = p.declareEntity(c)
		case c.accept("<!ATTLIST"):
			err = p.declareAttributes(c)
		case c.accept("<!"):
			err = skipDeclaration(c)
		case c.accept("%"):
			p.log.Warnf(offset, "the parameter entity %%%s; is not read", report.Text(c.name()))
			p.doctype.incomplete = true
			c.accept(";")
		default:
			err = c.expected(`a declaration or "]"`)
		}
		if err != nil {
			return err
		}
	}
}

func skipDeclaration(c *cursor) error {
	for !c.accept(">") {
		if c.done() {
			return c.expected(`">"`)
		}
		if !atQuote(c) {
			c.pos++
		} else if _, err := c.quoted(); err != nil {
			return err
		}
	}
	return nil
}

func atQuote(c *cursor) bool { return !c.done() && (c.text[c.pos] == '"' || c.text[c.pos] == '\'') }

func (p *parser) declareEntity(c *cursor) error {
	c.skipSpace()
	if c.accept("%") {
		return skipDeclaration(c)
	}
	offset := c.offset()
	name := c.name()
	if name == "" {
		return c.expected("the name of an entity")
	}
	c.skipSpace()
	e := &entity{external: !atQuote(c)}
	if !e.external {
		raw, err := c.quoted()
		if err != nil {
			return err
		}
		e.text, err = entityText(&cursor{text: raw, entity: name, reference: offset})
		if err != nil {
			return err
		}
	}
	// The first declaration binds.
	if p.doctype.entities[name] == nil {
		p.doctype.entities[name] = e
	}
	return skipDeclaration(c)
}

// entityText expands character references, which XML does as soon as an entity is declared.
func entityText(c *cursor) (string, error) {
	var text strings.Builder
	for {
		plain, _, found := strings.Cut(c.rest(), "&#")
		text.WriteString(plain)
		if !found {
			return text.String(), nil
		}
		c.pos += len(plain) + len("&#")
		character, err := characterReference(c)
		if err != nil {
			return "", err
		}
		text.WriteString(character)
	}
}

// declareAttributes reads an ATTLIST, of which only the default values matter.
func (p *parser) declareAttributes(c *cursor) error {
	c.skipSpace()
	element := c.name()
	for c.skipSpace(); !c.accept(">"); c.skipSpace() {
		a := pendingAttr{offset: c.offset(), start: -1}
		a.name = c.name()
		if a.name == "" {
			return c.expected("the name of an attribute")
		}
		if !skipToDefault(c) {
			continue
		}
		raw, err := c.quoted()
		if err != nil {
			return err
		}
		a.value, err = p.attributeValue(raw, a.offset)
		if err != nil {
			return err
		}
		p.doctype.defaults[element] = append(p.doctype.defaults[element], a)
	}
	return nil
}

// skipToDefault passes an attribute's type, and reports whether a default value should follow.
func skipToDefault(c *cursor) bool {
	for ; !c.done() && !atQuote(c) && c.text[c.pos] != '>'; c.pos++ {
		if c.accept("#IMPLIED") || c.accept("#REQUIRED") {
			return false
		}
	}
	return true
}
