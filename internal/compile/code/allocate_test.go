package code

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// toy is a machine with a few registers and instructions, which the tests can run.
type toy struct {
	*Function
	registers int
}

type toyOp string

func (o toyOp) Name() string { return string(o) }

const (
	move      toyOp = "move"
	mix       toyOp = "mix"       // writes a value that depends on all that it reads
	countDown toyOp = "countdown" // jumps until it has been met a number of times
	jump      toyOp = "jump"
	jumpIfOdd toyOp = "jumpifodd"
	report    toyOp = "report"
)

func (m toy) Usable(Class) []uint8         { return []uint8{0, 1, 2, 3, 4, 5, 6, 7}[:m.registers] }
func (toy) SpillSize(Class) int            { return 8 }
func (m toy) Reload(dst Reg, from Operand) { m.Emit(move, Write(dst, 8), from) }
func (m toy) Spill(to Operand, src Reg)    { m.Emit(move, to, Word(src)) }

// run returns what the function reports, with its virtual registers or with their real ones.
func (m toy) run(allocated bool) (reported []int64) {
	values, met := map[Operand]int64{}, map[int]int64{}
	place := func(o Operand) Operand {
		if o.Kind == InRegister && allocated {
			return Operand{Reg: Reg(m.Number(o.Reg))}
		}
		return Operand{Kind: o.Kind, Reg: o.Reg, Value: o.Value}
	}
	read := func(o Operand) int64 {
		if o.Kind == InRegister && !allocated && m.IsPreloaded(o.Reg) {
			o = m.Function.registers[o.Reg].home
		}
		if o.Kind == InConstant {
			return int64(m.Constants[o.Constant][0])
		}
		return values[place(o)]
	}
	labels := map[Label]int{}
	for at := range m.Instructions {
		if label, binds := m.Instructions[at].Binds(); binds {
			labels[label] = at
		}
	}
	for at := 0; ; at++ {
		i := &m.Instructions[at]
		target, _ := i.Target()
		switch i.Op {
		case move:
			values[place(i.Operands[0])] = read(i.Operands[1])
		case mix:
			var result int64 = 1
			for n, o := range i.Operands {
				if n > 0 || o.Use&Reads != 0 {
					result = 31*result + read(o)
				}
			}
			values[place(i.Operands[0])] = result
		case countDown:
			if met[at]++; met[at]%i.Operands[0].Value != 0 {
				at = labels[target]
			}
		case jump, jumpIfOdd:
			if i.Op == jump || read(i.Operands[0])&2 != 0 {
				at = labels[target]
				continue
			}
			for m.Instructions[at+1].cold { // until it is allocated, the rare path lies in the way
				at++
			}
		case report:
			if len(i.Operands) == 0 {
				return reported
			}
			reported = append(reported, read(i.Operands[0]))
		}
	}
}

// fill appends random instructions, loops and rare branches on the values in reach.
func (m toy) fill(r *rand.Rand, reach []Reg, count, depth int) {
	constant := func() Reg { return m.Preloaded(m.Constant(string([]byte{byte(r.IntN(9)), 0, 0, 0, 0, 0, 0, 0}))) }
	source := func() Operand {
		if len(reach) == 0 || r.IntN(4) == 0 {
			return Word(constant())
		}
		return Word(reach[r.IntN(len(reach))])
	}
	for range count {
		switch choice := r.IntN(10); {
		case choice == 0 && depth < 2:
			start := m.NewLabel("loop")
			m.Bind(start)
			m.Repeated(func() { m.fill(r, reach, count/3, depth+1) })
			m.Emit(countDown, Number(3), To(start))
		case choice == 1 && !m.InSeldom():
			rare, usual := m.NewLabel("rare"), m.NewLabel("usual")
			m.Emit(jumpIfOdd, source(), To(rare))
			m.Seldom(func() {
				m.Bind(rare)
				m.fill(r, reach, count/3, 2)
				m.Emit(jump, To(usual))
			})
			m.Bind(usual)
		case choice == 2:
			m.Emit(report, source())
		case choice <= 4 && len(reach) > 0:
			m.Emit(mix, Modify(reach[r.IntN(len(reach))], 8), source(), source().OrMemory())
		case choice == 5:
			dst := m.NewReg(Vector)
			m.Emit(move, Write(dst, 8), source().OrMemory()).IsCopy = true
			reach = append(reach[:len(reach):len(reach)], dst)
		default:
			dst := m.NewReg(Vector)
			m.Emit(mix, Write(dst, 8), source(), source(), source())
			reach = append(reach[:len(reach):len(reach)], dst)
		}
	}
	for _, value := range reach {
		m.Emit(report, Word(value))
	}
}

func TestAllocationKeepsWhatAFunctionComputes(t *testing.T) {
	spilling := 0
	for seed := range uint64(500) {
		m := toy{NewFunction(), 3 + int(seed%6)}
		m.fill(rand.New(rand.NewPCG(seed, 0)), nil, 3+int(seed%30), 0)
		m.Emit(report)
		want := m.run(false)
		require.NoError(t, m.Allocate(m), "seed %d", seed)
		require.Equal(t, want, m.run(true), "seed %d", seed)
		spilling += min(m.SpillBytes, 1)
	}
	require.Greater(t, spilling, 100)
}

func TestARareBranchDoesNotPushALoopsValuesOut(t *testing.T) {
	m := toy{NewFunction(), 4}
	define := func() Reg {
		r := m.NewReg(Vector)
		m.Emit(mix, Write(r, 8))
		return r
	}
	total, factor := define(), define()
	start, rare, usual := m.NewLabel("loop"), m.NewLabel("rare"), m.NewLabel("usual")
	m.Bind(start)
	m.Repeated(func() {
		m.Emit(mix, Modify(total, 8), Word(factor))
		m.Emit(jumpIfOdd, Word(total), To(rare))
		m.Seldom(func() {
			m.Bind(rare)
			for _, r := range []Reg{define(), define(), define(), define(), define()} {
				m.Emit(report, Word(r))
			}
			m.Emit(jump, To(usual))
		})
		m.Bind(usual)
		m.Emit(countDown, Number(3), To(start))
	})
	m.Emit(report)
	require.NoError(t, m.Allocate(m))
	require.Positive(t, m.SpillBytes)
	for _, i := range m.Instructions {
		require.False(t, i.Op == move && !i.cold, "the usual path touches memory")
	}
}

func TestTooFewRegistersIsAnError(t *testing.T) {
	m := toy{NewFunction(), 1}
	a, b := m.NewReg(Vector), m.NewReg(Vector)
	m.Emit(mix, Write(a, 8))
	m.Emit(mix, Write(b, 8))
	m.Emit(mix, Modify(a, 8), Word(b))
	require.ErrorIs(t, m.Allocate(m), errTooFewRegisters)
}
