package vec

// Int is a signed integer of 64 bits. The zero Int is the constant 0.
type Int struct {
	v *value // nil for a constant
	n int
}

// Const returns a constant.
func Const[N ~int | ~int32 | ~uint8 | ~uint16 | ~uint32](n N) Int { return Int{n: int(n)} }

func (a Int) held() *value {
	if a.v == nil {
		return current.target.number(a.n)
	}
	return a.v
}

// small reports whether a is a constant that any target's instructions can hold.
func (a Int) small() bool { return a.v == nil && a.n == int(int32(a.n)) }

func (a Int) apply(op intOp, b Int) Int {
	if b == (Int{}) && op != intMul && op != intAnd {
		return a
	}
	if a.v == nil && b.v == nil {
		return Const([...]int{a.n + b.n, a.n - b.n, a.n * b.n, a.n & b.n, a.n | b.n, a.n ^ b.n, a.n << (b.n & 63), int(uint(a.n) >> (b.n & 63))}[op])
	}
	return Int{v: current.target.integer(op, a.held(), b)}
}

// Add returns a + b.
func (a Int) Add(b Int) Int { return a.apply(intAdd, b) }

// Sub returns a − b.
func (a Int) Sub(b Int) Int { return a.apply(intSub, b) }

// Mul returns a × b.
func (a Int) Mul(b Int) Int { return a.apply(intMul, b) }

// And returns a & b.
func (a Int) And(b Int) Int { return a.apply(intAnd, b) }

// Or returns a | b.
func (a Int) Or(b Int) Int { return a.apply(intOr, b) }

// Xor returns a ^ b.
func (a Int) Xor(b Int) Int { return a.apply(intXor, b) }

// AndNot returns a &^ b.
func (a Int) AndNot(b Int) Int {
	if b.v == nil {
		return a.And(Const(^b.n))
	}
	return Int{v: current.target.integer(intAndNot, a.held(), b)}
}

// Shl returns a << b, for b below 64.
func (a Int) Shl(b Int) Int { return a.apply(intShl, b) }

// Shr returns uint64(a) >> b, for b below 64.
func (a Int) Shr(b Int) Int { return a.apply(intShr, b) }

// TrailingZeros is that of package bits.
func (a Int) TrailingZeros() Int { return Int{v: current.target.unaryInt(trailingZeros, a.held())} }

// Highest returns the number of the highest bit that is set.
func (a Int) Highest() Int {
	return Int{v: current.target.unaryInt(leadingZeros, a.held())}.Xor(Const(63))
}

// OnesCount is that of package bits.
func (a Int) OnesCount() Int { return Int{v: current.target.unaryInt(onesCount, a.held())} }

// WithoutLowest returns a & (a − 1).
func (a Int) WithoutLowest() Int { return Int{v: current.target.unaryInt(withoutLowest, a.held())} }

// Min returns the lesser.
func (a Int) Min(b Int) Int { return Choose(a.Less(b), a, b) }

// Max returns the greater.
func (a Int) Max(b Int) Int { return Choose(a.Less(b), b, a) }

// Choose returns yes if c holds, and otherwise no, without a branch.
func Choose(c Cond, yes, no Int) Int { return Int{v: current.target.choose(c, yes.held(), no.held())} }

// Cond is a comparison of two integers.
type Cond struct {
	relation relation
	a, b     Int
}

// relation lies next to its opposite.
type relation uint8

const (
	isEqual relation = iota
	isUnequal
	isLess
	isNotLess
	isGreater
	isNotGreater
	isBelow
	isNotBelow
	sharesNoBit
	sharesBit
)

// Not returns the opposite.
func (c Cond) Not() Cond { return Cond{c.relation ^ 1, c.a, c.b} }

// Equal is a == b.
func (a Int) Equal(b Int) Cond { return Cond{isEqual, a, b} }

// Less is a < b.
func (a Int) Less(b Int) Cond { return Cond{isLess, a, b} }

// Greater is a > b.
func (a Int) Greater(b Int) Cond { return Cond{isGreater, a, b} }

// Below is uint64(a) < uint64(b).
func (a Int) Below(b Int) Cond { return Cond{isBelow, a, b} }

// Has is a&b != 0.
func (a Int) Has(b Int) Cond { return Cond{sharesBit, a, b} }

// IsZero is a == 0.
func (a Int) IsZero() Cond { return a.Equal(Int{}) }

// NotZero is a != 0.
func (a Int) NotZero() Cond { return a.IsZero().Not() }
