package api

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/lanewise-go/lanewise/gen/emit"
	"github.com/lanewise-go/lanewise/templates"
)

// writeSmallFloats declares the small float types of package num. Their methods
// are one line each, over its generic functions.
func writeSmallFloats(f *jen.File) {
	for _, t := range templates.Float.Types {
		if !t.Small() {
			continue
		}
		// A field name of its own keeps one type from being converted to another.
		name, field, bits := t.Name, t.Name+"Bits", jen.Id(fmt.Sprint("uint", t.Bits))
		ending := "It has infinities, NaNs and subnormals, as in IEEE 754."
		if t.Finite {
			ending = `It is the "fn" format: it has no infinity, and results past ±448 saturate.`
		}
		emit.Doc(f, fmt.Sprintf("%s is a float of %d bits: a sign, %d of exponent and %d of fraction. %s "+
			"Make one with [Cast]. The == operator compares bits, so it tells -0 from +0 and finds a NaN equal to itself.",
			name, t.Bits, t.Bits-1-t.Mantissa, t.Mantissa, ending))
		f.Type().Id(name).Struct(jen.Id(field).Add(bits).Comment("exported so that encoding/binary and encoding/gob can set it"))
		f.Commentf("%sFromBits returns the value with the given encoding.", name)
		f.Func().Id(name + "FromBits").Params(jen.Id("b").Add(bits)).Id(name).Block(jen.Return(jen.Id(name).Values(jen.Id("b"))))

		method := func(receiver, signature, doc string, body jen.Code) {
			emit.Doc(f, doc)
			f.Func().Params(jen.Id("x").Id(receiver)).Id(signature).Block(body)
		}
		method(name, fmt.Sprintf("Bits() uint%d", t.Bits), "Bits returns the encoding of x.", jen.Return(jen.Id("x").Dot(field)))
		method(name, "Float32() float32", "Float32 returns x, exactly.", jen.Id("return Cast[float32](x)"))
		method(name, "String() string", "String returns the shortest text that reads back as x.", jen.Id("return text(x)"))
		emit.Doc(f, "Format prints x as package fmt does a float64. Without a precision, %v and %g print the shortest text that reads back as x.")
		f.Func().Params(jen.Id("x").Id(name)).Id("Format").Params(jen.Id("f").Qual("fmt", "State"), jen.Id("verb").Rune()).
			Block(jen.Id("format(f, verb, x, shown(f, verb, x))"))
		emit.Doc(f, "Scan reads x as package fmt does a float32, and rounds as [Parse] does.")
		f.Func().Params(jen.Id("x").Op("*").Id(name)).Id("Scan").Params(jen.Id("state").Qual("fmt", "ScanState"), jen.Id("verb").Rune()).Error().
			Block(jen.Id("return scan[float64](x, state, verb)"))
		method(name, "AppendText(b []byte) ([]byte, error)", "AppendText appends the text of String to b.", jen.Id("return appendText(b, x), nil"))
		method(name, "MarshalText() ([]byte, error)", "MarshalText returns the text of String.", jen.Id("return appendText(nil, x), nil"))
		method("*"+name, "UnmarshalText(b []byte) error", "UnmarshalText reads a number as [Parse] does. On an error x is unchanged.", jen.Id("return unmarshalText(x, b)"))
		method(name, "MarshalJSON() ([]byte, error)", "MarshalJSON returns x as a number. JSON has none for NaN or infinity, so those are errors.", jen.Id("return marshalJSON(x)"))
		method("*"+name, "UnmarshalJSON(b []byte) error", "UnmarshalJSON reads a number, or a string that holds one, as map keys do. A null leaves x unchanged.", jen.Id("return unmarshalJSON(x, b)"))
	}
}
