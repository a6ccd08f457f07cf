// Package cuda emits cudasrc: every kernel as C, the PTX of each module, and the
// index by which the back ends find them.
package cuda

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/lanewise-go/lanewise/gen/emit"
	"github.com/lanewise-go/lanewise/gen/plan"
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/compile/gpuloop"
	"github.com/lanewise-go/lanewise/templates/lane"
)

const directory = "cudasrc/"

// moduleSteps bounds a module, by the sum of its kernels' gpuloop.Pass.Steps.
// The first use of a kernel waits for the driver to compile its whole module.
const moduleSteps = 6000

// placed is a body with its place in the emitted code.
type placed struct {
	*plan.Body
	module    string
	traits    gpuloop.Traits
	reference int
}

// Kernels emits the files under cudasrc.
func Kernels() (emit.Files, error) { return kernels(os.DirFS(".")) }

// kernels is Kernels given the tree in which to look for PTX that is still good.
func kernels(previous fs.FS) (emit.Files, error) {
	bodies, modules := arrange()
	modules["references"] = references(bodies)
	files := emit.Files{}
	for name, text := range modules {
		files[directory+name+".cu"] = []byte("// " + emit.Header + "\n" + text)
	}
	names := slices.Sorted(maps.Keys(modules))
	return files, errors.Join(
		addPTX(files, names, previous),
		files.Go(directory+"index_gen.go", "", func(f *jen.File) { writeIndex(f, bodies, names) }))
}

// arrange cuts each family into modules, and returns the text of each.
func arrange() (bodies []*placed, modules map[string]string) {
	modules = map[string]string{}
	for _, family := range plan.Get().Families {
		part, size := 0, moduleSteps
		for _, body := range family.Bodies {
			if body.Program.Shape == lane.Filter { // the back ends build those as they need them
				continue
			}
			pass := gpuloop.Build(body.Name, gpuloop.AsMap(body.Program), gpuloop.Class{}, gpucode.Portable)[0]
			if size >= moduleSteps {
				part, size = part+1, 0
			}
			size += pass.Steps
			b := &placed{Body: body, module: fmt.Sprint(family.Name, part), traits: pass.Traits}
			bodies = append(bodies, b)
			modules[b.module] += "\n" + gpucode.C(pass.Kernel)
		}
	}
	return bodies, modules
}

func writeIndex(f *jen.File, bodies []*placed, modules []string) {
	const loops = emit.Module + "/internal/compile/gpuloop"
	f.ImportName(loops, "gpuloop")
	f.Comment("//go:embed *.cu")
	f.Var().Id("sources").Qual("embed", "FS").Line()
	f.Comment("//go:embed ptx")
	f.Var().Id("compiled").Qual("embed", "FS").Line()
	f.Comment("Modules names every module.")
	f.Var().Id("Modules").Op("=").Index().String().ValuesFunc(func(g *jen.Group) {
		for _, name := range modules {
			g.Lit(name)
		}
	}).Line()

	rows := map[string]jen.Code{}
	for _, b := range bodies {
		traits := jen.Qual(loops, "Traits").Values(jen.Id(fieldsOf(b.traits)))
		for _, k := range b.Kernels {
			rows[k.Ident()] = jen.Values(jen.Lit(k.Ident()), jen.Lit(b.module), jen.Lit(b.Name), traits, jen.Lit(b.reference))
		}
	}
	f.Var().Id("entries").Op("=").Index(jen.Op("...")).Id("Entry").ValuesFunc(func(g *jen.Group) {
		for _, name := range slices.Sorted(maps.Keys(rows)) {
			g.Line().Add(rows[name])
		}
		g.Line()
	})
}

// fieldsOf spells the fields of a struct that are not zero, which are numbers and bools.
func fieldsOf(t gpuloop.Traits) string {
	var fields []string
	for field, value := range reflect.ValueOf(t).Fields() {
		switch {
		case value.IsZero():
		case value.Kind() == reflect.Bool:
			fields = append(fields, field.Name+": true")
		default:
			fields = append(fields, fmt.Sprintf("%s: %d", field.Name, value.Interface()))
		}
	}
	return strings.Join(fields, ", ")
}
