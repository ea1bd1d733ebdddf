// Package probe is one routine that uses every operation of package vec, beside what each must give.
// Its test runs on every instruction set, so a loop can rely on an operation that none has used yet.
package probe

import (
	"fmt"
	"math"
	"math/bits"

	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
)

// Job is the routine's inputs and results.
type Job struct {
	A, B [Lanes]uint32
	X, Y int
	Out  [][Lanes]uint32
}

// check is a description, and what it leaves in a lane of its result, which starts as 0.
type check struct {
	name     string
	describe func(job, out Ptr)
	want     func(j *Job, lane int) uint32
}

// Everything runs all checks.
var Everything = Routine{Name: "run", Describe: func() {
	job := Pointer[Job]("job")
	for i, c := range checks() {
		c.describe(job, job.Field("Out").At(i))
	}
}}

func checks() []check {
	return append(append(append(lanewise(), shuffles()...), scalars()...), memory()...)
}

func mask(holds bool) uint32 { return map[bool]uint32{true: math.MaxUint32}[holds] }

func ofVectors(name string, op func(a, b Vec) Vec, want func(j *Job, lane int) uint32) check {
	return check{name, func(job, out Ptr) { out.Store(op(job.Field("A").Load(), job.Field("B").Load())) }, want}
}

func lanewise() []check {
	ints := func(name string, op func(a, b Vec) Vec, want func(a, b int32) int32) check {
		return ofVectors(name, op, func(j *Job, lane int) uint32 { return uint32(want(int32(j.A[lane]), int32(j.B[lane]))) })
	}
	masks := func(name string, op func(a, b Vec) Vec, want func(a, b float32) uint32) check {
		return ofVectors(name, op, func(j *Job, lane int) uint32 {
			return want(math.Float32frombits(j.A[lane]), math.Float32frombits(j.B[lane]))
		})
	}
	// A NaN's payload is the processor's own, so these give 0 for it.
	floats := func(name string, op func(a, b Vec) Vec, want func(a, b float32) float32) check {
		return masks(name, func(a, b Vec) Vec { v := op(a, b); return v.And(v.IsNumber()) }, func(a, b float32) uint32 {
			return math.Float32bits(want(a, b)) & mask(!math.IsNaN(float64(want(a, b))))
		})
	}
	either := func(first bool, a, b float32) float32 { return map[bool]float32{true: a, false: b}[first] }
	return []check{
		floats("Add", Vec.Add, func(a, b float32) float32 { return a + b }),
		floats("Sub", Vec.Sub, func(a, b float32) float32 { return a - b }),
		floats("Mul", Vec.Mul, func(a, b float32) float32 { return a * b }),
		floats("Div", Vec.Div, func(a, b float32) float32 { return a / b }),
		floats("Min", Vec.Min, func(a, b float32) float32 { return either(a < b, a, b) }),
		floats("Max", Vec.Max, func(a, b float32) float32 { return either(a > b, a, b) }),
		floats("Sqrt", func(a, _ Vec) Vec { return a.Sqrt() }, func(a, _ float32) float32 { return float32(math.Sqrt(float64(a))) }),
		floats("Floor", func(a, _ Vec) Vec { return a.Floor() }, func(a, _ float32) float32 { return float32(math.Floor(float64(a))) }),
		floats("Abs and Neg", func(a, _ Vec) Vec { return a.Abs().Neg() }, func(a, _ float32) float32 { return -float32(math.Abs(float64(a))) }),
		masks("Equal", Vec.Equal, func(a, b float32) uint32 { return mask(a == b) }),
		masks("Unequal", Vec.Unequal, func(a, b float32) uint32 { return mask(a != b) }),
		masks("Less", Vec.Less, func(a, b float32) uint32 { return mask(a < b) }),
		masks("LessOrEqual", Vec.LessOrEqual, func(a, b float32) uint32 { return mask(a <= b) }),
		ints("And", Vec.And, func(a, b int32) int32 { return a & b }),
		ints("Or", Vec.Or, func(a, b int32) int32 { return a | b }),
		ints("Xor", Vec.Xor, func(a, b int32) int32 { return a ^ b }),
		ints("AndNot", Vec.AndNot, func(a, b int32) int32 { return a &^ b }),
		ints("AddInt", Vec.AddInt, func(a, b int32) int32 { return a + b }),
		ints("SubInt", Vec.SubInt, func(a, b int32) int32 { return a - b }),
		ints("MulInt", Vec.MulInt, func(a, b int32) int32 { return a * b }),
		ints("MinInt", Vec.MinInt, func(a, b int32) int32 { return min(a, b) }),
		ints("MaxInt", Vec.MaxInt, func(a, b int32) int32 { return max(a, b) }),
		ints("EqualInt", Vec.EqualInt, func(a, b int32) int32 { return int32(mask(a == b)) }),
		ints("GreaterInt", Vec.GreaterInt, func(a, b int32) int32 { return int32(mask(a > b)) }),
		ints("shifts", func(a, b Vec) Vec { return a.Shl(3).Xor(a.Shr(31)).Xor(b.Sar(9)) }, func(a, b int32) int32 { return a<<3 ^ int32(uint32(a)>>31) ^ b>>9 }),
		ints("ToFloat and ToInt", func(a, _ Vec) Vec { return a.Sar(2).ToFloat().Mul(Float(0.3)).ToInt() }, func(a, _ int32) int32 { return int32(float32(float32(a>>2) * 0.3)) }),
		ints("Select", func(a, b Vec) Vec { return Select(a.HasBit(5), a, b) }, func(a, b int32) int32 { return []int32{b, a}[a>>5&1] }),
		ints("Bits", func(a, _ Vec) Vec { return MaskOf(a.HasBit(31).Bits()) }, func(a, _ int32) int32 { return a >> 31 }),
		ofVectors("LowBits", func(a, _ Vec) Vec { return MaskOf(a.HasBit(0).LowBits()) }, func(j *Job, lane int) uint32 { return mask(lane < 4 && j.A[lane]&1 != 0) }),
		ofVectors("spilling", func(a, b Vec) Vec {
			var held []Vec
			for i := range 40 {
				held = append(held, a.AddInt(Word(i)))
			}
			for _, v := range append(held, held...) {
				b = b.Shl(1).Xor(v)
			}
			return b
		}, func(j *Job, lane int) uint32 {
			b := j.B[lane]
			for i := range uint32(80) {
				b = b<<1 ^ (j.A[lane] + i%40)
			}
			return b
		}),
	}
}

