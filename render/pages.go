package render

import (
	"hash/maphash"
	"unsafe"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

const nodesInPage = 64

// paged holds a value for some nodes by ID, in pages that are made when they are needed. The
// values seldom change, so snapshots copy only the pages that have.
type paged[T any] struct{ pages []*page[T] }

type page[T any] struct {
	// version is a hash of the entries, or 0 since the last edit.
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

// savedPage is a page in a snapshot, with no entries if it was never needed.
type savedPage[T any] struct {
	version uint64 `downhill:"version"`
	entries []entry[T]
}

var pageSeed = maphash.MakeSeed()

// versionOf returns 0 for a page that was never needed.
func (t *paged[T]) versionOf(index int) uint64 {
	page := t.pageOrNil(index)
	if page == nil {
		return 0
	}
	if page.version == 0 {
		page.version = maphash.String(pageSeed, bytesOf(&page.entries)) | 1
	}
	return page.version
}

func (t *paged[T]) snapshot(into *[]savedPage[T]) {
	*into = grow.AtLeast(*into, len(t.pages))
	for index := range *into {
		saved, version := &(*into)[index], t.versionOf(index)
		if version == 0 {
			*saved = savedPage[T]{}
		} else if version != saved.version {
			*saved = savedPage[T]{version, append(saved.entries[:0], t.pages[index].entries[:]...)}
		}
	}
}

// restore calls differs with each ID for which it changes anything.
func (t *paged[T]) restore(from []savedPage[T], differs func(slot.ID)) {
	for index := range max(len(t.pages), len(from)) {
		var saved savedPage[T]
		if index < len(from) {
			saved = from[index]
		}
		if saved.version == t.versionOf(index) {
			continue
		}
		page := t.page(index)
		for i := range page.entries {
			var then entry[T]
			if saved.entries != nil {
				then = saved.entries[i]
			}
			if bytesOf(&then) != bytesOf(&page.entries[i]) {
				differs(slot.ID(index*nodesInPage + i))
			}
			page.entries[i] = then
		}
		page.version = saved.version
	}
}

func (t *paged[T]) checksum(d *scenegraph.Digest) {
	for index := range t.pages {
		if version := t.versionOf(index); version != 0 {
			d.Add(scenegraph.Node{}, version)
		}
	}
}

// bytesOf tells NaN from NaN, and 0 from −0, as == does not.
func bytesOf[T any](value *T) string {
	return unsafe.String((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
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
