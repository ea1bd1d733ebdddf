package render

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

func play(t *testing.T, check func(t *testing.T, p *player) func()) {
	t.Helper()
	seeds := uint64(40)
	if testing.Short() {
		seeds = 8
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			p := newPlayer(seed)
			anchored, blended, afterFrame := seed%7 >= 5, seed%7 == 3 || seed%7 == 6 || seed%7 == 1, check(t, p)
			var saved savedPlayer
			p.save(&saved)
			for range 30 {
				switch p.random.IntN(20) {
				case 0, 1:
					p.save(&saved)
				case 2:
					p.rollBack(&saved)
				case 3:
					p.g.Compact()
				}
				if blended && p.oneIn(2) {
					p.BeginStep()
				}
				if !p.oneIn(6) {
					p.frame()
				}
				if anchored || blended {
					p.showExactly(anchored, blended)
				}
				afterFrame()
			}
		})
	}
}

func TestListAndQuadsEqualBruteForce(t *testing.T) {
	seen := 0
	play(t, func(t *testing.T, p *player) func() {
		var list List
		var mesh Mesh
		return func() {
			p.Quads(&mesh, p.camera)
			p.Draw(&list, p.camera)
			listed := map[node]bool{}
			for _, item := range list.Items {
				listed[item.Node] = true
			}
			// Culling may drop a near miss, but nothing that shows.
			want := slices.DeleteFunc(p.inView(), func(it modelItem) bool {
				return !listed[it.Node] && !p.meets(&it, p.camera.Viewport, 0)
			})
			require.Len(t, list.Items, len(want))
			for i, item := range list.Items {
				want[i].Clip = item.Clip
				if p.camera.Snap {
					corner, unsnapped := item.Matrix.Apply(item.Bounds.Min), want[i].Quad()
					require.Less(t, corner.Distance(vec(round(corner.X), round(corner.Y))), float32(0.01))
					for j, v := range item.Quad() {
						require.Less(t, max(abs(v.X-unsnapped[j].X), abs(v.Y-unsnapped[j].Y)), float32(1.54))
					}
					item.Matrix, item.Bounds = want[i].Matrix, want[i].Bounds
				}
				if item != want[i].Item || list.Clips[item.Clip].Scissor != want[i].scissor {
					require.Failf(t, "wrong item", "number %d: want %v, got %v", i, want[i], item)
				}
			}
			p.checkMesh(t, &mesh, want)
			seen += len(want)
			parent := p.anyParent()
			require.Equal(t, p.children(parent), p.AppendChildren(nil, parent))
			require.Equal(t, p.style(parent), p.Style(parent))
		}
	})
	assert.Greater(t, seen, 2000)
}

func round(x float32) float32 { return float32(math.Round(float64(x))) }

func (p *player) checkMesh(t *testing.T, mesh *Mesh, want []modelItem) {
	t.Helper()
	slack, vertex, index, batch := float32(0.02), 0, 0, -1
	if p.camera.Snap {
		slack = 2.17
	}
	for i, it := range want {
		if i == 0 || it.Texture != want[i-1].Texture || it.BlendMode != want[i-1].BlendMode || !slices.Equal(it.clips, want[i-1].clips) {
			batch++
			require.Equal(t, index, mesh.Batches[batch].Start)
		}
		local, uvs, indices := it.vertices()
		for _, corner := range indices {
			if mesh.Indices[index] != uint32(vertex)+corner {
				require.Fail(t, "wrong index", "of item %d", i)
			}
			index++
		}
		b, size := mesh.Batches[batch], it.Region.Max.Sub(it.Region.Min)
		right := b.End >= index && b.Texture == it.Texture && b.BlendMode == it.BlendMode && mesh.Clips[b.Clip].Scissor == it.scissor
		for j, at := range local {
			v := mesh.Vertices[vertex]
			right = right && it.Matrix.Apply(at).Distance(vec(v.X, v.Y)) < slack && v.Color == it.Quad()[0].Color &&
				it.Region.Min.Add(vec(uvs[j].X*size.X, uvs[j].Y*size.Y)).Distance(vec(v.U, v.V)) < 1e-3 &&
				(!p.camera.Snap || v.X == round(v.X) && v.Y == round(v.Y))
			vertex++
		}
		if !right {
			require.Failf(t, "wrong vertices", "number %d: want %v, got %v in %v", i, it, mesh.Vertices[vertex-len(local):vertex], b)
		}
	}
	require.Equal(t, []int{vertex, index, batch + 1}, []int{len(mesh.Vertices), len(mesh.Indices), len(mesh.Batches)})
}

// checkPicks picks at random points and in random rectangles, and returns how many nodes it hit.
func (p *player) checkPicks(t *testing.T, items []modelItem, slack float64) (hits int) {
	t.Helper()
	check := func(screen affine.Rect, got []node) {
		var want []node
		for _, it := range slices.Backward(items) {
			if p.isHit(&it, screen, slack) && (slices.Contains(got, it.Node) || p.isHit(&it, screen, -slack)) {
				want = append(want, it.Node)
			}
		}
		// A content has an item for each piece, and is picked once.
		require.Equal(t, slices.Compact(want), got, "in %v", screen)
		hits += len(got)
	}
	for range 3 {
		at := vec(p.between(0, 340), p.between(0, 280))
		check(affine.Rect{Min: at, Max: at}, p.picked(at.X, at.Y))
		screen := affine.Rect{Min: at, Max: at.Add(vec(p.between(0, 40), p.between(0, 40)))}
		check(screen, p.PickRect(nil, p.camera, screen, nil))
	}
	return hits
}

