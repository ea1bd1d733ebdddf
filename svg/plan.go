package svg

import (
	"sync"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/region"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/svg/internal/outline"
	"github.com/downhill/downhill/svg/internal/xmltree"
)

// plan is a drawing before it has nodes. It is whole before the graph is touched,
// so that a refusal changes nothing, and all copies share it.
type plan struct {
	// pages hold the parts in paint order. They never move, so growing makes no garbage.
	pages        [][]part
	count        partIndex
	corner, size affine.Vec
	warnings     []Warning
	file         region.File

	indexIDs sync.Once
	byID     map[string]partIndex
}

type partIndex int32

const noPart partIndex = -1

const pageSize = 256

// part is one displayed element, or one of the copies that <use> makes of it.
type part struct {
	id string
	// shape also holds the box of an image, and the clip of a viewport.
	shape       outline.Shape
	local       affine.Matrix
	fill        Fill
	stroke      Stroke
	opacity     float32
	source      xmltree.ID
	parent, via partIndex
	omitted     features
	tag         tag
	bounded     bool
	clips       bool
	hidden      bool
}

func (p *plan) at(i partIndex) *part { return &p.pages[i/pageSize][i%pageSize] }

// add returns a zero part at the end.
func (p *plan) add() partIndex {
	if p.count%pageSize == 0 {
		p.pages = append(p.pages, make([]part, pageSize))
	}
	p.count++
	return p.count - 1
}

func (p *plan) addTo(g *scenegraph.Graph, parent scenegraph.Node) *Drawing {
	// Reserving for each of many small copies would regrow the graph each time.
	if int(p.count) > g.Len() {
		g.Reserve(int(p.count))
	}
	nodes := make([]scenegraph.Node, p.count)
	for i := range p.count {
		part := p.at(i)
		if part.parent != noPart {
			parent = nodes[part.parent]
		}
		nodes[i] = g.Add(parent, part.local)
		if part.bounded {
			g.SetBounds(nodes[i], part.paintedBounds())
		}
		if part.hidden {
			g.SetVisible(nodes[i], false)
		}
	}
	return &Drawing{plan: p, nodes: nodes}
}

func (p *plan) find(id string) (partIndex, bool) {
	p.indexIDs.Do(func() {
		p.byID = map[string]partIndex{}
		copied := map[xmltree.ID]bool{}
		for i := range p.count {
			part := p.at(i)
			if part.id == "" || part.via != noPart && copied[part.source] {
				continue
			}
			if part.via != noPart {
				copied[part.source] = true
			}
			if first, taken := p.byID[part.id]; !taken || part.via == noPart && p.at(first).via != noPart {
				p.byID[part.id] = i
			}
		}
	})
	i, ok := p.byID[id]
	return i, ok
}
