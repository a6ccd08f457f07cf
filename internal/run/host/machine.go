package host

import (
	"cmp"

	"github.com/lanewise-go/lanewise/asm"
)

// Cache sizes in bytes, or usual ones where the processor does not tell.
var (
	FirstCache   = cmp.Or(asm.CacheSize(1), 32<<10)
	privateCache = cmp.Or(asm.CacheSize(2), 1<<20)
	lastCache    = cmp.Or(asm.CacheSize(3), 32<<20)
)

// Streams reports whether work that touches some bytes for each of n elements
// outgrows the caches, so that its output is better stored past them.
func Streams(n, bytes int) bool { return int64(n)*int64(bytes) > int64(lastCache) }
