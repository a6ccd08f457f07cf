package num

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
)

// shortest returns the float32 that prints as the shortest text to read back as x,
// and of those the nearest. So 448 does not print as 450.
func shortest[T SmallFloat](x T) float32 {
	const firstWithExponent = 1e6
	toWide, fromWide := generated.Cast[kernel.Float64][TypeOf[T]()], generated.Cast[TypeOf[T]()][kernel.Float64]
	bits := kernel.Pack(x)
	exact := kernel.Unpack[float64](toWide(bits))
	size := math.Abs(exact)
	if math.IsNaN(size) || math.IsInf(size, 0) || size < firstWithExponent && size == float64(int32(size)) {
		return float32(exact)
	}
	// No answer has over five digits, so float64 has precision to spare for all of this.
	for place := leadingPlace(size); ; place-- {
		nearest := math.RoundToEven(timesPowerOfTen(size, -place))
		// A power of two has more room above than below, so the next one up may do.
		for _, digits := range [...]float64{nearest, nearest + 1} {
			if f := math.Copysign(timesPowerOfTen(digits, place), exact); fromWide(kernel.Pack(f)) == bits {
				return float32(f)
			}
		}
	}
}

// leadingPlace returns the power of ten of a positive number's first digit.
func leadingPlace(x float64) int {
	_, exponent := math.Frexp(x)
	place := int(math.Floor(float64(exponent) * (math.Ln2 / math.Ln10)))
	if x < math.Pow10(place) {
		place--
	}
	return place
}

// timesPowerOfTen divides for a negative power, since only the positive ones are exact.
func timesPowerOfTen(x float64, power int) float64 {
	if power < 0 {
		return x / math.Pow10(-power)
	}
	return x * math.Pow10(power)
}

func appendText[T SmallFloat](b []byte, x T) []byte {
	const longest = 12
	return strconv.AppendFloat(slices.Grow(b, longest), float64(shortest(x)), 'g', -1, 32)
}

func text[T SmallFloat](x T) string { return strconv.FormatFloat(float64(shortest(x)), 'g', -1, 32) }

// shown returns the float64 that a verb should print for x.
func shown[T SmallFloat](f fmt.State, verb rune, x T) float64 {
	if _, precise := f.Precision(); precise || !strings.ContainsRune("vsgG", verb) {
		return Cast[float64](x)
	}
	wide, _ := strconv.ParseFloat(text(x), 64)
	return wide
}

// format prints the stand-in for x.
func format[N float64 | complex128](f fmt.State, verb rune, x fmt.Stringer, standIn N) {
	switch {
	case verb == 's':
		verb = 'g'
	case !strings.ContainsRune("vbeEfFgGxX", verb):
		_, _ = fmt.Fprintf(f, "%%!%c(%T=%s)", verb, x, x.String())
		return
	}
	_, _ = fmt.Fprintf(f, fmt.FormatString(f, verb), standIn)
}

func marshalJSON[T SmallFloat](x T) ([]byte, error) {
	if f := Cast[float64](x); math.IsNaN(f) || math.IsInf(f, 0) {
		return nil, fmt.Errorf("num: JSON has no number for %v", f)
	}
	return appendText(nil, x), nil
}
