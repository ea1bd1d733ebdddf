package vec

import "slices"

// Value is what a variable can hold.
type Value[T any] interface {
	Int | Vec | Ptr
	registers() registers
	in(r registers) T
}

func (a Int) registers() registers { return registers{a.held()} }
func (Int) in(r registers) Int     { return Int{v: r[0]} }
func (a Vec) registers() registers { return a.held() }
func (Vec) in(r registers) Vec     { return Vec{r: r} }
func (p Ptr) registers() registers { return p.Address().registers() }
func (p Ptr) in(r registers) Ptr   { return Ptr{address{base: r[0]}, p.to} }

// Var is a variable of the routine. Only a Var carries something out of a block, or into the next
// round of a loop.
type Var[T Value[T]] struct {
	like T
	r    registers
}

// NewVar returns a variable with its first value.
func NewVar[T Value[T]](first T) Var[T] {
	v, from := Var[T]{like: first}, first.registers()
	for i, source := range from {
		if source != nil {
			v.r[i] = &value{class: source.class, variable: true}
			assign(v.r[i], source, writes)
		}
	}
	return v
}

// Get returns the value that the variable has now.
func (v Var[T]) Get() T {
	var copied registers
	for i, source := range v.r {
		if source != nil {
			copied[i] = &value{class: source.class}
			assign(copied[i], source, pure)
		}
	}
	return v.like.in(copied)
}

// Set gives the variable another value.
func (v Var[T]) Set(to T) {
	for i, source := range to.registers() {
		if source != nil {
			assign(v.r[i], source, writes)
		}
	}
}

func assign(to, from *value, e effect) {
	t := current.target
	do(instruction{result: to, effect: e, isMove: true, text: func(r string, o []string) string {
		if r == o[0] {
			return ""
		}
		return t.move(r, o[0], from.class)
	}}, from)
}

// Label is the end of a block, or the start of a loop.
type Label struct{ number int }

// Jump goes there from inside.
func (l Label) Jump() { current.target.jump(l.number, nil) }

// JumpIf goes there if c holds.
func (l Label) JumpIf(c Cond) { current.target.jump(l.number, &c) }

// depth returns the number of blocks and loops that lie between here and a label's.
func (r *routine) depth(label int) int { return len(r.open) - 1 - slices.Index(r.open, label) }

func enclose(loop bool, weight float64, body func(Label)) {
	r, opens, closes := current, control, control
	if loop {
		opens, closes = opensLoop, closesLoop
	}
	r.labels++
	label := r.labels
	do(instruction{effect: opens, text: fixed(r.target.begin(label, loop))})
	r.open, r.weight = append(r.open, label), r.weight*weight
	body(Label{label})
	r.open, r.weight = r.open[:len(r.open)-1], r.weight/weight
	do(instruction{effect: closes, text: fixed(r.target.end(label, loop))})
}

// Block runs a body that may jump to its end.
func Block(body func(end Label)) { enclose(false, 1, body) }

// Loop runs a body that may jump back to its start. One that does not, ends.
func Loop(body func(again Label)) {
	r, outer := current, current.loop
	enclose(true, 4, func(again Label) {
		r.loop = loopFrom(r.code[len(r.code)-1])
		body(again)
	})
	r.loop = outer
}

// If runs a body if c holds.
func If(c Cond, body func()) {
	Block(func(end Label) {
		end.JumpIf(c.Not())
		body()
	})
}

// IfElse runs one of two bodies.
func IfElse(c Cond, yes, no func()) {
	Block(func(end Label) {
		If(c, func() {
			yes()
			end.Jump()
		})
		no()
	})
}

// Rarely is If for a body that seldom runs. That lies out of the way, and gets the registers last.
func Rarely(c Cond, body func()) {
	r := current
	enclose(false, 1.0/32, func(end Label) {
		if r.cold || r.target.structured() {
			end.JumpIf(c.Not())
			body()
			return
		}
		Block(func(start Label) {
			start.JumpIf(c)
			r.cold = true
		})
		body()
		end.Jump()
		r.cold = false
	})
}

// While runs a body for as long as a condition holds.
func While(c func() Cond, body func()) {
	If(c(), func() {
		Loop(func(again Label) {
			body()
			again.JumpIf(c())
		})
	})
}

// For runs a body for start, start + step and so on, below end.
func For(start, end Int, step int, body func(i Int)) {
	i := NewVar(start)
	While(func() Cond { return i.Get().Less(end) }, func() {
		body(i.Get())
		i.Set(i.Get().Add(Const(step)))
	})
}

// Each runs a body for so many values, from the first on.
func Each(first Ptr, count Int, body func(element Ptr)) {
	at, end := NewVar(first), first.Add(count).Address()
	While(func() Cond { return at.Get().Address().Below(end) }, func() {
		body(at.Get())
		at.Set(at.Get().Add(Const(1)))
	})
}

// EachBit runs a body for the number of each bit that is set, from the lowest on.
func EachBit(bits Int, body func(bit Int)) {
	left := NewVar(bits)
	While(func() Cond { return left.Get().NotZero() }, func() {
		body(left.Get().TrailingZeros())
		left.Set(left.Get().WithoutLowest())
	})
}
