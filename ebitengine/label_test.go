package ebitengine_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"math"
	"sync"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/ebitengine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

var font = sync.OnceValue(func() *text.GoTextFaceSource {
	source, _ := text.NewGoTextFaceSource(bytes.NewReader(goregular.TTF)) // It is built in.
	return source
})

func faceOf(size float64) *text.GoTextFace { return &text.GoTextFace{Source: font(), Size: size} }

func (s *stage) label(parent scenegraph.Node, at affine.Vec, words string, face text.Face) scenegraph.Node {
	n := s.g.Add(parent, affine.Translate(at))
	ebitengine.SetLabel(s.scene, n, ebitengine.Label{Text: words, Face: face})
	return n
}

func requireSame(t *testing.T, want, got *image.RGBA) {
	t.Helper()
	require.Greater(t, len(colorsOf(want)), 1, "the picture is blank")
	for i := range want.Rect.Dx() * want.Rect.Dy() {
		if x, y := i%want.Rect.Dx(), i/want.Rect.Dx(); !near(want.RGBAAt(x, y), got.RGBAAt(x, y)) {
			t.Fatalf("at (%d, %d) is %v, not %v", x, y, got.RGBAAt(x, y), want.RGBAAt(x, y))
		}
	}
}

func TestAZoomedLabelIsWhatEbitengineDrawsAtThatSize(t *testing.T) {
	needScreen(t)
	const words = "Wavy jog\nÅngström"
	s := newStage()
	s.size = 256
	layout := text.LayoutOptions{LineSpacing: 12, PrimaryAlign: text.AlignCenter, SecondaryAlign: text.AlignCenter}
	n := s.g.Add(s.g.Root(), affine.Identity())
	ebitengine.SetLabel(s.scene, n, ebitengine.Label{Text: words, Face: faceOf(10), Layout: layout})
	s.scene.SetTint(n, render.Tint{R: 1, G: 0.5})
	s.scene.SetAlpha(n, 0.8)
	bounds, _ := s.g.WorldBounds(n)
	for _, zoom := range []float32{1, 1.2, 1.5, 2, 4, 20, 1} {
		s.camera = render.Camera{Viewport: square(0, 0, 256), Zoom: zoom}
		options := text.DrawOptions{LayoutOptions: layout}
		options.GeoM.Translate(128, 128)
		options.ColorScale.Scale(0.8, 0.4, 0, 0.8)
		size := float64(int(10*zoom + 0.5))
		options.LineSpacing = 1.2 * size
		got := s.picture(transparent)
		requireSame(t, paint(256, transparent, func(screen *ebiten.Image) { text.Draw(screen, words, faceOf(size), &options) }), got)
		for i := range 256 * 256 {
			if got.Pix[4*i+3] > 0 && !bounds.Contains(s.camera.ToWorld(vec(float32(i%256)+0.5, float32(i/256)+0.5))) {
				t.Fatalf("at zoom %v, (%d, %d) lies outside the bounds", zoom, i%256, i/256)
			}
		}
	}
}

func TestABitmapFaceIsScaledAsAPicture(t *testing.T) {
	needScreen(t)
	s, face := newStage(), text.NewGoXFace(basicfont.Face7x13)
	s.g.SetScale(s.label(s.g.Root(), vec(2, 2), "Hi", face), vec(4, 4))
	var options text.DrawOptions
	options.GeoM.Scale(4, 4)
	options.GeoM.Translate(2, 2)
	requireSame(t, paint(size, transparent, func(screen *ebiten.Image) { text.Draw(screen, "Hi", face, &options) }), s.picture(transparent))
}

func TestALabelIsSortedClippedAndPicked(t *testing.T) {
	needScreen(t)
	s := newStage()
	s.scene.SetYSort(s.g.Root(), true)
	cover := s.box(s.g.Root(), affine.Translate(vec(0, 1)), square(0, -1, 32))
	s.scene.SetTint(cover, render.Tint{R: 1})
	window := s.g.Add(s.g.Root(), affine.Translate(vec(32, 0)).Mul(affine.Rotate(0.785398)))
	s.scene.SetClip(window, square(0, 0, 45))
	block := s.label(window, vec(-40, -40), "█", faceOf(200))
	picture := s.picture(transparent)
	assert.Equal(t, []color.RGBA{red, white, transparent}, []color.RGBA{picture.RGBAAt(28, 28), picture.RGBAAt(36, 36), picture.RGBAAt(56, 56)})
	assert.Equal(t, block, s.scene.Pick(nil, s.camera, vec(36, 36), nil)[0].Node)
}

