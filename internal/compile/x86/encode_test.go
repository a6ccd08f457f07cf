package x86

import (
	"encoding/hex"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/arch/x86/x86asm"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
	"github.com/lanewise-go/lanewise/internal/testkit/programs"
)

// formOf describes an instruction, less which registers and addresses it has.
func formOf(f *code.Function, i *code.Instruction) (key [6]struct {
	op    code.Opcode
	kind  code.Kind
	class code.Class
	size  uint8
}) {
	for n, o := range i.Operands {
		key[n].kind, key[n].class, key[n].size = min(o.Kind, code.AtAddress), f.ClassOf(o.Reg), o.Size
	}
	key[0].op = i.Op
	return key
}

// numbered is a function whose registers have been given every number.
type numbered struct {
	*code.Function
	regs map[code.Class][]code.Reg
}

// Usable gives the allocator the registers in order, so that each gets its own index.
func (numbered) Usable(code.Class) []uint8     { return vectorRegisters }
func (numbered) SpillSize(code.Class) int      { return 8 }
func (numbered) Reload(code.Reg, code.Operand) {}
func (numbered) Spill(code.Operand, code.Reg)  {}

func newNumbered(t *testing.T) numbered {
	f := numbered{code.NewFunction(), map[code.Class][]code.Reg{}}
	var all []code.Operand
	for class, count := range map[code.Class]int{code.General: 16, code.Vector: 32, code.Mask: 8} {
		for range count {
			r := f.NewReg(class)
			f.regs[class], all = append(f.regs[class], r), append(all, code.Write(r, 8))
		}
	}
	f.Emit(&ret, all...)
	require.NoError(t, f.Allocate(f))
	return f
}

// vary returns an instruction of the same form on other registers and addresses.
func (f numbered) vary(r *rand.Rand, x isa, from *code.Function, i code.Instruction) code.Instruction {
	pick := func(class code.Class) code.Reg {
		usable := x.Usable(class)
		if class == code.General && r.IntN(8) == 0 {
			return f.regs[class][framePointer]
		}
		return f.regs[class][usable[r.IntN(len(usable))]]
	}
	i.Operands = slices.Clone(i.Operands)
	for n, o := range i.Operands {
		switch {
		case o.IsMemory():
			offsets := []int{0, 1, 127, 128, int(o.Size), 127 * int(o.Size), 128 * int(o.Size), 1 << 20}
			o = code.At(pick(code.General)).Plus(offsets[r.IntN(len(offsets))]).Sized(int(o.Size))
			if r.IntN(3) == 0 {
				o = o.Indexed(pick(code.General), 1<<r.IntN(4))
			}
		case o.Reg != 0:
			o.Reg = pick(from.ClassOf(o.Reg))
		case i.Op.(*opcode).placement == mShortOrLong:
			o.Value = []int64{2, 127, 128, -1, -129, 1 << 20}[r.IntN(6)]
		case i.Op == &movNumber:
			o.Value = -1 - int64(r.IntN(1<<20)) // Go has shorter instructions for the others
		case i.Op == &shl || i.Op == &shr:
			o.Value = 2 + int64(r.IntN(62)) // and for a count of 1
		}
		i.Operands[n] = o
	}
	return i
}

// goAssembles returns the bytes that Go's assembler makes of each line.
func goAssembles(t *testing.T, lines []string) [][]byte {
	var source strings.Builder
	for n, line := range lines {
		fmt.Fprintf(&source, "TEXT ·f%d(SB), 516, $0\n\t%s\n", n, line) // NOSPLIT|NOFRAME
	}
	directory := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(directory, "forms.s"), []byte(source.String()), 0o600))
	command := exec.Command("go", "tool", "asm", "-S", "-p", "forms", "-o", "forms.o", "forms.s")
	command.Dir, command.Env = directory, append(os.Environ(), "GOARCH=amd64", "GOOS=linux")
	listing, err := command.CombinedOutput()
	require.NoError(t, err, "%.2000s", listing)

	assembled, current := make([][]byte, len(lines)), 0
	header, bytes := regexp.MustCompile(`^forms\.f(\d+) STEXT`), regexp.MustCompile(`^\t0x[0-9a-f]{4}((?: [0-9a-f]{2}\b)+)  `)
	for line := range strings.Lines(string(listing)) {
		if match := header.FindStringSubmatch(line); match != nil {
			current, _ = strconv.Atoi(match[1])
		} else if match := bytes.FindStringSubmatch(line); match != nil {
			assembled[current], err = hex.DecodeString(strings.ReplaceAll(match[1], " ", ""))
			require.NoError(t, err)
		}
	}
	return assembled
}

