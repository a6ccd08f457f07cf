// Package race times cases on every peer that has them, in turn.
package race

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"github.com/lanewise-go/lanewise/bench/peers"
	"github.com/lanewise-go/lanewise/bench/results"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// Race is the settings of a run.
type Race struct {
	Peers     []peers.Peer // Lanewise is first
	Memory    []byte
	ISA       string
	Sizes     []int             // in rising order
	SortSizes []int             // those of package sorts, likewise
	Bytes     []int             // the sizes of jobs, likewise
	Layouts   []workload.Layout // to time in each cell; none means one at random
	Seed      uint64
	Rounds    int
	Exact     bool              // lengths are the sizes themselves
	Record    func(line string) // takes the lines of the results file

	bandwidths map[[2]int]float64
}

// checkLength is that at which answers are compared. It leaves a tail for every vector width.
const checkLength = 1031

// Room returns the memory that a race of a case needs.
func Room(c *workload.Case, largest int) int { return c.Room(max(checkLength, largest+largest/5)) }

// random returns the source of a cell's choices. They follow from the seed alone,
// so a filtered run repeats the cells of a full one.
func (r *Race) random(name string, size int) *rand.Rand {
	hash := fnv.New64a()
	hash.Write(fmt.Append(nil, name, " ", size))
	return rand.New(rand.NewPCG(r.Seed, hash.Sum64()))
}

// near returns a number within a fifth of a size.
func (r *Race) near(random *rand.Rand, size int) int {
	if n := size - size/5 + random.IntN(2*(size/5)+1); !r.Exact {
		return n
	}
	return size
}

// draw returns the length and layouts of a cell.
func (r *Race) draw(c *workload.Case, size int) (n int, layouts []workload.Layout) {
	random := r.random(c.Name, size)
	n = r.near(random, size)
	wanted := r.Layouts
	if len(wanted) == 0 {
		wanted = []workload.Layout{{Unaligned: random.IntN(2) == 0, InPlace: random.IntN(2) == 0}}
	}
	for _, layout := range wanted {
		if layout.InPlace = layout.InPlace && c.RunsInPlace(); !slices.Contains(layouts, layout) {
			layouts = append(layouts, layout)
		}
	}
	return n, layouts
}

// Run times a case at each size.
func (r *Race) Run(c *workload.Case) error {
	if c.Loop == nil {
		r.Record(results.Notice + c.Name + " has no plain loop")
	}
	entrants := map[bool][]*entrant{} // by whether they work in place
	pace := map[string]*float64{}
	for _, p := range r.Peers {
		pace[p.Name] = new(float64)
	}
	for _, size := range r.Sizes {
		n, layouts := r.draw(c, size)
		for _, layout := range layouts {
			if entrants[layout.InPlace] == nil {
				passed, err := r.check(c, c, c.Place(r.Memory, checkLength, layout))
				if err != nil {
					return fmt.Errorf("%s: %w", c.Name, err)
				}
				for _, p := range passed {
					entrants[layout.InPlace] = append(entrants[layout.InPlace], &entrant{Peer: p, pace: pace[p.Name]})
				}
			}
			key := results.Key{Case: c.Name, Group: results.GroupOf(c), ISA: r.ISA, Size: size, N: n, Layout: layout.String()}
			copyNanos := float64(n*c.Traffic()) / r.bandwidth(size, c.Traffic())
			if err := r.cell(c, key, c.Place(r.Memory, n, layout), copyNanos, entrants[layout.InPlace]); err != nil {
				return fmt.Errorf("%s: %w", c.Name, err)
			}
		}
	}
	return nil
}

// entrantsOf returns peers that are timed at every size.
func entrantsOf(passed []peers.Peer) (entrants []*entrant) {
	for _, p := range passed {
		entrants = append(entrants, &entrant{Peer: p, pace: new(float64)})
	}
	return entrants
}

// judge compares the answers of peers.
type judge interface {
	Outputs(args *workload.Args, work func() error) ([][]byte, error)
	Compare(got, want [][]byte) error
}

// check returns the peers that have a case and give Lanewise's answers.
func (r *Race) check(c *workload.Case, j judge, args *workload.Args) (passed []peers.Peer, _ error) {
	var want [][]byte
	for _, p := range r.Peers {
		call := p.Bind(c, args)
		if call == nil {
			continue
		}
		got, err := j.Outputs(args, call.Once)
		if errors.Is(err, peers.ErrLacks) {
			r.Record(fmt.Sprintf("# %s on %s is %v", c.Name, p.Name, err))
			continue
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", p.Name, err)
		}
		if want == nil {
			want = got
		}
		if err := j.Compare(got, want); err != nil {
			r.Record(fmt.Sprintf("%s%s is left out of %s, as its answers differ: %v", results.Notice, p.Name, c.Name, err))
		} else {
			passed = append(passed, p)
		}
	}
	return passed, nil
}
