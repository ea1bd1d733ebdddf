package svg

import (
	"strings"

	"github.com/downhill/downhill/svg/internal/report"
	"github.com/downhill/downhill/svg/internal/style"
	"github.com/downhill/downhill/svg/internal/xmltree"
)

const (
	maxNodes    = 5_000_000
	maxUseDepth = 100
	// A file may have <use> copy freeCopies elements, and copiesPerElement more for each that it holds.
	freeCopies       = 300_000
	copiesPerElement = 10
	// A long id counts as more copies, since whoever lists the elements prints it for each.
	idBytesPerCopy = 128
)

// copyLimit counts the bytes as they were read, so that gzip and entities earn no more copies.
func copyLimit(elements int, bytes int64) int {
	return min(freeCopies+int(min(copiesPerElement*int64(elements), bytes)), maxNodes-elements)
}

// countCopy counts an element that a <use> copies, displayed or not, since both take time.
func (b *builder) countCopy(at site) error {
	if at.via == noPart {
		return nil
	}
	b.copies--
	if b.copies >= 0 {
		return nil
	}
	outermost := b.plan.at(at.via)
	for outermost.via != noPart {
		outermost = b.plan.at(outermost.via)
	}
	return report.Errorf(b.tree.Offset(outermost.source), "<use> copies more than the limit of %d elements", b.mostCopies)
}

// use adds a copy of the element that a <use> refers to.
func (b *builder) use(e xmltree.ID, href style.Reference, inside site) (extent, error) {
	offset := b.tree.Offset(e)
	switch {
	case href.URL == "":
		b.log.Warnf(offset, "<use> is empty: it has no href")
	case !strings.HasPrefix(href.URL, "#"):
		b.log.Warnf(offset, `<use> of "%s" is empty: other files are never opened`, report.Text(href.URL))
	case href.Target == xmltree.NoID:
		b.log.Warnf(offset, "<use> is empty: no element has the id %s", report.Text(href.URL))
	case b.open[href.Target]:
		b.log.Warnf(offset, "<use> refers to itself through %s", report.Text(href.URL))
	case inside.uses == maxUseDepth:
		return noExtent, report.Errorf(offset, "<use> is nested deeper than the limit of %d", maxUseDepth)
	default:
		inside.via, inside.scope = inside.parent, href.Target
		inside.uses++
		return b.visit(href.Target, inside)
	}
	return noExtent, nil
}
