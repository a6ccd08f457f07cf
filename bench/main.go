// Command bench times Lanewise beside its peers. README.md has the method.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/lanewise-go/lanewise/bench/peers"
	"github.com/lanewise-go/lanewise/bench/results"
	"github.com/lanewise-go/lanewise/device/cpu"
)

// childISA is set for the process that times one instruction set. Each has its own,
// since libraries choose their code as they start.
const childISA = "LANEWISE_BENCH_CHILD"

func main() {
	log.SetFlags(0)
	o, err := parseOptions(os.Args[1:])
	switch {
	case err != nil:
	case os.Getenv(childISA) != "":
		err = measure(o, os.Getenv(childISA))
	case o.errors:
		o.sizes, o.groups = []int{errorSamples}, []string{results.Functions}
		err = measure(o, cpu.ISA())
	case o.report != "":
		err = report(o, o.report)
	default:
		if err = measureEach(o); err == nil {
			err = report(o, o.out)
		}
	}
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func measureEach(o *options) error {
	if len(o.cases()) == 0 {
		return errors.New("no case passes the filters")
	}
	isas := o.isas
	if isas == nil {
		if isas = []string{cpu.ISA()}; isas[0] == "avx512" {
			isas = append(isas, "avx2")
		}
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	out, err := os.Create(o.out)
	if err != nil {
		return err
	}
	log.Printf("seed %d, saving to %s", o.seed, o.out)
	for _, isa := range isas {
		child := exec.Command(self, append(os.Args[1:], fmt.Sprint("-seed=", o.seed))...)
		child.Env = append(append(os.Environ(), childISA+"="+isa), peers.Caps(isa)...)
		child.Stdout, child.Stderr = out, os.Stderr
		if err = child.Run(); err != nil {
			break
		}
	}
	return errors.Join(err, out.Close())
}

func report(o *options, path string) error {
	cells, notices, err := results.Load(path, o.wantsSample)
	if err == nil {
		fmt.Print(results.Report(cells, notices, o.worst))
	}
	return err
}
