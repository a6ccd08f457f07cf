package lane

// Simplify removes the detours that appear when kernels are chained. One kernel turns
// a comparison into a byte of 0 or 1, say, and the next compares that byte with 0.
func (p Program) Simplify() Program {
	return p.Transform(memoize(func(n Node, simplified func(Node) Node) Node {
		n = n.mapArgs(simplified)
		if v := simplify(n); v.Exists() {
			return v.Node
		}
		return n
	}))
}

// simplify returns a cheaper equal of a node whose arguments are already simple, if there is one.
func simplify(n Node) Value {
	a, b, c := n.Operands()
	switch d := n.Def(); {
	case d.Op == Bitcast:
		return a.As(d.Type)
	case d.Op == Min && a.isChosenBool() && b.Node == b.Bits(1).Node:
		return a
	case d.Op == Saturate && a.Op() == Round && a.Def().Rounding == TowardZero:
		return a.Args()[0].Value().Saturate(d.Type.Bits, d.Signed)
	case d.Op == Select:
		return selectDirectly(a, b, c)
	case d.Op == Resize && d.Type.Kind == Mask:
		return a.Resize(d.Type.Bits)
	case d.Op == Resize && d.Type.Kind == Int:
		return resizeDirectly(a, d.Type.Bits)
	case (d.Op == Eq || d.Op == Ne) && a.Type().Kind == Int && b.Node == b.Bits(0).Node:
		if mask, ok := a.maskOfBool(); ok && d.Op == Ne {
			return mask
		} else if ok {
			return mask.source().Not().Resize(d.Type.Bits)
		}
	case d.Op == Not && d.Type.Kind == Mask:
		return a.source().Not().Resize(d.Type.Bits)
	case d.Op == And || d.Op == Or || d.Op == Xor || d.Op == AndNot:
		return logicOnMasks(d, a, b)
	}
	return Value{}
}

// source returns a mask in the width at which it was computed.
func (v Value) source() Value {
	if v.Op() == Resize {
		return v.Args()[0].Value()
	}
	return v
}

// isChosenBool reports whether v is a 0 or 1 that was made from a mask.
func (v Value) isChosenBool() bool {
	_, ok := v.maskOfBool()
	return ok && v.Op() == Select
}

// maskOfBool returns m, if v is 1 where the mask m is set and 0 elsewhere.
func (v Value) maskOfBool() (Value, bool) {
	if x, limit, _ := v.Operands(); v.Op() == Min && v.Type().Kind == Int && !x.IsSigned() && limit.Node == limit.Bits(1).Node {
		return x.Ne(x.Bits(0)), true // this is how a kernel reads a bool from memory
	}
	mask, set, unset := v.Operands()
	if v.Op() != Select || v.Type().Kind != Int {
		return Value{}, false
	}
	switch one, zero := v.Bits(1).Node, v.Bits(0).Node; [2]Node{set.Node, unset.Node} {
	case [2]Node{one, zero}:
		return mask, true
	case [2]Node{zero, one}:
		return mask.source().Not().Resize(v.Type().Bits), true
	}
	return Value{}, false
}

func selectDirectly(mask, set, unset Value) Value {
	if mask = mask.source(); mask.Op() == Not {
		return selectDirectly(mask.Args()[0].Value(), unset, set)
	}
	return mask.Select(set, unset)
}

// resizeDirectly skips a width that an integer only passes through.
func resizeDirectly(v Value, bits int) Value {
	if mask, ok := v.maskOfBool(); ok && mask.source().Type().Bits > v.Type().Bits {
		wide := Bits(IntOf(bits), 0)
		return selectDirectly(mask, wide.Bits(1), wide)
	}
	if v.Op() != Resize {
		return Value{}
	}
	inner, _, _ := v.Operands()
	widened := inner.Type().Bits < v.Type().Bits
	// A sign that the first widening copied must be copied by the second too.
	if bits < v.Type().Bits || widened && (v.IsSigned() || !inner.IsSigned()) {
		return inner.Resize(bits)
	}
	return Value{}
}

// logicOnMasks combines comparisons at the width of the wider, since widening a mask is cheaper than narrowing it.
func logicOnMasks(d Def, a, b Value) Value {
	if d.Type.Kind == Mask {
		a, b = a.source(), b.source()
		bits := max(a.Type().Bits, b.Type().Bits)
		return a.Resize(bits).bitwise(d.Op, b).Resize(d.Type.Bits)
	}
	first, isBool := a.maskOfBool()
	second, alsoBool := b.maskOfBool()
	if d.Op == Xor && a.isChosenBool() && b.Node == b.Bits(1).Node {
		return selectDirectly(first, a.Bits(0), b)
	}
	if !isBool || !alsoBool || !a.isChosenBool() && !b.isChosenBool() {
		return Value{}
	}
	d.Type.Kind = Mask
	return selectDirectly(logicOnMasks(d, first, second), a.Bits(1), a.Bits(0))
}
