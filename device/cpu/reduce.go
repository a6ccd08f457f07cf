package cpu

import (
	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
)

// Sum returns the sum of a. Each element is converted to the widest type of A's
// kind (a wrapping 64-bit integer, float64 or complex128), and the total to A. The
// order of additions depends only on the length. An empty sum is +0.
func Sum[A num.Number, T num.Element](a []T) A {
	return kernel.Unpack[A](total(&generated.Sum, num.TypeOf[A](), num.TypeOf[T](), of(a), of(a)))
}

// Dot returns the sum of a[i]*b[i], formed as in [Sum]. Each product is rounded
// before it is added, and neither operand is conjugated.
func Dot[A num.Number, T num.Element](a, b []T) A {
	return kernel.Unpack[A](total(&generated.Dot, num.TypeOf[A](), num.TypeOf[T](), of(a), of(b)))
}

func total(table *[kernel.NumTypes][kernel.NumTypes]kernel.Kernel, to, from kernel.Type, a, b operand) kernel.Words {
	k := kernel.Summing(table, to, from)
	sum := reduce(k, a, b)
	if to == k.Result || kernel.ClassOf(to) < kernel.Floating {
		return sum // an integer is narrowed as it is unpacked
	}
	return generated.Cast[to][k.Result](sum)
}

// reduce runs a reduction or a search. For one of a single operand, b is a again.
func reduce(k *kernel.Kernel, a, b operand) kernel.Words {
	if a.n == b.n && host.OneBlock(a.n) {
		return k.Funcs[asm.Level](a.n, a.start, b.start, nil, nil, kernel.Words{}, false)
	}
	c := host.Call{Kernel: k}
	bind(&c, a, b)
	return c.Result()
}

// MinOf returns the lowest element of a, by the rules of [Min]. If a is empty, ok is false.
func MinOf[T num.Real](a []T) (x T, ok bool) {
	return kernel.Unpack[T](reduce(&generated.MinOf[num.TypeOf[T]()], of(a), of(a))), len(a) > 0
}

// MaxOf returns the highest element of a, by the rules of [Max]. If a is empty, ok is false.
func MaxOf[T num.Real](a []T) (x T, ok bool) {
	return kernel.Unpack[T](reduce(&generated.MaxOf[num.TypeOf[T]()], of(a), of(a))), len(a) > 0
}

// ArgMin returns the index of the lowest element of a, and of the first if several are
// equal. A NaN counts as the lowest, and -0 is below +0. It returns -1 if a is empty.
func ArgMin[T num.Real](a []T) int { return locate(&generated.MinOf, num.TypeOf[T](), of(a)) }

// ArgMax returns the index of the highest element of a, and of the first if several are
// equal. A NaN counts as the highest, and +0 is above -0. It returns -1 if a is empty.
func ArgMax[T num.Real](a []T) int { return locate(&generated.MaxOf, num.TypeOf[T](), of(a)) }

func locate(table *[kernel.NumTypes]kernel.Kernel, t kernel.Type, a operand) int {
	return host.Locate(&table[t], &generated.Find[t], a.start, a.n, 0)
}

// Equal reports whether a and b have one length and a[i] == b[i] throughout.
// Floats compare as IEEE 754 says, so a slice that holds a NaN equals nothing.
func Equal[T num.Element](a, b []T) bool {
	return len(a) == len(b) && int(reduce(&generated.Mismatch[num.TypeOf[T]()], of(a), of(b)).Lo) == len(a)
}

// Filter copies each a[i] whose mask[i] is true to the front of dst, in order, and
// returns how many there are. The rest of dst is untouched. It may be of any length
// that holds them, and may be a itself.
func Filter[T num.Element](dst []T, mask []bool, a []T) int {
	return filter(&generated.Filter[num.TypeOf[T]()], of(dst), of(mask), of(a))
}

func filter(k *kernel.Kernel, dst, mask, a operand) int {
	if mask.n == a.n {
		if kept := host.FilterShort(k, dst.start, mask.start, a.start, dst.n, a.n); kept >= 0 {
			return kept
		}
	}
	c := host.Call{Kernel: k}
	bind(&c, dst, mask, a)
	kept, err := c.Filter(dst.n)
	must(k, err)
	return kept
}
