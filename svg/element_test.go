package svg_test

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/lab/sample"
	"github.com/downhill/downhill/svg"
)

func rect(x0, y0, x1, y1 float32) affine.Rect {
	return affine.Rect{Min: affine.Vec{X: x0, Y: y0}, Max: affine.Vec{X: x1, Y: y1}}
}

func TestFillColours(t *testing.T) {
	for paint, want := range map[string]color.NRGBA{
		"none": {}, "inherit": {0, 0, 255, 255}, "bad": {0, 0, 255, 255}, "initial": {0, 0, 0, 255},
		"Teal": {0, 128, 128, 255}, "#1aF": {0x11, 0xaa, 0xff, 255}, "#1af8": {0x11, 0xaa, 0xff, 0x88},
		"#102030": {16, 32, 48, 255}, "#10203040": {16, 32, 48, 64}, "currentColor": {255, 0, 0, 255},
		"rgb(300, 2, -3)": {255, 2, 0, 255}, "rgba(100%,0%,20%,.5)": {255, 0, 51, 128}, "rgb(1 2 3 / 20%)": {1, 2, 3, 51},
		"hsl(120, 100%, 25%)": {0, 128, 0, 255}, "hsl(-0.5turn 100% 50%)": {0, 255, 255, 255},
		"url(#gone) lime": {0, 255, 0, 255}, "url(#gone)": {}, "url('#linked')": {100, 0, 50, 255},
	} {
		_, d := load(t, page(`<g fill="blue" color="red"><rect id="a" fill="`+paint+`"/></g><radialGradient id="linked" href="#stops"/>
			<linearGradient id="stops"><stop stop-color="rgb(200,0,0)"/><stop style="stop-color:rgb(0,0,100)"/></linearGradient>`))
		assert.Equal(t, want, find(t, d, "a").Fill().Color, paint)
		assert.Equal(t, want.A > 0, find(t, d, "a").Fill().Present, paint)
	}
}

func TestPaintIsInheritedThroughUse(t *testing.T) {
	_, d := load(t, page(`<defs fill="red"><path id="a" font-size="99" stroke-opacity="20%"/></defs>
		<use id="u" href="#a" opacity=".5" fill="lime" fill-rule="evenodd" font-size="10" stroke="blue" stroke-width=".3em"
			stroke-linecap="square" stroke-linejoin="round" stroke-miterlimit="7"/>`))
	a := find(t, d, "a")
	assert.Equal(t, svg.Fill{Paint: svg.Paint{Color: color.NRGBA{G: 255, A: 255}, Present: true}, EvenOdd: true}, a.Fill())
	assert.Equal(t, svg.Stroke{Paint: svg.Paint{Color: color.NRGBA{B: 255, A: 51}, Present: true}, Width: 3, MiterLimit: 7, Cap: svg.SquareCap, Join: svg.RoundJoin}, a.Stroke())
	assert.Equal(t, []float32{0.5, 1}, []float32{find(t, d, "u").Opacity(), a.Opacity()})
}

func TestOmittedNamesWhatPaintDoesNotDescribe(t *testing.T) {
	_, d := load(t, page(`<pattern id="p"/><linearGradient id="l"/><text id="t" filter="url(#f)"/>
		<g id="g" clip-path="url(#c)" style="marker:url(#m)" stroke-dasharray="1 2"><path id="a" fill="url(#p)" stroke="red"/><rect id="b" fill="url(#l)"/></g>`))
	for id, want := range map[string][]string{
		"t": {"text", "filter"}, "g": {"clip-path"}, "a": {"pattern", "marker", "stroke-dasharray"}, "b": {"gradient"},
	} {
		assert.Equal(t, want, find(t, d, id).Omitted(), id)
	}
}

func TestBoundsThatNeedAFontOrAnotherFileAreUnknown(t *testing.T) {
	_, d := load(t, page(`<text id="text">a</text><image id="natural" width="5"/><image id="sized" x="1" width="5" height="6"/>`))
	for id, want := range map[string]bool{"text": false, "natural": false, "sized": true} {
		_, known := find(t, d, id).Bounds()
		assert.Equal(t, want, known, id)
	}
	box, _ := find(t, d, "sized").Bounds()
	assert.Equal(t, rect(1, 0, 6, 6), box)
}

func TestAViewportClipsUnlessItOverflows(t *testing.T) {
	_, d := load(t, page(`<svg id="a" x="9" width="40" height="20" viewBox="0 0 10 10"/><svg id="b" overflow="visible"/>`))
	clip, ok := find(t, d, "a").Clip()
	assert.True(t, ok)
	assert.Equal(t, rect(-5, 0, 15, 10), clip)
	_, ok = find(t, d, "b").Clip()
	assert.False(t, ok)

	root, _ := d.Element(d.Root())
	clip, _ = root.Clip()
	assert.Equal(t, rect(0, 0, 800, 600), clip)
}

