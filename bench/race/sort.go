package race

import (
	"fmt"

	"github.com/lanewise-go/lanewise/bench/results"
	"github.com/lanewise-go/lanewise/bench/sorts"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// SortRoom returns the memory that a race of a sort needs.
func SortRoom(c *sorts.Case, largest int) int { return c.Room(max(checkLength, largest+largest/5)) }

// RunSort times a sort, or one of its kin, at each of r.SortSizes.
func (r *Race) RunSort(c *sorts.Case) error {
	passed, err := r.check(c.Case, c, c.Place(r.Memory, checkLength, true))
	if err != nil {
		return fmt.Errorf("%s: %w", c.Name, err)
	}
	for _, size := range r.SortSizes {
		n := r.near(r.random(c.Name, size), size)
		key := results.Key{Case: c.Name, Group: results.Sorts, ISA: r.ISA, Size: size, N: n, Layout: workload.Layout{}.String()}
		copyNanos := float64(n*c.Traffic()) / r.bandwidth(size, c.Traffic())
		if err := r.cell(c.Case, key, c.Place(r.Memory, n, false), copyNanos, entrantsOf(passed)); err != nil {
			return fmt.Errorf("%s: %w", c.Name, err)
		}
	}
	return nil
}
