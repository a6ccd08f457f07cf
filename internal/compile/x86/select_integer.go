package x86

import (
	"github.com/lanewise-go/lanewise/internal/compile/simd"
	"github.com/lanewise-go/lanewise/templates/lane"
)

func (x isa) integer(d lane.Def, a, b lane.Value) lane.Value {
	bits := d.Type.Bits
	lacks64 := bits == 64 && !x.avx512
	switch d.Op {
	case lane.Add:
		return apply(vpadd.of(bits), a, b)
	case lane.Sub:
		return apply(vpsub.of(bits), a, b)
	case lane.AddSat:
		if bits <= 16 {
			return apply(bySign(d.Signed, &vpadds, &vpaddus).of(bits), a, b)
		}
	case lane.SubSat:
		if bits <= 16 {
			return apply(bySign(d.Signed, &vpsubs, &vpsubus).of(bits), a, b)
		}
	case lane.OnesCount:
		return onesCount(a)
	case lane.LeadingZeros:
		return x.leadingZeros(a)
	case lane.Neg:
		return a.Bits(0).Sub(a)
	case lane.Abs:
		if lacks64 {
			return a.IsNegative().Select(a.Neg(), a)
		}
		return apply(vpabs.of(bits), a)
	case lane.Min:
		if lacks64 {
			return a.AtMost(b)
		}
		return apply(bySign(d.Signed, &vpmins, &vpminu).of(bits), a, b)
	case lane.Max:
		if lacks64 {
			return a.AtLeast(b)
		}
		return apply(bySign(d.Signed, &vpmaxs, &vpmaxu).of(bits), a, b)
	case lane.Mul:
		return x.multiply(a, b)
	case lane.MulHigh:
		return multiplyHigh(a, b)
	case lane.Div:
		if lacks64 {
			return simd.Divide64(a, b, 32)
		} else if bits == 64 {
			return simd.Divide64(a, b, 64)
		}
		// The one quotient that does not fit, 2^31, converts to its wrapped value here.
		return simd.FloatQuotient(a, b).ToInt(bits, d.Signed)
	}
	return lane.Value{}
}

func bySign[T any](isSigned bool, signed, unsigned T) T {
	if isSigned {
		return signed
	}
	return unsigned
}

// addProducts is as in simd.Target.
func addProducts(total, a, b lane.Value) lane.Value {
	return instruction{form: pairwise}.of(total.Type(), total, a, b)
}

// tableBytes is as in simd.Target. Narrow entries can be permuted only within a block.
func (x isa) tableBytes(bits int) int {
	if bits == 8 || bits == 16 && !x.avx512 {
		return simd.BlockBytes
	}
	return x.registerBytes()
}

// permute is as in simd.Target.
func (x isa) permute(table, position lane.Value) lane.Value {
	switch t := table.Type(); {
	case x.tableBytes(t.Bits) == simd.BlockBytes:
		return apply(&vpshufb, table, simd.UnitPositions(position, 8))
	case x.avx512:
		return vperm.of(t.Bits).in(wholeTable).of(t, position, table)
	default:
		return vperm.of(32).in(wholeTable).of(t, simd.UnitPositions(position, 32), table)
	}
}

// pairs works on lanes of the given width two at a time, in instructions for
// twice that width. The even lane of a pair is its low half.
type pairs int

func (p pairs) mask(v lane.Value, bits uint64) lane.Value {
	// A constant fills its register, so one of a wider type can pose as one of v's.
	wide := lane.Bits(lane.IntOf(2*int(p)), bits)
	return v.And(wide.Apply(lane.Bitcast, v.Type()))
}

func (p pairs) even(v lane.Value) lane.Value { return p.mask(v, 1<<p-1) }
func (p pairs) odd(v lane.Value) lane.Value  { return p.mask(v, (1<<p-1)<<p) }
func (p pairs) down(v lane.Value) lane.Value { return shiftBy(&vpsrl, 2*int(p), v, int(p)) }
func (p pairs) up(v lane.Value) lane.Value   { return shiftBy(&vpsll, 2*int(p), v, int(p)) }

func shiftBy(kind *shifts, bits int, v lane.Value, count int) lane.Value {
	return kind.byNumber.of(bits).in(registers).with(count).of(v.Type(), v)
}

