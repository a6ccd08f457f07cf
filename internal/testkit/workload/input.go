package workload

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"sync"
	"unsafe"

	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
)

// spread is a way to draw values.
type spread uint8

const (
	anyValue   spread = iota
	fewValues         // so that equal values and zeros are common
	unit              // so that repeated products neither overflow nor become subnormal
	divisor           // positive, and up to half as wide as the type
	shiftCount        // below the width less one, where Arrow stops for signed types
	belowOne          // in magnitude
	belowFour         // in magnitude, where functions that level off have not yet done so
)

// source describes the values of an input. They are finite, and in the range of
// every type that they become, so that libraries with other rules for the rest
// give the same answers.
type source struct {
	t        kernel.Type
	spread   spread
	bits     int // of an integer's magnitude
	positive bool
	seed     int
}

func (c *Case) source(i int, inPlace bool) source {
	o, target := c.Operands[i], c.Target()
	s := source{t: o.Type, seed: i, bits: magnitudeBits(o.Type)}
	// Libraries disagree on how negative quotients round.
	s.positive = c.Is("Polar") || c.Is("Sqrt", "Log", "Log2", "Log10", "Log1p") && !IsComplex(o.Type) || c.Is("Pow") && i == 1 ||
		c.Is("Div", "Mod") && IsInteger(o.Type) || IsUnsigned(o.Type) || IsUnsigned(target) && !c.Is("Abs")
	last := i == len(c.Operands)-1
	switch {
	case c.Is("Asin", "Acos"):
		s.spread = belowOne
	case c.Is("Tanh", "Erf", "Erfc"), c.Is("Pow") && last:
		s.spread = belowFour
	case c.Is("Equal"):
		s.seed = 0 // so that it reads to the end
	case c.Is("Eq", "Ne") || c.Is("Convert") && target == kernel.Bool:
		s.spread = fewValues
	case c.Is("Convert", "Abs"):
		s.bits = min(s.bits, magnitudeBits(target))
	case c.Is("Sum", "Dot") && !IsInteger(target):
		s.bits = 7
	case last && c.Is("Shl", "Shr"):
		s.spread = shiftCount
	case last && c.Is("Div", "Mod") && IsInteger(o.Type):
		s.spread = divisor
	case last && c.Is("Mul", "Div") && !IsInteger(o.Type) && inPlace:
		s.spread = unit
	}
	return s
}

// magnitudeBits returns how wide an integer can be and stay in the range of t.
func magnitudeBits(t kernel.Type) int {
	switch {
	case IsUnsigned(t):
		return 8 * t.Size()
	case IsInteger(t):
		return 8*t.Size() - 1
	case t == kernel.Float8E4M3:
		return 8
	case t == kernel.Float8E5M2 || Part(t) == kernel.Float16:
		return 15
	}
	return 64
}

func (s source) draw(r *rand.Rand) kernel.Words {
	sign := func() int {
		if s.positive {
			return 1
		}
		return 2*r.IntN(2) - 1
	}
	width := 8 * s.t.Size()
	switch {
	case s.t == kernel.Bool:
		return kernel.Words{Lo: r.Uint64N(2)}
	case s.spread == fewValues:
		return fromComplex(s.t, complex(float64(r.IntN(3)), float64(r.IntN(2))))
	case s.spread == unit:
		return fromComplex(s.t, complex(float64(sign()), 0))
	case s.spread == belowOne:
		return fromComplex(s.t, complex(2*r.Float64()-1, 0))
	case s.spread == belowFour:
		return fromComplex(s.t, complex(8*r.Float64()-4, 0))
	case s.spread == divisor:
		return kernel.Words{Lo: 1 + r.Uint64N(2<<r.IntN(width/2))}
	case s.spread == shiftCount:
		return kernel.Words{Lo: uint64(r.IntN(width - 1))}
	case IsInteger(s.t):
		return kernel.Words{Lo: r.Uint64() >> (64 - s.bits) * uint64(sign())}
	}
	// Products and squared magnitudes of these fit the narrowest float.
	part := func() float64 { return math.Copysign(0.5+11.5*r.Float64(), float64(sign())) }
	return fromComplex(s.t, complex(part(), part()))
}

var namedScalars = map[string]complex128{"hi": 7, "gain": 0.37, "offset": 1.5, "low": -4, "high": 4}

// scalar is fixed, to a value for which no library has a short cut.
func (s source) scalar(name string) kernel.Words {
	switch {
	case s.spread == unit:
		return fromComplex(s.t, -1)
	case s.spread == fewValues:
		return fromComplex(s.t, 2+1i)
	case s.spread == divisor:
		return fromComplex(s.t, 7)
	case s.spread == belowFour:
		return fromComplex(s.t, 2.2)
	case namedScalars[name] != 0:
		return fromComplex(s.t, namedScalars[name])
	}
	return fromComplex(s.t, 3+2i)
}

func fromComplex(t kernel.Type, z complex128) kernel.Words {
	return generated.Cast[t][kernel.Complex128](kernel.Pack(z))
}

func appendValue(to []byte, t kernel.Type, x kernel.Words) []byte {
	both := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(to, x.Lo), x.Hi)
	return both[:len(to)+t.Size()]
}

// Element returns element i of memory that holds values of type t.
func Element(t kernel.Type, memory []byte, i int) complex128 {
	var x kernel.Words
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&x)), t.Size()), memory[i*t.Size():])
	return kernel.Unpack[complex128](generated.Cast[kernel.Complex128][t](x))
}

var patterns sync.Map // from source to []byte

// pattern returns values that long inputs repeat, since drawing millions would
// take longer than timing them. There are too many for a branch predictor to learn.
func (s source) pattern() []byte {
	const length = 1<<16 + 1
	if known, ok := patterns.Load(s); ok {
		return known.([]byte)
	}
	r := rand.New(rand.NewPCG(1, uint64(s.seed)))
	values := make([]byte, 0, length*s.t.Size()+16)
	for range length {
		values = appendValue(values, s.t, s.draw(r))
	}
	patterns.Store(s, values)
	return values
}

func (c *Case) fill(args *Args) {
	for i, o := range c.Operands {
		memory, s := args.Operands[i], c.source(i, args.InPlace)
		switch o.Role {
		case Scalar:
			copy(memory, appendValue(nil, o.Type, s.scalar(o.Name)))
		case In, InOut:
			for values := s.pattern(); len(memory) > 0; {
				memory = memory[copy(memory, values):]
			}
		}
	}
}
