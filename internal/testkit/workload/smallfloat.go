package workload

import (
	"math"

	"github.com/lanewise-go/lanewise/device/num"
)

// These are the scalar conversions that a careful user would write for a plain
// loop. They round to nearest even and handle subnormals, infinities and NaN.

const float32Infinity = 0x7f800000

// narrow rounds x to a format with some fraction bits and exponent bias, and
// returns its sign in bit 0 and its other bits. Those exceed the format's range
// if x does.
func narrow(x float32, fraction, bias uint32) (sign, rest uint32) {
	bits := math.Float32bits(x)
	sign, rest = bits>>31, bits<<1>>1
	if rest < (128-bias)<<23 { // adding leaves a subnormal's bits at the bottom
		magic := (151 - bias - fraction) << 23
		return sign, math.Float32bits(math.Float32frombits(rest)+math.Float32frombits(magic)) - magic
	}
	drop := 23 - fraction
	return sign, (rest - (127-bias)<<23 + 1<<(drop-1) - 1 + rest>>drop&1) >> drop
}

// ToFloat16 rounds x.
func ToFloat16(x float32) num.Float16 {
	sign, rest := narrow(x, 10, 15)
	if x != x {
		return num.Float16FromBits(0x7e00)
	}
	return num.Float16FromBits(uint16(sign<<15 | min(rest, 0x7c00)))
}

// ToFloat8E5M2 rounds x.
func ToFloat8E5M2(x float32) num.Float8E5M2 {
	sign, rest := narrow(x, 2, 15)
	if x != x {
		return num.Float8E5M2FromBits(0x7e)
	}
	return num.Float8E5M2FromBits(uint8(sign<<7 | min(rest, 0x7c)))
}

// ToFloat8E4M3 rounds x, and saturates.
func ToFloat8E4M3(x float32) num.Float8E4M3 {
	sign, rest := narrow(x, 3, 7)
	if x != x {
		return num.Float8E4M3FromBits(0x7f)
	}
	return num.Float8E4M3FromBits(uint8(sign<<7 | min(rest, 0x7e)))
}

// ToBFloat16 rounds x.
func ToBFloat16(x float32) num.BFloat16 {
	if x != x {
		return num.BFloat16FromBits(0x7fc0)
	}
	bits := math.Float32bits(x)
	return num.BFloat16FromBits(uint16((bits + 0x7fff + bits>>16&1) >> 16))
}

// ToComplex32 rounds each part of z.
func ToComplex32(z complex64) num.Complex32 {
	return num.Complex32{Re: ToFloat16(real(z)), Im: ToFloat16(imag(z))}
}

// FromFloat16 widens x.
func FromFloat16(x num.Float16) float32 {
	bits := uint32(x.Bits())
	shifted := bits>>15<<31 | bits&0x7fff<<13
	if bits&0x7c00 == 0x7c00 {
		shifted |= float32Infinity
	}
	return math.Float32frombits(shifted) * 0x1p112
}

// FromBFloat16 widens x.
func FromBFloat16(x num.BFloat16) float32 { return math.Float32frombits(uint32(x.Bits()) << 16) }

// FromComplex32 widens z.
func FromComplex32(z num.Complex32) complex64 { return complex(FromFloat16(z.Re), FromFloat16(z.Im)) }

var e4m3Values, e5m2Values [256]float32

func init() {
	for bits := range 256 {
		e4m3Values[bits] = num.Float8E4M3FromBits(uint8(bits)).Float32()
		e5m2Values[bits] = num.Float8E5M2FromBits(uint8(bits)).Float32()
	}
}

// FromFloat8E4M3 widens x.
func FromFloat8E4M3(x num.Float8E4M3) float32 { return e4m3Values[x.Bits()] }

// FromFloat8E5M2 widens x.
func FromFloat8E5M2(x num.Float8E5M2) float32 { return e5m2Values[x.Bits()] }
