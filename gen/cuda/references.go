package cuda

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/compile/gpuloop"
	"github.com/lanewise-go/lanewise/templates"
)

// byReference lists the operations that device.Ref has.
var byReference = []string{
	"AddScalar", "SubScalar", "MulScalar", "DivScalar", "ModScalar", "ShlScalar", "ShrScalar",
	"AndScalar", "OrScalar", "XorScalar", "Fill", "Swap", "Convert",
}

// references returns the kernel that does a batch of one-element calls in order. Its
// last vector holds the records, which internal/run/gpu describes.
func references(bodies []*placed) string {
	var out, cases gpucode.Text
	number := 0
	for _, b := range bodies {
		if !slices.ContainsFunc(b.Kernels, func(k templates.Kernel) bool { return slices.Contains(byReference, k.Name) }) {
			continue
		}
		number++
		b.reference = number
		single := gpuloop.Single(b.Name, b.Program)
		gpucode.CInline(&out, single)
		gpucode.CGuard(&cases, single.Needs, func() {
			// Only a doubled kernel is run for a second part, so i counts its operands' parts.
			var buffers []string
			for i, o := range b.Program.Operands {
				buffers = append(buffers, fmt.Sprintf("p%d + i * %d", i, o.Bytes()))
			}
			cases.Line("case %d: %s(%s, s0, s1); break;", number, b.Name, strings.Join(buffers, ", "))
		})
	}
	out.Line("INLINE void apply(u32 number, GLOBAL u8 *p0, GLOBAL u8 *p1, u64 i, u64 s0, u64 s1) {")
	out.Line("switch (number) {")
	out.WriteString(cases.String())
	out.Line("}")
	out.Line("}")

	const records = gpuloop.ReferenceBuffers
	var buffers []string
	for i := range records {
		buffers = append(buffers, fmt.Sprint("p", i))
	}
	all := append(slices.Clone(buffers), fmt.Sprint("p", records))
	out.Line("KERNEL void References(VECTOR(%s), u64 n) {", strings.Join(all, "), VECTOR("))
	out.Line("OPEN(%s);", strings.Join(all, "), OPEN("))
	out.Line("if (MEMBER != 0) return;")
	out.Line("GLOBAL u8 *buffers[] = {%s};", strings.Join(buffers, ", "))
	out.Line("ROLLED for (u64 at = 0; at < 5 * n; at += 5) {")
	out.Line("u64 head = AT(u64, p%d, at), s0 = AT(u64, p%[1]d, at + 3), s1 = AT(u64, p%[1]d, at + 4);", records)
	out.Line("GLOBAL u8 *a = buffers[(u8)(head >> 16)] + AT(u64, p%d, at + 1);", records)
	out.Line("GLOBAL u8 *b = buffers[(u8)(head >> 24)] + AT(u64, p%d, at + 2);", records)
	out.Line("ROLLED for (u64 i = 0; i < head >> 32; i++) apply((u16)head, a, b, i, s0, s1);")
	out.Line("}")
	out.Line("}")
	return out.String()
}
