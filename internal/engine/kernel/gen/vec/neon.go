package vec

import (
	"fmt"
	"strconv"
)

type neon struct{ arm64 }

func newNEON() target { return paired{neon{}} }

// encoding is an instruction without its registers. Go's assembler lacks most for vectors.
type encoding struct {
	name string
	word uint32
}

var neonEncodings = map[laneOp]encoding{
	add: {"fadd", 0x4e20d400}, sub: {"fsub", 0x4ea0d400}, mul: {"fmul", 0x6e20dc00}, div: {"fdiv", 0x6e20fc00},
	sqrt: {"fsqrt", 0x6ea1f800}, floor: {"frintm", 0x4e219800},
	equal: {"fcmeq", 0x4e20e400}, less: {"fcmgt", 0x6ea0e400}, lessOrEqual: {"fcmge", 0x6e20e400},
	and: {"and", 0x4e201c00}, or: {"orr", 0x4ea01c00}, xor: {"eor", 0x6e201c00}, andNot: {"bic", 0x4e601c00},
	addInt: {"add", 0x4ea08400}, subInt: {"sub", 0x6ea08400}, mulInt: {"mul", 0x4ea09c00},
	minInt: {"smin", 0x4ea06c00}, maxInt: {"smax", 0x4ea06400}, equalInt: {"cmeq", 0x6ea08c00}, greaterInt: {"cmgt", 0x4ea03400},
	toFloat: {"scvtf", 0x4e21d800}, toInt: {"fcvtzs", 0x4ea1b800}, swizzle: {"tbl", 0x4e000000},
	shl: {"shl", 0x4f005400}, shr: {"ushr", 0x6f000400}, sar: {"sshr", 0x4f000400},
}

// instruction puts the result and the operands into the fields Rd, Rn and Rm. A tied one's
// first operand is its result.
func (e encoding) instruction(tied bool) instruction {
	return instruction{tied: tied, text: func(result string, operands []string) string {
		if tied {
			operands = operands[1:]
		}
		word, comment := e.word, e.name
		for i, name := range append([]string{result}, operands...) {
			number, _ := strconv.Atoi(name)
			word, comment = word|uint32(number)<<[...]int{0, 5, 16}[i], comment+" v"+name
		}
		return fmt.Sprintf("WORD $0x%08x // %s", word, comment)
	}}
}

func (e encoding) emit(operands ...*value) *value {
	return emit(vector, e.instruction(false), operands...)
}

func (neon) text(template string, operands ...*value) *value {
	return emit(vector, instruction{text: lines("%s", template)}, operands...)
}

func (x neon) constant4(words [4]uint32) *value {
	return x.text(fmt.Sprintf("FMOVQ %d(%s), F{r}", current.constant(words[:]), arm64Constants))
}

func (x neon) pickBytes(v *value, bytes [4]uint32) *value {
	return x.lanewise4(swizzle, v, x.constant4(bytes))
}

func (x neon) lanewise4(op laneOp, o ...*value) *value {
	switch op {
	case less, lessOrEqual:
		return neonEncodings[op].emit(o[1], o[0])
	case unequal:
		return encoding{"not", 0x6e205800}.emit(x.lanewise4(equal, o...))
	case minimum: // FMIN and FMAX differ from x86 on NaN and ±0.
		return x.selected4(x.lanewise4(less, o[0], o[1]), o[0], o[1])
	case maximum:
		return x.selected4(x.lanewise4(less, o[1], o[0]), o[0], o[1])
	default:
		return neonEncodings[op].emit(o...)
	}
}

func (neon) shift4(op laneOp, v *value, by int) *value {
	e, field := neonEncodings[op], 64-by
	if op == shl {
		field = 32 + by
	}
	return encoding{fmt.Sprint(e.name, " #", by), e.word | uint32(field)<<16}.emit(v)
}

func (neon) selected4(mask, yes, no *value) *value {
	return emit(vector, encoding{"bsl", 0x6e601c00}.instruction(true), mask, yes, no)
}

func (neon) signs() bool { return false }

func (x neon) bits(mask registers, lanes int) *value {
	weights := Vec{r: mask}.And(Words(func(lane int) uint32 { return 1 << lane })).r
	if lanes == Lanes {
		weights[0] = x.lanewise4(or, weights[0], weights[1])
	}
	return x.lane4(encoding{"addv", 0x4eb1b800}.emit(weights[0]), 0)
}

