package gpucode

import (
	"fmt"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// access describes a load or store of some parts, which lie packed in its registers.
type access struct {
	space       string
	bits, parts int
}

// form returns the suffix of the instruction, and the size and number of its registers.
func (m access) form() (suffix string, wordBits, words int) {
	total := m.bits * m.parts
	wordBits = max(m.bits, 32)
	if total <= wordBits {
		return fmt.Sprint(".u", total), wordBits, 1
	}
	return fmt.Sprintf(".v%d.u%d", total/wordBits, wordBits), wordBits, total / wordBits
}

func registerList(registers []string) string {
	if len(registers) == 1 {
		return registers[0]
	}
	return "{" + commas(registers) + "}"
}

// address returns the state space and the address of an element that is not private,
// given the registers of its arguments.
func (p *ptxPrinter) address(d lane.Def, args []string) (space, address string) {
	index, size, wide := args[0], fmt.Sprint(d.Type.Bytes()), d.Args[0].Type() == U64
	if p.kernel.memories[d.Index].space == shared {
		if wide {
			index = p.into("b32", "cvt.u32.u64", index)
		}
		return ".shared", "[" + p.into("b32", "mad.lo.u32", index, size, p.bases[d.Index]) + "]"
	}
	base := p.bases[d.Index]
	if len(args) > 1 {
		base = p.into("b64", "add.u64", base, args[1])
	}
	if !wide {
		index = p.into("b64", "cvt.u64.u32", index)
	}
	return ".global", "[" + p.into("b64", "mad.lo.u64", index, size, base) + "]"
}

func (p *ptxPrinter) addressOf(element lane.Node) (space, address string) {
	return p.address(element.Def(), p.values(element.Args()...))
}

// privateFrom returns the registers of a private array, from an element on.
func (p *ptxPrinter) privateFrom(element lane.Node) []string {
	index, constant := p.constant(element.Args()[0])
	if !constant {
		panic("gpucode: the index of a private array is not constant in " + p.kernel.Name)
	}
	return p.arrays[element.Def().Index][index:]
}

func (p *ptxPrinter) move(s move) {
	m := p.kernel.memories[s.private.Def().Index]
	space, address := p.addressOf(s.buffer)
	chunk, registers := access{space, m.t.Bits, m.chunk}, p.privateFrom(s.private)[:m.chunk]
	if s.stores {
		p.store(chunk, address, registers)
		return
	}
	for i, part := range p.load(chunk, address) {
		p.do("mov."+ptxType(m.t, "b"), registers[i], part)
	}
}

// load returns a register for each part.
func (a *assembler) load(m access, from string) (parts []string) {
	suffix, wordBits, count := m.form()
	words := make([]string, count)
	for i := range words {
		words[i] = a.register(fmt.Sprint("b", wordBits))
	}
	a.do("ld"+m.space+suffix, registerList(words), from)
	if count == m.parts {
		return words
	}
	for at := 0; at < m.parts*m.bits; at += m.bits {
		parts = append(parts, a.into("b32", "bfe.u32", words[at/32], fmt.Sprint(at%32), fmt.Sprint(m.bits)))
	}
	return parts
}

func (a *assembler) store(m access, to string, parts []string) {
	suffix, wordBits, count := m.form()
	words := make([]string, count)
	for i, part := range parts {
		word, at := i*m.bits/wordBits, i*m.bits%wordBits
		if at > 0 {
			part = a.into("b32", "bfi.b32", part, words[word], fmt.Sprint(at), fmt.Sprint(m.bits))
		}
		words[word] = part
	}
	a.do("st"+m.space+suffix, to, registerList(words))
}
