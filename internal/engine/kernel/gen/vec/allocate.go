package vec

import (
	"math"
	"slices"
)

// allocate gives each value a register for all its life. Where they run out, it moves the value
// that is used least for the time that it lives to the stack, and starts again.
func (r *routine) allocate() {
	for victim := r.scan(); victim != nil; victim = r.scan() {
		r.spill(victim)
	}
}

func (r *routine) scan() (victim *value) {
	lives := r.lives()
	holders := [2][]*value{make([]*value, r.target.registers(scalar)), make([]*value, r.target.registers(vector))}
	for i, in := range r.code {
		v := in.result
		if v == nil || lives[v].start != i {
			continue
		}
		held := holders[v.class]
		isFree := func(holder *value) bool {
			if holder == nil || lives[holder].end < i {
				return true
			}
			return lives[holder].end == i && in.mayOverwrite(holder)
		}
		v.register = slices.IndexFunc(held, isFree)
		if in.tied || in.isMove {
			if same := slices.Index(held, in.operands[0].value); same >= 0 && held[same] != nil && isFree(held[same]) {
				v.register = same
			}
		}
		if v.register < 0 {
			return cheapest(append(slices.Clone(held), v), lives)
		}
		held[v.register] = v
	}
	return nil
}

// mayOverwrite reports whether the result may have the register of an operand that ends here.
func (in *instruction) mayOverwrite(v *value) bool {
	return !in.tied || !(&instruction{operands: in.operands[1:]}).uses(v)
}

func cheapest(values []*value, lives map[*value]*life) (victim *value) {
	least := math.Inf(1)
	for _, v := range values {
		l := lives[v]
		if cost := l.cost / float64(l.end-l.start+1); !v.reloaded && cost < least {
			victim, least = v, cost
		}
	}
	if victim == nil {
		panic(current.name + ": one instruction needs more registers than there are")
	}
	return victim
}

// spill stores a value after each write, and loads it before each read.
func (r *routine) spill(v *value) {
	home := address{base: r.frame, offset: r.reserve(32)}
	var code []*instruction
	for _, in := range r.code {
		var loaded *value
		in.eachOperand(func(of *instruction, i int) {
			if of.operands[i].value != v {
				return
			}
			if loaded == nil {
				load := r.aside(in, func() { loaded = r.target.reload(v.class, home) })[0]
				if r.target.inlines(of, i, load) {
					of.operands[i], loaded = operand{inlined: load}, nil
					return
				}
				loaded.reloaded, code = true, append(code, load)
			}
			of.operands[i].value = loaded
		})
		code = append(code, in)
		if in.result == v {
			in.result = &value{class: v.class, reloaded: true}
			code = append(code, r.aside(in, func() { r.target.spill(in.result, home) })...)
		}
	}
	r.code = code
}
