package gpucode

import "fmt"

// access describes a load or store of some parts, which lie packed in its registers.
type access struct{ bits, parts int }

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

func address(base string, offset int) string { return fmt.Sprintf("[%s+%d]", base, offset) }

// load returns a register for each part.
func (a *assembler) load(m access, from string) (parts []string) {
	suffix, wordBits, count := m.form()
	words := make([]string, count)
	for i := range words {
		words[i] = a.register(fmt.Sprint("b", wordBits))
	}
	a.do("ld.global"+suffix, registerList(words), from)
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
	a.do("st.global"+suffix, to, registerList(words))
}
