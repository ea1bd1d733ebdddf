package spatial

import (
	"cmp"
	"math"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/broadphase"
)

// sampleOf picks one of count things. Steps of the golden ratio fall in with no pattern in a scene.
func sampleOf(s, count int) int32 { return int32(uint64(uint32(s)*0x9e3779b9) * uint64(count) >> 32) }

// survey is what a sample says of some placed bodies.
type survey struct {
	sizes  [63]float64 // sorted
	gap    float64     // from a body to its nearest neighbour; infinite if there is none
	around affine.Rect
}

// survey takes linear time. There is at least one body.
func (x *Index) survey(rows []int32) (s survey) {
	all := broadphase.Nowhere().Box()
	for k := range s.sizes {
		box := x.outlines[rows[sampleOf(k, len(rows))]].Box()
		s.sizes[k], all = max(extent(box.Min.X, box.Max.X), extent(box.Min.Y, box.Max.Y)), all.Union(box)
	}
	slices.Sort(s.sizes[:])
	var gaps [7]float64
	for k := range gaps {
		gaps[k] = x.gap(rows[sampleOf(k, len(rows))], rows)
	}
	slices.Sort(gaps[:])
	// The sample falls a little short of the edges.
	margin := all.Max.Sub(all.Min).Mul(0.025)
	s.gap, s.around = gaps[len(gaps)/3], affine.Rect{Min: all.Min.Sub(margin), Max: all.Max.Add(margin)}
	return s
}

// gap returns how far a body is from the nearest other that lies elsewhere.
func (x *Index) gap(i int32, rows []int32) float64 {
	from, nearest := x.outlines[i], math.Inf(1)
	for _, j := range rows {
		to := &x.outlines[j]
		dx, dy := float64(to.X-from.X), float64(to.Y-from.Y)
		if square := dx*dx + dy*dy; square < nearest && square > 0 {
			nearest = square
		}
	}
	return math.Sqrt(nearest)
}

// largest returns the largest of some lengths that is neither zero nor huge, or else fallback.
func largest(fallback float64, lengths ...float64) float64 {
	best := 0.0
	for _, length := range lengths {
		if length > best && length > 1e-30 && length < 1e30 {
			best = length
		}
	}
	return cmp.Or(best, fallback)
}

// due reports whether so much has changed that the cell size and the table are
// worth a look. That takes linear time, so it waits for work that took longer.
func (g *grid) due(refiled int) bool {
	return g.work > 512*int64(g.count+8) || refiled > g.count/2+64 || g.count > 2*g.tunedFor || g.count < g.tunedFor/8
}

// retuneGrid files its bodies afresh if the cells or the table no longer suit them. A cell holds a
// typical body with its margin. Where bodies are small and far apart it is larger, so that a search
// meets few empty ones.
func (x *Index) retuneGrid() {
	g := &x.grid
	x.found = g.appendAll(x.found[:0])
	if g.count > 0 {
		s := x.survey(x.found)
		cell := largest(g.cell, 2.5*s.sizes[len(s.sizes)/2], 2.5*s.gap)
		if cell > g.cell*1.5 || cell < g.cell/1.5 || g.count*bucketsPerBox > len(g.heads) {
			g.reset(cell, g.count)
			for _, i := range x.found {
				g.insert(i, g.items[i].loose, g.items[i].filter)
			}
		}
	}
	g.work, g.tunedFor = 0, g.count
}

// chooseLayout suits the strips to the outlines.
func (x *Index) chooseLayout() broadphase.Layout {
	layers, rows := x.commonLayers(), x.found[:0]
	for i, o := range x.outlines {
		if !o.Absent() && x.bodies[i].filter.Layer&^layers == 0 {
			rows = append(rows, int32(i))
		}
	}
	var s survey
	x.found = rows
	if len(rows) > 0 {
		s = x.survey(rows)
	}
	return broadphase.NewLayout(float32(largest(1, s.cheapestSize(), 0.4*s.gap)), uint32(layers), len(rows), s.around)
}

// cheapestSize weighs the bodies that would be too large against the neighbours of the others.
func (s *survey) cheapestSize() (best float64) {
	// Scattered bodies have about this many to a square of their gap.
	const density = 0.15
	least := math.Inf(1)
	for k, size := range s.sizes {
		// The sample may have missed the largest by a little.
		size *= 1.03
		larger := float64(len(s.sizes)-1-k) / float64(len(s.sizes))
		near := 2 * density * (size / s.gap) * (size / s.gap)
		if cost := larger*gridCost + (1-larger)*near*(nearCost+2*testCost); cost <= least {
			best, least = size, cost
		}
	}
	return best
}

// commonLayers leaves out the rarest. Their bodies lie in the grid, so that a search for those alone
// passes over the strips.
func (x *Index) commonLayers() Layers {
	var byCount [len(x.onLayer)]int
	for layer := range byCount {
		byCount[layer] = layer
	}
	slices.SortFunc(byCount[:], func(a, b int) int { return x.onLayer[a] - x.onLayer[b] })
	common, room := AllLayers, x.count()/32
	for _, layer := range byCount {
		room -= x.onLayer[layer]
		if room >= 0 {
			common &^= 1 << layer
		}
	}
	return common
}
