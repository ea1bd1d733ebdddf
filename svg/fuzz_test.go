package svg_test

import (
	"bytes"
	"html"
	"math"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/svg"
)

// oneLine is a message that names its file, and that a terminal only shows.
var oneLine = regexp.MustCompile(`^svg(:\d+)?: \PC+$`)

// checkLoad holds what must be true of any input.
func checkLoad(t *testing.T, file []byte) {
	t.Helper()
	g := scenegraph.New()
	d, err := svg.Load(g, g.Root(), bytes.NewReader(file))
	if err != nil {
		require.Regexp(t, oneLine, err.Error())
		require.Zero(t, g.Len(), "a refusal leaves the graph alone")
		return
	}
	require.Equal(t, d.Len(), g.Len())
	for _, w := range d.Warnings() {
		require.Regexp(t, oneLine, w.String())
	}
	if d.Len() > 1000 {
		return
	}
	require.NoError(t, g.Validate())
	for e := range d.Elements() {
		checkOutlineInBounds(t, e)
	}
}

func checkOutlineInBounds(t *testing.T, e svg.Element) {
	t.Helper()
	box, _ := e.Bounds()
	slack := 1e-3*(abs(box.Min.X)+abs(box.Min.Y)+abs(box.Max.X)+abs(box.Max.Y)) + 1e-30
	if math.IsInf(float64(slack), 0) {
		return
	}
	margin := affine.Vec{X: slack, Y: slack}
	box = affine.Rect{Min: box.Min.Sub(margin), Max: box.Max.Add(margin)}
	open := false
	for s := range e.Outline() {
		if s.Verb != svg.MoveTo && (!open || !box.Contains(s.To)) {
			t.Fatalf("segment %v: in a subpath %t, bounds %v", s, open, box)
		}
		open = s.Verb != svg.Close
	}
}

func abs(x float32) float32 { return max(x, -x) }

// FuzzFile covers gzip, the encodings, XML with its DOCTYPE, and the structure of a drawing.
func FuzzFile(f *testing.F) {
	for _, file := range spellings() {
		f.Add(file)
	}
	f.Add([]byte(page(`<symbol id="s" viewBox="0 0 1 2"><use href="#g"/></symbol><g id="g"><use href="#s" width="5"/></g>`)))
	f.Add([]byte(page(`<switch><a systemLanguage="de"/><svg x="1"><text/></svg></switch><linearGradient id="l" href="#l"><stop/></linearGradient><circle r="1" fill="url(#l)"/>`)))
	f.Fuzz(checkLoad)
}

// FuzzCSS covers style sheets, selectors, style attributes and the values of properties.
func FuzzCSS(f *testing.F) {
	f.Add(`svg > g .a#b, [id^="b" ]:first-child ~ * + path { display: none !important; fill: hsl(1turn 5% 5% / .5) }`)
	f.Add(`@import "x"; @media screen, print { :root { width: calc(5em + (2 * 3%)); height: auto; max-width: 9vw } g { rect { x: 1 } } }`)
	f.Add(`transform: translate(1px, 2%) rotate(3rad) matrix(1,2,3,4,5,6); transform-origin: top 1px; transform-box: fill-box; font: 3px/2 a`)
	f.Add(`d: path("M0 0h1"); rotate: z 3deg; scale: 1 2; translate: 1px; stroke: url(#b) #abc; marker: none; /* */ \64 isplay: contents`)
	f.Add(`@namespace url(a); :where(svg, :not(g/**/>.a)) { margin: 1px/**/auto; direction: rtl; font: oblique 9deg 700 2em/1 "a", b c }`)
	f.Add(`rotate: 1 2 3 calc(pi * 1rad / min(2, sqrt(9))); transform: perspective(9em) matrix3d(1,0,0,0,0,1,0,0,0,0,1,0,1,2,3,1); margin-inline: 1% auto`)
	f.Fuzz(func(t *testing.T, text string) {
		text = html.EscapeString(text)
		checkLoad(t, []byte(styledRoot(text)))
		checkLoad(t, []byte(page(`<style>`+text+`</style><g id="g"><rect id="b" class="a c" width="1" height="1"/><path style="`+text+`"/></g><use href="#g"/>`)))
	})
}

// FuzzAttributes covers path data, points, transform lists, lengths, view boxes and colours.
func FuzzAttributes(f *testing.F) {
	for _, seed := range []string{
		"M1 2l3 4h5v6C1 2 3 4 5 6s1 2 3 4Q1 2 3 4t5 6a5.5.3-4 010-.1zl1e1,2", "0 0, 10 20", "calc(1in - 2%)",
		"translate(1) rotate(4 5 6),skewX(7)scale(2)", "xMinYMax slice", "rgba(1,2,3,.5)", "left 3mm",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v := `="` + html.EscapeString(text) + `" `
		checkLoad(t, []byte(page(`<svg viewBox`+v+`preserveAspectRatio`+v+`><path d`+v+`fill`+v+`transform`+v+`transform-origin`+v+`/>`+
			`<polygon points`+v+`/><rect height="9" width`+v+`rx`+v+`/></svg>`)))
	})
}
