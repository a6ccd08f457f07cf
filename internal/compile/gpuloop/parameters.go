package gpuloop

import (
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// This file has both ends of a launch: what a caller passes, and what a kernel takes.
//
// The buffers are those of the operands that have memory, and then the flags' if the
// program has any. The words are a Header, each operand's Strides, and the scalars.

// Header is the words that every loop starts with.
type Header struct {
	Rows, Width int // the rows of all layers together
	Cut
	// Stamp is what a kernel leaves in the word of each flag that is set. Since each
	// launch has its own, those words never need clearing.
	Stamp        uint64
	RowsPerLayer int
}

// MostFixedParameters counts the parameters of a loop that are not for operands or scalars.
const MostFixedParameters = 7 + 2

// Append adds the header to the words of a launch.
func (h *Header) Append(words []uint64, class Class) []uint64 {
	words = append(words, uint64(h.Rows), uint64(h.Width), uint64(h.Span), uint64(h.Parts), uint64(h.Share), h.Stamp)
	if class.Layered {
		words = append(words, uint64(h.RowsPerLayer))
	}
	return words
}

// Strides are as in backend.Operand.
type Strides struct{ First, Step, Pitch, Stride int }

// taken says which of an operand's Strides, in order, a kernel takes.
func (c Class) taken(access lane.Access) [4]bool {
	moves := access != lane.Table
	return [4]bool{access == lane.Counting, access == lane.Counting || access == lane.Strided, moves && c.Rows, moves && c.Layered}
}

// Append adds an operand's strides to the words of a launch.
func (s Strides) Append(words []uint64, class Class, access lane.Access) []uint64 {
	all := [...]int{s.First, s.Step, s.Pitch, s.Stride}
	for i, taken := range class.taken(access) {
		if taken {
			words = append(words, uint64(all[i]))
		}
	}
	return words
}

// parameters are a kernel's, named as in Header.
type parameters struct {
	rows, width, span, parts, share, stamp, rowsPerLayer value

	operands []operand
	flags    gpucode.Array
	scalars  []value
}

type operand struct {
	lane.Operand
	// The array or, for Counting, the first number is moved to the team's row.
	array                      gpucode.Array
	first, step, pitch, stride value
}

func (b *builder) declareParameters() {
	b.rows, b.width, b.span, b.parts, b.share, b.stamp = b.Word(), b.Word(), b.Word(), b.Word(), b.Word(), b.Word()
	if b.class.Layered {
		b.rowsPerLayer = b.Word()
	}
	b.declareOperands()
	if b.traits.HasFlags = b.program.Flags != [2]lane.Node{}; b.traits.HasFlags {
		b.flags = b.Buffer(gpucode.U64)
	}
	lane.Walk(b.program.Body(), func(n lane.Node) bool {
		if n.Op() == lane.Param {
			word, _ := placeOfScalar(n.Def())
			b.traits.Scalars = max(b.traits.Scalars, word+1)
		}
		return true
	})
	for range b.traits.Scalars {
		b.scalars = append(b.scalars, b.Word())
	}
}

func (b *builder) declareOperands() {
	b.operands = make([]operand, len(b.program.Operands))
	for i, source := range b.program.Operands {
		o := &b.operands[i]
		if o.Operand = source; o.Access != lane.Counting {
			o.array = b.Buffer(lane.IntOf(o.Bits))
		}
		words := [...]*value{&o.first, &o.step, &o.pitch, &o.stride}
		for j, taken := range b.class.taken(o.Access) {
			if taken {
				*words[j] = b.Word()
			}
		}
	}
}

// placeOfScalar returns the word that holds a Param, and its first bit there.
func placeOfScalar(leaf lane.Def) (word, bit int) {
	bit = leaf.Part * leaf.Type.Bits
	return leaf.Index + bit/64, bit % 64
}

// rowOffsets returns a function that gives how far a row is from an operand's first.
// Without rowsPerLayer there is one layer.
func rowOffsets(k *gpucode.Kernel, row, rowsPerLayer value) func(pitch, stride value) value {
	if !rowsPerLayer.Exists() {
		return func(pitch, _ value) value { return row.Mul(pitch) }
	}
	layer := k.Let(row.Div(rowsPerLayer))
	within := k.Let(row.Sub(layer.Mul(rowsPerLayer)))
	return func(pitch, stride value) value { return within.Mul(pitch).Add(layer.Mul(stride)) }
}

// moveToRow makes each operand start at the team's row.
func (b *builder) moveToRow() {
	if !b.class.Rows {
		return
	}
	offset := rowOffsets(b.Kernel, b.row, b.rowsPerLayer)
	for i := range b.operands {
		switch o := &b.operands[i]; o.Access {
		case lane.Table:
		case lane.Counting:
			o.first = b.Let(o.first.Add(offset(o.pitch, o.stride)))
		default:
			o.array = o.array.Plus(b.Let(offset(o.pitch, o.stride)))
		}
	}
}

// at returns a part of element i of the row.
func (o *operand) at(i value, part int) value {
	if o.Access == lane.Strided {
		return o.array.Plus(i.Mul(o.step)).At(gpucode.Uint32(part))
	}
	return o.array.At(i.Mul(gpucode.Uint64(o.Parts)).Add(gpucode.Uint64(part)))
}
