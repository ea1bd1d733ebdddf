package vec

import "slices"

// class is a kind of register.
type class uint8

const (
	scalar class = iota
	vector
)

// value is a virtual register.
type value struct {
	class class
	// variable says that it is assigned more than once.
	variable bool
	// fetch emits one instruction that gives the value again, if there is one.
	fetch func() *value
	// slowToFetch says that this instruction costs several loads, so others are spilled first.
	slowToFetch bool
	// isCopy says that it stands in for a spilled value. A brief one serves one instruction.
	isCopy, brief bool
	// register is set by allocation, but from the start for the frame pointer.
	register int
}

// effect says what may be done with an instruction.
type effect uint8

const (
	pure    effect = iota // it may be moved or dropped
	reads                 // so may this, but not past one that writes
	writes                // memory or a variable
	control               // a label or a jump
	opensLoop
	closesLoop
)

// operand is a register, or else an instruction that is written in its place.
type operand struct {
	value   *value
	inlined *instruction
}

// instruction is one step of a routine, which may take several lines.
type instruction struct {
	result   *value
	operands []operand
	effect   effect
	// text gets the names of the registers. The result's is "" if the instruction is inlined.
	text func(result string, operands []string) string

	// tied says that the result starts as a copy of the first operand.
	tied bool
	// isMove and isLoad say that it does no more than copy a whole register, or fill one.
	isMove, isLoad bool
	// fromMemory has a bit for each operand that an x86 instruction can load by itself.
	fromMemory uint8

	weight float64 // how often it runs, roughly
	cold   bool    // it is written after the end of the routine
}

// eachOperand visits the registers that an instruction reads, with those of the inlined ones.
func (in *instruction) eachOperand(visit func(of *instruction, i int)) {
	for i, o := range in.operands {
		if o.inlined != nil {
			o.inlined.eachOperand(visit)
		} else {
			visit(in, i)
		}
	}
}

func (in *instruction) uses(v *value) (used bool) {
	in.eachOperand(func(of *instruction, i int) { used = used || of.operands[i].value == v })
	return used
}

// routine is a function while it is being described.
type routine struct {
	name   string
	target target
	code   []*instruction

	parameters []string
	imports    []string
	results    int
	argBytes   int

	frame      *value // points at the locals, on a cache line
	frameBytes int
	constants  []uint32

	labels int
	open   []int // the labels of the enclosing blocks and loops
	loop   openLoop
	weight float64
	cold   bool
	// lowOnly says that the high halves of vectors are left out.
	lowOnly bool
}

// current is the routine to which all calls add.
var current *routine

// emit appends an instruction that has a result.
func emit(c class, in instruction, operands ...*value) *value {
	in.result = &value{class: c}
	do(in, operands...)
	return in.result
}

// do appends an instruction.
func do(in instruction, operands ...*value) {
	for _, v := range operands {
		in.operands = append(in.operands, operand{value: v})
	}
	in.weight, in.cold = current.weight, current.cold
	current.code = append(current.code, &in)
}

// aside returns the instructions that a call emits, and leaves them out of the routine.
func (r *routine) aside(like *instruction, call func()) []*instruction {
	code, weight, cold := r.code, r.weight, r.cold
	r.code, r.weight, r.cold = nil, like.weight, like.cold
	call()
	code, r.code, r.weight, r.cold = r.code, code, weight, cold
	return code
}

// openLoop is a loop that is being described. Outside all, it is the routine.
type openLoop struct {
	start   *instruction
	hoisted map[[4]uint32]*value
}

func loopFrom(start *instruction) openLoop { return openLoop{start, map[[4]uint32]*value{}} }

// hoist returns a constant that is slow to make. That is done before the innermost loop, or else
// at the routine's start, and only once there.
func (r *routine) hoist(words [4]uint32, build func() *value) *value {
	if r.loop.hoisted[words] == nil {
		fetch := func() *value {
			v := build()
			v.slowToFetch = true
			return v
		}
		made := r.aside(r.loop.start, func() { fetch().fetch = fetch })[0]
		r.code = slices.Insert(r.code, max(0, slices.Index(r.code, r.loop.start)), made)
		r.loop.hoisted[words] = made.result
	}
	return r.loop.hoisted[words]
}

// reserve returns the offset of new room in the frame.
func (r *routine) reserve(bytes int) int {
	const alignment = 32
	at := r.frameBytes
	r.frameBytes += (bytes + alignment - 1) &^ (alignment - 1)
	return at
}

// constant returns the offset of some words among the routine's constants.
func (r *routine) constant(words []uint32) int {
	for at := 0; at+len(words) <= len(r.constants); at += 4 {
		if slices.Equal(r.constants[at:at+len(words)], words) {
			return 4 * at
		}
	}
	r.constants = append(r.constants, words...)
	return 4 * (len(r.constants) - len(words))
}

// fixed returns the text of an instruction without operands.
func fixed(text string) func(string, []string) string {
	return func(string, []string) string { return text }
}