func TestPickingEqualsBruteForce(t *testing.T) {
	const slack = 1e-3 // of a pixel, within which either answer is right
	hits := 0
	play(t, func(t *testing.T, p *player) func() {
		return func() { hits += p.checkPicks(t, p.everything(), slack) }
	})
	assert.Greater(t, hits, 500)
}

func TestDamageCoversAllThatLooksDifferent(t *testing.T) {
	type shownItem struct {
		Item
		box    affine.Rect
		points []affine.Vec
	}
	partial := 0
	play(t, func(t *testing.T, p *player) func() {
		var before []modelItem
		return func() {
			region, _ := p.Damage(p.camera)
			partial += count(region != p.camera.Viewport)
			// What is not wholly damaged must be the same, and in the same order.
			outside := func(items []modelItem) (kept []shownItem) {
				for _, it := range items {
					if shown := it.screenBox(); region.Union(shown) != region {
						kept = append(kept, shownItem{it.Item, shown, it.points})
					}
				}
				return kept
			}
			// A turned node whose box only crosses a corner of the viewport does not show.
			after := slices.DeleteFunc(p.inView(), func(it modelItem) bool { return !p.meets(&it, p.camera.Viewport, 0) })
			require.Equal(t, outside(before), outside(after))
			before = after
			_, damaged := p.Damage(p.camera)
			require.False(t, damaged, "with nothing changed")
		}
	})
	assert.Greater(t, partial, 50)
}

func TestEveryMachineDrawsTheSameBits(t *testing.T) {
	sum := crc32.NewIEEE()
	var mesh Mesh
	for seed := range uint64(4) {
		p := newPlayer(5*seed + 2)
		for range 20 {
			p.BeginStep()
			p.frame()
			p.camera.ZoomAt(p.point(100), 1.01)
			p.showExactly(seed%2 == 1, seed >= 2)
			p.Quads(&mesh, p.camera)
			require.NoError(t, binary.Write(sum, binary.LittleEndian, mesh.Vertices))
		}
	}
	assert.Equal(t, "00948f9a", fmt.Sprintf("%08x", sum.Sum32()))
}

func TestExactMatricesAgreeWithStoredOnes(t *testing.T) {
	numbers := func(m affine.Matrix) []float32 { return []float32{m.A, m.B, m.C, m.D, m.TX / 100, m.TY / 100} }
	for seed := range uint64(20) {
		p := newPlayer(4 * seed)
		for range 5 {
			p.BeginStep()
			started := map[node]affine.Matrix{}
			for _, n := range p.nodes {
				started[n] = p.g.World(n)
			}
			for range 1 + p.random.IntN(len(p.nodes)) {
				n := p.anyNode()
				p.g.SetRotation(n, p.between(-4, 4))
				p.g.SetPosition(n, p.point(150))
				if n != p.root && p.oneIn(4) {
					_ = p.g.Reparent(n, p.anyParent()) // A cycle changes nothing.
				}
			}
			anchored := p.camera
			anchored.Anchor = p.anyNode()
			for range 30 {
				n := p.anyNode()
				relative, _ := p.g.Relative(n, anchored.Anchor)
				p.SetBlend(1)
				require.InDeltaSlice(t, numbers(p.camera.Matrix().Mul(relative)), numbers(p.ScreenMatrix(anchored, n)), 1e-3)
				p.SetBlend(0)
				assertNearEnough := func(want, got affine.Vec) { require.InDelta(t, 0, want.Sub(got).Len(), 0.1, "seed %d", seed) }
				if was, shown := p.camera.Matrix().Mul(started[n]), p.ScreenMatrix(p.camera, n); !p.flipsOnTheWay(n, started) {
					assertNearEnough(was.Apply(vec(5, 7)), shown.Apply(vec(5, 7)))
				}
			}
		}
	}
}

// flipsOnTheWay reports whether n or an ancestor was reparented into a mirror image, which snaps.
func (p *player) flipsOnTheWay(n node, started map[node]affine.Matrix) bool {
	mirrored := func(m affine.Matrix) bool { return m.A*m.D < m.B*m.C }
	for ; n != (node{}); n = p.g.Parent(n) {
		if mirrored(started[n]) != mirrored(p.g.World(n)) {
			return true
		}
	}
	return false
}

func TestTheFutureRepeatsAfterARestore(t *testing.T) {
	for seed := range uint64(12) {
		p := newPlayer(2*seed + 1)
		var source rand.PCG
		future := func() (frames [][]Vertex) {
			source.Seed(seed, 1)
			p.random = rand.New(&source)
			p.moveCamera()
			for range 8 {
				var mesh Mesh
				p.Quads(&mesh, p.camera)
				frames = append(frames, mesh.Vertices)
				if p.oneIn(2) {
					p.BeginStep()
				}
				p.frame()
				p.showExactly(false, true)
			}
			return frames
		}
		for range seed % 3 {
			future()
		}
		var saved savedPlayer
		p.save(&saved)
		want := future()
		p.rollBack(&saved)
		require.Equal(t, want, future(), "seed %d", seed)
	}
}

func TestSavingCarriesEveryFeature(t *testing.T) {
	for seed := range uint64(8) {
		p := newPlayer(4*seed + 1)
		for range 10 {
			p.frame()
		}
		var file bytes.Buffer
		require.NoError(t, scenegraph.Save(&file, p.g))
		require.NoError(t, p.Save(&file))
		g, err := scenegraph.Load(&file)
		require.NoError(t, err)
		loaded := NewScene(g)
		require.NoError(t, loaded.Load(&file))
		for _, n := range p.nodes {
			require.Equal(t, p.style(n), loaded.Style(n))
			require.Equal(t, p.meshes[n].triangles, loaded.Triangles(n))
			require.Equal(t, p.meshes[n].points, loaded.AppendPoints(nil, n))
		}
	}
}