// decoded returns what an independent decoder makes of one instruction.
func decoded(t *testing.T, bytes []byte) string {
	i, err := x86asm.Decode(bytes, 64)
	require.NoError(t, err, "%x", bytes)
	require.Equal(t, len(bytes), i.Len, "%x", bytes)
	return x86asm.IntelSyntax(i, 0, nil)
}

func TestEveryFormMatchesGosAssembler(t *testing.T) {
	const variants = 12
	f, r := newNumbered(t), rand.New(rand.NewPCG(1, 2))
	var lines []string
	var ours [][]byte
	used := map[string]bool{}
	for x, target := range map[isa]*simd.Target{{}: AVX2, {avx512: true}: AVX512} {
		seen := map[any]bool{}
		programs.CompileCorpus(t, target, func(from *code.Function) {
			for n := range from.Instructions {
				i := &from.Instructions[n]
				if i.Op == nil || seen[formOf(from, i)] {
					continue
				}
				seen[formOf(from, i)], used[i.Op.Name()] = true, true
				if _, jumps := i.Target(); jumps {
					continue
				}
				for range variants {
					variant, e := f.vary(r, x, from, *i), encoder{Function: f.Function}
					e.instruction(&variant)
					require.NoError(t, e.err)
					lines, ours = append(lines, printer{Function: f.Function}.instruction(&variant)), append(ours, e.bytes)
				}
			}
		}, unusualPrograms()...)
	}
	for n, theirs := range goAssembles(t, lines) {
		// A move between registers, and a few others, can be encoded in two ways.
		if !slices.Equal(theirs, ours[n]) {
			require.Equal(t, decoded(t, theirs), decoded(t, ours[n]), "%s: Go has %x, and we have %x", lines[n], theirs, ours[n])
		}
	}
	t.Logf("%d forms", len(lines)/variants)
	require.Empty(t, slices.DeleteFunc(tableRows(t), func(name string) bool { return used[name] }), "no program checks these rows")
}

func tableRows(t *testing.T) []string {
	files, err := filepath.Glob("opcodes_*.go")
	require.NoError(t, err)
	names := map[string]bool{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, match := range regexp.MustCompile(`\{"(\w+)",`).FindAllSubmatch(text, -1) {
			names[string(match[1])] = true
		}
	}
	require.Greater(t, len(names), 200)
	return slices.Sorted(maps.Keys(names))
}

func TestJumpsAndConstantsAreFound(t *testing.T) {
	for op, want := range map[*opcode]x86asm.Op{&jmp: x86asm.JMP, &jeq: x86asm.JE, &jne: x86asm.JNE, &jlt: x86asm.JL, &jge: x86asm.JGE, &jgt: x86asm.JG} {
		f := newNumbered(t)
		f.Instructions = nil
		back, ahead := f.NewLabel("back"), f.NewLabel("ahead")
		f.Bind(back)
		f.Emit(op, code.To(ahead))
		f.Emit(&lea, code.Write(f.regs[code.General][0], 8), f.Constant("lanewise"))
		f.Emit(op, code.To(back))
		f.Bind(ahead)
		f.Emit(&ret)
		bytes, err := encode(f.Function, 0)
		require.NoError(t, err)

		var list []x86asm.Inst
		var ends []int
		for at := 0; len(list) < 3; {
			i, err := x86asm.Decode(bytes[at:], 64)
			require.NoError(t, err)
			at += i.Len
			list, ends = append(list, i), append(ends, at)
		}
		require.Equal(t, want, list[0].Op)
		require.Equal(t, ends[2], ends[0]+int(list[0].Args[0].(x86asm.Rel)))
		require.Equal(t, "lanewise", string(bytes[ends[1]+int(list[1].Args[1].(x86asm.Mem).Disp):]))
		require.Zero(t, ends[2]+int(list[2].Args[0].(x86asm.Rel)))
	}
	var e encoder
	e.findSpills(1000)
	require.Equal(t, "lea r14, ptr [r15+0x427]; and r14, -0x40", decoded(t, e.bytes[:7])+"; "+decoded(t, e.bytes[7:]))
	for length, nop := range nops[1:] {
		require.Len(t, nop, length+1)
		require.Contains(t, decoded(t, []byte(nop)), "nop")
	}
}
