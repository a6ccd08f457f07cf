package x86

import (
	"math/bits"

	"github.com/lanewise-go/lanewise/internal/compile/simd"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// byNibble returns, in each byte of x's type, what count gives for the byte's low half and
// what it gives for its high half. A byte shuffle looks both up in tables of 16.
func byNibble(x lane.Value, count func(uint8) int) (low, high lane.Value) {
	lookUp := func(nibbles lane.Value, shift int) lane.Value {
		table := make([]uint64, 16)
		for i := range table {
			table[i] = uint64(count(uint8(i << shift)))
		}
		return vpshufb.in(plain).of(x.Type(), simd.Pattern(lane.IntOf(8), table), nibbles.And(x.Bits(0x0f0f0f0f0f0f0f0f)))
	}
	return lookUp(x, 0), lookUp(shiftBy(&vpsrl, 16, x, 4), 4)
}

// onesCount counts within bytes, and then adds the bytes of each lane.
func onesCount(x lane.Value) lane.Value {
	low, high := byNibble(x, bits.OnesCount8)
	counts := apply(vpadd.of(8), low, high)
	switch x.Type().Bits {
	case 8:
		return counts
	case 64:
		return apply(&vpsadbw, counts, x.Bits(0))
	}
	counts = apply(&vpmaddubsw, counts, x.Bits(0x0101010101010101))
	if x.Type().Bits == 32 {
		return apply(&vpmaddwd, counts, x.Bits(0x00010001))
	}
	return counts
}

func (x isa) leadingZeros(a lane.Value) lane.Value {
	switch width := a.Type().Bits; {
	case width >= 32 && x.avx512:
		return apply(vplzcnt.of(width), a)
	case width == 8:
		return leadingZerosOfBytes(a)
	case width == 16:
		return simd.JoinLeadingZeros(leadingZerosOfBytes(a))
	case width == 32:
		return leadingZerosOfWords(a)
	}
	return simd.JoinLeadingZeros(leadingZerosOfWords(a))
}

func leadingZerosOfBytes(a lane.Value) lane.Value {
	low, high := byNibble(a, bits.LeadingZeros8)
	return apply(vpminu.of(8), low, high)
}

// leadingZerosOfWords reads the count for each 32 bits from the exponent of a float. A set
// bit some way below the highest is cleared first, so that the float cannot round up.
func leadingZerosOfWords(a lane.Value) lane.Value {
	const exponentOfTopBit = 127 + 31
	each := func(word uint64) lane.Value { return a.Bits(word<<32 | word) }
	float := apply(signedToFloat[w32].of(32), a.AndNot(shiftBy(&vpsrl, 32, a, 8)))
	// The top bit makes a negative float, whose sign takes the difference down to 0.
	count := apply(vpsubus.of(16), each(exponentOfTopBit), shiftBy(&vpsrl, 32, float, 23))
	return apply(vpminu.of(16), count, each(32))
}
