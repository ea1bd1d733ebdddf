package svg

import (
	"image/color"
	"sync"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/svg/internal/report"
	"github.com/downhill/downhill/svg/internal/style"
	"github.com/downhill/downhill/svg/internal/value"
	"github.com/downhill/downhill/svg/internal/xmltree"
)

// builder walks the elements that a browser displays, and makes a plan of them.
type builder struct {
	tree   *xmltree.Tree
	styles *style.Cascade
	log    *report.Log
	plan   *plan
	// open marks the elements on the way from the root, so that a <use> of one is seen as a cycle.
	open []bool
	// stack holds one style for each depth.
	stack     []*style.Style
	gradients map[xmltree.ID]color.NRGBA
	// copies is how many more elements <use> may copy, of mostCopies.
	copies, mostCopies int
}

// site is where an element is placed.
type site struct {
	parent   partIndex
	depth    int // also the index of the parent's style
	viewport value.Size
	via      partIndex
	uses     int
	scope    xmltree.ID // the target of the innermost <use>, or the root
	inLink   bool       // the parent is an <a>
}

func build(tree *xmltree.Tree, fileSize int64, s settings, log *report.Log) (*plan, error) {
	styles, err := style.New(tree, s.viewport, s.language, log)
	if err != nil {
		return nil, err
	}
	b := &builder{
		tree: tree, styles: styles, log: log, plan: &plan{},
		open:       make([]bool, tree.Len()),
		stack:      []*style.Style{style.Initial()},
		gradients:  map[xmltree.ID]color.NRGBA{},
		mostCopies: copyLimit(tree.Len(), fileSize),
	}
	b.copies = b.mostCopies
	b.warnOfUnreadElements()
	if _, err := b.visit(0, site{parent: noPart, via: noPart, viewport: s.viewport}); err != nil {
		return nil, err
	}
	if b.plan.count == 0 {
		// A drawing always has a root, even if nothing is displayed.
		*b.plan.at(b.plan.add()) = part{local: affine.Identity(), opacity: 1, parent: noPart, via: noPart}
		b.plan.size = affine.Vec{X: float32(s.viewport.W), Y: float32(s.viewport.H)}
	}
	return b.plan, nil
}

func (b *builder) warnOfUnreadElements() {
	for e := range xmltree.ID(b.tree.Len()) {
		if space := b.tree.Namespace(e); space != xmltree.SVG && space != xmltree.XHTML {
			continue
		}
		switch name := b.tree.Name(e); name {
		case "animate", "animateTransform", "animateMotion", "set":
			b.log.Warnf(b.tree.Offset(e), "<%s> is ignored: downhill does not read animation", name)
		case "script":
			b.log.Warnf(b.tree.Offset(e), "<script> is ignored: scripts are never run")
		case "svg":
			if parent := b.tree.Parent(e); e != 0 && (b.tree.Namespace(parent) == xmltree.XHTML || b.tree.Name(parent) == "foreignObject") {
				b.log.Warnf(b.tree.Offset(e), "<svg> is ignored: downhill does not lay out what a <foreignObject> holds")
			}
		case "link":
			b.log.Warnf(b.tree.Offset(e), "<link> is ignored: other files are never opened")
		}
	}
	if _, ok := b.tree.Attr(0, "onload"); ok {
		b.log.Warnf(b.tree.Offset(0), "onload is ignored: scripts are never run")
	}
}

// styleOf computes e's style. The result is good until the next element at the same depth.
func (b *builder) styleOf(e xmltree.ID, at site) (*style.Style, error) {
	if at.depth == xmltree.MaxDepth {
		return nil, report.Errorf(b.tree.Offset(e), "<use> nests elements deeper than the limit of %d", xmltree.MaxDepth)
	}
	if at.depth+1 == len(b.stack) {
		b.stack = append(b.stack, new(style.Style))
	}
	s := b.stack[at.depth+1]
	return s, b.styles.Compute(s, b.stack[at.depth], e, at.scope)
}

