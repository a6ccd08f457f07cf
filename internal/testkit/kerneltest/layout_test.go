package kerneltest

import (
	"bytes"
	"fmt"
	"sync"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/guard"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
)

const (
	arenaSize   = 2 << 20
	canaryBytes = 256
	cacheLine   = 64
)

var canary = bytes.Repeat([]byte{0xA5}, arenaSize)

// layout says where the operands of one call lie.
type layout struct {
	flushWithEnd bool                    // each ends at a guard page
	offsets      [kernel.MaxOperands]int // or else starts this many bytes after one
	aliasing     aliasing
	stream       bool
}

var (
	afterGuard  = layout{}
	beforeGuard = layout{flushWithEnd: true}
)

func (l layout) String() string {
	place := fmt.Sprintf("byte offsets %v", l.offsets)
	if l.flushWithEnd {
		place = "ending at a guard page"
	}
	return fmt.Sprintf("%s, aliasing %v, stream %t", place, l.aliasing, l.stream)
}

// skewed gives each operand another offset, aligned only to one part of an element.
func skewed(k *kernel.Kernel, variant int) (l layout) {
	for i, t := range k.Types[:k.Op.Vectors] {
		l.offsets[i] = canaryBytes + (variant+i*(1+variant/cacheLine*2))*oracle.PartType(t).Size()%cacheLine
	}
	return l
}

// streaming aligns the first operand, and whatever shares its memory, as the stream flag requires.
func (l layout) streaming() layout {
	l.stream, l.flushWithEnd = true, false
	l.offsets[l.aliasing.owner(0)] = canaryBytes
	return l
}

// aliasing has, for each operand, the later operand whose memory it shares, or 0 for none.
type aliasing [kernel.MaxOperands]int

func (a aliasing) owner(operand int) int { return max(operand, a[operand]) }

// aliasings returns each way in which operands of k may be the very same memory.
func aliasings(k *kernel.Kernel) []aliasing {
	ways := []aliasing{{}}
	for i := k.Op.Vectors - 2; i >= 0; i-- {
		for _, way := range ways {
			for owner := i + 1; owner < k.Op.Vectors; owner++ {
				if way.canShare(k, i, owner) {
					extended := way
					extended[i] = owner
					ways = append(ways, extended)
				}
			}
		}
	}
	return ways[1:]
}

func (a aliasing) canShare(k *kernel.Kernel, operand, owner int) bool {
	for i := operand + 1; i < k.Op.Vectors; i++ {
		if a.owner(i) == owner && k.Op.Operands[i].Role == kernel.Out {
			return false // two outputs in one place have no defined result
		}
	}
	return a[owner] == 0 && k.Types[operand].Size() == k.Types[owner].Size()
}

// unify makes the inputs that share memory equal. The first one's value wins,
// since it may be a mask, which must stay a valid bool.
func (a aliasing) unify(k *kernel.Kernel, rows []oracle.Row) []oracle.Row {
	for r := range rows {
		for i := range k.Op.Vectors {
			for j := i + 1; j < k.Op.Vectors; j++ {
				if reads(k, i) && a.owner(i) == a.owner(j) {
					rows[r][j] = rows[r][i]
				}
			}
		}
	}
	return rows
}

func reads(k *kernel.Kernel, operand int) bool  { return k.Op.Operands[operand].Role&kernel.In != 0 }
func writes(k *kernel.Kernel, operand int) bool { return k.Op.Operands[operand].Role&kernel.Out != 0 }

// region is the memory of one operand, with the canaries that fit on each side.
type region struct {
	pointer             unsafe.Pointer
	before, data, after []byte
}

// place fills a region and its surroundings with canaries.
func (l layout) place(arena []byte, operand, size int) region {
	start := l.offsets[operand]
	if l.flushWithEnd {
		start = len(arena) - size
	}
	end := start + size
	low, high := max(start-canaryBytes, 0), min(end+canaryBytes, len(arena))
	copy(arena[low:high], canary)
	return region{unsafe.Add(unsafe.Pointer(&arena[0]), start), arena[low:start], arena[start:end], arena[end:high]}
}

func (r *region) canariesIntact() bool {
	return bytes.HasPrefix(canary, r.before) && bytes.HasPrefix(canary, r.after)
}

// workspace is the memory that one test at a time uses.
type workspace struct {
	arenas [kernel.MaxOperands][]byte
	batch  batch
	window window
}

// idle is no sync.Pool, which would drop workspaces and leak their mappings.
var idle struct {
	sync.Mutex
	workspaces []*workspace
}

func acquireWorkspace() *workspace {
	idle.Lock()
	defer idle.Unlock()
	if last := len(idle.workspaces) - 1; last >= 0 {
		w := idle.workspaces[last]
		idle.workspaces = idle.workspaces[:last]
		return w
	}
	w := new(workspace)
	for i := range w.arenas {
		w.arenas[i] = guard.Pages(arenaSize)
	}
	return w
}

func (w *workspace) release() {
	idle.Lock()
	defer idle.Unlock()
	idle.workspaces = append(idle.workspaces, w)
}
