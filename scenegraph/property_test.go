package scenegraph_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/crossover"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/scenegraph"
)

func requireNear(t require.TestingT, want *mat.Dense, got affine.Matrix) {
	var difference mat.Dense
	difference.Sub(want, dense(got))
	if !(mat.Norm(&difference, 2) <= 1e-3*mat.Norm(want, 2)+1e-3) {
		require.Failf(t, "worlds differ", "want\n%v\ngot %v", mat.Formatted(want), got)
	}
}

// equal is require.Equal without the cost of reflection.
func equal[T comparable](t require.TestingT, what string, want, got T) {
	if want != got {
		require.Equal(t, want, got, what)
	}
}

func sameNodes(t require.TestingT, what string, want, got []scenegraph.Node) {
	if !slices.Equal(want, got) {
		require.Equal(t, want, got, what)
	}
}

// checkNode compares all that can be read of one node without an update.
func (p *player) checkNode(n *modelNode) {
	t, g, h := p.t, p.g, n.handle
	equal(t, "HasPose", n.pose != nil, g.HasPose(h))
	if n.pose != nil {
		equal(t, "Pose", *n.pose, g.Pose(h))
		equal(t, "getters", *n.pose, affine.Pose{Position: g.Position(h), Scale: g.Scale(h), Pivot: g.Pivot(h), Rotation: g.Rotation(h), Skew: g.Skew(h)})
		equal(t, "Local", n.pose.Matrix(), g.Local(h))
	} else {
		equal(t, "Local", n.raw, g.Local(h))
	}
	var parent scenegraph.Node
	if n.parent != nil {
		parent = n.parent.handle
	}
	equal(t, "Parent", parent, g.Parent(h))
	equal(t, "ChildCount", len(n.children), g.ChildCount(h))
	equal(t, "NodeAt", h, g.NodeAt(h.Index()))
	equal(t, "Z", n.z, g.Z(h))
	equal(t, "Inherit", n.inherit, g.Inherit(h))
	equal(t, "Visible", !n.hidden, g.Visible(h))
	equal(t, "Attached", n.top() == p.root, g.Attached(h))
	equal(t, "Drawn", n.top() == p.root && !n.concealed(), g.Drawn(h))
	equal(t, "Column", n.data, p.data.Get(h))
	box, ok := g.WorldBounds(h)
	equal(t, "has bounds", n.bounds != nil, ok)
	if ok {
		equal(t, "WorldBounds", g.World(h).ApplyRect(*n.bounds), box)
	}
}

func (p *player) checkOrder(n *modelNode) {
	t, g := p.t, p.g
	sameNodes(t, "Children", handles(n.sorted()), slices.Collect(g.Children(n.handle)))
	sameNodes(t, "Descendants", handles(n.subtree()[1:]), slices.Collect(g.Descendants(n.handle)))
	sameNodes(t, "DrawOrder", handles(slices.DeleteFunc(p.root.subtree()[1:], (*modelNode).concealed)), slices.Collect(g.DrawOrder()))
}

// checkUpdate updates the graph, and returns its worlds.
func (p *player) checkUpdate() []affine.Matrix {
	t, g := p.t, p.g
	var early []affine.Matrix
	for _, n := range p.nodes {
		early = append(early, g.World(n.handle))
	}
	if s := p.intn(6); s <= int(scenegraph.Incremental) {
		g.UpdateWith(scenegraph.Strategy(s))
	} else {
		g.Update()
	}
	require.NoError(t, g.Validate())
	equal(t, "Len", len(p.nodes)-1, g.Len())
	worlds := make([]affine.Matrix, len(p.nodes))
	g.Worlds(handles(p.nodes), worlds)
	for i, world := range worlds {
		equal(t, "World before and after Update", early[i], world)
	}
	for _, dead := range p.dead {
		equal(t, "Alive", false, g.Alive(dead))
	}

	top := p.pick()
	subtree, view := top.subtree(), g.View(top.handle)
	sameNodes(t, "View", handles(subtree), view.AppendNodes(nil))
	equal(t, "View.Len", len(subtree), view.Len())
	want, around := map[*modelNode]*mat.Dense{top: top.world()}, kernel.NoBox()
	for i, world := range view.AppendWorlds(nil) {
		n := subtree[i]
		if n != top {
			want[n] = n.worldUnder(want[n.parent])
		}
		requireNear(t, want[n], world)
		p.checkNode(n)
		if n.bounds != nil && !n.concealed() {
			around = around.Union(world.ApplyRect(*n.bounds))
		}
	}
	box, ok := g.SubtreeBounds(top.handle)
	equal(t, "has subtree bounds", !around.Empty(), ok)
	if ok {
		equal(t, "SubtreeBounds", around, box)
	}
	return worlds
}