func shuffles() (checks []check) {
	both := func(j *Job, fromB, lane int) uint32 { return [2][Lanes]uint32{j.A, j.B}[fromB][lane] }
	patterns := [][]int{{0, 4, 1, 5}, {6, 2, 7, 3}, {0, 0, 2, 2}, {5, 5, 7, 7}, {3, 3, 3, 3}, {6, 7, 6, 7}, {2, 3, 4, 5}, {0, 1, 6, 7}, {0, 6, 2, 3}, {1, 1, 5, 5}, {0, 2, 4, 6}, {1, 3, 5, 7}, {0, 4, 2, 6}, {1, 5, 3, 7}, {1, 2, 3, 4}, {3, 4, 5, 6}}
	for n := 0; n < 1<<12; n += 173 {
		patterns = append(patterns, []int{n & 7, n >> 3 & 7, n >> 6 & 7, n >> 9})
	}
	for _, picks := range patterns {
		checks = append(checks, ofVectors(fmt.Sprint("Shuffle", picks), func(a, b Vec) Vec { return Shuffle(a, b, picks...) },
			func(j *Job, lane int) uint32 { return both(j, picks[lane%4]/4, lane&4+picks[lane%4]%4) }))
	}
	for n := range 4 {
		fromB := uint8(0x93 * n)
		checks = append(checks,
			ofVectors("Halves", func(a, b Vec) Vec { return Halves(a, n&1, b, n>>1) }, func(j *Job, lane int) uint32 { return both(j, lane/4, n>>(lane/4)&1*4+lane%4) }),
			ofVectors("Blend", func(a, b Vec) Vec { return Blend(a, b, fromB) }, func(j *Job, lane int) uint32 { return both(j, int(fromB>>lane&1), lane) }),
			ofVectors("Lane", func(a, _ Vec) Vec { return Splat(a.Lane(2*n + n%2).Shr(Const(1))) }, func(j *Job, _ int) uint32 { return j.A[2*n+n%2] >> 1 }))
	}
	return append(checks,
		ofVectors("Permute", Vec.Permute, func(j *Job, lane int) uint32 { return j.A[j.B[lane]&7] }),
		ofVectors("Compressing and Expanding", func(a, _ Vec) Vec {
			odd := a.HasBit(0)
			return a.Permute(Compressing(odd.Bits())).Permute(Expanding(odd.Bits())).And(odd)
		}, func(j *Job, lane int) uint32 { return j.A[lane] * (j.A[lane] & 1) }))
}

