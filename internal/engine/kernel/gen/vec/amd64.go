package vec

import (
	"fmt"
	"math/bits"
	"strings"
)

// amd64 is the scalar half of the AVX2 target. It takes BMI1, BMI2, LZCNT and POPCNT for granted.
type amd64 struct{ labelled }

var amd64Names = [...]string{"AX", "CX", "DX", "BX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14", "R15"}

func (amd64) arch() string          { return "amd64" }
func (amd64) constraint() string    { return "!purego" }
func (amd64) registers(c class) int { return [...]int{scalar: len(amd64Names) - 1, vector: 16}[c] }

func (amd64) name(v *value) string {
	if v.class == vector {
		return fmt.Sprint("Y", v.register)
	}
	return amd64Names[v.register]
}

func (amd64) prologue() string {
	if current.frameBytes == 0 {
		return ""
	}
	return fmt.Sprintf("LEAQ %d(SP), R15\nANDQ $-%d, R15", cacheLine-1, cacheLine)
}

func (amd64) epilogue() string { return "VZEROUPPER\nRET" }

func (amd64) inlines(reader *instruction, at int, producer *instruction) bool {
	for _, o := range reader.operands {
		if o.inlined != nil {
			return false
		}
	}
	return producer.isLoad && reader.fromMemory>>at&1 != 0
}

func (amd64) move(to, from string, c class) string {
	return fmt.Sprintf("%s %s, %s", wholeMoves[c], from, to)
}

var wholeMoves = [...]string{scalar: "MOVQ", vector: "VMOVUPS"}

// memory returns the text of an address whose registers are the operands from first on.
func (a address) memory(first int) (text string, operands []*value) {
	text, operands = fmt.Sprintf("%d({%d})", a.offset, first), []*value{a.base}
	if a.index != nil {
		text, operands = fmt.Sprintf("%s({%d}*%d)", text, first+1, a.scale), append(operands, a.index)
	}
	return text, operands
}

// wholeLoad returns a load that another instruction may take over.
func wholeLoad(c class, memory string, e effect) instruction {
	alone, inlined := lines("%s %s, {r}", wholeMoves[c], memory), lines("%s", memory)
	return instruction{effect: e, isLoad: true, text: func(result string, operands []string) string {
		if result == "" {
			return inlined(result, operands)
		}
		return alone(result, operands)
	}}
}

func (amd64) reload(c class, from address) *value {
	memory, operands := from.memory(0)
	return emit(c, wholeLoad(c, memory, reads), operands...)
}

func (x amd64) spill(v *value, to address) { x.store(wholeMoves[v.class]+" {0}", to, v) }

// load and store take the instruction up to the address.
func (amd64) load(c class, instr string, at address) *value {
	memory, operands := at.memory(0)
	return emit(c, instruction{effect: reads, text: halved(lines("%s", strings.Replace(instr, "@", memory, 1)))}, operands...)
}

func (amd64) store(instr string, at address, v *value) {
	memory, operands := at.memory(1)
	do(instruction{effect: writes, text: halved(lines("%s, %s", instr, memory))}, append([]*value{v}, operands...)...)
}

// halved reads x before the name of a vector register as its low half.
func halved(text func(string, []string) string) func(string, []string) string {
	return func(result string, operands []string) string {
		return strings.ReplaceAll(text(result, operands), "xY", "X")
	}
}

func (amd64) parameter(name string) *value {
	return emit(scalar, wholeLoad(scalar, name, pure))
}

func (amd64) result(name string, v *value) {
	do(instruction{effect: writes, text: lines("MOVQ {0}, %s", name)}, v)
}

func (amd64) number(n int) *value { return emit(scalar, instruction{text: lines("MOVQ $%d, {r}", n)}) }

func (amd64) constants() *value {
	return emit(scalar, instruction{text: lines("LEAQ %s(SB), {r}", current.pool())})
}

