// Package x86 emits kernels for AVX2 and AVX-512 through avo.
package x86

import (
	"bytes"
	"encoding/binary"
	"errors"
	"maps"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/buildtags"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/printer"
	"golang.org/x/sync/errgroup"

	"github.com/lanewise-go/lanewise/gen/emit"
	"github.com/lanewise-go/lanewise/gen/plan"
	"github.com/lanewise-go/lanewise/gen/simd"
)

var targets = []*simd.Target{
	{Name: "avx2", RegisterBytes: 32, Registers: 16, Select: isa{}.rule},
	{Name: "avx512", RegisterBytes: 64, Registers: 32, Select: isa{avx512: true}.rule},
}

// Architecture is amd64.
var Architecture = simd.Architecture{Name: "amd64", Targets: targets, Emit: emitAll}

func emitAll() (emit.Files, error) {
	if signatureErr != nil {
		return nil, signatureErr
	}
	files, constants := emit.Files{}, map[string]string{}
	for _, t := range targets {
		for _, family := range plan.Get().Families {
			functions, err := buildAll(t, t.Vectorized(family.Bodies))
			if err != nil {
				return nil, err
			}
			var sections []ir.Section
			for _, f := range functions {
				sections = append(sections, f.Function)
				maps.Copy(constants, f.constants)
			}
			if err := addFile(files, family.Name+"_"+t.Name, sections); err != nil {
				return nil, err
			}
		}
	}
	return files, errors.Join(addFile(files, "constants", data(constants)), simd.Declare(files, "amd64", targets))
}

func buildAll(t *simd.Target, bodies []*plan.Body) ([]code, error) {
	functions := make([]code, len(bodies))
	var group errgroup.Group
	for i, body := range bodies {
		group.Go(func() error {
			return t.Build(body, func(p simd.Program) simd.Machine {
				m := newMachine(t, t.Symbol(body), p)
				if functions[i] = m.code; m.avx512 {
					return maskingMachine{m}
				}
				return m
			})
		})
	}
	return functions, group.Wait()
}

func data(constants map[string]string) (sections []ir.Section) {
	for _, name := range slices.Sorted(maps.Keys(constants)) {
		global := ir.NewGlobal(operand.Symbol{Name: name})
		global.Attributes = attr.RODATA | attr.NOPTR
		for word := range slices.Chunk([]byte(constants[name]), 8) {
			global.Append(operand.U64(binary.LittleEndian.Uint64(word)))
		}
		sections = append(sections, global)
	}
	return sections
}

func addFile(files emit.Files, stem string, sections []ir.Section) error {
	file := &ir.File{Constraints: buildtags.Not("purego").ToConstraints(), Includes: []string{"textflag.h"}, Sections: sections}
	text, err := printer.NewGoAsm(printer.Config{}).Print(file)
	_, text, _ = bytes.Cut(text, []byte("\n")) // avo's own header
	files["asm/"+stem+"_amd64.s"] = append([]byte("// "+emit.Header+"\n"), text...)
	return err
}
