package workload_test

import (
	"math"
	"strings"
	"testing"

	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

func byName() map[string]*workload.Case {
	cases := map[string]*workload.Case{}
	for _, c := range workload.Cases {
		cases[c.Name] = c
	}
	return cases
}

func compare(c *workload.Case, other workload.Runner, layout workload.Layout) error {
	const n = 300
	args := c.Place(make([]byte, c.Room(n)), n, layout)
	outputs := func(run workload.Runner) [][]byte {
		outputs, _ := c.Outputs(args, func() error { run(args, 1); return nil })
		return outputs
	}
	return c.Compare(outputs(other), outputs(c.Lanewise))
}

func TestEveryKernelHasACase(t *testing.T) {
	cases, public := byName(), strings.NewReplacer("Mismatch/", "Equal/", "Find/", "ArgMin/")
	for _, k := range generated.Catalogue() {
		if cases[public.Replace(k.String())] == nil {
			t.Errorf("%s has no case", k)
		}
	}
}

func TestLoopsAgreeWithKernels(t *testing.T) {
	for _, c := range workload.Cases {
		if c.Loop == nil {
			t.Logf("%s has no plain loop", c.Name)
			continue
		}
		for _, layout := range []workload.Layout{{}, {Unaligned: true, InPlace: true}} {
			if err := compare(c, c.Loop, layout); err != nil {
				t.Errorf("%s, %s: %v", c.Name, layout, err)
			}
		}
	}
}

func TestCompareRefusesOtherWork(t *testing.T) {
	cases := byName()
	for name, other := range map[string]string{
		"Add/Float8E5M2": "Sub/Float8E5M2", "Floor/Float16": "Trunc/Float16", "Lt/int8": "Gt/int8",
		"Or/uint64": "Xor/uint64", "MinOf/BFloat16": "MaxOf/BFloat16", "Neg/complex64": "Conj/complex64",
		"Sum/float64/int8": "Sum/float64/uint8", "Filter/int32": "", "Equal/bool": "", "Swap/int8": "",
	} {
		run := func(*workload.Args, int) {}
		if other != "" {
			run = cases[other].Loop
		}
		if compare(cases[name], run, workload.Layout{}) == nil {
			t.Errorf("%q passes for %s", other, name)
		}
	}
}

func TestSmallFloatConversions(t *testing.T) {
	checkSmallFloat(t, workload.ToFloat16, workload.FromFloat16)
	checkSmallFloat(t, workload.ToBFloat16, workload.FromBFloat16)
	checkSmallFloat(t, workload.ToFloat8E4M3, workload.FromFloat8E4M3)
	checkSmallFloat(t, workload.ToFloat8E5M2, workload.FromFloat8E5M2)
}

func checkSmallFloat[T num.SmallFloat](t *testing.T, to func(float32) T, from func(T) float32) {
	for high := range uint32(1 << 20) {
		x := math.Float32frombits(high << 12)
		got, want := from(to(x)), num.Cast[float32](num.Cast[T](x))
		if math.Float32bits(got) != math.Float32bits(want) && (got == got || want == want) {
			t.Fatalf("%v through %s is %v, want %v", x, num.TypeOf[T](), got, want)
		}
	}
}
