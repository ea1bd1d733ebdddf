package svg_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/region"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/svg"
)

// pickable is a drawing in a scene with a picker.
type pickable struct {
	*svg.Picker
	t       *testing.T
	graph   *scenegraph.Graph
	drawing *svg.Drawing
	scene   *render.Scene
	camera  render.Camera
}

func loadPickable(t *testing.T, body string) *pickable {
	t.Helper()
	g, d := load(t, page(body))
	scene := render.NewScene(g)
	p := &pickable{svg.NewPicker(g, scene), t, g, d, scene, render.NewCamera(800, 600)}
	p.Add(d)
	return p
}

func (p *pickable) node(id string) scenegraph.Node { return find(p.t, p.drawing, id).Node() }

func (p *pickable) nodesAt(x, y float32) (nodes []scenegraph.Node) {
	p.t.Helper()
	hits, err := p.Pick(p.t.Context(), nil, p.camera, affine.Vec{X: x, Y: y})
	require.NoError(p.t, err)
	for _, hit := range hits {
		nodes = append(nodes, hit.Node)
	}
	return nodes
}

const thickLine = `<line id="a" x1="10" y1="50" x2="90" y2="50" stroke="red" stroke-width="20"/>`

func TestAThickLineIsPickedAndDrawnByItsStroke(t *testing.T) {
	p := loadPickable(t, thickLine)
	assert.Equal(t, []scenegraph.Node{p.node("a")}, p.nodesAt(50, 59))
	assert.Empty(t, p.nodesAt(50, 61))
	assert.Empty(t, p.nodesAt(91, 50), "a butt cap ends with the line")
	at := affine.Vec{X: 50, Y: 59}
	assert.Equal(t, []render.Hit{{Node: p.node("a"), Local: at}}, p.scene.Pick(nil, p.camera, at, nil))

	var list render.List
	for top, items := range map[float32]int{58: 1, 62: 0} {
		camera := render.NewCamera(800, 600)
		camera.Pan(affine.Vec{Y: -top})
		p.scene.Draw(&list, camera)
		assert.Len(t, list.Items, items, "with the view beginning at y = %g", top)
	}
}

func TestANodesBoundsHoldItsStrokeAndAPickerChangesNoChecksum(t *testing.T) {
	g, d := load(t, page(thickLine))
	line := find(t, d, "a")
	box, _ := g.Bounds(line.Node())
	assert.Equal(t, rect(0, 40, 100, 60), box)

	before := g.Checksum()
	svg.NewPicker(g, render.NewScene(g)).Add(d)
	assert.Equal(t, before, g.Checksum())
	box, _ = line.Bounds()
	assert.Equal(t, rect(10, 50, 90, 50), box)
}

func TestTheFarthestPointsOfAStrokeArePicked(t *testing.T) {
	for shape, at := range map[string]affine.Vec{
		`rect x="50" y="50" width="9" height="9"`:                   {X: 40.1, Y: 40.1},
		`circle cx="50" cy="50" r="20"`:                             {X: 79.9, Y: 50},
		`line x2="50" y2="50" stroke-linecap="square"`:              {X: 64, Y: 50},
		`polyline points="0 20 90 50 0 80"`:                         {X: 121, Y: 50},
		`path d="M0 49L20 50L0 51" stroke-miterlimit="3e38"`:        {X: 215, Y: 50},
		`path d="M50 50z" stroke-linecap="round"`:                   {X: 50, Y: 59.9},
		`line y1="10" x2="9" y2="10" transform="scale(1 5)"`:        {X: 5, Y: 99},
		`polygon points="0 20 90 50 0 80" stroke-linejoin="round" `: {X: 99.9, Y: 50},
	} {
		p := loadPickable(t, `<`+shape+` fill="none" stroke="red" stroke-width="20"/>`)
		assert.Len(t, p.nodesAt(at.X, at.Y), 1, shape)
	}
}

