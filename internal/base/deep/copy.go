package deep

import (
	"reflect"
	"unsafe"
)

// Clone returns a copy of a value of the plan's type, with slices and maps of its own.
func Clone[T any](p *Plan, value T) T {
	if !p.HasParts() {
		return value
	}
	clone := new(value)
	p.unshare(unsafe.Pointer(clone), nil, 0)
	return *clone
}

// Copy is [Clone] into the slices and maps of an earlier copy, which nothing else may refer
// to. It overwrites scratch.
func Copy[T any](p *Plan, dst, scratch *T, value T) {
	*scratch = value
	p.unshare(unsafe.Pointer(scratch), unsafe.Pointer(dst), 0)
	*dst = *scratch
}

// CloneTarget is [Clone] for the value in an interface or, if that is a pointer, for what it points to.
func CloneTarget(value any) any {
	original := reflect.ValueOf(value)
	if original.Kind() != reflect.Pointer {
		return Clone(For[any](), value)
	}
	if original.IsNil() {
		return value
	}
	plan := Of(original.Type().Elem())
	return plan.cloneAt(original.UnsafePointer(), 0).Interface()
}

// cloneAt returns a pointer to a new copy.
func (p *Plan) cloneAt(original unsafe.Pointer, depth int) reflect.Value {
	clone := reflect.New(p.typ)
	clone.Elem().Set(p.valueAt(original))
	p.unshare(clone.UnsafePointer(), nil, depth)
	return clone
}

// unshare replaces the parts of a value with copies, in the memory of spare's unless that is nil.
func (p *Plan) unshare(value, spare unsafe.Pointer, depth int) {
	for _, f := range p.parts {
		f.plan.checkDepth(depth)
		at, old := unsafe.Add(value, f.offset), unsafe.Pointer(&noPart)
		if spare != nil {
			old = unsafe.Add(spare, f.offset)
		}
		switch {
		case *(*unsafe.Pointer)(at) == nil:
		case f.kind == reflect.Slice:
			f.plan.unshareSlice((*sliceHeader)(at), *(*sliceHeader)(old), depth+1)
		case f.kind == reflect.Map:
			f.plan.unshareMap((*unsafe.Pointer)(at), *(*unsafe.Pointer)(old), depth+1)
		default:
			if plan, held := f.plan.dynamic(at); plan.HasParts() {
				f.plan.valueAt(at).Set(plan.cloneAt(held, depth+1).Elem())
			}
		}
	}
}

// noPart reads as a nil slice, and as a nil map.
var noPart sliceHeader

func (p *Plan) unshareSlice(s *sliceHeader, into sliceHeader, depth int) {
	if into.data == nil || into.cap < s.len {
		into = p.makeSlice(s.len)
	}
	for i := 0; len(p.elem.pointers) > 0 && i < s.len; i++ {
		for _, offset := range p.elem.pointers {
			*(*unsafe.Pointer)(unsafe.Add(p.elem.element(into.data, i), offset)) = *(*unsafe.Pointer)(unsafe.Add(p.elem.element(s.data, i), offset))
		}
	}
	copy(p.elem.bytesOf(into.data, s.len), p.elem.bytesOf(s.data, s.len))
	s.data, s.cap = into.data, into.cap
	for i := 0; p.elem.HasParts() && i < s.len; i++ {
		p.elem.unshare(p.elem.element(s.data, i), nil, depth)
	}
}

func (p *Plan) makeSlice(count int) sliceHeader {
	return sliceHeader{reflect.MakeSlice(p.typ, count, count).UnsafePointer(), count, count}
}

func (p *Plan) unshareMap(m *unsafe.Pointer, into unsafe.Pointer, depth int) {
	from := p.readMap(*m)
	if into == nil {
		into = reflect.MakeMapWithSize(p.typ, from.entries.Len()).UnsafePointer()
	}
	to := p.readMap(into)
	to.entries.Clear()
	for from.next() {
		p.elem.unshare(from.valueAt, nil, depth)
		to.entries.SetMapIndex(from.key, from.value)
	}
	from.close()
	to.close()
	*m = into
}
