package vec

import (
	"fmt"
	"math/bits"
)

// arm64 is the scalar half of the NEON target.
type arm64 struct{ labelled }

// R16 to R18 belong to the linker and the system, and R27 and above to Go. V31 is scratch space.
var arm64Numbers = [...]int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 19, 20, 21, 22, 23, 24, 25}

const arm64Constants = "R26"

func (arm64) arch() string          { return "arm64" }
func (arm64) constraint() string    { return "!purego" }
func (arm64) registers(c class) int { return [...]int{scalar: len(arm64Numbers) - 1, vector: 31}[c] }

// name returns only the number of a vector register, which is V, F or Q by the instruction.
func (arm64) name(v *value) string {
	if v.class == vector {
		return fmt.Sprint(v.register)
	}
	return fmt.Sprint("R", arm64Numbers[v.register])
}

func (x arm64) prologue() (text string) {
	if len(current.constants) > 0 {
		text = fmt.Sprintf("MOVD $%s(SB), %s\n", current.pool(), arm64Constants)
	}
	if current.frameBytes > 0 {
		// The return address lies at the stack pointer.
		text += fmt.Sprintf("ADD $%d, RSP, %s\nAND $-%d, %[2]s", 8+cacheLine-1, x.name(current.frame), cacheLine)
	}
	return text
}

func (arm64) epilogue() string                             { return "RET" }
func (arm64) inlines(*instruction, int, *instruction) bool { return false }

func (arm64) move(to, from string, c class) string {
	return fmt.Sprintf([...]string{scalar: "MOVD %s, %s", vector: "VMOV V%s.B16, V%s.B16"}[c], from, to)
}

// load and store take the instruction without its address.
func (arm64) load(c class, instr, to string, at address) *value {
	return emit(c, instruction{effect: reads, text: lines("%s %d({0}), %s", instr, at.offset, to)}, at.base)
}

func (arm64) store(instr string, at address, v *value) {
	do(instruction{effect: writes, text: lines("%s, %d({1})", instr, at.offset)}, v, at.base)
}

func (x arm64) reload(c class, from address) *value {
	if c == vector {
		return x.load(c, "FMOVQ", "F{r}", from)
	}
	return x.loadInt(from, 8, false)
}

func (x arm64) spill(v *value, to address) {
	x.store([...]string{scalar: "MOVD {0}", vector: "FMOVQ F{0}"}[v.class], to, v)
}

func (arm64) op(template string, operands ...*value) *value {
	return emit(scalar, instruction{text: lines("%s", template)}, operands...)
}

func (x arm64) parameter(name string) *value { return x.op("MOVD " + name + ", {r}") }

func (arm64) result(name string, v *value) {
	do(instruction{effect: writes, text: lines("MOVD {0}, %s", name)}, v)
}

func (x arm64) number(n int) *value { return x.op(fmt.Sprintf("MOVD $%d, {r}", n)) }

func (x arm64) constants() *value { return x.op("MOVD " + arm64Constants + ", {r}") }

func (x arm64) integer(op intOp, a *value, b Int) *value {
	name := [...]string{"ADD", "SUB", "MUL", "AND", "ORR", "EOR", "LSL", "LSR", "BIC"}[op]
	if b.small() && op != intMul {
		return x.op(fmt.Sprintf("%s $%d, {0}, {r}", name, b.n), a)
	}
	return x.op(name+" {1}, {0}, {r}", a, b.held())
}

func (x arm64) unaryInt(op intOp, a *value) *value {
	return x.op(map[intOp]string{
		trailingZeros: "RBIT {0}, {r}\nCLZ {r}, {r}",
		withoutLowest: "SUB $1, {0}, R27\nAND R27, {0}, {r}",
		leadingZeros:  "CLZ {0}, {r}",
		onesCount:     "FMOVD {0}, F31\nVCNT V31.B8, V31.B8\nVUADDLV V31.B8, V31\nFMOVD F31, {r}",
	}[op], a)
}

// compare returns the line that sets the flags from the operands from first on, and the condition.
func (arm64) compare(c Cond, first int) (line, condition string, operands []*value) {
	operands = []*value{c.a.held()}
	name, b := "CMP", fmt.Sprint("$", c.b.n)
	if !c.b.small() {
		b, operands = fmt.Sprintf("{%d}", first+1), append(operands, c.b.held())
	}
	if c.relation >= sharesNoBit {
		name = "TST"
	}
	return fmt.Sprintf("%s %s, {%d}", name, b, first), [...]string{"EQ", "NE", "LT", "GE", "GT", "LE", "LO", "HS", "EQ", "NE"}[c.relation], operands
}

func (x arm64) choose(c Cond, yes, no *value) *value {
	line, condition, operands := x.compare(c, 2)
	return x.op(fmt.Sprintf("%s\nCSEL %s, {0}, {1}, {r}", line, condition), append([]*value{yes, no}, operands...)...)
}

func (x arm64) jump(label int, c *Cond) {
	if c == nil {
		do(instruction{effect: control, text: lines("JMP l%d", label)})
		return
	}
	line, condition, operands := x.compare(*c, 0)
	do(instruction{effect: control, text: lines("%s\nB%s l%d", line, condition, label)}, operands...)
}

func (x arm64) indexed(at address, index *value, size int) address {
	if bits.OnesCount(uint(size)) == 1 {
		at.base = x.op(fmt.Sprintf("ADD {1}<<%d, {0}, {r}", bits.TrailingZeros(uint(size))), at.base, index)
	} else {
		at.base = x.op("MADD {1}, {0}, {2}, {r}", at.base, index, x.number(size))
	}
	return at
}

func (x arm64) pin(at address) *value {
	if at.offset == 0 {
		return at.base
	}
	return x.integer(intAdd, at.base, Const(at.offset))
}

func (x arm64) loadInt(at address, bytes int, signed bool) *value {
	name := fmt.Sprintf("MOV%c", " BH W   D"[bytes])
	if !signed && bytes < 8 {
		name += "U"
	}
	return x.load(scalar, name, "{r}", at)
}

func (x arm64) storeInt(at address, bytes int, v *value) {
	x.store(fmt.Sprintf("MOV%c {0}", " BH W   D"[bytes]), at, v)
}

// prefetch does nothing: no Arm processor has measured that it would pay.
func (arm64) prefetch(address) {}
func (arm64) fence()           {}