func TestLabelsRollBackAndFollowAChangedFace(t *testing.T) {
	needScreen(t)
	s, face := newStage(), faceOf(20)
	n := s.label(s.g.Root(), vec(2, 2), "one", face)
	before := s.picture(transparent)
	var snapshot scenegraph.Snapshot
	s.g.Snapshot(&snapshot)
	face.Size = 40
	ebitengine.SetLabel(s.scene, n, ebitengine.Label{Text: "one", Face: face})
	assert.Less(t, colorsOf(s.picture(transparent))[transparent], colorsOf(before)[transparent]-100)
	ebitengine.SetLabel(s.scene, n, ebitengine.Label{Face: face})
	assert.Len(t, colorsOf(s.picture(transparent)), 1)
	s.g.Restore(&snapshot)
	requireSame(t, before, s.picture(transparent))
	assert.PanicsWithValue(t, "ebitengine: SetLabel: the label has no Face", func() { ebitengine.SetLabel(s.scene, n, ebitengine.Label{}) })
}

func TestMoreGlyphsThanTheAtlasHoldsAreAllDrawn(t *testing.T) {
	needScreen(t)
	s := newStage()
	s.size, s.camera = 256, render.NewCamera(256, 256)
	const letters = "ABCDEFGHKLMNOPQRSTUVWXYZ"
	for _, letter := range letters {
		s.scene.SetBlendMode(s.label(s.g.Root(), vec(0, 0), string(letter), faceOf(240)), render.BlendAdd)
	}
	s.scene.SetAlpha(s.g.Root(), 10.0/255)
	want := paint(256, transparent, func(screen *ebiten.Image) {
		var options text.DrawOptions
		options.Blend = ebiten.BlendLighter
		options.ColorScale.ScaleAlpha(10.0 / 255)
		for _, letter := range letters {
			text.Draw(screen, string(letter), faceOf(240), &options)
		}
	})
	requireSame(t, want, s.picture(transparent))
	requireSame(t, want, s.picture(transparent))
}

func twoHundredLabels() *stage {
	s, face := newStage(), faceOf(12)
	s.size, s.camera = 640, render.NewCamera(640, 640)
	for i := range 200 {
		n := s.label(s.g.Root(), vec(float32(i%8*80), float32(i/8*24)), fmt.Sprint("Player ", i), face)
		s.scene.SetTint(n, render.Tint{R: 1, G: float32(i) / 200})
	}
	return s
}

func TestTwoHundredLabelsTakeOneCallAndAllocateNothing(t *testing.T) {
	needScreen(t)
	s := twoHundredLabels()
	assert.Greater(t, len(colorsOf(s.picture(transparent))), 200)
	assert.Equal(t, 1, s.Calls)
	same := ebitengine.Label{Text: "same", Face: faceOf(12)}
	assert.Zero(t, s.steadyAllocations(func() { ebitengine.SetLabel(s.scene, s.g.FirstChild(s.g.Root()), same) }))
}

// BenchmarkLabels leaves out what the graphics card does.
func BenchmarkLabels(b *testing.B) {
	needScreen(b)
	s, face, screen := twoHundredLabels(), faceOf(12), ebiten.NewImage(640, 640)
	var words [200]string
	for i := range words {
		words[i] = fmt.Sprint("Player ", i)
	}
	b.Run("Renderer", func(b *testing.B) { timeFrames(b, func() { s.Draw(screen, s.scene, s.camera) }) })
	b.Run("text.Draw", func(b *testing.B) {
		timeFrames(b, func() {
			for i := range words {
				var options text.DrawOptions
				options.GeoM.Translate(float64(i%8*80), float64(i/8*24))
				text.Draw(screen, words[i], face, &options)
			}
		})
	})
}

func timeFrames(b *testing.B, frame func()) {
	inTick(frame)
	var spent time.Duration
	for b.Loop() {
		inTick(func() {
			began := time.Now()
			frame()
			spent += time.Since(began)
		})
	}
	b.ReportMetric(float64(spent)/float64(b.N), "ns/op")
}

func TestALabelInAWorldOfSmallUnitsHasTightBounds(t *testing.T) {
	s := newStage()
	large, _ := s.g.Bounds(s.label(s.g.Root(), vec(0, 0), "Wavy jog", faceOf(32)))
	small, _ := s.g.Bounds(s.label(s.g.Root(), vec(0, 0), "Wavy jog", faceOf(0.25)))
	assert.InDelta(t, 0, large.Min.Mul(1.0/128).Distance(small.Min), 0.1)
	assert.InDelta(t, 0, large.Max.Mul(1.0/128).Distance(small.Max), 0.1)
}

func TestATurnedLabelIsWhatEbitengineDrawsAlsoInAGroup(t *testing.T) {
	needScreen(t)
	s := newStage()
	parent := s.g.Add(s.g.Root(), affine.Translate(vec(50, 4)).Mul(affine.Matrix{B: 2, C: -2}))
	s.label(parent, vec(0, 0), "jog", faceOf(14))
	var options text.DrawOptions
	options.GeoM.Rotate(math.Pi / 2)
	options.GeoM.Translate(50, 4)
	want := paint(size, transparent, func(screen *ebiten.Image) { text.Draw(screen, "jog", faceOf(28), &options) })
	requireSame(t, want, s.picture(transparent))
	s.scene.SetContent(parent, render.Group{})
	requireSame(t, want, s.picture(transparent))
}
