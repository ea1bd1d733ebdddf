package vec

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// wasm is WebAssembly with 128-bit vectors, as far as Go's assembler gives their operands. It
// lacks the shuffle of two vectors, and all loads and stores but those of whole ones.
type wasm struct{}

func newWasm() target { return paired{wasm{}} }

func (wasm) arch() string          { return "wasm" }
func (wasm) constraint() string    { return "!purego && go1.27" }
func (wasm) registers(c class) int { return [...]int{scalar: 15, vector: 16}[c] }

// name returns the instruction that reads a register, as an inlined operand is its instructions.
func (wasm) name(v *value) string { return fmt.Sprintf("Get %c%d", "RV"[v.class], v.register) }

func (wasm) prologue() string {
	if current.frameBytes == 0 {
		return ""
	}
	return fmt.Sprintf("Get SP; I64ExtendI32U; I64Const $%d; I64Add; I64Const $-%d; I64And; Set R15", cacheLine-1, cacheLine)
}

func (wasm) epilogue() string { return "RET" }

func (wasm) inlines(_ *instruction, _ int, producer *instruction) bool { return !producer.isMove }

func (wasm) move(to, from string, _ class) string { return from + "; S" + to[1:] }

// splatThenExtract matches instructions that undo each other, which V8 would run all the same.
var splatThenExtract = regexp.MustCompile(`; (F32x4Splat; F32x4|F64x2Splat; F64x2)ExtractLane \$0, \$\d`)

// op takes the instructions that leave the result on the stack. They read each operand once.
func (x wasm) op(c class, e effect, template string, operands ...*value) *value {
	text := lines("%s", template)
	return emit(c, instruction{effect: e, text: func(result string, operands []string) string {
		instrs := splatThenExtract.ReplaceAllString(text("", operands), "")
		if result == "" {
			return instrs
		}
		return x.move(result, instrs, c)
	}}, operands...)
}

// place returns the instructions that push an address whose base is the first operand, and
// the offset that is left, which cannot be negative.
func (wasm) place(at address) (push string, offset int) {
	if at.offset < 0 {
		return fmt.Sprintf("{0}; I32WrapI64; I32Const $%d; I32Add", at.offset), 0
	}
	return "{0}; I32WrapI64", at.offset
}

// load takes an instruction, and those that follow it.
func (x wasm) load(c class, instr string, at address, then ...string) *value {
	push, offset := x.place(at)
	return x.op(c, reads, strings.Join(append([]string{push, fmt.Sprintf("%s $%d", instr, offset)}, then...), "; "), at.base)
}

// store takes the instructions that push the value, which is operand 1, and the store's name.
func (x wasm) store(instrs string, at address, v *value) {
	push, offset := x.place(at)
	do(instruction{effect: writes, text: lines("%s; %s $%d", push, instrs, offset)}, at.base, v)
}

func (x wasm) reload(c class, from address) *value {
	return x.load(c, [...]string{scalar: "I64Load", vector: "V128Load"}[c], from)
}

// The assembler takes the offset of a vector store, and the number of a lane, from a second operand.
func (x wasm) spill(v *value, to address) {
	x.store([...]string{scalar: "{1}; I64Store", vector: "{1}; V128Store $0,"}[v.class], to, v)
}

func (x wasm) parameter(name string) *value { return x.op(scalar, pure, "I64Load "+name) }

func (wasm) result(name string, v *value) {
	do(instruction{effect: writes, text: lines("Get SP; {0}; I64Store %s", name)}, v)
}

func (x wasm) number(n int) *value { return x.op(scalar, pure, fmt.Sprint("I64Const $", n)) }

func (x wasm) constants() *value { return x.op(scalar, pure, "I64Const $"+current.pool()+"(SB)") }

func (x wasm) integer(op intOp, a *value, b Int) *value {
	return x.op(scalar, pure, "{0}; {1}; I64"+[...]string{"Add", "Sub", "Mul", "And", "Or", "Xor", "Shl", "ShrU", "Const $-1; I64Xor; I64And"}[op], a, b.held())
}

func (x wasm) unaryInt(op intOp, a *value) *value {
	if op == withoutLowest {
		return x.integer(intAnd, x.integer(intSub, a, Const(1)), Int{v: a})
	}
	return x.op(scalar, pure, "{0}; "+map[intOp]string{trailingZeros: "I64Ctz", leadingZeros: "I64Clz", onesCount: "I64Popcnt"}[op], a)
}

var wasmRelations = [...]string{
	"I64Eq", "I64Ne", "I64LtS", "I64GeS", "I64GtS", "I64LeS", "I64LtU", "I64GeU", "I64And; I64Eqz", "I64And; I64Const $0; I64Ne",
}

func (x wasm) choose(c Cond, yes, no *value) *value {
	return x.op(scalar, pure, "{0}; {1}; {2}; {3}; "+wasmRelations[c.relation]+"; Select", yes, no, c.a.held(), c.b.held())
}

func (wasm) structured() bool { return true }

