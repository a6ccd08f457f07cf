package oracle

import (
	"math"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// definition is the meaning of an operation on all its types. Its Scalar form
// shares it, since a Row holds scalars and vector elements alike.
type definition struct {
	shape kernel.Shape

	// element defines a Map.
	element func(t operandTypes, x Row) Result
	// estimate replaces element if an operand is complex. It returns each part of
	// the true result, and the kernel must come within ulps of that.
	estimate func(t operandTypes, x Row) []estimate
	ulps     float64

	// term is what a Reduce makes of one row, or for a Search whether it matches.
	term func(result kernel.Type, t operandTypes, x Row) kernel.Words
	// combine joins two terms of a Reduce.
	combine func(t kernel.Type, a, b kernel.Words) kernel.Words
	// sums is set if float terms are added in the documented order.
	sums bool
}

// definitions has one entry for each operation in the catalogue that is not in functions.
var definitions = map[string]definition{
	"Add":    {element: add.element},
	"Sub":    {element: subtract.element},
	"Mul":    {element: multiply.element},
	"Div":    {element: divide.element, estimate: estimateQuotient, ulps: 4},
	"Mod":    {element: remainder.element},
	"Shl":    {element: onIntegers(func(a, b uint64) uint64 { return a << b })},
	"Shr":    {element: shiftRight.element},
	"And":    {element: onIntegers(func(a, b uint64) uint64 { return a & b })},
	"Or":     {element: onIntegers(func(a, b uint64) uint64 { return a | b })},
	"Xor":    {element: onIntegers(func(a, b uint64) uint64 { return a ^ b })},
	"AndNot": {element: onIntegers(func(a, b uint64) uint64 { return a &^ b })},
	"Not":    {element: onIntegers(func(a, _ uint64) uint64 { return ^a })},
	"Min":    {element: minimum.element},
	"Max":    {element: maximum.element},
	"Clamp":  {element: clamp},
	"Neg":    {element: negate.element},
	"Conj":   {element: conjugate.element},

	"Sqrt":        {element: onFloats(math.Sqrt)},
	"Floor":       {element: onFloats(math.Floor)},
	"Ceil":        {element: onFloats(math.Ceil)},
	"Trunc":       {element: onFloats(math.Trunc)},
	"RoundToEven": {element: onFloats(math.RoundToEven)},
	"Round":       {element: onFloats(math.Round)},

	"FMA":      {element: fusedMulAdd},
	"CopySign": {element: copySign},
	"IsNaN":    {element: asking(math.IsNaN)},
	"IsFinite": {element: asking(isFinite)},

	"AddSat":        {element: saturating(1)},
	"SubSat":        {element: saturating(-1)},
	"OnesCount":     {element: counting(onesCount)},
	"LeadingZeros":  {element: counting(leadingZeros)},
	"TrailingZeros": {element: counting(trailingZeros)},

	"Swap":    {element: func(_ operandTypes, x Row) Result { return copies(x[1], x[0]) }},
	"Fill":    {element: func(_ operandTypes, x Row) Result { return copies(x[1]) }},
	"Select":  {element: selectByMask},
	"Convert": {element: convert},
	"Join":    {element: join},
	"Split":   {element: split},

	"Abs":   {element: absOfReal, estimate: estimateAbs, ulps: 1},
	"Norm":  {element: norm},
	"Arg":   {estimate: estimateArg, ulps: 2},
	"Polar": {estimate: estimatePolar, ulps: 2},

	"Lt": {element: trueWhen(less)},
	"Le": {element: trueWhen(less | equal)},
	"Gt": {element: trueWhen(greater)},
	"Ge": {element: trueWhen(greater | equal)},
	"Eq": {element: trueWhen(equal)},
	"Ne": {element: trueWhen(less | greater | unordered)},

	"Sum":   {shape: kernel.Reduce, term: widened, combine: add.apply, sums: true},
	"Dot":   {shape: kernel.Reduce, term: widenedProduct, combine: add.apply, sums: true},
	"MinOf": {shape: kernel.Reduce, term: widened, combine: minimum.apply},
	"MaxOf": {shape: kernel.Reduce, term: widened, combine: maximum.apply},

	"Mismatch": {shape: kernel.Search, term: differs},
	"Find":     {shape: kernel.Search, term: isSought},
	"Filter":   {shape: kernel.Filter},
}
