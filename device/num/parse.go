package num

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// Parse reads a number in the syntax of [strconv.ParseFloat] and rounds it once,
// ties to even. Its error wraps [strconv.ErrSyntax], or [strconv.ErrRange] for a
// number that would overflow or saturate.
func Parse[T SmallFloat](s string) (x T, err error) {
	short := s
	f, err := strconv.ParseFloat(s, 64)
	if len(s) > decisiveDigits && !errors.Is(err, strconv.ErrSyntax) {
		short = shorten(s)
		f, err = strconv.ParseFloat(short, 64)
	}
	if err != nil {
		return x, parseError(s, TypeOf[T](), errors.Unwrap(err))
	}
	if x = Cast[T](f); Cast[float64](x) == f {
		return x, nil
	}
	if f = offMidpoint(f, short); overflows[T](f) {
		return *new(T), parseError(s, TypeOf[T](), strconv.ErrRange)
	}
	return Cast[T](f), nil
}

func parseError(s string, t Type, cause error) error {
	const mostShown = 100
	if len(s) > mostShown {
		s = s[:mostShown] + "..."
	}
	return fmt.Errorf("num: parsing %q as %v: %w", s, t, cause)
}

// decisiveDigits is more than any midpoint between small floats has. All that matters
// about later digits is whether they are zero.
const decisiveDigits = 128

// shorten returns a number that rounds to any small float as the well-formed s does, and has
// few digits. Exact arithmetic on a long one takes quadratic time, and strconv misreads an
// exponent that is large enough to make up for a great many zeros.
func shorten(s string) string {
	s = strings.ReplaceAll(strings.ToLower(s), "_", "")
	unsigned := strings.TrimLeft(s, "+-")
	prefix, marker, perDigit := s[:len(s)-len(unsigned)], "e", int64(1)
	if rest, hex := strings.CutPrefix(unsigned, "0x"); hex {
		unsigned, prefix, marker, perDigit = rest, prefix+"0x", "p", 4
	}
	mantissa, exponentText, _ := strings.Cut(unsigned, marker)
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	point := int64(len(digits) - len(fraction)) // how many digits come before it
	if digits = strings.TrimRight(digits, "0"); len(digits) > decisiveDigits {
		digits = digits[:decisiveDigits] + "1"
	}
	exponent, _ := strconv.ParseInt(exponentText, 10, 60) // 0 if absent, and clamped if huge
	const beyondAnyFloat = 5000
	exponent = min(max(exponent+point*perDigit, -beyondAnyFloat), beyondAnyFloat)
	return prefix + "0." + digits + marker + strconv.FormatInt(exponent, 10)
}

// offMidpoint moves f, the float64 nearest to s, a step towards s if it might lie
// halfway between two small floats while s does not.
func offMidpoint(f float64, s string) float64 {
	if math.Float64bits(f)<<24 != 0 || f == 0 || math.IsInf(f, 0) || math.IsNaN(f) {
		return f
	}
	if exact, ok := new(big.Rat).SetString(s); ok {
		if side := exact.Cmp(new(big.Rat).SetFloat64(f)); side != 0 {
			return math.Nextafter(f, math.Inf(side))
		}
	}
	return f
}

// overflows reports whether f rounds past the finite values of T and is not an infinity that T has.
func overflows[T SmallFloat](f float64) bool {
	if rounded := Cast[float64](Cast[T](f)); math.IsInf(rounded, 0) {
		return !math.IsInf(f, 0)
	}
	// Halving f shows whether it only came in range by saturating.
	_, highest := kernel.Range(TypeOf[T]())
	return 2*math.Abs(Cast[float64](Cast[T](f/2))) > Cast[float64](kernel.Unpack[T](highest))
}

func unmarshalText[T SmallFloat](x *T, b []byte) error {
	parsed, err := Parse[T](string(b))
	if err == nil {
		*x = parsed
	}
	return err
}
