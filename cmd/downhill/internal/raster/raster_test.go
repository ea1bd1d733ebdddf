package raster_test

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/cmd/downhill/internal/raster"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/svg"
)

var window = affine.Vec{X: 100, Y: 100}

func stage(t require.TestingT, body string) *raster.Stage {
	g := scenegraph.New()
	d, err := svg.Load(g, g.Root(), strings.NewReader(`<svg xmlns="http://www.w3.org/2000/svg">`+body+`</svg>`))
	require.NoError(t, err)
	return raster.New(g, d)
}

func paint(t *testing.T, body string) *image.RGBA {
	t.Helper()
	picture, err := stage(t, body).Paint(t.Context(), window, color.Transparent)
	require.NoError(t, err)
	return picture
}

func pick(t require.TestingT, s *raster.Stage, x, y float32) (ids []string) {
	shapes, err := s.Pick(context.Background(), affine.Vec{X: x, Y: y})
	require.NoError(t, err)
	for _, e := range shapes {
		ids = append(ids, e.ID())
	}
	return ids
}

func TestPaintedAreas(t *testing.T) {
	const corner = `<path d="M20 20h40v40" fill="none" stroke="red" stroke-width="20" `
	for body, want := range map[string]float64{
		`<rect x="10.5" y="10.25" width="20" height="30"/>`:                                            600,
		`<circle cx="50" cy="50" r="30"/>`:                                                             900 * math.Pi,
		`<rect width="40" height="40" rx="10"/>`:                                                       1200 + 100*math.Pi,
		`<path d="M0 0h40v40h-40zM10 10h20v20h-20z"/>`:                                                 1600,
		`<path d="M0 0h40v40h-40zM10 10h20v20h-20z" fill-rule="evenodd"/>`:                             1200,
		`<circle cx="50" cy="50" r="30" fill="none" stroke="red" stroke-width="10"/>`:                  600 * math.Pi,
		`<path d="M10 10h10" stroke="red" stroke-width="4" transform="scale(2 5)"/>`:                   400,
		`<path d="M50 50z" stroke="red" stroke-width="40" stroke-linecap="round"/>`:                    400 * math.Pi,
		`<path d="M50 50z" stroke="red" stroke-width="40"/>`:                                           0,
		`<line x1="-3" x2="-3" y2="100" stroke="red" stroke-width="10"/>`:                              200,
		`<rect x="-1e9" y="-1e9" width="2e9" height="2e9"/>`:                                           10_000,
		`<rect width="9" height="9" transform="scale(1e30) scale(1e30)"/>`:                             0,
		`<rect width="9" height="9" transform="scale(0)" stroke="red"/>`:                               0,
		`<rect width="9" height="9" visibility="hidden"/>`:                                             0,
		`<g opacity=".5"><rect width="40" height="40" fill-opacity=".5"/></g>`:                         400,
		`<svg x="10" width="20" height="30"><circle r="99"/></svg>`:                                    600,
		`<svg x="70" width="20" height="30" transform="rotate(30)"><circle r="999"/></svg>`:            600,
		`<svg x="-70" width="20" height="30" transform="scale(-1 1) skewX(9)"><circle r="999"/></svg>`: 600,

		corner + `/>`:                        1600,
		corner + `stroke-linejoin="bevel"/>`: 1550,
		corner + `stroke-miterlimit="1.4"/>`: 1550,
		corner + `stroke-linejoin="round"/>`: 1500 + 25*math.Pi,
		corner + `stroke-linecap="square"/>`: 2000,
		corner + `stroke-linecap="round"/>`:  1600 + 100*math.Pi,
	} {
		picture, area := paint(t, body), 0.0
		for i := 3; i < len(picture.Pix); i += 4 {
			area += float64(picture.Pix[i]) / 255
		}
		assert.InDelta(t, want, area, want/150, body)
	}
}

func TestLaterShapesAndStrokesPaintOver(t *testing.T) {
	picture := paint(t, `<rect width="50" height="50" fill="red"/><rect x="20" y="20" width="50" height="50" fill="lime" stroke="blue" stroke-width="8"/>`)
	assert.Equal(t, color.RGBA{R: 255, A: 255}, picture.At(10, 10))
	assert.Equal(t, color.RGBA{B: 255, A: 255}, picture.At(22, 30))
	assert.Equal(t, color.RGBA{G: 255, A: 255}, picture.At(30, 30))
}

func TestPickTestsTheTrueShapesFrontFirst(t *testing.T) {
	s := stage(t, `<rect id="back" x="-50" width="150" height="100" fill="transparent"/><circle id="disc" cx="50" cy="50" r="20"/>
		<circle id="ring" cx="50" cy="50" r="20" fill="none" stroke="red" stroke-width="6"/>
		<svg width="10" height="10"><image id="clipped" width="99" height="99"/></svg><rect id="hidden" width="99" height="99" visibility="hidden"/>`)
	assert.Equal(t, []string{"disc", "back"}, pick(t, s, 50, 50))
	assert.Equal(t, []string{"ring", "disc", "back"}, pick(t, s, 68, 50))
	assert.Equal(t, []string{"ring", "back"}, pick(t, s, 72, 50))
	assert.Equal(t, []string{"back"}, pick(t, s, 32, 32))
	assert.Equal(t, []string{"clipped", "back"}, pick(t, s, 5, 5))
	assert.Empty(t, pick(t, s, -5, 5), "the root clips")
	assert.Empty(t, pick(t, s, 101, 5))
}

