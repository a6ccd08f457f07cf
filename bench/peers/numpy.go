package peers

import (
	"slices"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

var numpyStatements = statements{
	"Add": "np.add(a, b, dst)", "Sub": "np.subtract(a, b, dst)", "Mul": "np.multiply(a, b, dst)", "Div": "np.divide(a, b, dst)",
	"Mod": "np.fmod(a, b, dst)", "Shl": "np.left_shift(a, b, dst)", "Shr": "np.right_shift(a, b, dst)",
	"And": "np.bitwise_and(a, b, dst)", "Or": "np.bitwise_or(a, b, dst)", "Xor": "np.bitwise_xor(a, b, dst)",
	"AndNot":       "t = temporary($S)\nnp.bitwise_and(a, np.invert(b, t), dst)",
	"AndNot/bool":  "np.greater(a, b, dst)",
	"AndNotScalar": "b = np.asarray(~s)\nnp.bitwise_and(a, b, dst)",
	"Not":          "np.invert(a, dst)", "Neg": "np.negative(a, dst)", "Conj": "np.conjugate(a, dst)", "Sqrt": "np.sqrt(a, dst)",
	"Min": "np.minimum(a, b, out=dst)", "Max": "np.maximum(a, b, out=dst)", "Clamp": "a.clip(lo, hi, dst)",
	"Floor": "np.floor(a, dst)", "Ceil": "np.ceil(a, dst)", "Trunc": "np.trunc(a, dst)", "RoundToEven": "np.rint(a, dst)",
	"Lt": "np.less(a, b, dst)", "Le": "np.less_equal(a, b, dst)", "Gt": "np.greater(a, b, dst)",
	"Ge": "np.greater_equal(a, b, dst)", "Eq": "np.equal(a, b, dst)", "Ne": "np.not_equal(a, b, dst)",

	"Exp": "np.exp(a, dst)", "Exp2": "np.exp2(a, dst)", "Expm1": "np.expm1(a, dst)", "Log": "np.log(a, dst)",
	"Log2": "np.log2(a, dst)", "Log10": "np.log10(a, dst)", "Log1p": "np.log1p(a, dst)", "Sin": "np.sin(a, dst)",
	"Cos": "np.cos(a, dst)", "Tan": "np.tan(a, dst)", "Asin": "np.arcsin(a, dst)", "Acos": "np.arccos(a, dst)",
	"Atan": "np.arctan(a, dst)", "Tanh": "np.tanh(a, dst)", "Pow": "np.power(a, b, dst)", "Atan2": "np.arctan2(a, b, dst)",
	"Hypot": "np.hypot(a, b, dst)", "CopySign": "np.copysign(a, b, dst)", "IsNaN": "np.isnan(a, dst)", "IsFinite": "np.isfinite(a, dst)",
	"OnesCount/uint8": "np.bitwise_count(a, dst)",
	"Sigmoid":         "np.reciprocal(np.add(np.exp(np.negative(a, dst), dst), 1, dst), dst)",

	"Swap":    "t = temporary($S)\nt[...] = a; a[...] = b; b[...] = t",
	"Fill":    "dst.fill(x)",
	"Select":  "out = np.where(mask, a, b)",
	"Filter":  "out = a.compress(mask)",
	"Convert": "dst[...] = src",

	"Abs":   "np.absolute(a, dst, casting='unsafe')",
	"Arg":   "x, y = z.real, z.imag\nnp.arctan2(y, x, dst, casting='unsafe')",
	"Norm":  "x, y, t, u = z.real, z.imag, temporary($P), temporary($P, 1)\nnp.add(np.square(x, t), np.square(y, u), dst, casting='unsafe')",
	"Polar": "x, y, t = dst.real, dst.imag, temporary($S)\nnp.multiply(r, np.cos(theta, t), x); np.multiply(r, np.sin(theta, t), y)",
	"Join":  "x, y = dst.real, dst.imag\nx[...] = re; y[...] = im",
	"Split": "x, y = z.real, z.imag\nre[...] = x; im[...] = y",

	"Sum":            "A = dtype($D)\nout = np.add.reduce(a, dtype=A)",
	"Dot":            "A = dtype($D)\nout = np.einsum('i,i', a, b, dtype=A, casting='unsafe')",
	"MinOf":          "out = np.minimum.reduce(a)",
	"MaxOf":          "out = np.maximum.reduce(a)",
	"ArgMin":         "out = a.argmin()",
	"ArgMax":         "out = a.argmax()",
	"Equal":          "out = np.array_equal(a, b)",
	"Sum/int64/bool": "out = np.count_nonzero(a)", "Sum/uint64/bool": "out = np.count_nonzero(a)",

	"Formula/affine": "np.subtract(a, b, dst); np.multiply(dst, a, dst); np.multiply(dst, gain, dst); np.add(dst, offset, dst)",
	"Formula/pixels": "t = temporary('float32')\nnp.subtract(a, offset, t); np.multiply(t, gain, dst)",
	"Formula/quantize": "t = temporary('float32')\n" +
		"np.multiply(a, gain, t); t.clip(low, high, t); np.rint(t, dst, casting='unsafe')",
	"Formula/hypot":    "t = temporary($S)\nnp.add(np.square(a, dst), np.square(b, t), dst); np.sqrt(dst, dst)",
	"Formula/mix":      "np.add(a, b, dst); np.right_shift(dst, count, dst); np.bitwise_xor(dst, a, dst)",
	"Formula/blend":    "t = temporary('float32')\nnp.multiply(a, gain, t); np.add(t, b, dst, casting='unsafe')",
	"Formula/leaky":    "t = temporary($S)\nout = np.where(a > offset, a, np.multiply(a, gain, t))",
	"Formula/distance": "t = temporary($S)\nnp.subtract(a, b, t); out = t.dot(t)",
}

func numpyCode(c *workload.Case) string {
	switch {
	case c.Is("Div") && workload.IsInteger(c.Source()):
		return "np.floor_divide(a, b, dst)"
	case c.Is("Dot") && c.Source() == c.Target() && !workload.IsInteger(c.Source()):
		return "out = a.dot(b)"
	}
	return realParts(c) + numpyStatements.find(c) + numpySorts.find(c)
}

// realParts returns setup that drops imaginary parts that the case ignores, since
// libraries otherwise spend time on a warning.
func realParts(c *workload.Case) (setup string) {
	if c.Is("Convert", "Sum", "Dot") && workload.IsComplex(c.Source()) && !workload.IsComplex(c.Target()) && c.Target() != kernel.Bool {
		for _, o := range c.Operands {
			if o.Role == workload.In {
				setup += o.Name + " = " + o.Name + ".real\n"
			}
		}
	}
	return setup
}

var numexprExpressions = statements{
	"Add": "a + b", "Sub": "a - b", "Mul": "a * b", "Div": "a / b", "Mod": "a % b", "Shl": "a << b", "Shr": "a >> b",
	"And": "a & b", "Or": "a | b", "Xor": "a ^ b", "AndNot": "a & ~b", "Not": "~a", "Neg": "-a", "Conj": "conj(a)",
	"Min": "minimum(a, b)", "Max": "maximum(a, b)", "Clamp": "minimum(maximum(a, lo), hi)",
	"Sqrt": "sqrt(a)", "Floor": "floor(a)", "Ceil": "ceil(a)", "Trunc": "trunc(a)", "RoundToEven": "round(a)",
	"Lt": "a < b", "Le": "a <= b", "Gt": "a > b", "Ge": "a >= b", "Eq": "a == b", "Ne": "a != b",
	"Select": "where(mask, a, b)", "Convert": "src", "Abs": "abs(a)", "Arg": "arctan2(imag(z), real(z))",
	"Norm": "real(z)**2 + imag(z)**2", "Polar": "complex(r * cos(theta), r * sin(theta))", "Join": "complex(re, im)",
	"Sum": "sum(a)", "Dot": "sum(a * b)", "MinOf": "min(a)", "MaxOf": "max(a)",
	"Exp": "exp(a)", "Expm1": "expm1(a)", "Log": "log(a)", "Log2": "log2(a)", "Log10": "log10(a)", "Log1p": "log1p(a)",
	"Sin": "sin(a)", "Cos": "cos(a)", "Tan": "tan(a)", "Asin": "arcsin(a)", "Acos": "arccos(a)", "Atan": "arctan(a)",
	"Tanh": "tanh(a)", "Pow": "a ** b", "Atan2": "arctan2(a, b)", "Hypot": "hypot(a, b)", "Sigmoid": "1 / (1 + exp(-a))",

	"Formula/affine": "(a - b) * a * gain + offset", "Formula/pixels": "(a - offset) * gain",
	"Formula/quantize": "round(minimum(maximum(a * gain, low), high))", "Formula/hypot": "sqrt(a * a + b * b)",
	"Formula/mix": "((a + b) >> count) ^ a", "Formula/leaky": "where(a > offset, a, a * gain)",
	"Formula/distance": "sum((a - b)**2)",
}

// numexprCode keeps to the types that numexpr computes in, except in formulas,
// where it can gain more by fusing than it loses by converting.
func numexprCode(c *workload.Case) string {
	foreign := func(t kernel.Type) bool {
		return !slices.Contains([]kernel.Type{kernel.Bool, kernel.Int32, kernel.Int64, kernel.Float32, kernel.Float64, kernel.Complex128}, t)
	}
	text := numexprExpressions.find(c)
	switch {
	case text == "" || c.Has(foreign) && !c.Is("Formula") || c.Is("Sum", "Dot") && c.Source() != c.Target():
		return ""
	case c.Is("Div") && workload.IsInteger(c.Source()):
		text = "a // b"
	}
	setup := realParts(c) + "f = compiled('" + text + "')\n"
	if c.Operands[0].IsWritten() {
		return setup + "f(out=dst)"
	}
	return setup + "out = f()"
}
