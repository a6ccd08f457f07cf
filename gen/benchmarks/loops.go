package benchmarks

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lanewise-go/lanewise/templates"
)

// working returns the type of Go's own in which a plain loop computes on t.
func working(t *templates.Type) *templates.Type {
	switch {
	case t.Small():
		return templates.Float32
	case t == templates.Complex32:
		return templates.Complex64
	}
	return t
}

// value is the text of a Go expression, and its type.
type value struct {
	text string
	*templates.Type
}

func (v value) String() string { return v.text }

func (v value) call(name string, t *templates.Type) value { return value{name + "(" + v.text + ")", t} }

func (v value) widened() value {
	if working(v.Type) == v.Type {
		return v
	}
	return v.call("From"+v.Name, working(v.Type))
}

// to converts as Go does, so floats that are out of an integer's range are not clamped.
func (v value) to(t *templates.Type) value {
	switch {
	case v.Type == t:
		return v
	case working(v.Type) != v.Type:
		return v.widened().to(t)
	case working(t) != t:
		return v.to(working(t)).call("To"+t.Name, t)
	case t == templates.Bool:
		return value{v.text + " != 0", t}
	case v.Type == templates.Bool:
		return v.call("oneIf", templates.Uint8).to(t)
	case v.Part != nil && t.Part == nil:
		return v.call("real", v.Part).to(t)
	case v.Part == nil && t.Part != nil:
		return value{fmt.Sprintf("complex(%s, 0)", v.to(t.Part)), t}
	}
	return v.call(t.GoName(), t)
}

// plainLoop returns the statements that a user would write in place of k, or ""
// if it cannot tell.
func plainLoop(fn function, k templates.Kernel) string {
	var elements []value
	for _, o := range k.Operands {
		text := o.Name + "[i]"
		if o.Role == templates.Scalar {
			text = o.Name
		}
		elements = append(elements, value{text, k.TypeOf(o)})
	}
	each := "for i := range " + k.Operands[0].Name + " {\n%s\n}"
	switch {
	case fn.hasResult():
		return reduction(fn, k, elements)
	case k.Name == "Convert" && k.TypeArgs[0] == k.TypeArgs[1]:
		return "copy(dst, src)"
	case slices.Contains([]string{"Swap", "Fill", "Select"}, k.Name):
		return fmt.Sprintf(each, k.Loop)
	case k.Name == "Split":
		z, to := elements[2].widened(), elements[0].Type
		return fmt.Sprintf(each, fmt.Sprintf("v := %s\nre[i], im[i] = %s, %s", z,
			value{"real(v)", z.Part}.to(to), value{"imag(v)", z.Part}.to(to)))
	}
	result := formula(k, elements[0].Type, elements[1:])
	if result.Type == nil {
		return ""
	}
	hoisted, body := "", "dst[i] = "+result.to(elements[0].Type).text
	for i, e := range elements {
		if wide := e.widened(); k.Operands[i].Role == templates.Scalar && wide != e {
			hoisted += e.text + " := " + wide.text + "\n"
			body = strings.ReplaceAll(body, wide.text, e.text)
		}
	}
	return hoisted + fmt.Sprintf(each, body)
}

var (
	calls = regexp.MustCompile(`\w+\(`)
	names = regexp.MustCompile(`\w+(\[i\])?`)

	// definedCalls are those that Go or package workload has.
	definedCalls = strings.Fields(`min( max( complex( real( imag( sqrt( floor( ceil( trunc( roundToEven( round(
		fma( copySign( isFinite( addSat( subSat( onesCount( leadingZeros( trailingZeros(
		exp( exp2( expm1( tanh( erf( erfc( log( log2( log10( log1p( pow( sin( cos( tan( asin( acos( atan( atan2( hypot(`)
	logical = strings.NewReplacer("&^", "&& !", "&", "&&", "|", "||", " ^ ", " != ", "^", "!")
)

