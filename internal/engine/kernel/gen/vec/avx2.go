package vec

import (
	"fmt"
	"strings"
)

type avx2 struct{ amd64 }

var avx2Names = map[laneOp]string{
	add: "VADDPS", sub: "VSUBPS", mul: "VMULPS", div: "VDIVPS", sqrt: "VSQRTPS", floor: "VROUNDPS $9,",
	minimum: "VMINPS", maximum: "VMAXPS",
	equal: "VCMPPS $0x00,", unequal: "VCMPPS $0x04,", less: "VCMPPS $0x11,", lessOrEqual: "VCMPPS $0x12,",
	and: "VANDPS", or: "VORPS", xor: "VXORPS", andNot: "VANDNPS",
	addInt: "VPADDD", subInt: "VPSUBD", mulInt: "VPMULLD", minInt: "VPMINSD", maxInt: "VPMAXSD",
	equalInt: "VPCMPEQD", greaterInt: "VPCMPGTD", toFloat: "VCVTDQ2PS", toInt: "VCVTTPS2DQ",
	shl: "VPSLLD", shr: "VPSRLD", sar: "VPSRAD",
}

func (avx2) op(template string, fromMemory uint8, operands ...*value) registers {
	return registers{emit(vector, instruction{fromMemory: fromMemory, text: halved(lines("%s", template))}, operands...)}
}

func (x avx2) unary(name string, a registers) registers { return x.op(name+" {0}, {r}", 0b1, a[0]) }

func (x avx2) binary(name string, a, b registers) registers {
	return x.op(name+" {1}, {0}, {r}", 0b10, a[0], b[0])
}

func (avx2) constant(words [Lanes]uint32) registers {
	return registers{emit(vector, wholeLoad(vector, fmt.Sprintf("%s+%d(SB)", current.pool(), current.constant(words[:])), pure))}
}

func (x avx2) lanewise(op laneOp, operands ...registers) registers {
	name := avx2Names[op]
	switch {
	case len(operands) == 1:
		return x.unary(name, operands[0])
	case op == andNot:
		return x.binary(name, operands[1], operands[0])
	case !op.commutes():
		return x.binary(name, operands[0], operands[1])
	}
	return registers{emit(vector, instruction{fromMemory: 0b11, text: func(result string, o []string) string {
		if strings.Contains(o[0], "(") {
			o = []string{o[1], o[0]}
		}
		return fmt.Sprintf("%s %s, %s, %s", name, o[1], o[0], result)
	}}, operands[0][0], operands[1][0])}
}

func (x avx2) shift(op laneOp, v registers, by int) registers {
	return x.op(fmt.Sprintf("%s $%d, {0}, {r}", avx2Names[op], by), 0, v[0])
}

func (avx2) signs() bool { return true }

func (x avx2) selected(mask, yes, no registers) registers {
	return x.op("VBLENDVPS {0}, {1}, {2}, {r}", 0b10, mask[0], yes[0], no[0])
}

func (avx2) bits(mask registers, lanes int) *value {
	return emit(scalar, instruction{text: halved(lines("VMOVMSKPS %s{0}, {r}", map[int]string{4: "x"}[lanes]))}, mask[0])
}

func (x avx2) shuffle(a, b registers, picks [4]int) registers {
	var fromB, order uint8
	for i, pick := range picks {
		fromB, order = fromB|uint8(pick/4)<<i, order|uint8(pick%4)<<(2*i)
	}
	const inPlace = 0b11_10_01_00
	switch {
	case fromB&1 != 0:
		return x.shuffle(b, a, [4]int{picks[0] ^ 4, picks[1] ^ 4, picks[2] ^ 4, picks[3] ^ 4})
	case order == inPlace:
		return x.blend(a, b, fromB|fromB<<4)
	case picks == [4]int{0, 0, 2, 2}:
		return x.unary("VMOVSLDUP", a)
	case picks == [4]int{1, 1, 3, 3}:
		return x.unary("VMOVSHDUP", a)
	case fromB == 0:
		return x.op(fmt.Sprintf("VSHUFPS $%#02x, {0}, {0}, {r}", order), 0, a[0])
	case fromB == 0b1100:
		return x.binary(fmt.Sprintf("VSHUFPS $%#02x,", order), a, b)
	case picks == [4]int{0, 4, 1, 5}:
		return x.binary("VUNPCKLPS", a, b)
	case picks == [4]int{2, 6, 3, 7}:
		return x.binary("VUNPCKHPS", a, b)
	}
	own := [2][4]int{{0, 1, 2, 3}, {0, 1, 2, 3}}
	for i, pick := range picks {
		own[pick/4][i] = pick % 4
	}
	return x.blend(x.shuffle(a, a, own[0]), x.shuffle(b, b, own[1]), fromB|fromB<<4)
}

