package sorting

import (
	"math/bits"
	"slices"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
)

// mostRegisters is the size of the largest network.
const mostRegisters = 32

// network is a bitonic sort of the keys in some registers.
//
// Each step compares the keys whose positions differ in one bit. That takes only a minimum and
// a maximum if the bit tells registers apart, and not lanes. So a bit that is in the lanes first
// trades places with one that is not, and it stays where it is until the room is needed.
type network struct {
	writer
	rows []code.Reg
	// These say which bit of a key's position is each bit of its register's number, and of its lane's.
	rowBits, laneBits []int
	planned           []pairing
}

// pairing is work on each two rows whose numbers differ by just one bit, which is distance.
type pairing struct {
	distance int
	visit    func(i, j int)
}

// sortRegisters sorts as many keys at p0 as fill some registers.
func sortRegisters(w writer, registers int) {
	start := w.pointer(0)
	n := network{writer: w, rows: w.load(start, registers)}
	inRows, all := simd.Log2(registers), simd.Log2(registers*w.lanes)
	for bit := range all {
		if bit < inRows {
			n.rowBits = append(n.rowBits, bit)
		} else {
			n.laneBits = append(n.laneBits, bit)
		}
	}
	n.sortColumns(0, registers)

	// To merge two sorted runs, a step for their top bit is followed by one for each bit below.
	var steps []int
	for top := inRows; top < all; top++ {
		for bit := top; bit >= 0; bit-- {
			steps = append(steps, bit)
		}
	}
	for i, bit := range steps {
		n.bringToRows(bit, steps[i+1:])
		if i == 0 || steps[i-1] == 0 {
			n.reverseUpperRuns(bit)
		}
		n.eachPair(bit, n.order)
	}
	n.storeInOrder(start)
}

// order puts the lower key of each lane in row i, and the higher in row j.
func (n *network) order(i, j int) {
	a, b := n.input(0), n.input(1)
	// A target with no minimum for the type finds both with the one comparison a < b.
	both := n.Eval(n.lanes, []code.Reg{n.rows[i], n.rows[j]}, a.Min(b), b.Max(a))
	n.rows[i], n.rows[j] = both[0], both[1]
}

// sortColumns sorts each lane of some rows by Batcher's odd-even merges, which compare less than bitonic ones.
func (n *network) sortColumns(first, count int) {
	if count == 1 {
		return
	}
	n.sortColumns(first, count/2)
	n.sortColumns(first+count/2, count/2)
	var merge func(start, stride int)
	merge = func(start, stride int) {
		if 2*stride == count {
			n.order(start, start+stride)
			return
		}
		merge(start, 2*stride)
		merge(start+stride, 2*stride)
		for i := start + stride; i+stride < first+count; i += 2 * stride {
			n.order(i, i+stride)
		}
	}
	merge(first, 1)
}

// eachPair plans a visit to the pairs of rows that differ only in one bit of their keys' positions.
func (n *network) eachPair(bit int, visit func(i, j int)) {
	n.planned = append(n.planned, pairing{1 << slices.Index(n.rowBits, bit), visit})
}

// catchUp does what is planned. A few steps in a row keep to sets of rows that fill half
// of the registers. It takes each set through them all before the next, and so seldom spills.
func (n *network) catchUp() {
	mostBits := simd.Log2(len(n.Usable(code.Vector)) / 2)
	for len(n.planned) > 0 {
		count, within := 0, 0
		for ; count < len(n.planned) && bits.OnesCount(uint(within|n.planned[count].distance)) <= mostBits; count++ {
			within |= n.planned[count].distance
		}
		for set := range n.rows {
			for _, step := range n.planned[:count] {
				for i := range n.rows {
					if i&step.distance == 0 && i&^within == set {
						step.visit(i, i+step.distance)
					}
				}
			}
		}
		n.planned = n.planned[count:]
	}
}

// bringToRows moves a bit out of the lanes, in place of the one that the later steps need last.
func (n *network) bringToRows(bit int, later []int) {
	if slices.Contains(n.rowBits, bit) {
		return
	}
	// Of those that no step needs, the lowest belongs in the lanes at the end.
	wait := func(bit int) int {
		if i := slices.Index(later, bit); i >= 0 {
			return i
		}
		return len(later) + 64 - bit
	}
	n.trade(slices.MaxFunc(n.rowBits, func(a, b int) int { return wait(a) - wait(b) }), bit)
}

// trade moves one bit from the rows to the lanes, and another the other way.
func (n *network) trade(rowBit, laneBit int) {
	place := slices.Index(n.laneBits, laneBit)
	unit, reach := n.lane.Bytes()<<place, n.bytes
	if unit < simd.BlockBytes {
		reach = simd.BlockBytes
	}
	n.eachPair(rowBit, func(i, j int) {
		if unit < simd.BlockBytes {
			n.rows[i], n.rows[j] = n.Unzip(n.rows[i], n.rows[j], unit, n.bytes)
		} else {
			n.rows[i], n.rows[j] = n.UnzipBlocks(n.rows[i], n.rows[j], unit)
		}
	})
	// Unzipping closes up the lane bits within its reach, and puts the row's bit on top of them.
	n.rowBits[slices.Index(n.rowBits, rowBit)] = laneBit
	n.laneBits = slices.Insert(slices.Delete(n.laneBits, place, place+1), simd.Log2(reach/n.lane.Bytes())-1, rowBit)
}

// reverseUpperRuns turns round the second of each two runs that are about to be merged,
// by inverting the bits of its positions that are below top.
func (n *network) reverseUpperRuns(top int) {
	below := func(places []int) (mask int) {
		for place, bit := range places {
			if bit < top {
				mask |= 1 << place
			}
		}
		return mask
	}
	n.catchUp()
	before, rows, lanes := slices.Clone(n.rows), below(n.rowBits), below(n.laneBits)
	n.eachPair(top, func(_, j int) {
		n.rows[j] = n.Rearrange(before[j^rows], n.lane.Bytes(), func(i int) int { return i ^ lanes })
	})
}

// storeInOrder moves the lowest bits to the lanes, as memory has them, and stores the rows.
func (n *network) storeInOrder(start code.Reg) {
	inLanes := len(n.laneBits)
	for bit := range inLanes {
		if slices.Contains(n.rowBits, bit) {
			n.trade(bit, n.laneBits[slices.IndexFunc(n.laneBits, func(other int) bool { return other >= inLanes })])
		}
	}
	n.catchUp()
	laneOf := func(position int) (i int) {
		for place, bit := range n.laneBits {
			i |= position >> bit & 1 << place
		}
		return i
	}
	for i, row := range n.rows {
		position := 0
		for place, bit := range n.rowBits {
			position |= i >> place & 1 << bit
		}
		n.store(code.At(start).Plus(position*n.lane.Bytes()), n.Rearrange(row, n.lane.Bytes(), laneOf))
	}
}
