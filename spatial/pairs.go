package spatial

import (
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/scenegraph"
)

// Pair is two bodies that meet. A comes before B in tree order.
type Pair struct{ A, B scenegraph.Node }

// pairFinder keeps the candidates: the pairs whose loose boxes overlap and whose
// filters agree, in the order of the answer. Only a body that was filed anew has
// its candidates looked up again, and only one that moved has them tested again.
type pairFinder struct {
	candidates []candidate
	news       []news  // by body
	refiled    []int32 // the bodies with that news
	moved      []int32 // the bodies with any
}

func (p *pairFinder) copyTo(other *pairFinder) {
	grow.Copy(&other.candidates, p.candidates)
	grow.Copy(&other.news, p.news)
	grow.Copy(&other.refiled, p.refiled)
	grow.Copy(&other.moved, p.moved)
}

type candidate struct {
	Pair
	touching int32 // 0 or 1
}

// news is what has happened to a body since the last answer.
type news uint8

const (
	moved   news = 1 << iota
	refiled      // or taken out of the grid
)

func (p *pairFinder) noteMoved(i int32) {
	if p.news[i] == 0 {
		p.news[i], p.moved = moved, append(p.moved, i)
	}
}

func (p *pairFinder) noteRefiled(i int32) {
	if p.noteMoved(i); p.news[i] == moved {
		p.news[i], p.refiled = moved|refiled, append(p.refiled, i)
	}
}

// Pairs returns every two bodies that overlap and whose filters agree, as a
// double loop in tree order finds them: by A, then by B. The slice is valid until the
// next Pairs or [Index.Contacts], whatever you edit or ask meanwhile. Do not change it.
func (x *Index) Pairs() []Pair {
	x.catchUp("Pairs")
	p := &x.pairs
	if len(p.moved) == 0 && x.answered {
		return x.answer
	}
	x.review()
	x.findCandidates()
	x.mergeCandidates()
	for _, i := range p.moved {
		p.news[i] = 0
	}
	p.moved, p.refiled = p.moved[:0], p.refiled[:0]

	answer, count := grow.Scratch(x.answer, len(p.candidates)), 0
	for i := range p.candidates {
		answer[count] = p.candidates[i].Pair
		count += int(p.candidates[i].touching)
	}
	x.answer, x.answered = answer[:count], true
	return x.answer
}

// review drops the candidates of the refiled bodies, and tests those of the moved.
func (x *Index) review() {
	p, boxes, shapes := &x.pairs, x.boxes, len(x.solids) > 0
	candidates, news, count, start := p.candidates, p.news, 0, 0
	for i := range candidates {
		c := &candidates[i]
		a, b := c.A.Index(), c.B.Index()
		if either := news[a] | news[b]; either == moved {
			if c.touching = int32(overlap(&boxes[a], &boxes[b])); shapes {
				c.touching = x.touching(int32(a), int32(b))
			}
		} else if either != 0 {
			count, start = count+copy(candidates[count:], candidates[start:i]), i+1
		}
	}
	p.candidates = candidates[:count+copy(candidates[count:], candidates[start:])]
}

func (x *Index) key(p Pair) uint64 {
	return uint64(x.ranks[p.A.Index()])<<32 | uint64(x.ranks[p.B.Index()])
}

// findCandidates leaves the candidates of the refiled bodies in keys, sorted.
func (x *Index) findCandidates() {
	p, items := &x.pairs, x.grid.items
	keys, found := x.keys[:0], x.found
	for _, i := range p.refiled {
		if !x.bodies[i].filed || items[i].filter.Layer == 0 {
			continue
		}
		found = x.grid.searchFor(found[:0], &items[i].loose, items[i].filter)
		layer, rank := items[i].filter.Layer, x.ranks[i]
		for _, j := range found {
			// Two refiled bodies find each other, and the first of them counts.
			other := x.ranks[j]
			keep := (bit(other > rank) | bit(p.news[j]&refiled == 0)) & bit(items[j].filter.Mask&layer != 0)
			keys = append(keys, uint64(min(rank, other))<<32|uint64(max(rank, other)))
			keys = keys[:len(keys)-1+keep]
		}
	}
	x.sorter.Sort(keys)
	x.keys, x.found = keys, found
}

// mergeCandidates merges the keys into the candidates, in place and from the end.
func (x *Index) mergeCandidates() {
	p, order := &x.pairs, x.order.Entries
	end := len(p.candidates)
	all := grow.Scratch(p.candidates, end+len(x.keys))
	if cap(all) != cap(p.candidates) {
		copy(all, p.candidates)
	}
	for i, key := range slices.Backward(x.keys) {
		start := x.countBefore(all[:end], key, end/(i+1))
		copy(all[start+i+1:], all[start:end])
		a, b := order[key>>32].Node, order[uint32(key)].Node
		all[start+i], end = candidate{Pair{a, b}, x.touching(int32(a.Index()), int32(b.Index()))}, start
	}
	p.candidates = all
}

// countBefore returns how many candidates precede key. It is quickest when about as
// many as expected follow it.
func (x *Index) countBefore(candidates []candidate, key uint64, expected int) int {
	count := len(candidates)
	for leap := expected / 2; leap > 8; leap /= 4 {
		for count >= leap && x.key(candidates[count-leap].Pair) > key {
			count -= leap
		}
	}
	for count > 0 && x.key(candidates[count-1].Pair) > key {
		count--
	}
	return count
}
