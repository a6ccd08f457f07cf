package planner

import (
	"errors"
	"fmt"
	"math"

	"github.com/lanewise-go/lanewise/internal/compile/graph"
	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/kernel"
)

// layout is how a formula's elements are arranged. Where two meet, the result has the later.
type layout uint8

const (
	constant layout = iota // one value that fits anything, and has no length
	single                 // the same, from the reduction of a flat formula
	flat
	inRows
)

// shape is the arrangement and number of a formula's elements. Unless it is in rows, it has one row.
type shape struct {
	layout      layout
	rows, width int
}

// maxCount keeps sums of positions from overflowing.
const maxCount = math.MaxInt / 2

func (s shape) count() int { return s.rows * s.width }

func (s shape) String() string {
	switch {
	case s.layout < flat:
		return "one value"
	case s.layout == flat && s.width == 1:
		return "1 element"
	case s.layout == flat:
		return fmt.Sprintf("%d elements", s.width)
	case s.rows == 1:
		return fmt.Sprintf("1 row of %d", s.width)
	}
	return fmt.Sprintf("%d rows of %d", s.rows, s.width)
}

func wrongShape(format string, args ...any) error {
	return fmt.Errorf("%w: %s", fault.ErrLength, fmt.Sprintf(format, args...))
}

func unsupported(format string, args ...any) error {
	return fmt.Errorf("%w: %s", errors.ErrUnsupported, fmt.Sprintf(format, args...))
}

// rowsOf returns the shape of some rows, unless that has too many elements to count.
func rowsOf(rows, width int) (shape, error) {
	if width > 0 && rows > maxCount/width {
		return shape{}, wrongShape("%d rows of %d are too many elements", rows, width)
	}
	return shape{inRows, rows, width}, nil
}

// join returns the shape of an elementwise operation on two formulas.
func join(a, b shape) (shape, error) {
	spread := func(m, n int) (int, bool) {
		if m == 1 {
			return n, true
		}
		return m, m == n || n == 1
	}
	rows, rowsFit := spread(a.rows, b.rows)
	width, widthsFit := spread(a.width, b.width)
	switch {
	case a.layout < flat || b.layout < flat:
		return shape{max(a.layout, b.layout), rows, width}, nil
	case a.layout == flat || b.layout == flat:
		if a.width == b.width {
			return shape{max(a.layout, b.layout), rows, width}, nil
		}
	case rowsFit && widthsFit:
		return rowsOf(rows, width)
	}
	return shape{}, wrongShape("%v and %v do not fit", a, b)
}

// findShapes gives each term its facts, or returns the first thing that is wrong with one.
func (p *planner) findShapes() error {
	for _, t := range p.form.Terms {
		f := p.of(t)
		f.kernel = t.Op.Kernel(t.Types)
		if err := checkTypes(t, f.kernel); err != nil {
			return err
		}
		var err error
		if f.shape, err = p.shapeOf(t); err != nil {
			return fmt.Errorf("%s: %w", t.Op.Name, err)
		}
		f.faults = t.Op.Kind == graph.KindTake || f.kernel != nil && f.kernel.Divides
		if f.kernel != nil {
			f.cost = int(f.kernel.Cost)
		}
		for _, arg := range t.Args[:t.Op.Inputs] {
			f.cost, f.faults = min(f.cost+p.of(arg).cost, mostCost), f.faults || p.of(arg).faults
			p.of(arg).uses++
		}
		if t.Op.Kind == graph.KindSource {
			f.memory = &memory{storage: InSource, source: t.Slot, elements: t.Result, count: f.count()}
		}
	}
	for _, root := range p.form.Roots {
		p.of(root).uses++
	}
	return nil
}

func checkTypes(t *graph.Term, k *kernel.Kernel) error {
	switch kind := t.Op.Kind; {
	case kind == graph.KindBitcast && t.Result.Size() != t.Operand.Size():
		return unsupported("Bitcast needs types of one size, but %v has %d bytes and %v has %d", t.Operand, t.Operand.Size(), t.Result, t.Result.Size())
	case k != nil:
	case kind == graph.KindRowSum:
		return unsupported("RowSum adds in the elements' own type, which %v is too narrow for; Cast to a wider one first", t.Operand)
	case kind == graph.KindMap || kind == graph.KindRowExtreme:
		return unsupported("%s is not defined on %v", t.Op.Name, t.Operand)
	}
	return nil
}

