package render

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// player makes the same seeded edits to a scene and to its model.
type player struct {
	model
	random *rand.Rand
	nodes  []node
	styled bool
}

func newPlayer(seed uint64) *player {
	strategy := []scenegraph.Strategy{scenegraph.Auto, scenegraph.Full, scenegraph.Incremental}[seed%3]
	p := &player{random: rand.New(rand.NewPCG(seed, 6)), styled: seed%4 != 0}
	p.model = model{stage: newStage(scenegraph.WithStrategy(strategy)), own: map[node]Style{}, byWidth: map[node]bool{}, meshes: map[node]modelMesh{}}
	p.position = func(n node) affine.Matrix { return p.viewOf(n).Mul(p.g.World(n)) }
	p.nodes = []node{p.root}
	for range []int{5, 40, 150, 300, 900}[seed%5] {
		p.add()
	}
	// Features are to meet one another.
	for i := 0; seed%4 == 1 && i < len(p.nodes)/3; i++ {
		p.dress([]node{p.anyNode(), p.anyParent()}[i%2])
		p.restyle([]node{p.anyNode(), p.anyParent()}[i/2%2])
	}
	p.moveCamera()
	return p
}

func (p *player) between(lo, hi float32) float32 { return lo + float32((hi-lo)*p.random.Float32()) }
func (p *player) oneIn(n int) bool               { return p.random.IntN(n) == 0 }

// point has few values of y, for y-sort to meet ties.
func (p *player) point(reach float32) affine.Vec {
	return vec(p.between(-reach, reach), float32(float32(p.random.IntN(41)-20)*reach/20))
}

func (p *player) box(size float32) affine.Rect {
	corner := p.point(size)
	return affine.Rect{Min: corner, Max: corner.Add(vec(float32(float32(1+p.random.IntN(4))*size/2), p.between(1, 2*size)))}
}

func (p *player) anyNode() node { return p.nodes[p.random.IntN(len(p.nodes))] }

// anyParent favours the first few nodes, so that some families are large.
func (p *player) anyParent() node {
	if p.oneIn(3) {
		return p.anyNode()
	}
	return p.nodes[p.random.IntN(1+p.random.IntN(min(3, len(p.nodes))))]
}

func (p *player) add() {
	n := p.g.Add(p.anyParent(), affine.Translate(p.point(150)))
	if p.oneIn(2) {
		p.turn(n)
	}
	if !p.oneIn(5) {
		p.g.SetBounds(n, p.box(25))
	}
	p.nodes = append(p.nodes, n)
}

func (p *player) turn(n node) {
	p.g.SetPose(n, affine.Pose{
		Position: p.point(150), Pivot: p.point(5), Rotation: p.between(-4, 4), Skew: p.between(-0.4, 0.4),
		Scale: vec(p.between(0.7, 1.3)*float32(1-2*count(p.oneIn(6))), p.between(0.7, 1.3)),
	})
}

func (p *player) moveCamera() {
	p.camera.Viewport, p.camera.Center, p.camera.Zoom = box(10, 20, 330, 260), p.point(100), p.between(0.4, 3)
	p.camera.Rotation = p.between(-4, 4) * float32(count(p.oneIn(2)))
	p.camera.Without, p.camera.Snap = p.random.Uint32N(4)*uint32(count(p.oneIn(3))), p.oneIn(5)
}

func (p *player) edit() {
	n := p.anyNode()
	switch kind := p.random.IntN(20); {
	case kind < 3:
		p.add()
	case kind < 6:
		p.g.SetPosition(n, p.point(150))
	case kind == 6:
		p.turn(n)
	case kind == 7:
		p.g.SetZ(n, float32(p.random.IntN(3)))
	case kind == 8 && p.meshes[n].triangles != nil:
		p.deform(n)
	case kind == 8:
		p.g.SetBounds(n, p.box(25))
	case kind < 13 && n != p.root:
		p.restructure(n)
	case p.styled && kind >= 16:
		p.dress([]node{n, p.anyParent()}[p.random.IntN(2)])
	case p.styled && p.oneIn(2):
		p.restyle(p.anyParent())
	case p.styled:
		p.restyle(n)
	}
}

func (p *player) restructure(n node) {
	switch p.random.IntN(9) {
	case 0, 1:
		p.g.Remove(n)
		p.nodes = slices.DeleteFunc(p.nodes, func(n node) bool { return !p.g.Alive(n) })
	case 2:
		p.g.Detach(n)
	case 3:
		p.g.SetVisible(n, !p.g.Visible(n))
	case 4:
		p.g.MoveToBack(n)
	case 5:
		p.g.SetInherit(n, scenegraph.Inherit(p.random.IntN(3)))
	case 6:
		p.clone(n)
	default:
		_ = p.g.Reparent(n, p.anyParent()) // A cycle changes nothing.
	}
}

func (p *player) clone(n node) {
	var originals []node
	list := func(top node, into *[]node) { *into = slices.AppendSeq(append(*into, top), p.g.Descendants(top)) }
	list(n, &originals)
	if len(p.nodes)+len(originals) > 2000 {
		return
	}
	before := len(p.nodes)
	list(p.g.Clone(n, p.anyParent(), nil), &p.nodes)
	for i, clone := range p.nodes[before:] {
		p.own[clone], p.byWidth[clone], p.meshes[clone] = p.style(originals[i]), p.byWidth[originals[i]], p.meshes[originals[i]]
	}
}

