package shapes

import (
	"math"
	"math/rand/v2"
)

// Packing is the way in which the stale nodes lie in a scene.
type Packing int

// The packings.
const (
	Packed    Packing = iota // beneath one extra node, which moves
	Clustered                // beneath 32 extra nodes, which move
	Scattered                // leaves drawn afresh each frame, and inner nodes once those run out
)

// Clusters is the number of moving groups under [Clustered], if that many nodes are stale.
const Clusters = 32

// minDraws is long enough that no branch predictor learns the draws of a small scene.
const minDraws = 1 << 16

// Packings returns the three packings.
func Packings() []Packing { return []Packing{Packed, Clustered, Scattered} }

// String returns the packing's name in lower case.
func (p Packing) String() string { return [...]string{"packed", "clustered", "scattered"}[p] }

// Workload is a scene, and the nodes that move in each of its frames.
type Workload struct {
	Scene
	Moves
}

// Moves says which nodes move in each frame. It draws them ahead, so that a
// timed frame pays for no random numbers.
type Moves struct {
	draws    []int32
	perFrame int
}

// Moved returns the indices of the nodes that move in a frame, each once.
// The caller must not change them.
func (m Moves) Moved(frame int) []int32 {
	start := frame % m.Period() * m.perFrame
	return m.draws[start : start+m.perFrame]
}

// Period returns the number of frames after which the moves repeat.
func (m Moves) Period() int { return len(m.draws) / m.perFrame }

// Workload returns n nodes in this shape, of which the given fraction, and at
// least one, goes stale in each frame. The extra nodes come on top of n.
func (s Shape) Workload(n int, packing Packing, fraction float64) Workload {
	switch packing {
	case Packed:
		return s.Grouped(n, 1, fraction)
	case Clustered:
		return s.Grouped(n, Clusters, fraction)
	default:
		scene := s.Scene(n)
		return Workload{scene, scene.Scatter(fraction)}
	}
}

// Grouped hangs a fraction of n nodes under the given number of extra nodes,
// which lie evenly among the rest and move in every frame.
func (s Shape) Grouped(n, groups int, fraction float64) Workload {
	stale := count(n, fraction)
	groups = min(groups, stale)
	scene, rng := newScene(n+groups), s.rng()
	movers := make([]int32, groups)
	for i := range movers {
		scene.grow(s, share(n-stale, groups+1, i), Root, rng)
		movers[i] = int32(scene.Len())
		scene.grow(s, 1, Root, rng)
		scene.grow(s, share(stale, groups, i), movers[i], rng)
	}
	scene.grow(s, share(n-stale, groups+1, groups), Root, rng)
	return Workload{scene, Moves{movers, groups}}
}

// Scatter moves a fraction of the scene's nodes, and at least one, in random
// order: leaves drawn afresh each frame, and inner nodes once those run out.
func (s Scene) Scatter(fraction float64) Moves {
	rng := rand.New(rand.NewPCG(2025, uint64(s.Len())))
	leaves, inner := s.Split()
	moves := Moves{perFrame: count(s.Len(), fraction)}
	for len(moves.draws) < max(minDraws, 2*s.Len()) {
		if moves.perFrame <= len(leaves) {
			shuffle(leaves, rng)
			moves.draws = append(moves.draws, leaves[:len(leaves)-len(leaves)%moves.perFrame]...)
			continue
		}
		start := len(moves.draws)
		shuffle(inner, rng)
		moves.draws = append(append(moves.draws, leaves...), inner[:moves.perFrame-len(leaves)]...)
		shuffle(moves.draws[start:], rng)
	}
	return moves
}

// TopsInTurn moves one child of the root in each frame.
func (s Scene) TopsInTurn() Moves {
	moves := Moves{perFrame: 1}
	for i, parent := range s.Parents {
		if parent == Root {
			moves.draws = append(moves.draws, int32(i))
		}
	}
	return moves
}

func shuffle(nodes []int32, rng *rand.Rand) {
	rng.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
}

// count returns a fraction of n, between 1 and n.
func count(n int, fraction float64) int {
	return max(1, min(n, int(math.Round(float64(n)*fraction))))
}

// share returns the size of the i-th of nearly equal parts of total.
func share(total, parts, i int) int {
	if i < total%parts {
		return total/parts + 1
	}
	return total / parts
}
