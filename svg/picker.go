package svg

import (
	"context"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/region"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// Picker finds the shapes of a scene whose fill or stroke covers a point. It knows
// the element of each node, for any number of drawings and of clones of their parts,
// and forgets a node when that is removed. Like its scene, it is for one goroutine
// at a time.
type Picker struct {
	graph    *scenegraph.Graph
	scene    *render.Scene
	elements *scenegraph.Column[Element]
	link
}

// NewPicker returns a picker for scene, which must be one of g. It knows no drawing
// until [Picker.Add], and lives as long as g, unless it is closed.
func NewPicker(g *scenegraph.Graph, scene *render.Scene) *Picker {
	if scene.Graph() != g {
		panic("svg: NewPicker: the scene is of another graph, or is closed")
	}
	elements := scenegraph.NewColumn[Element](g, scenegraph.SharedValues, scenegraph.LocalValues)
	return &Picker{graph: g, scene: scene, elements: elements, link: region.NewLink(Element.shape)}
}

// Add makes the picker know those of a drawing's nodes that are alive, and gives the node of
// each viewport its [Element.Clip] in the scene. The drawing must be in the picker's graph.
func (p *Picker) Add(d *Drawing) {
	for e := range d.Elements() {
		n := e.Node()
		if !p.graph.Alive(n) {
			continue
		}
		p.elements.Set(n, e)
		if clip, ok := e.Clip(); ok {
			p.scene.SetClip(n, clip)
		}
	}
}

// Element returns the element that n shows, if n is alive and the picker knows one.
// A clone shows that of its original, so [Element.Node] is then the original's node.
func (p *Picker) Element(n scenegraph.Node) (Element, bool) {
	if !p.graph.Alive(n) {
		return Element{}, false
	}
	e := p.elements.Get(n)
	return e, e != Element{}
}

// Pick is [render.Scene.Pick], but keeps a shape only if its fill or stroke covers
// the point, to within a thirtieth of a pixel. As in a browser, a transparent paint
// counts and "none" does not. What [Element.Omitted] names has no effect, and a
// foreignObject is never found. All other nodes, such as images and your own
// sprites, are found by their bounds.
//
// It fails if ctx ends, or if the shapes near the point pass the limits in
// docs/svg.md, and then returns dst as it was.
func (p *Picker) Pick(ctx context.Context, dst []render.Hit, camera render.Camera, screen affine.Vec) ([]render.Hit, error) {
	work := region.NewBudget(ctx, 0)
	hits := p.scene.Pick(dst, camera, screen, func(hit render.Hit) bool {
		switch e, known := p.Element(hit.Node); {
		case !known:
			return true
		case !e.part().tag.isShape():
			return e.part().tag != tagForeignObject
		case work.Err() != nil:
			return false
		default:
			fill, stroke := e.shape().Regions(p.scene.ScreenMatrix(camera, hit.Node), work)
			return fill.Contains(screen) || stroke.Contains(screen)
		}
	})
	if err := work.Err(); err != nil {
		return dst, err
	}
	return hits, nil
}

// Close frees the picker's memory, and leaves the clips as they are.
// The Picker must not be used afterwards.
func (p *Picker) Close() { p.elements.Close() }