func (p *player) points() []affine.Vec {
	points := make([]affine.Vec, 5)
	for i := range points {
		points[i] = vec(p.between(-40, 40), p.between(-40, 40))
	}
	return points
}

func (p *player) deform(n node) {
	mesh := modelMesh{p.meshes[n].triangles, p.points()}
	p.SetPoints(n, mesh.points)
	p.meshes[n] = mesh
}

// dress sets what restyle does not.
func (p *player) dress(n node) {
	style, on := p.style(n), !p.oneIn(4)
	switch p.random.IntN(14) {
	case 0:
		style.ScreenSpace = p.oneIn(2)
		p.SetScreenSpace(n, style.ScreenSpace)
	case 1:
		style.Scroll, style.Scrolled = vec(p.between(0, 0.9), p.between(1.1, 2)), true
		p.SetScroll(n, style.Scroll)
	case 2:
		style.Scroll, style.Scrolled = affine.Vec{}, false
		p.RemoveScroll(n)
	case 3:
		style.Texture = p.random.Uint32N(3)
		p.SetTexture(n, style.Texture)
	case 4:
		style.BlendMode = BlendMode(p.random.IntN(3))
		p.SetBlendMode(n, style.BlendMode)
	case 5:
		style.OwnTint, style.OwnAlpha, style.OwnColored = Tint{p.between(0, 1), 1, 0.5}, p.between(0, 1), true
		p.SetOwnColor(n, style.OwnTint, style.OwnAlpha)
	case 6:
		style.Groups = p.random.Uint32N(4)
		p.SetGroups(n, style.Groups)
	case 7:
		var mesh modelMesh
		if on {
			mesh.points = p.points()
			mesh.triangles, _ = NewTriangles(mesh.points, p.points(), []uint32{0, 1, 2, 4, 3, 2})
		}
		p.SetTriangles(n, mesh.triangles)
		p.meshes[n] = mesh
	case 8, 9:
		style.BehindParent = on
		p.SetBehindParent(n, on)
	case 10:
		style.YSort, style.SortThrough, style.BehindParent, style.ScreenSpace = on, p.oneIn(2), p.oneIn(3), p.oneIn(9)
		p.byWidth[n] = p.byWidth[n] && !on
		p.SetStyle(n, style)
	default:
		style.SortThrough = on
		p.SetSortThrough(n, on)
	}
	p.own[n] = style
}

// savedPlayer is a moment to which a player can return.
type savedPlayer struct {
	snapshot scenegraph.Snapshot
	model    model
	nodes    []node
}

func (m *model) copy() model {
	return model{m.stage, maps.Clone(m.own), maps.Clone(m.byWidth), maps.Clone(m.meshes), m.position}
}

func (p *player) save(into *savedPlayer) {
	p.g.Snapshot(&into.snapshot)
	into.model, into.nodes = p.copy(), slices.Clone(p.nodes)
}

func (p *player) rollBack(to *savedPlayer) {
	p.g.Restore(&to.snapshot)
	p.model, p.nodes = to.model.copy(), slices.Clone(to.nodes)
}

func (p *player) restyle(n node) {
	style := p.style(n)
	switch p.random.IntN(9) {
	case 0:
		style.Alpha = p.between(0, 1)
		p.SetAlpha(n, style.Alpha)
	case 1:
		style.Tint = Tint{p.between(0, 1), p.between(0, 1), p.between(0, 1.5)}
		p.SetTint(n, style.Tint)
	case 2:
		style.Region = p.box(8)
		p.SetRegion(n, style.Region)
	case 3:
		style.Layer = p.random.Int32N(5) - 2
		p.SetLayer(n, style.Layer)
	case 4:
		style.Clip, style.Clipped = p.box(120), true
		p.SetClip(n, style.Clip)
	case 5:
		style.Clip, style.Clipped = affine.Rect{}, false
		p.RemoveClip(n)
	case 6:
		style.YSort, p.byWidth[n] = false, !p.oneIn(4)
		p.SetSort(n, map[bool]func(a, b node) int{true: p.compareWidths}[p.byWidth[n]])
	default:
		style.YSort = !p.oneIn(5)
		p.byWidth[n] = p.byWidth[n] && !style.YSort
		p.SetYSort(n, style.YSort)
	}
	p.own[n] = style
}

func (p *player) frame() {
	for range 1 + p.random.IntN(1+p.random.IntN(14)) {
		p.edit()
		if p.oneIn(10) {
			p.g.Update()
		}
	}
	if p.oneIn(8) {
		for _, n := range p.nodes[1:] {
			p.g.SetPosition(n, p.g.Position(n).Add(p.point(3)))
		}
	}
	if p.oneIn(6) {
		p.moveCamera()
	}
}

// showExactly adds an anchor, interpolation, or both. The model then takes the matrices
// from the scene, and tests all that is built on them.
func (p *player) showExactly(anchored, blended bool) {
	p.position = func(n node) affine.Matrix { return p.ScreenMatrix(p.camera, n) }
	if anchored && (!p.g.Alive(p.camera.Anchor) || p.oneIn(5)) {
		p.camera.Anchor = p.anyNode()
	}
	if blended && p.oneIn(2) {
		p.SetBlend(p.between(0, 1.2))
	}
	if blended && p.oneIn(4) {
		p.Teleport(p.anyNode())
	}
}
