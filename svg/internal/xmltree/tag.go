package xmltree

import (
	"slices"
	"strings"

	"github.com/downhill/downhill/svg/internal/report"
)

// MaxAttrs limits the attributes of one element.
const MaxAttrs = 10_000

// pendingAttr waits for the end of its tag, since a later attribute may declare its prefix.
type pendingAttr struct {
	name, value string
	offset      int
	start       int // of the value in the source, or -1 if it does not stand there
}

func (p *parser) startTag(c *cursor) error {
	offset := c.offset()
	c.pos++
	name := c.name()
	switch _, local := splitName(name); {
	case name == "":
		return c.expected("the name of an element")
	case p.tree.Len() == 0 && local != "svg":
		return report.Errorf(offset, "not an SVG file: its root element is <%s>", report.Text(name))
	case p.tree.Len() == MaxElements:
		return report.Errorf(offset, "the file has more than the limit of %d elements", MaxElements)
	case len(p.open) == MaxDepth:
		return report.Errorf(offset, "elements are nested deeper than the limit of %d", MaxDepth)
	}
	p.pending = p.pending[:0]
	for {
		c.skipSpace()
		empty := c.accept("/>")
		if empty || c.accept(">") {
			err := p.openElement(name, offset)
			if empty && err == nil {
				p.closeElement()
			}
			return err
		}
		if err := p.attribute(c); err != nil {
			return err
		}
	}
}

func (p *parser) attribute(c *cursor) error {
	a := pendingAttr{offset: c.offset(), start: -1}
	a.name = c.name()
	if a.name == "" {
		return c.expected(`an attribute or ">"`)
	}
	if len(p.pending) == MaxAttrs {
		return report.Errorf(a.offset, "an element has more than the limit of %d attributes", MaxAttrs)
	}
	c.skipSpace()
	if !c.accept("=") {
		return c.expected(`"=" after ` + report.Text(a.name).String())
	}
	c.skipSpace()
	start := c.pos + 1
	raw, err := c.quoted()
	if err != nil {
		return err
	}
	a.value, err = p.attributeValue(raw, a.offset)
	if err != nil {
		return err
	}
	if c.entity == "" && a.value == raw {
		a.start = start
	}
	p.pending = append(p.pending, a)
	return nil
}

func (p *parser) openElement(name string, offset int) error {
	if err := p.completeAttrs(name, offset); err != nil {
		return err
	}
	open := openElement{id: ID(p.tree.Len()), name: name, bindings: len(p.scope.undo)}
	for _, a := range p.pending {
		if a.name == "xmlns" {
			p.scope.bind("", namespaceOf(a.value))
		} else if prefix, ok := strings.CutPrefix(a.name, "xmlns:"); ok {
			p.scope.bind(prefix, namespaceOf(a.value))
		}
	}
	prefix, local := splitName(name)
	e := element{name: p.intern(local), offset: int32(offset), firstAttr: int32(len(p.tree.attrs)), parent: NoID}
	e.space = p.resolve(prefix, offset)
	switch {
	case len(p.open) > 0:
		e.parent = p.open[len(p.open)-1].id
	case e.space == None:
		p.log.Warnf(offset, `<svg> lacks xmlns="%s"; read as SVG, though a browser shows no drawing`, SVGURI)
		p.scope.bind("", SVG)
		e.space = SVG
	case e.space != SVG:
		return report.Errorf(offset, "not an SVG file: <%s> is not in the namespace %s", report.Text(name), SVGURI)
	}
	if local == "style" && (e.space == SVG || e.space == XHTML) {
		open.sheet = &Sheet{Element: open.id}
		p.tree.Sheets = append(p.tree.Sheets, open.sheet)
	}
	p.tree.elements = append(p.tree.elements, e)
	p.open = append(p.open, open)
	for _, a := range p.pending {
		p.keep(a)
	}
	return nil
}

// completeAttrs refuses a repeated attribute, and adds those that the DOCTYPE gives by default.
func (p *parser) completeAttrs(element string, offset int) error {
	defaults := p.doctype.defaults[element]
	var given map[string]bool
	if len(p.pending) > 24 || len(defaults) > 0 {
		given = make(map[string]bool, len(p.pending))
	}
	for i, a := range p.pending {
		repeated := given[a.name]
		if given != nil {
			given[a.name] = true
		} else {
			repeated = slices.ContainsFunc(p.pending[:i], func(b pendingAttr) bool { return a.name == b.name })
		}
		if repeated {
			return report.Errorf(a.offset, "<%s> has the attribute %s twice", report.Text(element), report.Text(a.name))
		}
	}
	for _, a := range defaults {
		if err := p.grow(len(a.name)+len(a.value), offset); err != nil {
			return err
		}
		if !given[a.name] {
			given[a.name] = true
			p.pending = append(p.pending, a)
		}
	}
	return nil
}

func (p *parser) keep(a pendingAttr) {
	if prefix, local := splitName(a.name); prefix != "" {
		if prefix == "xmlns" || p.resolve(prefix, a.offset) != XLink || local != "href" {
			return
		}
		a.name = "xlink:href"
	}
	kept := attribute{name: p.intern(a.name), offset: int32(a.offset), start: int32(a.start), end: int32(a.start + len(a.value))}
	if a.start < 0 {
		kept.start = ^int32(len(p.tree.rewritten))
		p.tree.rewritten = append(p.tree.rewritten, a.value)
	}
	p.tree.attrs = append(p.tree.attrs, kept)
}

func (p *parser) resolve(prefix string, offset int) Namespace {
	space := p.scope.prefixes[prefix]
	if space != None || prefix == "" {
		return space
	}
	p.log.Warnf(offset, "the prefix %s: is not declared; a browser stops here", report.Text(prefix))
	space = Other
	switch prefix {
	case "xlink":
		space = XLink
	case "svg":
		space = SVG
	}
	// Left in force, so that the warning comes once.
	p.scope.prefixes[prefix] = space
	return space
}

func splitName(name string) (prefix, local string) {
	if colon := strings.IndexByte(name, ':'); colon > 0 {
		return name[:colon], name[colon+1:]
	}
	return "", name
}

// SVGURI names the namespace [SVG].
const SVGURI = "http://www.w3.org/2000/svg"

func namespaceOf(uri string) Namespace {
	switch uri {
	case "":
		return None
	case SVGURI:
		return SVG
	case "http://www.w3.org/1999/xlink":
		return XLink
	case "http://www.w3.org/1999/xhtml":
		return XHTML
	}
	return Other
}

// namespaces are the prefixes in force, with what each binding replaced.
type namespaces struct {
	prefixes map[string]Namespace
	undo     []binding
}

type binding struct {
	prefix string
	space  Namespace
}

func (n *namespaces) bind(prefix string, space Namespace) {
	n.undo = append(n.undo, binding{prefix, n.prefixes[prefix]})
	n.prefixes[prefix] = space
}

// unbind takes back all but the first count bindings.
func (n *namespaces) unbind(count int) {
	for _, b := range slices.Backward(n.undo[count:]) {
		n.prefixes[b.prefix] = b.space
	}
	n.undo = n.undo[:count]
}
