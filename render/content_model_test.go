package render

import (
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
)

// collage emits seeded pieces of every kind inside a node's bounds.
type collage struct {
	seed      uint64
	triangles *Triangles
}

type collagePiece struct {
	Item   // relative to the node
	points []affine.Vec
	bulk   int // which columns of Pieces give it, or 0
	color  color.RGBA
}

func (c *collage) pieces(bounds affine.Rect) (pieces []collagePiece) {
	p := player{random: rand.New(rand.NewPCG(c.seed, 1))}
	reach := min(bounds.Size().X, bounds.Size().Y) / 4
	for range p.random.IntN(6) {
		piece := collagePiece{color: opaqueWhite, Item: Item{
			Matrix: affine.Translate(bounds.Center().Add(p.point(reach / 2))).Mul(affine.Rotate(p.between(-3, 3))),
			Bounds: box(-reach, -reach/2, reach/2, reach), Region: p.box(8), Texture: p.random.Uint32N(2), BlendMode: BlendMode(p.random.IntN(2)),
			Tint: Tint{p.between(0, 1), 1, 0.5}, Alpha: p.between(0.5, 1),
		}}
		switch kind := p.random.IntN(8); kind {
		case 0:
			piece.Custom, piece.Bounds, piece.Matrix = true, bounds, affine.Identity()
		case 1:
			piece.Triangles, piece.points = c.triangles, []affine.Vec{vec(-reach, -reach), vec(reach, p.between(-reach, 0)), vec(0, reach)}
			piece.Bounds = box(-reach, -reach, reach, reach)
		case 2, 3, 4:
			piece.bulk, piece.color, piece.Tint, piece.Alpha = kind-1, color.RGBA{100, 50, 200, 200}, white, 1
		}
		pieces = append(pieces, piece)
	}
	return pieces
}

func (c *collage) Emit(_ node, out *Emitter) {
	for _, piece := range c.pieces(out.Bounds()) {
		out.SetTexture(piece.Texture)
		out.SetBlendMode(piece.BlendMode)
		out.SetColor(piece.Tint, piece.Alpha)
		out.SetTransform(piece.Matrix)
		m := piece.Matrix
		bulk := Pieces{Count: 2, Bounds: []affine.Rect{nowhere, piece.Bounds}, Regions: []affine.Rect{piece.Region}, Colors: []color.RGBA{{}, piece.color}}
		switch {
		case piece.Custom:
			out.Custom()
		case piece.Triangles != nil:
			out.Triangles(piece.Triangles, piece.points, piece.Region)
		case piece.bulk == 0:
			out.Quad(piece.Bounds, piece.Region)
		case piece.bulk == 1:
			out.Quads(&bulk)
		case piece.bulk == 2:
			bulk.Matrices, bulk.Positions = []affine.Matrix{{A: m.A, B: m.B, C: m.C, D: m.D, TX: 99}}, []affine.Vec{{}, m.Offset()}
			out.SetTransform(affine.Identity())
			out.Quads(&bulk)
		default:
			bulk.Lanes = Lanes{Numbers: make([]float32, 36), Width: 3, Lane: 1}
			for k, number := range []float32{m.A, m.B, m.C, m.D, m.TX, m.TY} {
				bulk.Lanes.Numbers[(6+k)*3+1] = number
			}
			out.SetTransform(affine.Identity())
			out.Quads(&bulk)
		}
	}
}

// preparedCollage checks that it is asked for what it was told.
type preparedCollage struct {
	collage
	t       *testing.T
	awaited []node
}

func (c *preparedCollage) Prepare(nodes []node, _ float32) {
	require.Empty(c.t, c.awaited)
	c.awaited = nodes
}

func (c *preparedCollage) Emit(n node, out *Emitter) {
	require.Equal(c.t, c.awaited[0], n)
	c.awaited = c.awaited[1:]
	c.collage.Emit(n, out)
}

func collageOf(c Content) *collage {
	if prepared, ok := c.(*preparedCollage); ok {
		return &prepared.collage
	}
	plain, _ := c.(*collage)
	return plain
}

// playWithContents is play with contents that come, go and change, and a camera that at times sees one subtree.
func playWithContents(t *testing.T, check func(t *testing.T, p *player) func(want []modelItem)) {
	t.Helper()
	play(t, func(t *testing.T, p *player) func() {
		contents, afterFrame := []Content{nil}, check(t, p)
		for i := range uint64(14) {
			if c := (collage{i, wedge(t)}); i < 3 {
				contents = append(contents, &c)
			} else {
				contents = append(contents, &preparedCollage{collage: c, t: t})
			}
		}
		for _, n := range p.nodes[:len(p.nodes)/4] {
			p.SetContent(n, contents[p.random.IntN(len(contents))])
		}
		var only node
		return func() {
			p.SetContent(p.anyNode(), contents[p.random.IntN(len(contents))])
			collageOf(contents[1+p.random.IntN(len(contents)-1)]).seed++
			if !p.g.Alive(only) || p.oneIn(4) {
				only = []node{{}, {}, p.anyParent(), p.anyNode()}[p.random.IntN(4)]
			}
			if only != (node{}) && only != p.root && p.oneIn(8) {
				p.g.Detach(only)
			}
			p.camera.Only, p.camera.Snap = only, false
			afterFrame(p.everyPiece())
			p.camera.Only = node{}
		}
	})
}

