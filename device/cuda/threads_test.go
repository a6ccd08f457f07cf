package cuda

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/testkit/conformance"
	"github.com/lanewise-go/lanewise/internal/testkit/standin"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// ownDriver returns a driver with a stream of its own. With -source, it runs kernels' C.
func ownDriver(t *testing.T) *driver {
	useSource(t)
	require.NoError(t, device.Synchronize(gpu0))
	d, err := identify(0)
	require.NoError(t, err)
	require.NoError(t, d.connect())
	return d
}

func TestStatements(t *testing.T) { conformance.Statements(t, ownDriver(t)) }

func TestStandInReportsThreadsThatFailToMeet(t *testing.T) {
	d, member, first := ownDriver(t), gpucode.Member, gpucode.Uint32(0)
	for _, c := range []struct {
		report string
		build  func(k *gpucode.Kernel, board gpucode.Array)
	}{
		{"a race", func(k *gpucode.Kernel, board gpucode.Array) { k.Set(board.At(first), member) }},
		{"a race", func(k *gpucode.Kernel, board gpucode.Array) {
			k.Set(board.At(member), member)
			k.Barrier()
			k.Set(board.At(member), board.At(member.Xor(gpucode.Uint32(1))))
		}},
		{"a race", func(k *gpucode.Kernel, board gpucode.Array) {
			k.Atomic(lane.Add, board.At(first), member)
			k.If(member.IsZero(), func() { k.Set(board.At(gpucode.Uint32(1)), board.At(first)) })
		}},
		{"a barrier that only 255 of 256", func(k *gpucode.Kernel, _ gpucode.Array) { k.If(member.Ne(first), k.Barrier) }},
		{"a barrier that only 128 of 256", func(k *gpucode.Kernel, _ gpucode.Array) {
			k.IfElse(member.Lt(gpucode.Uint32(128)), k.Barrier, k.Barrier)
		}},
		{"reach", func(k *gpucode.Kernel, _ gpucode.Array) { k.If(member.Ne(first), func() { k.Shuffle(member, first) }) }},
	} {
		err := conformance.RunKernel(d, 2, []uint64{0}, func(k *gpucode.Kernel, _ gpucode.Array) { c.build(k, k.Shared(gpucode.U32, gpucode.GroupSize)) })
		require.Contains(t, standin.Recover(), c.report)
		require.ErrorContains(t, err, "LAUNCH_FAILED")
	}
}

func TestStandInShufflesGroupsAndThreads(t *testing.T) {
	d := ownDriver(t)
	order := func(seed int) []uint64 {
		standin.Seed.Set(t, seed)
		words := make([]uint64, 1+8*gpucode.GroupSize)
		require.NoError(t, conformance.RunKernel(d, 8, words, func(k *gpucode.Kernel, words gpucode.Array) {
			turn := k.Atomic(lane.Add, words.At(gpucode.Uint32(0)), gpucode.Uint64(1))
			k.Set(words.At(turn.Add(gpucode.Uint64(1))), gpucode.Group.Resize(64).ShlBy(32).Or(gpucode.Member.Resize(64)))
		}))
		var groups, members []uint64
		for i := range 8 {
			groups, members = append(groups, words[1+i*gpucode.GroupSize]>>32), append(members, words[1+i]%gpucode.GroupSize)
		}
		return append(groups, members...)
	}
	one, again, other := order(1), order(1), order(1000)
	require.Equal(t, one, again)
	require.NotEqual(t, one[:8], other[:8])
	require.NotEqual(t, one[8:], other[8:])
}

func TestSlowCallsHoldUpNoOthers(t *testing.T) {
	standin.Use(t, *source)
	v, long := vec[int32](t, gpu0, 1, 2), vec(t, gpu0, make([]int32, shortCopy)...)
	ones := vec[int32](t, gpu0, 1, 1)
	quick := func() error {
		w, err := device.Full[int32](gpu0, 2, 3)
		return errors.Join(err, device.Add(w, w, w), errorOf(device.Sum[int](w)), w.Close())
	}
	require.NoError(t, quick())
	for name, c := range map[string]struct {
		function string
		slow     func() error
	}{
		"Sum":         {"cuEventSynchronize", func() error { return errorOf(device.Sum[int](v)) }},
		"Div":         {"cuEventSynchronize", func() error { return device.Div(ones, ones, ones) }},
		"ToSlice":     {cuMemcpyDtoHAsync.Name, func() error { return errorOf(long.ToSlice()) }},
		"FromSlice":   {cuMemcpyHtoDAsync.Name, func() error { return errorOf(device.FromSlice(gpu0, []int8{1})) }},
		"Synchronize": {"cuEventSynchronize", func() error { return device.Synchronize(gpu0) }},
		"compiling": {"cuModuleLoadDataEx", func() error {
			return expr.Eval(v, expr.Not(expr.Neg(expr.Not(expr.Neg(expr.Neg(expr.Not(expr.Of(v))))))))
		}},
	} {
		stopped, release := standin.Hold(c.function)
		done := make(chan error)
		go func() { done <- c.slow() }()
		require.Eventually(t, stopped, time.Minute, time.Millisecond, name)
		require.NoError(t, quick(), name) // this would never return
		release()
		require.NoError(t, <-done, name)
	}
}

func TestCloseDuringATransfer(t *testing.T) {
	standin.Use(t, *source)
	live := settle(t)
	v, got := vec[int32](t, gpu0, 1, 2), make(chan []int32)
	stopped, release := standin.Hold(cuMemcpyDtoHAsync.Name)
	go func() {
		elements, _ := v.ToSlice()
		got <- elements
	}()
	require.Eventually(t, stopped, time.Minute, time.Millisecond)
	require.NoError(t, errors.Join(v.Close(), device.Synchronize(gpu0)))
	release()
	require.Equal(t, []int32{1, 2}, <-got)
	require.Equal(t, live, settle(t))
}
