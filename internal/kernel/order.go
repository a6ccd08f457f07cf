package kernel

// Keys turns the bits of a real type into unsigned integers of its width that sort in some order.
// The key of x is x, xor Flip if its top bit is set, xor Invert, plus Bias, and at least Floor.
type Keys struct{ Flip, Invert, Bias, Floor uint64 }

// SortKeys returns the keys of Sort. They rise with the values, -0 is below +0, and the NaNs
// are below all else. Each bit pattern has its own, so they can be turned back.
func SortKeys(t Type) Keys {
	top := uint64(1) << (8*t.Size() - 1)
	switch ClassOf(t) {
	case Signed:
		return Keys{Bias: top}
	case Floating:
		// The positive NaNs would be the highest, and wrap round.
		return Keys{Flip: top - 1, Bias: top + nans(t)/2}
	}
	return Keys{}
}

// RankKeys returns the keys of ArgSort, or with highestFirst those of TopK. In both, NaNs come first and tie.
func RankKeys(t Type, highestFirst bool) Keys {
	k := SortKeys(t)
	k.Floor = max(nans(t), 1) - 1
	if highestFirst {
		k.Invert, k.Bias = 1<<64-1, nans(t)-k.Bias
	}
	return k
}

// nans returns how many bit patterns of a real type are NaN.
func nans(t Type) uint64 {
	if ClassOf(t) != Floating {
		return 0
	}
	return 2 * (1<<(8*t.Size()-1) - 1 - typeFacts[t].highest)
}
