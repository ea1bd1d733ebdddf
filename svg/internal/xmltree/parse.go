package xmltree

import (
	"strings"

	"github.com/downhill/downhill/svg/internal/report"
)

type parser struct {
	tree    *Tree
	log     *report.Log
	open    []openElement
	nameIDs map[string]int32
	scope   namespaces
	doctype doctype
	// growth is how much more text entities and default attributes may add.
	growth      int
	entityDepth int
	pending     []pendingAttr
}

type openElement struct {
	id       ID
	name     string // with its prefix
	bindings int    // how many namespace bindings were in force before it
	sheet    *Sheet
}

// Parse reads a document whose root is named svg.
func Parse(source string, log *report.Log) (*Tree, error) {
	// Counting first spares the copies, and the garbage, of growing slices.
	tags := min(strings.Count(source, "<")-strings.Count(source, "</"), MaxElements)
	p := &parser{
		tree: &Tree{
			source:   source,
			elements: make([]element, 0, tags),
			attrs:    make([]attribute, 0, min(strings.Count(source, "="), 8*tags)),
		},
		log:     log,
		nameIDs: map[string]int32{},
		scope:   namespaces{prefixes: map[string]Namespace{"xml": Other}},
		growth:  int(min(freeGrowth+MaxEntityRatio*int64(len(source)), MaxBytes)),
	}
	c := &cursor{text: source}
	if err := p.content(c); err != nil {
		return nil, err
	}
	if p.tree.Len() == 0 {
		if strings.TrimSpace(source) == "" {
			return nil, report.Errorf(0, "not an SVG file: it is empty")
		}
		return nil, report.Errorf(c.pos, "the file ends before any <svg> element")
	}
	return p.tree, nil
}

// content reads the whole file, or the whole text of an entity.
func (p *parser) content(c *cursor) error {
	depth := len(p.open)
	for !c.done() {
		var err error
		switch c.text[c.pos] {
		case '<':
			err = p.markup(c, depth)
		case '&':
			err = p.contentReference(c)
		default:
			err = p.characters(c)
		}
		if err != nil {
			return err
		}
	}
	if len(p.open) > depth {
		last := p.open[len(p.open)-1]
		return report.Errorf(c.offset(), "%s ends before <%s> of line %d is closed", c.source(), report.Text(last.name), p.lineOf(last.id))
	}
	return nil
}

func (p *parser) lineOf(e ID) int { return report.Line(p.tree.source, p.tree.Offset(e)) }

func (p *parser) characters(c *cursor) error {
	if len(p.open) == 0 {
		c.skipSpace()
		if c.done() || c.text[c.pos] == '<' {
			return nil
		}
		return p.outsideRoot(c)
	}
	start, offset := c.pos, c.offset()
	for !c.done() && c.text[c.pos] != '<' && c.text[c.pos] != '&' {
		c.pos++
	}
	p.text(c.text[start:c.pos], offset, c.entity == "")
	return nil
}

func (p *parser) outsideRoot(c *cursor) error {
	if p.tree.Len() == 0 {
		start := c.rest()[:min(len(c.rest()), 16)]
		return report.Errorf(c.offset(), `not an SVG file: found "%s" where <svg> should begin`, report.Text(start))
	}
	return report.Errorf(c.offset(), `"%s" follows the end of the <svg> element`, report.Text(c.rest()))
}

// text keeps character data if it belongs to a style sheet.
func (p *parser) text(s string, offset int, literal bool) {
	if sheet := p.open[len(p.open)-1].sheet; sheet != nil {
		if n := len(sheet.pieces); literal || n == 0 || sheet.pieces[n-1].literal {
			sheet.pieces = append(sheet.pieces, piece{len(sheet.Text), offset, literal})
		}
		sheet.Text = append(sheet.Text, s...)
	}
}

// markup reads what begins with "<". An end tag may not go below depth.
func (p *parser) markup(c *cursor, depth int) error {
	switch {
	case c.accept("</"):
		return p.endTag(c, depth)
	case c.accept("<!--"):
		_, err := c.until("-->", "a comment")
		return err
	case c.accept("<?"):
		return p.instruction(c)
	case len(p.open) > 0 && c.accept("<![CDATA["):
		offset := c.offset()
		body, err := c.until("]]>", "a CDATA section")
		p.text(body, offset, c.entity == "")
		return err
	case p.tree.Len() == 0 && (c.accept("<!DOCTYPE") || c.accept("<!doctype")):
		return p.readDoctype(c)
	case p.tree.Len() > 0 && len(p.open) == 0:
		return p.outsideRoot(c)
	}
	return p.startTag(c)
}

func (p *parser) instruction(c *cursor) error {
	offset := c.offset()
	if c.name() == "xml-stylesheet" {
		p.log.Warnf(offset, "<?xml-stylesheet?> is not read: other files are never opened")
	}
	_, err := c.until("?>", "a processing instruction")
	return err
}

func (p *parser) endTag(c *cursor, depth int) error {
	offset := c.offset()
	name := c.name()
	c.skipSpace()
	if !c.accept(">") {
		return c.expected(`">"`)
	}
	if len(p.open) == depth {
		return report.Errorf(offset, "</%s> closes nothing", report.Text(name))
	}
	if last := p.open[len(p.open)-1]; last.name != name {
		return report.Errorf(offset, "</%s> does not close <%s> of line %d", report.Text(name), report.Text(last.name), p.lineOf(last.id))
	}
	p.closeElement()
	return nil
}

func (p *parser) closeElement() {
	last := p.open[len(p.open)-1]
	p.open = p.open[:len(p.open)-1]
	p.tree.elements[last.id].end = ID(p.tree.Len())
	p.scope.unbind(last.bindings)
}

func (p *parser) intern(name string) int32 {
	id, known := p.nameIDs[name]
	if !known {
		id = int32(len(p.tree.names))
		p.nameIDs[name] = id
		p.tree.names = append(p.tree.names, name)
	}
	return id
}
