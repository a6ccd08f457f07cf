package results

import (
	"strings"
	"testing"
)

func TestReportUsesFastestSamples(t *testing.T) {
	file := Notice + "vek is skipped\n"
	add := func(name, peer string, nanos float64) {
		file += Sample{Key{name, "simple", "avx2", 1000, 990, "aligned"}, peer, 1, nanos, 0.5}.String() + "\n"
	}
	add("Add/int8", Ours, 99)
	add("Add/int8", Ours, 10)
	add("Add/int8", Loop, 160)
	add("Add/int8", "gcc", 80)
	add("Xor/int8", Ours, 20)
	add("Xor/int8", Loop, 10)
	cells, notices, err := Read(strings.NewReader(file), func(Sample) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	report := strings.Join(strings.Fields(Report(cells, notices, 5)), " ")
	for _, want := range []string{
		"0.50x Xor/int8 990 aligned 20.0 loop 10.0 0.50x 50% 8.00x Add/int8 990 aligned 10.0 gcc 80.0 16.00x",
		"1,000 elements up (1 of 1)", "32 elements up (1 of 1)", "simple 2 2.00 (0.50)", "vek is skipped",
	} {
		if !strings.Contains(report, want) {
			t.Errorf("no %q in %s", want, report)
		}
	}
}

func TestFillKeepsHeadlinesApart(t *testing.T) {
	file := "cpu: Some Core\n# gcc: 12\n"
	add := func(name, group string, size int, c, library float64) {
		for peer, nanos := range map[string]float64{Ours: 10, C: c, "numpy": library, Loop: 100} {
			file += Sample{Key{name, group, "avx2", size, size, "aligned"}, peer, 1, nanos, 0.5}.String() + "\n"
		}
	}
	file += "BenchmarkWays/n=16/loop-2 \t 100\t 7.5 ns/op\nBenchmarkWays/n=16/loop-2 \t 100\t 9 ns/op\nBenchmarkWays/n=99/loop-2 \t 9\t 40 ns/op\n"
	add("Job/softmax", Jobs, JobSizes[1], 20, 60)
	add("Add/float32", "simple", 1000, 10, 90)
	add("Add/float32", "simple", 16, 1, 90) // too short for a headline
	add("Add/Float16", "rest", 30_000, 80, 90)
	add("Abs/int8/float32", "rest", 1000, 5, 90)
	cells, _, err := Read(strings.NewReader(file), func(Sample) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	place := func(name string) string { return "<!-- table: " + name + " -->\nstale\n<!-- end -->\n" }
	page, err := Fill("kept\n"+place("setup")+place("headlines")+place("losses")+place("timings /(?P<column>.*)/(?P<row>.*)")+place("cases Float16$"), file, cells)
	if err != nil || strings.Contains(page, "stale") {
		t.Fatal(page, err)
	}
	for _, want := range []string{
		"| n=16 | n=99 |\n|---|---:|---:|\n| `loop` | 7.50 | 40 |",
		"kept", "| cpu Some Core | gcc 12 |", "| jobs | 1 | 2.00 | 2.00 | 6.00 | 10 | 2.00 | 0% |", "own types | 1 | 1.00 | - |",
		"whole catalogue | 3 | 1.59 | - | - | 10 | 0.50 | 33% |", "undefined. | 1 | 33.3% | 0.50 |", "| Add/Float16 | 8.00 | 0 | 3 | 3 | numpy | 3 |",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("no %q in %s", want, page)
		}
	}
	if _, err := Fill(place("cases Sort"), file, cells); err == nil {
		t.Error("an empty table was written")
	}
}
