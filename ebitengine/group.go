package ebitengine

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// Group returns a content that draws the subtree of its node to an image, and shows that in the
// node's place. The subtree then fades as a whole, with no child showing through another, and
// takes the node's blend mode and the shader of its texture number as a whole too. The node's
// bounds must hold the subtree.
//
// Put the node's children into the given groups with [render.Scene.SetGroups], and leave those
// out of the camera that draws. Any other camera sees the children one by one, so use such a one
// to pick them. A Group beneath another needs groups of its own.
func Group(scene *render.Scene, groups uint32) render.Content { return &group{scene, groups} }

type group struct {
	scene  *render.Scene
	groups uint32
}

func (*group) Emit(_ scenegraph.Node, out *render.Emitter) {
	if out.Drawing() {
		out.Custom()
	}
}

func (r *Renderer) drawGroup(to *target, custom *render.Custom, g *group) {
	if to.mesh.Camera.Without&g.groups == 0 {
		return // This camera draws the children itself, as the one below does.
	}
	camera := to.mesh.Camera
	camera.Only, camera.Without = custom.Node, camera.Without&^g.groups
	tint, material := noTint, entry(r.Materials, to.batch.Texture)
	if style := g.scene.Style(custom.Node); style.OwnColored {
		tint = style.OwnTint
	}
	material.Repeat = false
	r.throughImage(to, custom, &material, premultiplied(tint, custom.Alpha), func(picture *ebiten.Image) {
		l := r.descend()
		defer r.ascend()
		g.scene.Quads(&l.mesh, camera)
		unfade(&l.mesh, inheritedAlpha(g.scene, custom.Node))
		r.DrawMesh(picture, &l.mesh)
	})
}

func inheritedAlpha(scene *render.Scene, n scenegraph.Node) float32 {
	alpha := float32(1)
	for g := scene.Graph(); g.Alive(n); n = g.Parent(n) {
		alpha *= scene.Style(n).Alpha
	}
	return alpha
}

// unfade divides an alpha out of a mesh's colours. What rounding has lost is less than shows
// once their picture is faded again.
func unfade(mesh *render.Mesh, alpha float32) {
	faded := uint32(premultiplied(noTint, alpha).A)
	if faded == 0 || faded == 255 {
		return
	}
	raise := func(channel *uint8) { *channel = uint8(min((uint32(*channel)*255+faded/2)/faded, 255)) }
	for i := range mesh.Vertices {
		c := &mesh.Vertices[i].Color
		raise(&c.R)
		raise(&c.G)
		raise(&c.B)
		raise(&c.A)
	}
	for i := range mesh.Customs {
		mesh.Customs[i].Alpha /= alpha
	}
}
