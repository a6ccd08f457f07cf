// Package reference emits the manual's table of kernels.
package reference

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lanewise-go/lanewise/gen/assembly"
	"github.com/lanewise-go/lanewise/gen/emit"
	"github.com/lanewise-go/lanewise/gen/plan"
	"github.com/lanewise-go/lanewise/templates"
)

const introduction = `
# Kernels

There are %d kernels, in %d distinct bodies. Each runs as portable Go, on CUDA and on OpenCL. A composed kernel has no body:
on the CPU it runs Convert before or after another kernel of its operation, through tiles in the first-level cache,
and on a GPU it is one loop, compiled at its first use. The last columns
say how many of an operation's kernels are vector code on each instruction set. ` + "`int` and `uint`" + ` use the
kernels of their size. Sum and Dot take any Number as their result, through four kernels for each element type,
and a fifth for a narrow integer summed in its own type. Equal runs Mismatch; ArgMin and ArgMax run MinOf or MaxOf, then Find.

`

// Page returns the emitter of docs/kernels.md.
func Page(architectures []assembly.Architecture) emit.Emitter {
	var targets []*assembly.Target
	for _, a := range architectures {
		targets = append(targets, a.Targets...)
	}
	return func() (emit.Files, error) {
		var page strings.Builder
		total := 0
		for _, op := range templates.Operations() {
			total += len(op.Kernels())
		}
		fmt.Fprintf(&page, "<!-- "+emit.Header+" -->\n"+introduction, total, len(plan.Get().Bodies()))
		writeSets(&page)
		scalar := writeOperations(&page, targets)
		page.WriteString("\n## Kernels that stay scalar\n\n| target | why | kernels |\n|---|---|---|\n")
		for _, why := range slices.Sorted(maps.Keys(scalar)) {
			fmt.Fprintf(&page, "| %s | %s |\n", why, strings.Join(scalar[why], ", "))
		}
		return emit.Files{"docs/kernels.md": []byte(page.String())}, nil
	}
}

func typeNames(types []*templates.Type) string {
	var names []string
	for _, t := range types {
		names = append(names, t.GoName())
	}
	return strings.Join(names, ", ")
}

func writeSets(page *strings.Builder) {
	page.WriteString("| set | types |\n|---|---|\n")
	for _, set := range []templates.Set{templates.Integer, templates.Float, templates.Complex} {
		fmt.Fprintf(page, "| %s | %s |\n", set.Name, typeNames(set.Types))
	}
	page.WriteString("| Real, Number | Integer or Float; Real or Complex |\n| Inexact | Float or Complex |\n| Logical, Element | Integer or bool; Number or bool |\n")
}

// writeOperations returns the kernels that have no assembly, by target and reason.
func writeOperations(page *strings.Builder, targets []*assembly.Target) map[string][]string {
	scalar := map[string][]string{}
	page.WriteString("\n| operation | types | for each i | kernels | composed |")
	for _, t := range targets {
		fmt.Fprintf(page, " %s |", t.Name)
	}
	page.WriteString("\n" + strings.Repeat("|---", 5+len(targets)) + "|\n")
	for _, op := range templates.Operations() {
		var params []string
		for _, param := range op.TypeParams {
			params = append(params, param.Name+" "+param.Set.Name)
		}
		loop := ""
		if op.Loop != "" {
			loop = "`" + strings.ReplaceAll(op.Loop, "|", `\|`) + "`"
		}
		composed := slices.DeleteFunc(op.Kernels(), func(k templates.Kernel) bool { return !plan.Get().BodyOf(k).Composed })
		fmt.Fprintf(page, "| %s | %s | %s | %d | %d |", op.Name, strings.Join(params, ", "), loop, len(op.Kernels()), len(composed))
		for _, t := range targets {
			count := 0
			for _, k := range op.Kernels() {
				core, _ := k.CoreKernel()
				if why := t.WhyScalar(plan.Get().BodyOf(core)); why != "" {
					why = t.Name + " | " + why
					scalar[why] = append(scalar[why], fmt.Sprintf("`%s[%s]`", op.Name, typeNames(k.TypeArgs)))
				} else {
					count++
				}
			}
			fmt.Fprintf(page, " %d |", count)
		}
		page.WriteString("\n")
	}
	return scalar
}
