package x86

import (
	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
	"github.com/lanewise-go/lanewise/templates/lane"
)

func (m *machine) Compute(n lane.Node, lanes int, args []simd.Arg, dst code.Reg) code.Reg {
	d := n.Def()
	in := d.Aux.(instruction)
	toLane, fromLane := d.Type.Bytes(), d.Args[0].Type().Bytes()
	to := max(lanes*toLane, block)
	source := to // how much of the last argument is read
	switch in.form {
	case fused:
		return m.fused(in.orders, d.Type, to, args, dst)
	case ternary:
		return m.ternary(in.number, to, args, dst)
	case truncates:
		return m.truncate(args[0].Reg, fromLane, toLane, lanes)
	case converts, narrows:
		lanes = max(lanes, block/max(toLane, fromLane)) // the wider side fills at least a block
		to, source = lanes*toLane, lanes*fromLane
	case counted:
		source = block
	case wholeTable:
		to, source = m.bytes, m.bytes
	case pairwise:
		return m.addProducts(args, lanes, dst)
	}

	operands, last := make([]code.Operand, 0, 5), args[len(args)-1]
	for _, arg := range args[:len(args)-1] {
		operands = append(operands, m.read(arg.Reg, to))
	}
	// QEMU's AVX2 reads twice the bytes that VCVTDQ2PD takes, which can fault at the end of a page.
	overreads := in.op == signedToFloat[w32].of(64) && !m.avx512
	if in.form == registers || in.form == narrows || overreads || m.ClassOf(last.Reg) == code.Mask {
		operands = append(operands, m.read(last.Reg, source))
	} else {
		operands = append(operands, m.source(last, source))
	}
	if in.form == blends {
		operands[0] = maskOperand(code.Merging, args[0].Reg)
	}
	if in.number != noNumber {
		operands = append(operands, code.Number(in.number))
	}
	if dst == 0 {
		dst = m.NewReg(m.classOf(d.Type))
	}
	m.into(dst, in.op, to, operands...)
	return dst
}

func (m *machine) addProducts(args []simd.Arg, lanes int, dst code.Reg) code.Reg {
	total, a, b, bytes := args[0].Reg, args[1].Reg, args[2], max(2*lanes, block)
	if lanes == 1 { // the one product must not be added to that of the lane next to it
		a = m.vector(vpmovzx[w16].of(32), block, m.read(a, block))
	}
	products := m.vector(&vpmaddwd, bytes, m.read(a, bytes), m.source(b, bytes))
	if dst == 0 {
		dst = m.NewReg(code.Vector)
	}
	m.into(dst, vpadd.of(32), bytes, m.read(products, bytes), m.read(total, bytes).OrMemory())
	return dst
}

// giveUp returns which of three arguments an instruction may overwrite. If all are needed again, it copies one.
func (m *machine) giveUp(args []simd.Arg, hint code.Reg, toCopy int) int {
	lost := simd.Overwritable(args, hint)
	if lost < 0 {
		lost, args[toCopy].Reg = toCopy, m.Copy(0, args[toCopy].Reg)
	}
	return lost
}

// overwrite appends an instruction on three arguments in the given order, which leaves its result in the first.
func (m *machine) overwrite(op *opcode, bytes int, args []simd.Arg, order [3]int, number ...code.Operand) code.Reg {
	dst := args[order[0]].Reg
	delete(m.loads, dst)
	operands := []code.Operand{code.Modify(dst, bytes), m.read(args[order[1]].Reg, bytes), m.source(args[order[2]], bytes)}
	m.Emit(op, append(operands, number...)...)
	return dst
}

// suitsMemory reports whether an argument may well turn out to be in memory.
func (m *machine) suitsMemory(arg simd.Arg) bool {
	_, pending := m.loads[arg.Reg]
	return pending && arg.Last || m.IsPreloaded(arg.Reg)
}

// fused appends a multiply-add of two factors and an addend, in the form that lets the likeliest one be in memory.
func (m *machine) fused(orders *byOrder, t lane.Type, bytes int, args []simd.Arg, hint code.Reg) code.Reg {
	const addend = 2
	if m.suitsMemory(args[0]) && !m.suitsMemory(args[1]) {
		args[0], args[1] = args[1], args[0]
	}
	toCopy := 0
	if m.IsPreloaded(args[addend].Reg) {
		toCopy = addend // if it is in memory, the copy is the load
	}
	lost := m.giveUp(args, hint, toCopy)
	factor := 1 - lost
	switch {
	case lost == addend:
		return m.overwrite(orders[order231].of(t.Bits), bytes, args, [3]int{addend, 0, 1})
	case m.suitsMemory(args[factor]) && !m.suitsMemory(args[addend]):
		return m.overwrite(orders[order132].of(t.Bits), bytes, args, [3]int{lost, addend, factor})
	}
	return m.overwrite(orders[order213].of(t.Bits), bytes, args, [3]int{lost, factor, addend})
}

// ternary appends the logic of a truth table.
func (m *machine) ternary(table, bytes int, args []simd.Arg, hint code.Reg) code.Reg {
	order := [][3]int{{0, 1, 2}, {1, 0, 2}, {2, 0, 1}}[m.giveUp(args, hint, 0)]
	return m.overwrite(&vpternlog, bytes, args, order, code.Number(reorderTable(table, order)))
}

// reorderTable returns a truth table for arguments that are passed in another order.
func reorderTable(table int, order [3]int) (reordered int) {
	for row := range 8 {
		original := 0
		for position, arg := range order {
			original |= row >> (2 - position) & 1 << (2 - arg)
		}
		reordered |= table >> original & 1 << row
	}
	return reordered
}