func (wasm) begin(_ int, loop bool) string {
	return map[bool]string{false: "Block", true: "Loop"}[loop]
}
func (wasm) end(int, bool) string { return "End" }

func (wasm) jump(label int, c *Cond) {
	if c == nil {
		do(instruction{effect: control, text: lines("Br $%d", current.depth(label))})
		return
	}
	do(instruction{effect: control, text: lines("{0}; {1}; %s; BrIf $%d", wasmRelations[c.relation], current.depth(label))}, c.a.held(), c.b.held())
}

// indexed adds in 32 bits, since V8 takes an instruction to cut a sum of 64 down to an address.
func (x wasm) indexed(at address, index *value, size int) address {
	at.base = x.op(scalar, pure, fmt.Sprintf("{0}; I32WrapI64; {1}; I32WrapI64; I32Const $%d; I32Mul; I32Add; I64ExtendI32U", size), at.base, index)
	return at
}

func (x wasm) pin(at address) *value { return x.integer(intAdd, at.base, Const(at.offset)) }

func (x wasm) loadInt(at address, bytes int, signed bool) *value {
	if bytes == 8 {
		return x.reload(scalar, at)
	}
	return x.load(scalar, fmt.Sprint("I64Load", 8*bytes, map[bool]string{false: "U", true: "S"}[signed]), at)
}

func (x wasm) storeInt(at address, bytes int, v *value) {
	x.store(strings.TrimSuffix(fmt.Sprint("{1}; I64Store", 8*bytes), "64"), at, v)
}

func (wasm) prefetch(address) {}
func (wasm) fence()           {}

var wasmNames = map[laneOp]string{
	add: "F32x4Add", sub: "F32x4Sub", mul: "F32x4Mul", div: "F32x4Div", sqrt: "F32x4Sqrt", floor: "F32x4Floor",
	minimum: "F32x4Pmin", maximum: "F32x4Pmax", equal: "F32x4Eq", unequal: "F32x4Ne", less: "F32x4Lt", lessOrEqual: "F32x4Le",
	and: "V128And", or: "V128Or", xor: "V128Xor", andNot: "V128Andnot",
	addInt: "I32x4Add", subInt: "I32x4Sub", mulInt: "I32x4Mul", minInt: "I32x4MinS", maxInt: "I32x4MaxS",
	equalInt: "I32x4Eq", greaterInt: "I32x4GtS", toFloat: "F32x4ConvertI32x4S", toInt: "I32x4TruncSatF32x4S",
	shl: "I32x4Shl", shr: "I32x4ShrU", sar: "I32x4ShrS", swizzle: "I8x16Swizzle",
}

// constant4 loads, since V8 takes three instructions to make a constant.
func (x wasm) constant4(words [4]uint32) *value {
	if words == [4]uint32{} {
		return x.literal(words)
	}
	return x.op(vector, pure, fmt.Sprintf("I64Const $%s(SB); I32WrapI64; V128Load $%d", current.pool(), current.constant(words[:])))
}

func (x wasm) literal(w [4]uint32) *value {
	return x.op(vector, pure, fmt.Sprintf("V128Const $0x%08x%08x, $0x%08x%08x", w[1], w[0], w[3], w[2]))
}

// pickBytes takes a literal, for which V8 leaves out the check of the bytes' numbers. V8 13 and
// later build a literal wherever it is written, so it is written before the loop.
func (x wasm) pickBytes(v *value, bytes [4]uint32) *value {
	return x.lanewise4(swizzle, v, current.hoist(bytes, func() *value { return x.literal(bytes) }))
}

func (x wasm) lanewise4(op laneOp, o ...*value) *value {
	switch {
	case len(o) == 1:
		return x.op(vector, pure, "{0}; "+wasmNames[op], o...)
	case op == minimum || op == maximum: // These prefer their first operand.
		return x.op(vector, pure, "{1}; {0}; "+wasmNames[op], o...)
	}
	return x.op(vector, pure, "{0}; {1}; "+wasmNames[op], o...)
}

func (x wasm) shift4(op laneOp, v *value, by int) *value {
	return x.op(vector, pure, fmt.Sprintf("{0}; I32Const $%d; %s", by, wasmNames[op]), v)
}

func (x wasm) selected4(mask, yes, no *value) *value {
	return x.op(vector, pure, "{1}; {2}; {0}; V128Bitselect", mask, yes, no)
}

func (wasm) signs() bool { return false }

func (x wasm) bits(mask registers, lanes int) *value {
	if lanes < Lanes {
		return x.op(scalar, pure, "{0}; I32x4Bitmask; I64ExtendI32U", mask[0])
	}
	return x.op(scalar, pure, "{0}; I32x4Bitmask; {1}; I32x4Bitmask; I32Const $4; I32Shl; I32Or; I64ExtendI32U", mask[0], mask[1])
}

