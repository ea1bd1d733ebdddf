package ebitengine

import (
	"image"
	"image/color"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"
)

// Material says how the texture with the same number is drawn. With the zero Material each
// pixel shows the nearest one of the node's region. To draw one image in two ways, give it two numbers.
type Material struct {
	// Filter is how the texture is sampled. No filter reads beyond a node's region, so an atlas
	// needs no padding, and where a region is larger than its image, the image's edge is stretched.
	Filter ebiten.Filter
	// Mipmaps smooths each node that is drawn at less than half its size, whatever the Filter. At a
	// quarter of the size each four by four pixels become one, and so on. So neighbours in an atlas stay
	// apart if they lie on such a grid, as tiles do. Otherwise leave room between them.
	Mipmaps bool
	// Repeat tiles the image over a region that is larger. To repeat a part of an atlas, make
	// that part a texture of its own with [ebiten.Image.SubImage].
	Repeat bool

	// Shader, unless it is nil, samples the texture in place of the settings above. The texture
	// is its image 0, and Images are 1 to 3. Its Fragment is given the node's premultiplied
	// colour, and then a vec4 with the way from the source position to the region's top left
	// (xy) and bottom right (zw) corners.
	Shader   *ebiten.Shader
	Uniforms map[string]any
	Images   [3]*ebiten.Image
}

// sampler draws triangles with one texture and its material.
type sampler struct {
	shrunk map[image.Point]*ebiten.Image
}

// draw draws triangles that all have one mipmap level. It may change their source positions.
func (s *sampler) draw(dst *ebiten.Image, t *triangles, texture *ebiten.Image, material *Material, level int, blend ebiten.Blend) {
	builtIn := ebiten.DrawTrianglesOptions{ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha, Blend: blend, Filter: material.Filter}
	shaded := ebiten.DrawTrianglesShaderOptions{Blend: blend, Images: [4]*ebiten.Image{texture}}
	if level > 0 {
		builtIn.Filter = ebiten.FilterLinear
	}
	switch {
	case material.Shader != nil:
		shaded.Uniforms = material.Uniforms
		copy(shaded.Images[1:], material.Images[:])
		dst.DrawTrianglesShader32(t.vertices, t.indices, material.Shader, &shaded)
	case material.Repeat:
		if level > 0 {
			texture = s.shrink(texture, level, t.vertices)
		}
		builtIn.Address, builtIn.DisableMipmaps = ebiten.AddressRepeat, true
		dst.DrawTriangles32(t.vertices, t.indices, texture, &builtIn)
	case level > 0:
		keepInRegions(t.vertices, level)
		dst.DrawTriangles32(t.vertices, t.indices, texture, &builtIn)
	default:
		dst.DrawTrianglesShader32(t.vertices, t.indices, regionShaders[material.Filter](), &shaded)
	}
}

// keepInRegions shrinks each region by half a texel of a mipmap on each side, since
// only Ebitengine's own filter can read its mipmaps. On the screen that is less than half a pixel.
func keepInRegions(vertices []ebiten.Vertex, level int) {
	half := float32(int(1)<<level) / 2
	inward := func(toLow, toHigh float32) float32 {
		inset := min(half, (toHigh-toLow)/4) // A region that shrank further would get a larger mipmap.
		return inset * (toLow + toHigh) / (toHigh - toLow)
	}
	for i := range vertices {
		v := &vertices[i]
		v.SrcX += inward(v.Custom0, v.Custom2)
		v.SrcY += inward(v.Custom1, v.Custom3)
	}
}

// shrink returns a smaller copy of a texture, and points the vertices at it. Ebitengine would
// repeat its own mipmaps with the period of the full image.
func (s *sampler) shrink(texture *ebiten.Image, level int, vertices []ebiten.Vertex) *ebiten.Image {
	full := texture.Bounds()
	size := image.Pt(max(1, full.Dx()>>level), max(1, full.Dy()>>level))
	if s.shrunk == nil {
		s.shrunk = map[image.Point]*ebiten.Image{}
	}
	if s.shrunk[size] == nil {
		s.shrunk[size] = ebiten.NewImage(size.X, size.Y)
	}
	x, y := float32(size.X)/float32(full.Dx()), float32(size.Y)/float32(full.Dy())
	options := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear, Blend: ebiten.BlendCopy}
	options.GeoM.Scale(float64(x), float64(y))
	s.shrunk[size].DrawImage(texture, &options)
	for i := range vertices {
		v := &vertices[i]
		v.SrcX, v.SrcY = (v.SrcX-float32(full.Min.X))*x, (v.SrcY-float32(full.Min.Y))*y
	}
	return s.shrunk[size]
}

// white is the texture of the nodes that have none.
var white = sync.OnceValue(func() *ebiten.Image {
	white := ebiten.NewImage(1, 1)
	white.Fill(color.White)
	return white
})

// regionShaders are Ebitengine's filters, held to a region. They read no uniform, not even the
// image's origin, so Ebitengine still joins the draw calls of images that share its own atlas.
var regionShaders = [...]func() *ebiten.Shader{
	// The bias keeps rounding from deciding, pixel by pixel, when centres fall between two texels.
	ebiten.FilterNearest: regionShader(`
	return imageSrc0UnsafeAt(clamp(src+1/256.0, first, last)) * color`),
	ebiten.FilterLinear: regionShader(`
	width := vec2(1)` + mixFour),
	ebiten.FilterPixelated: regionShader(`
	width := clamp(abs(dfdx(src))+abs(dfdy(src)), 1/256.0, 1)` + mixFour),
}

// mixFour averages the texels beneath a box of some width.
const mixFour = `
	corner := floor(src + width/2)
	share := clamp((src+width/2-corner)/width, 0, 1)
	a, b := clamp(corner-0.5, first, last), clamp(corner+0.5, first, last)
	top := mix(imageSrc0UnsafeAt(a), imageSrc0UnsafeAt(vec2(b.x, a.y)), share.x)
	bottom := mix(imageSrc0UnsafeAt(vec2(a.x, b.y)), imageSrc0UnsafeAt(b), share.x)
	return mix(top, bottom, share.y) * color`

// regionShader compiles a body on first use. In it, first and last are the centres of the region's corner texels.
func regionShader(body string) func() *ebiten.Shader {
	return sync.OnceValue(func() *ebiten.Shader {
		shader, err := ebiten.NewShader([]byte(`//kage:unit pixels
package main
func Fragment(dst vec4, src vec2, color vec4, toCorners vec4) vec4 {
	first, last := floor(src+toCorners.xy+0.5)+0.5, floor(src+toCorners.zw+0.5)-0.5` + body + "\n}"))
		if err != nil {
			panic("ebitengine: a built-in shader does not compile: " + err.Error())
		}
		return shader
	})
}
