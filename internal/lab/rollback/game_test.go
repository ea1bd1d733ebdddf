package rollback

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
	"github.com/downhill/downhill/tick"
)

// game keeps all its state in a graph and its systems, so each step depends on those and on
// its input alone.
type game struct {
	g       *scenegraph.Graph
	energy  *scenegraph.Column[uint32]
	trails  *scenegraph.Column[[]uint32]
	loop    *tick.Loop
	tags    [2]*tick.Tag
	mounted *tick.Query[tick.Mounter]
	index   *spatial.Index
	// These are zero in a game as a server plays it.
	scene    *render.Scene
	animator *anim.Animator
	screen   screen

	size       int // no node is added beyond it
	toBeSaved  bool
	lockstep   bool // or else generations differ, and stay out of the transcript
	faults     []string
	random     *rand.Rand
	transcript []string
}

func newGame(g *scenegraph.Graph, size int) *game {
	m := &game{g: g, size: size, energy: scenegraph.NewColumn[uint32](g), loop: tick.NewLoop(g), index: spatial.NewIndex(g)}
	m.trails = scenegraph.NewColumn[[]uint32](g)
	m.tags, m.mounted = [2]*tick.Tag{tick.NewTag(m.loop), tick.NewTag(m.loop)}, tick.NewQuery[tick.Mounter](m.loop)
	return m
}

func newShownGame(g *scenegraph.Graph, size int) *game {
	m := newGame(g, size)
	m.scene = render.NewScene(g)
	m.animator, m.screen.instances = anim.NewAnimator(g, m.scene), render.NewInstances(m.scene)
	return m
}

var generation = regexp.MustCompile(`v\d+`)

func (m *game) say(words ...any) {
	line := fmt.Sprintln(words...)
	if !m.lockstep {
		line = generation.ReplaceAllString(line, "")
	}
	m.transcript = append(m.transcript, line)
}

// step plays a part of a frame, and returns all that could be seen meanwhile. Parts come in
// any order, so that a snapshot may find any work pending.
func (m *game) step(input uint64) []string {
	m.random, m.transcript = rand.New(rand.NewPCG(input, 1)), nil
	switch kind := m.intn(16); {
	case m.scene != nil && m.intn(4) == 0:
		m.draw()
	case kind < 6:
		for range 1 << m.intn(6) {
			m.edit()
		}
	case kind < 11:
		dt := float32(1+m.intn(3)) / 60
		m.loop.Tick(dt)
		if m.animator != nil {
			m.advanceFigures(dt)
		}
	case kind < 13:
		m.say("contacts", m.index.Contacts())
	case kind == 13:
		m.ask()
	default:
		m.describe()
	}
	return m.transcript
}

func (m *game) intn(n int) int               { return m.random.IntN(n) }
func (m *game) number(limit float32) float32 { return float32(m.intn(2001)-1000) * limit / 1000 }
func (m *game) vec(limit float32) affine.Vec {
	return affine.Vec{X: m.number(limit), Y: m.number(limit)}
}

func (m *game) box() affine.Rect {
	return affine.Rect{Min: m.vec(3).Sub(affine.Vec{X: 4, Y: 4}), Max: m.vec(3).Add(affine.Vec{X: 4, Y: 4})}
}

func (m *game) pick() scenegraph.Node {
	// Compact lowers the graph's limit to this.
	limit := m.g.IndexLimit()
	for !m.g.Alive(m.g.NodeAt(limit - 1)) {
		limit--
	}
	for range 8 {
		if n := m.g.NodeAt(m.intn(limit)); m.g.Alive(n) {
			return n
		}
	}
	return m.g.Root()
}

func (m *game) edit() {
	switch n, kind := m.pick(), m.intn(20); {
	case m.scene != nil && m.intn(5) == 0:
		m.style(n)
	case m.animator != nil && m.intn(6) == 0:
		m.animate(n)
	case kind < 5 && m.g.Len() < m.size:
		m.grow(n)
	case kind < 8 && n != m.g.Root():
		m.restructure(n)
	case kind < 11:
		m.transform(n)
	case kind < 16:
		m.direct(n)
	default:
		m.embody(n)
	}
}

func (m *game) grow(n scenegraph.Node) {
	g, local := m.g, affine.Translate(m.vec(40))
	var added scenegraph.Node
	switch kind := m.intn(10); {
	case kind == 0 && g.Parent(n) != scenegraph.Node{}:
		added = g.AddBefore(n, local)
	case kind == 1:
		added = g.AddBlock(n, slices.Repeat([]affine.Matrix{local}, 1+m.intn(12))).First
	case kind < 4 && len(slices.Collect(g.Descendants(n))) < m.size/2:
		m.say("cloned", g.Clone(n, m.pick(), nil))
		return
	default:
		added = g.Add(n, local)
	}
	m.say("added", added)
	m.direct(added)
	m.embody(added)
}

