package oracle

import (
	"cmp"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// relation is a set of the ways in which two values can compare.
type relation uint8

const (
	less relation = 1 << iota
	equal
	greater
	unordered // a NaN, or unequal complex numbers
)

func relate(t kernel.Type, a, b kernel.Words) relation {
	switch {
	case IsSigned(t):
		return relateOrdered(int64(Extend(t, a)), int64(Extend(t, b)))
	case IsFloat(t):
		return relateOrdered(FormatOf(t).Decode(a.Lo), FormatOf(t).Decode(b.Lo))
	case !IsComplex(t):
		return relateOrdered(Extend(t, a), Extend(t, b))
	case Decode(t, a) == Decode(t, b):
		return equal
	}
	return unordered
}

func relateOrdered[T cmp.Ordered](a, b T) relation {
	switch {
	case a < b:
		return less
	case a > b:
		return greater
	case a == b:
		return equal
	}
	return unordered
}

func trueWhen(wanted relation) func(operandTypes, Row) Result {
	return func(t operandTypes, x Row) Result {
		return computed(fromBool(relate(t[1], x[1], x[2])&wanted != 0))
	}
}

func differs(_ kernel.Type, t operandTypes, x Row) kernel.Words {
	return fromBool(relate(t[0], x[0], x[1]) != equal)
}

func isSought(_ kernel.Type, t operandTypes, x Row) kernel.Words {
	return fromBool(x[0] == x[1] || IsNaN(t[0], x[0]) && IsNaN(t[0], x[1]))
}
