package vec

import "math"

// Lanes is the number of lanes of a Vec. The first four are its low half.
const Lanes = 8

// Across runs a body for the first lane of each vector in a row of so many lanes. WebAssembly has too
// few registers for both halves of many vectors, so there the body runs for every four, on low halves alone.
func Across(lanes int, body func(first int)) {
	current.lowOnly = Halved() && current.target.registers(vector) <= 16
	for first := 0; first < lanes; first += Width() {
		body(first)
	}
	current.lowOnly = false
}

// Width returns the number of lanes of a store, of a load of bytes and of a mask's bits: 8, or maybe 4 inside [Across].
func Width() int {
	if current.lowOnly {
		return Lanes / 2
	}
	return Lanes
}

// Vec is eight lanes, each a float32 or an int32 as the operation takes it. A mask is a Vec whose
// lanes each have all bits set or none.
type Vec struct {
	r registers
	// words is a constant, which is loaded anew for each use.
	words *[Lanes]uint32
	// signs has the top bits of a mask, and costs less.
	signs registers
}

// Words returns a constant.
func Words(word func(lane int) uint32) Vec {
	var words [Lanes]uint32
	for lane := range words {
		words[lane] = word(lane)
	}
	return Vec{words: &words}
}

// Word returns the constant with the same bits in each lane.
func Word[N ~int | ~int32 | ~uint8 | ~uint32](word N) Vec {
	return Words(func(int) uint32 { return uint32(word) })
}

// Float returns the constant with the same number in each lane.
func Float(x float32) Vec { return Word(math.Float32bits(x)) }

// LaneNumbers returns the constant 0, 1, … 7.
func LaneNumbers() Vec { return Words(func(lane int) uint32 { return uint32(lane) }) }

// Splat returns the low 32 bits of n in each lane.
func Splat(n Int) Vec {
	if n.v == nil {
		return Word(n.n)
	}
	return Vec{r: current.target.splat(n.v)}
}

// MaskOf returns the mask of the lanes whose bit is set.
func MaskOf(bits Int) Vec {
	own := Words(func(lane int) uint32 { return 1 << lane })
	return Splat(bits).And(own).EqualInt(own)
}

func (a Vec) held() registers {
	if a.words != nil {
		return current.target.constant(*a.words)
	}
	return a.r
}

// Held returns a constant in registers, so that it is loaded once.
func (a Vec) Held() Vec { return Vec{r: a.held()} }

func (a Vec) unary(op laneOp) Vec { return Vec{r: current.target.lanewise(op, a.held())} }

func (a Vec) binary(op laneOp, b Vec) Vec {
	return Vec{r: current.target.lanewise(op, a.held(), b.held())}
}

// Add returns a + b.
func (a Vec) Add(b Vec) Vec { return a.binary(add, b) }

// Sub returns a − b.
func (a Vec) Sub(b Vec) Vec { return a.binary(sub, b) }

// Mul returns a × b.
func (a Vec) Mul(b Vec) Vec { return a.binary(mul, b) }

// Div returns a / b.
func (a Vec) Div(b Vec) Vec { return a.binary(div, b) }

// Sqrt returns the square root, exactly rounded.
func (a Vec) Sqrt() Vec { return a.unary(sqrt) }

// Floor rounds down.
func (a Vec) Floor() Vec { return a.unary(floor) }

// Neg returns −a.
func (a Vec) Neg() Vec { return a.Xor(Word(uint32(1 << 31))) }

// Abs clears the sign.
func (a Vec) Abs() Vec { return a.And(Word(math.MaxInt32)) }

// Min returns a if a < b, and otherwise b. For NaN and ±0 that is not Go's min.
func (a Vec) Min(b Vec) Vec { return a.binary(minimum, b) }

// Max returns a if a > b, and otherwise b. For NaN and ±0 that is not Go's max.
func (a Vec) Max(b Vec) Vec { return a.binary(maximum, b) }

// Equal returns the mask of a == b.
func (a Vec) Equal(b Vec) Vec { return a.binary(equal, b) }

// IsNumber returns the mask of the lanes that are not NaN.
func (a Vec) IsNumber() Vec { return a.binary(equal, a) }

// Unequal returns the mask of a != b.
func (a Vec) Unequal(b Vec) Vec { return a.binary(unequal, b) }

// Less returns the mask of a < b.
func (a Vec) Less(b Vec) Vec { return a.binary(less, b) }

// LessOrEqual returns the mask of a <= b.
func (a Vec) LessOrEqual(b Vec) Vec { return a.binary(lessOrEqual, b) }

