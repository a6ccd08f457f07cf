package arm64

// opcode is a row of the table below, which follows Arm's manual.
type opcode struct {
	name   string
	word   uint32 // with every variable field zero
	layout layout
	field  field
}

// Name implements code.Opcode.
func (o *opcode) Name() string { return o.name }

// layout says what an instruction's operands are. Registers go in the order result, first, second.
type layout uint8

const (
	integers   layout = iota // vectors with a size field; all operands alike
	floats                   // vectors with a size bit; all operands alike
	bytewise                 // vectors with no size
	narrowing                // the width is the result's; the source is twice as wide
	widening                 // the width is the sources'; the result is twice as wide
	wideningUp               // widening, from the upper halves or from whole registers

	copiesVector   // two vectors; the second is named twice
	zeroesVector   // one vector
	looksUp        // a result, a table and positions
	fillsFromWord  // a vector and a general register
	fillsFromLane  // a vector, and another whose lane 0 is taken
	fillsFromBytes // a vector and an address
	takesLane      // a general register, a vector and a lane number
	movesLane      // a vector, an address and a lane number
	movesVector    // the low bytes of a vector, and an address with an offset
	movesWord      // a general register, and an address with an offset

	words       // general registers; the last may be shifted left by a number
	copiesWord  // two general registers
	compares    // two general registers, or one and a number, with no result
	withNumber  // two general registers and a number of 12 bits, which may be shifted left by 12
	keepsLow    // two general registers, and how many bits to keep
	shiftsWord  // two general registers and a count
	setsQuarter // a general register, 16 bits and their position

	jumps      // to a label; a general register that is tested may come first
	findsData  // a register and a constant
	hasNothing // no operands
)

// field says where a number goes, if not where the layout has it.
type field uint8

const (
	usual     field = iota
	halfBit         // a width of 16 or 32 bits, in a size bit
	leftShift       // a count, added to the width
	downShift       // a count, taken from twice the width
	byteIndex       // a position, with no width
	number          // a number in place of the last register
)

// bySign is an instruction's form for unsigned integers, and then that for signed.
type bySign [2]opcode

func (b *bySign) of(signed bool) *opcode {
	if signed {
		return &b[1]
	}
	return &b[0]
}

// Integer vectors.
var (
	add   = opcode{"add", 0x0e208400, integers, usual}
	sub   = opcode{"sub", 0x2e208400, integers, usual}
	addp  = opcode{"addp", 0x0e20bc00, integers, usual}
	mul   = opcode{"mul", 0x0e209c00, integers, usual}
	neg   = opcode{"neg", 0x2e20b800, integers, usual}
	abs   = opcode{"abs", 0x0e20b800, integers, usual}
	least = bySign{{"umin", 0x2e206c00, integers, usual}, {"smin", 0x0e206c00, integers, usual}}
	most  = bySign{{"umax", 0x2e206400, integers, usual}, {"smax", 0x0e206400, integers, usual}}

	qadd = bySign{{"uqadd", 0x2e200c00, integers, usual}, {"sqadd", 0x0e200c00, integers, usual}}
	qsub = bySign{{"uqsub", 0x2e202c00, integers, usual}, {"sqsub", 0x0e202c00, integers, usual}}

	cnt      = opcode{"cnt", 0x0e205800, bytewise, usual}
	clzLanes = opcode{"clz", 0x2e204800, integers, usual}
	uaddlp   = opcode{"uaddlp", 0x2e202800, wideningUp, usual}

	cmeq    = opcode{"cmeq", 0x2e208c00, integers, usual}
	above   = bySign{{"cmhi", 0x2e203400, integers, usual}, {"cmgt", 0x0e203400, integers, usual}}
	atLeast = bySign{{"cmhs", 0x2e203c00, integers, usual}, {"cmge", 0x0e203c00, integers, usual}}

	shl       = opcode{"shl", 0x0f005400, integers, leftShift}
	shr       = bySign{{"ushr", 0x2f000400, integers, downShift}, {"sshr", 0x0f000400, integers, downShift}}
	shiftEach = bySign{{"ushl", 0x2e204400, integers, usual}, {"sshl", 0x0e204400, integers, usual}}

	and = opcode{"and", 0x0e201c00, bytewise, usual}
	bic = opcode{"bic", 0x0e601c00, bytewise, usual}
	orr = opcode{"orr", 0x0ea01c00, bytewise, usual}
	eor = opcode{"eor", 0x2e201c00, bytewise, usual}
	mvn = opcode{"mvn", 0x2e205800, bytewise, usual}
	bsl = opcode{"bsl", 0x2e601c00, bytewise, usual}
	bit = opcode{"bit", 0x2ea01c00, bytewise, usual}
	bif = opcode{"bif", 0x2ee01c00, bytewise, usual}

	xtn    = opcode{"xtn", 0x0e212800, narrowing, usual}
	qxtn   = bySign{{"uqxtn", 0x2e214800, narrowing, usual}, {"sqxtn", 0x0e214800, narrowing, usual}}
	shrn   = opcode{"shrn", 0x0f008400, narrowing, downShift}
	xtl    = bySign{{"uxtl", 0x2f00a400, widening, leftShift}, {"sxtl", 0x0f00a400, widening, leftShift}}
	mull   = bySign{{"umull", 0x2e20c000, widening, usual}, {"smull", 0x0e20c000, widening, usual}}
	mlal   = bySign{{"umlal", 0x2e208000, widening, usual}, {"smlal", 0x0e208000, widening, usual}}
	umull2 = opcode{"umull2", 0x2e20c000, wideningUp, usual}
)

