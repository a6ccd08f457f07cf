package device

import (
	"errors"
	"unsafe"

	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
)

// Ref refers to one element on any place: v.At(3).Add(5) is v[3] += 5 wherever v
// lives. On a device its operations are queued like kernels, and only Load and
// FetchAdd wait. They are not atomic. Refs are comparable.
//
// Arithmetic follows the kernels of the same names. On a bool it is [errors.ErrUnsupported].
type Ref[T num.Element] struct {
	_       [0]T
	element element
}

// At returns a reference to element i. It never fails: a bad index is the error of
// each operation on the reference.
func (v *Vector[T]) At(i int) Ref[T] { return Ref[T]{element: elementOf(v.view(), i)} }

// Front returns a reference to the first element.
func (v *Vector[T]) Front() Ref[T] { return v.At(0) }

// Back returns a reference to the element that is last now.
func (v *Vector[T]) Back() Ref[T] { return v.At(v.Len() - 1) }

// Ptr returns a pointer to the element.
func (r Ref[T]) Ptr() Ptr[T] { return Ptr[T]{at: r.element.at} }

// Const returns a reference that can only read.
func (r Ref[T]) Const() ConstRef[T] { return ConstRef[T]{r} }

// Load returns the element.
func (r Ref[T]) Load() (x T, err error) {
	if p := r.element.onHost(unsafe.Sizeof(x)); p != nil && (unsafe.Sizeof(x) > 1 || r.element.t != kernel.Bool) {
		return *(*T)(p), nil
	}
	bits, err := r.element.load()
	if r.element.t == kernel.Bool {
		bits.Lo = min(bits.Lo, 1) // Go's own operators are wrong on any other byte
	}
	return kernel.Unpack[T](bits), failed("Ref.Load", err)
}

// Store sets the element to x.
func (r Ref[T]) Store(x T) error {
	if p := r.element.onHost(unsafe.Sizeof(x)); p != nil {
		*(*T)(p) = x
		return nil
	}
	return failed("Ref.Store", r.element.write(kernel.Pack(x)))
}

// Swap exchanges two elements, which may be on different places.
func (r Ref[T]) Swap(other Ref[T]) error {
	if r.element.beside(other.element) {
		return failed("Ref.Swap", r.element.apply(&generated.Swap[r.element.t], kernel.Words{}, other.element))
	}
	mine, myErr := r.element.load()
	theirs, theirErr := other.element.load()
	if err := errors.Join(myErr, theirErr); err != nil {
		return failed("Ref.Swap", err)
	}
	return failed("Ref.Swap", errors.Join(r.element.write(theirs), other.element.write(mine)))
}

// Assign sets dst to the value of src, converted as by [Convert]. They may be on
// different places.
func Assign[D, S num.Element](dst Ref[D], src Ref[S]) error {
	if dst.element.beside(src.element) {
		return failed("Assign", dst.element.apply(&generated.Convert[dst.element.t][src.element.t], kernel.Words{}, src.element))
	}
	x, err := src.Load()
	if err == nil {
		err = dst.Store(num.Cast[D](x))
	}
	return failed("Assign", err)
}

// Add is += x.
func (r Ref[T]) Add(x T) error { return update(r.element, "Ref.Add", &generated.AddScalar, x) }

// Sub is -= x.
func (r Ref[T]) Sub(x T) error { return update(r.element, "Ref.Sub", &generated.SubScalar, x) }

// Mul is *= x.
func (r Ref[T]) Mul(x T) error { return update(r.element, "Ref.Mul", &generated.MulScalar, x) }

// Div is /= x. If x is an integer zero, the element is unchanged and the error is [ErrDivideByZero].
func (r Ref[T]) Div(x T) error { return update(r.element, "Ref.Div", &generated.DivScalar, x) }

// Inc adds 1.
func (r Ref[T]) Inc() error {
	return update(r.element, "Ref.Inc", &generated.AddScalar, one[T](r.element.t))
}

// Dec subtracts 1.
func (r Ref[T]) Dec() error {
	return update(r.element, "Ref.Dec", &generated.SubScalar, one[T](r.element.t))
}

// FetchAdd adds x, and returns the value from before.
func (r Ref[T]) FetchAdd(x T) (old T, err error) {
	if old, err = r.Load(); err == nil {
		err = r.Add(x)
	}
	return old, err
}

// ConstRef is a [Ref] that can only read.
type ConstRef[T num.Element] struct{ ref Ref[T] }

// Load returns the element.
func (r ConstRef[T]) Load() (T, error) { return r.ref.Load() }

// Addr returns the element's raw address, as [Ptr.Addr] does.
func (r ConstRef[T]) Addr() uintptr { return r.ref.Ptr().Addr() }

// IntRef is a [Ref] with the operators that only integers have.
type IntRef[T num.Integer] struct{ Ref[T] }

// Int returns r with the integer operators.
func Int[T num.Integer](r Ref[T]) IntRef[T] { return IntRef[T]{r} }

// Mod is %= x. If x is zero, the element is unchanged and the error is [ErrDivideByZero].
func (r IntRef[T]) Mod(x T) error { return update(r.element, "IntRef.Mod", &generated.ModScalar, x) }

// Shl is <<= x.
func (r IntRef[T]) Shl(x T) error { return update(r.element, "IntRef.Shl", &generated.ShlScalar, x) }

// Shr is >>= x.
func (r IntRef[T]) Shr(x T) error { return update(r.element, "IntRef.Shr", &generated.ShrScalar, x) }

// And is &= x.
func (r IntRef[T]) And(x T) error { return update(r.element, "IntRef.And", &generated.AndScalar, x) }

// Or is |= x.
func (r IntRef[T]) Or(x T) error { return update(r.element, "IntRef.Or", &generated.OrScalar, x) }

// Xor is ^= x.
func (r IntRef[T]) Xor(x T) error { return update(r.element, "IntRef.Xor", &generated.XorScalar, x) }
