//go:build !unix

package guard

// Pages has no guards here, so only canaries catch a stray write. Go
// aligns so large an allocation to a page. The spare byte keeps a pointer to
// the end inside the allocation.
func Pages(size int) []byte { return make([]byte, size+1)[:size] }
