package main

import (
	"bufio"
	"errors"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/lanewise-go/lanewise/bench/formulas"
	"github.com/lanewise-go/lanewise/bench/jobs"
	"github.com/lanewise-go/lanewise/bench/peers"
	"github.com/lanewise-go/lanewise/bench/race"
	"github.com/lanewise-go/lanewise/bench/results"
	"github.com/lanewise-go/lanewise/bench/sorts"
	"github.com/lanewise-go/lanewise/device/cpu"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// cases returns those that pass the filters. Jobs and formulas are first, so that a run
// that is cut short has them.
func (o *options) cases() []*workload.Case {
	var all []*workload.Case
	for _, j := range jobs.All {
		all = append(all, j.Case)
	}
	all = append(all, formulas.Cases...)
	for _, c := range sorts.All {
		all = append(all, c.Case)
	}
	return slices.DeleteFunc(slices.Concat(all, workload.Cases), func(c *workload.Case) bool {
		return !o.wantsCase(c.Name, results.GroupOf(c))
	})
}

func jobOf(c *workload.Case) *jobs.Job {
	if i := slices.IndexFunc(jobs.All, func(j *jobs.Job) bool { return j.Case == c }); i >= 0 {
		return jobs.All[i]
	}
	return nil
}

func sortOf(c *workload.Case) *sorts.Case {
	if i := slices.IndexFunc(sorts.All, func(s *sorts.Case) bool { return s.Case == c }); i >= 0 {
		return sorts.All[i]
	}
	return nil
}

// room returns the memory that the largest of some cases needs.
func room(r *race.Race, cases []*workload.Case) (bytes int) {
	for _, c := range cases {
		if jobOf(c) != nil {
			bytes = max(bytes, race.JobRoom(slices.Max(r.Bytes)))
		} else if s := sortOf(c); s != nil {
			bytes = max(bytes, race.SortRoom(s, slices.Max(r.SortSizes)))
		} else {
			bytes = max(bytes, race.Room(c, slices.Max(r.Sizes)))
		}
	}
	return bytes
}

func run(r *race.Race, c *workload.Case) error {
	if j := jobOf(c); j != nil {
		return r.RunJob(j)
	}
	if s := sortOf(c); s != nil {
		return r.RunSort(s)
	}
	return r.Run(c)
}

// measure writes the samples of one instruction set to standard output.
func measure(o *options, isa string) error {
	if cpu.ISA() != isa {
		return fmt.Errorf("this machine runs %s, not %s", cpu.ISA(), isa)
	}
	out := bufio.NewWriterSize(os.Stdout, 1<<20)
	r := race.Race{ISA: isa, Sizes: o.sizes, SortSizes: o.sizes, Bytes: o.bytes, Layouts: o.layouts, Seed: o.seed, Rounds: o.rounds, Exact: o.exact}
	r.Record = func(line string) { _, _ = out.WriteString(line + "\n") } // Flush has any error
	if r.Sizes == nil {
		r.Sizes, r.SortSizes = results.Sizes, results.SortSizes
	}
	if r.Bytes == nil {
		r.Bytes = results.JobSizes
	}
	cases := o.cases()
	memory, err := peers.NewMemory(room(&r, cases))
	if err != nil {
		return err
	}
	defer func() { _ = memory.Close() }()
	r.Memory = memory.Bytes
	r.Record(fmt.Sprintf("goos: %s\ngoarch: %s\ncpu: %s\nthreads: %d\nseed: %d",
		runtime.GOOS, runtime.GOARCH, cpuid.CPU.BrandName, runtime.GOMAXPROCS(0), o.seed))

	log.Printf("%s: starting peers for %d cases", isa, len(cases))
	setup := peers.Setup{Cases: cases, Memory: memory, ISA: isa, Python: o.python, CC: o.cc}
	for _, opener := range peers.All {
		if !o.wantsPeer(opener.Name) {
			continue
		}
		p, err := opener.Open(setup)
		if err != nil {
			notice := opener.Name + " is skipped: " + strings.Join(strings.Fields(err.Error()), " ")
			log.Print(notice)
			r.Record(results.Notice + notice)
			continue
		}
		if p.Close != nil {
			defer p.Close()
		}
		p.Name = opener.Name
		r.Peers = append(r.Peers, p)
		r.Record(fmt.Sprintf("# %s: %s", p.Name, p.Version))
	}
	if o.errors {
		return errors.Join(writeErrors(out, r.Peers, cases, r.Memory), out.Flush())
	}
	return runAll(&r, cases, out.Flush)
}

// runAll saves after each case, so that a run that is cut short can be reported on.
func runAll(r *race.Race, cases []*workload.Case, save func() error) error {
	start, shown := time.Now(), time.Now()
	for i, c := range cases {
		if err := errors.Join(run(r, c), save()); err != nil {
			return err
		}
		if done := i + 1; time.Since(shown) > 5*time.Second || done == len(cases) {
			shown = time.Now()
			log.Printf("%s: %d of %d cases in %s, at %s", r.ISA, done, len(cases), time.Since(start).Round(time.Second), c.Name)
		}
	}
	return nil
}