// With round caps and joins, a stroke is just what lies within its radius of the line.
func TestARoundStrokeCoversWhatIsNearItsLine(t *testing.T) {
	place := rapid.Custom(func(r *rapid.T) affine.Vec {
		return affine.Vec{X: float32(rapid.IntRange(0, 40).Draw(r, "x")), Y: float32(rapid.IntRange(0, 40).Draw(r, "y"))}
	})
	rapid.Check(t, func(r *rapid.T) {
		line := rapid.SliceOfN(place, 2, 6).Draw(r, "line")
		radius := float32(rapid.IntRange(1, 20).Draw(r, "radius"))
		tag := rapid.SampledFrom([]string{"polyline", "polygon"}).Draw(r, "tag")
		s := stage(r, fmt.Sprintf(`<%s points="%s" fill="none" stroke="red" stroke-width="%g" stroke-linecap="round" stroke-linejoin="round"/>`,
			tag, strings.NewReplacer("{", "", "}", "", "[", "", "]", "").Replace(fmt.Sprint(line)), 2*radius))
		if tag == "polygon" {
			line = append(line, line[0])
		}
		for _, p := range rapid.SliceOfN(place, 20, 20).Draw(r, "points") {
			p = p.Add(affine.Vec{X: 0.31, Y: 0.17})
			distance := float32(math.Inf(1))
			for i, to := range line[1:] {
				along, offset := to.Sub(line[i]), p.Sub(line[i])
				share := max(0, min(offset.Dot(along)/max(along.Dot(along), 1), 1))
				distance = min(distance, offset.Sub(along.Mul(share)).Len())
			}
			if math.Abs(float64(distance-radius)) > 0.05 {
				require.Equal(r, distance < radius, pick(r, s, p.X, p.Y) != nil, "at %v", p)
			}
		}
	})
}

func TestOmissionsAreCounted(t *testing.T) {
	s := stage(t, `<text/><text/><g opacity=".5" mask="url(#m)"/><rect opacity=".5"/>`)
	assert.Equal(t, []raster.Omission{{raster.GroupOpacity, 1}, {"mask", 1}, {"text", 2}}, s.Omissions())
}

func TestTooLargeAPictureOrOutlineIsRefused(t *testing.T) {
	for size, want := range map[affine.Vec]string{
		{X: 16_385, Y: 1}: "passes the limit", {X: 9000, Y: 9000}: "passes the limit", {X: 0, Y: 5}: "is empty",
	} {
		_, err := stage(t, "").Paint(t.Context(), size, color.White)
		require.ErrorContains(t, err, want)
	}
	s := stage(t, `<path d="M0 0`+strings.Repeat("c1e7 0 0 1e7 0 0", 10_000)+`"/>`)
	_, err := s.Paint(t.Context(), window, color.White)
	require.ErrorContains(t, err, "more than the limit of 2000000 points")
}

func TestCopiesOfCopiesGetLittleWork(t *testing.T) {
	if testing.Short() {
		t.Skip("works for a second")
	}
	const refusal = "what <use> copies within <use> takes more than the limit"
	nested := func(leaf string) *raster.Stage {
		return stage(t, `<defs>`+leaf+`<g id="b">`+strings.Repeat(`<use href="#a"/>`, 100)+`</g></defs>`+strings.Repeat(`<use href="#b"/>`, 100))
	}
	_, err := nested(`<circle id="a" r="5"/>`).Paint(t.Context(), window, color.White)
	require.NoError(t, err)

	s := nested(`<path id="a" d="M0 0` + strings.Repeat("L99 99 0 1", 1000) + `"/>`)
	_, err = s.Paint(t.Context(), window, color.White)
	require.ErrorContains(t, err, refusal)
	_, err = s.Pick(t.Context(), affine.Vec{X: 50, Y: 50})
	require.ErrorContains(t, err, refusal)
}

func TestAScribbleThatWouldTakeMinutesIsRefusedBeforeItIsPainted(t *testing.T) {
	s := stage(t, `<path d="M0 0`+strings.Repeat("L800 600 0 1", 450_000)+`"/>`)
	_, err := s.Paint(t.Context(), affine.Vec{X: 800, Y: 600}, color.White)
	require.ErrorContains(t, err, "the shapes take more than the limit")
}

// BenchmarkChart should take about the same time for each point, whichever way the chart runs.
func BenchmarkChart(b *testing.B) {
	for _, points := range []int{500, 50_000} {
		for way, transform := range map[string]string{"across": "", "down": "matrix(0 1 1 0 0 0)"} {
			b.Run(fmt.Sprint(way, "/", points), func(b *testing.B) {
				var line strings.Builder
				noise := rand.New(rand.NewPCG(1, 2))
				for i := range points {
					fmt.Fprintf(&line, "%g,%g ", 600*float64(i)/float64(points), 600*noise.Float64())
				}
				s := stage(b, `<polyline fill="none" stroke="red" transform="`+transform+`" points="`+line.String()+`"/>`)
				for b.Loop() {
					_, err := s.Paint(b.Context(), affine.Vec{X: 600, Y: 600}, color.White)
					require.NoError(b, err)
				}
			})
		}
	}
}

func TestPaintStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := stage(t, `<circle r="5"/>`).Paint(ctx, window, color.White)
	require.ErrorIs(t, err, context.Canceled)
}
