package order

import (
	"unsafe"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
	"github.com/lanewise-go/lanewise/internal/sizes"
)

// total is the types in which running sums are formed.
type total interface {
	uint32 | uint64 | float64 | complex128
}

// ScanType returns the type in which a running sum is formed. That is the widest of its
// result's kind, but for integers that would wrap to the same result in 32 bits.
func ScanType(result, from kernel.Type) kernel.Type {
	if kernel.ClassOf(result) < kernel.Floating && kernel.ClassOf(from) < kernel.Floating && result.Size() <= 4 {
		return kernel.Uint32
	}
	return kernel.Wide(result)
}

func cumSum(c Call) error {
	t := ScanType(c.Dst.Type, c.A.Type)
	switch t {
	case kernel.Uint32:
		scanner[uint32]{c, t, asm.ScanInt32[asm.Level]}.run()
	case kernel.Float64:
		if both := asm.ScanFloat32[asm.Level]; both != nil && c.Dst.Type == kernel.Float32 && c.A.Type == kernel.Float32 {
			scanner[float64]{c, kernel.Float32, both}.run()
		} else {
			scanner[float64]{c, t, asm.ScanFloat64[asm.Level]}.run()
		}
	case kernel.Complex128:
		scanner[complex128]{c, t, asm.ScanComplex128[asm.Level]}.run()
	default:
		scanner[uint64]{c, t, asm.ScanInt64[asm.Level]}.run()
	}
	return nil
}

// scanner is a running sum in W. Operands of another type than the routine's are converted a tile at a time.
type scanner[W total] struct {
	Call
	stored  kernel.Type // what the routine loads and stores
	routine kernel.Func // or nil, for portable Go
}

// offsets is the sums of what comes before a block: the blocks of its section, and the earlier sections.
type offsets[W total] struct{ blocks, sections W }

// after returns the offsets of the next block, given where this one starts and its sum.
func (o offsets[W]) after(start int, sum W) offsets[W] {
	if (start+sizes.ScanBlock)%sizes.ScanSection == 0 {
		return offsets[W]{sections: o.sections + (o.blocks + sum)}
	}
	return offsets[W]{o.blocks + sum, o.sections}
}

func (s scanner[W]) run() {
	// Sharing takes a second pass, which two workers barely make up for.
	if workers := host.Workers(s.A.N, s.A.Type.Size()+s.Dst.Type.Size(), 0, s.Threads); workers > 2 {
		s.runShared(workers)
		return
	}
	w := borrow()
	defer w.giveBack()
	var before offsets[W]
	for start := 0; start < s.A.N; start += sizes.ScanBlock {
		before = before.after(start, s.block(w, start, before, true))
	}
}

// runShared first finds the sum of each block, and from those the offsets of all.
func (s scanner[W]) runShared(workers int) {
	before := make([]offsets[W], (s.A.N-1)/sizes.ScanBlock+1)
	eachBlock := func(work func(w *workspace, block int)) {
		const blocksEach = 8
		host.Share(len(before), blocksEach, workers, func(first, n int) {
			w := borrow()
			defer w.giveBack()
			for block := first; block < first+n; block++ {
				work(w, block)
			}
		})
	}
	eachBlock(func(w *workspace, i int) { before[i].blocks = s.block(w, i*sizes.ScanBlock, offsets[W]{}, false) })
	var next offsets[W]
	for i, sum := range before {
		before[i], next = next, next.after(i*sizes.ScanBlock, sum.blocks)
	}
	eachBlock(func(w *workspace, i int) { s.block(w, i*sizes.ScanBlock, before[i], true) })
}

// block returns the sum of the block at start, and stores its running sums if they are wanted.
func (s *scanner[W]) block(w *workspace, start int, before offsets[W], wanted bool) W {
	sums, tile := (*[3]W)(unsafe.Pointer(&w.sums)), unsafe.Pointer(&w.tile)
	*sums = [3]W{0, before.blocks, before.sections}
	reads, writes := alike(s.A.Type, s.stored), wanted && alike(s.Dst.Type, s.stored)
	step := sizes.ScanBlock
	if !reads || !writes {
		step = tileBytes / sizeOf[W]()
	}
	for end := min(start+sizes.ScanBlock, s.A.N); start < end; {
		n := min(step, end-start) &^ (sizes.ScanGroup - 1)
		from, to, padded := s.A.at(start), s.Dst.at(start), n
		if n == 0 { // the last group is filled up with zeros
			clear(tileOf[W](w)[:sizes.ScanGroup])
			n, padded, reads, writes = end-start, sizes.ScanGroup, false, false
		}
		if !reads {
			convert(s.stored, tile, s.A.Type, from, n)
			from = tile
		}
		if !writes {
			to = tile
		}
		if s.routine != nil {
			invoke(s.routine, padded, to, from, unsafe.Pointer(sums), 0, 0)
		} else {
			scanInGo(unsafe.Slice((*W)(to), padded), unsafe.Slice((*W)(from), padded), sums)
		}
		if wanted && !writes {
			convert(s.Dst.Type, s.Dst.at(start), s.stored, tile, n)
		}
		start += n
	}
	return sums[0]
}

// alike reports whether converting between two types changes no bits.
func alike(a, b kernel.Type) bool {
	return a == b || a.Size() == b.Size() && kernel.ClassOf(a) < kernel.Floating && kernel.ClassOf(b) < kernel.Floating
}

func convert(to kernel.Type, dst unsafe.Pointer, from kernel.Type, src unsafe.Pointer, n int) {
	invoke(generated.Convert[to][from].Funcs[asm.Level], n, dst, src, nil, 0, 0)
}

// scanInGo is the twin of the vector routines. It takes whole groups.
func scanInGo[W total](dst, a []W, sums *[3]W) {
	carry, blocks, sections := sums[0], sums[1], sums[2]
	for start := 0; start < len(a); start += sizes.ScanGroup {
		group := [sizes.ScanGroup]W(a[start:])
		for i := 0; i < len(group); i += 4 {
			four := (*[4]W)(group[i:])
			two := four[0] + four[1]
			four[1], four[2], four[3] = two, four[2]+two, (four[2]+four[3])+two
		}
		for i := range 4 {
			group[4+i] += group[3]
			group[12+i] += group[11]
		}
		for i := range 8 {
			group[8+i] += group[7]
		}
		for i, sum := range &group {
			dst[start+i] = ((sum + carry) + blocks) + sections
		}
		carry += group[len(group)-1]
	}
	sums[0] = carry
}