func (m *game) restructure(n scenegraph.Node) {
	switch g, other, kind := m.g, m.pick(), m.intn(40); {
	case kind < 8:
		m.say(g.Reparent(n, other))
	case kind < 12:
		m.say(g.Reparent(n, g.Root()))
	case kind < 15:
		m.say(g.ReparentKeepWorld(n, other))
	case kind < 18 && g.Parent(other) != scenegraph.Node{}:
		m.say(g.MoveAfter(n, other))
	case kind < 20:
		g.MoveToBack(n)
	case kind < 26:
		g.SetZ(n, float32(m.intn(3)))
	case kind < 28:
		g.Detach(n)
	case kind == 28:
		g.Compact()
	case kind == 29:
		g.Reserve(m.intn(300))
	default:
		g.Remove(n)
	}
}

func (m *game) transform(n scenegraph.Node) {
	switch g := m.g; m.intn(8) {
	case 0:
		g.SetLocal(n, affine.Translate(m.vec(40)))
	case 1:
		g.SetScale(n, affine.Vec{X: float32(1 - 2*m.intn(2)), Y: 1}.Add(m.vec(0.1)))
	case 2:
		g.SetPivot(n, m.vec(2))
	case 3:
		g.SetInherit(n, scenegraph.Inherit(max(0, m.intn(6)-3)))
	case 4:
		g.SetVisible(n, m.intn(3) > 0 || n == g.Root())
	case 5:
		g.SetRotation(n, m.number(4))
	default:
		g.SetPosition(n, m.vec(40))
	}
}

func (m *game) direct(n scenegraph.Node) {
	switch kind := m.intn(16); {
	case kind == 0 && !m.toBeSaved:
		m.loop.Set(n, &fuse{game: m, left: 1 + m.intn(9), beats: map[float32]int{}})
	case kind < 7:
		m.loop.Set(n, m.behavior(byte(m.intn(4))))
	case kind == 7:
		m.loop.Set(n, nil)
	case kind < 10:
		m.loop.SetStagger(n, 1+m.intn(4))
	case kind == 10:
		m.loop.SetTimeScale(n, []float32{0, 0.3, 1, 1, 1.7}[m.intn(5)])
	case kind == 11:
		m.loop.SetPaused(n, m.intn(4) == 0 && n != m.g.Root())
	case kind < 15:
		m.tags[m.intn(2)].Add(n)
	default:
		m.tags[m.intn(2)].Remove(n)
	}
}

func (m *game) embody(n scenegraph.Node) {
	if m.intn(8) == 0 {
		m.index.Remove(n)
		return
	}
	m.index.Set(n, spatial.Filter{Layer: 1 << m.intn(2), Mask: spatial.Layers(1 + m.intn(3))})
	switch m.intn(5) {
	case 0:
		m.index.SetShape(n, spatial.Box(m.box()))
	case 1:
		m.index.SetShape(n, spatial.Circle(m.vec(2), 4+m.number(3)))
	case 2:
		m.index.SetShape(n, spatial.Shape{})
	default:
		if m.ownsBounds(n) {
			m.g.SetBounds(n, m.box())
		}
	}
}

func (m *game) ask() {
	x, n := m.index, m.pick()
	m.say(x.Ray(nil, m.vec(50), m.vec(1), 100, 3), x.Nearest(nil, m.vec(50), 3, 1), x.InRadius(nil, m.vec(50), 20, 3))
	m.say(x.Sweep(nil, n, m.vec(30), 3), x.Slide(n, m.vec(30), 3), x.Touching(nil, n))
	m.say("tags", slices.Collect(m.tags[0].All()), m.tags[1].Len())
	for n, b := range m.mounted.All() {
		m.say("query", n, kindOf(b))
	}
}

func (m *game) describe() {
	g := m.g
	box, _ := g.SubtreeBounds(g.Root())
	m.say("graph", g.Checksum(), g.Len(), box, slices.Collect(g.DrawOrder()))
	for n, energy := range m.energy.All() {
		if m.intn(4) == 0 {
			filter, isBody := m.index.Get(n)
			m.say(n, *energy, m.trails.Get(n), g.World(n), filter, isBody, m.index.Shape(n), m.tags[0].Has(n), m.tags[1].Has(n),
				kindOf(m.loop.Get(n)), m.loop.Stagger(n), m.loop.TimeScale(n), m.loop.Paused(n))
		}
	}
}