func scalars() (checks []check) {
	add := func(name string, op func(x, y Int) Int, want func(x, y int64) int64) {
		for _, constant := range []int{0, 1, 24, -8, math.MaxInt} {
			checks = append(checks, check{fmt.Sprint(name, " ", constant), func(job, out Ptr) {
				y := Const(constant)
				if constant == 0 {
					y = job.Field("Y").Int()
				}
				As[int](out).SetInt(op(job.Field("X").Int(), y))
			}, func(j *Job, lane int) uint32 {
				return uint32(uint64(want(int64(j.X), int64(map[bool]int{true: j.Y, false: constant}[constant == 0]))) >> (32 * lane))
			}})
		}
	}
	add("arithmetic", func(x, y Int) Int { return x.Add(y).Mul(y).Sub(y) }, func(x, y int64) int64 { return (x+y)*y - y })
	add("logic", func(x, y Int) Int { return x.And(y).Add(x.Or(y)).Xor(y).AndNot(x) }, func(x, y int64) int64 { return (x&y + (x | y) ^ y) &^ x })
	add("shifts", func(x, y Int) Int { return x.Shl(y.And(Const(63))).Xor(x.Shr(y.And(Const(63)))).Xor(x.Shr(Const(3))) },
		func(x, y int64) int64 { return x<<(y&63) ^ int64(uint64(x)>>(y&63)^uint64(x)>>3) })
	add("counts", func(x, y Int) Int {
		return x.TrailingZeros().Add(y.OnesCount().Shl(Const(8))).Add(x.Or(Const(1)).Highest().Shl(Const(16)))
	}, func(x, y int64) int64 {
		return int64(bits.TrailingZeros64(uint64(x)) + bits.OnesCount64(uint64(y))<<8 + (bits.Len64(uint64(x|1))-1)<<16)
	})
	add("conditions", func(x, y Int) Int {
		sum := NewVar(Int{})
		for i, c := range []Cond{x.Equal(y), x.Less(y), x.Greater(y), x.Below(y), x.Has(y)} {
			[]func(Cond, func()){If, Rarely}[i%2](c, func() { sum.Set(sum.Get().Add(Const(1 << i))) })
			sum.Set(Choose(c.Not(), sum.Get(), sum.Get().Add(Const(256<<i))))
		}
		return sum.Get()
	}, func(x, y int64) (sum int64) {
		for i, holds := range []bool{x == y, x < y, x > y, uint64(x) < uint64(y), x&y != 0} {
			sum += int64(mask(holds) & (257 << i))
		}
		return sum
	})
	add("variables", func(x, y Int) Int {
		a, b := NewVar(x), NewVar(y)
		EachBit(x, func(bit Int) {
			oldA, oldB := a.Get(), b.Get()
			a.Set(bit.Sub(oldA).Xor(oldB))
			b.Set(oldA)
		})
		return a.Get().Sub(b.Get())
	}, func(x, y int64) int64 {
		for rest := uint64(x); rest != 0; rest &= rest - 1 {
			x, y = (int64(bits.TrailingZeros64(rest))-x)^y, x
		}
		return x - y
	})
	return checks
}

func memory() (checks []check) {
	add := func(name string, describe func(a, b, out Ptr), want func(j *Job, lane int) uint32) {
		checks = append(checks, check{name, func(job, out Ptr) { describe(job.Field("A"), job.Field("B"), out) }, want})
	}
	for count := 1; count <= 4; count *= 2 {
		add("LoadRepeated", func(a, _, out Ptr) { out.Store(a.At(1).LoadRepeated(count)) }, func(j *Job, lane int) uint32 { return j.A[1+lane%count] })
		add("StoreLanes", func(a, _, out Ptr) {
			for first := 0; first < Lanes; first += count {
				out.At(Lanes-count-first).StoreLanes(a.Load(), first, count)
			}
		}, func(j *Job, lane int) uint32 { return j.A[lane^(Lanes-count)] })
	}
	add("LoadHalves", func(_, b, out Ptr) { out.Store(LoadHalves(b.At(1), b.Held().Bytes(-24))) }, func(j *Job, lane int) uint32 { return append(j.B[1:5:5], j.A[2:6]...)[lane] })
	add("LoadBytes", func(a, _, out Ptr) { out.Store(a.LoadBytes()) }, func(j *Job, lane int) uint32 { return j.A[lane/4] >> (lane % 4 * 8) & 255 })
	add("StoreBytes", func(a, _, out Ptr) { out.StoreBytes(a.LoadBytes()) }, func(j *Job, lane int) uint32 { return j.A[lane] & mask(lane < 2) })
	add("Gather", func(a, b, out Ptr) { out.Store(b.Gather(a.Load().Sar(29))) }, func(j *Job, lane int) uint32 {
		return append(j.A[:], j.B[:]...)[Lanes+int32(j.A[lane])>>29]
	})
	add("LoadRecords", func(a, _, out Ptr) {
		pairs := LoadRecords(func(lane int) Ptr { return a.Bytes(4 * (7 - lane)) }, 2)
		room := Local[[Lanes][6]uint32]().At(0)
		room.StoreColumns(pairs[0], pairs[0], pairs[0], pairs[1], pairs[0], pairs[1])
		columns := room.LoadColumns()
		out.Store(columns[3].AddInt(columns[4]).AddInt(columns[5]))
	}, func(j *Job, lane int) uint32 { return j.A[7-lane] + 2*append(j.A[:], j.B[0])[8-lane] })
	add("integers", func(a, _, out Ptr) {
		for i, from := range []Ptr{As[int8](a), As[uint8](a), As[int16](a), As[uint16](a), As[int32](a), As[uint32](a)} {
			out.At(i).SetInt(from.Int().Shr(Const(4)))
		}
		As[uint8](out.At(6)).SetInt(a.At(0).Int())
		As[uint16](out.At(7)).SetInt(a.At(0).Int())
	}, func(j *Job, lane int) uint32 {
		a := j.A[0]
		return []uint32{uint32(int8(a) >> 4), a & 0xff >> 4, uint32(int16(a) >> 4), a & 0xffff >> 4, uint32(int32(a) >> 4), a >> 4, a & 0xff, a & 0xffff}[lane]
	})
	return checks
}