func (x avx2) blend(a, b registers, fromB uint8) registers {
	if fromB == 0 {
		return a
	}
	return registers{emit(vector, instruction{fromMemory: 0b11, text: func(result string, o []string) string {
		if strings.Contains(o[0], "(") {
			return fmt.Sprintf("VBLENDPS $%#02x, %s, %s, %s", ^fromB, o[0], o[1], result)
		}
		return fmt.Sprintf("VBLENDPS $%#02x, %s, %s, %s", fromB, o[1], o[0], result)
	}}, a[0], b[0])}
}

func (x avx2) halves(a registers, ofA int, b registers, ofB int) registers {
	switch {
	case ofA == 0 && ofB == 0:
		return x.op("VINSERTF128 $1, x{1}, {0}, {r}", 0, a[0], b[0])
	case ofA == 0:
		return x.blend(a, b, 0xf0)
	}
	return x.binary(fmt.Sprintf("VPERM2F128 $%#02x,", ofA|(2+ofB)<<4), a, b)
}

func (x avx2) permute(v, lanes registers) registers { return x.binary("VPERMPS", lanes, v) }

func (x avx2) splat(v *value) registers {
	return x.op("VMOVQ {0}, x{r}\nVPBROADCASTD x{r}, {r}", 0, v)
}

// lowered returns a register that has a lane's half as its low one.
func (x avx2) lowered(v registers, lane int) *value {
	if lane < 4 {
		return v[0]
	}
	return x.op("VEXTRACTF128 $1, {0}, x{r}", 0, v[0])[0]
}

func (x avx2) lane(v registers, lane int) *value {
	return emit(scalar, instruction{text: halved(lines("VPEXTRD $%d, x{0}, {r}", lane%4))}, x.lowered(v, lane))
}

func (x avx2) loadRepeated(at address, lanes int) registers {
	if lanes == Lanes {
		return registers{x.reload(vector, at)}
	}
	return registers{x.load(vector, "VBROADCAST"+map[int]string{1: "SS", 2: "SD", 4: "F128"}[lanes]+" @, {r}", at)}
}

func (x avx2) loadHalves(low, high address) registers {
	memory, operands := high.memory(1)
	first := x.load(vector, "VMOVUPS @, x{r}", low)
	return registers{emit(vector, instruction{effect: reads, text: lines("VINSERTF128 $1, %s, {0}, {r}", memory)}, append([]*value{first}, operands...)...)}
}

func (x avx2) loadBytes(at address) registers {
	return registers{x.load(vector, "VPMOVZXBD @, {r}", at)}
}

// gather does without VGATHERDPS, which is slower on AMD, and on Intel since Downfall was mended.
func (x avx2) gather(at address, indices registers) registers {
	room := address{base: current.frame, offset: current.reserve(4 * Lanes)}
	x.storeLanes(room, indices, 0, Lanes, false)
	var sums []registers
	for lane := range Lanes {
		sums = append(sums, x.loadRepeated(x.indexed(at, x.loadInt(room.plus(4*lane), 4, true), 4), 1))
		for width := 1; (lane+1)%(2*width) == 0; width *= 2 {
			last := len(sums) - 1
			sums = append(sums[:last-1], x.blend(sums[last-1], sums[last], (1<<width-1)<<(lane+1-width)))
		}
	}
	return sums[0]
}

func (x avx2) storeLanes(at address, v registers, first, count int, pastCaches bool) {
	move := map[bool]string{false: "VMOVUPS", true: "VMOVNTPS"}[pastCaches]
	switch {
	case count == Lanes:
		x.store(move+" {0}", at, v[0])
	case count == 4 && first == 4 && !pastCaches:
		x.store("VEXTRACTF128 $1, {0}", at, v[0])
	case count == 4:
		x.store(move+" x{0}", at, x.lowered(v, first))
	case count == 2:
		x.store([...]string{"VMOVLPS", "VMOVHPS"}[first%4/2]+" x{0}", at, x.lowered(v, first))
	case first%4 == 0:
		x.store("VMOVSS x{0}", at, x.lowered(v, first))
	default:
		x.store(fmt.Sprintf("VEXTRACTPS $%d, x{0}", first%4), at, x.lowered(v, first))
	}
}

func (x avx2) storeBytes(at address, v registers) {
	packed := x.op("VPACKUSDW x{1}, x{0}, x{r}\nVPACKUSWB x{r}, x{r}, x{r}", 0, v[0], x.lowered(v, 4))
	x.storeLanes(at, packed, 0, 2, false)
}
