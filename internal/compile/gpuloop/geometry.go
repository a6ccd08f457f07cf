package gpuloop

import (
	"math/bits"

	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// OrderedSpan is the length of the blocks in the documented order of sums.
const OrderedSpan = 4096

// Class is what a loop's code assumes of its launches. The zero Class is for one row.
type Class struct {
	Rows, Layered bool
	// Narrow is 0 if rows may have any width. Otherwise they have at least this many
	// elements, and fewer than the next class has.
	Narrow int
}

// ClassOf returns the class of a launch.
func ClassOf(layers, rows, width int) Class {
	class := Class{Rows: layers > 1 || rows > 1, Layered: layers > 1}
	if !class.Rows || width >= OrderedSpan {
		return class
	}
	// Up to the most lanes that a sum has, each power of two needs code of its own.
	power := bits.Len(uint(width)) - 1
	if power > 6 {
		power &^= 1
	}
	class.Narrow = 1 << power
	return class
}

// Traits is what a caller must know to launch a pass.
type Traits struct {
	Team     int // threads that share a piece
	Tile     int // elements that a thread has in flight
	Across   int // neighbouring elements that one access moves
	Scalars  int // words of them
	HasFolds bool
	Ordered  bool // some folds keep the documented order
	HasFlags bool
	Doubled  bool // the width counts parts, not elements
	Needs    gpucode.Features
	Better   gpucode.Target
}

// Cut says how a launch divides its rows.
type Cut struct {
	Span int // elements in a piece
	// Share is the log2 of how many neighbouring pieces one group folds into one result.
	Share int
	// Parts is how many groups a row takes, or 1 if a group has whole rows. Each leaves
	// a result for each fold, so with more than one the kernel of Combine must follow.
	Parts  int
	Groups int
}

// Cut returns how to divide some rows.
func (t *Traits) Cut(rows, width int, target gpucode.Target) Cut {
	teams, tile := gpucode.GroupSize/t.Team, t.Team*t.Tile
	c := Cut{Span: tile}
	switch {
	case t.Ordered:
		c.Span = OrderedSpan
		c.Share = bits.Len(uint(min(Pieces(width, c.Span), teams) - 1))
	case teams > 1:
		c.Span = width
	case t.HasFolds:
		const shortest, longest = 1 << 14, 1 << 16 // the longest is what lane.Fold allows
		c.Span = Pieces(min(max(rows*width/enoughGroups(target), shortest), longest), tile) * tile
	}
	c.Parts = Pieces(width, c.Span<<c.Share)
	c.Groups = Pieces(rows*c.Parts, teams>>c.Share)
	return c
}

// enoughGroups keeps a device busy to the end of a launch: it is a few times as many as
// the largest runs at once.
func enoughGroups(target gpucode.Target) int {
	if target == gpucode.CPU {
		return 128
	}
	return 2048
}

// Pieces returns how many pieces of a size cover n, which is above 0.
func Pieces(n, size int) int { return (n-1)/size + 1 }

// chooseTile sets the size of teams and tiles.
func (b *builder) chooseTile() {
	const (
		// A long body waits for arithmetic, so more copies of it would only slow compiling.
		mostSteps = 200
		// This much of a thread's 255 registers may wait for loads.
		mostLoadedBytes = 192
	)
	lanes, steps, loaded := lanesOf(b.folds), b.countSteps(), b.loadedBytes()
	b.across, b.depth = b.widestAcross(), 2
	if b.class.Narrow > 0 {
		lanes = min(lanes, b.class.Narrow)
	}
	if lanes > 0 { // fewer threads share a piece, so each must have more in flight
		b.across, b.depth = min(b.across, lanes, mostLanesEach(b.folds)), 8
	}
	team := func() int {
		switch {
		case lanes > 0:
			return lanes / b.across
		case b.class.Narrow > 0:
			return min(max(b.class.Narrow/(b.across*b.depth), 1), gpucode.WarpSize)
		}
		return gpucode.GroupSize
	}
	tooLarge := func() bool {
		each, shortestRow := b.across*b.depth, b.class.Narrow
		if shortestRow == 0 {
			shortestRow = OrderedSpan
		}
		return each*steps > mostSteps || each*loaded > mostLoadedBytes || b.class.Rows && each*team() > shortestRow
	}
	for b.depth > 1 && tooLarge() {
		b.depth /= 2
	}
	for b.across > 1 && tooLarge() {
		b.across /= 2
	}
	b.traits.Team, b.traits.Tile, b.traits.Across = team(), b.across*b.depth, b.across
	// These gain more from registers than from many threads.
	const manySteps, manyBytes = 40, 48
	b.Roomy = lanes > 0 || steps > manySteps || loaded > manyBytes
	const loopSteps = 30
	b.steps = loopSteps*(1+len(b.folds)) + (b.traits.Tile+1)*steps
	b.traits.HasFolds, b.traits.Ordered, b.traits.Doubled = len(b.folds) > 0, lanes > 0, b.program.Doubled
}

// widestAcross returns how many elements make the widest access for some dense operand.
func (b *builder) widestAcross() int {
	widest := 0
	for _, o := range b.operands {
		if o.Access == lane.Dense {
			widest = max(widest, AccessFor(o.Bytes()))
		}
	}
	if widest == 0 {
		return 1
	}
	return gpucode.AccessBytes / widest
}

// AccessFor returns the widest access that divides some bytes.
func AccessFor(bytes int) int { return min(bytes&-bytes, gpucode.AccessBytes) }

// loadedBytes returns the register space that one element's inputs take.
func (b *builder) loadedBytes() (bytes int) {
	for i, loaded := range b.loadedParts() {
		if o := b.operands[i]; loaded != nil && o.Access == lane.Dense {
			bytes += o.Bytes()
		} else {
			bytes += len(loaded) * max(o.Bits/8, 4)
		}
	}
	return bytes
}

// piece is the elements of a row that a thread's team takes.
type piece struct {
	rank       value // of the thread in its team
	row, part  value
	start, end value // equal, if the team has nothing to do
}

func (b *builder) findPiece() {
	teams := gpucode.GroupSize / b.traits.Team
	group := gpucode.Group.Resize(64)
	team := group.Mul(gpucode.Uint64(teams)).Add(gpucode.Member.Div(gpucode.Uint32(b.traits.Team)).Resize(64))
	if b.rank = gpucode.Member; teams > 1 {
		b.rank = b.Let(gpucode.Member.And(gpucode.Uint32(b.traits.Team - 1)))
	} else {
		team = group
	}

	var number value // of the piece in its row
	switch {
	case !b.class.Rows:
		b.part, number = group, team
	case b.class.Narrow > 0:
		b.row, b.part, number = team, gpucode.Uint64(0), gpucode.Uint64(0)
	default:
		// A launch has fewer than 2^31 groups, and a narrow division is far quicker.
		b.row = b.Let(gpucode.Group.Div(b.parts.Resize(32)).Resize(64))
		b.part = b.Let(group.Sub(b.row.Mul(b.parts)))
		if number = b.part; teams > 1 {
			within := team.And(gpucode.Uint64(1).Shl(b.share).Sub(gpucode.Uint64(1)))
			b.row = b.parts.Eq(gpucode.Uint64(1)).Select(team.Shr(b.share), b.row)
			number = b.part.Shl(b.share).Add(within)
		}
	}
	b.start = b.Let(number.Mul(b.span))
	end := b.start.Add(b.span).Min(b.width)
	if teams > 1 { // the last group may have teams to spare, which must still reach its barriers
		end = end.Max(b.start)
		if b.class.Rows {
			row := b.Let(b.row)
			b.row, end = b.Let(row.Min(b.rows.Sub(gpucode.Uint64(1)))), row.Lt(b.rows).Select(end, b.start)
		}
	}
	b.end = b.Let(end)
}
