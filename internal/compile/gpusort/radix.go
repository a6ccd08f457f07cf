package gpusort

import (
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// A pass of a radix sort orders the elements by one digit of their keys, and keeps ties as they
// stand. Count, Offsets and Move do that. The elements move as they are, and keys are made anew.
const (
	DigitBits = 8
	Digits    = 1 << DigitBits // one for each thread
)

// Rule says what an element's digit is.
type Rule uint8

// The rules. The last two find the first k elements without sorting the rest, by way of the bar:
// the key of the last of them. That is found a digit at a time, from the top.
const (
	// ByDigit takes a digit of the key.
	ByDigit Rule = iota
	// NearBar does too, but counts only the keys whose higher digits are the bar's.
	NearBar
	// AboutBar gives 0, 1 or 2 for a key that is below, at or above the bar.
	AboutBar
)

// Pass is the kind of a pass. IndexBits is 0 unless an index moves with each element.
type Pass struct {
	KeyBits, IndexBits int
	Rule               Rule
}

// digitKernel is what Count and Move share. Their first buffers are the elements, the counts and
// the bar. After the span, their words are the number of groups, the kernel.Keys, and the digit's first bit.
type digitKernel struct {
	spanned
	Pass
	src, counts               gpucode.Array
	groups                    value
	flip, invert, bias, floor value
	shift, bar                value
}

func (p Pass) newKernel(name string, target gpucode.Target) digitKernel {
	d := digitKernel{spanned: newSpanned(name, target), Pass: p}
	d.src, d.counts, d.groups = d.Buffer(lane.IntOf(p.KeyBits)), d.Buffer(gpucode.U64), d.Word()
	for _, word := range []*value{&d.flip, &d.invert, &d.bias, &d.floor, &d.shift} {
		*word = d.Let(d.Word().Resize(p.KeyBits))
	}
	if bar := d.Buffer(gpucode.U64); p.Rule != ByDigit {
		d.bar = d.Let(bar.At(u32(0)).Resize(p.KeyBits))
	}
	return d
}

func (d *digitKernel) key(x value) value {
	x = d.Let(x)
	return d.Let(x.Xor(x.IsNegative().Select(d.flip, x.Bits(0))).Xor(d.invert).Add(d.bias).Max(d.floor))
}

func (d *digitKernel) digit(key value) value {
	if d.Rule == AboutBar {
		return key.Lt(d.bar).Select(u32(0), key.Eq(d.bar).Select(u32(1), u32(2)))
	}
	return key.Shr(d.shift).Resize(32).And(u32(Digits - 1))
}

// countIn returns the count of this thread's digit in some group's span. Each digit has a row of them.
func countIn(counts gpucode.Array, groups, group value) value {
	return counts.At(member.Resize(64).Mul(groups).Add(group.Resize(64)))
}

// FewGroups is the most groups whose counts each thread adds up for itself, which saves launching Offsets.
const FewGroups = 16

// addUp returns how often this thread's digit occurs before this group's span, and in all.
func addUp(k *gpucode.Kernel, counts, totals gpucode.Array, groups value) (before, total value) {
	before, total = k.Var(u64(0)), k.Var(u64(0))
	k.IfElse(groups.Le(u64(FewGroups)), func() {
		k.For(u32(0), groups.Resize(32), 1, func(other value) {
			k.Set(before, other.Eq(group).Select(total, before))
			k.Set(total, total.Add(countIn(counts, groups, other)))
		})
	}, func() { k.SetAll([]value{before, total}, []value{countIn(counts, groups, group), totals.At(member)}) })
	return before, total
}

// Count returns the kernel that counts the digits in each span.
func (p Pass) Count(name string, target gpucode.Target) *gpucode.Kernel {
	d := p.newKernel(name, target)
	seen := d.Shared(gpucode.U32, Digits)
	d.Set(seen.At(member), u32(0))
	d.Barrier()
	d.eachElement(func(i value) {
		key := d.key(d.src.At(i))
		count := func() { d.increment(seen.At(d.Let(d.digit(key)))) }
		if p.Rule == NearBar {
			d.If(key.Xor(d.bar).Shr(d.shift).Le(key.Bits(Digits-1)), count)
		} else {
			count()
		}
	})
	d.Barrier()
	d.Set(countIn(d.counts, d.groups, group), seen.At(member).Resize(64))
	return d.Kernel
}

// SetBar returns the kernel, for one group, that sets a digit of the bar. Its buffers are the counts
// under NearBar, their totals, and the bar, whose second word is how many of the keys that match it so far are
// wanted. Its words are the number of groups that counted, the digit's first bit, and k for the top digit or else 0.
func SetBar(target gpucode.Target) *gpucode.Kernel {
	k := gpucode.New("SetBar", target)
	counts, totals, state := k.Buffer(gpucode.U64), k.Buffer(gpucode.U64), k.Buffer(gpucode.U64)
	groups, shift, first := k.Word(), k.Word(), k.Word()
	bar, wanted := k.Var(u64(0)), k.Var(first)
	k.If(first.IsZero(), func() { k.SetAll([]value{bar, wanted}, []value{state.At(u32(0)), state.At(u32(1))}) })
	_, total := addUp(k, counts, totals, groups)
	before, _ := k.Scan(total)
	k.If(before.Lt(wanted).And(wanted.Le(before.Add(total))), func() {
		k.Set(state.At(u32(0)), bar.Or(member.Resize(64).Shl(shift)))
		k.Set(state.At(u32(1)), wanted.Sub(before))
	})
	return k
}
