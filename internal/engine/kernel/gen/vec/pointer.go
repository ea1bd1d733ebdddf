package vec

import (
	"fmt"
	"reflect"
)

// Ptr is the address of a Go value. Vector loads and stores go by the address alone, and need no
// alignment.
type Ptr struct {
	at address
	to reflect.Type
}

// Local returns room on the stack, which holds anything at first, and must hold no pointer that
// the routine does not also get from its caller.
func Local[T any]() Ptr {
	to := reflect.TypeFor[T]()
	return Ptr{address{base: current.frame, offset: current.reserve(int(to.Size()))}, to}
}

// As returns the same address with another type.
func As[T any](p Ptr) Ptr { return Ptr{p.at, reflect.TypeFor[T]()} }

// Unsigned returns the same address as that of an unsigned integer of 1, 2, 4 or 8 bytes.
func (p Ptr) Unsigned(bytes int) Ptr {
	return [...]Ptr{1: As[uint8](p), 2: As[uint16](p), 4: As[uint32](p), 8: As[uint64](p)}[bytes]
}

// Field returns the address of a field of a struct.
func (p Ptr) Field(name string) Ptr {
	field, ok := p.to.FieldByName(name)
	if !ok {
		panic(fmt.Sprintf("%v has no field %s", p.to, name))
	}
	for _, i := range field.Index {
		p = Ptr{p.at.plus(int(p.to.Field(i).Offset)), p.to.Field(i).Type}
	}
	return p
}

// Deref follows a pointer, or a slice to its first element.
func (p Ptr) Deref() Ptr {
	to := reflect.TypeFor[byte]()
	if p.to.Kind() != reflect.UnsafePointer {
		to = p.to.Elem()
	}
	return Ptr{address{base: current.target.loadInt(p.at, 8, false)}, to}
}

// Len loads the length of a slice.
func (p Ptr) Len() Int { return As[int](p.Bytes(8)).Int() }

// Index returns the address of an element of an array or a slice.
func (p Ptr) Index(i Int) Ptr {
	if p.to.Kind() == reflect.Array {
		return Ptr{p.at, p.to.Elem()}.Add(i)
	}
	return p.Deref().Add(i)
}

// At is Index with a constant.
func (p Ptr) At(i int) Ptr { return p.Index(Const(i)) }

// Add returns the address so many values of the same type further on.
func (p Ptr) Add(count Int) Ptr {
	if count.v == nil {
		return p.Bytes(count.n * int(p.to.Size()))
	}
	return Ptr{current.target.indexed(p.at, count.v, int(p.to.Size())), p.to}
}

// Bytes returns the address so many bytes further on.
func (p Ptr) Bytes(count int) Ptr { return Ptr{p.at.plus(count), p.to} }

// Address returns the address as a number.
func (p Ptr) Address() Int {
	if p.at.index == nil && p.at.offset == 0 {
		return Int{v: p.at.base}
	}
	return Int{v: current.target.pin(p.at)}
}

// Held returns the address in one register, for one that is used often.
func (p Ptr) Held() Ptr { return Ptr{address{base: p.Address().v}, p.to} }

// ChoosePtr is [Choose] for addresses.
func ChoosePtr(c Cond, yes, no Ptr) Ptr {
	return Ptr{address{base: Choose(c, yes.Address(), no.Address()).v}, yes.to}
}

// Int loads an integer or a bool, or the bits of anything else of 1, 2, 4 or 8 bytes.
func (p Ptr) Int() Int {
	signed := reflect.Int <= p.to.Kind() && p.to.Kind() <= reflect.Int64
	return Int{v: current.target.loadInt(p.at, int(p.to.Size()), signed)}
}

// SetInt stores the low bits of n.
func (p Ptr) SetInt(n Int) { current.target.storeInt(p.at, int(p.to.Size()), n.held()) }

// SetPtr stores an address in a [Local].
func (p Ptr) SetPtr(to Ptr) { p.SetInt(to.Address()) }

// Prefetch fetches the cache line, if the processor can. The address need not be valid.
func (p Ptr) Prefetch() { current.target.prefetch(p.at) }

// Load loads eight lanes.
func (p Ptr) Load() Vec { return p.LoadRepeated(Lanes) }

// Splat loads one lane into all.
func (p Ptr) Splat() Vec { return p.LoadRepeated(1) }

// LoadRepeated loads 1, 2, 4 or 8 lanes, and repeats them through the vector.
func (p Ptr) LoadRepeated(lanes int) Vec { return Vec{r: current.target.loadRepeated(p.at, lanes)} }

// LoadHalves loads four lanes from each of two places.
func LoadHalves(low, high Ptr) Vec { return Vec{r: current.target.loadHalves(low.at, high.at)} }

// LoadBytes loads [Width] bytes, one to a lane, without signs.
func (p Ptr) LoadBytes() Vec { return Vec{r: current.target.loadBytes(p.at)} }

// Gather loads, for each lane, the 32 bits that lie so many times four bytes further on. It is
// no faster than eight loads.
func (p Ptr) Gather(indices Vec) Vec {
	if p.at.index != nil {
		p = p.Held()
	}
	return Vec{r: current.target.gather(p.at, indices.held())}
}

// Store stores eight lanes.
func (p Ptr) Store(v Vec) { p.StoreLanes(v, 0, Width()) }

// StoreLanes stores 1, 2, 4 or 8 lanes from first on, which is a multiple of their count.
func (p Ptr) StoreLanes(v Vec, first, count int) {
	current.target.storeLanes(p.at, v.held(), first, count, false)
}

// StreamLanes is StoreLanes for 4 or 8 lanes at a multiple of their size, past the caches if the
// processor can. [Fence] must follow before the routine ends.
func (p Ptr) StreamLanes(v Vec, first, count int) {
	current.target.storeLanes(p.at, v.held(), first, count, true)
}

// Fence makes what was streamed visible to other processors.
func Fence() { current.target.fence() }

// StoreBytes stores each lane, which is below 256, as a byte.
func (p Ptr) StoreBytes(v Vec) { current.target.storeBytes(p.at, v.held()) }
