package peers

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/compute"
	arrowmath "github.com/apache/arrow-go/v18/arrow/math"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/arrow/scalar"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// arrowTypes lacks bool, which Arrow packs into bits: that would be other work.
var arrowTypes = map[kernel.Type]arrow.DataType{
	kernel.Int8: arrow.PrimitiveTypes.Int8, kernel.Int16: arrow.PrimitiveTypes.Int16,
	kernel.Int32: arrow.PrimitiveTypes.Int32, kernel.Int64: arrow.PrimitiveTypes.Int64,
	kernel.Uint8: arrow.PrimitiveTypes.Uint8, kernel.Uint16: arrow.PrimitiveTypes.Uint16,
	kernel.Uint32: arrow.PrimitiveTypes.Uint32, kernel.Uint64: arrow.PrimitiveTypes.Uint64,
	kernel.Float16: arrow.FixedWidthTypes.Float16, kernel.Float32: arrow.PrimitiveTypes.Float32,
	kernel.Float64: arrow.PrimitiveTypes.Float64,
}

var arrowFunctions = map[string]string{
	"Add": "add_unchecked", "Sub": "subtract_unchecked", "Mul": "multiply_unchecked", "Div": "divide_unchecked",
	"Shl": "shift_left_unchecked", "Shr": "shift_right_unchecked", "Neg": "negate_unchecked", "Abs": "abs_unchecked",
	"And": "bit_wise_and", "Or": "bit_wise_or", "Xor": "bit_wise_xor", "Not": "bit_wise_not", "Sqrt": "sqrt_unchecked",
	"Floor": "floor", "Ceil": "ceil", "Trunc": "trunc", "RoundToEven": "round", "Convert": "cast",
	"Take": "take", "CumSum": "cumulative_sum",
}

func openArrow(Setup) (Peer, error) {
	pool := &recycler{}
	return Peer{Version: moduleVersion("github.com/apache/arrow-go/v18"), Bind: func(c *workload.Case, args *workload.Args) Call {
		switch c.Name {
		case "Sum/float64/float64":
			return arrowSum(c, args, array.NewFloat64Data, arrowmath.Float64.Sum)
		case "Sum/int64/int64":
			return arrowSum(c, args, array.NewInt64Data, arrowmath.Int64.Sum)
		case "Sum/uint64/uint64":
			return arrowSum(c, args, array.NewUint64Data, arrowmath.Uint64.Sum)
		}
		return bindArrow(c, args, pool)
	}}, nil
}

func arrowData(t kernel.Type, values []byte) arrow.ArrayData {
	return array.NewData(arrowTypes[t], len(values)/t.Size(), []*memory.Buffer{nil, memory.NewBufferBytes(values)}, nil, 0, 0)
}

func arrowSum[A, T any](c *workload.Case, args *workload.Args, wrap func(arrow.ArrayData) A, sum func(A) T) Call {
	a, result := wrap(arrowData(c.Source(), args.Operands[0])), workload.Single[T](args, 1)
	return local{func(_ *workload.Args, times int) {
		for range times {
			*result = sum(a)
		}
	}, args}
}

func bindArrow(c *workload.Case, args *workload.Args, pool *recycler) Call {
	call := &arrowCall{name: arrowFunctions[strings.TrimSuffix(c.Op(), "Scalar")], dst: args.Operands[0]}
	// A cast to the same type copies nothing, and Arrow's other results have their input's type.
	if call.name == "" || c.Has(func(t kernel.Type) bool { return arrowTypes[t] == nil }) || c.Is("Convert") == (c.Source() == c.Target()) && !c.Is("Take") {
		return nil
	}
	switch call.name {
	case "cast":
		call.options = compute.UnsafeCastOptions(arrowTypes[c.Target()])
	case "take":
		call.options = compute.DefaultTakeOptions()
	case "round":
		call.options = &compute.DefaultRoundOptions
	}
	for i, o := range c.Operands[1:] {
		data := arrowData(o.Type, args.Operands[1+i])
		if o.IsVector() {
			call.inputs = append(call.inputs, &compute.ArrayDatum{Value: data})
			continue
		}
		value, err := scalar.GetScalar(array.MakeFromData(data), 0)
		if err != nil {
			return nil
		}
		call.inputs = append(call.inputs, compute.NewDatum(value))
	}
	call.ctx = compute.WithAllocator(context.Background(), pool)
	return call
}

// arrowCall returns a new array each time, as Arrow cannot write to a given one.
type arrowCall struct {
	ctx     context.Context
	name    string
	options compute.FunctionOptions
	inputs  []compute.Datum
	dst     []byte
}

func (a *arrowCall) repeat(times int) error {
	for range times {
		result, err := compute.CallFunction(a.ctx, a.name, a.options, a.inputs...)
		if err != nil {
			return err
		}
		result.Release()
	}
	return nil
}

func (a *arrowCall) Time(warm, times int) (time.Duration, error) {
	if err := a.repeat(warm); err != nil {
		return 0, err
	}
	start := time.Now()
	err := a.repeat(times)
	return time.Since(start), err
}

func (a *arrowCall) Once() error {
	result, err := compute.CallFunction(a.ctx, a.name, a.options, a.inputs...)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrLacks, err)
	}
	defer result.Release()
	copy(a.dst, result.(*compute.ArrayDatum).Value.Buffers()[1].Bytes())
	return nil
}

// recycler is an allocator that hands out freed buffers again, so that Arrow is
// not timed on page faults and collections that the others are spared.
type recycler struct {
	sync.Mutex
	free [][]byte
}

func (r *recycler) Allocate(size int) []byte {
	r.Lock()
	defer r.Unlock()
	for i, buffer := range slices.Backward(r.free) {
		if cap(buffer) >= size {
			r.free = slices.Delete(r.free, i, i+1)
			return buffer[:size]
		}
	}
	r.free = nil // all are too small to be worth keeping
	buffer := memory.DefaultAllocator.Allocate(2 * size)
	clear(buffer)
	return buffer[:size]
}

func (r *recycler) Reallocate(size int, old []byte) []byte {
	if cap(old) >= size {
		return old[:size]
	}
	buffer := r.Allocate(size)
	copy(buffer, old)
	r.Free(old)
	return buffer
}

func (r *recycler) Free(buffer []byte) {
	r.Lock()
	defer r.Unlock()
	r.free = append(r.free, buffer)
}