// everyPiece is everything with contents in place of their nodes, for the camera's subtree.
func (p *player) everyPiece() (items []modelItem) {
	only, root := p.camera.Only, p.root
	for n := only; n != (node{}); n = p.g.Parent(n) {
		p.root = n
	}
	all := p.everything()
	p.root = root
	for _, it := range all {
		top := it.Node
		for top != only && top != (node{}) {
			top = p.g.Parent(top)
		}
		c := collageOf(p.Content(it.Node))
		if top != only {
			continue
		}
		if c == nil {
			items = append(items, it)
			continue
		}
		for _, piece := range c.pieces(it.Bounds) {
			shown := it
			shown.Item, shown.points = piece.Item, piece.points
			tint, alpha := unmultiplied(piece.color)
			shown.Node, shown.Matrix = it.Node, it.Matrix.Mul(piece.Matrix)
			shown.Tint, shown.Alpha = it.Tint.times(piece.Tint).times(tint), it.Alpha*piece.Alpha*alpha
			if piece.Custom {
				shown.Region = it.Region
			}
			items = append(items, shown)
		}
	}
	return items
}

// face is one triangle on the screen.
type face struct {
	corners [3]Vertex
	texture uint32
	mode    BlendMode
	custom  bool
	scissor affine.Rect
}

func (f *face) near(other *face) bool {
	for i, a := range f.corners {
		b, apart := other.corners[i], func(a, b uint8) uint8 { return max(a, b) - min(a, b) }
		if vec(a.X-b.X, a.Y-b.Y).Len() > 0.05 || vec(a.U-b.U, a.V-b.V).Len() > 1e-3 ||
			max(apart(a.Color.R, b.Color.R), apart(a.Color.G, b.Color.G), apart(a.Color.B, b.Color.B), apart(a.Color.A, b.Color.A)) > 1 {
			return false
		}
	}
	return f.texture == other.texture && f.mode == other.mode && f.custom == other.custom && f.scissor == other.scissor
}

func (it *modelItem) faces() (faces []face) {
	local, uvs, indices := it.vertices()
	size := it.Region.Max.Sub(it.Region.Min)
	for corners := range slices.Chunk(indices, 3) {
		f := face{texture: it.Texture, mode: it.BlendMode, custom: it.Custom, scissor: it.scissor}
		for i, index := range corners {
			at, uv := it.Matrix.Apply(local[index]), it.Region.Min.Add(vec(uvs[index].X*size.X, uvs[index].Y*size.Y))
			f.corners[i] = Vertex{at.X, at.Y, uv.X, uv.Y, premultiplied(it.Tint, it.Alpha)}
		}
		faces = append(faces, f)
	}
	return faces
}

func facesOfItem(list *List, i int, clips []Clip) []face {
	it := modelItem{Item: list.Items[i], points: list.Points(i), scissor: clips[list.Items[i].Clip].Scissor}
	return it.faces()
}

func facesOfMesh(mesh *Mesh) (faces []face) {
	for _, b := range mesh.Batches {
		scissor := mesh.Clips[b.Clip].Scissor
		if b.Node != (node{}) {
			faces = append(faces, (&modelItem{Item: mesh.Customs[b.Custom].Item, scissor: scissor}).faces()...)
		}
		for i := range slices.Chunk(mesh.Indices[b.Start:b.End], 3) {
			faces = append(faces, face{[3]Vertex{mesh.Vertices[i[0]], mesh.Vertices[i[1]], mesh.Vertices[i[2]]}, b.Texture, b.BlendMode, false, scissor})
		}
	}
	return faces
}

func (p *player) facesOfBuffer(buffer *Instances, records []Instance) (faces []face) {
	for _, b := range buffer.Batches {
		if b.Node != (node{}) {
			faces = append(faces, facesOfItem(&buffer.Pieces, b.Piece, buffer.Clips)...)
		}
		for _, r := range records[b.Start:b.End] {
			it := modelItem{scissor: buffer.Clips[b.Clip].Scissor, Item: Item{
				Matrix: b.View.Mul(r.World), Bounds: r.Bounds, Region: r.Region, Texture: b.Texture, BlendMode: b.BlendMode,
			}}
			it.Tint, it.Alpha = unmultiplied(r.Color)
			if b.Triangles != (node{}) {
				it.Triangles, it.points = p.Triangles(b.Triangles), p.AppendPoints(nil, b.Triangles)
			}
			if r != (Instance{}) {
				faces = append(faces, it.faces()...)
			}
		}
	}
	return faces
}

