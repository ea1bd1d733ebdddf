// Package deep copies, saves and hashes values of any type, with the slices and maps in them.
// What pointers, functions and channels refer to is never looked at.
//
// A struct's field may have the tag `downhill:"shared"`, which treats its slices and maps as
// pointers, or `downhill:"local"`, which keeps it out of hashes, or both with a comma between.
// A uint64 with the tag `downhill:"version"` promises that the slices after it in its struct hold
// the same whenever it does, which spares a [Freezer] the comparing.
package deep

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

const wordSize = unsafe.Sizeof(uintptr(0))

// Plan is the layout of a type, worked out once.
type Plan struct {
	typ       reflect.Type
	size      uintptr
	key, elem *Plan // of a map; of a map or a slice
	direct    bool  // an interface holds the value itself, and no pointer to it

	pointers []uintptr // the offsets of the words that the garbage collector follows
	parts    []field   // the slices, maps and interfaces that are not shared
	sliced   bool      // one of those is a slice
	hashed   []field

	idle idleCursors
}

// field is a value within another, or several neighbouring numbers.
type field struct {
	offset, size, count uintptr
	kind                reflect.Kind
	plan                *Plan // of a slice, a map or an interface
	tags
}

// tags is what the structs around a field say about it.
type tags struct {
	shared, local, versioned bool
	version                  uintptr // its offset
}

var (
	plans    sync.Map // by reflect.Type; complete ones only
	planning sync.Mutex
	lowHalf  = map[reflect.Type]bool{}
)

// HashLowHalf has only the low 32 bits of a T count in hashes. Call it in an init function.
func HashLowHalf[T ~uint64]() { lowHalf[reflect.TypeFor[T]()] = true }

// For returns the plan of T.
func For[T any]() *Plan { return Of(reflect.TypeFor[T]()) }

// Of returns the plan of a type.
func Of(t reflect.Type) *Plan {
	if p, ok := plans.Load(t); ok {
		return p.(*Plan)
	}
	planning.Lock()
	defer planning.Unlock()
	begun := planner{}
	p := begun.plan(t)
	for t, p := range begun {
		plans.Store(t, p)
	}
	return p
}

// HasParts reports whether a value can hold a slice or a map that is not shared.
func (p *Plan) HasParts() bool { return len(p.parts) > 0 }

// Hashable reports whether anything in a value counts in its hash.
func (p *Plan) Hashable() bool { return len(p.hashed) > 0 }

// planner holds the plans that are being made, since a type may refer to itself.
type planner map[reflect.Type]*Plan

func (begun planner) plan(t reflect.Type) *Plan {
	if p, ok := plans.Load(t); ok {
		return p.(*Plan)
	}
	if p := begun[t]; p != nil {
		return p
	}
	p := &Plan{typ: t, size: t.Size()}
	begun[t] = p
	switch t.Kind() {
	case reflect.Map:
		p.key, p.elem = begun.plan(t.Key()), begun.plan(t.Elem())
	case reflect.Slice:
		p.elem = begun.plan(t.Elem())
	default:
	}
	begun.add(p, t, 0, tags{})
	if p.size == wordSize && len(p.pointers) == 1 {
		p.direct = dataOf(reflect.Zero(t).Interface()) == nil
	}
	return p
}

func (begun planner) add(p *Plan, t reflect.Type, offset uintptr, around tags) {
	f := field{offset: offset, size: t.Size(), count: 1, kind: t.Kind(), tags: around}
	switch f.kind {
	case reflect.Struct:
		for member := range t.Fields() {
			tag := strings.Split(member.Tag.Get("downhill"), ",")
			if slices.Contains(tag, "version") {
				around.versioned, around.version = true, offset+member.Offset
			}
			own := around
			own.shared, own.local = own.shared || slices.Contains(tag, "shared"), own.local || slices.Contains(tag, "local")
			begun.add(p, member.Type, offset+member.Offset, own)
		}
		return
	case reflect.Array:
		for i := range uintptr(t.Len()) {
			begun.add(p, t.Elem(), offset+i*t.Elem().Size(), around)
		}
		return
	case reflect.Pointer, reflect.UnsafePointer, reflect.Func, reflect.Chan:
		p.pointers = append(p.pointers, offset)
		return
	case reflect.Slice, reflect.Map, reflect.Interface:
		p.pointers = append(p.pointers, offset)
		if f.kind == reflect.Interface {
			p.pointers = append(p.pointers, offset+wordSize)
		}
		if f.shared {
			return
		}
		f.plan = begun.plan(t)
		p.parts, p.sliced = append(p.parts, f), p.sliced || f.kind == reflect.Slice
	case reflect.String:
		p.pointers = append(p.pointers, offset)
	default:
		f = asNumbers(f, t)
	}
	if !f.local {
		p.addHashed(f)
	}
}

// typeCache saves looking up the plan of one type again and again.
type typeCache struct {
	typ  reflect.Type
	plan *Plan
}

// target returns where the value in an interface lies or, if that is a pointer, what it points
// to, which may be nil.
func (c *typeCache) target(value *any) (*Plan, unsafe.Pointer) {
	t := reflect.TypeOf(*value)
	if t == nil {
		return nil, nil
	}
	if t != c.typ {
		c.typ, c.plan = t, Of(t)
		if t.Kind() == reflect.Pointer {
			c.plan = Of(t.Elem())
		}
	}
	if c.plan.typ == t {
		return c.plan, c.plan.inInterface(unsafe.Pointer(value))
	}
	return c.plan, dataOf(*value)
}

func dataOf(value any) unsafe.Pointer { return (*[2]unsafe.Pointer)(unsafe.Pointer(&value))[1] }

// inInterface returns where the value lies that the interface at the address holds.
func (p *Plan) inInterface(at unsafe.Pointer) unsafe.Pointer {
	data := unsafe.Add(at, wordSize)
	if p.direct {
		return data
	}
	return *(*unsafe.Pointer)(data)
}

// dynamic returns the value in an interface of this type, or nil.
func (p *Plan) dynamic(at unsafe.Pointer) (*Plan, unsafe.Pointer) {
	held := p.valueAt(at).Elem()
	if !held.IsValid() {
		return nil, nil
	}
	plan := Of(held.Type())
	return plan, plan.inInterface(at)
}

func (p *Plan) valueAt(at unsafe.Pointer) reflect.Value { return reflect.NewAt(p.typ, at).Elem() }

func (p *Plan) element(first unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(first, uintptr(i)*p.size)
}

func (p *Plan) bytesOf(first unsafe.Pointer, count int) []byte {
	return unsafe.Slice((*byte)(first), uintptr(count)*p.size)
}

type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// maxDepth is how deep slices and maps may lie within each other.
const maxDepth = 10_000

func (p *Plan) checkDepth(depth int) {
	if depth > maxDepth {
		panic(fmt.Sprintf("scenegraph: a value of type %v contains itself; give that field the tag `downhill:\"shared\"`", p.typ))
	}
}
