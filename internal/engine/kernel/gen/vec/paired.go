package vec

import "slices"

// narrow is a target with registers of four lanes.
type narrow interface {
	machine
	constant4(words [4]uint32) *value
	lanewise4(op laneOp, operands ...*value) *value
	shift4(op laneOp, v *value, by int) *value
	selected4(mask, yes, no *value) *value
	// shuffle4 returns nil if it has nothing better than picking bytes.
	shuffle4(a, b *value, picks [4]int) *value
	pickBytes(v *value, bytes [4]uint32) *value
	splat4(v *value) *value
	lane4(v *value, lane int) *value
	// load4 repeats 1, 2 or 4 lanes, and store4 stores as many.
	load4(at address, lanes int) *value
	store4(at address, v *value, first, count int)
	// insert4 loads one lane of v.
	insert4(v *value, lane int, at address) *value

	bits(mask registers, lanes int) *value
	signs() bool
	loadBytes(at address) registers
	storeBytes(at address, v registers)
}

// paired makes eight lanes of two narrow registers.
type paired struct{ narrow }

func eachHalf(op func(half int) *value) registers { return registers{op(0), op(1)} }

func (p paired) constant(words [Lanes]uint32) registers {
	low, high := [4]uint32(words[:4]), [4]uint32(words[4:])
	first := p.constant4(low)
	// With few registers, a constant that is inlined twice is better than one that is held.
	if low == high && p.registers(vector) > 16 {
		return registers{first, first}
	}
	return registers{first, p.constant4(high)}
}

func (p paired) lanewise(op laneOp, operands ...registers) registers {
	return eachHalf(func(half int) *value {
		var values []*value
		for _, o := range operands {
			values = append(values, o[half])
		}
		return p.lanewise4(op, values...)
	})
}

func (p paired) shift(op laneOp, v registers, by int) registers {
	return eachHalf(func(half int) *value { return p.shift4(op, v[half], by) })
}

func (p paired) selected(mask, yes, no registers) registers {
	return eachHalf(func(half int) *value { return p.selected4(mask[half], yes[half], no[half]) })
}

func (p paired) shuffle(a, b registers, picks [4]int) registers {
	low := p.pick(a[0], b[0], picks)
	if a[0] == a[1] && b[0] == b[1] {
		return registers{low, low}
	}
	return registers{low, p.pick(a[1], b[1], picks)}
}

func (p paired) pick(a, b *value, picks [4]int) *value {
	if a == b {
		picks = [4]int{picks[0] % 4, picks[1] % 4, picks[2] % 4, picks[3] % 4}
	}
	switch picks {
	case [4]int{0, 1, 2, 3}:
		return a
	case [4]int{4, 5, 6, 7}:
		return b
	}
	picked := p.shuffle4(a, b, picks)
	if picked != nil {
		return picked
	}
	for source, v := range [...]*value{a, b} {
		if slices.ContainsFunc(picks[:], func(pick int) bool { return pick/4 == source }) {
			part := p.pickBytes(v, bytesOf(picks, source))
			if picked != nil {
				part = p.lanewise4(or, picked, part)
			}
			picked = part
		}
	}
	return picked
}

// bytesOf returns the numbers of the bytes that a shuffle picks from one source, 0 or 1. The others give 0.
func bytesOf(picks [4]int, source int) (bytes [4]uint32) {
	for i, pick := range picks {
		bytes[i] = 0x80808080
		if pick/4 == source {
			bytes[i] = uint32(pick%4)*0x04040404 + 0x03020100
		}
	}
	return bytes
}

func (p paired) blend(a, b registers, fromB uint8) registers {
	return eachHalf(func(half int) *value {
		var picks [4]int
		for i := range picks {
			picks[i] = i + 4*int(fromB>>(4*half+i)&1)
		}
		return p.pick(a[half], b[half], picks)
	})
}

func (paired) halves(a registers, ofA int, b registers, ofB int) registers {
	return registers{a[ofA], b[ofB]}
}

func (p paired) permute(v, lanes registers) registers {
	bytes := Vec{r: lanes}.And(Word(Lanes - 1)).MulInt(Word(0x04040404)).AddInt(Word(0x03020100))
	ofHigh := bytes.Xor(Word(0x10101010))
	return eachHalf(func(half int) *value {
		return p.lanewise4(or, p.lanewise4(swizzle, v[0], bytes.r[half]), p.lanewise4(swizzle, v[1], ofHigh.r[half]))
	})
}

func (p paired) splat(v *value) registers {
	both := p.splat4(v)
	return registers{both, both}
}

func (p paired) lane(v registers, lane int) *value { return p.lane4(v[lane/4], lane%4) }

func (p paired) loadRepeated(at address, lanes int) registers {
	if lanes == Lanes {
		return p.loadHalves(at, at.plus(16))
	}
	both := p.load4(at, lanes)
	return registers{both, both}
}

func (p paired) loadHalves(low, high address) registers {
	return registers{p.load4(low, 4), p.load4(high, 4)}
}

func (p paired) gather(at address, indices registers) registers {
	room := address{base: current.frame, offset: current.reserve(4 * Lanes)}
	p.storeLanes(room, indices, 0, Lanes, false)
	return eachHalf(func(half int) (v *value) {
		for lane := range 4 {
			element := p.indexed(at, p.loadInt(room.plus(16*half+4*lane), 4, true), 4)
			if lane == 0 {
				v = p.load4(element, 1)
			} else {
				v = p.insert4(v, lane, element)
			}
		}
		return v
	})
}

func (p paired) storeLanes(at address, v registers, first, count int, _ bool) {
	if count == Lanes {
		p.store4(at, v[0], 0, 4)
		p.store4(at.plus(16), v[1], 0, 4)
	} else {
		p.store4(at, v[first/4], first%4, count)
	}
}
