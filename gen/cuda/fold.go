package cuda

import (
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// folds returns the kernels that join partial results. Reductions with one way of
// combining share them.
func folds(bodies []*placed) string {
	var out gpucode.Text
	names := map[lane.Pair]string{}
	for _, b := range bodies {
		if b.Program.Shape != lane.Reduce {
			continue
		}
		p := b.Program.Folds[0]
		if p.Lanes > 0 && p.Join != p.Combine {
			panic("cuda: the lanes of " + b.Name + " are not of its result's type")
		}
		if b.combine = names[p.Combine]; b.combine != "" {
			continue
		}
		b.combine, names[p.Combine] = b.Name, b.Name
		out.Line("")
		layout, needs := gpucode.CCombine(&out, "combine"+b.Name, p.Combine)
		gpucode.CGuard(&out, needs, func() {
			writePairs(&out, b.Name, gpucode.CElement(layout))
			if p.Lanes > 0 {
				writeLanes(&out, b.Name, gpucode.CElement(layout), p.Lanes)
			}
		})
	}
	return out.String()
}

// writePairs writes the kernel that joins neighbours, level by level, as host.Fold does.
func writePairs(out *gpucode.Text, name, element string) {
	gpucode.CBegin(out, "Pairs"+name, 2, "n")
	out.Line("u64 first = THREAD * FOLD_WIDTH;")
	out.Line("if (first >= n) return;")
	out.Line("%s x[FOLD_WIDTH];", element)
	out.Line("UNROLLED for (u32 j = 0; j < FOLD_WIDTH; j++) x[j] = AT(%s, p1, least(first + j, n - 1));", element)
	for width := 1; width < gpucode.FoldWidth; width *= 2 {
		out.Line("UNROLLED for (u32 j = 0; j < FOLD_WIDTH; j += %d) if (first + j + %d < n) x[j] = combine%s(x[j], x[j + %[2]d]);", 2*width, width, name)
	}
	out.Line("AT(%s, p0, THREAD) = x[0];", element)
	out.Line("}")
}

// writeLanes writes the kernel that halves the lanes of each of n blocks until one is
// left. The last block takes in the terms after its last whole row as they fit.
func writeLanes(out *gpucode.Text, name, element string, lanes int) {
	gpucode.CBegin(out, "Lanes"+name, 2, "n", "extra")
	out.Line("if (THREAD >= n) return;")
	out.Line("u64 next = n * %d, rest = THREAD == n - 1 ? extra : 0;", lanes)
	out.Line("%s x[%d];", element, lanes)
	out.Line("UNROLLED for (u32 j = 0; j < %d; j++) x[j] = AT(%s, p1, THREAD * %[1]d + j);", lanes, element)
	for width := lanes / 2; width > 0; width /= 2 {
		out.Line("UNROLLED for (u32 j = 0; j < %d; j++) x[j] = combine%s(x[j], x[j + %[1]d]);", width, name)
		out.Line("if (rest & %d) {", width)
		out.Line("UNROLLED for (u32 j = 0; j < %d; j++) x[j] = combine%s(x[j], AT(%s, p1, next + j));", width, name, element)
		out.Line("next += %d;", width)
		out.Line("}")
	}
	out.Line("AT(%s, p0, THREAD) = x[0];", element)
	out.Line("}")
}
