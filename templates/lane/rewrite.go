package lane

// Rule returns a replacement for a node, or the zero Value to leave it.
type Rule func(Node) Value

// FirstOf returns the rule that tries each of rules in turn.
func FirstOf(rules ...Rule) Rule {
	return func(n Node) Value {
		for _, rule := range rules {
			if v := rule(n); v.Exists() {
				return v
			}
		}
		return Value{}
	}
}

// Rewriter returns a function that applies the rule until nothing changes. It
// works from the result down, so a rule sees a node's arguments as they were built.
func (rule Rule) Rewriter() func(Node) Node {
	return memoize(func(n Node, rewrite func(Node) Node) Node {
		if v := rule(n); v.Exists() {
			return rewrite(v.Node)
		}
		return n.mapArgs(rewrite)
	})
}

// Substitute returns a function that replaces each leaf of an expression, once.
func Substitute(replace func(leaf Def) Node) func(Node) Node {
	return memoize(func(n Node, substitute func(Node) Node) Node {
		if len(n.Args()) == 0 {
			return replace(n.Def())
		}
		return n.mapArgs(substitute)
	})
}

func (n Node) mapArgs(f func(Node) Node) Node {
	d := n.Def()
	before := d.Args
	for i, arg := range d.Args {
		if arg.Exists() {
			d.Args[i] = f(arg)
		}
	}
	if d.Args == before {
		return n
	}
	return Make(d)
}

func memoize(visit func(n Node, recurse func(Node) Node) Node) func(Node) Node {
	done := map[Node]Node{{}: {}}
	var recurse func(Node) Node
	recurse = func(n Node) Node {
		result, ok := done[n]
		if !ok {
			result = visit(n, recurse)
			done[n] = result
		}
		return result
	}
	return recurse
}

// Walk calls visit once for each node under roots, parents first, and does not
// descend where it returns false.
func Walk(roots []Node, visit func(Node) bool) {
	seen := map[Node]bool{}
	var walk func([]Node)
	walk = func(nodes []Node) {
		for _, n := range nodes {
			if !seen[n] {
				seen[n] = true
				if visit(n) {
					walk(n.Args())
				}
			}
		}
	}
	walk(roots)
}
