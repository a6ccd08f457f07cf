package race

import (
	"fmt"

	"github.com/lanewise-go/lanewise/bench/jobs"
	"github.com/lanewise-go/lanewise/bench/results"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// checkBytes is about how large a job's operands are when answers are compared.
const checkBytes = 100_000

// JobRoom returns the memory that a race of jobs needs.
func JobRoom(largest int) int { return jobs.Room(max(checkBytes, largest+largest/5)) }

// RunJob times a job at each of r.Bytes, with rows of another width each time.
func (r *Race) RunJob(j *jobs.Job) error {
	n, width := j.Draw(r.random(j.Name, 0), checkBytes)
	passed, err := r.check(j.Case, j, j.Place(r.Memory, n, width, true))
	if err != nil {
		return fmt.Errorf("%s: %w", j.Name, err)
	}
	entrants := entrantsOf(passed)
	for _, size := range r.Bytes {
		random := r.random(j.Name, size)
		n, width := j.Draw(random, r.near(random, size))
		layout := workload.Layout{Unaligned: random.IntN(2) == 0}
		if len(r.Layouts) > 0 {
			layout.Unaligned = r.Layouts[0].Unaligned
		}
		key := results.Key{Case: j.Name, Group: results.Jobs, ISA: r.ISA, Size: size, N: n, Layout: fmt.Sprint(layout, "-width", width)}
		copyNanos := float64(j.Bytes(n, width)) / r.bandwidth(size, 1)
		if err := r.cell(j.Case, key, j.Place(r.Memory, n, width, layout.Unaligned), copyNanos, entrants); err != nil {
			return fmt.Errorf("%s: %w", j.Name, err)
		}
	}
	return nil
}
