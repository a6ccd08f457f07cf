package lane

import (
	"errors"
	"fmt"
	"slices"
)

// Check returns what is wrong with a program whose code could touch the wrong memory.
// The types of other nodes need no check, since the methods of Value refuse a mismatch.
func (p Program) Check() error {
	var errs []error
	for i, o := range p.Operands {
		if err := o.check(); err != nil {
			errs = append(errs, fmt.Errorf("operand %d: %w", i, err))
		}
	}
	for i, f := range p.Folds {
		if err := p.checkFold(f); err != nil {
			errs = append(errs, fmt.Errorf("fold %d: %w", i, err))
		}
	}
	Walk(p.Body(), func(n Node) bool {
		errs = append(errs, p.checkRead(n.Def()))
		return true
	})
	return errors.Join(append(errs, p.checkShape())...)
}

func (p Program) checkShape() error {
	switch {
	case p.Width < 0:
		return fmt.Errorf("rows have %d elements", p.Width)
	case slices.ContainsFunc(existing(p.Flags[:]), func(n Node) bool { return n.Type().Kind != Mask }):
		return errors.New("a flag is not a mask")
	case p.Shape == Map:
		return nil
	case p.Rows || slices.ContainsFunc(p.Operands, Operand.Written):
		return errors.New("only a map has rows or stores")
	case p.Shape == Reduce && len(p.Folds) == 1:
	case p.Shape == Search && len(p.Folds) == 0 && p.Flags[0].Exists() && !p.Flags[1].Exists():
	case p.Shape == Filter && len(p.Folds) == 0 && len(p.Operands) == 3:
	default:
		return fmt.Errorf("shape %d does not suit the program's operands, folds and flags", p.Shape)
	}
	return nil
}

func (o Operand) check() error {
	switch {
	case !slices.Contains([]int{8, 16, 32, 64}, o.Bits) || o.Parts < 1 || o.Bytes() > MaxRecord:
		return fmt.Errorf("%d parts of %d bits are not a layout", o.Parts, o.Bits)
	case o.Access > Counting || o.Access == Counting && o.Parts != 1:
		return fmt.Errorf("access %d does not suit its layout", o.Access)
	case o.Entries < 0 || o.Entries*o.Bytes() > MaxSmallTable:
		return fmt.Errorf("a table of %d entries is not small", o.Entries)
	case o.Written() && (len(o.Store) != o.Parts || o.Access != Dense && o.Access != Strided):
		return errors.New("its stores do not suit its parts or its access")
	case slices.ContainsFunc(existing(o.Store), func(n Node) bool { return !o.holds(n.Type()) }):
		return errors.New("a stored value has another width")
	}
	return nil
}

func (o Operand) holds(t Type) bool { return t.Bits == o.Bits && t.Kind != Mask }

func (p Program) checkFold(f Fold) error {
	parts := len(f.Step.Parts())
	switch {
	case parts == 0 || len(f.Identity.Parts()) != parts || len(f.Join.Parts()) != parts || !f.Finish[0].Exists():
		return errors.New("a part is missing")
	case f.Lanes < 0 || f.Lanes&(f.Lanes-1) != 0:
		return fmt.Errorf("%d lanes are not a power of two", f.Lanes)
	case p.Shape == Map && !p.has(f.Into, len(f.Finish.Parts())-1, f.Finish[0].Type(), PerRow):
		return fmt.Errorf("operand %d cannot hold its result", f.Into)
	}
	return nil
}

func (p Program) checkRead(d Def) error {
	ok := true
	switch d.Op {
	case Load:
		ok = p.has(d.Index, d.Part, d.Type, Dense, Strided, Counting)
	case RowLoad:
		ok = p.has(d.Index, d.Part, d.Type, PerRow)
	case Lookup:
		ok = p.has(d.Index, d.Part, d.Type, Table) && d.Args[0].Exists() && d.Args[0].Type().Kind == Int
	case Param:
		ok = d.Index >= 0 && d.Part >= 0 && d.Part < 2
	case Carry:
		ok = d.Index >= 0 && d.Index < len(p.Folds) && d.Part >= 0 && d.Part < len(p.Folds[d.Index].Step.Parts())
	}
	if !ok {
		return fmt.Errorf("there is no %v to %s in part %d of number %d", d.Type, d.Op, d.Part, d.Index)
	}
	return nil
}

// has reports whether an operand has a part of type t, and one of the given accesses.
func (p Program) has(operand, part int, t Type, accesses ...Access) bool {
	if operand < 0 || operand >= len(p.Operands) {
		return false
	}
	o := p.Operands[operand]
	return part >= 0 && part < o.Parts && o.holds(t) && slices.Contains(accesses, o.Access)
}

// ScalarWords returns how many 64-bit words of scalars the program reads.
func (p Program) ScalarWords() (words int) {
	roots := p.Body()
	for _, f := range p.Folds {
		roots = slices.Concat(roots, f.Identity.Parts(), f.Join.Parts(), f.Finish.Parts())
	}
	Walk(roots, func(n Node) bool {
		if d := n.Def(); d.Op == Param {
			words = max(words, d.Index+d.Part*d.Type.Bits/64+1)
		}
		return true
	})
	return words
}
