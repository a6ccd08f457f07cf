package sample

import (
	"math"
	"slices"
	"testing"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
)

func TestValuesAreRepeatableAndFitTheirType(t *testing.T) {
	for typ := range kernel.NumTypes {
		values := New(1).Values(typ, 1000)
		if !slices.Equal(values, New(1).Values(typ, 1000)) {
			t.Errorf("%v: one seed gave two streams", typ)
		}
		values = slices.Concat(values, Edges(typ), Boundaries(typ))
		memory := Bytes(typ, values)
		for i, x := range values {
			if Load(typ, memory, i) != x {
				t.Fatalf("%#x is no %v", x, typ)
			}
		}
	}
}

func TestListsHoldKnownHardCases(t *testing.T) {
	for name, found := range map[string]bool{
		"just over a Float16 midpoint": slices.Contains(Boundaries(kernel.Float64), kernel.Pack(1+0x1p-11+0x1p-52)),
		"where Float16 overflows":      slices.Contains(Boundaries(kernel.Float32), kernel.Pack[float32](65520)),
		"half the smallest float32":    slices.Contains(Boundaries(kernel.Float64), kernel.Pack(0x1p-150)),
		"just over a float32 midpoint": slices.Contains(Boundaries(kernel.Int64), kernel.Pack[int64](1<<60+1<<36+1)),
		"a float64 midpoint":           slices.Contains(Boundaries(kernel.Uint64), kernel.Pack[uint64](1<<63+1<<10)),
		"the hardest angle":            slices.Contains(HardAngles(kernel.Float64), kernel.Pack(6381956970095103*0x1p797)),
	} {
		if !found {
			t.Errorf("missing: %s", name)
		}
	}
}

func TestCompare(t *testing.T) {
	nan, otherNaN := kernel.Pack(math.NaN()), kernel.Words{Lo: math.MaxUint64}
	if err := Compare(kernel.Float64, nan, oracle.Exactly(otherNaN)); err != nil {
		t.Error(err)
	}
	err := Compare(kernel.Float16, kernel.Words{Lo: 0x8000}, oracle.Exactly(kernel.Words{}))
	if err == nil || err.Error() != "got -0 [0x8000], want 0 [0x0000]" {
		t.Errorf("got %v", err)
	}
}