// shuffle4 goes by pairs of numbers where it can, since replacing one takes a single instruction.
func (x wasm) shuffle4(a, b *value, picks [4]int) *value {
	sources := [...]*value{a, b}
	isPair := func(i int) bool { return picks[i]%2 == 0 && picks[i+1] == picks[i]+1 }
	if isPair(0) && isPair(2) {
		return x.shuffleUnits(sources, 2, picks[0]/2, picks[2]/2)
	}
	if picked := x.shuffleUnits(sources, 1, picks[:]...); picked != nil || a == b {
		return picked
	}
	// A pair that stays where it is replaces a half of the other source, once that is in order.
	for kept := range 2 {
		source, other := picks[2*kept]/4, picks[2-2*kept:][:2]
		if isPair(2*kept) && other[0]/4 != source && other[1]/4 != source {
			ordered := x.pickBytes(sources[1-source], bytesOf([4]int{other[0], other[1], other[0], other[1]}, 1-source))
			return x.replace(ordered, 2, kept, sources[source], picks[2*kept]%4/2)
		}
	}
	// If all come from two pairs, those are joined first.
	pairs := []int{picks[0] / 2, picks[1] / 2, picks[2] / 2, picks[3] / 2}
	slices.Sort(pairs)
	pairs = slices.Compact(pairs)
	if len(pairs) != 2 || pairs[0]/2 == pairs[1]/2 {
		return nil
	}
	for i, pick := range picks {
		picks[i] = pick/4*2 + pick%2
	}
	return x.pickBytes(x.shuffleUnits(sources, 2, pairs...), bytesOf(picks, 0))
}

// shuffleUnits takes units of so many lanes. It serves if one is repeated or replaces another, and for any
// pair of each source.
func (x wasm) shuffleUnits(sources [2]*value, lanes int, units ...int) (picked *value) {
	count := len(units)
	splat := func() *value {
		return x.op(vector, pure, extracted(0, lanes, units[0]%count)+"Splat", sources[units[0]/count])
	}
	if slices.Min(units) == slices.Max(units) {
		return splat()
	}
	for source, v := range sources {
		var changed []int
		for i, unit := range units {
			if unit != source*count+i {
				changed = append(changed, i)
			}
		}
		// Extracting the first unit is free.
		if len(changed) == 1 && (picked == nil || units[changed[0]]%count == 0) {
			unit := units[changed[0]]
			picked = x.replace(v, lanes, changed[0], sources[unit/count], unit%count)
		}
	}
	if picked == nil && count == 2 && units[0]/2 != units[1]/2 {
		return x.replace(splat(), lanes, 1, sources[units[1]/2], units[1]%2)
	}
	return picked
}

// replace returns v with a unit of so many lanes replaced by one of another vector.
func (x wasm) replace(v *value, lanes, unit int, from *value, fromUnit int) *value {
	return x.op(vector, pure, fmt.Sprintf("{0}; %sReplaceLane $0, $%d", extracted(1, lanes, fromUnit), unit), v, from)
}

// extracted returns the instructions that push a unit of an operand, and the start of the next one's name.
func extracted(operand, lanes, unit int) string {
	return fmt.Sprintf("{%d}; %sExtractLane $0, $%d; %[2]s", operand, wasmShapes[lanes], unit)
}

func (x wasm) splat4(v *value) *value { return x.op(vector, pure, "{0}; I32WrapI64; I32x4Splat", v) }

func (x wasm) lane4(v *value, lane int) *value {
	return x.op(scalar, pure, fmt.Sprintf("{0}; I32x4ExtractLane $0, $%d; I64ExtendI32U", lane), v)
}

var wasmShapes = [...]string{1: "F32x4", 2: "F64x2"}

func (x wasm) load4(at address, lanes int) *value {
	if lanes == 4 {
		return x.reload(vector, at)
	}
	return x.load(vector, wasmShapes[lanes][:3]+"Load", at, wasmShapes[lanes]+"Splat")
}

func (x wasm) insert4(v *value, lane int, at address) *value {
	push, offset := x.place(at)
	return x.op(vector, reads, fmt.Sprintf("{1}; %s; F32Load $%d; F32x4ReplaceLane $0, $%d", push, offset, lane), at.base, v)
}

func (x wasm) store4(at address, v *value, first, count int) {
	if count == 4 {
		x.spill(v, at)
	} else {
		x.store(fmt.Sprintf("{1}; %sExtractLane $0, $%d; %sStore", wasmShapes[count], first/count, wasmShapes[count][:3]), at, v)
	}
}

func (x wasm) loadBytes(at address) registers {
	wide := x.op(vector, pure, "{0}; I16x8ExtendLowI8x16U", x.load4(at, Width()/4))
	return registers{x.op(vector, pure, "{0}; I32x4ExtendLowI16x8U", wide), x.op(vector, pure, "{0}; I32x4ExtendHighI16x8U", wide)}
}

func (x wasm) storeBytes(at address, v registers) {
	halved := x.op(vector, pure, "{0}; {1}; I16x8NarrowI32x4U", v[0], v[1])
	x.store4(at, x.op(vector, pure, "{0}; {1}; I8x16NarrowI16x8U", halved, halved), 0, 2)
}