func TestWidenedBoundsHoldTheWholeStroke(t *testing.T) {
	shapes := []string{
		`rect x="%d" y="%d" width="%d" height="%d"`, `ellipse cx="%d" cy="%d" rx="5.%d" ry="9.%d"`, `line x1="%d" y1="%d" x2="%d" y2="%d"`,
		`polygon points="9 9 %d %d %d %d"`, `path d="M9 9Q%d %d %d %dL0 5"`,
	}
	rapid.Check(t, func(r *rapid.T) {
		number := func() int { return rapid.IntRange(0, 50).Draw(r, "number") }
		oneOf := func(words ...string) string { return rapid.SampledFrom(words).Draw(r, "word") }
		p := loadPickable(t, fmt.Sprintf(`<`+oneOf(shapes...)+` id="a" stroke="red" stroke-width="%d" stroke-miterlimit="%d" stroke-linecap="%s" stroke-linejoin="%s"/>`,
			number(), number(), number(), number(), number(), number(), oneOf("butt", "round", "square"), oneOf("miter", "round", "bevel")))
		box, _ := p.graph.Bounds(p.node("a"))
		_, stroke := region.ShapeOf(p.Picker, find(t, p.drawing, "a")).Regions(affine.Identity(), region.NewBudget(t.Context(), 0))
		for _, corner := range slices.Concat(stroke.Polygons...) {
			x, y := float32(corner.X), float32(corner.Y)
			require.Less(r, max(box.Min.X-x, box.Min.Y-y, x-box.Max.X, y-box.Max.Y), float32(1.0/30), "%v lies outside %v", corner, box)
		}
	})
}

func TestACloneIsPickedLikeItsOriginal(t *testing.T) {
	p := loadPickable(t, `<svg id="frame" width="60" height="100">`+thickLine+`</svg>`)
	frame := p.graph.Clone(p.node("frame"), p.graph.Root(), nil)
	p.graph.SetPosition(frame, affine.Vec{Y: 200})
	second := p.graph.Clone(p.graph.FirstChild(frame), p.graph.Root(), nil)
	p.graph.SetPosition(second, affine.Vec{Y: 400})
	p.graph.Remove(p.drawing.Root())

	assert.Equal(t, []scenegraph.Node{p.graph.FirstChild(frame)}, p.nodesAt(50, 259))
	assert.Empty(t, p.nodesAt(5, 250), "inside the bounds, beside the stroke")
	assert.Empty(t, p.nodesAt(70, 250), "the viewport's clone clips")
	assert.Equal(t, []scenegraph.Node{second}, p.nodesAt(70, 459))
	e, ok := p.Element(second)
	require.True(t, ok)
	assert.Equal(t, "a", e.ID())
}

func TestPickingIsAsFineAsTheCameraShows(t *testing.T) {
	p := loadPickable(t, `<circle cx="1" cy="1" r="1"/>`)
	p.camera.ZoomAt(affine.Vec{}, 250)
	for radians := float32(0); radians < 6.3; radians += 0.1 {
		sin, cos := affine.Sincos(radians)
		for radius, hits := range map[float32]int{249.8: 1, 250.2: 0} {
			assert.Len(t, p.nodesAt(250+radius*cos, 250+radius*sin), hits, "at %g, %g pixels out", radians, radius)
		}
	}
}

func TestOtherNodesArePickedByTheirBounds(t *testing.T) {
	p := loadPickable(t, `<image id="image" width="9" height="9"/><foreignObject width="9" height="9"/><text id="text"/>
		<rect width="9" height="9" fill="none"/>`)
	sprite := p.graph.Add(p.graph.Root(), affine.Identity())
	p.graph.SetBounds(sprite, rect(0, 0, 9, 9))
	p.graph.SetBounds(p.node("text"), rect(0, 0, 9, 9))
	assert.Equal(t, []scenegraph.Node{sprite, p.node("text"), p.node("image")}, p.nodesAt(5, 5))
}

func TestAPickerServesManyDrawingsAndForgetsRemovedNodes(t *testing.T) {
	p := loadPickable(t, `<circle id="a" r="9"/><circle id="b" r="9" stroke="red"/>`)
	twin := p.drawing.Copy(p.graph, p.graph.Root())
	p.graph.Remove(find(t, twin, "b").Node())
	p.Add(twin)
	assert.Equal(t, []scenegraph.Node{find(t, twin, "a").Node(), p.node("b"), p.node("a")}, p.nodesAt(1, 1))

	dead := p.node("a")
	p.graph.Remove(dead)
	for _, n := range []scenegraph.Node{dead, p.graph.Add(p.graph.Root(), affine.Identity()), p.graph.Root(), {}} {
		_, known := p.Element(n)
		assert.False(t, known, n)
	}
}

func TestAFailedPickAppendsNothing(t *testing.T) {
	before, at := []render.Hit{{}}, affine.Vec{X: 5, Y: 5}
	p := loadPickable(t, `<path d="M0 0`+strings.Repeat("c1e7 0 0 1e7 0 0", 10_000)+`"/><rect width="9" height="9"/>`)
	hits, err := p.Pick(t.Context(), before, p.camera, at)
	require.EqualError(t, err, "an outline has more than the limit of 2000000 points")
	assert.Equal(t, before, hits)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	hits, err = p.Pick(ctx, before, p.camera, at)
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, before, hits)
}
