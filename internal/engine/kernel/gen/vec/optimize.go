package vec

import "slices"

// life is the instructions from the first that writes a value to the last that needs it.
type life struct {
	start, end int
	reads      int
	cost       float64 // of keeping it in memory
}

func (r *routine) lives() map[*value]*life {
	lives := map[*value]*life{}
	var loops []int
	for i, in := range r.code {
		in.eachOperand(func(of *instruction, operand int) {
			if v := of.operands[operand].value; v != r.frame {
				l := lives[v]
				l.end, l.reads, l.cost = i, l.reads+1, l.cost+in.weight
			}
		})
		if in.result != nil {
			if lives[in.result] == nil {
				lives[in.result] = &life{start: i}
			}
			l := lives[in.result]
			l.end, l.cost = i, l.cost+2*in.weight
		}
		switch in.effect {
		case opensLoop:
			loops = append(loops, i)
		case closesLoop:
			// What a loop takes from before it, its next round needs too.
			top := loops[len(loops)-1]
			loops = loops[:len(loops)-1]
			for _, l := range lives {
				if l.start < top && l.end > top {
					l.end = i
				}
			}
		default:
		}
	}
	return lives
}

func (r *routine) optimize() {
	r.dropUnused()
	r.readVariablesInPlace()
	r.writeVariablesInPlace()
	r.inline()
}

func (r *routine) dropUnused() {
	for before := -1; len(r.code) != before; {
		lives := r.lives()
		before = len(r.code)
		r.code = slices.DeleteFunc(r.code, func(in *instruction) bool { return in.result != nil && lives[in.result].reads == 0 })
	}
}

// readVariablesInPlace drops the copy of a variable that does not change while the copy lives.
func (r *routine) readVariablesInPlace() {
	lives, dropped := r.lives(), map[*instruction]bool{}
	for i, in := range r.code {
		if !in.isMove || in.result.variable {
			continue
		}
		source, end := in.operands[0].value, lives[in.result].end
		if slices.ContainsFunc(r.code[i:end], func(later *instruction) bool { return later.result == source }) {
			continue
		}
		for _, later := range r.code[i+1 : end+1] {
			later.eachOperand(func(of *instruction, operand int) {
				if of.operands[operand].value == in.result {
					of.operands[operand].value = source
				}
			})
		}
		dropped[in] = true
	}
	r.code = slices.DeleteFunc(r.code, func(in *instruction) bool { return dropped[in] })
}

// writeVariablesInPlace lets an instruction write the variable that its result is only copied to.
func (r *routine) writeVariablesInPlace() {
	lives, dropped := r.lives(), map[*instruction]bool{}
	for i, in := range r.code {
		if !in.isMove || in.operands[0].value.variable || in.operands[0].value == r.frame {
			continue
		}
		l, variable := lives[in.operands[0].value], in.result
		producer := r.code[l.start]
		overwritesOperand := producer.tied && slices.Contains(producer.operands[1:], operand{value: variable})
		if l.reads > 1 || overwritesOperand || slices.ContainsFunc(r.code[l.start+1:i], func(between *instruction) bool {
			return between.effect >= control || between.result == variable || between.uses(variable)
		}) {
			continue
		}
		producer.result, producer.effect, dropped[in] = variable, writes, true
	}
	r.code = slices.DeleteFunc(r.code, func(in *instruction) bool { return dropped[in] })
}

// inline moves each instruction whose result is read once into its reader, where the target can.
func (r *routine) inline() {
	lives, dropped := r.lives(), map[*instruction]bool{}
	for i, in := range r.code {
		for at, o := range slices.Backward(in.operands) {
			l := lives[o.value]
			if l == nil || l.reads > 1 || o.value.variable || !r.target.inlines(in, at, r.code[l.start]) {
				continue
			}
			producer := r.code[l.start]
			if in.tied && producer.uses(in.result) || slices.ContainsFunc(r.code[l.start+1:i], producer.dependsOn) {
				continue
			}
			in.operands[at], dropped[producer] = operand{inlined: producer}, true
			if in.effect == pure {
				in.effect = producer.effect
			}
		}
	}
	r.code = slices.DeleteFunc(r.code, func(in *instruction) bool { return dropped[in] })
}

// dependsOn reports whether an instruction cannot be moved to after a later one.
func (in *instruction) dependsOn(later *instruction) bool {
	if later.effect == writes {
		return later.result == nil && in.effect == reads || in.uses(later.result)
	}
	return later.effect >= control
}
