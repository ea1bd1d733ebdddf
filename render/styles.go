package render

import (
	"unsafe"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

const stylesInPage = 64

// styles holds the nodes' own styles by ID, in pages that are made when they are needed. Styles
// seldom change, so snapshots copy only the pages that have.
type styles struct {
	pages    []*stylePage
	versions uint64
}

type stylePage struct {
	// version is the same for pages that hold the same, and 0 since the last edit.
	version uint64
	entries [stylesInPage]ownStyle
}

// ownStyle counts only for its node, so a removal need not clear it.
type ownStyle struct {
	node scenegraph.Node
	Style
}

// of returns a style that must not be changed: defaultStyle itself if n was given none.
func (t *styles) of(n scenegraph.Node) *Style {
	id := uint(idOf(n))
	if page := id / stylesInPage; page < uint(len(t.pages)) && t.pages[page] != nil {
		if own := &t.pages[page].entries[id%stylesInPage]; own.node == n {
			return &own.Style
		}
	}
	return &defaultStyle
}

func (t *styles) page(index int) *stylePage {
	if t.pages = grow.AtLeast(t.pages, index+1); t.pages[index] == nil {
		t.pages[index] = new(stylePage)
	}
	return t.pages[index]
}

// edit returns n's style, for the caller to change.
func (t *styles) edit(n scenegraph.Node) *Style {
	page := t.page(int(idOf(n) / stylesInPage))
	own := &page.entries[idOf(n)%stylesInPage]
	if page.version = 0; own.node != n {
		*own = ownStyle{n, defaultStyle}
	}
	return &own.Style
}

var blankPage stylePage

func (t *styles) pageOrBlank(index int) *stylePage {
	if index < len(t.pages) && t.pages[index] != nil {
		return t.pages[index]
	}
	return &blankPage
}

// copyTo gives other the same styles, and calls differs with each ID for which that changes anything.
func (t *styles) copyTo(other *styles, differs func(slot.ID)) {
	for index := range max(len(t.pages), len(other.pages)) {
		from, to := t.pageOrBlank(index), other.pageOrBlank(index)
		if from == to || from.version != 0 && from.version == to.version {
			continue
		}
		for i := 0; differs != nil && i < stylesInPage; i++ {
			if from.entries[i].bytes() != to.entries[i].bytes() {
				differs(slot.ID(index*stylesInPage + i))
			}
		}
		*other.page(index) = *from
	}
}

// bytes tells NaN from NaN, and 0 from −0, as == does not.
func (o *ownStyle) bytes() string {
	return unsafe.String((*byte)(unsafe.Pointer(o)), unsafe.Sizeof(*o))
}

// number gives a version to each page that has none.
func (t *styles) number() {
	for _, page := range t.pages {
		if page != nil && page.version == 0 {
			t.versions++
			page.version = t.versions
		}
	}
}

// compact drops the pages in which no style counts.
func (t *styles) compact(alive func(scenegraph.Node) bool) {
	used := 0
	for index, page := range t.pages {
		t.pages[index] = nil
		for i := 0; page != nil && i < stylesInPage; i++ {
			if alive(page.entries[i].node) {
				t.pages[index], used = page, index+1
				break
			}
		}
	}
	t.pages = grow.Exactly(t.pages, used)
}