func (x amd64) integer(op intOp, a *value, b Int) *value {
	name := [...]string{"ADD", "SUB", "IMUL", "AND", "OR", "XOR", "SHL", "SHR", "ANDN"}[op]
	switch {
	case op == intAndNot:
		return emit(scalar, instruction{fromMemory: 0b1, text: lines("ANDNQ {0}, {1}, {r}")}, a, b.held())
	case !b.small() && op == intAdd:
		return x.pin(address{base: a, index: b.held(), scale: 1})
	case !b.small() && op >= intShl:
		return emit(scalar, instruction{text: lines("%sXQ {1}, {0}, {r}", name)}, a, b.held())
	case !b.small():
		return emit(scalar, instruction{tied: true, fromMemory: 0b10, text: lines("%sQ {1}, {r}", name)}, a, b.held())
	case op == intAdd:
		return x.pin(address{base: a, offset: b.n})
	case op == intSub:
		return x.pin(address{base: a, offset: -b.n})
	case op == intMul && bits.OnesCount(uint(b.n)) == 1:
		return x.integer(intShl, a, Const(bits.TrailingZeros(uint(b.n))))
	case op == intMul:
		return emit(scalar, instruction{text: lines("IMUL3Q $%d, {0}, {r}", b.n)}, a)
	}
	return emit(scalar, instruction{tied: true, text: lines("%sQ $%d, {r}", name, b.n)}, a)
}

func (amd64) unaryInt(op intOp, a *value) *value {
	name := map[intOp]string{trailingZeros: "TZCNTQ", leadingZeros: "LZCNTQ", onesCount: "POPCNTQ", withoutLowest: "BLSRQ"}[op]
	return emit(scalar, instruction{text: lines("%s {0}, {r}", name)}, a)
}

// compare returns the line that sets the flags from the operands from first on, and the condition.
func (amd64) compare(c Cond, first int) (line, condition string, operands []*value) {
	operands = []*value{c.a.held()}
	a, b := fmt.Sprintf("{%d}", first), fmt.Sprint("$", c.b.n)
	if !c.b.small() {
		b, operands = fmt.Sprintf("{%d}", first+1), append(operands, c.b.held())
	}
	line = fmt.Sprintf("CMPQ %s, %s", a, b)
	if c.relation >= sharesNoBit {
		line = fmt.Sprintf("TESTQ %s, %s", b, a)
	}
	return line, [...]string{"EQ", "NE", "LT", "GE", "GT", "LE", "CS", "CC", "EQ", "NE"}[c.relation], operands
}

func (x amd64) choose(c Cond, yes, no *value) *value {
	line, condition, operands := x.compare(c, 2)
	return emit(scalar, instruction{tied: true, text: lines("%s\nCMOVQ%s {1}, {r}", line, condition)}, append([]*value{no, yes}, operands...)...)
}

func (x amd64) jump(label int, c *Cond) {
	if c == nil {
		do(instruction{effect: control, text: lines("JMP l%d", label)})
		return
	}
	line, condition, operands := x.compare(*c, 0)
	do(instruction{effect: control, fromMemory: 0b11, text: lines("%s\nJ%s l%d", line, condition, label)}, operands...)
}

func (x amd64) indexed(at address, index *value, size int) address {
	if at.index != nil {
		at = address{base: x.pin(address{at.base, at.index, at.scale, 0}), offset: at.offset}
	}
	if at.base == current.frame && size > 8 {
		return address{at.base, x.integer(intMul, index, Const(size)), 1, at.offset}
	}
	if scale := size & -size; scale <= 8 && (size == 3*scale || size == 5*scale) {
		return address{at.base, x.pin(address{base: index, index: index, scale: size/scale - 1}), scale, at.offset}
	}
	if size > 8 || bits.OnesCount(uint(size)) > 1 {
		return address{base: x.integer(intAdd, x.integer(intMul, index, Const(size)), Int{v: at.base}), offset: at.offset}
	}
	return address{at.base, index, size, at.offset}
}

func (amd64) pin(at address) *value {
	memory, operands := at.memory(0)
	return emit(scalar, instruction{text: lines("LEAQ %s, {r}", memory)}, operands...)
}

func (x amd64) loadInt(at address, bytes int, signed bool) *value {
	if bytes == 8 {
		return x.reload(scalar, at)
	}
	extension := map[bool]string{false: "ZX", true: "SX"}[signed]
	return x.load(scalar, fmt.Sprintf("MOV%cQ%s @, {r}", " BW L"[bytes], extension), at)
}

func (x amd64) storeInt(at address, bytes int, v *value) {
	x.store(fmt.Sprintf("MOV%c {0}", " BW L   Q"[bytes]), at, v)
}

func (amd64) prefetch(at address) {
	memory, operands := at.memory(0)
	do(instruction{text: lines("PREFETCHT0 %s", memory)}, operands...)
}

func (amd64) fence() { do(instruction{effect: writes, text: fixed("SFENCE")}) }
