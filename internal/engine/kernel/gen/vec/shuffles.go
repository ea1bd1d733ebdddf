package vec

import "math/bits"

// Transpose exchanges rows and columns of four vectors, in each half by itself.
func Transpose(v [4]Vec) [4]Vec {
	low01, low23 := Shuffle(v[0], v[1], 0, 4, 1, 5), Shuffle(v[2], v[3], 0, 4, 1, 5)
	high01, high23 := Shuffle(v[0], v[1], 2, 6, 3, 7), Shuffle(v[2], v[3], 2, 6, 3, 7)
	return [4]Vec{
		Shuffle(low01, low23, 0, 1, 4, 5), Shuffle(low01, low23, 2, 3, 6, 7),
		Shuffle(high01, high23, 0, 1, 4, 5), Shuffle(high01, high23, 2, 3, 6, 7),
	}
}

// LoadRecords returns so many columns of eight records, given the address of each.
// The count is 2, or at least 4.
func LoadRecords(record func(lane int) Ptr, count int) []Vec {
	if count == 2 {
		var pairs [2]Vec
		for i := range pairs {
			pair := func(lane int) Vec { return record(2*i + lane).LoadRepeated(2) }
			pairs[i] = Halves(Blend(pair(0), pair(1), 0x0c), 0, Blend(pair(4), pair(5), 0xc0), 1)
		}
		return []Vec{Shuffle(pairs[0], pairs[1], 0, 2, 4, 6), Shuffle(pairs[0], pairs[1], 1, 3, 5, 7)}
	}
	var columns []Vec
	for len(columns) < count {
		// The last four may overlap those before.
		first := min(len(columns), count-4)
		var rows [4]Vec
		for i := range rows {
			rows[i] = LoadHalves(record(i).Bytes(4*first), record(i+4).Bytes(4*first))
		}
		four := Transpose(rows)
		columns = append(columns, four[len(columns)-first:]...)
	}
	return columns
}

// StoreRecords is the reverse of [LoadRecords], for an even number of columns.
func StoreRecords(record func(lane int) Ptr, columns ...Vec) {
	for first := 0; first < len(columns); first += 4 {
		rest := columns[first:]
		if len(rest) == 2 {
			pairs := interleave(rest[0], rest[1])
			for lane := range Width() {
				record(lane).Bytes(4*first).StoreLanes(pairs[lane/2%2], lane&4+lane%2*2, 2)
			}
			return
		}
		rows := Transpose([4]Vec(rest))
		for lane := range Width() {
			record(lane).Bytes(4*first).StoreLanes(rows[lane%4], lane&4, 4)
		}
	}
}

// LoadColumns is [LoadRecords] for eight values in a row, which hold nothing but 32-bit numbers.
func (p Ptr) LoadColumns() []Vec {
	switch count := int(p.to.Size() / 4); count {
	case 1:
		return []Vec{p.Load()}
	case 2:
		even, odd := LoadHalves(p, p.Bytes(32)), LoadHalves(p.Bytes(16), p.Bytes(48))
		return []Vec{Shuffle(even, odd, 0, 2, 4, 6), Shuffle(even, odd, 1, 3, 5, 7)}
	default:
		return LoadRecords(p.neighbour, count)
	}
}

// StoreColumns is [StoreRecords] for eight values in a row.
func (p Ptr) StoreColumns(columns ...Vec) {
	if p.to.Size() != 8 {
		StoreRecords(p.neighbour, columns...)
		return
	}
	pairs := interleave(columns[0], columns[1])
	for half := range Width() / 4 {
		p.neighbour(4*half).StoreLanes(Halves(pairs[0], half, pairs[1], half), 0, Lanes)
	}
}

// interleave returns the first two lanes of a and b in turn, and the last two, in each half by itself.
func interleave(a, b Vec) [2]Vec { return [2]Vec{Shuffle(a, b, 0, 4, 1, 5), Shuffle(a, b, 2, 6, 3, 7)} }

func (p Ptr) neighbour(i int) Ptr { return p.Add(Const(i)) }

// Compressing returns the lanes with which [Vec.Permute] brings those of some bits to the front.
func Compressing(lanes Int) Vec {
	return lookUp(lanes, func(lanes uint8, lane int) int {
		for range lane {
			lanes &= lanes - 1
		}
		return bits.TrailingZeros8(lanes)
	})
}

// Expanding returns the lanes with which [Vec.Permute] spreads the first ones over those of some bits.
func Expanding(lanes Int) Vec {
	return lookUp(lanes, func(lanes uint8, lane int) int { return bits.OnesCount8(lanes & (1<<lane - 1)) })
}

// Preceding returns the lanes with which [Vec.Permute] gives each lane the nearest before it among
// those of some bits, or else itself.
func Preceding(lanes Int) Vec {
	return lookUp(lanes, func(lanes uint8, lane int) int {
		if before := lanes & (1<<lane - 1); before != 0 {
			return bits.Len8(before) - 1
		}
		return lane
	})
}

func lookUp(lanes Int, entry func(lanes uint8, lane int) int) Vec {
	table := make([]uint32, 1<<Lanes*Lanes/4)
	for i := range 4 * len(table) {
		table[i/4] |= uint32(entry(uint8(i/Lanes), i%Lanes)) << (i % 4 * 8)
	}
	return As[[Lanes]byte](constants(table)).Add(lanes).LoadBytes()
}

func constants(words []uint32) Ptr {
	return Ptr{at: address{base: current.target.constants(), offset: current.constant(words)}}
}

// ShufflesAreSlow reports whether a shuffle of two vectors takes the target several instructions.
// A description may then choose other shuffles.
func ShufflesAreSlow() bool { return current.target.arch() == "wasm" }

// Halved reports whether the target holds each half of a vector in a register of its own.
func Halved() bool {
	_, halved := current.target.(paired)
	return halved
}