// And returns a & b.
func (a Vec) And(b Vec) Vec { return a.binary(and, b) }

// Or returns a | b.
func (a Vec) Or(b Vec) Vec { return a.binary(or, b) }

// Xor returns a ^ b.
func (a Vec) Xor(b Vec) Vec { return a.binary(xor, b) }

// AndNot returns a &^ b.
func (a Vec) AndNot(b Vec) Vec { return a.binary(andNot, b) }

// AddInt returns a + b.
func (a Vec) AddInt(b Vec) Vec { return a.binary(addInt, b) }

// SubInt returns a − b.
func (a Vec) SubInt(b Vec) Vec { return a.binary(subInt, b) }

// MulInt returns a × b.
func (a Vec) MulInt(b Vec) Vec { return a.binary(mulInt, b) }

// MinInt returns the lesser.
func (a Vec) MinInt(b Vec) Vec { return a.binary(minInt, b) }

// MaxInt returns the greater.
func (a Vec) MaxInt(b Vec) Vec { return a.binary(maxInt, b) }

// EqualInt returns the mask of a == b.
func (a Vec) EqualInt(b Vec) Vec { return a.binary(equalInt, b) }

// GreaterInt returns the mask of a > b.
func (a Vec) GreaterInt(b Vec) Vec { return a.binary(greaterInt, b) }

// ToFloat returns float32(a).
func (a Vec) ToFloat() Vec { return a.unary(toFloat) }

// ToInt returns int32(a). As in Go, processors disagree on NaN and on what does not fit.
func (a Vec) ToInt() Vec { return a.unary(toInt) }

func (a Vec) shifted(op laneOp, by int) Vec {
	if by == 0 {
		return a
	}
	return Vec{r: current.target.shift(op, a.held(), by)}
}

// Shl returns a << by.
func (a Vec) Shl(by int) Vec { return a.shifted(shl, by) }

// Shr returns uint32(a) >> by.
func (a Vec) Shr(by int) Vec { return a.shifted(shr, by) }

// Sar returns int32(a) >> by.
func (a Vec) Sar(by int) Vec { return a.shifted(sar, by) }

// HasBit returns the mask of the lanes that have a bit, where 31 is the sign.
func (a Vec) HasBit(bit int) Vec {
	signs := a.Shl(31 - bit).Held()
	return Vec{r: signs.Sar(31).r, signs: signs.r}
}

func (a Vec) mask() registers {
	if a.signs[0] != nil && current.target.signs() {
		return a.signs
	}
	return a.held()
}

// Select returns yes in the lanes of a mask, and no in the others.
func Select(mask, yes, no Vec) Vec {
	return Vec{r: current.target.selected(mask.mask(), yes.held(), no.held())}
}

// Bits returns a bit for each lane of a mask.
func (a Vec) Bits() Int { return Int{v: current.target.bits(a.mask(), Width())} }

// LowBits is Bits for the low half.
func (a Vec) LowBits() Int { return Int{v: current.target.bits(a.mask(), Lanes/2)} }

// Any holds if a mask has some lane.
func (a Vec) Any() Cond { return a.Bits().NotZero() }

// All holds if a mask has every lane.
func (a Vec) All() Cond { return a.Bits().Equal(Const(1<<Width() - 1)) }

// Lane returns the 32 bits of a lane, without a sign.
func (a Vec) Lane(lane int) Int { return Int{v: current.target.lane(a.held(), lane)} }

// Shuffle picks four lanes for each half, from the same half of a (0 to 3) and of b (4 to 7).
func Shuffle(a, b Vec, picks ...int) Vec {
	return Vec{r: current.target.shuffle(a.held(), b.held(), [4]int(picks))}
}

// Swizzle is [Shuffle] from a alone.
func (a Vec) Swizzle(picks ...int) Vec {
	a = a.Held()
	return Shuffle(a, a, picks...)
}

// Blend returns b in the lanes that have their bit in fromB, and a in the others.
func Blend(a, b Vec, fromB uint8) Vec { return Vec{r: current.target.blend(a.held(), b.held(), fromB)} }

// Halves returns a half of a, 0 or 1, followed by a half of b.
func Halves(a Vec, ofA int, b Vec, ofB int) Vec {
	return Vec{r: current.target.halves(a.held(), ofA, b.held(), ofB)}
}

// Permute returns in each lane the lane of a that the low three bits of lanes name there.
func (a Vec) Permute(lanes Vec) Vec { return Vec{r: current.target.permute(a.held(), lanes.held())} }
