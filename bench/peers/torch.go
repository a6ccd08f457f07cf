package peers

import (
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

var torchStatements = statements{
	"Add": "torch.add(a, b, out=dst)", "Sub": "torch.sub(a, b, out=dst)", "Mul": "torch.mul(a, b, out=dst)",
	"Div": "torch.div(a, b, out=dst)", "Mod": "torch.fmod(a, b, out=dst)",
	"Shl": "torch.bitwise_left_shift(a, b, out=dst)", "Shr": "torch.bitwise_right_shift(a, b, out=dst)",
	"And": "torch.bitwise_and(a, b, out=dst)", "Or": "torch.bitwise_or(a, b, out=dst)", "Xor": "torch.bitwise_xor(a, b, out=dst)",
	"Not": "torch.bitwise_not(a, out=dst)", "Neg": "torch.neg(a, out=dst)", "Conj": "torch.conj_physical(a, out=dst)",
	"Min": "torch.minimum(a, b, out=dst)", "Max": "torch.maximum(a, b, out=dst)", "Sqrt": "torch.sqrt(a, out=dst)",
	"Floor": "torch.floor(a, out=dst)", "Ceil": "torch.ceil(a, out=dst)", "Trunc": "torch.trunc(a, out=dst)",
	"RoundToEven": "torch.round(a, out=dst)", "Lt": "torch.lt(a, b, out=dst)", "Le": "torch.le(a, b, out=dst)",
	"Gt": "torch.gt(a, b, out=dst)", "Ge": "torch.ge(a, b, out=dst)", "Eq": "torch.eq(a, b, out=dst)", "Ne": "torch.ne(a, b, out=dst)",

	"Exp": "torch.exp(a, out=dst)", "Exp2": "torch.exp2(a, out=dst)", "Expm1": "torch.expm1(a, out=dst)",
	"Log": "torch.log(a, out=dst)", "Log2": "torch.log2(a, out=dst)", "Log10": "torch.log10(a, out=dst)",
	"Log1p": "torch.log1p(a, out=dst)", "Sin": "torch.sin(a, out=dst)", "Cos": "torch.cos(a, out=dst)",
	"Tan": "torch.tan(a, out=dst)", "Asin": "torch.asin(a, out=dst)", "Acos": "torch.acos(a, out=dst)",
	"Atan": "torch.atan(a, out=dst)", "Tanh": "torch.tanh(a, out=dst)", "Erf": "torch.erf(a, out=dst)",
	"Erfc": "torch.erfc(a, out=dst)", "Sigmoid": "torch.sigmoid(a, out=dst)", "Pow": "torch.pow(a, b, out=dst)",
	"Atan2": "torch.atan2(a, b, out=dst)", "Hypot": "torch.hypot(a, b, out=dst)", "CopySign": "torch.copysign(a, b, out=dst)",
	"PowScalar": "s = s.item()\ntorch.pow(a, s, out=dst)", "IsNaN": "torch.ne(a, a, out=dst)", "IsFinite": "out = torch.isfinite(a)",

	"AndNot":       "t = temporary($S)\ntorch.bitwise_and(a, torch.bitwise_not(b, out=t), out=dst)",
	"AndNotScalar": "b = ~s\ntorch.bitwise_and(a, b, out=dst)",
	"MinScalar":    "s = s.item()\ntorch.clamp_max(a, s, out=dst)",
	"MaxScalar":    "s = s.item()\ntorch.clamp_min(a, s, out=dst)",
	"Clamp":        "lo, hi = lo.item(), hi.item()\ntorch.clamp(a, lo, hi, out=dst)",
	"Swap":         "t = temporary($S)\nt.copy_(a); a.copy_(b); b.copy_(t)",
	"Fill":         "x = x.item()\ndst.fill_(x)",
	"Select":       "torch.where(mask, a, b, out=dst)",
	"Filter":       "out = torch.masked_select(a, mask)",
	"Convert":      "dst.copy_(src)",

	"Abs":   "torch.abs(a, out=dst)",
	"Arg":   "torch.angle(z, out=dst)",
	"Norm":  "x, y = z.real, z.imag\ntorch.mul(x, x, out=dst).addcmul_(y, y)",
	"Polar": "x, y, t = dst.real, dst.imag, temporary($S)\ntorch.mul(r, torch.cos(theta, out=t), out=x); torch.mul(r, torch.sin(theta, out=t), out=y)",
	"Join":  "x, y = dst.real, dst.imag\nx.copy_(re); y.copy_(im)",
	"Split": "x, y = z.real, z.imag\nre.copy_(x); im.copy_(y)",

	"Join/complex64/float32":  "torch.complex(re, im, out=dst)",
	"Join/complex128/float64": "torch.complex(re, im, out=dst)",

	"Sum":   "A = dtype($D)\nout = a.sum(dtype=A)",
	"Dot":   "t, u = temporary($D), temporary($D, 1)\nout = torch.dot(t.copy_(a), u.copy_(b))",
	"MinOf": "out = a.min()", "MaxOf": "out = a.max()", "ArgMin": "out = a.argmin()", "ArgMax": "out = a.argmax()",
	"Equal": "out = torch.equal(a, b)",

	"Formula/affine": "gain = gain.item()\ntorch.addcmul(offset, torch.sub(a, b, out=dst), a, value=gain, out=dst)",
	"Formula/pixels": "t = temporary('float32')\ndst.copy_(t.copy_(a).sub_(offset).mul_(gain))",
	"Formula/quantize": "t, low, high = temporary('float32'), low.item(), high.item()\n" +
		"dst.copy_(torch.mul(a, gain, out=t).clamp_(low, high).round_())",
	"Formula/hypot":    "torch.mul(a, a, out=dst).addcmul_(b, b).sqrt_()",
	"Formula/mix":      "torch.add(a, b, out=dst).bitwise_right_shift_(count).bitwise_xor_(a)",
	"Formula/blend":    "t, u, gain = temporary('float32'), temporary('float32', 1), gain.item()\ndst.copy_(t.copy_(b).add_(u.copy_(a), alpha=gain))",
	"Formula/leaky":    "m = temporary('bool')\ntorch.where(torch.gt(a, offset, out=m), a, torch.mul(a, gain, out=dst), out=dst)",
	"Formula/distance": "t = temporary($S)\ntorch.sub(a, b, out=t); out = t.dot(t)",
}

func torchCode(c *workload.Case) string {
	code := realParts(c) + torchStatements.find(c) + torchSorts.find(c)
	switch {
	case c.Is("Div") && workload.IsInteger(c.Source()):
		return "torch.div(a, b, rounding_mode='trunc', out=dst)"
	case c.Is("Dot") && c.Source() == c.Target():
		return "out = torch.dot(a, b)"
	case c.Is("Abs") && workload.IsUnsigned(c.Source()) && c.Source() != kernel.Uint8:
		return "dst.copy_(a)"
	case c.Is("Abs", "Arg", "Norm") && c.Target() != workload.Part(c.Source()):
		return expand(c, "final, dst = dst, temporary($P)\n") + code + "; final.copy_(dst)"
	}
	return code
}
