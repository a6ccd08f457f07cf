// Command gen writes every emitted file of the module. It runs in the module's
// root, through go generate.
package main

import (
	"errors"
	"log"
	"maps"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/packages"

	"github.com/lanewise-go/lanewise/gen/api"
	"github.com/lanewise-go/lanewise/gen/assembly"
	"github.com/lanewise-go/lanewise/gen/benchmarks"
	"github.com/lanewise-go/lanewise/gen/cuda"
	"github.com/lanewise-go/lanewise/gen/emit"
	"github.com/lanewise-go/lanewise/gen/golang"
	"github.com/lanewise-go/lanewise/gen/reference"
)

func emitters() []emit.Emitter {
	all := []emit.Emitter{golang.Kernels, golang.Casts, golang.Tables(assembly.Architectures), api.Wrappers, cuda.Kernels, benchmarks.Cases, reference.Page(assembly.Architectures)}
	for _, a := range assembly.Architectures {
		all = append(all, a.Emit)
	}
	return append(all, assembly.PortableSorting)
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("gen: ")
	files, err := generate()
	if err == nil {
		err = update(".", files)
	}
	if err == nil {
		err = typeCheck()
	}
	if err != nil {
		log.Fatal(err)
	}
}

func generate() (emit.Files, error) {
	all := emitters()
	results := make([]emit.Files, len(all))
	var group errgroup.Group
	for i, emitter := range all {
		group.Go(func() (err error) {
			results[i], err = emitter()
			return err
		})
	}
	err := group.Wait()
	files := emit.Files{}
	for _, result := range results {
		maps.Copy(files, result)
	}
	return files, err
}

// typeCheck reports a fault in the emitted Go at once, not at the next build.
func typeCheck() error {
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadTypes}, "./generated", "./device/...")
	if err == nil && packages.PrintErrors(loaded) > 0 {
		return errors.New("the emitted code does not compile")
	}
	return err
}
