package device

import (
	"errors"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
	"github.com/lanewise-go/lanewise/internal/run/store"
)

// run is the way to a map kernel for calls that are long, wrong or on a device.
func run(k *kernel.Kernel, scalars kernel.Words, views ...*store.View) error {
	c := store.Call{Kernel: k, Scalars: scalars}
	err := c.Bind(views...)
	if err == nil {
		err = c.Map()
	}
	return failed(k.Op.Name, err)
}

// reduce returns the result of a reduction or search, and the length. For one of
// a single operand, b is a again.
func reduce(function string, k *kernel.Kernel, a, b *store.View) (result kernel.Words, n int, err error) {
	p, n := a.Host()
	q, m := p, n
	if b != a {
		q, m = b.Host()
	}
	if n == m && host.OneBlock(n) {
		return k.Funcs[asm.Level](n, p, q, nil, nil, kernel.Words{}, false), n, nil
	}
	c := store.Call{Kernel: k}
	if err = c.Bind([]*store.View{a, b}[:k.Op.Vectors]...); err == nil {
		result, err = c.Reduce()
	}
	return result, c.N, failed(function, err)
}

// Sum returns the sum of a. Each element is converted to the widest type of A's
// kind (a wrapping 64-bit integer, float64 or complex128), and the total to A. The
// order of additions depends only on the length. An empty sum is +0.
func Sum[A num.Number, T num.Element](a *Vector[T]) (A, error) {
	return total[A](&generated.Sum, num.TypeOf[T](), a.view(), a.view())
}

// Dot returns the sum of a[i]*b[i], formed as in [Sum]. Each product is rounded
// before it is added, and neither operand is conjugated.
func Dot[A num.Number, T num.Element](a, b *Vector[T]) (A, error) {
	return total[A](&generated.Dot, num.TypeOf[T](), a.view(), b.view())
}

func total[A num.Number](table *[kernel.NumTypes][kernel.NumTypes]kernel.Kernel, from kernel.Type, a, b *store.View) (A, error) {
	to := num.TypeOf[A]()
	k := kernel.Summing(table, to, from)
	wide, _, err := reduce(k.Op.Name, k, a, b)
	return kernel.Unpack[A](generated.Cast[to][k.Result](wide)), err
}

// MinOf returns the lowest element of a, by the rules of [Min]. If a is empty, ok is false.
func MinOf[T num.Real](a *Vector[T]) (x T, ok bool, err error) {
	result, n, err := reduce("MinOf", &generated.MinOf[num.TypeOf[T]()], a.view(), a.view())
	return kernel.Unpack[T](result), n > 0 && err == nil, err
}

// MaxOf returns the highest element of a, by the rules of [Max]. If a is empty, ok is false.
func MaxOf[T num.Real](a *Vector[T]) (x T, ok bool, err error) {
	result, n, err := reduce("MaxOf", &generated.MaxOf[num.TypeOf[T]()], a.view(), a.view())
	return kernel.Unpack[T](result), n > 0 && err == nil, err
}

// ArgMin returns the index of the lowest element of a, and of the first if several are
// equal. A NaN counts as the lowest, and -0 is below +0. It returns -1 if a is empty.
func ArgMin[T num.Real](a *Vector[T]) (int, error) {
	return locate("ArgMin", &generated.MinOf[num.TypeOf[T]()], a.view())
}

// ArgMax returns the index of the highest element of a, and of the first if several are
// equal. A NaN counts as the highest, and +0 is above -0. It returns -1 if a is empty.
func ArgMax[T num.Real](a *Vector[T]) (int, error) {
	return locate("ArgMax", &generated.MaxOf[num.TypeOf[T]()], a.view())
}

func locate(function string, k *kernel.Kernel, a *store.View) (int, error) {
	if p, n := a.Host(); n > 0 {
		return host.Locate(k, &generated.Find[k.Result], p, n, a.Storage.Threads), nil
	}
	c := store.Call{Kernel: k}
	if err := c.Bind(a); err != nil {
		return -1, failed(function, err)
	}
	at, err := c.Locate()
	return at, failed(function, err)
}

// Equal reports whether a and b, which are on one place, have one length and
// a[i] == b[i] throughout. A vector that holds a NaN equals nothing.
func Equal[T num.Element](a, b *Vector[T]) (bool, error) {
	at, n, err := reduce("Equal", &generated.Mismatch[num.TypeOf[T]()], a.view(), b.view())
	if errors.Is(err, ErrLength) {
		return false, nil
	}
	return err == nil && int(at.Lo) == n, err
}

// Filter copies each a[i] whose mask[i] is true to the front of dst, in order, and
// returns how many there are. The rest of dst is untouched. It may be of any length
// that holds them, and may be a itself.
func Filter[T num.Element](dst *Vector[T], mask *Vector[bool], a *Vector[T]) (kept int, err error) {
	k := &generated.Filter[num.TypeOf[T]()]
	to, room := dst.view().Host()
	flags, m := mask.view().Host()
	if from, n := a.view().Host(); m == n {
		if kept := host.FilterShort(k, to, flags, from, room, n); kept >= 0 {
			return kept, nil
		}
	}
	c := store.Call{Kernel: k}
	if err = c.Bind(dst.view(), mask.view(), a.view()); err == nil {
		kept, err = c.Filter()
	}
	return kept, failed("Filter", err)
}
