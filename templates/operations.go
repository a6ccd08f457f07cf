package templates

import (
	"slices"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// Family is a group of operations whose code is emitted, and loaded, together.
type Family struct {
	Name       string
	Operations []*Operation
}

const (
	wraps     = "Integers wrap on overflow."
	byZero    = "Where an integer divisor is zero, the result is the dividend. The other elements are computed, and the error is [ErrDivideByZero]."
	nanWins   = "As with Go's built-in, the result is NaN if an operand is, and -0 is below +0."
	clamped   = "clamped to the range of T."
	ownWidth  = "in the width of T."
	converted = "The result is computed in the operand's precision, then converted as by [Convert]."
)

// Families is the operation table. Everything emitted follows from it.
var Families = []Family{
	{"arithmetic", append(withScalarForms(
		operator("Add", Number, binary(add), "a[i] + b[i]", wraps),
		operator("Sub", Number, binary(sub), "a[i] - b[i]", wraps),
		operator("Mul", Number, binary(mul), "a[i] * b[i]", wraps+" Complex products are formed in float64, never fused, then rounded.")),
		function("Neg", Number, neg, "-a[i]", wraps),
		squareRoot,
	)},
	{"float", []*Operation{
		{"FMA", over(Float, out("dst"), in("a"), in("b"), in("c")), fusedMulAdd,
			"dst[i] = fma(a[i], b[i], c[i])", "It is a[i]*b[i] + c[i], rounded once, in small floats too."},
		function("Round", Float, onNumber(roundAway), "round(a[i])", "It rounds to the nearest whole number, ties away from zero."),
		operator("CopySign", Float, binary(copySign), "copySign(a[i], b[i])",
			"It gives a[i] the sign bit of b[i]. The sign of a computed NaN differs between machines."),
		question("IsNaN", Float, isNaN, "a[i] != a[i]", ""),
		question("IsFinite", Float, isFinite, "isFinite(a[i])", "It is false for NaN and the infinities."),
	}},
	{"integer", append(withScalarForms(
		operator("AddSat", Integer, binary(numeric(lane.Value.AddSat)), "addSat(a[i], b[i])", "It is the sum, "+clamped),
		operator("SubSat", Integer, binary(numeric(lane.Value.SubSat)), "subSat(a[i], b[i])", "It is the difference, "+clamped)),
		function("OnesCount", Integer, onNumber(lane.Value.OnesCount), "onesCount(a[i])", "It counts the bits that are set, "+ownWidth),
		function("LeadingZeros", Integer, onNumber(lane.Value.LeadingZeros), "leadingZeros(a[i])", "It counts the clear bits above the highest set one, "+ownWidth),
		function("TrailingZeros", Integer, onNumber(trailingZeros), "trailingZeros(a[i])", "It counts the clear bits below the lowest set one, "+ownWidth),
	)},
	{"exponential", exponentials},
	{"logarithm", logarithms},
	{"trigonometry", trigonometry},
	{"divide", withScalarForms(
		operator("Div", Number, dividing(div), "a[i] / b[i]", "Integers round towards zero, floats are correctly rounded, and complex quotients are within 4 ulp of their magnitude. "+byZero),
		operator("Mod", Integer, dividing(numeric(remainder)), "a[i] % b[i]", "The remainder has the dividend's sign. "+byZero),
	)},
	{"bits", append(withScalarForms(
		operator("Shl", Integer, binary(numeric(lane.Value.Shl)), "a[i] << b[i]", "A count that is negative, or the width or more, gives 0."),
		operator("Shr", Integer, binary(numeric(lane.Value.Shr)), "a[i] >> b[i]", "A count that is negative, or the width or more, gives 0, or -1 for a negative value."),
		operator("And", Logical, binary(numeric(lane.Value.And)), "a[i] & b[i]", "For bool it is true where both operands are."),
		operator("Or", Logical, binary(numeric(lane.Value.Or)), "a[i] | b[i]", "For bool it is true where either operand is."),
		operator("Xor", Logical, binary(numeric(lane.Value.Xor)), "a[i] ^ b[i]", "For bool it is true where exactly one operand is."),
		operator("AndNot", Logical, binary(numeric(lane.Value.AndNot)), "a[i] &^ b[i]", "It clears the bits that the second operand has set. For bool it is true where the first operand is and the second is not.")),
		function("Not", Logical, not, "^a[i]", "It flips every bit. For bool it turns true to false and false to true."),
	)},
	{"limit", append(withScalarForms(
		operator("Min", Real, binary(minimum), "min(a[i], b[i])", nanWins),
		operator("Max", Real, binary(maximum), "max(a[i], b[i])", nanWins)),
		&Operation{"Clamp", over(Real, out("dst"), in("a"), scalar("lo"), scalar("hi")),
			func(_ *Type, in []Value) lane.Program { return stores(clamp(in[0], in[1], in[2])) },
			"dst[i] = min(max(a[i], lo), hi)", nanWins},
		function("Floor", Float, whole(lane.Down), "floor(a[i])", "It rounds down to a whole number."),
		function("Ceil", Float, whole(lane.Up), "ceil(a[i])", "It rounds up to a whole number."),
		function("Trunc", Float, whole(lane.TowardZero), "trunc(a[i])", "It rounds towards zero to a whole number."),
		function("RoundToEven", Float, whole(lane.NearestEven), "roundToEven(a[i])", "It rounds to the nearest whole number, ties to even."),
	)},
	{"compare", withScalarForms(
		comparison("Lt", Real, ordering(lane.Value.Lt), "<"),
		comparison("Le", Real, ordering(lane.Value.Le), "<="),
		comparison("Gt", Real, ordering(lane.Value.Gt), ">"),
		comparison("Ge", Real, ordering(lane.Value.Ge), ">="),
		comparison("Eq", Element, predicate(equal), "=="),
		comparison("Ne", Element, predicate(unequal), "!="),
	)},
	{"move", []*Operation{
		{"Swap", over(Element, inOut("a"), inOut("b")),
			func(_ *Type, in []Value) lane.Program { return stores(in[1], in[0]) },
			"a[i], b[i] = b[i], a[i]", "The two may be the same memory, but may not overlap in part."},
		{"Fill", over(Element, out("dst"), scalar("x")),
			func(_ *Type, in []Value) lane.Program { return stores(in[0]) },
			"dst[i] = x", "It keeps the bits of x exactly."},
		{"Select", over(Element, out("dst"), in("mask").flags(), in("a"), in("b")),
			func(_ *Type, in []Value) lane.Program { return stores(choose(in[0].Re.IsZero(), in[2], in[1])) },
			"if mask[i] { dst[i] = a[i] } else { dst[i] = b[i] }", "It keeps bits exactly."},
		{Name: "Filter", Signature: over(Element, out("dst"), in("mask").flags(), in("a")),
			Meaning: func(*Type, []Value) lane.Program { return lane.Program{Shape: lane.Filter} }},
	}},
	{"convert", []*Operation{
		{"Convert", between(TypeParam{"D", Element}, TypeParam{"S", Element}, out("dst"), in("src")),
			unary(func(x Value) Value { return x }), "dst[i] = D(src[i])",
			"A float result is rounded once, ties to even, and overflows to infinity (Float8E4M3 saturates). " +
				"A float becomes an integer towards zero, clamped to the range, with NaN as 0; integers wrap. " +
				"A complex value gives its real part to a real type, and a bool is true unless every part is zero."},
	}},
	{"abs", []*Operation{
		{"Abs", between(TypeParam{"R", Real}, TypeParam{"T", Number}, out("dst"), in("a")).around(ownPrecision), unary(abs),
			"dst[i] = R(abs(a[i]))", "The most negative integer has no positive counterpart, and stays itself. A complex magnitude is within 1 ulp, " +
				"with no overflow on the way, and it is infinite if either part is, even if the other is NaN. " + converted},
	}},
	{"complex", []*Operation{
		function("Conj", Complex, conj, "complex(real(a[i]), -imag(a[i]))", "It is the complex conjugate."),
		{"Arg", between(realParam, complexParam, out("dst"), in("z")).around(ownPrecision), unary(arg),
			"dst[i] = R(atan2(imag(z[i]), real(z[i])))", "The angle is within 2 ulp, with zeros and infinities as in [math.Atan2]. " + converted},
		{"Norm", between(realParam, complexParam, out("dst"), in("z")).around(ownPrecision), unary(norm),
			"dst[i] = R(real(z[i] * conj(z[i])))", "It is the squared magnitude. " + converted},
		{"Polar", between(complexParam, realParam, out("dst"), in("r"), in("theta")).around(exactComplex), building(polar),
			"dst[i] = C(complex(r[i]*cos(theta[i]), r[i]*sin(theta[i])))", "Each part is within 2 ulp for any finite angle. " + converted},
		{"Join", between(complexParam, realParam, out("dst"), in("re"), in("im")).around(resultParts), building(join),
			"dst[i] = C(complex(re[i], im[i]))", "Parts are converted as by [Convert]."},
		{"Split", between(realParam, complexParam, out("re"), out("im"), in("z")).around(ownPrecision),
			func(_ *Type, in []Value) lane.Program { return stores(in[0].real(), in[0].imag()) },
			"re[i], im[i] = R(real(z[i])), R(imag(z[i]))", "Parts are converted as by [Convert]. The two results may not overlap in part."},
	}},
	{"reduce", []*Operation{
		{Name: "Sum", Signature: summing(in("a")), Meaning: sum},
		{Name: "Dot", Signature: summing(in("a"), in("b")), Meaning: dot},
		{Name: "MinOf", Signature: over(Real, in("a")), Meaning: minOf},
		{Name: "MaxOf", Signature: over(Real, in("a")), Meaning: maxOf},
		{Name: "Mismatch", Signature: over(Element, in("a"), in("b")), Meaning: searching(unequal)},
		{Name: "Find", Signature: over(Real, in("a"), scalar("x")), Meaning: searching(identical)},
	}},
}

var (
	realParam    = TypeParam{"R", Float}
	complexParam = TypeParam{"C", Complex}
)

// Operations returns every row of the table.
func Operations() []*Operation {
	var rows []*Operation
	for _, family := range Families {
		rows = slices.Concat(rows, family.Operations)
	}
	return rows
}
