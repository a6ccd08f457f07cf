package evaluate

import (
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// These move elements in Go, where tiles have no kernel for it. An element is handled as
// an array of bytes, since a complex one is aligned only to its parts.

// load returns an element of some size as Words.
func load(p unsafe.Pointer, size int) kernel.Words {
	switch size {
	case 1:
		return kernel.Pack(*(*[1]byte)(p))
	case 2:
		return kernel.Pack(*(*[2]byte)(p))
	case 4:
		return kernel.Pack(*(*[4]byte)(p))
	case 8:
		return kernel.Pack(*(*[8]byte)(p))
	}
	return kernel.Pack(*(*[16]byte)(p))
}

// save undoes load.
func save(p unsafe.Pointer, size int, x kernel.Words) {
	switch size {
	case 1:
		*(*[1]byte)(p) = kernel.Unpack[[1]byte](x)
	case 2:
		*(*[2]byte)(p) = kernel.Unpack[[2]byte](x)
	case 4:
		*(*[4]byte)(p) = kernel.Unpack[[4]byte](x)
	case 8:
		*(*[8]byte)(p) = kernel.Unpack[[8]byte](x)
	default:
		*(*[16]byte)(p) = kernel.Unpack[[16]byte](x)
	}
}

func bytesAt(p unsafe.Pointer, n int) []byte { return unsafe.Slice((*byte)(p), n) }

// packed returns the cursor of rows that follow one another with no gap.
func packed(p unsafe.Pointer, size, width int) cursor {
	return cursor{memory: p, pitch: size * width, step: size}
}

// dense reports whether some rows at the cursor are one run of memory.
func (c cursor) dense(size, rows, width int) bool {
	return c.step == size && (rows == 1 || c.pitch == size*width)
}

// move copies some rows of elements.
func move(to, from cursor, size, rows, width int) {
	const worthACall = 32 // bytes
	switch {
	case to.dense(size, rows, width) && from.dense(size, rows, width):
		copy(bytesAt(to.memory, size*rows*width), bytesAt(from.memory, size*rows*width))
	case to.step == size && from.step == size && size*width >= worthACall:
		for row := range rows {
			copy(bytesAt(to.at(row, 0).memory, size*width), bytesAt(from.at(row, 0).memory, size*width))
		}
	case to.step == size && from.step == 0 && width >= 2*worthACall:
		for row := range rows {
			fill(to.at(row, 0).memory, size, width, load(from.at(row, 0).memory, size))
		}
	case size == 1:
		moveEach[[1]byte](to, from, rows, width)
	case size == 2:
		moveEach[[2]byte](to, from, rows, width)
	case size == 4:
		moveEach[[4]byte](to, from, rows, width)
	case size == 8:
		moveEach[[8]byte](to, from, rows, width)
	default:
		moveEach[[16]byte](to, from, rows, width)
	}
}

func moveEach[T any](to, from cursor, rows, width int) {
	for row := range rows {
		p, q := to.at(row, 0).memory, from.at(row, 0).memory
		for column := range width {
			*(*T)(unsafe.Add(p, column*to.step)) = *(*T)(unsafe.Add(q, column*from.step))
		}
	}
}

// fill sets n elements to x, by doubling.
func fill(p unsafe.Pointer, size, n int, x kernel.Words) {
	save(p, size, x)
	all := bytesAt(p, size*n)
	for done := size; done < len(all); done *= 2 {
		copy(all[done:], all[:done])
	}
}

// count sets some rows of integers to the values of a Counting operand.
func count(p unsafe.Pointer, c cursor, size, rows, width int) {
	switch size {
	case 1:
		countIn[uint8](p, c, rows, width)
	case 2:
		countIn[uint16](p, c, rows, width)
	case 4:
		countIn[uint32](p, c, rows, width)
	default:
		countIn[uint64](p, c, rows, width)
	}
}

type unsigned interface {
	uint8 | uint16 | uint32 | uint64
}

func countIn[T unsigned](p unsafe.Pointer, c cursor, rows, width int) {
	all := unsafe.Slice((*T)(p), rows*width)
	for row := range rows {
		for column := range width {
			all[row*width+column] = T(c.first + row*c.pitch + column*c.step)
		}
	}
}
