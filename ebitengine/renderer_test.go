package ebitengine_test

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/ebitengine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

const size = 64

type stage struct {
	ebitengine.Renderer
	g      *scenegraph.Graph
	scene  *render.Scene
	camera render.Camera
	size   int
}

func newStage() *stage {
	g := scenegraph.New()
	return &stage{g: g, scene: render.NewScene(g), camera: render.NewCamera(size, size), size: size}
}

func square(x, y, side float32) affine.Rect {
	return affine.Rect{Min: affine.Vec{X: x, Y: y}, Max: affine.Vec{X: x + side, Y: y + side}}
}

func (s *stage) box(parent scenegraph.Node, local affine.Matrix, bounds affine.Rect) scenegraph.Node {
	n := s.g.Add(parent, local)
	s.g.SetBounds(n, bounds)
	return n
}

func (s *stage) picture(background color.RGBA) *image.RGBA {
	return paint(s.size, background, func(screen *ebiten.Image) { s.Draw(screen, s.scene, s.camera) })
}

func paint(size int, background color.RGBA, draw func(screen *ebiten.Image)) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, size, size))
	inTick(func() {
		screen := ebiten.NewImage(size, size)
		defer screen.Deallocate()
		screen.Fill(background)
		draw(screen)
		screen.ReadPixels(picture.Pix)
	})
	return picture
}

func near(a, b color.RGBA) bool {
	within := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 2 }
	return within(a.R, b.R) && within(a.G, b.G) && within(a.B, b.B) && within(a.A, b.A)
}

func TestBlendModesMeetTheBackgroundInsideATurnedClipToo(t *testing.T) {
	needScreen(t)
	background := color.RGBA{100, 200, 40, 255}
	// The node is (1, 0.5, 0) at half opacity.
	for mode, want := range map[render.BlendMode]color.RGBA{
		render.BlendNormal:   {178, 164, 20, 255},
		render.BlendAdd:      {228, 255, 40, 255},
		render.BlendMultiply: {100, 150, 20, 255},
		render.BlendScreen:   {178, 214, 40, 255},
		render.BlendErase:    {50, 100, 20, 128},
	} {
		s := newStage()
		n := s.box(s.g.Root(), affine.Translate(affine.Vec{X: 32, Y: 32}).Mul(affine.Rotate(0.8)), square(-50, -50, 100))
		s.scene.SetClip(n, square(-10, -10, 20))
		s.scene.SetTint(n, render.Tint{R: 1, G: 0.5})
		s.scene.SetAlpha(n, 0.5)
		s.scene.SetBlendMode(n, mode)
		picture := s.picture(background)
		assert.True(t, near(want, picture.RGBAAt(33, 31)), "mode %v gives %v", mode, picture.RGBAAt(33, 31))
		assert.Equal(t, background, picture.RGBAAt(42, 42))
	}
}

func TestTrianglesAreDrawnBetweenQuads(t *testing.T) {
	needScreen(t)
	s := newStage()
	corners := []affine.Vec{{}, {X: 40}, {Y: 40}}
	triangle, err := render.NewTriangles(corners, make([]affine.Vec, 3), []uint32{2, 1, 0})
	require.NoError(t, err)
	for i, tint := range []render.Tint{{R: 1}, {G: 1}, {B: 1}} {
		n := s.box(s.g.Root(), affine.Identity(), square(0, 0, []float32{50, 1, 10}[i]))
		s.scene.SetTint(n, tint)
		s.scene.SetTexture(n, uint32(i)<<30)
		if i == 1 {
			s.scene.SetTriangles(n, triangle)
		}
	}
	picture := s.picture(color.RGBA{})
	assert.Equal(t, []color.RGBA{{B: 255, A: 255}, {G: 255, A: 255}, {R: 255, A: 255}, {}},
		[]color.RGBA{picture.RGBAAt(5, 5), picture.RGBAAt(15, 15), picture.RGBAAt(25, 25), picture.RGBAAt(55, 55)})
}

