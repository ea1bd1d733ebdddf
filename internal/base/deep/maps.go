package deep

import (
	"reflect"
	"sync"
	"unsafe"
)

// mapCursor reads or writes the entries of a map, without allocating.
type mapCursor struct {
	plan           *Plan
	of             unsafe.Pointer
	entries        reflect.Value // the map in of
	iterator       reflect.MapIter
	key, value     reflect.Value
	keyAt, valueAt unsafe.Pointer
}

// idleCursors holds the cursors of one type of map that are not in use.
type idleCursors struct {
	sync.Mutex
	list []*mapCursor
}

// readMap returns a cursor before the first entry of a map of this type. It must be closed.
func (p *Plan) readMap(of unsafe.Pointer) (c *mapCursor) {
	p.idle.Lock()
	if last := len(p.idle.list) - 1; last >= 0 {
		c, p.idle.list = p.idle.list[last], p.idle.list[:last]
	}
	p.idle.Unlock()
	if c == nil {
		key, value := reflect.New(p.key.typ), reflect.New(p.elem.typ)
		c = &mapCursor{plan: p, key: key.Elem(), value: value.Elem(), keyAt: key.UnsafePointer(), valueAt: value.UnsafePointer()}
		c.entries = p.valueAt(unsafe.Pointer(&c.of))
	}
	c.of = of
	c.iterator.Reset(c.entries)
	return c
}

func (c *mapCursor) next() bool {
	if !c.iterator.Next() {
		return false
	}
	c.key.SetIterKey(&c.iterator)
	c.value.SetIterValue(&c.iterator)
	return true
}

func (c *mapCursor) close() {
	c.of = nil
	c.iterator.Reset(reflect.Value{})
	c.key.SetZero()
	c.value.SetZero()
	idle := &c.plan.idle
	idle.Lock()
	idle.list = append(idle.list, c)
	idle.Unlock()
}
