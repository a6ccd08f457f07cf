package evaluate

import (
	"encoding/binary"
	"sync"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/compile/frame"
	"github.com/lanewise-go/lanewise/internal/compile/planner"
	"github.com/lanewise-go/lanewise/internal/run/native"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// A loop sees a bitmap as bools. Those that it reads are unpacked before each call, and
// those that it writes are packed afterwards, eight to a 64-bit word.

// lowBits has the lowest bit of each byte.
const lowBits = 0x0101010101010101

// unpacking turns each byte of its second operand into a word of its first.
func unpacking() lane.Program {
	x := lane.Leaf(lane.Load, lane.IntOf(8), 1, 0).Resize(64)
	x = x.Or(x.ShlBy(28))
	x = x.Or(x.ShlBy(14)).And(x.Bits(3 * 0x0001000100010001))
	x = x.Or(x.ShlBy(7)).And(x.Bits(lowBits))
	return lane.Program{Operands: []lane.Operand{storing(x), {Layout: lane.Layout{Bits: 8, Parts: 1}}}}
}

// packing undoes unpacking.
func packing() lane.Program {
	x := lane.Leaf(lane.Load, lane.IntOf(64), 1, 0)
	return lane.Program{Operands: []lane.Operand{storing(gathered(x)), {Layout: lane.Layout{Bits: 64, Parts: 1}}}}
}

// gathered returns the byte whose bits are the bytes of a word, each of which is 0 or 1.
func gathered(x lane.Value) lane.Value {
	for _, shift := range []int{7, 14, 28} {
		x = x.Or(x.ShrBy(shift))
	}
	return x.Resize(8)
}

func storing(x lane.Value) lane.Operand {
	return lane.Operand{Layout: lane.Layout{Bits: x.Type().Bits, Parts: 1}, Store: []lane.Node{x.Node}}
}

// compiled returns a function that gives a program's machine code, or nil.
func compiled(program func() lane.Program) func() *native.Code {
	return sync.OnceValue(func() *native.Code {
		code, _ := native.Compile(program()) // Go does the same more slowly
		return code
	})
}

var unpackingCode, packingCode = compiled(unpacking), compiled(packing)

// bitmaps is a worker's bools, and the bitmaps that some of them are bound for.
type bitmaps struct {
	bools       buffer
	pending     []pendingBits
	rows, width int
}

type pendingBits struct {
	bits, bools cursor
	base        int // as in a script
}

// unpackBitmaps points the cursor of each bitmap at bools.
func (w *worker) unpackBitmaps(pass *planner.Pass, rows, width int, natively bool) {
	const line = 64
	b, each, count := &w.bitmaps, (rows*width+2*line)/line*line, 0
	for i := range pass.Operands {
		if pass.Operands[i].Packed {
			count++
		}
	}
	b.rows, b.width = rows, width
	next := b.bools.take(count * each)
	if w.script != nil {
		w.script.sizes[boolsArea] = max(w.script.sizes[boolsArea], count*each)
	}
	if w.run.inPlace {
		w.run.bitmaps.Lock()
		defer w.run.bitmaps.Unlock()
	}
	for i := range pass.Operands {
		o, bits := &pass.Operands[i], w.cursors[i]
		if !o.Packed {
			continue
		}
		// The bools keep the bits' position within a byte.
		bools := packed(unsafe.Add(next, bits.first%8), 1, width)
		switch {
		case o.Written:
			b.pending = append(b.pending, pendingBits{bits, bools, baseOf(&pass.Places[i])})
		case bits.dense(1, rows, width):
			w.unpack(next, unsafe.Add(bits.memory, bits.first/8), (bits.first%8+rows*width+7)/8, natively)
			if w.script != nil {
				w.note(unpackingCode(), w.frame, nil, boolsArea, baseOf(&pass.Places[i]))
			}
		default:
			w.script = nil
			for row := range rows {
				for column := range width {
					bit := bits.first + row*bits.pitch + column*bits.step
					*(*byte)(bools.at(row, column).memory) = *(*byte)(unsafe.Add(bits.memory, bit/8)) >> (bit % 8) & 1
				}
			}
		}
		w.cursors[i], next = bools, unsafe.Add(next, each)
	}
}

// packBitmaps stores the bools that a call has written.
func (w *worker) packBitmaps(natively bool) {
	b := &w.bitmaps
	for _, p := range b.pending {
		if !p.bits.dense(1, b.rows, b.width) {
			w.script = nil
			for row := range b.rows {
				w.packSingly(p, row, 0, b.width)
			}
			continue
		}
		n := b.rows * b.width
		head := min(-p.bits.first&7, n)
		whole := (n - head) / 8
		w.packSingly(p, 0, 0, head)
		if whole > 0 {
			w.pack(unsafe.Add(p.bits.memory, (p.bits.first+head)/8), unsafe.Add(p.bools.memory, head), whole, natively)
			if w.script != nil {
				w.note(packingCode(), w.frame, nil, p.base, boolsArea)
			}
		}
		w.packSingly(p, 0, head+8*whole, n)
	}
	clear(b.pending)
	b.pending = b.pending[:0]
}

// packSingly packs some columns of a row one at a time, into bytes that may hold others' bits too.
func (w *worker) packSingly(p pendingBits, row, column, end int) {
	if column == end {
		return
	}
	first, bools := p.bits.first+row*p.bits.pitch+column*p.bits.step, bytesAt(p.bools.at(row, column).memory, end-column)
	if w.script != nil {
		w.noteEdge(p.base, first, bools)
	}
	w.run.bitmaps.Lock()
	defer w.run.bitmaps.Unlock()
	setBits(p.bits.memory, first, p.bits.step, bools)
}

// setBits stores bools in bits that are some step apart.
func setBits(bitmap unsafe.Pointer, first, step int, bools []byte) {
	for i, b := range bools {
		bit := first + i*step
		to := (*byte)(unsafe.Add(bitmap, bit/8))
		*to = *to&^(1<<(bit%8)) | min(b, 1)<<(bit%8)
	}
}

// unpack turns n bytes of a bitmap into bools.
func (w *worker) unpack(bools, bits unsafe.Pointer, n int, natively bool) {
	if natively && w.runOnPair(unpackingCode(), bools, bits, n) {
		return
	}
	to := bytesAt(bools, 8*n)
	w.script = nil
	for i, b := range bytesAt(bits, n) {
		// Byte k keeps bit k of its copy of b, and the addition carries that to its top.
		spread := uint64(b) * lowBits & 0x8040201008040201
		binary.LittleEndian.PutUint64(to[8*i:], (spread+0x7f*lowBits)>>7&lowBits)
	}
}

// pack undoes unpack. Only machine code is sure to have left each bool as 0 or 1.
func (w *worker) pack(bits, bools unsafe.Pointer, n int, natively bool) {
	if natively && w.runOnPair(packingCode(), bits, bools, n) {
		return
	}
	from, to := bytesAt(bools, 8*n), bytesAt(bits, n)
	w.script = nil
	for i := range to {
		x := binary.LittleEndian.Uint64(from[8*i:])
		x = (x&(0x7f*lowBits) + 0x7f*lowBits | x) >> 7 & lowBits
		to[i] = byte(x * 0x0102040810204080 >> 56)
	}
}

// runOnPair runs code with two dense operands, and reports whether there was any.
func (w *worker) runOnPair(code *native.Code, to, from unsafe.Pointer, n int) bool {
	if code == nil {
		return false
	}
	words := w.frameOf(code.Words())
	words[frame.Width], words[frame.Stream] = uint64(n), 0
	words[frame.Start(0)], words[frame.Start(1)] = uint64(uintptr(to)), uint64(uintptr(from))
	code.Run(words)
	return true
}
