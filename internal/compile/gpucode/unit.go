package gpucode

import "fmt"

// Unit returns all that a C compiler needs: the geometry, the text of a back end's
// prelude and of common.h, and some kernels.
func Unit(prelude, common, kernels string) string {
	return fmt.Sprintf("#define GROUP_SIZE %d\n#define WARP_SIZE %d\n%s%s%s", GroupSize, WarpSize, prelude, common, kernels)
}
