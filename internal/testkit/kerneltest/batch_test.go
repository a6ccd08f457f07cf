package kerneltest

import (
	"slices"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
)

// vectors holds the bytes of each vector operand.
type vectors [kernel.MaxOperands][]byte

// batch is rows with the same scalars, and the oracle's answer for each. The
// oracle is slow, so a batch is made once and read as repeating without end.
type batch struct {
	rows            []oracle.Row
	inputs, outputs vectors         // the outputs are the nearest allowed
	results         []oracle.Result // of a Map
	terms           []kernel.Words  // of a Reduce or Search
}

// window is a stretch of the batch: one call, and what it must give.
type window struct {
	start, n        int
	inputs, outputs vectors
	scalars         kernel.Words
	result          kernel.Words // for a Map, 1 in Lo if a divisor is zero

	rows  []oracle.Row
	terms []kernel.Words
}

// load makes rows the batch.
func (r *rig) load(rows []oracle.Row) {
	b := &r.batch
	b.rows, b.results, b.terms = resize(b.rows, len(rows)), resize(b.results, len(rows)), resize(b.terms, len(rows))
	for i, t := range r.k.Types[:r.k.Op.Vectors] {
		b.inputs[i], b.outputs[i] = resize(b.inputs[i], len(rows)*t.Size()), resize(b.outputs[i], len(rows)*t.Size())
	}
	for i, row := range rows {
		r.setRow(i, row)
	}
}

func (r *rig) setRow(index int, row oracle.Row) {
	b := &r.batch
	b.rows[index] = row
	if r.k.Op.Shape == kernel.Map {
		b.results[index] = r.meaning.Map(row)
	} else if folds(r.k) {
		b.terms[index] = r.meaning.Term(row)
	}
	for i, t := range r.k.Types[:r.k.Op.Vectors] {
		if reads(r.k, i) {
			sample.Store(t, b.inputs[i], index, row[i])
		}
		if writes(r.k, i) {
			sample.Store(t, b.outputs[i], index, b.results[index].Outputs[i].Nearest)
		}
	}
}

// look moves the window to the n rows from start.
func (r *rig) look(start, n int) {
	b, w := &r.batch, &r.window
	w.start, w.n, w.scalars, w.result = start, n, scalarsOf(r.k, b.rows[0]), kernel.Words{}
	for i, t := range r.k.Types[:r.k.Op.Vectors] {
		w.inputs[i], w.outputs[i] = w.inputs[i][:0], w.outputs[i][:0]
		if reads(r.k, i) {
			w.inputs[i] = cycle(w.inputs[i], b.inputs[i], start*t.Size(), n*t.Size())
		}
		if writes(r.k, i) {
			w.outputs[i] = cycle(w.outputs[i], b.outputs[i], start*t.Size(), n*t.Size())
		}
	}
	switch {
	case folds(r.k):
		w.terms = cycle(w.terms, b.terms, start, n)
		w.result = r.meaning.Fold(w.terms)
	case r.k.Op.Shape == kernel.Filter:
		w.rows = cycle(w.rows, b.rows, start, n)
		kept := oracle.Filter(w.rows)
		w.outputs[0], w.scalars = sample.Bytes(r.k.Types[0], kept), kernel.Words{Lo: uint64(len(kept))}
	case r.k.Divides:
		for i := range min(n, len(b.rows)) {
			if b.results[r.rowIndex(i)].ZeroDivisor {
				w.result.Lo = 1
				break
			}
		}
	}
}

// rowIndex returns where in the batch an element of the window is.
func (r *rig) rowIndex(element int) int { return (r.window.start + element) % len(r.batch.rows) }

func scalarsOf(k *kernel.Kernel, row oracle.Row) kernel.Words {
	switch scalars := row[k.Op.Vectors:len(k.Op.Operands)]; len(scalars) {
	case 0:
		return kernel.Words{}
	case 1:
		return scalars[0]
	default:
		return kernel.Words{Lo: scalars[0].Lo, Hi: scalars[1].Lo}
	}
}

// cycle returns n items of src from start, going round as often as needed, in buffer's memory.
func cycle[T any](buffer, src []T, start, n int) []T {
	buffer = resize(buffer, n)
	start %= len(src)
	filled := copy(buffer, src[start:])
	filled += copy(buffer[filled:], src[:start])
	for filled < n {
		filled += copy(buffer[filled:], buffer[:filled])
	}
	return buffer
}

func resize[T any](buffer []T, n int) []T { return slices.Grow(buffer[:0], n)[:n] }