// multiplyLow returns the 64-bit products of the low 32 bits of each lane.
func multiplyLow(a, b lane.Value) lane.Value { return apply(&vpmuludq, a, b) }

func (x isa) multiply(a, b lane.Value) lane.Value {
	switch bits := a.Type().Bits; {
	case bits == 8:
		p := pairs(8)
		return p.even(apply(vpmull.of(16), a, b)).Or(apply(vpmull.of(16), p.down(a), p.odd(b)))
	case bits == 64 && simd.Extended(true, a, b):
		return apply(&vpmuldq, a, b)
	case bits == 64 && simd.Extended(false, a, b):
		return multiplyLow(a, b)
	case bits == 64 && !x.avx512:
		return simd.Multiply64(a, b, multiplyLow)
	default:
		return apply(vpmull.of(bits), a, b)
	}
}

func multiplyHigh(a, b lane.Value) lane.Value {
	switch bits := a.Type().Bits; bits {
	case 8:
		p := pairs(8)
		return p.odd(apply(&vpmulhuw, p.odd(a), p.odd(b))).Or(apply(&vpmulhuw, p.even(a), p.up(b)))
	case 16:
		return apply(&vpmulhuw, a, b)
	case 32:
		p := pairs(32)
		return p.odd(multiplyLow(p.down(a), p.down(b))).Or(p.down(multiplyLow(a, b)))
	}
	return simd.MultiplyHigh64(a, b, multiplyLow)
}

func (x isa) shift(d lane.Def, a, count lane.Value) lane.Value {
	kind := &vpsll
	if d.Op == lane.Shr {
		kind = bySign(d.Signed, &vpsra, &vpsrl)
	}
	bits := d.Type.Bits
	constant, isConstant := count.Constant()
	uniform := isConstant || count.Uniform() && !a.Uniform()
	a, count = a.Unsigned(), count.Unsigned()
	switch {
	case d.Signed && (bits == 64 && !x.avx512 || bits == 8 && uniform):
		// Shift in zeros, then extend from wherever the sign bit has got to.
		count = count.Min(count.Const(float64(bits - 1)))
		moved := a.TopBit().Shr(count)
		return a.Shr(count).Xor(moved).Sub(moved)
	case bits == 8 && uniform:
		// Shift whole pairs, then clear what crossed from one lane to the other.
		return shiftAll(kind, a, count).And(x.bitsThatStay(kind, count))
	case isConstant:
		return shiftBy(kind, bits, a, int(min(constant, 64)))
	case uniform && bits == 16 && !x.avx512:
		return shiftAll(kind, a, count)
	}
	return x.shiftEach(kind, bits, a, count)
}

// bitsThatStay returns a byte of ones after a shift by a uniform count.
func (x isa) bitsThatStay(kind *shifts, count lane.Value) lane.Value {
	constant, isConstant := count.Constant()
	switch {
	case !isConstant:
		return x.shiftEach(kind, 8, count.Const(-1), count)
	case kind == &vpsll:
		return count.Bits(0xff << constant)
	}
	return count.Bits(0xff >> constant)
}

// shiftAll shifts 16-bit lanes by a uniform count.
func shiftAll(kind *shifts, a, count lane.Value) lane.Value {
	if constant, isConstant := count.Constant(); isConstant {
		return shiftBy(kind, 16, a, int(constant))
	}
	firstLane := lane.Bits(lane.IntOf(64), 1<<count.Type().Bits-1).Apply(lane.Bitcast, count.Type())
	return kind.all16.in(counted).of(a.Type(), a, count.And(firstLane))
}

// shiftEach shifts lanes of the given width, each by its own count.
func (x isa) shiftEach(kind *shifts, bits int, a, count lane.Value) lane.Value {
	if bits >= 32 || bits == 16 && x.avx512 {
		return apply(kind.each.of(bits), a, count)
	}
	p := pairs(bits)
	even := func(v lane.Value) lane.Value { return x.shiftEach(kind, 2*bits, v, p.even(count)) }
	odd := func(v lane.Value) lane.Value { return x.shiftEach(kind, 2*bits, v, p.down(count)) }
	switch kind {
	case &vpsll:
		return p.even(even(a)).Or(odd(p.odd(a)))
	case &vpsrl:
		return p.odd(odd(a)).Or(even(p.even(a)))
	}
	return p.odd(odd(a)).Or(p.down(even(p.up(a))))
}