func TestAChildMayShowInsideAHiddenGroup(t *testing.T) {
	g, d := load(t, page(`<g id="g" visibility="hidden"><rect id="a"/><rect id="b" visibility="visible"/></g>`))
	for id, want := range map[string]bool{"g": true, "a": false, "b": true} {
		assert.Equal(t, want, g.Visible(find(t, d, id).Node()), id)
	}
}

func TestOutlineStartsEachSubpathWithAMove(t *testing.T) {
	_, d := load(t, page(`<path id="a" d="M1 2h3zv4"/><line id="b" x1="5" y2="7"/><rect id="c" height="5"/>`))
	at := func(verb svg.Verb, x, y float32) svg.Segment {
		return svg.Segment{Verb: verb, To: affine.Vec{X: x, Y: y}}
	}
	assert.Equal(t, []svg.Segment{at(svg.MoveTo, 1, 2), at(svg.LineTo, 4, 2), at(svg.Close, 1, 2), at(svg.MoveTo, 1, 2), at(svg.LineTo, 1, 6)},
		slices.Collect(find(t, d, "a").Outline()))
	assert.Equal(t, []svg.Segment{at(svg.MoveTo, 0, 7), at(svg.LineTo, 5, 0)}, slices.Collect(find(t, d, "b").Outline()))
	assert.Empty(t, slices.Collect(find(t, d, "c").Outline()))
	for range find(t, d, "a").Outline() {
		break // the runtime panics if the outline goes on
	}
}

// The bounds are found by algebra and the outline by cutting arcs into curves, so each checks the other.
func TestBoundsAreThoseOfTheSampledOutline(t *testing.T) {
	counts := map[rune]int{'l': 2, 'c': 6, 's': 4, 'q': 4, 't': 2, 'a': 7}
	rapid.Check(t, func(r *rapid.T) {
		data := "M0 0"
		for _, command := range rapid.SliceOfN(rapid.SampledFrom([]rune("lcsqtaa")), 1, 4).Draw(r, "commands") {
			data += string(command)
			for i := range counts[command] {
				numbers := rapid.IntRange(-100, 100)
				if command == 'a' && (i == 3 || i == 4) {
					numbers = rapid.IntRange(0, 1)
				}
				data += fmt.Sprint(numbers.Draw(r, "number"), " ")
			}
		}
		_, d := load(t, page(`<path id="a" d="`+data+`"/>`))
		var sampled affine.Rect
		var from affine.Vec
		for s := range find(t, d, "a").Outline() {
			for step := range 201 {
				p := s.To
				if u := float32(step) / 200; s.Verb == svg.CubicTo {
					v := 1 - u
					p = from.Mul(v * v * v).Add(s.Controls[0].Mul(3 * v * v * u)).Add(s.Controls[1].Mul(3 * v * u * u)).Add(s.To.Mul(u * u * u))
				}
				sampled = sampled.Union(affine.Rect{Min: p, Max: p})
			}
			from = s.To
		}
		box, _ := find(t, d, "a").Bounds()
		require.InDeltaSlice(r, widen(sampled.Min.X, sampled.Min.Y, sampled.Max.X, sampled.Max.Y),
			widen(box.Min.X, box.Min.Y, box.Max.X, box.Max.Y), 2e-4*float64(box.Size().Len()), data)
	})
}

func TestRotationMatchesTheLibrarysSineAndRightAnglesAreExact(t *testing.T) {
	for degrees := -750.0; degrees <= 750; degrees += 7.5 {
		g, d := load(t, page(fmt.Sprintf(`<g id="a" transform="rotate(%g)"/>`, degrees)))
		m := g.World(find(t, d, "a").Node())
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		if math.Mod(degrees, 90) == 0 {
			sin, cos = math.Round(sin), math.Round(cos)
		}
		assert.Equal(t, widen(float32(cos), float32(sin)), widen(m.A, m.B), degrees)
	}
}

func TestTheSampleIsReadInFull(t *testing.T) {
	_, d := load(t, string(sample.SVG()))
	assert.Empty(t, d.Warnings())
	assert.Equal(t, affine.Vec{X: 800, Y: 600}, d.Size())
	for e := range d.Elements() {
		assert.Empty(t, e.Omitted())
	}
	for _, id := range []string{"wheel", "cabin-3", "mill-1-sails", "walker-2-left-knee"} {
		find(t, d, id)
	}
}