// step makes one edit, and checks what can be seen of it.
func (p *player) step() {
	p.edit()
	require.NoError(p.t, p.g.Validate())
	p.checkNode(p.pick())
	switch p.intn(12) {
	case 0:
		p.checkOrder(p.pick())
	case 1, 2:
		p.checkUpdate()
	}
}

func TestEveryEditAgreesWithANaiveTree(t *testing.T) {
	script := rapid.Custom(func(t *rapid.T) int {
		p := newPlayer(t, func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "choice") }, 200)
		for range 120 {
			p.step()
		}
		return len(p.checkUpdate())
	})
	for seed := range rounds(20) {
		require.Positive(t, script.Example(seed))
	}
	for seed := range rounds(12) {
		p := newPlayer(t, rand.New(rand.NewPCG(uint64(seed), 1)).IntN, 400)
		for range 500 {
			p.step()
		}
	}
}

func rounds(n int) int {
	if testing.Short() {
		return (n + 5) / 6
	}
	return n
}

// eagerWorkers makes the planner share even the smallest sweep.
func eagerWorkers(n int) []scenegraph.Option {
	profile := crossover.BuiltIn(scenegraph.Kernel())
	profile.Handoff = 0
	return []scenegraph.Option{scenegraph.WithWorkers(n), scenegraph.WithProfile(profile)}
}

// eachEngine runs test with every kernel and every way to update.
func eachEngine(t *testing.T, test func(t *testing.T, options ...scenegraph.Option)) {
	for _, k := range kernel.Available() {
		for name, options := range map[string][]scenegraph.Option{
			"auto":        nil,
			"full":        {scenegraph.WithStrategy(scenegraph.Full)},
			"incremental": {scenegraph.WithStrategy(scenegraph.Incremental)},
			"workers":     append(eagerWorkers(3), scenegraph.WithStrategy(scenegraph.Full)),
		} {
			t.Run(fmt.Sprint(k, "/", name), func(t *testing.T) {
				t.Setenv(kernel.EnvName, k.String())
				require.Equal(t, k.String(), scenegraph.Kernel())
				test(t, options...)
			})
		}
	}
}

func bitsOf(m affine.Matrix) (bits [6]uint32) {
	for i, x := range [...]float32{m.A, m.B, m.C, m.D, m.TX, m.TY} {
		bits[i] = math.Float32bits(x)
	}
	return bits
}

func TestAllKernelsAndStrategiesGiveTheSameBits(t *testing.T) {
	var first [][6]uint32
	eachEngine(t, func(t *testing.T, options ...scenegraph.Option) {
		var all [][6]uint32
		for seed := range rounds(2) {
			p := newPlayer(t, rand.New(rand.NewPCG(uint64(seed), 2)).IntN, 2000, options...)
			for len(p.nodes) < 1200 {
				p.grow(p.pick())
			}
			for range 5 * rounds(5) {
				for range 1 << p.intn(7) {
					p.edit()
				}
				for _, world := range p.checkUpdate() {
					all = append(all, bitsOf(world))
				}
			}
		}
		if first == nil {
			first = all
		}
		require.True(t, slices.Equal(first, all))
	})
}

func FuzzEdits(f *testing.F) {
	for seed := range uint64(3) {
		script := make([]byte, 1500)
		_, _ = rand.NewChaCha8([32]byte{byte(seed)}).Read(script)
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script []byte) {
		script = script[:min(len(script), 4000)]
		p := newPlayer(t, func(n int) int {
			if len(script) == 0 {
				return n / 2
			}
			choice := int(script[0])
			script = script[1:]
			return choice * max(n, 256) / 256 % n
		}, 150)
		for len(script) > 0 {
			p.step()
		}
		p.checkUpdate()
	})
}
