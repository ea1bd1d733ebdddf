package render

import (
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/slot"
)

const sparsePage = 256

// sparse holds a value for every ID, and can give back the pages of those that are not in use.
type sparse[T any] struct {
	pages []*[sparsePage]T
	blank *[sparsePage]T // stands in for the pages that were given back
}

// at returns an ID's value. It may be changed only once edit has been called for that node.
func (t *sparse[T]) at(id slot.ID) *T { return &t.pages[uint32(id)/sparsePage][uint32(id)%sparsePage] }

func (t *sparse[T]) edit(id slot.ID) *T {
	if page := &t.pages[uint32(id)/sparsePage]; *page == t.blank {
		*page = new([sparsePage]T)
	}
	return t.at(id)
}

func (t *sparse[T]) resize(ids int) {
	t.pages = grow.Exactly(t.pages, (ids+sparsePage-1)/sparsePage)
	for i := len(t.pages) - 1; i >= 0 && t.pages[i] == nil; i-- {
		t.pages[i] = new([sparsePage]T)
	}
}

// compact gives back the pages that have no ID in use.
func (t *sparse[T]) compact(ids int, used func(slot.ID) bool) {
	for i := range t.pages {
		id, end := i*sparsePage, min(ids, (i+1)*sparsePage)
		for id < end && !used(slot.ID(id)) {
			id++
		}
		if id < end {
			continue
		}
		if t.blank == nil {
			t.blank = new([sparsePage]T)
		}
		t.pages[i] = t.blank
	}
}
