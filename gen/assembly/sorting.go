package assembly

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/lanewise-go/lanewise/gen/emit"
	"github.com/lanewise-go/lanewise/internal/compile/sorting"
)

// emitSorting adds the routines of package sorting.
func (a Architecture) emitSorting(files emit.Files, data *constants) error {
	for _, t := range a.Targets {
		text := preamble
		for _, routine := range sorting.Routines() {
			f, err := routine.Compile(t.Target, options)
			if err != nil {
				return fmt.Errorf("%s: %w", t.named(routine.Name), err)
			}
			text += t.text(emit.Private(t.named(routine.Name)), f, data)
		}
		files[fmt.Sprintf("asm/sorting_%s_%s.s", t.Name, a.Name)] = []byte(text)
	}
	return files.Go("asm/sorting_"+a.Name+".go", "!purego", a.declareSorting)
}

// PortableSorting writes the tables of the sorting routines for builds that have no assembly.
func PortableSorting() (emit.Files, error) {
	var names []string
	for _, a := range Architectures {
		names = append(names, a.Name)
	}
	files := emit.Files{}
	return files, files.Go("asm/sorting_portable.go", "purego || !("+strings.Join(names, " || ")+")", Architecture{}.declareSorting)
}

// declareSorting writes a table for each routine. Portable Go has no entry, since package order has that code.
func (a Architecture) declareSorting(f *jen.File) {
	levels := jen.Qual(emit.Kernel, "Levels")
	sizes := []jen.Code{jen.Lit(0)}
	for _, t := range a.Targets {
		sizes = append(sizes, jen.Lit(t.RegisterBytes))
	}
	f.Comment("RegisterBytes holds the size of a vector, by Level.")
	f.Var().Id("RegisterBytes").Op("=").Index(levels).Int().Values(sizes...)
	for _, routine := range sorting.Routines() {
		entries := []jen.Code{jen.Nil()}
		for _, t := range a.Targets {
			symbol := emit.Private(t.named(routine.Name))
			entries = append(entries, jen.Id(symbol))
			f.Add(emit.KernelFunc(symbol))
		}
		f.Commentf("%s holds that routine of package sorting, by Level.", routine.Name)
		f.Var().Id(routine.Name).Op("=").Index(levels).Qual(emit.Kernel, "Func").Values(entries...)
	}
}
