package lane

import "slices"

// Shape is the kind of loop round a program.
type Shape uint8

// The shapes.
const (
	Map    Shape = iota // does each Store and Fold, and reports whether each flag was ever set
	Reduce              // has one Fold, and returns its result
	Search              // finds the first element for which the first flag is set
	Filter              // packs the elements that a mask keeps
)

// The operands of a Filter.
const (
	FilterOutput = iota
	FilterFlags
	FilterInput
)

// The flags of a Map. A Search has only the first, which marks a match.
const (
	ZeroDivisor = iota
	BadIndex
)

// Program is the body of a loop: of one kernel, or of a whole formula. For each
// element, every load comes before any store.
type Program struct {
	Shape    Shape
	Operands []Operand
	Folds    []Fold
	Flags    [2]Node

	// Rows is set if the loop runs once for each of several rows.
	Rows bool
	// Width is the number of elements in a row, or 0 if that is known only at run time.
	Width int
	// Doubled is set if the layouts are those of half an element; see Flatten.
	Doubled bool
}

// Pair holds the parts of one element. A real element has only the first.
type Pair [2]Node

// Parts returns the nodes that exist.
func (p Pair) Parts() []Node { return existing(p[:]) }

// Map returns the pair with f applied to both parts.
func (p Pair) Map(f func(Node) Node) Pair { return Pair{f(p[0]), f(p[1])} }

// Fold reduces the elements of a row to one value. It keeps several partial results,
// which Carry nodes read. A row that is folded has from 1 to 2^16 elements.
type Fold struct {
	// Identity is what each partial result starts as.
	Identity Pair
	// Step adds an element to the Carry whose Index is this fold's place in Folds.
	Step Pair
	// Join combines Carry 0 and Carry 1.
	Join Pair
	// Finish turns Carry 0 into the result.
	Finish Pair
	// Combine is Join for two finished results.
	Combine Pair

	// Lanes is the number of partial results if the order matters, and else 0.
	Lanes int
	// Into is, in a Map, the PerRow operand that gets each row's result.
	Into int
}

// AddFold appends the fold of a Reduce program, to be stored in a PerRow operand.
func (p *Program) AddFold(f Fold, into int) {
	renumber := Substitute(func(leaf Def) Node {
		if leaf.Op == Carry {
			leaf.Index = len(p.Folds)
		}
		return Make(leaf)
	})
	f.Step, f.Into = f.Step.Map(renumber), into
	p.Folds = append(p.Folds, f)
}

// Body returns the nodes that are computed for each element: what is stored, then
// the steps of the folds, then the flags.
func (p Program) Body() []Node {
	var body []Node
	for _, o := range p.Operands {
		body = append(body, o.Store...)
	}
	for _, f := range p.Folds {
		body = append(body, f.Step[:]...)
	}
	return existing(append(body, p.Flags[:]...))
}

// Equal reports whether two programs are the same, and so can share their code.
func (p Program) Equal(q Program) bool {
	return p.Shape == q.Shape && p.Flags == q.Flags && p.Rows == q.Rows && p.Width == q.Width && p.Doubled == q.Doubled &&
		slices.Equal(p.Folds, q.Folds) && slices.EqualFunc(p.Operands, q.Operands, Operand.equal)
}

func existing(nodes []Node) []Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n Node) bool { return !n.Exists() })
}

// Rewrite returns p with rule applied throughout.
func (p Program) Rewrite(rule Rule) Program { return p.Transform(rule.Rewriter()) }

// Transform returns p with each of its results replaced by what rewrite makes of it.
func (p Program) Transform(rewrite func(Node) Node) Program {
	p.Operands, p.Folds = slices.Clone(p.Operands), slices.Clone(p.Folds)
	for i, o := range p.Operands {
		p.Operands[i].Store = slices.Clone(o.Store)
		for part, n := range o.Store {
			p.Operands[i].Store[part] = rewrite(n)
		}
	}
	for i := range p.Folds {
		f := &p.Folds[i]
		for _, pair := range []*Pair{&f.Identity, &f.Step, &f.Join, &f.Finish, &f.Combine} {
			*pair = pair.Map(rewrite)
		}
	}
	p.Flags = Pair(p.Flags).Map(rewrite)
	return p
}

// Usual returns p without its rare paths, and the mask of lanes that need one, if any can.
func (p Program) Usual() (usual Program, rare Node) {
	skip := Rule(func(n Node) Value {
		if n.Op() == Rare {
			return n.Args()[2].Value()
		}
		return Value{}
	})
	Order(p.Body(), func(Node) bool { return false }).Usual(func(step Step) {
		if step.Action != If {
			return
		}
		if rare.Exists() {
			rare = step.Node.Value().Or(rare.Value()).Node
		} else {
			rare = step.Node
		}
	})
	withoutRare := skip.Rewriter()
	return p.Transform(withoutRare), withoutRare(rare)
}

// Flatten turns a map that treats both parts of its elements alike, such as
// complex addition, into one over twice as many single parts.
func (p Program) Flatten() Program {
	if p.Shape != Map || p.Rows || p.Width > 0 || len(p.Folds) > 0 || p.Flags != [2]Node{} {
		return p
	}
	alike := true
	imaginary := Substitute(func(leaf Def) Node {
		if leaf.Op == Load {
			alike = alike && leaf.Part == 0
			leaf.Part++
		}
		return Make(leaf)
	})
	flat := Program{Doubled: true}
	for _, o := range p.Operands {
		if o.Parts != 2 || o.Access != Dense {
			return p
		}
		if o.Parts = 1; o.Written() {
			if imaginary(o.Store[0]) != o.Store[1] || !alike {
				return p
			}
			o.Store = o.Store[:1]
		}
		flat.Operands = append(flat.Operands, o)
	}
	return flat
}
