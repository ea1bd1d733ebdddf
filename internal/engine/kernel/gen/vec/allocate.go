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
		cost := l.cost / float64(l.end-l.start+1)
		if v.slowToFetch {
			cost *= 4
		}
		if !v.brief && cost < least {
			victim, least = v, cost
		}
	}
	if victim == nil {
		panic(current.name + ": one instruction needs more registers than there are")
	}
	return victim
}

// spill stores a value after each write, unless it can be fetched anew, and loads it once for each
// stretch of code without a label. If that copy is spilled in its turn, it is loaded for each read.
func (r *routine) spill(v *value) {
	var home address
	fetch, isCopy := v.fetch, v.isCopy
	if fetch == nil {
		home = address{base: r.frame, offset: r.reserve(4 * Lanes)}
		fetch = func() *value { return r.target.reload(v.class, home) }
	}
	var code []*instruction
	var loaded *value
	for i, in := range r.code {
		in.eachOperand(func(of *instruction, at int) {
			if of.operands[at].value != v {
				return
			}
			if loaded == nil {
				load := r.aside(in, func() { loaded = fetch() })[0]
				loaded.fetch, loaded.isCopy, loaded.brief = fetch, true, isCopy || !readAgain(v, r.code[i:])
				if loaded.brief && r.target.inlines(of, at, load) {
					of.operands[at], loaded = operand{inlined: load}, nil
					return
				}
				code = append(code, load)
			}
			of.operands[at].value = loaded
		})
		if isCopy || in.endsCopiesOf(v) || loaded != nil && loaded.brief {
			loaded = nil
		}
		switch {
		case in.result != v:
			code = append(code, in)
		case v.fetch == nil:
			in.result = &value{class: v.class, brief: true}
			code = append(append(code, in), r.aside(in, func() { r.target.spill(in.result, home) })...)
			// An instruction that follows at once need not wait for the store.
			loaded = in.result
		}
	}
	r.code = code
}

func (in *instruction) endsCopiesOf(v *value) bool { return in.effect >= control || in.result == v }

// readAgain reports whether a copy that is loaded for the first instruction could serve a later one.
func readAgain(v *value, code []*instruction) bool {
	for i := 1; i < len(code) && !code[i-1].endsCopiesOf(v); i++ {
		if code[i].uses(v) {
			return true
		}
	}
	return false
}