// Picking is exact, and shares no code with the cutting of triangles.
func TestEachPixelShowsTheTexelThatAPickFindsThere(t *testing.T) {
	needScreen(t)
	texel := func(texture uint32, x, y int) color.RGBA {
		return color.RGBA{uint8(30 * x), uint8(30 * y), uint8(100 * texture), 255}
	}
	textures := make([]*ebiten.Image, 3)
	for number := 1; number < len(textures); number++ {
		pixels := image.NewRGBA(image.Rect(0, 0, 8, 8))
		for i := range 64 {
			pixels.SetRGBA(i%8, i/8, texel(uint32(number), i%8, i/8))
		}
		textures[number] = ebiten.NewImageFromImage(pixels)
	}
	textures[2] = textures[2].SubImage(image.Rect(2, 2, 8, 8)).(*ebiten.Image)

	compared := 0
	for seed := range uint64(25) {
		random := rand.New(rand.NewPCG(seed, 0))
		between := func(low, high float32) float32 { return low + random.Float32()*(high-low) }
		s := newStage()
		s.Textures, s.camera.Viewport, s.camera.Center = textures, square(between(-5, 9), between(-5, 9), between(50, 70)), affine.Vec{}
		nodes := []scenegraph.Node{s.g.Root()}
		for range 8 {
			pose := affine.At(affine.Vec{X: between(-12, 12), Y: between(-12, 12)})
			if random.IntN(2) == 0 {
				pose.Rotation, pose.Skew, pose.Scale.X = between(-3, 3), between(-0.5, 0.5), float32(1-2*random.IntN(2))
			}
			n := s.box(nodes[random.IntN(len(nodes))], pose.Matrix(), square(-16, -16, 32))
			s.scene.SetTexture(n, random.Uint32N(3))
			s.scene.SetRegion(n, square(3, 3, 4))
			if random.IntN(2) == 0 {
				s.scene.SetClip(n, square(between(-20, -8), between(-20, -8), between(20, 40)))
			}
			nodes = append(nodes, n)
		}
		expect := func(x, y float32) color.RGBA {
			hits := s.scene.Pick(nil, s.camera, affine.Vec{X: x, Y: y}, nil)
			if len(hits) == 0 {
				return color.RGBA{}
			}
			if texture := s.scene.Style(hits[0].Node).Texture; texture > 0 {
				return texel(texture, int(5+hits[0].Local.X/8), int(5+hits[0].Local.Y/8))
			}
			return color.RGBA{255, 255, 255, 255}
		}
		picture := s.picture(color.RGBA{})
		for i := range size * size {
			// Pixels on an edge may go either way.
			x, y, plain := float32(i%size)+0.5, float32(i/size)+0.5, true
			want := expect(x, y)
			for _, d := range [][2]float32{{-1, -1}, {-1, 1}, {1, -1}, {1, 1}, {0, 1}, {1, 0}, {0, -1}, {-1, 0}} {
				plain = plain && expect(x+0.1*d[0], y+0.1*d[1]) == want
			}
			if got := picture.RGBAAt(i%size, i/size); plain && got != want {
				t.Fatalf("seed %d: at (%v, %v) is %v, not %v", seed, x, y, got, want)
			}
			if plain && want.A > 0 {
				compared++
			}
		}
	}
	assert.Greater(t, compared, 20_000)
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	needScreen(t)
	s := newStage()
	panel := s.g.Add(s.g.Root(), affine.Rotate(0.3))
	s.scene.SetClip(panel, square(0, 0, 40))
	for i := range 100 {
		s.box(panel, affine.Identity(), square(float32(i)/4, 0, 30))
	}
	assert.Zero(t, s.steadyAllocations(func() {}))
}

// steadyAllocations returns those of an update and a frame, once Ebitengine's queues have grown.
func (s *stage) steadyAllocations(update func()) float64 {
	screen, least := ebiten.NewImage(s.size, s.size), math.Inf(1)
	for range 8 {
		inTick(func() {
			least = min(least, testing.AllocsPerRun(5, func() {
				update()
				s.Draw(screen, s.scene, s.camera)
			}))
		})
	}
	return least
}

// BenchmarkSprites compares the renderer with handing Ebitengine the same vertices, which lets atlases bleed.
func BenchmarkSprites(b *testing.B) {
	needScreen(b)
	s, screen := newStage(), ebiten.NewImage(size, size)
	s.Textures = []*ebiten.Image{greenInRed()}
	for i := range 12_800 {
		s.scene.SetRegion(s.box(s.g.Root(), affine.Translate(vec(float32(i%128)/2, float32(i/128)/2)), square(0, 0, 0.5)), square(float32(i%3*16), 16, 16))
	}
	var mesh render.Mesh
	var vertices []ebiten.Vertex
	s.scene.Quads(&mesh, s.camera)
	b.Run("Renderer", func(b *testing.B) { timeFrames(b, func() { s.DrawMesh(screen, &mesh) }) })
	b.Run("DrawTriangles32", func(b *testing.B) {
		timeFrames(b, func() {
			vertices = render.AppendEbitenVertices(vertices[:0], mesh.Vertices)
			screen.DrawTriangles32(vertices, mesh.Indices, s.Textures[0], &ebiten.DrawTrianglesOptions{ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha})
		})
	})
}
