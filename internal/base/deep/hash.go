package deep

import (
	"encoding/binary"
	"reflect"
	"unsafe"
)

// Mix returns the hash h with one more word in it. Zeros leave a hash of 0 as it is.
func Mix(h, word uint64) uint64 {
	h = (h ^ word) * 0x9e3779b97f4a7c15
	return h ^ h>>32
}

// Hash returns a number for what a value of the plan's type holds, which is the same on every
// architecture, and 0 for the zero value.
func Hash[T any](p *Plan, value *T) uint64 { return p.hash(0, unsafe.Pointer(value), 0) }

// Hasher hashes values whose type is known only at run time. The zero Hasher is ready.
type Hasher struct {
	types typeCache
	value any // lies here so that it needs no memory of its own
}

// Hash is like the function [Hash], for the value or, if that is a pointer, for what it points to.
func (h *Hasher) Hash(value any) (sum uint64) {
	h.value = value
	if plan, at := h.types.target(&h.value); at != nil {
		sum = plan.hash(0, at, 0)
	}
	h.value = nil
	return sum
}

// Fingerprint is to [FingerprintWhole] what [Hasher.Hash] is to [Hash].
func (h *Hasher) Fingerprint(value any) (sum uint64) {
	h.value = value
	if plan, at := h.types.target(&h.value); at != nil {
		sum = plan.fingerprint(0, at, 0)
	}
	h.value = nil
	return sum
}

// asNumbers gives a number the kind by which it is read.
func asNumbers(f field, t reflect.Type) field {
	switch {
	case lowHalf[t]:
		f.offset += 4 * uintptr(binary.NativeEndian.Uint16([]byte{1, 0})>>8)
		f.size = 4
	case f.kind == reflect.Int:
		return f
	case f.kind == reflect.Complex64 || f.kind == reflect.Complex128:
		f.size, f.count = f.size/2, 2
	}
	f.kind = [...]reflect.Kind{1: reflect.Uint8, 2: reflect.Uint16, 4: reflect.Uint32, 8: reflect.Uint64}[f.size]
	return f
}

func (p *Plan) addHashed(f field) {
	if n := len(p.hashed); n > 0 && f.plan == nil {
		if last := &p.hashed[n-1]; last.kind == f.kind && last.offset+last.count*last.size == f.offset {
			last.count += f.count
			return
		}
	}
	p.hashed = append(p.hashed, f)
}

func mixAll[T uint8 | uint16 | uint32 | uint64 | int](h uint64, first unsafe.Pointer, count uintptr) uint64 {
	for _, number := range unsafe.Slice((*T)(first), count) {
		h = Mix(h, uint64(number))
	}
	return h
}

func (p *Plan) hash(h uint64, value unsafe.Pointer, depth int) uint64 {
	for i := range p.hashed {
		f := &p.hashed[i]
		switch at := unsafe.Add(value, f.offset); f.kind {
		case reflect.Uint32:
			h = mixAll[uint32](h, at, f.count)
		case reflect.Uint8:
			h = mixAll[uint8](h, at, f.count)
		case reflect.Int:
			h = mixAll[int](h, at, f.count)
		case reflect.Uint64:
			h = mixAll[uint64](h, at, f.count)
		case reflect.Uint16:
			h = mixAll[uint16](h, at, f.count)
		case reflect.String:
			for _, text := range unsafe.Slice((*string)(at), f.count) {
				h = mixAll[uint8](Mix(h, uint64(len(text))), unsafe.Pointer(unsafe.StringData(text)), uintptr(len(text)))
			}
		default:
			h = Mix(h, f.plan.hashPart(at, depth+1))
		}
	}
	return h
}

func (p *Plan) hashPart(at unsafe.Pointer, depth int) (h uint64) {
	p.checkDepth(depth)
	switch p.typ.Kind() {
	case reflect.Slice:
		s := (*sliceHeader)(at)
		h = Mix(0, uint64(s.len))
		for i := range s.len {
			h = p.elem.hash(h, p.elem.element(s.data, i), depth)
		}
	case reflect.Map:
		c := p.readMap(*(*unsafe.Pointer)(at))
		for c.next() {
			h += p.elem.hash(p.key.hash(1, c.keyAt, depth), c.valueAt, depth)
		}
		c.close()
	default:
		if plan, value := p.dynamic(at); plan != nil && plan.Hashable() {
			h = plan.hash(1, value, depth)
		}
	}
	return h
}
