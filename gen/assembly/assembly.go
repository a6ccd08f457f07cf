// Package assembly asks the compiler for every kernel on every vector target, and writes package asm.
package assembly

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/dave/jennifer/jen"
	"golang.org/x/sync/errgroup"

	"github.com/lanewise-go/lanewise/gen/emit"
	"github.com/lanewise-go/lanewise/gen/plan"
	"github.com/lanewise-go/lanewise/internal/compile/arm64"
	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/frame"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
	"github.com/lanewise-go/lanewise/internal/compile/x86"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Architecture is a GOARCH that has assembly.
type Architecture struct {
	Name    string
	Targets []*Target // oldest first
}

// Target is an instruction set.
type Target struct {
	*simd.Target
	whyScalar func(lane.Program) string // or nil, if every kernel has assembly
}

// Architectures lists them all.
var Architectures = []Architecture{
	{"amd64", []*Target{{Target: x86.AVX2}, {Target: x86.AVX512}}},
	{"arm64", []*Target{{arm64.NEON, arm64.WhyScalar}}},
}

// Symbol names a body's function in package asm.
func (t *Target) Symbol(body *plan.Body) string { return t.named(body.Name) }

func (t *Target) named(name string) string { return name + strings.ToUpper(t.Name) }

// WhyScalar returns the reason that a body has no assembly, or "" if it has.
func (t *Target) WhyScalar(body *plan.Body) string {
	if t.whyScalar == nil {
		return ""
	}
	return t.whyScalar(body.Program)
}

func (t *Target) vectorized(bodies []*plan.Body) []*plan.Body {
	return slices.DeleteFunc(slices.Clone(bodies), func(b *plan.Body) bool { return t.WhyScalar(b) != "" })
}

// The arguments of a kernel.Func, a word each, and then its result.
var argumentNames = []string{"n", "p0", "p1", "p2", "p3", "scalars_Lo", "scalars_Hi", "stream", "result_Lo", "result_Hi"}

func offsetOf(name string) int { return 8 * slices.Index(argumentNames, name) }

var options = simd.Options{Compact: true, Arguments: frame.Offsets{
	Width: offsetOf("n"), Scalars: offsetOf("scalars_Lo"), Stream: offsetOf("stream"), Result: offsetOf("result_Lo"),
	Start: func(operand int) int { return offsetOf("p0") + 8*operand },
}}

const preamble = "// " + emit.Header + "\n\n//go:build !purego\n\n#include \"textflag.h\"\n"

// Emit writes the architecture's functions, their constants and their Go declarations.
func (a Architecture) Emit() (emit.Files, error) {
	files, data := emit.Files{}, &constants{byName: map[string]string{}}
	for _, t := range a.Targets {
		for _, family := range plan.Get().Families {
			bodies := t.vectorized(family.Bodies)
			texts := make([]string, len(bodies))
			var group errgroup.Group
			group.SetLimit(runtime.GOMAXPROCS(0))
			for i, body := range bodies {
				group.Go(func() (err error) {
					texts[i], err = t.function(body, data)
					return err
				})
			}
			if err := group.Wait(); err != nil {
				return nil, err
			}
			files[fmt.Sprintf("asm/%s_%s_%s.s", family.Name, t.Name, a.Name)] = []byte(preamble + strings.Join(texts, ""))
		}
	}
	if err := a.emitSorting(files, data); err != nil {
		return nil, err
	}
	files["asm/constants_"+a.Name+".s"] = data.text()
	return files, files.Go("asm/kernels_"+a.Name+".go", "!purego", a.declare)
}

func (t *Target) function(body *plan.Body, data *constants) (string, error) {
	f, err := t.Compile(body.Program, options)
	if err != nil {
		return "", fmt.Errorf("%s: %w", t.Symbol(body), err)
	}
	return t.text(t.Symbol(body), f, data), nil
}

// text returns the assembly of a kernel.Func.
func (t *Target) text(symbol string, f *code.Function, data *constants) string {
	argument := func(offset int) string { return fmt.Sprintf("%s+%d(FP)", argumentNames[offset/8], offset) }
	text, frameBytes := t.Print(f, simd.Names{Argument: argument, Constant: data.name})
	flags := "NOSPLIT"
	if frameBytes > 0 {
		flags = "0" // the stack may have to grow
	}
	return fmt.Sprintf("\nTEXT ·%s(SB), %s, $%d-%d\n%s", symbol, flags, frameBytes, 8*len(argumentNames), text)
}

func (a Architecture) declare(f *jen.File) {
	for _, t := range a.Targets {
		for _, body := range t.vectorized(plan.Get().Bodies()) {
			f.Commentf("%s is a kernel.Func.", t.Symbol(body))
			f.Add(emit.KernelFunc(t.Symbol(body)))
		}
	}
}

// constants collects the read-only data of an architecture's functions.
type constants struct {
	sync.Mutex
	byName map[string]string
}

// name returns a symbol that follows from the data. A repeated word shows in it.
func (c *constants) name(data string) string {
	name := fmt.Sprintf("·bits%016xx%d", binary.LittleEndian.Uint64([]byte(data)), len(data)/8)
	if data != strings.Repeat(data[:8], len(data)/8) {
		hash := fnv.New64a()
		hash.Write([]byte(data))
		name = fmt.Sprintf("·table%016x", hash.Sum64())
	}
	c.Lock()
	defer c.Unlock()
	c.byName[name] = data
	return name
}

func (c *constants) text() []byte {
	text := bytes.NewBufferString(preamble)
	for _, name := range slices.Sorted(maps.Keys(c.byName)) {
		data := []byte(c.byName[name])
		text.WriteString("\n")
		for offset := 0; offset < len(data); offset += 8 {
			fmt.Fprintf(text, "DATA %s+%d(SB)/8, $%#016x\n", name, offset, binary.LittleEndian.Uint64(data[offset:]))
		}
		fmt.Fprintf(text, "GLOBL %s(SB), RODATA|NOPTR, $%d\n", name, len(data))
	}
	return text.Bytes()
}
