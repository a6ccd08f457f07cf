// Package sizes holds the numbers on which sorts and running sums agree with the code that is
// compiled for them. It stands alone, so that the generator needs none of its own output.
package sizes

// These sizes are the documented order of a running sum's additions. The elements of a group
// are summed by halves. Then the groups of a block, the blocks of a section and the
// sections are each added one after another, and a result adds those three sums in that order.
const (
	ScanGroup   = 16
	ScanBlock   = 256 * ScanGroup
	ScanSection = 256 * ScanBlock
)

// LeastPartition is the fewest vector registers of keys that the routine for a partition takes.
const LeastPartition = 16
