package bench_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/bench"
	"github.com/downhill/downhill/bench/internal/vector"
	"github.com/downhill/downhill/internal/lab/shapes"
)

func ExamplePointer() {
	tree := bench.NewPointer()
	elbow := tree.Add(tree.Root(), affine.At(affine.Vec{X: 2}).Matrix())
	hand := tree.Add(elbow, affine.At(affine.Vec{X: 1}).Matrix())
	tree.SetPosition(elbow, affine.Vec{X: 5})
	tree.Update()
	fmt.Println(hand.World().TX)
	// Output: 6
}

// baseline is one way of bringing a scene up to date.
type baseline struct {
	move   func(node int32, p affine.Vec)
	update func()
	world  func(node int32) affine.Matrix
}

func baselines(scene shapes.Scene) map[string]baseline {
	scalar := func(update func(*bench.Scalar)) baseline {
		s := bench.NewScalar(scene)
		return baseline{s.SetPosition, func() { update(s) }, s.World}
	}
	levels := func(update func(*bench.Levels)) baseline {
		l := bench.NewLevels(scene)
		return baseline{l.SetPosition, func() { update(l) }, l.World}
	}
	pointer := func(tree *bench.Pointer, update func(*bench.Pointer)) baseline {
		nodes := tree.Load(scene)
		return baseline{
			func(i int32, p affine.Vec) { tree.SetPosition(nodes[i], p) },
			func() { update(tree) },
			func(i int32) affine.Matrix { return *nodes[i].World() },
		}
	}
	all := map[string]baseline{
		"Scalar.Sweep":        scalar((*bench.Scalar).Sweep),
		"Scalar.Update":       scalar((*bench.Scalar).Update),
		"Levels.Sweep":        levels((*bench.Levels).Sweep),
		"Levels.SweepPerNode": levels((*bench.Levels).SweepPerNode),
		"Levels.Update":       levels((*bench.Levels).Update),
		"Pointer.Sweep":       pointer(bench.NewPointer(), (*bench.Pointer).Sweep),
		"Pointer.Update":      pointer(bench.NewPointer(), (*bench.Pointer).Update),
		"PointerQueue.Update": pointer(bench.NewPointerQueue(), (*bench.Pointer).Update),
	}
	if vector.Available() {
		all["Scalar.SweepVector"] = scalar((*bench.Scalar).SweepVector)
		all["Scalar.UpdateVector"] = scalar((*bench.Scalar).UpdateVector)
	}
	return all
}

func TestBaselinesGiveTheSameBits(t *testing.T) {
	for _, shape := range shapes.All() {
		for _, packing := range shapes.Packings() {
			w := shape.Workload(300, packing, 0.3)
			all := baselines(w.Scene)
			for frame := range 3 {
				for _, i := range w.Moved(frame) {
					w.Poses[i].Position = affine.Vec{X: float32(frame + 1), Y: float32(i) + 0.1}
				}
				want := w.Worlds()
				for name, b := range all {
					for _, i := range w.Moved(frame) {
						b.move(i, w.Poses[i].Position)
					}
					b.update()
					for i := range want {
						if got := b.world(int32(i)); got != want[i] {
							t.Fatalf("%s, %v, %v: node %d is %v, want %v", name, shape, packing, i, got, want[i])
						}
					}
				}
			}
		}
	}
}

func requireNear(t *testing.T, want, got affine.Matrix) {
	t.Helper()
	require.InDeltaSlice(t,
		[]float32{want.A, want.B, want.C, want.D, want.TX, want.TY},
		[]float32{got.A, got.B, got.C, got.D, got.TX, got.TY}, 1e-3)
}

func TestPointerEditsAgreeWithAPlainModel(t *testing.T) {
	type node = *bench.PointerNode
	for _, tree := range []*bench.Pointer{bench.NewPointer(), bench.NewPointerQueue()} {
		rng := rand.New(rand.NewPCG(1, 2))
		live, parents := []node{tree.Root()}, map[node]node{}
		poses := map[node]affine.Pose{tree.Root(): affine.At(affine.Vec{})}
		within := func(n, top node) bool {
			for n != nil && n != top {
				n = parents[n]
			}
			return n == top
		}
		var check func(n node, above affine.Matrix) int
		check = func(n node, above affine.Matrix) int {
			world, count := above.Mul(poses[n].Matrix()), 1
			requireNear(t, world, *n.World())
			for child := n.FirstChild(); child != nil; child = child.NextSibling() {
				require.Same(t, parents[child], n)
				count += check(child, world)
			}
			return count
		}
		for range 1500 {
			n, other := live[rng.IntN(len(live))], live[rng.IntN(len(live))]
			pose, v := poses[n], affine.Vec{X: 0.9 + rng.Float32()/5, Y: -0.9 - rng.Float32()/5}
			switch op := rng.IntN(12); {
			case op < 4:
				child := tree.Add(n, affine.At(v).Matrix())
				live, parents[child], poses[child] = append(live, child), n, affine.At(v)
			case op == 4 && n != tree.Root():
				tree.Remove(n)
				live = slices.DeleteFunc(live, func(m node) bool { return within(m, n) })
			case op == 5 && !within(other, n):
				tree.Reparent(n, other)
				parents[n] = other
			case op == 6:
				pose = affine.Pose{Position: v, Scale: v, Rotation: v.X}
				tree.SetPose(n, pose)
			case op == 7:
				pose.Position = v
				tree.SetPosition(n, v)
			case op == 8:
				pose.Rotation = 7 * v.X
				tree.SetRotation(n, pose.Rotation)
			case op == 9:
				pose.Scale = v
				tree.SetScale(n, v)
			case op == 10:
				pose = affine.At(v)
				tree.SetLocal(n, pose.Matrix())
			default:
				tree.Update()
				require.Equal(t, len(live), check(tree.Root(), affine.Identity()))
			}
			poses[n] = pose
		}
	}
}
