// Package neon emits kernels for arm64.
package neon

import (
	"fmt"
	"strings"

	"github.com/lanewise-go/lanewise/gen/emit"
	"github.com/lanewise-go/lanewise/gen/plan"
	"github.com/lanewise-go/lanewise/gen/simd"
)

const (
	registerBytes = 16
	registers     = 32
)

var target = &simd.Target{
	Name: "neon", RegisterBytes: registerBytes, Registers: registers, LoadsOutrunJoins: true,
	Select: choose, Scalar: whyScalar,
}

// Architecture is arm64.
var Architecture = simd.Architecture{Name: "arm64", Targets: []*simd.Target{target}, Emit: emitAll}

const preamble = "// " + emit.Header + "\n\n//go:build !purego\n\n#include \"textflag.h\"\n"

func emitAll() (emit.Files, error) {
	files := emit.Files{"asm/constants_arm64.s": []byte(preamble + packings())}
	for _, family := range plan.Get().Families {
		var text strings.Builder
		for _, body := range target.Vectorized(family.Bodies) {
			var m *machine
			if err := target.Build(body, func(p simd.Program) simd.Machine { m = newMachine(p); return m }); err != nil {
				return nil, err
			}
			fmt.Fprintf(&text, "\nTEXT ·%s(SB), NOSPLIT, $0-80\n%s", target.Symbol(body), m.text)
		}
		files["asm/"+family.Name+"_neon_arm64.s"] = []byte(preamble + text.String())
	}
	return files, simd.Declare(files, "arm64", []*simd.Target{target})
}
