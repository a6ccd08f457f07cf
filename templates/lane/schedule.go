package lane

import "slices"

// Action is what a Step does.
type Action uint8

// A Rare node becomes Copy of its usual value, then If, the steps of its slow
// value, Assign and End.
const (
	Given   Action = iota // Node is already at hand
	Compute               // evaluates Node on Args
	Copy                  // makes a variable that starts as Args[0]
	If                    // skips to the matching End unless the mask Args[0] is set
	Assign                // sets the variable Args[0] to Args[1]
	End
)

// Step is one line of a schedule. Args are the indexes of earlier steps.
type Step struct {
	Action Action
	Node   Node
	Args   []int
}

// Schedule is an order in which to evaluate some nodes.
type Schedule struct {
	Steps []Step
	Roots []int // the step that holds each root
}

// Order schedules roots depth first, stopping at the nodes that are given.
func Order(roots []Node, given func(Node) bool) Schedule {
	s := scheduler{given: given, at: map[Node]int{}, branches: map[Node][]Node{}}
	Walk(roots, func(n Node) bool {
		if given(n) {
			return false
		}
		if n.Op() == Rare {
			s.branches[n.Args()[0]] = append(s.branches[n.Args()[0]], n)
		}
		return true
	})
	for _, root := range roots {
		s.Roots = append(s.Roots, s.visit(root))
	}
	return s.Schedule
}

// Usual calls visit for each step outside a rare branch, and for the If that starts one.
func (s Schedule) Usual(visit func(Step)) {
	depth := 0
	for _, step := range s.Steps {
		if depth == 0 {
			visit(step)
		}
		switch step.Action {
		case If:
			depth++
		case End:
			depth--
		}
	}
}

// Hoistable returns the uniform nodes that the usual path of roots uses
// directly, which are worth computing once, ahead of the loop.
func Hoistable(roots []Node) []Node { return Steady(roots, ByRow) }

// Steady returns the nodes that the usual path of roots uses directly and that vary no more than limit.
func Steady(roots []Node, limit Variation) []Node {
	var uniform []Node
	// What lies under a Splat is computed in fewer lanes than the rest, so it stays there.
	Order(roots, func(n Node) bool { return n.Varies() <= limit || n.Op() == Splat }).Usual(func(step Step) {
		if step.Action == Given && step.Node.Varies() <= limit {
			uniform = append(uniform, step.Node)
		}
	})
	return uniform
}

type scheduler struct {
	Schedule
	given    func(Node) bool
	at       map[Node]int
	branches map[Node][]Node // the Rare nodes of each mask
}

func (s *scheduler) add(action Action, n Node, args ...int) int {
	s.Steps = append(s.Steps, Step{action, n, args})
	return len(s.Steps) - 1
}

func (s *scheduler) visit(n Node) int {
	if _, done := s.at[n]; done {
		return s.at[n]
	}
	switch {
	case s.given(n):
		s.at[n] = s.add(Given, n)
	case n.Op() == Rare:
		s.branch(n)
	default:
		// The longest chain goes first, so that few results wait for it in registers.
		tallestFirst := n.Args()
		slices.SortStableFunc(tallestFirst, func(a, b Node) int { return b.Height() - a.Height() })
		for _, arg := range tallestFirst {
			s.visit(arg)
		}
		args := make([]int, len(tallestFirst))
		for i, arg := range n.Args() {
			args[i] = s.at[arg]
		}
		s.at[n] = s.add(Compute, n, args...)
	}
	return s.at[n]
}

// branch schedules a Rare node, together with the others of its mask the first time.
func (s *scheduler) branch(first Node) {
	mask := first.Args()[0]
	choices := s.branches[mask]
	delete(s.branches, mask)
	if !slices.Contains(choices, first) {
		choices = []Node{first}
	}
	// One choice may depend on another, which then comes first or has a branch of its own.
	slices.SortStableFunc(choices, func(a, b Node) int { return a.Height() - b.Height() })
	for _, n := range choices {
		s.visit(n.Args()[2])
	}
	choices = slices.DeleteFunc(choices, func(n Node) bool { _, done := s.at[n]; return done })
	condition := s.visit(mask)
	for _, n := range choices {
		s.at[n] = s.add(Copy, n, s.at[n.Args()[2]])
	}
	start := s.add(If, mask, condition)
	for _, n := range choices {
		s.add(Assign, n, s.at[n], s.visit(n.Args()[1]))
	}
	s.add(End, mask)
	// What the branch computed is out of reach after it.
	for _, step := range s.Steps[start:] {
		if s.at[step.Node] > start {
			delete(s.at, step.Node)
		}
	}
}
