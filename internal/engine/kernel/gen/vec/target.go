package vec

// target is an instruction set. Its methods emit instructions, and return their results.
type target interface {
	machine
	vectors
}

// machine is what a target has besides vector operations.
type machine interface {
	// arch and constraint are for the name and the build constraint of its file.
	arch() string
	constraint() string
	// registers returns how many the allocator may use. The next scalar one is the frame pointer.
	registers(c class) int
	name(v *value) string
	prologue() string
	epilogue() string
	// inlines reports whether an instruction can take another in place of an operand.
	inlines(reader *instruction, operand int, producer *instruction) bool
	move(to string, from string, c class) string
	spill(v *value, to address)
	reload(c class, from address) *value

	parameter(name string) *value
	result(name string, v *value)
	number(n int) *value
	// constants returns the address of the routine's constants.
	constants() *value
	integer(op intOp, a *value, b Int) *value
	unaryInt(op intOp, a *value) *value
	choose(c Cond, yes, no *value) *value
	// indexed returns the address of an element, and pin that of an address in a register.
	indexed(at address, index *value, size int) address
	pin(at address) *value
	loadInt(at address, bytes int, signed bool) *value
	storeInt(at address, bytes int, v *value)
	prefetch(at address)
	fence()

	// structured says that jumps only leave blocks and repeat loops.
	structured() bool
	begin(label int, loop bool) string
	end(label int, loop bool) string
	// jump is unconditional if c is nil.
	jump(label int, c *Cond)
}

// registers is those of one Vec. AVX2 needs only the first.
type registers [2]*value

// vectors is the operations on eight lanes.
type vectors interface {
	constant(words [Lanes]uint32) registers
	lanewise(op laneOp, operands ...registers) registers
	shift(op laneOp, v registers, by int) registers
	// selected and bits take a mask, or if signs says so any vector, of which the top bits count.
	selected(mask, yes, no registers) registers
	bits(mask registers, lanes int) *value
	signs() bool
	shuffle(a, b registers, picks [4]int) registers
	blend(a, b registers, fromB uint8) registers
	halves(a registers, ofA int, b registers, ofB int) registers
	permute(v, lanes registers) registers
	splat(v *value) registers
	lane(v registers, lane int) *value

	// loadRepeated fills a vector with copies of so many lanes.
	loadRepeated(at address, lanes int) registers
	loadHalves(low, high address) registers
	loadBytes(at address) registers
	gather(at address, indices registers) registers
	// storeLanes stores count lanes from first on, which is a multiple of count.
	storeLanes(at address, v registers, first, count int, pastCaches bool)
	storeBytes(at address, v registers)
}

// address is base + index × scale + offset. Only x86 has an index.
type address struct {
	base, index   *value
	scale, offset int
}

func (a address) plus(bytes int) address {
	a.offset += bytes
	return a
}

type intOp uint8

const (
	intAdd intOp = iota
	intSub
	intMul
	intAnd
	intOr
	intXor
	intShl
	intShr
	intAndNot
	trailingZeros
	leadingZeros
	onesCount
	withoutLowest
)

type laneOp uint8

const (
	add laneOp = iota
	sub
	mul
	div
	sqrt
	floor
	minimum
	maximum
	equal
	unequal
	less
	lessOrEqual
	and
	or
	xor
	andNot
	addInt
	subInt
	mulInt
	minInt
	maxInt
	equalInt
	greaterInt
	toFloat
	toInt
	shl
	shr
	sar
	// swizzle picks bytes of 128 bits by number, and gives 0 for a number past them.
	swizzle
)

func (op laneOp) commutes() bool {
	switch op {
	case add, mul, equal, unequal, and, or, xor, addInt, mulInt, minInt, maxInt, equalInt:
		return true
	default:
		return false
	}
}