// visit adds e, if it is displayed, with all beneath it, and returns the room it takes in its parent.
func (b *builder) visit(e xmltree.ID, at site) (extent, error) {
	if err := b.countCopy(at); err != nil {
		return noExtent, err
	}
	t, displayable := tagNamed(b.tree.Name(e))
	if !displayable || b.tree.Namespace(e) != xmltree.SVG || t == tagSymbol && e != at.scope || t == tagLink && at.inLink {
		return noExtent, nil
	}
	s, err := b.styleOf(e, at)
	if err != nil || !displayed(e, t, s) {
		return noExtent, err
	}
	if at.via != noPart {
		b.copies -= len(s.ID) / idBytesPerCopy
	} else {
		b.plan.file.Originals++
	}
	index := b.plan.add()
	p := b.plan.at(index)
	p.id, p.tag, p.source, p.parent, p.via = s.ID, t, e, at.parent, at.via
	if err := b.paint(p, s, at.viewport); err != nil {
		return noExtent, err
	}

	inside := at
	inside.parent, inside.depth, inside.inLink = index, at.depth+1, t == tagLink
	frame := b.frame(p, s, at)
	inside.viewport = frame.viewport
	b.open[e] = true
	var content extent
	if inside.depth%levelsOnOneStack == 0 {
		content, err = b.contentOnNewStack(p, s, inside)
	} else {
		content, err = b.content(p, s, inside)
	}
	b.open[e] = false
	if err != nil {
		return noExtent, err
	}
	p.local = b.local(p, s, frame, content)
	return content.through(p.local), nil
}

// levelsOnOneStack keeps deep nesting within the stack of WebAssembly, which does not grow.
const levelsOnOneStack = 256

func (b *builder) contentOnNewStack(p *part, s *style.Style, inside site) (content extent, err error) {
	var done sync.WaitGroup
	done.Go(func() { content, err = b.content(p, s, inside) })
	done.Wait()
	return content, err
}

func displayed(e xmltree.ID, t tag, s *style.Style) bool {
	if e == 0 {
		// Only "none" hides the root: conditions and "contents" do not apply to it.
		if s.Display == style.Contents {
			s.Display = style.Shown
		}
		return s.Display == style.Shown
	}
	transparent := t == tagGroup || t == tagUse || t == tagSVG
	return !s.Foreign && !s.Unsupported && (s.Display == style.Shown || s.Display == style.Contents && transparent)
}

func (b *builder) content(p *part, s *style.Style, inside site) (extent, error) {
	switch {
	case p.tag == tagUse:
		return b.use(p.source, s.Href, inside)
	case p.tag == tagSwitch:
		return b.choice(p.source, inside)
	case !p.tag.isGroup():
		if s.Vertical && s.LogicalSize && p.tag != tagText {
			b.log.Warnf(b.tree.Offset(p.source), "the vertical writing-mode of <%s> is ignored: inline-size is read as its width", tagNames[p.tag])
		}
		return measure(p, s, inside.viewport), nil
	}
	all := noExtent
	for child := range b.tree.Children(p.source) {
		room, err := b.visit(child, inside)
		if err != nil {
			return noExtent, err
		}
		all = all.union(room)
	}
	return all, nil
}

// choice adds the first child of a <switch> whose conditions hold. As in
// Chromium, that may be one that shows nothing, such as a <title>.
func (b *builder) choice(e xmltree.ID, inside site) (extent, error) {
	for child := range b.tree.Children(e) {
		if b.tree.Namespace(child) == xmltree.SVG {
			s, err := b.styleOf(child, inside)
			if err != nil {
				return noExtent, err
			}
			if !s.Foreign && !s.Unsupported {
				return b.visit(child, inside)
			}
		}
		if err := b.countCopy(inside); err != nil {
			return noExtent, err
		}
	}
	return noExtent, nil
}