// formula returns one element of a map's result, before it is converted to dst.
func formula(k templates.Kernel, dst *templates.Type, in []value) value {
	if len(in) == 0 {
		return value{}
	}
	a := in[0].widened()
	if sign := 1 << (dst.Bits - 1); dst.Small() && in[0].Type == dst && (k.Name == "Neg" || k.Name == "Abs") {
		operator := map[string]string{"Neg": "^", "Abs": "&^"}[k.Name]
		return value{fmt.Sprintf("num.%sFromBits(a[i].Bits() %s %#x)", dst.Name, operator, sign), dst}
	}
	switch k.Name {
	case "Convert":
		return a
	case "Abs":
		return magnitude(a)
	case "Arg":
		return a.to(templates.Complex128).call("phase", templates.Float64)
	case "Norm":
		return a.call("norm"+a.Name, a.Part)
	case "Polar":
		return value{fmt.Sprintf("polar(%s, %s)", a.to(templates.Float64), in[1].to(templates.Float64)), templates.Complex128}
	case "Join":
		part := working(dst).Part
		return value{fmt.Sprintf("complex(%s, %s)", a.to(part), in[1].to(part)), working(dst)}
	}
	if a.Class == templates.ComplexPair && slices.Contains([]string{"Exp", "Log", "Sqrt"}, k.Name) {
		return a.to(templates.Complex128).call("complex"+k.Name, templates.Complex128)
	}
	// The rest are as their documentation has them.
	text, isMap := strings.CutPrefix(k.Loop, "dst[i] = ")
	if !isMap || slices.ContainsFunc(calls.FindAllString(text, -1), func(call string) bool { return !slices.Contains(definedCalls, call) }) {
		return value{}
	}
	if a.Type == templates.Bool {
		text = logical.Replace(text)
	}
	text = names.ReplaceAllStringFunc(text, func(name string) string {
		if i := slices.IndexFunc(in, func(v value) bool { return v.text == name }); i >= 0 {
			return in[i].widened().text
		}
		return name
	})
	return value{text, working(dst)}
}

func magnitude(a value) value {
	switch a.Class {
	case templates.Signed:
		return value{fmt.Sprintf("max(%s, -%s)", a, a), a.Type}
	case templates.Floating:
		return a.call("abs"+a.Name, a.Type)
	case templates.ComplexPair:
		return a.to(templates.Complex128).call("absComplex128", templates.Float64)
	}
	return a
}

func reduction(fn function, k templates.Kernel, in []value) string {
	a, result := in[0].widened(), fn.result(k)
	first := strings.ReplaceAll(a.text, "[i]", "[0]")
	beats := ">"
	if strings.Contains(k.Name, "Min") {
		beats = "<"
	}
	switch k.Name {
	case "Sum", "Dot":
		term := a.to(result).text
		if k.Name == "Dot" {
			term += " * " + in[1].to(result).text
		}
		return fmt.Sprintf("var total %s\nfor i := range a {\ntotal += %s\n}\n*result = total", result.GoName(), term)
	case "MinOf", "MaxOf":
		return fmt.Sprintf("best := %s\nfor i := range a {\nif v := %s; v %s best {\nbest = v\n}\n}\n*result = %s",
			first, a, beats, value{"best", a.Type}.to(result))
	case "ArgMin", "ArgMax":
		return fmt.Sprintf("best, at := %s, 0\nfor i := range a {\nif v := %s; v %s best {\nbest, at = v, i\n}\n}\n*result = int64(at)",
			first, a, beats)
	case "Equal":
		return fmt.Sprintf("*result = true\nfor i := range a {\nif %s != %s {\n*result = false\nbreak\n}\n}", a, in[1].widened())
	case "Filter":
		return "kept := 0\nfor i := range a {\nif mask[i] {\ndst[kept] = a[i]\nkept++\n}\n}\n*result = int64(kept)"
	}
	return ""
}
