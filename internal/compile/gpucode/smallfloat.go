package gpucode

import (
	"github.com/lanewise-go/lanewise/templates"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// The conversions of the target Float8. The first two are named as PTX names their formats.
const (
	opToFiniteE4M3 lane.Op = "e4m3" // rounds a float32, and clamps it to the finite range
	opToFiniteE5M2 lane.Op = "e5m2"
	opE4M3ToHalf   lane.Op = "e4m3tohalf"
)

// convertSmall uses the target's instruction for a small float, or notes that a later
// target has one.
func (k *Kernel) convertSmall(n lane.Node) lane.Value {
	first := Float8
	switch n.Op() {
	case lane.ToBrain:
		first = BFloat16
	case lane.ToE4M3, lane.ToE5M2, lane.FromE4M3:
	default:
		return lane.Value{}
	}
	if k.target < first {
		if k.Better == 0 || first < k.Better {
			k.Better = first
		}
		return templates.Compound(n)
	}
	switch x, _, _ := n.Operands(); n.Op() {
	case lane.ToE4M3:
		return x.Apply(opToFiniteE4M3, U8)
	case lane.ToE5M2:
		// Infinity has the code after the largest number's, and takes what is halfway to 2^16 or more.
		code := x.Apply(opToFiniteE5M2, U8)
		return x.Abs().Ge(x.Const(61440)).Select(code.Add(code.Bits(1)), code)
	case lane.FromE4M3:
		return x.Apply(opE4M3ToHalf, U16).Apply(lane.FromHalf, lane.F32)
	}
	return lane.Value{}
}
