package cuda

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/cudasrc"
	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/gpu"
	"github.com/lanewise-go/lanewise/internal/testkit/conformance"
	"github.com/lanewise-go/lanewise/internal/testkit/need"
	"github.com/lanewise-go/lanewise/internal/testkit/standin"
)

func TestRefusedCardsAreNotListed(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(*testing.T)
		want  []device.Place
	}{
		"Old":        {func(t *testing.T) { standin.FirstCapability.Set(t, 61) }, []device.Place{gpu1}},
		"Prohibited": {func(t *testing.T) { standin.FirstMode.Set(t, modeProhibited) }, []device.Place{gpu1}},
		// Nothing tells beforehand that another process has a card to itself.
		"Busy": {func(*testing.T) { standin.Fail("cuDevicePrimaryCtxRetain", errorUnavailable, 2) }, []device.Place{gpu0, gpu1}},
	} {
		t.Run(name, func(t *testing.T) {
			if standin.Use(t, false); !need.OwnProcess(t, 1) {
				return
			}
			c.spoil(t)
			require.Equal(t, len(c.want), device.Count(device.KindCUDA))
			require.Equal(t, c.want, slices.DeleteFunc(device.Available(), func(p device.Place) bool { return p.Kind() != device.KindCUDA }))
			require.Contains(t, device.Available(), device.Pinned())
			holds(t, vec[int8](t, device.Pinned(), 1), 1)
			holds(t, vec[int8](t, gpu1, 2), 2)
		})
	}
}

func TestCardWithoutPools(t *testing.T) {
	if standin.Use(t, false); !need.OwnProcess(t, 1) {
		return
	}
	const size = 1 << 20
	standin.Pools.Set(t, 0)
	standin.Capacity.Set(t, 3*size)
	total := vec[int32](t, gpu0, 0, 0)
	for i := range int32(40) { // with the work still queued, these reuse blocks, and fill the card with others
		v, err := device.Full(gpu0, size/4-int(i/2)*5000, i)
		require.NoError(t, err)
		last, err := v.Slice(v.Len()-2, v.Len())
		require.NoError(t, errors.Join(err, device.Add(total, total, last), total.At(0).Inc(), total.At(0).Inc(), v.Close()))
	}
	holds(t, total, 780+80, 780)
	require.Less(t, standin.Calls(cuMemAlloc.Name), 60)

	card, _ := gpu0.AsCUDA()
	free, _, err := card.Memory()
	require.NoError(t, err)
	require.Greater(t, free, uint64(3*size-4096))
	require.Equal(t, 1, settle(t))
	_, err = device.New[byte](gpu0, 3*size)
	require.ErrorIs(t, err, device.ErrOutOfMemory)
}

// Device 0 has neither conversion, and runs the embedded code.
func TestSmallFloatsByTheCardsConversions(t *testing.T) {
	standin.Use(t, false)
	kernels := slices.DeleteFunc(conformance.Every(1), func(k *kernel.Kernel) bool {
		e := cudasrc.Find(gpu.Template(k).Ident())
		if e == nil || e.Traits.Better == 0 {
			return true
		}
		return !*full && k.Op.Name != "Add" && k.Op.Name != "Convert"
	})
	standin.TakeFormulas()
	conformance.Catalogue(t, gpu1, kernels)
	loaded := standin.TakeFormulas()
	for _, instruction := range []string{"cvt.rn.bf16.f32", "satfinite.e4m3x2.f32", "satfinite.e5m2x2.f32", "f16x2.e4m3x2"} {
		require.Contains(t, loaded, instruction)
	}
	assembleAll(t, loaded, 50, quickly()...)
}

func TestCardWithOnlyBFloat16(t *testing.T) {
	if standin.Use(t, false); !need.OwnProcess(t, 1) {
		return
	}
	standin.Capability.Set(t, 86)
	conformance.Catalogue(t, gpu1, slices.DeleteFunc(conformance.Every(1), func(k *kernel.Kernel) bool {
		return k.Op.Name != "Convert" || k.Types[0] != kernel.BFloat16
	}))
	loaded := standin.TakeFormulas()
	require.True(t, strings.Contains(loaded, ".target sm_80") && strings.Contains(loaded, "cvt.rn.bf16.f32"))
	assembleAll(t, loaded, 5, quickly()...)
}
