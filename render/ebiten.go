package render

import "github.com/downhill/downhill/affine"

// SetGeoM makes geoM, such as &options.GeoM in Ebitengine, the same transform as m.
func SetGeoM[G interface {
	SetElement(row, column int, value float64)
}](geoM G, m affine.Matrix) {
	for row, values := range [2][3]float32{{m.A, m.C, m.TX}, {m.B, m.D, m.TY}} {
		for column, value := range values {
			geoM.SetElement(row, column, float64(value))
		}
	}
}

// EbitenVertex has the fields of Ebitengine's Vertex, from its version 2.8 on.
type EbitenVertex = struct {
	DstX, DstY, SrcX, SrcY             float32
	ColorR, ColorG, ColorB, ColorA     float32
	Custom0, Custom1, Custom2, Custom3 float32
}

// AppendEbitenVertices appends vertices to a []ebiten.Vertex, for DrawTriangles32, which came with
// Ebitengine 2.9, with the Indices of each of a mesh's Batches. Give regions in pixels, and set the
// options' ColorScaleMode to ColorScaleModePremultipliedAlpha.
func AppendEbitenVertices[V ~EbitenVertex](dst []V, vertices []Vertex) []V {
	for i := range vertices {
		v := &vertices[i]
		dst = append(dst, V{
			DstX: v.X, DstY: v.Y, SrcX: v.U, SrcY: v.V,
			ColorR: float32(v.Color.R) / 255, ColorG: float32(v.Color.G) / 255,
			ColorB: float32(v.Color.B) / 255, ColorA: float32(v.Color.A) / 255,
		})
	}
	return dst
}
