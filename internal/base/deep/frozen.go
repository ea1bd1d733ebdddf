package deep

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"
)

// Frozen is a copy of a value and its slices that never changes, and shares with the copy
// before it all that was the same. Maps and interfaces are kept as pointers are.
//
// A slice is a tree of pieces, and the value itself is a slice of one.
type Frozen struct {
	count int
	// span is how many elements each of the parts holds, or 0 in a leaf.
	span int
	// image is a leaf's elements, with nil for their slices.
	image
	// parts is the shorter pieces or, in a leaf, the slices of its elements.
	parts []*Frozen
}

const (
	leafBytes = 4096
	fanOut    = 32
)

// Freezer makes [Frozen] copies. The zero Freezer is ready.
type Freezer struct {
	leaf  image
	parts []*Frozen // a stack
}

// Freeze copies a value. The copy before may be nil.
func Freeze[T any](f *Freezer, value *T, before *Frozen) *Frozen {
	return f.freeze(For[T](), unsafe.Pointer(value), 1, before)
}

// noPiece stands for a piece that was not there before.
var noPiece = &Frozen{count: -1}

func (f *Freezer) freeze(p *Plan, first unsafe.Pointer, count int, before *Frozen) *Frozen {
	// Nearly all calls end here.
	if before != nil && !p.sliced && before.count == count && string(before.bytes) == string(p.bytesOf(first, count)) {
		return before
	}
	span := 0
	for holds := max(1, leafBytes/max(1, int(p.size))); holds < count; holds *= fanOut {
		span = holds
	}
	before = cmp.Or(before, noPiece)
	for before.span > span {
		before = before.parts[0]
	}
	var own image
	base := len(f.parts)
	if span == 0 {
		own = f.freezeLeaf(p, first, count, before)
	} else {
		f.freezePieces(p, first, count, span, before)
	}
	parts := f.parts[base:]
	f.parts = f.parts[:base]
	defer clear(parts)
	switch {
	case string(own.bytes) != string(before.bytes):
		own = image{append([]byte(nil), own.bytes...), append([]unsafe.Pointer(nil), own.pointers...)}
	case count == before.count && slices.Equal(parts, before.parts):
		return before
	default:
		own = before.image
	}
	return &Frozen{count, span, own, append([]*Frozen(nil), parts...)}
}

func (f *Frozen) part(i int) *Frozen {
	if f == nil || i >= len(f.parts) {
		return nil
	}
	return f.parts[i]
}

// freezePieces pushes a piece for each span of the elements.
func (f *Freezer) freezePieces(p *Plan, first unsafe.Pointer, count, span int, before *Frozen) {
	for i := 0; i*span < count; i++ {
		var earlier *Frozen
		if before.span == span {
			earlier = before.part(i)
		} else if i == 0 {
			earlier = before
		}
		piece := f.freeze(p, p.element(first, i*span), min(span, count-i*span), earlier)
		f.parts = append(f.parts, piece)
	}
}

// freezeLeaf pushes the elements' slices, and returns the rest, which is valid until the next call.
func (f *Freezer) freezeLeaf(p *Plan, first unsafe.Pointer, count int, before *Frozen) image {
	base, now := len(f.parts), p.bytesOf(first, count)
	p.eachSlice(count, func(offset uintptr, _ int, of *field) {
		part, version := before.part(len(f.parts)-base), offset-of.offset+of.version
		switch s := (*sliceHeader)(unsafe.Add(first, offset)); {
		case s.data == nil:
			part = nil
		case part == nil || !of.versioned || string(now[version:][:8]) != string(before.bytes[version:][:8]):
			part = f.freeze(of.plan.elem, s.data, s.len, part)
		}
		f.parts = append(f.parts, part)
	})
	f.leaf.reset()
	f.leaf.add(p, first, count)
	p.eachSlice(count, func(offset uintptr, pointer int, _ *field) {
		clear(f.leaf.bytes[offset:][:unsafe.Sizeof(sliceHeader{})])
		f.leaf.pointers[pointer] = nil
	})
	return f.leaf
}

// eachSlice visits the slices in neighbouring values: where each lies, and which pointer is its own.
func (p *Plan) eachSlice(count int, visit func(offset uintptr, pointer int, of *field)) {
	for i := 0; p.sliced && i < count; i++ {
		for k := range p.parts {
			if f := &p.parts[k]; f.kind == reflect.Slice {
				pointer, _ := slices.BinarySearch(p.pointers, f.offset)
				visit(uintptr(i)*p.size+f.offset, i*len(p.pointers)+pointer, f)
			}
		}
	}
}

// Thaw makes a value what was frozen. It writes into none of the value's slices, which others
// may share. If those that are not nil are known to equal another copy's, the right ones stay.
func Thaw[T any](value *T, frozen, equal *Frozen) {
	p, old, i := For[T](), new(*value), 0
	leaf := frozen.image
	leaf.take(p, unsafe.Pointer(value), 1)
	p.eachSlice(1, func(offset uintptr, _ int, of *field) {
		s := (*sliceHeader)(unsafe.Add(unsafe.Pointer(value), offset))
		if part, had := frozen.parts[i], (*sliceHeader)(unsafe.Add(unsafe.Pointer(old), offset)); part == equal.part(i) && part != nil && had.data != nil {
			*s = *had
		} else {
			part.thawSlice(of.plan, s)
		}
		i++
	})
}

func (f *Frozen) thawSlice(of *Plan, into *sliceHeader) {
	if f != nil {
		*into = of.makeSlice(f.count)
		f.thaw(of.elem, into.data)
	}
}

func (f *Frozen) thaw(p *Plan, first unsafe.Pointer) {
	if f.span > 0 {
		for i, part := range f.parts {
			part.thaw(p, p.element(first, i*f.span))
		}
		return
	}
	leaf, parts := f.image, f.parts
	leaf.take(p, first, f.count)
	p.eachSlice(f.count, func(offset uintptr, _ int, of *field) {
		parts[0].thawSlice(of.plan, (*sliceHeader)(unsafe.Add(first, offset)))
		parts = parts[1:]
	})
}
