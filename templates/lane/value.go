package lane

import (
	"fmt"
	"math"
)

// Value is a node with the sign by which later operations read it. Its methods
// build nodes, and panic if types do not match.
type Value struct {
	Node
	signed bool
}

// Leaf returns a Load, RowLoad, Param or Carry.
//
//go:noinline
func Leaf(op Op, t Type, index, part int) Value {
	return Value{Node: Make(Def{Op: op, Type: t, Index: index, Part: part})}
}

// LookUp returns a part of element v of a Table operand. The position must be in range.
func (v Value) LookUp(t Type, operand, part int) Value {
	return Value{Node: Make(Def{Op: Lookup, Type: t, Args: [3]Node{v.Node}, Index: operand, Part: part})}
}

// Bits returns the constant of type t with the given low bits.
//
//go:noinline
func Bits(t Type, bits uint64) Value {
	return Value{Node: Make(Def{Op: Const, Type: t, Bits: bits & (math.MaxUint64 >> (64 - t.Bits))})}
}

// Bits returns the constant of v's type with the given low bits.
func (v Value) Bits(bits uint64) Value { return Value{Bits(v.Type(), bits).Node, v.signed} }

// Const returns the constant x in v's type.
func (v Value) Const(x float64) Value {
	switch v.Type() {
	case F32:
		return v.Bits(uint64(math.Float32bits(float32(x))))
	case F64:
		return v.Bits(math.Float64bits(x))
	}
	return v.Bits(uint64(int64(x)))
}

// TopBit returns the constant of v's type with only the sign bit set.
func (v Value) TopBit() Value { return v.Bits(1 << (v.Type().Bits - 1)) }

// IsSigned reports whether v is read as a signed integer.
func (v Value) IsSigned() bool { return v.signed }

// WithSign returns v, to be read as signed or not.
//
//go:noinline
func (v Value) WithSign(signed bool) Value { return Value{v.Node, signed && v.Type().Kind == Int} }

// Signed returns v's bits as a signed integer.
func (v Value) Signed() Value { return v.As(IntOf(v.Type().Bits)).WithSign(true) }

// Unsigned returns v's bits as an unsigned integer.
func (v Value) Unsigned() Value { return v.As(IntOf(v.Type().Bits)).WithSign(false) }

// Float returns v's bits as a float.
func (v Value) Float() Value { return v.As(Type{Float, v.Type().Bits}) }

// As returns v's bits as another type of the same width.
func (v Value) As(t Type) Value {
	switch bits, constant := v.Constant(); {
	case t == v.Type():
		return v
	case t.Bits != v.Type().Bits:
		panic(fmt.Sprintf("lane: bitcast of %v to %v", v.Type(), t))
	case constant:
		return Bits(t, bits)
	case v.Op() == Bitcast:
		return Value{Node: v.Args()[0]}.As(t)
	}
	return v.Apply(Bitcast, t)
}

// Apply returns a one-argument op on v, with a result of type t.
//
//go:noinline
func (v Value) Apply(op Op, t Type) Value {
	return Value{Node: Make(Def{Op: op, Type: t, Args: [3]Node{v.Node}})}
}

// same builds d from v and more arguments of v's type. The result has that
// type too, unless d names one.
func (v Value) same(d Def, more ...Value) Value {
	d.Args[0] = v.Node
	for i, w := range more {
		if w.Type() != v.Type() {
			panic(fmt.Sprintf("lane: %s of %v and %v", d.Op, v.Type(), w.Type()))
		}
		d.Args[i+1] = w.Node
	}
	if d.Type == (Type{}) {
		d.Type = v.Type()
	}
	return Value{Node: Make(d)}.WithSign(v.signed)
}

// binary is same for two arguments.
//
//go:noinline
func (v Value) binary(op Op, signed bool, w Value) Value {
	return v.same(Def{Op: op, Signed: signed}, w)
}

// Add returns v+w.
func (v Value) Add(w Value) Value { return v.binary(Add, false, w) }

