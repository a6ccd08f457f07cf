package cuda

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/internal/testkit/standin"
)

func TestCompiledFormulasAreBounded(t *testing.T) {
	standin.Use(t, *source)
	before := standin.Modules.Get()
	v := vec[int32](t, gpu1, 0)
	const shapes = 1 << 10
	for shape := range shapes {
		formula := expr.Of(v)
		for bit := 1; bit < shapes; bit *= 2 {
			if formula = expr.Not(formula); shape&bit != 0 {
				formula = expr.AddScalar(formula, 0)
			}
		}
		require.NoError(t, expr.Eval(v, expr.AddScalar(formula, 1)))
	}
	holds(t, v, shapes)
	require.LessOrEqual(t, standin.Modules.Get()-before, shapes/2)
}

func TestCopiesBetweenPlaces(t *testing.T) {
	standin.Use(t, *source)
	places := []device.Place{device.CPU(), device.Pinned(), gpu0, gpu1}
	for _, from := range places {
		for _, to := range places {
			src, dst := vec[int16](t, from, 1, 2, 3), vec[int16](t, to, 0, 0, 0)
			require.NoError(t, errors.Join(src.At(0).Dec(), device.Copy(dst, src), device.Neg(src, src)))
			holds(t, dst, 0, 2, 3)
		}
	}
	a, b := vec[int8](t, gpu0, 1), vec[int8](t, gpu1, 1)
	require.ErrorIs(t, device.Add(a, a, b), device.ErrPlaceMismatch)
	_, err := device.New[int8](device.CUDA(2), 1)
	require.ErrorIs(t, err, device.ErrNoDevice)
}

func TestFacts(t *testing.T) {
	standin.Use(t, *source)
	require.Equal(t, 2, device.Count(device.KindCUDA))
	p, _ := gpu1.AsCUDA()
	name, nameErr := p.Name()
	major, minor, capabilityErr := p.ComputeCapability()
	require.NoError(t, errors.Join(nameErr, capabilityErr))
	require.Equal(t, []any{"Stand-in 1", 9, 0}, []any{name, major, minor})

	settle(t)
	free := func() uint64 {
		free, total, err := p.Memory()
		require.NoError(t, errors.Join(err, device.Synchronize(gpu1)))
		require.EqualValues(t, standin.Capacity.Get(), total)
		return free
	}
	before := free()
	v := vec(t, gpu1, make([]byte, 1000)...)
	require.Equal(t, before-1000, free())
	require.NoError(t, errors.Join(v.Close(), device.Synchronize(gpu1)))
	require.Equal(t, before, free())
}
