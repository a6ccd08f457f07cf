package arm64

import (
	"encoding/binary"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/arch/arm64/arm64asm"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/testkit/programs"
)

func decode(t *testing.T, word uint32) arm64asm.Inst {
	i, err := arm64asm.Decode(binary.LittleEndian.AppendUint32(nil, word))
	require.NoError(t, err, "%#08x", word)
	return i
}

func TestEveryWordMatchesAnIndependentDecoder(t *testing.T) {
	reserved := regexp.MustCompile(`\b[xw](18|2[6-9]|30)\b`)
	used, seen := map[uint32]bool{}, map[uint32]bool{}
	check := func(s statement) {
		word := s.encode()
		if used[s.word] = true; seen[word] || s.layout == jumps || s.layout == findsData || s.layout == hasNothing {
			return
		}
		seen[word] = true
		if s.opcode == &orr && s.registers[1] == s.registers[2] {
			s = statement{opcode: &movVector, registers: s.registers[:2]} // the decoder prefers this name
		}
		require.Equal(t, arm64asm.GNUSyntax(decode(t, word)), s.String())
		require.NotRegexp(t, reserved, s.String(), "Go or the system owns that register")
	}
	programs.CompileCorpus(t, NEON, func(f *code.Function) {
		for n := range f.Instructions {
			if f.Instructions[n].Op == nil {
				continue
			}
			for _, s := range (assembler{f, framePointer, 1 << 16}).statements(&f.Instructions[n]) {
				check(s)
			}
		}
	})
	check(statement{opcode: &andWord, registers: []int{1, 2, 3}}) // only x86's loops ask for it

	table, err := os.ReadFile("opcodes.go")
	require.NoError(t, err)
	rows := regexp.MustCompile(`\{"\w+", 0x([0-9a-f]{8}), (\w+)`).FindAllStringSubmatch(string(table), -1)
	require.Greater(t, len(rows), 100)
	for _, row := range rows {
		word, err := strconv.ParseUint(row[1], 16, 32)
		require.NoError(t, err)
		assert.True(t, used[uint32(word)] || row[2] == "jumps", "no program checks %s", row[0])
	}
}

func TestDistancesAreEncoded(t *testing.T) {
	names := map[*opcode]string{
		&always: "b", &beq: "b.eq", &bne: "b.ne", &bge: "b.ge", &blt: "b.lt", &bgt: "b.gt",
		&cbz: "cbz x7,", &cbnz: "cbnz x7,", &adr: "adr x7,", &ldrLiteral: "ldr q7,",
	}
	for op, name := range names {
		for _, distance := range []int{4, -4, 1<<20 - 4, -1 << 20} {
			s := statement{opcode: op, number: distance}
			if strings.HasSuffix(name, ",") {
				s.registers = []int{7}
			}
			i := decode(t, s.encode())
			require.True(t, strings.HasPrefix(arm64asm.GNUSyntax(i), name+" "), "%s is not %s", arm64asm.GNUSyntax(i), name)
			require.Contains(t, i.Args, arm64asm.PCRel(distance), name)
		}
	}
	require.Equal(t, "ret", arm64asm.GNUSyntax(decode(t, ret.word)))
}