// Sub returns v-w.
func (v Value) Sub(w Value) Value { return v.binary(Sub, false, w) }

// Mul returns v*w.
func (v Value) Mul(w Value) Value { return v.binary(Mul, false, w) }

// MulHigh returns the upper half of the unsigned product.
func (v Value) MulHigh(w Value) Value { return v.binary(MulHigh, false, w) }

// Div returns v/w.
func (v Value) Div(w Value) Value { return v.binary(Div, v.signed, w) }

// FMA returns v*w+addend, rounded once.
//
//go:noinline
func (v Value) FMA(w, addend Value) Value { return v.same(Def{Op: FMA}, w, addend) }

// ExactMulAdd is FMA for a product that is known to need no rounding.
func (v Value) ExactMulAdd(w, addend Value) Value {
	return v.same(Def{Op: FMA, Exact: true}, w, addend)
}

// Neg returns -v.
//
//go:noinline
func (v Value) Neg() Value { return v.same(Def{Op: Neg}) }

// Abs returns |v|.
func (v Value) Abs() Value {
	if v.Type().Kind == Int && !v.signed {
		return v
	}
	return v.same(Def{Op: Abs, Signed: v.signed})
}

// Min returns Go's min(v, w).
func (v Value) Min(w Value) Value { return v.binary(Min, v.signed, w) }

// Max returns Go's max(v, w).
func (v Value) Max(w Value) Value { return v.binary(Max, v.signed, w) }

// AtMost returns v if it is below limit, and limit otherwise, for a NaN too.
func (v Value) AtMost(limit Value) Value { return v.Lt(limit).Select(v, limit) }

// AtLeast returns v if it is above limit, and limit otherwise, for a NaN too.
func (v Value) AtLeast(limit Value) Value { return v.Gt(limit).Select(v, limit) }

// Sqrt returns the square root.
//
//go:noinline
func (v Value) Sqrt() Value { return v.same(Def{Op: Sqrt}) }

// Round returns v as a whole number.
//
//go:noinline
func (v Value) Round(r Rounding) Value { return v.same(Def{Op: Round, Rounding: r}) }

// bitwise applies op to the bits of floats too, and to masks of unequal width.
func (v Value) bitwise(op Op, w Value) Value {
	switch v.Type().Kind {
	case Float:
		return v.Unsigned().bitwise(op, w.Unsigned()).Float()
	case Mask:
		w = w.Resize(v.Type().Bits)
	}
	return v.binary(op, false, w)
}

// And returns v&w.
func (v Value) And(w Value) Value { return v.bitwise(And, w) }

// Or returns v|w.
func (v Value) Or(w Value) Value { return v.bitwise(Or, w) }

// Xor returns v^w.
func (v Value) Xor(w Value) Value { return v.bitwise(Xor, w) }

// AndNot returns v&^w.
func (v Value) AndNot(w Value) Value { return v.bitwise(AndNot, w) }

// Not returns ^v.
//
//go:noinline
func (v Value) Not() Value { return v.same(Def{Op: Not}) }

// SignBit returns v with all but its top bit cleared.
func (v Value) SignBit() Value { return v.And(v.TopBit()) }

// Shl returns v<<count.
func (v Value) Shl(count Value) Value { return v.binary(Shl, false, count) }

// Shr returns v>>count.
func (v Value) Shr(count Value) Value { return v.binary(Shr, v.signed, count) }

// ShlBy is Shl by a constant.
func (v Value) ShlBy(count int) Value { return v.Shl(v.Bits(uint64(count))) }

// ShrBy is Shr by a constant.
func (v Value) ShrBy(count int) Value { return v.Shr(v.Bits(uint64(count))) }

//go:noinline
func (v Value) compare(op Op, signed bool, w Value) Value {
	return v.same(Def{Op: op, Type: Type{Mask, v.Type().Bits}, Signed: signed}, w)
}

// Eq returns the mask v == w.
func (v Value) Eq(w Value) Value { return v.compare(Eq, false, w) }

// Ne returns the mask v != w.
func (v Value) Ne(w Value) Value { return v.compare(Ne, false, w) }

