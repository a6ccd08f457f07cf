package lane

// Compound operations are defined in package templates in terms of the rest. A
// target that has an instruction for one uses that instead.
const (
	Scale        Op = "scale"  // a float times 2 to the power of a whole float; see Value.Scale
	AddSat       Op = "addsat" // clamps to the range of the integer type
	SubSat       Op = "subsat"
	OnesCount    Op = "onescount"
	LeadingZeros Op = "leadingzeros" // the width, for 0
	Shortcut     Op = "shortcut"     // its third argument; see Value.Shortcut
)

// Scale returns v * 2^k, rounded once. It gives any value unless v is NaN or between
// 2^-8 and 4, and k is a whole number of up to 1.75 times the type's largest exponent.
func (v Value) Scale(k Value) Value { return v.same(Def{Op: Scale}, k) }

// ScaleNormal is Scale for a result that is known to be a normal number, and so Exact.
func (v Value) ScaleNormal(k Value) Value { return v.same(Def{Op: Scale, Exact: true}, k) }

// Shortcut returns full. It tells a vector target that quick has the same value in the
// lanes of the mask v, so that a register of such lanes can skip the work. A target looks
// for such registers only once a Rare in full has taken it out of its main loop.
func (v Value) Shortcut(quick, full Value) Value { return v.choose(Shortcut, quick, full) }

// AddSat returns the integer v+w, clamped to the type's range.
func (v Value) AddSat(w Value) Value { return v.same(Def{Op: AddSat, Signed: v.signed}, w) }

// SubSat returns the integer v-w, clamped to the type's range.
func (v Value) SubSat(w Value) Value { return v.same(Def{Op: SubSat, Signed: v.signed}, w) }

// OnesCount returns how many of v's bits are set.
func (v Value) OnesCount() Value { return v.same(Def{Op: OnesCount}) }

// LeadingZeros returns how many of v's bits are clear above the highest that is set.
func (v Value) LeadingZeros() Value { return v.same(Def{Op: LeadingZeros}) }
