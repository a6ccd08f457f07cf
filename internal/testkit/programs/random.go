// Package programs makes random lane programs for the tests of the compiler, and says what they
// should compute by interpreting them an element at a time. The kernels' tests check each
// primitive; these check what goes round them: accesses, rows, folds, branches and spills.
package programs

import (
	"math/rand/v2"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// ScalarWords is how many words of scalars a random program may read.
const ScalarWords = 3

var widths = []int{8, 16, 32, 64}

type maker struct {
	*rand.Rand
	lane.Program
	widths []int        // that this program uses
	values []lane.Value // integers
}

// Random returns a map of about some number of operations.
func Random(seed uint64, operations int) lane.Program {
	m := maker{Rand: rand.New(rand.NewPCG(seed, 1))}
	m.widths = widths[:1+m.IntN(len(widths))]
	m.widths = m.widths[m.IntN(len(m.widths)):]
	m.Rows = m.oneIn(2)
	if m.oneIn(3) {
		m.Width = 1 + m.IntN(1<<m.IntN(9))
	}
	if m.oneIn(8) {
		return m.alikeParts(operations)
	}
	plain := m.oneIn(3) // only such programs get masked tails
	for range 1 + m.IntN(1+operations/4) {
		m.addInput(plain)
	}
	for range operations {
		m.values = append(m.values, m.operation(plain))
	}
	for range 1 + m.IntN(1+operations/16) {
		if m.oneIn(3) {
			m.addFold()
		} else {
			m.addOutput(plain)
		}
	}
	for i := range m.Flags {
		if m.oneIn(4) {
			m.Flags[i] = m.seldom(m.any(), 0xff).Node
		}
	}
	return m.Program
}

// alikeParts returns a map that does the same to each part of its records, as to a pixel's channels.
func (m *maker) alikeParts(operations int) lane.Program {
	parts := 2 << m.IntN(2)
	in, out := lane.Layout{Bits: m.width(), Parts: parts}, lane.Layout{Bits: m.width(), Parts: parts}
	m.Operands = []lane.Operand{{Layout: in}, {Layout: in, Access: lane.PerRow}, {Layout: out}}
	seed, t := m.Uint64(), lane.IntOf(in.Bits)
	for part := range parts {
		m.Rand = rand.New(rand.NewPCG(seed, 0))
		m.values = []lane.Value{lane.Leaf(lane.RowLoad, t, 1, part), lane.Leaf(lane.Load, t, 0, parts-1), lane.Leaf(lane.Load, t, 0, part)}
		for range min(operations, 20) {
			m.values = append(m.values, m.operation(true))
		}
		m.Operands[2].Store = append(m.Operands[2].Store, m.like(m.any()).Resize(out.Bits).Node)
	}
	return m.Program
}

func (m *maker) oneIn(n int) bool { return m.IntN(n) == 0 }
func (m *maker) width() int       { return m.widths[m.IntN(len(m.widths))] }

// any returns an earlier value, with either sign.
func (m *maker) any() lane.Value {
	back := m.IntN(len(m.values))
	if m.oneIn(2) {
		back = m.IntN(min(len(m.values), 3))
	}
	return m.values[len(m.values)-1-back].WithSign(m.oneIn(2))
}

func (m *maker) like(v lane.Value) lane.Value { return m.any().Resize(v.Type().Bits) }

func (m *maker) seldom(v lane.Value, bits uint64) lane.Value { return v.And(v.Bits(bits)).IsZero() }

func (m *maker) addOperand(o lane.Operand) int {
	m.Operands = append(m.Operands, o)
	return len(m.Operands) - 1
}

func (m *maker) layout(plain bool) lane.Layout {
	l := lane.Layout{Bits: m.width(), Parts: 1}
	switch {
	case m.oneIn(2):
	case plain || m.oneIn(3):
		l.Parts = 2
	default:
		l.Parts = 1 + m.IntN(min(lane.MaxRecord*8/l.Bits, 2<<m.IntN(5)))
	}
	return l
}

func (m *maker) addInput(plain bool) {
	o, leaf := lane.Operand{Layout: m.layout(plain)}, lane.Load
	switch choice := m.IntN(8); {
	case choice == 0 && len(m.values) > 0:
		m.values = append(m.values, lane.Leaf(lane.Param, lane.IntOf(m.width()), m.IntN(ScalarWords-1), m.IntN(2)))
		return
	case choice == 1:
		o.Access, leaf = lane.PerRow, lane.RowLoad
	case choice == 2:
		o.Access, o.Parts = lane.Counting, 1
	case choice == 3 && !plain:
		o.Access = lane.Strided
	}
	index := m.addOperand(o)
	for range o.Parts {
		m.values = append(m.values, lane.Leaf(leaf, lane.IntOf(o.Bits), index, m.IntN(o.Parts)))
	}
}

// TableEntries returns the length of a random program's table.
func TableEntries(o lane.Operand) int {
	if o.Entries > 0 {
		return o.Entries
	}
	return 300
}

func (m *maker) lookUp(position lane.Value) lane.Value {
	o := lane.Operand{Layout: m.layout(true), Access: lane.Table}
	if !m.oneIn(4) {
		o.Entries = 1 + m.IntN(lane.MaxSmallTable/o.Bytes())
	}
	position = position.Unsigned().And(position.Bits(0xff))
	position = position.Min(position.Bits(uint64(min(TableEntries(o), 256) - 1)))
	return position.LookUp(lane.IntOf(o.Bits), m.addOperand(o), m.IntN(o.Parts))
}

func (m *maker) operation(plain bool) lane.Value {
	a := m.any()
	b := m.like(a)
	switch m.IntN(16) {
	case 0, 1:
		return a.Add(b)
	case 2:
		return a.Sub(b.Add(b.Bits(m.Uint64())))
	case 3:
		return a.Mul(b)
	case 4:
		return a.Xor(b.AndNot(m.like(a)))
	case 5:
		return a.Max(b).Sub(a.Min(b))
	case 6:
		return a.ShrBy(m.IntN(a.Type().Bits)).Or(b.ShlBy(m.IntN(a.Type().Bits)))
	case 7:
		return a.Shr(b.And(b.Bits(15)))
	case 8:
		return a.Div(b.Or(b.Bits(1)))
	case 9, 10:
		c := m.any()
		return m.comparison().Select(c, m.like(c))
	case 11:
		return m.seldom(m.any(), 0x1f).Rare(a.Mul(b).Add(m.like(a)), b)
	case 12:
		return m.boolean().Resize(m.width())
	case 13:
		if !plain {
			return m.lookUp(a)
		}
	}
	return a.Resize(m.width())
}

// boolean returns a byte of 0 or 1, as a comparison's kernel stores.
func (m *maker) boolean() lane.Value {
	zero := lane.Bits(lane.IntOf(8), 0)
	switch m.IntN(8) {
	case 0:
		return m.boolean().Xor(m.boolean())
	case 1:
		return m.boolean().And(m.boolean())
	case 2:
		return m.boolean().Min(zero.Bits(1)).Xor(zero.Bits(1))
	case 3:
		return m.like(zero).Unsigned().Min(zero.Bits(1))
	}
	return m.comparison().Select(zero.Bits(1), zero)
}

func (m *maker) comparison() lane.Value {
	a := m.any()
	switch m.IntN(7) {
	case 0:
		return m.comparison().AndNot(m.comparison())
	case 1:
		return m.boolean().IsZero()
	case 2:
		return m.comparison().Or(m.comparison().Not())
	case 3:
		return a.Le(m.like(a))
	case 4:
		return a.And(a.Bits(1)).Ne(a.Bits(0))
	}
	return a.Lt(m.like(a))
}

func (m *maker) addOutput(plain bool) {
	o := lane.Operand{Layout: m.layout(plain)}
	gaps := !plain && m.oneIn(3)
	o.Store = make([]lane.Node, o.Parts)
	for part := range o.Store {
		if part == 0 || !gaps || m.oneIn(2) {
			o.Store[part] = m.any().Resize(o.Bits).Node
		}
	}
	switch {
	case !plain && m.oneIn(4):
		o.Access = lane.Strided
	case m.oneIn(3): // in place
		own := lane.Leaf(lane.Load, lane.IntOf(o.Bits), len(m.Operands), o.Parts-1)
		o.Store[0] = own.Add(o.Store[0].Value()).Node
	}
	o.Streams = o.Access == lane.Dense && o.Parts == 1 && !m.Rows
	m.addOperand(o)
}

func (m *maker) addFold() {
	term, join, identity, lanes := m.any(), lane.Value.Add, uint64(0), 0
	floats := func(f func(a, b lane.Value) lane.Value) func(a, b lane.Value) lane.Value {
		return func(a, b lane.Value) lane.Value { return f(a.Float(), b.Float()).Unsigned() }
	}
	// A float of 24 digits and no great size, whose sums round but stay finite.
	number := term.Resize(32).ToFloat(lane.F32)
	switch m.IntN(6) {
	case 0:
		join = func(a, b lane.Value) lane.Value { return a.Unsigned().Max(b) }
	case 1:
		if m.oneIn(4) {
			number = number.SignBit().Or(number.Bits(m.Uint64N(2) << 31)) // zeros, perhaps all negative
		}
		term, join, lanes = number.Unsigned(), floats(lane.Value.Add), 64
	case 2:
		wide := number.Resize(64)
		term, join, lanes = wide.Mul(wide).Unsigned(), floats(lane.Value.Add), 32
	case 3:
		const minusInfinity = 0xff800000
		term, join, identity = number.Unsigned().AndNot(number.Unsigned().TopBit()), floats(lane.Value.Max), minusInfinity
	case 4:
		narrow := func() lane.Value { return m.any().Resize(8 << m.IntN(2)).Resize(32) }
		term = narrow().Sub(narrow()).Mul(narrow())
	}
	t := term.Type()
	carry := func(i int) lane.Value { return lane.Leaf(lane.Carry, t, i, 0) }
	f := lane.Fold{
		Identity: lane.Pair{lane.Bits(t, identity).Node}, Step: lane.Pair{join(carry(0), term).Node},
		Join: lane.Pair{join(carry(0), carry(1)).Node}, Finish: lane.Pair{carry(0).Node}, Lanes: lanes,
	}
	f.Combine = f.Join
	m.AddFold(f, m.addOperand(lane.Operand{Layout: lane.Layout{Bits: t.Bits, Parts: 1}, Access: lane.PerRow}))
}