// neonShuffle is an instruction that picks lanes of its first operand (0 to 3) and its second.
type neonShuffle struct {
	encoding
	picks [4]int
}

var neonShuffles = []neonShuffle{
	{encoding{"zip1", 0x4e803800}, [4]int{0, 4, 1, 5}}, {encoding{"zip2", 0x4e807800}, [4]int{2, 6, 3, 7}},
	{encoding{"uzp1", 0x4e801800}, [4]int{0, 2, 4, 6}}, {encoding{"uzp2", 0x4e805800}, [4]int{1, 3, 5, 7}},
	{encoding{"trn1", 0x4e802800}, [4]int{0, 4, 2, 6}}, {encoding{"trn2", 0x4e806800}, [4]int{1, 5, 3, 7}},
	{encoding{"zip1.2d", 0x4ec03800}, [4]int{0, 1, 4, 5}}, {encoding{"zip2.2d", 0x4ec07800}, [4]int{2, 3, 6, 7}},
	{encoding{"ext #4", 0x6e002000}, [4]int{1, 2, 3, 4}}, {encoding{"ext #8", 0x6e004000}, [4]int{2, 3, 4, 5}},
	{encoding{"ext #12", 0x6e006000}, [4]int{3, 4, 5, 6}},
}

// shuffle4 searches for one instruction, and then for two.
func (neon) shuffle4(a, b *value, picks [4]int) *value {
	type candidate struct {
		picks [4]int
		emit  func() *value
	}
	combine := func(from []candidate) (made []candidate) {
		for _, s := range neonShuffles {
			for i, first := range from {
				for j, second := range from {
					both := append(first.picks[:], second.picks[:]...)
					made = append(made, candidate{[4]int{both[s.picks[0]], both[s.picks[1]], both[s.picks[2]], both[s.picks[3]]}, func() *value {
						v := first.emit()
						if i == j {
							return s.emit(v, v)
						}
						return s.emit(v, second.emit())
					}})
				}
			}
		}
		return made
	}
	if picks == [4]int{picks[0], picks[0], picks[0], picks[0]} {
		return encoding{fmt.Sprint("dup #", picks[0]%4), 0x4e040400 | uint32(picks[0]%4)<<19}.emit([...]*value{a, b}[picks[0]/4])
	}
	sources := []candidate{{[4]int{0, 1, 2, 3}, func() *value { return a }}, {[4]int{4, 5, 6, 7}, func() *value { return b }}}
	single := combine(sources)
	candidates := single
	for _, first := range single {
		candidates = append(candidates, combine([]candidate{sources[0], sources[1], first})...)
	}
	for _, c := range candidates {
		if c.picks == picks {
			return c.emit()
		}
	}
	return nil
}

func (x neon) splat4(v *value) *value { return x.text("VDUP {0}, V{r}.S4", v) }

func (x neon) lane4(v *value, lane int) *value {
	return x.op(fmt.Sprintf("VMOV V{0}.S[%d], {r}", lane), v)
}

func (x neon) load4(at address, lanes int) *value {
	if lanes == 4 {
		return x.reload(vector, at)
	}
	return emit(vector, instruction{effect: reads, text: lines("VLD1R ({0}), [V{r}.%s]", [...]string{1: "S4", 2: "D2"}[lanes])}, x.pin(at))
}

func (x neon) insert4(v *value, lane int, at address) *value {
	return emit(vector, instruction{effect: reads, tied: true, text: lines("VLD1 ({1}), V{r}.S[%d]", lane)}, v, x.pin(at))
}

func (x neon) store4(at address, v *value, first, count int) {
	if first == 0 {
		x.store(fmt.Sprintf("FMOV%c F{0}", " SD Q"[count]), at, v)
		return
	}
	do(instruction{effect: writes, text: lines("VST1 V{0}.%c[%d], ({1})", " SD"[count], first/count)}, v, x.pin(at))
}

func (x neon) loadBytes(at address) registers {
	wide := x.text("VUXTL V{0}.B8, V{r}.H8", x.load(vector, "FMOVD", "F{r}", at))
	return registers{x.text("VUXTL V{0}.H4, V{r}.S4", wide), x.text("VUXTL2 V{0}.H8, V{r}.S4", wide)}
}

func (x neon) storeBytes(at address, v registers) {
	x.store4(at, x.text("VUZP1 V{1}.H8, V{0}.H8, V{r}.H8\nVUZP1 V{r}.B16, V{r}.B16, V{r}.B16", v[0], v[1]), 0, 2)
}