func (p *planner) shapeOf(t *graph.Term) (s shape, err error) {
	if t.Op.Inputs > 0 {
		s = p.of(t.Args[0]).shape
	}
	switch t.Op.Kind {
	case graph.KindSource:
		return shape{flat, 1, p.sizes[t.Slot]}, nil
	case graph.KindScalar:
		return shape{constant, 1, 1}, nil
	case graph.KindIndex:
		n, _ := p.numbers(t)
		if n < 0 || n > maxCount {
			return s, wrongShape("there cannot be %d elements", n)
		}
		return shape{flat, 1, n}, checkPositions(t.Result, n)
	case graph.KindTake:
		if !p.isFlatMemory(t.Args[0]) {
			return s, unsupported("the table must be flat memory: From, Of or Var")
		}
		return p.of(t.Args[1]).shape, nil
	case graph.KindRows, graph.KindColumns, graph.KindRepeat, graph.KindBits:
		first, second := p.numbers(t)
		return viewShape(t.Op.Kind, s, first, second)
	case graph.KindRowSum, graph.KindRowExtreme, graph.KindRowLocate:
		return reducedShape(t, s)
	}
	for _, arg := range t.Args[1:t.Op.Inputs] {
		if s, err = join(s, p.of(arg).shape); err != nil {
			return s, err
		}
	}
	return s, nil
}

func (p *planner) isFlatMemory(t *graph.Term) bool {
	for t.Op.Kind == graph.KindColumns && p.of(t).layout == flat {
		t = t.Args[0]
	}
	return t.Op.Kind == graph.KindSource
}

// checkPositions returns an error if an integer type cannot number n elements.
func checkPositions(t kernel.Type, n int) error {
	_, highest := kernel.Range(t)
	if kernel.ClassOf(t) < kernel.Floating && n > 0 && uint64(n-1) > highest.Lo {
		return wrongShape("%v is too narrow to number %d elements", t, n)
	}
	return nil
}

func viewShape(kind graph.Kind, of shape, first, second int) (shape, error) {
	switch kind {
	case graph.KindRows:
		return recut(of, first)
	case graph.KindColumns:
		if first < 0 || first >= second || second > of.width {
			return of, wrongShape("columns %d to %d are not a part of %v", first, second, of)
		}
		return shape{of.layout, of.rows, second - first}, nil
	case graph.KindRepeat:
		if first < 1 || of.rows > maxCount/first {
			return of, wrongShape("%v cannot be repeated %d times", of, first)
		}
		return rowsOf(of.rows*first, of.width)
	}
	offset, n := first, second
	if offset < 0 || n < 0 || of.count() > maxCount/8 || offset > 8*of.count()-n {
		return of, wrongShape("%d bits from bit %d are not a part of %d bytes", n, offset, of.count())
	}
	return shape{flat, 1, n}, nil
}

func recut(of shape, width int) (shape, error) {
	switch {
	case width < 1:
		return of, wrongShape("a row cannot have %d elements", width)
	case of.layout == constant:
		return rowsOf(1, width)
	case of.count()%width != 0:
		return of, wrongShape("%v cannot be cut into rows of %d", of, width)
	case of.width%width != 0 && width%of.width != 0:
		return of, wrongShape("%v cannot be cut into rows of %d, since neither width divides the other", of, width)
	}
	return shape{inRows, of.count() / width, width}, nil
}

var errNoLength = wrongShape("the formula has no vector to give it one")

func reducedShape(t *graph.Term, of shape) (shape, error) {
	switch {
	case of.layout == constant:
		return of, errNoLength
	case of.width == 0 && t.Op.Kind != graph.KindRowSum:
		return of, wrongShape("there are no elements")
	case t.Op.Kind == graph.KindRowLocate:
		if err := checkPositions(t.Result, of.width); err != nil {
			return of, err
		}
	}
	if of.layout == inRows {
		return shape{inRows, of.rows, 1}, nil
	}
	return shape{single, 1, 1}, nil
}
