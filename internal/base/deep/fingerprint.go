package deep

import (
	"encoding/binary"
	"hash/crc32"
	"reflect"
	"unsafe"
)

// Fingerprint returns a checksum of the bytes of some values, their pointers and local fields among
// them. It is several times faster than a hash, and means nothing to another process.
func Fingerprint[T any](values []T) uint64 {
	return mixBytes(uint64(len(values)), unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), uintptr(len(values))*unsafe.Sizeof(values[0])))
}

// FingerprintWhole is [Fingerprint] for all that a copy of the value would hold. Its slices and
// maps count by what is in them, and not by where they lie.
func FingerprintWhole[T any](p *Plan, value *T) uint64 {
	return p.fingerprint(0, unsafe.Pointer(value), 0)
}

func mixBytes(h uint64, bytes []byte) uint64 {
	const worthACall = 128
	if len(bytes) >= worthACall {
		return Mix(h, uint64(crc32.ChecksumIEEE(bytes)))
	}
	for ; len(bytes) >= 8; bytes = bytes[8:] {
		h = Mix(h, binary.NativeEndian.Uint64(bytes))
	}
	var rest uint64
	for _, b := range bytes {
		rest = rest<<8 | uint64(b)
	}
	return Mix(h, rest)
}

func (p *Plan) fingerprint(h uint64, value unsafe.Pointer, depth int) uint64 {
	bytes, done := p.bytesOf(value, 1), uintptr(0)
	for i := range p.parts {
		f := &p.parts[i]
		h = Mix(mixBytes(h, bytes[done:f.offset]), f.plan.fingerprintPart(unsafe.Add(value, f.offset), depth+1))
		done = f.offset + f.size
	}
	return mixBytes(h, bytes[done:])
}

func (p *Plan) fingerprintPart(at unsafe.Pointer, depth int) uint64 {
	p.checkDepth(depth)
	first := *(*unsafe.Pointer)(at)
	if first == nil {
		return 0
	}
	switch p.typ.Kind() {
	case reflect.Slice:
		count := (*sliceHeader)(at).len
		h := Mix(0, uint64(count)+1)
		if !p.elem.HasParts() {
			return mixBytes(h, p.elem.bytesOf(first, count))
		}
		for i := range count {
			h = p.elem.fingerprint(h, p.elem.element(first, i), depth)
		}
		return h
	case reflect.Map:
		h, c := uint64(1), p.readMap(first)
		for c.next() {
			h += p.elem.fingerprint(p.key.fingerprint(1, c.keyAt, depth), c.valueAt, depth)
		}
		c.close()
		return h
	default:
		// The first word of an interface stands for its type.
		plan, value := p.dynamic(at)
		return plan.fingerprint(Mix(0, uint64(uintptr(first))), value, depth)
	}
}
