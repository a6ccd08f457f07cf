package peers

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// The C loops are the simple ones, with no guard for a zero divisor, a long shift,
// a NaN or a float beyond an integer's range. The input has none of those.

// A map's first two inputs are x and y, or x + xi·i and y + yi·i. In a function's
// name, # stands for the suffix of their precision.
var (
	cReal = map[string]string{
		"Add": "x + y", "Sub": "x - y", "Mul": "x * y", "Div": "x / y", "Mod": "x % y", "Shl": "x << y", "Shr": "x >> y",
		"And": "x & y", "Or": "x | y", "Xor": "x ^ y", "AndNot": "x & ~y", "Not": "~x", "Neg": "-x",
		"Min": "MIN(x, y)", "Max": "MAX(x, y)", "Clamp": "MIN(MAX(x, y), w)", "Abs": "fabs#(x)", "Convert": "x",
		"Sqrt": "sqrt#(x)", "Floor": "floor#(x)", "Ceil": "ceil#(x)", "Trunc": "trunc#(x)", "RoundToEven": "rint#(x)",
		"Lt": "x < y", "Le": "x <= y", "Gt": "x > y", "Ge": "x >= y", "Eq": "x == y", "Ne": "x != y",
		"Join": "x; y", "Polar": "x * cos#(y); x * sin#(y)",

		"Exp": "exp#(x)", "Exp2": "exp2#(x)", "Expm1": "expm1#(x)", "Log": "log#(x)", "Log2": "log2#(x)",
		"Log10": "log10#(x)", "Log1p": "log1p#(x)", "Sin": "sin#(x)", "Cos": "cos#(x)", "Tan": "tan#(x)",
		"Asin": "asin#(x)", "Acos": "acos#(x)", "Atan": "atan#(x)", "Tanh": "tanh#(x)", "Erf": "erf#(x)",
		"Erfc": "erfc#(x)", "Sigmoid": "1 / (1 + exp#(-x))", "Pow": "pow#(x, y)", "Atan2": "atan2#(x, y)", "Hypot": "hypot#(x, y)",
		"Round": "round#(x)", "CopySign": "copysign#(x, y)", "FMA": "fma#(x, y, w)", "IsNaN": "x != x", "IsFinite": "fabs#(x) < INFINITY",
		"AddSat": "ADD_SAT(x, y)", "SubSat": "SUB_SAT(x, y)", "OnesCount": "__builtin_popcountll(BITS(x))",
		"LeadingZeros": "x ? __builtin_clzll(BITS(x)) - 64 + 8 * sizeof x : 8 * sizeof x", "TrailingZeros": "x ? __builtin_ctzll(x) : 8 * sizeof x",
	}
	cComplex = map[string]string{
		"Add": "x + y; xi + yi", "Sub": "x - y; xi - yi", "Mul": "x * y - xi * yi; x * yi + xi * y",
		"Div": "__real__ QUOTIENT; __imag__ QUOTIENT", "Neg": "-x; -xi", "Conj": "x; -xi", "Convert": "x; xi",
		"Abs": "hypot#(x, xi)", "Arg": "atan2#(xi, x)", "Norm": "x * x + xi * xi",
		"Eq": "(x == y) & (xi == yi)", "Ne": "(x != y) | (xi != yi)",
		"Exp": "__real__ cexp#(Z); __imag__ cexp#(Z)", "Log": "__real__ clog#(Z); __imag__ clog#(Z)", "Sqrt": "__real__ csqrt#(Z); __imag__ csqrt#(Z)",
	}
)

func isFloat8(t kernel.Type) bool { return t == kernel.Float8E4M3 || t == kernel.Float8E5M2 }

// cStored returns the C type of t in memory.
func cStored(t kernel.Type) string {
	switch {
	case workload.IsInteger(t):
		return t.String() + "_t"
	case t.Size() == 1:
		return "uint8_t"
	}
	return cmp.Or(map[kernel.Type]string{
		kernel.Float16: "_Float16", kernel.BFloat16: "uint16_t", kernel.Float32: "float", kernel.Float64: "double",
	}[t], t.String())
}

// cWorking returns the C type in which to compute on a part of t.
func cWorking(t kernel.Type) string {
	if workload.IsSmall(t) {
		return "float"
	}
	return cStored(workload.Part(t))
}

// cLoad declares name and, as its imaginary part, name+"i".
func cLoad(name string, t kernel.Type, element string) string {
	re, im := element, "0"
	if t == kernel.BFloat16 {
		re = "from_bfloat16(" + element + ")"
	} else if workload.IsComplex(t) {
		re, im = element+".re", element+".im"
	}
	return fmt.Sprintf("%s %s = %s, %si = %s; ", cWorking(t), name, re, name, im)
}

// cStore assigns a value, whose parts a semicolon divides.
func cStore(element string, t kernel.Type, value string) string {
	re, im, _ := strings.Cut(value, ";")
	switch {
	case workload.IsComplex(t):
		return fmt.Sprintf("%s.re = %s; %s.im = %s; ", element, re, element, cmp.Or(im, "0"))
	case t == kernel.BFloat16:
		re = "to_bfloat16(" + re + ")"
	}
	return element + " = " + re + "; "
}

