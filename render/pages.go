package render

import (
	"unsafe"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

const nodesInPage = 64

// paged holds a value for some nodes by ID, in pages that are made when they are needed. The
// values seldom change, so snapshots copy only the pages that have.
type paged[T any] struct {
	pages    []*page[T]
	versions uint64
}

type page[T any] struct {
	// version is the same for pages that hold the same, and 0 since the last edit.
	version uint64
	entries [nodesInPage]entry[T]
}

// entry counts only for its node, so a removal need not clear it.
type entry[T any] struct {
	node  scenegraph.Node
	value T
}

// pageOrNil returns nil for a page that was never needed.
func (t *paged[T]) pageOrNil(index int) *page[T] {
	if uint(index) < uint(len(t.pages)) {
		return t.pages[index]
	}
	return nil
}

// find returns a value that must not be changed, or otherwise if n was given none.
func (t *paged[T]) find(n scenegraph.Node, otherwise *T) *T {
	id := uint(idOf(n))
	if index := id / nodesInPage; index < uint(len(t.pages)) && t.pages[index] != nil {
		if own := &t.pages[index].entries[id%nodesInPage]; own.node == n {
			return &own.value
		}
	}
	return otherwise
}

func (t *paged[T]) page(index int) *page[T] {
	t.pages = grow.AtLeast(t.pages, index+1)
	if t.pages[index] == nil {
		t.pages[index] = new(page[T])
	}
	return t.pages[index]
}

// change returns n's value, for the caller to change. It starts as initial.
func (t *paged[T]) change(n scenegraph.Node, initial *T) *T {
	page := t.page(int(idOf(n) / nodesInPage))
	page.version = 0
	own := &page.entries[idOf(n)%nodesInPage]
	if own.node != n {
		own.node, own.value = n, *initial
	}
	return &own.value
}

// copyTo gives other the same values, and calls differs with each ID for which that changes anything.
func (t *paged[T]) copyTo(other *paged[T], differs func(slot.ID)) {
	for index := range max(len(t.pages), len(other.pages)) {
		from, to := t.pageOrNil(index), other.pageOrNil(index)
		if from == to || from != nil && to != nil && from.version != 0 && from.version == to.version {
			continue
		}
		var blank entry[T]
		to = other.page(index)
		for i := 0; differs != nil && i < nodesInPage; i++ {
			own := &blank
			if from != nil {
				own = &from.entries[i]
			}
			if own.bytes() != to.entries[i].bytes() {
				differs(slot.ID(index*nodesInPage + i))
			}
		}
		if from == nil {
			*to = page[T]{}
		} else {
			*to = *from
		}
	}
}

// bytes tells NaN from NaN, and 0 from −0, as == does not.
func (e *entry[T]) bytes() string {
	return unsafe.String((*byte)(unsafe.Pointer(e)), unsafe.Sizeof(*e))
}

// number gives a version to each page that has none.
func (t *paged[T]) number() {
	for _, page := range t.pages {
		if page != nil && page.version == 0 {
			t.versions++
			page.version = t.versions
		}
	}
}

// compact drops the values of dead nodes, and the pages that hold no others.
func (t *paged[T]) compact(alive func(scenegraph.Node) bool) {
	used := 0
	for index, page := range t.pages {
		t.pages[index] = nil
		for i := 0; page != nil && i < nodesInPage; i++ {
			if own := &page.entries[i]; alive(own.node) {
				t.pages[index], used = page, index+1
			} else if own.node != (scenegraph.Node{}) {
				*own, page.version = entry[T]{}, 0
			}
		}
	}
	t.pages = grow.Exactly(t.pages, used)
}

// styles holds the nodes' own styles.
type styles struct{ paged[Style] }

// of returns a style that must not be changed: defaultStyle itself if n was given none.
func (t *styles) of(n scenegraph.Node) *Style { return t.find(n, &defaultStyle) }

// edit returns n's style, for the caller to change.
func (t *styles) edit(n scenegraph.Node) *Style { return t.change(n, &defaultStyle) }
