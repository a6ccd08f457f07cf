package templates

import (
	"math"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// addSat is the definition of lane.AddSat.
func addSat(a, b lane.Value) lane.Value {
	if !a.IsSigned() {
		return a.Add(b.Min(a.Not()))
	}
	sum := a.Add(b)
	return sum.Xor(a).And(sum.Xor(b)).IsNegative().Select(endOnSideOf(a), sum)
}

// subSat is the definition of lane.SubSat.
func subSat(a, b lane.Value) lane.Value {
	if !a.IsSigned() {
		return a.Max(b).Sub(b)
	}
	difference := a.Sub(b)
	return difference.Xor(a).And(a.Xor(b)).IsNegative().Select(endOnSideOf(a), difference)
}

// endOnSideOf returns the smallest signed integer for a negative a, and else the largest.
func endOnSideOf(a lane.Value) lane.Value {
	top := a.Type().Bits - 1
	return a.Unsigned().ShrBy(top).Add(a.Bits(1<<top - 1))
}

// onesCount is the definition of lane.OnesCount. It counts within pairs of bits, then
// adds neighbouring counts until one is left.
func onesCount(x lane.Value) lane.Value {
	x = x.Unsigned()
	everyByte := func(b uint64) lane.Value { return x.Bits(math.MaxUint64 / 0xff * b) }
	x = x.Sub(x.ShrBy(1).And(everyByte(0x55)))
	x = x.And(everyByte(0x33)).Add(x.ShrBy(2).And(everyByte(0x33)))
	x = x.Add(x.ShrBy(4)).And(everyByte(0x0f))
	if x.Type().Bits == 8 {
		return x
	}
	for shift := 8; shift < x.Type().Bits; shift *= 2 {
		x = x.Add(x.ShrBy(shift))
	}
	return x.And(x.Bits(0x7f))
}

// leadingZeros is the definition of lane.LeadingZeros. It copies the highest set bit
// into all below it, and counts what stays clear.
func leadingZeros(x lane.Value) lane.Value {
	x = x.Unsigned()
	for shift := 1; shift < x.Type().Bits; shift *= 2 {
		x = x.Or(x.ShrBy(shift))
	}
	return x.Not().OnesCount()
}

// trailingZeros counts the bits that subtracting 1 turns on.
func trailingZeros(x lane.Value) lane.Value { return x.Sub(x.Bits(1)).AndNot(x).OnesCount() }
