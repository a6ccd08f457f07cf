package programs

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Memory is an operand of a call.
type Memory struct {
	Bytes []byte // from the first element
	// First is the start of a Counting operand.
	First, Pitch, Step int
}

// Call is a program with its arguments.
type Call struct {
	lane.Program
	Count, Length int // rows, and elements in each
	Memory        []Memory
	Scalars       [ScalarWords]uint64
}

// Interpret does what the call should, and reports which flags were set.
func (c *Call) Interpret() (flags [2]bool) {
	for row := range c.Count {
		terms := make([]element, c.Length)
		for column := range terms {
			e := element{Call: c, row: row, column: column, known: map[lane.Node]uint64{}}
			for _, n := range c.Body() {
				e.value(n) // so that everything is read before anything is written
			}
			for i, flag := range c.Flags {
				flags[i] = flags[i] || flag.Exists() && e.value(flag) != 0
			}
			for operand, o := range c.Operands {
				for part, n := range o.Store {
					if n.Exists() {
						put(c.at(operand, row, column, part), e.value(n))
					}
				}
			}
			terms[column] = e
		}
		for _, f := range c.Folds {
			put(c.at(f.Into, row, 0, 0), fold(f, terms))
		}
	}
	return flags
}

// fold follows the order of additions in the manual.
func fold(f lane.Fold, terms []element) uint64 {
	with := func(e element, n lane.Node, carries ...uint64) uint64 {
		e.carries = carries
		return e.value(n)
	}
	outside := element{known: map[lane.Node]uint64{}}
	if len(terms) > kernel.SumBlock {
		half := 1 << (bits.Len(uint(len(terms)-1)) - 1)
		return with(outside, f.Combine[0], fold(f, terms[:half]), fold(f, terms[half:]))
	}
	totals := make([]uint64, max(f.Lanes, 1))
	for i := range totals {
		totals[i] = outside.value(f.Identity[0])
	}
	for width := len(totals); width > 0; width /= 2 {
		for i := 0; i < width && width < len(totals); i++ {
			totals[i] = with(outside, f.Join[0], totals[i], totals[i+width])
		}
		for ; len(terms) >= width; terms = terms[width:] {
			for i := range width {
				totals[i] = with(terms[i], f.Step[0], totals[i])
			}
		}
	}
	return with(outside, f.Finish[0], totals[0])
}

func (c *Call) at(operand, row, column, part int) []byte {
	o, m := c.Operands[operand], c.Memory[operand]
	return m.Bytes[row*m.Pitch+column*m.Step+part*o.Bits/8:][:o.Bits/8]
}

func put(to []byte, bits uint64) { copy(to, binary.LittleEndian.AppendUint64(nil, bits)) }

func get(from []byte) uint64 {
	var word [8]byte
	copy(word[:], from)
	return binary.LittleEndian.Uint64(word[:])
}

// element evaluates nodes for one element. A mask is 0 or 1.
type element struct {
	*Call
	row, column int
	known       map[lane.Node]uint64
	carries     []uint64 // one in a Step, and two in a Join
	carried     bool     // the value being computed has read them
}

func (e *element) value(n lane.Node) uint64 {
	if bits, known := e.known[n]; known {
		return bits
	}
	before := e.carried
	e.carried = false
	bits := e.compute(n.Def())
	if n.Type().Kind != lane.Mask {
		bits &= math.MaxUint64 >> (64 - n.Type().Bits)
	}
	if !e.carried {
		e.known[n] = bits
	}
	e.carried = e.carried || before
	return bits
}

func (e *element) compute(d lane.Def) uint64 {
	var args [3]uint64
	for i, arg := range d.Args {
		if arg.Exists() {
			args[i] = e.value(arg)
		}
	}
	switch d.Op {
	case lane.Const:
		return d.Bits
	case lane.Param:
		bit := d.Part * d.Type.Bits
		return e.Scalars[d.Index+bit/64] >> (bit % 64)
	case lane.Carry:
		if e.carried = true; e.carries == nil {
			return 0
		}
		return e.carries[min(d.Index, len(e.carries)-1)]
	case lane.Load:
		if m := e.Memory[d.Index]; e.Operands[d.Index].Access == lane.Counting {
			return uint64(m.First + e.row*m.Pitch + e.column*m.Step)
		}
		return get(e.at(d.Index, e.row, e.column, d.Part))
	case lane.RowLoad:
		return get(e.at(d.Index, e.row, 0, d.Part))
	case lane.Lookup:
		return get(e.at(d.Index, 0, int(args[0]), d.Part))
	case lane.Bitcast:
		return args[0]
	case lane.Select, lane.Rare:
		return args[2-args[0]]
	}
	from := d.Args[0].Type()
	if from.Kind == lane.Float {
		return floatOperation(d, toFloat(from, args[0]), toFloat(from, args[1]))
	}
	return integerOperation(d, from, args[0], args[1])
}

func toFloat(t lane.Type, bits uint64) float64 {
	if t == lane.F32 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// fromFloat rounds to a type. A float32 sum or product that was first rounded to float64 still comes out right.
func fromFloat(t lane.Type, x float64) uint64 {
	if t == lane.F32 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

func floatOperation(d lane.Def, a, b float64) uint64 {
	switch d.Op {
	case lane.Add:
		return fromFloat(d.Type, a+b)
	case lane.Mul:
		return fromFloat(d.Type, a*b)
	case lane.Max:
		return fromFloat(d.Type, max(a, b))
	case lane.Resize:
		return fromFloat(d.Type, a)
	}
	panic("programs: cannot interpret " + d.Op)
}

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func integerOperation(d lane.Def, from lane.Type, a, b uint64) uint64 {
	spare := 64 - from.Bits
	signedA, signedB := int64(a<<spare)>>spare, int64(b<<spare)>>spare
	less := d.Signed && signedA < signedB || !d.Signed && a < b
	switch {
	case d.Op == lane.Not && from.Kind == lane.Mask:
		return 1 - a
	case d.Op == lane.Resize && d.Signed:
		return uint64(signedA)
	case d.Op == lane.ToFloat && d.Signed:
		return fromFloat(d.Type, float64(signedA))
	case d.Op == lane.Shr && d.Signed:
		return uint64(signedA >> b)
	case d.Op == lane.Div && d.Signed:
		return uint64(signedA / signedB)
	}
	switch d.Op {
	case lane.Resize:
		return a
	case lane.ToFloat:
		return fromFloat(d.Type, float64(a))
	case lane.Add:
		return a + b
	case lane.Sub:
		return a - b
	case lane.Mul:
		return a * b
	case lane.Div:
		return a / b
	case lane.And:
		return a & b
	case lane.Or:
		return a | b
	case lane.Xor:
		return a ^ b
	case lane.AndNot:
		return a &^ b
	case lane.Shl:
		return a << b
	case lane.Shr:
		return a >> b
	case lane.Min:
		return [2]uint64{b, a}[truth(less)]
	case lane.Max:
		return [2]uint64{a, b}[truth(less)]
	case lane.Eq:
		return truth(a == b)
	case lane.Ne:
		return truth(a != b)
	case lane.Lt:
		return truth(less)
	case lane.Le:
		return truth(less || a == b)
	}
	panic("programs: cannot interpret " + d.Op)
}
