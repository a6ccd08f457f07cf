package x86

import "github.com/lanewise-go/lanewise/internal/compile/simd"

// opcode is a row of the tables in opcodes_*.go, which follow Intel's manual.
type opcode struct {
	name      string // in Go's assembler
	traits    traits
	byte      uint8
	placement placement
}

// Name implements code.Opcode.
func (o *opcode) Name() string { return o.name }

// traits is the rest of an encoding. The prefix, the map and the digit are numbers, and the others are bits.
type traits uint16

const (
	// The mandatory prefix, as VEX numbers it.
	p66, pF3, pF2, prefixField traits = 1, 2, 3, 3
	// The opcode map.
	m0F, m0F38, m0F3A, mapField traits = 1 << 2, 2 << 2, 3 << 2, 3 << 2
)

// An opcode with no register in the reg field of its ModRM byte has a digit there.
const (
	digit0 traits = iota << 4
	digit1
	digit2
	digit3
	digit4
	digit5
	digit6
	digit7
	digitField = digit7
)

const (
	w1         traits = 1 << (7 + iota) // the W bit is set
	evexW1                              // it is set only under EVEX
	long                                // the L bit is set, whatever the operands
	legacy                              // there is no VEX or EVEX prefix
	onlyVEX                             // so it cannot name a vector register past 15
	onlyEVEX                            // it came with AVX-512
	sizeInName                          // Go adds X or Y for a source of 16 or 32 bytes
	intelOrder                          // Go does not reverse the operands
)

func (o *opcode) has(t traits) bool { return o.traits&t != 0 }
func (o *opcode) prefix() byte      { return byte(o.traits & prefixField) }
func (o *opcode) opcodeMap() byte   { return byte(o.traits & mapField >> 2) }
func (o *opcode) digit() int        { return int(o.traits & digitField >> 4) }

// placement says which field each operand goes in, in Intel's order: r is the reg field of
// the ModRM byte, m is its register-or-memory field, and v is the extra register of VEX.
// A number after those is one byte, unless the placement says otherwise.
type placement uint8

const (
	bare placement = iota
	rm
	mr
	rvm
	rmv
	vm
	mByte
	mLong        // the number has four bytes
	mShortOrLong // the number has one byte if it fits, which adds 2 to the opcode, and else four
	relative     // a jump
)

// byWidth is an instruction for each width of lane that has one.
type byWidth [4]opcode

// The indexes of a byWidth.
const (
	w8 = iota
	w16
	w32
	w64
)

func widthIndex(bits int) int { return simd.Log2(bits / 8) }

//go:noinline
func (f *byWidth) of(bits int) *opcode {
	o := &f[widthIndex(bits)]
	if o.name == "" {
		panic("an instruction lacks that width of lane")
	}
	return o
}

// byISA is an instruction that AVX-512 replaced by another.
type byISA struct{ avx2, avx512 opcode }

func (f *byISA) on(x isa) *opcode {
	if x.avx512 {
		return &f.avx512
	}
	return &f.avx2
}

// byOrder is the three forms of a fused multiply-add. The digits name the operands that
// are multiplied, and then the one that is added. The first operand gets the result.
type byOrder [3]byWidth

const (
	order132 = iota
	order213
	order231
)

// shifts is the forms of one kind of shift.
type shifts struct {
	byNumber byWidth
	all16    opcode  // shifts 16-bit lanes by the low 64 bits of a register
	each     byWidth // shifts each lane by its own count
}
