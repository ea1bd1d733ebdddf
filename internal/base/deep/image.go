package deep

import "unsafe"

// image holds values of any types one after another, without a Go type for each. Their
// pointers are in it twice: among the bytes, and where the garbage collector sees them.
type image struct {
	bytes    []byte
	pointers []unsafe.Pointer
}

func (m *image) reset() {
	clear(m.pointers)
	m.bytes, m.pointers = m.bytes[:0], m.pointers[:0]
}

// add appends neighbouring values.
func (m *image) add(p *Plan, first unsafe.Pointer, count int) {
	m.bytes = append(m.bytes, p.bytesOf(first, count)...)
	for i := 0; len(p.pointers) > 0 && i < count; i++ {
		for _, offset := range p.pointers {
			m.pointers = append(m.pointers, *(*unsafe.Pointer)(unsafe.Add(p.element(first, i), offset)))
		}
	}
}

// take moves values from the start of the image to the address. It writes nothing if they are
// there already, so that memory which never changes may be read-only.
func (m *image) take(p *Plan, first unsafe.Pointer, count int) {
	target := p.bytesOf(first, count)
	bytes, pointers := m.bytes[:len(target)], m.pointers[:count*len(p.pointers)]
	m.bytes, m.pointers = m.bytes[len(bytes):], m.pointers[len(pointers):]
	if string(target) == string(bytes) {
		return
	}
	// The pointers go first and as pointers, for the garbage collector. The bytes then repeat them.
	for i := 0; len(pointers) > 0; i, pointers = i+1, pointers[len(p.pointers):] {
		for k, offset := range p.pointers {
			*(*unsafe.Pointer)(unsafe.Add(p.element(first, i), offset)) = pointers[k]
		}
	}
	copy(target, bytes)
}