// Lt returns the mask v < w.
func (v Value) Lt(w Value) Value { return v.compare(Lt, v.signed, w) }

// Le returns the mask v <= w.
func (v Value) Le(w Value) Value { return v.compare(Le, v.signed, w) }

// Gt returns the mask v > w.
func (v Value) Gt(w Value) Value { return w.compare(Lt, v.signed, v) }

// Ge returns the mask v >= w.
func (v Value) Ge(w Value) Value { return w.compare(Le, v.signed, v) }

// IsNaN returns the mask v != v.
func (v Value) IsNaN() Value { return v.Ne(v) }

// IsZero returns the mask v == 0.
func (v Value) IsZero() Value { return v.Eq(v.Bits(0)) }

// IsNegative returns the mask of lanes whose top bit is set.
func (v Value) IsNegative() Value { return v.Signed().Lt(v.Signed().Bits(0)) }

// Select returns set in the lanes of the mask v, and unset in the others.
func (v Value) Select(set, unset Value) Value {
	return v.Resize(set.Type().Bits).choose(Select, set, unset)
}

// Rare is Select for a mask that is seldom set: slow is computed only when some
// lane needs it. Values chosen by one mask share a branch.
func (v Value) Rare(slow, fast Value) Value { return v.choose(Rare, slow, fast) }

func (v Value) choose(op Op, set, unset Value) Value {
	if v.Type().Kind != Mask || set.Type() != unset.Type() {
		panic(fmt.Sprintf("lane: %s by %v of %v and %v", op, v.Type(), set.Type(), unset.Type()))
	}
	return Value{Make(Def{Op: op, Type: set.Type(), Args: [3]Node{v.Node, set.Node, unset.Node}}), set.signed}
}

// Resize returns v in another width.
func (v Value) Resize(bits int) Value {
	from := v.Type()
	switch {
	case bits == from.Bits:
		return v
	case from.Kind == Mask && v.Op() == Resize:
		return Value{Node: v.Args()[0]}.Resize(bits)
	}
	return v.same(Def{Op: Resize, Type: Type{from.Kind, bits}, Signed: v.signed && bits > from.Bits})
}

// ToFloat returns the float nearest to the integer v.
func (v Value) ToFloat(t Type) Value {
	if v.Type().Bits < 32 {
		v = v.Resize(32).Signed()
	}
	return v.same(Def{Op: ToFloat, Type: t, Signed: v.signed})
}

// ToInt truncates the float v to an integer that can hold it.
func (v Value) ToInt(bits int, signed bool) Value {
	if bits < 32 {
		return v.ToInt(32, true).Resize(bits).WithSign(signed)
	}
	return v.same(Def{Op: ToInt, Type: IntOf(bits), Signed: signed}).WithSign(signed)
}

// Saturate truncates the float v to an integer, clamped to its range, with NaN as 0.
func (v Value) Saturate(bits int, signed bool) Value {
	return v.same(Def{Op: Saturate, Type: IntOf(bits), Signed: signed}).WithSign(signed)
}

// Jam clears the low bits of v and sets the next if any of them was set. This is
// rounding to odd: a later rounding to two bits fewer acts as the only one.
func (v Value) Jam(bits int) Value {
	x := v.Unsigned()
	low := x.Bits(1<<bits - 1)
	return x.Or(x.And(low).Add(low)).AndNot(low).As(v.Type()).WithSign(v.signed)
}

// ToFloatOdd returns the integer v as a float of the same width, rounded to odd
// if it does not fit, so that rounding on to a narrower float rounds only once.
func (v Value) ToFloatOdd() Value {
	t := Type{Float, v.Type().Bits}
	precision := t.Mantissa() + 1
	fits := v.Abs().Unsigned().ShrBy(precision).IsZero()
	return fits.Select(v, v.Jam(t.Bits-precision)).ToFloat(t)
}

// Mantissa returns how many fraction bits a float type stores.
func (t Type) Mantissa() int {
	if t == F32 {
		return 23
	}
	return 52
}