// checkFaces wants those of the items in order. What does not show may be left out.
func (p *player) checkFaces(t *testing.T, what string, want []modelItem, got []face) {
	t.Helper()
	for i := range want {
		if faces := want[i].faces(); len(got) >= len(faces) && slices.EqualFunc(faces, got[:len(faces)], func(a, b face) bool { return a.near(&b) }) {
			got = got[len(faces):]
		} else if p.isHit(&want[i], p.camera.Viewport, -0.01) {
			require.Failf(t, "a piece is missing", "%s: want %v, got %v", what, faces, got[:min(2, len(got))])
		}
	}
	require.Empty(t, got, what)
}

func TestContentsAreDrawnAsByBruteForce(t *testing.T) {
	drawn := 0
	playWithContents(t, func(t *testing.T, p *player) func([]modelItem) {
		var list List
		var mesh Mesh
		var mirror []Instance
		buffer := NewInstances(p.Scene)
		return func(want []modelItem) {
			p.Draw(&list, p.camera)
			var listed []face
			for i := range list.Items {
				listed = append(listed, facesOfItem(&list, i, list.Clips)...)
			}
			p.checkFaces(t, "the list", want, listed)
			p.Quads(&mesh, p.camera)
			p.checkFaces(t, "the mesh", want, facesOfMesh(&mesh))
			buffer.Update(p.camera)
			mirror = append(mirror, make([]Instance, max(0, len(buffer.Records)-len(mirror)))...)
			for _, r := range buffer.Changed {
				buffer.Bytes(r)
				copy(mirror[r.Start:r.End], buffer.Records[r.Start:])
			}
			p.checkFaces(t, "the buffer", want, p.facesOfBuffer(buffer, mirror))
			drawn += len(listed)
		}
	})
	assert.Greater(t, drawn, 2000)
}

func TestContentsArePickedAsByBruteForce(t *testing.T) {
	const slack = 0.01
	hits := 0
	playWithContents(t, func(t *testing.T, p *player) func([]modelItem) {
		return func(items []modelItem) { hits += p.checkPicks(t, items, slack) }
	})
	assert.Greater(t, hits, 200)
}

func TestShownBoundsOfAContentAreThoseOfItsPieces(t *testing.T) {
	for seed := range uint64(100) {
		s, c, bounds := newStage(), &collage{seed, wedge(t)}, box(-20, -10, 30, 40)
		place := s.group(s.root, 7, 9)
		s.g.SetRotation(place, float32(seed))
		if seed%2 == 0 {
			s.SetClip(place, box(-99, 12, 8, 99))
		}
		n, twin := s.content(place, bounds, c), s.group(place, 0, 0)
		for _, piece := range c.pieces(bounds) {
			child := s.shape(twin, piece.Bounds)
			s.g.SetLocal(child, piece.Matrix)
			if piece.Triangles != nil {
				s.SetTriangles(child, piece.Triangles)
				s.SetPoints(child, piece.points)
			}
		}
		want, shows := s.ShownBounds(twin)
		got, ok := s.ShownBounds(n)
		require.Equal(t, shows, ok)
		require.Less(t, want.Min.Distance(got.Min)+want.Max.Distance(got.Max), float32(1e-3), "seed %d", seed)
	}
}

func TestDamageCoversContentsThatLookDifferent(t *testing.T) {
	partial := 0
	playWithContents(t, func(t *testing.T, p *player) func([]modelItem) {
		var before []modelItem
		return func(items []modelItem) {
			region, _ := p.Damage(p.camera)
			partial += count(region != p.camera.Viewport)
			region = affine.Rect{Min: region.Min.Sub(vec(0.01, 0.01)), Max: region.Max.Add(vec(0.01, 0.01))}
			outside := func(items []modelItem) (kept []face) {
				for _, it := range items {
					if shown := it.screenBox(); region.Union(shown) != region {
						kept = append(kept, it.faces()...)
					}
				}
				return kept
			}
			after := slices.DeleteFunc(items, func(it modelItem) bool { return it.screenBox().Empty() || !p.meets(&it, p.camera.Viewport, 0) })
			same := func(a, b face) bool { return a.corners == b.corners && a.texture == b.texture && a.mode == b.mode }
			require.True(t, slices.EqualFunc(outside(before), outside(after), same))
			before = after
			_, damaged := p.Damage(p.camera)
			require.False(t, damaged, "with nothing changed")
		}
	})
	assert.Greater(t, partial, 20)
}
