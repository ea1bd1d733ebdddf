package spatial

import (
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// Pair is two bodies that meet. A comes before B in tree order.
type Pair struct{ A, B scenegraph.Node }

// pairFinder keeps the candidates, in the order of the answer: the pairs whose filters agree, and
// that could touch with neither body filed anew. Only a body that was filed anew has its candidates
// looked up again, and only one that moved has them tested again.
type pairFinder struct {
	candidates []candidate
	news       []news  // by row
	refiled    []int32 // the bodies with that news
	moved      []int32 // the bodies with any
}

type candidate struct {
	Pair
	a, b     int32 // their rows
	overlap  Overlap
	touching bool
}

// news is what has happened to a body since the last answer.
type news uint8

const (
	moved   news = 1 << iota
	refiled      // or withdrawn
)

func (p *pairFinder) noteMoved(i int32) {
	if p.news[i] == 0 {
		p.news[i], p.moved = moved, append(p.moved, i)
	}
}

func (p *pairFinder) noteRefiled(i int32) {
	p.noteMoved(i)
	if p.news[i] == moved {
		p.news[i], p.refiled = moved|refiled, append(p.refiled, i)
	}
}

func (p *pairFinder) clearNews() {
	for _, i := range p.moved {
		p.news[i] = 0
	}
	p.moved, p.refiled = p.moved[:0], p.refiled[:0]
}

func (p *pairFinder) forget() {
	p.clearNews()
	p.candidates = p.candidates[:0]
}

// Pairs returns every two bodies that overlap and whose filters agree, as a
// double loop in tree order finds them: by A, then by B. The slice is valid until the
// next Pairs or [Index.Contacts], whatever you edit or ask meanwhile. Do not change it.
func (x *Index) Pairs() []Pair {
	x.updateCandidates("Pairs")
	if !x.answered {
		candidates := x.pairs.candidates
		pairs, count := grow.Scratch(x.answer, len(candidates)), 0
		for i := range candidates {
			pairs[count] = candidates[i].Pair
			count += bit(candidates[i].touching)
		}
		x.answer, x.answered = pairs[:count], true
	}
	return x.answer
}

func (x *Index) updateCandidates(call string) {
	x.catchUp(call)
	unswept := !x.strips.swept && x.strips.count > 0
	if len(x.pairs.moved) == 0 && !unswept {
		return
	}
	x.review()
	x.keys = x.keys[:0]
	if unswept {
		x.keys = x.sweepStrips(x.keys)
	}
	x.keys = x.appendCandidatesOfRefiled(x.keys)
	x.mergeCandidates(slices.Compact(x.sorter.Sort(x.keys)))
	x.pairs.clearNews()
	x.answered = false
}

// review drops the candidates of the refiled bodies, and tests those of the moved.
func (x *Index) review() {
	candidates, news, count, start := x.pairs.candidates, x.pairs.news, 0, 0
	for i := range candidates {
		c := &candidates[i]
		if either := news[c.a] | news[c.b]; either == moved {
			c.overlap, c.touching = x.contact(c.a, c.b)
		} else if either != 0 {
			count, start = count+copy(candidates[count:], candidates[start:i]), i+1
		}
	}
	x.pairs.candidates = candidates[:count+copy(candidates[count:], candidates[start:])]
}

// key sorts the pairs of live nodes as the answer has them, whichever of the two is A.
func (x *Index) key(p Pair) uint64 {
	return keyOf(slot.Slot(x.rank(p.A)), slot.Slot(x.rank(p.B)))
}

func keyOf(a, b slot.Slot) uint64 {
	// With min and max, the compiler might branch.
	swap := (a ^ b) & ((b - a) >> 31)
	return uint64(uint32(a^swap))<<32 | uint64(uint32(b^swap))
}

func (x *Index) appendCandidatesOfRefiled(keys []uint64) []uint64 {
	for _, i := range x.pairs.refiled {
		it := &x.grid.items[i]
		if !x.grid.holds[i] || it.filter.Layer == 0 {
			continue
		}
		own := x.columns.Slots[x.sources[i].ID]
		for _, j := range x.search(&it.loose, it.filter) {
			// Two refiled bodies find each other, and the first of them counts.
			other := &x.sources[j]
			keep := (bit(j > i) | bit(x.pairs.news[j]&refiled == 0)) & bit(Layers(other.Mask)&it.filter.Layer != 0)
			keys = append(keys, keyOf(own, x.columns.Slots[other.ID]))
			keys = keys[:len(keys)-1+keep]
		}
	}
	return keys
}

// mergeCandidates merges sorted keys into the candidates, in place and from the end.
func (x *Index) mergeCandidates(keys []uint64) {
	p := &x.pairs
	end := len(p.candidates)
	all := grow.Scratch(p.candidates, end+len(keys))
	if cap(all) != cap(p.candidates) {
		copy(all, p.candidates)
	}
	for i := len(keys) - 1; i >= 0; i-- {
		key := keys[i]
		if end > 0 {
			start := x.countBefore(all[:end], key, end/(i+1))
			copy(all[start+i+1:], all[start:end])
			end = start
		}
		c := &all[end+i]
		c.A, c.B = x.nodeAt(uint32(key>>32)), x.nodeAt(uint32(key))
		c.a, c.b = x.rows[c.A.Index()]-1, x.rows[c.B.Index()]-1
		c.overlap, c.touching = x.contact(c.a, c.b)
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
