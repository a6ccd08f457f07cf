package order

import (
	"unsafe"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/internal/kernel"
)

// unsigned stands for the bits of any type of its width.
type unsigned interface {
	uint8 | uint16 | uint32 | uint64
}

// sortable is the keys that the vector routines take.
type sortable interface{ int32 | int64 }

// keying is kernel.Keys for one width.
type keying[U unsigned] struct{ flip, invert, bias, floor U }

func keyingOf[U unsigned](k kernel.Keys) keying[U] {
	return keying[U]{U(k.Flip), U(k.Invert), U(k.Bias), U(k.Floor)}
}

// key returns the key of x.
func (k keying[U]) key(x U) U {
	negative := -(x >> (8*unsafe.Sizeof(x) - 1))
	return max((x^(negative&k.flip)^k.invert)+k.bias, k.floor)
}

// value undoes key, for kernel.SortKeys.
func (k keying[U]) value(key U) U {
	x := key - k.bias
	negative := -(x >> (8*unsafe.Sizeof(x) - 1))
	return x ^ (negative & k.flip)
}

// lowest returns the lowest key, whose bits are also those that turn an unsigned order into a signed one.
func lowest[K sortable]() K { return K(-1) << (8*unsafe.Sizeof(K(0)) - 1) }

// routine is some vector code, by asm.Level. Portable Go has none.
type routine = *[kernel.Levels]kernel.Func

// routines is the code for keys of one width.
type routines struct {
	partition routine
	networks  [5]routine // for 2, 4, 8, 16 and 32 registers
}

var routinesByWidth = [...]routines{
	{&asm.Partition32, [...]routine{&asm.Network32x2, &asm.Network32x4, &asm.Network32x8, &asm.Network32x16, &asm.Network32x32}},
	{&asm.Partition64, [...]routine{&asm.Network64x2, &asm.Network64x4, &asm.Network64x8, &asm.Network64x16, &asm.Network64x32}},
}

func routinesFor[K sortable]() *routines { return &routinesByWidth[unsafe.Sizeof(K(0))/8] }

// These are by the size of an element.
var (
	makingKeys  = [...]routine{1: &asm.ToKeys8, 2: &asm.ToKeys16, 4: &asm.ToKeys32, 8: &asm.ToKeys64}
	undoingKeys = [...]routine{1: &asm.FromKeys8, 2: &asm.FromKeys16, 4: &asm.FromKeys32, 8: &asm.FromKeys64}
)

// toKeys sets each of dst to the key of an element of a. A key is as wide as its element, or is extended to 32 bits with zeros.
func toKeys[K sortable, U unsigned](dst []K, a []U, k keying[U]) {
	if f := makingKeys[sizeOf[U]()][asm.Level]; f != nil {
		invoke(f, len(a), unsafe.Pointer(&dst[0]), unsafe.Pointer(&a[0]), nil, uint64(k.flip), uint64(k.bias))
		return
	}
	for i, x := range a {
		dst[i] = K(k.key(x))
	}
}

// fromKeys undoes toKeys.
func fromKeys[K sortable, U unsigned](dst []U, keys []K, k keying[U]) {
	if f := undoingKeys[sizeOf[U]()][asm.Level]; f != nil {
		invoke(f, len(keys), unsafe.Pointer(&dst[0]), unsafe.Pointer(&keys[0]), nil, uint64(k.flip), uint64(k.bias))
		return
	}
	for i, key := range keys {
		dst[i] = k.value(U(key))
	}
}
