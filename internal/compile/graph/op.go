package graph

import (
	"sync"

	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/templates"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Kind is a family of operations that the planner treats alike.
type Kind uint8

// The kinds. Those from KindRows on make a formula depend on its sizes.
const (
	KindMap    Kind = iota // an elementwise kernel
	KindSource             // memory
	KindScalar             // one value for every element
	KindBitcast
	KindTotal // a reduction or search of the catalogue

	KindRows
	KindColumns
	KindRepeat
	KindBits
	KindIndex
	KindTake
	KindRowSum
	KindRowExtreme
	KindRowLocate
)

// Op is an operation. Each is a variable of its own with no initialising code, so that
// a program links only the kernels of those that it uses.
type Op struct {
	Name   string
	Kind   Kind
	Inputs int // how many formulas it takes
	// Words is set if a node's Words are scalars or sizes.
	Words bool
	// Changes is set if a node can be given another value after it is made.
	Changes bool

	// Row is the operation's position in templates.Operations.
	Row int
	// Kernels is indexed by the operand's type, and Pairs by the result's and then that.
	Kernels *[kernel.NumTypes]kernel.Kernel
	Pairs   *[kernel.NumTypes][kernel.NumTypes]kernel.Kernel
	choose  func(kernel.Type) *kernel.Kernel

	// Scalar is the same operation for a second argument that is a scalar.
	Scalar *Op
	// These are the parts of an operation on rows: the reduction of a whole row, the
	// step that joins two elements, and the conversion of a position to the result.
	Whole, Join, Convert *Op
}

// The operations that have no kernels of their own.
var (
	From    = Op{Name: "From", Kind: KindSource}
	Of      = Op{Name: "Of", Kind: KindSource}
	Var     = Op{Name: "Var", Kind: KindSource, Changes: true}
	Param   = Op{Name: "Param", Kind: KindScalar, Words: true, Changes: true}
	Bitcast = Op{Name: "Bitcast", Kind: KindBitcast, Inputs: 1}

	Rows    = Op{Name: "Rows", Kind: KindRows, Inputs: 1, Words: true}
	Columns = Op{Name: "Columns", Kind: KindColumns, Inputs: 1, Words: true}
	Repeat  = Op{Name: "Repeat", Kind: KindRepeat, Inputs: 1, Words: true}
	Bits    = Op{Name: "Bits", Kind: KindBits, Inputs: 1, Words: true}
	Index   = Op{Name: "Index", Kind: KindIndex, Words: true, Convert: &Convert}
	Take    = Op{Name: "Take", Kind: KindTake, Inputs: 2}

	RowSum = Op{Name: "RowSum", Kind: KindRowSum, Inputs: 1, choose: rowSumKernel, Join: &Add}
	RowMin = Op{Name: "RowMin", Kind: KindRowExtreme, Inputs: 1, Kernels: &generated.MinOf, Whole: &MinOf, Join: &Min}
	RowMax = Op{Name: "RowMax", Kind: KindRowExtreme, Inputs: 1, Kernels: &generated.MaxOf, Whole: &MaxOf, Join: &Max}

	// The second argument of these is the RowMin or RowMax of the first.
	RowArgMin = Op{Name: "RowArgMin", Kind: KindRowLocate, Inputs: 2, Kernels: &generated.Find, Convert: &Convert}
	RowArgMax = Op{Name: "RowArgMax", Kind: KindRowLocate, Inputs: 2, Kernels: &generated.Find, Convert: &Convert}
)

// Kernel returns the operation's kernel for some types, or nil if it has none.
func (op *Op) Kernel(t Types) *kernel.Kernel {
	var k *kernel.Kernel
	switch {
	case op.Kernels != nil:
		k = &op.Kernels[t.Operand]
	case op.Pairs != nil:
		k = &op.Pairs[t.Result][t.Operand]
	case op.choose != nil:
		k = op.choose(t.Operand)
	}
	if k == nil || k.Op == nil {
		return nil
	}
	return k
}

var operations = sync.OnceValue(templates.Operations)

// Meaning returns what one of the operation's kernels computes from some values.
func (op *Op) Meaning(k *kernel.Kernel, in []templates.Value) lane.Program {
	switch {
	case op.Kind == KindRowSum:
		return templates.RowSum(in[0])
	case op.Whole != nil:
		return op.Whole.Meaning(k, in)
	}
	template := templates.Kernel{Operation: operations()[op.Row]}
	for _, operand := range k.Op.TypeOperands {
		template.TypeArgs = append(template.TypeArgs, Template(k.TypeOf(operand)))
	}
	return template.Apply(in)
}

// Template returns a type's row in the type table.
func Template(t kernel.Type) *templates.Type { return templates.Element.Types[t] }
