package kernel

// Fill sets every element of dst to x. It is the portable Fill kernel.
func Fill[T comparable](dst []T, x T) {
	var zero T
	if x == zero {
		clear(dst)
		return
	}
	// A few elements are stored, and the rest copied from a start that stays in the cache.
	const stored, mostCopied = 16, 1024
	done := min(len(dst), stored)
	for i := range dst[:done] {
		dst[i] = x
	}
	for done < len(dst) {
		done += copy(dst[done:], dst[:min(done, mostCopied)])
	}
}