// Float vectors.
var (
	fadd   = opcode{"fadd", 0x0e20d400, floats, usual}
	fsub   = opcode{"fsub", 0x0ea0d400, floats, usual}
	fmul   = opcode{"fmul", 0x2e20dc00, floats, usual}
	fdiv   = opcode{"fdiv", 0x2e20fc00, floats, usual}
	fmin   = opcode{"fmin", 0x0ea0f400, floats, usual}
	fmax   = opcode{"fmax", 0x0e20f400, floats, usual}
	fmla   = opcode{"fmla", 0x0e20cc00, floats, usual}
	fmls   = opcode{"fmls", 0x0ea0cc00, floats, usual}
	fneg   = opcode{"fneg", 0x2ea0f800, floats, usual}
	fabs   = opcode{"fabs", 0x0ea0f800, floats, usual}
	fsqrt  = opcode{"fsqrt", 0x2ea1f800, floats, usual}
	fcmeq  = opcode{"fcmeq", 0x0e20e400, floats, usual}
	fcmge  = opcode{"fcmge", 0x2e20e400, floats, usual}
	fcmgt  = opcode{"fcmgt", 0x2ea0e400, floats, usual}
	frintn = opcode{"frintn", 0x0e218800, floats, usual}
	frintm = opcode{"frintm", 0x0e219800, floats, usual}
	frintp = opcode{"frintp", 0x0ea18800, floats, usual}
	frintz = opcode{"frintz", 0x0ea19800, floats, usual}
	cvtf   = bySign{{"ucvtf", 0x2e21d800, floats, usual}, {"scvtf", 0x0e21d800, floats, usual}}
	fcvtz  = bySign{{"fcvtzu", 0x2ea1b800, floats, usual}, {"fcvtzs", 0x0ea1b800, floats, usual}}
	fcvtn  = opcode{"fcvtn", 0x0e216800, narrowing, halfBit}
	fcvtl  = opcode{"fcvtl", 0x0e217800, widening, halfBit}
)

// Moves of vectors and their lanes.
var (
	uzp1 = opcode{"uzp1", 0x0e001800, integers, usual}
	uzp2 = opcode{"uzp2", 0x0e005800, integers, usual}
	zip1 = opcode{"zip1", 0x0e003800, integers, usual}
	zip2 = opcode{"zip2", 0x0e007800, integers, usual}
	ext  = opcode{"ext", 0x2e000000, bytewise, byteIndex}
	tbl  = opcode{"tbl", 0x4e000000, looksUp, usual}

	movVector  = opcode{"mov", 0x4ea01c00, copiesVector, usual}
	movi       = opcode{"movi", 0x6f00e400, zeroesVector, usual}
	dupWord    = opcode{"dup", 0x4e000c00, fillsFromWord, usual}
	dupLane    = opcode{"dup", 0x4e000400, fillsFromLane, usual}
	ld1r       = opcode{"ld1r", 0x4d40c000, fillsFromBytes, usual}
	umov       = opcode{"umov", 0x0e003c00, takesLane, usual}
	ld1        = opcode{"ld1", 0x0d400000, movesLane, usual}
	st1        = opcode{"st1", 0x0d000000, movesLane, usual}
	ldrVector  = opcode{"ldr", 0x3d400000, movesVector, usual}
	strVector  = opcode{"str", 0x3d000000, movesVector, usual}
	ldrLiteral = opcode{"ldr", 0x9c000000, findsData, usual}
)

// General registers. The names of jumps are those of Go's assembler.
var (
	addWord   = opcode{"add", 0x8b000000, words, usual}
	subWord   = opcode{"sub", 0xcb000000, words, usual}
	mulWord   = opcode{"mul", 0x9b007c00, words, usual}
	andWord   = opcode{"and", 0x8a000000, words, usual}
	orrWord   = opcode{"orr", 0xaa000000, words, usual}
	rbit      = opcode{"rbit", 0xdac00000, words, usual}
	clz       = opcode{"clz", 0xdac01000, words, usual}
	movWord   = opcode{"mov", 0xaa0003e0, copiesWord, usual}
	cmpWord   = opcode{"cmp", 0xeb00001f, compares, usual}
	cmpNumber = opcode{"cmp", 0xf100001f, compares, number}
	addNumber = opcode{"add", 0x91000000, withNumber, usual}
	subNumber = opcode{"sub", 0xd1000000, withNumber, usual}
	andLow    = opcode{"and", 0x92400000, keepsLow, usual}
	lsl       = opcode{"lsl", 0xd3400000, shiftsWord, leftShift}
	lsr       = opcode{"lsr", 0xd3400000, shiftsWord, downShift}
	movz      = opcode{"mov", 0xd2800000, setsQuarter, usual}
	movk      = opcode{"movk", 0xf2800000, setsQuarter, usual}
	ldrWord   = opcode{"ldr", 0xf9400000, movesWord, usual}
	strWord   = opcode{"str", 0xf9000000, movesWord, usual}
	adr       = opcode{"adr", 0x10000000, findsData, usual}

	always = opcode{"B", 0x14000000, jumps, usual}
	beq    = opcode{"BEQ", 0x54000000, jumps, usual}
	bne    = opcode{"BNE", 0x54000001, jumps, usual}
	bge    = opcode{"BGE", 0x5400000a, jumps, usual}
	blt    = opcode{"BLT", 0x5400000b, jumps, usual}
	bgt    = opcode{"BGT", 0x5400000c, jumps, usual}
	cbz    = opcode{"CBZ", 0xb4000000, jumps, usual}
	cbnz   = opcode{"CBNZ", 0xb5000000, jumps, usual}
	ret    = opcode{"RET", 0xd65f03c0, hasNothing, usual}
)