// cFunction returns the source of c's entry point, which repeats its loop, or "".
func cFunction(c *workload.Case) string {
	body := cBody(c)
	if body == "" {
		return ""
	}
	var params, pointers, args string
	for _, o := range c.Operands {
		pointers += fmt.Sprintf(", %s *%s", cStored(o.Type), o.Name)
		star := [2]string{"*", ""}
		if o.Role == workload.Scalar {
			star = [2]string{"", "*"}
		}
		params += fmt.Sprintf(", %s %s%s", cStored(o.Type), star[0], o.Name)
		args += ", " + star[1] + o.Name
	}
	return fmt.Sprintf("static __attribute__((noipa)) void once_%[1]s(long n%[2]s) {\n%[3]s\n}\n"+
		"void %[1]s(long times, long n%[4]s) { while (times--) once_%[1]s(n%[5]s); }\n", cName(c), params, body, pointers, args)
}

const cFor = "for (long i = 0; i < n; i++) "

func cBody(c *workload.Case) string {
	// Operands are the same memory or apart, so no iteration depends on another.
	each := func(statements string) string { return "#pragma GCC ivdep\n" + cFor + "{ " + statements + "}" }
	source, target := c.Source(), c.Target()
	switch {
	case c.Is("Convert") && source == target:
		return "memcpy(dst, src, n * sizeof *dst);"
	case c.Is("Swap"):
		return each(cStored(source) + " t = a[i]; a[i] = b[i]; b[i] = t;")
	case c.Is("Fill"):
		return each("dst[i] = x;")
	case c.Is("Select"):
		return each(cStored(source) + " x = a[i], y = b[i]; dst[i] = mask[i] ? x : y;")
	case c.Is("Filter"):
		return "long kept = 0; " + cFor + "{ dst[kept] = a[i]; kept += mask[i]; } *result = kept;"
	case c.Has(isFloat8):
		return ""
	}
	var loads string
	names := []string{"x", "y", "w"}
	for _, o := range c.Operands {
		if element := o.Name; !o.IsWritten() && len(names) > 0 {
			if o.IsVector() {
				element += "[i]"
			}
			loads, names = loads+cLoad(names[0], o.Type, element), names[1:]
		}
	}
	if c.Is("Split") {
		return each(loads + cStore("re[i]", target, "x") + cStore("im[i]", target, "xi"))
	}
	if value := cValue(c); value != "" {
		return each(loads + cStore("dst[i]", target, value))
	}
	return cReduction(c, loads)
}

func cValue(c *workload.Case) string {
	source, op := c.Source(), strings.TrimSuffix(c.Op(), "Scalar")
	value, suffix := cReal[op], ""
	switch {
	case op == "Convert" && c.Target() == kernel.Bool:
		return "(x != 0) | (xi != 0)"
	case workload.IsComplex(source):
		value = cComplex[op]
	case op == "Abs" && workload.IsInteger(source):
		return "(" + cStored(source) + ")(x < 0 ? -x : x)"
	case op == "Not" && source == kernel.Bool:
		return "x ^ 1"
	}
	if cWorking(source) == "float" {
		suffix = "f"
	}
	return strings.NewReplacer("#", suffix, "(Z)", "(__builtin_complex(x, xi))", "QUOTIENT", "(__builtin_complex(x, xi) / __builtin_complex(y, yi))").Replace(value)
}

func cReduction(c *workload.Case, loads string) string {
	fold := func(start, clause, step string) string {
		return fmt.Sprintf("%s\n#pragma omp simd reduction(%s)\n%s{ %s%s }\n", start, clause, cFor, loads, step)
	}
	source, target := c.Source(), c.Target()
	pick := "max"
	if c.Is("MinOf", "ArgMin") {
		pick = "min"
	}
	extreme := fold(cLoad("best", source, "a[0]"), pick+":best", "best = "+strings.ToUpper(pick)+"(best, x);")
	switch {
	case c.Is("Sum", "Dot"):
		step := "re += (A)x;"
		switch both := workload.IsComplex(source) && workload.IsComplex(target); {
		case c.Is("Dot") && both:
			step = "re += (A)x * y - (A)xi * yi; im += (A)x * yi + (A)xi * y;"
		case c.Is("Dot"):
			step = "re += (A)x * (A)y;"
		case both:
			step += " im += xi;"
		}
		return fold("typedef "+cWorking(target)+" A; A re = 0, im = 0;", "+:re,im", step) + cStore("result[0]", target, "re; im")
	case c.Is("MinOf", "MaxOf"):
		return extreme + cStore("result[0]", target, "best")
	case c.Is("ArgMin", "ArgMax"): // two passes, since the first is vectorised
		return extreme + cFor + "{ " + loads + "if (x == best) { *result = i; return; } }"
	case c.Is("Equal") && kernel.ClassOf(source) < kernel.Floating:
		return "*result = !memcmp(a, b, n * sizeof *a);"
	case c.Is("Equal"):
		return fold("int differ = 0;", "|:differ", "differ |= (x != y) | (xi != yi);") + "*result = !differ;"
	}
	return ""
}
