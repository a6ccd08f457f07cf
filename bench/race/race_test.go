package race

import (
	"slices"
	"strings"
	"testing"

	"github.com/lanewise-go/lanewise/bench/formulas"
	"github.com/lanewise-go/lanewise/bench/jobs"
	"github.com/lanewise-go/lanewise/bench/peers"
	"github.com/lanewise-go/lanewise/bench/results"
	"github.com/lanewise-go/lanewise/bench/sorts"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// run races Lanewise, the loop and any others, and returns the results file.
func run(t *testing.T, c *workload.Case, others ...peers.Peer) string {
	var file strings.Builder
	r := Race{ISA: "any", Sizes: []int{100}, Rounds: 1, Record: func(line string) { file.WriteString(line + "\n") }}
	r.Memory, r.Peers = make([]byte, Room(c, r.Sizes[0])), slices.Concat(open(t, 0, 1), others)
	if err := r.Run(c); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func open(t *testing.T, indexes ...int) (opened []peers.Peer) {
	for _, i := range indexes {
		p, err := peers.All[i].Open(peers.Setup{})
		if err != nil {
			t.Fatal(err)
		}
		p.Name = peers.All[i].Name
		opened = append(opened, p)
	}
	return opened
}

func TestFormulasAgreeWithTheirLoops(t *testing.T) {
	for _, c := range formulas.Cases {
		if file := run(t, c); strings.Contains(file, results.Notice) || !strings.Contains(file, "peer=loop") {
			t.Errorf("%s:\n%s", c.Name, file)
		}
	}
}

// Every peer that needs no other program must have the right answer to each job that it offers.
func TestJobsAgreeWithGoPeers(t *testing.T) {
	var file strings.Builder
	r := Race{ISA: "any", Bytes: []int{2000}, Rounds: 1, Record: func(line string) { file.WriteString(line + "\n") }}
	r.Memory, r.Peers = make([]byte, JobRoom(r.Bytes[0])), open(t, 0, 1, 2, 3)
	for _, j := range jobs.All {
		file.Reset()
		if err := r.RunJob(j); err != nil || strings.Contains(file.String(), results.Notice) || !strings.Contains(file.String(), "peer=loop") {
			t.Errorf("%s: %v\n%s", j.Name, err, &file)
		}
	}
}

func TestSortsAgreeWithGoPeers(t *testing.T) {
	var file strings.Builder
	r := Race{ISA: "any", SortSizes: []int{100}, Rounds: 1, Peers: open(t, 0, 1, 2, 3, 5), Record: func(line string) { file.WriteString(line + "\n") }}
	for _, c := range sorts.All {
		file.Reset()
		r.Memory = make([]byte, SortRoom(c, r.SortSizes[0]))
		if err := r.RunSort(c); err != nil || strings.Contains(file.String(), results.Notice) || !strings.Contains(file.String(), "peer=loop") {
			t.Errorf("%s: %v\n%s", c.Name, err, &file)
		}
	}
}

func TestPeerWithOtherAnswersIsNotTimed(t *testing.T) {
	named := func(name string) *workload.Case {
		return workload.Cases[slices.IndexFunc(workload.Cases, func(c *workload.Case) bool { return c.Name == name })]
	}
	loop := open(t, 1)[0]
	wrong := peers.Peer{Name: "wrong", Bind: func(_ *workload.Case, args *workload.Args) peers.Call {
		return loop.Bind(named("Sub/int8"), args)
	}}
	if file := run(t, named("Add/int8"), wrong); strings.Contains(file, "peer=wrong") || !strings.Contains(file, "wrong is left out") {
		t.Error(file)
	}
}
