package x86

import (
	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// pendingLoad is a load whose register nothing has read, so that its one user can take the address instead.
type pendingLoad struct {
	position int
	address  code.Operand
}

// source returns the operand of an instruction that may be in memory, and of which it reads exactly some bytes.
func (m *machine) source(arg simd.Arg, bytes int) code.Operand {
	if load, pending := m.loads[arg.Reg]; pending && arg.Last && int(load.address.Size) == bytes {
		delete(m.loads, arg.Reg)
		m.Remove(load.position)
		return load.address
	}
	return m.read(arg.Reg, bytes).Sized(bytes).OrMemory()
}

// access is one register's worth of memory.
type access struct {
	address  code.Operand
	mask     code.Reg // or none
	laneBits int      // that each bit of the mask covers
}

// accesses returns the one or two pieces of memory that some elements take.
func (m *machine) accesses(e simd.Elements) []access {
	bytes := e.Lanes * e.Bytes()
	first := access{address: e.Address.Sized(bytes), laneBits: e.Bits}
	if e.Masked {
		first.mask = m.chosenMask
		if e.Parts == 2 {
			parts := m.NewWord(code.Word(m.chosen))
			m.Update(simd.Add, parts, code.Word(parts))
			first.mask = m.maskOf(m.lowBits(parts))
		}
	}
	// AVX2 splits and joins the parts of complex64 faster in two halves than in a whole.
	halved := !m.avx512 && e.Layout == lane.Layout{Bits: 32, Parts: 2}
	if bytes < m.bytes || bytes == m.bytes && !halved {
		return []access{first}
	}
	first.address = e.Address.Sized(bytes / 2)
	second := first
	second.address = first.address.Plus(bytes / 2)
	if e.Masked {
		second.mask = m.produce(code.Mask, &kshiftr, 8, m.read(first.mask, 8), code.Number(e.Lanes))
	}
	return []access{first, second}
}

func (m *machine) load(a access) code.Reg {
	bytes, op := int(a.address.Size), &vLoad
	switch {
	case a.mask != 0:
		// A register has at least a block, and the mask keeps the rest of that from being read.
		return m.vector(vLoadMasked.of(a.laneBits), bytes, maskOperand(code.Zeroing, a.mask), a.address.Sized(max(bytes, simd.BlockBytes)))
	case bytes < 4:
		op = vpbroadcast.of(8 * bytes)
	case bytes < simd.BlockBytes:
		op = vLoadLow.of(8 * bytes)
	}
	r := m.vector(op, bytes, a.address)
	m.loads[r] = pendingLoad{len(m.Instructions) - 1, a.address}
	return r
}

func maskOperand(kind code.Kind, mask code.Reg) code.Operand {
	return code.Operand{Kind: kind, Use: code.Reads, Reg: mask}
}

func (m *machine) store(a access, r code.Reg, stream bool) {
	switch bytes := int(a.address.Size); {
	case a.mask != 0:
		if bytes < simd.BlockBytes { // the register has more lanes than the step, and they may have been chosen too
			lanes := m.NewWord(code.Word(m.chosenBits))
			m.Update(simd.And, lanes, code.Number(1<<(8*bytes/a.laneBits)-1))
			a.mask = m.maskOf(lanes)
		}
		m.Emit(vStoreMasked.of(a.laneBits), a.address.Sized(max(bytes, simd.BlockBytes)), maskOperand(code.Merging, a.mask), m.read(r, bytes))
	case bytes < simd.BlockBytes:
		m.StoreLane(a.address, r, 0)
	case stream:
		m.Emit(&vStream, a.address, m.read(r, bytes))
	default:
		m.Emit(&vStore, a.address, m.read(r, bytes))
	}
}

// MovesPairs implements simd.PairMover.
func (m *machine) MovesPairs() {}

func (m *machine) Load(from simd.Elements, needed [2]bool) [2]code.Reg {
	var raw []code.Reg
	for _, a := range m.accesses(from) {
		raw = append(raw, m.load(a))
	}
	if from.Parts == 1 {
		return [2]code.Reg{raw[0]}
	}
	return m.separate(raw, from, needed)
}

func (m *machine) Store(to simd.Elements, parts ...code.Reg) {
	if len(parts) == 2 {
		parts = m.interleave(parts[0], parts[1], to)
	}
	for i, a := range m.accesses(to) {
		m.store(a, parts[i], to.Stream)
	}
}
