// Package cuda emits cudasrc: every kernel as C, the PTX of each module, and the
// index by which the back ends find them.
package cuda

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/lanewise-go/lanewise/gen/emit"
	"github.com/lanewise-go/lanewise/gen/plan"
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/templates/lane"
)

const directory = "cudasrc/"

// moduleLines bounds a module, counting a body once for each element of its tile.
// The first use of a kernel waits for the driver to compile its whole module.
const moduleLines = 6000

// placed is a body with its place in the emitted code.
type placed struct {
	*plan.Body
	module    string
	program   *gpucode.Program // nil for a filter
	reference int
	combine   string
}

// Kernels emits the files under cudasrc.
func Kernels() (emit.Files, error) { return kernels(os.DirFS(".")) }

// kernels is Kernels given the tree in which to look for PTX that is still good.
func kernels(previous fs.FS) (emit.Files, error) {
	bodies, modules := arrange()
	modules["fold"], modules["references"] = folds(bodies), references(bodies)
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
		part, size := 0, moduleLines
		for _, body := range family.Bodies {
			b := &placed{Body: body, module: "filter"}
			bodies = append(bodies, b)
			if body.Program.Shape == lane.Filter {
				modules[b.module] += fmt.Sprintf("FILTER(%s, %s)\n", b.Name, gpucode.CElement(body.Program.Operands[0].Layout))
				continue
			}
			b.program = gpucode.New(b.Name, body.Program)
			var each gpucode.Text
			b.program.CEach(&each)
			if size >= moduleLines {
				part, size = part+1, 0
			}
			size += (b.program.Tile + 1) * strings.Count(each.String(), "\n")
			b.module = fmt.Sprint(family.Name, part)
			modules[b.module] += "\n" + b.program.C()
		}
	}
	return bodies, modules
}

func writeIndex(f *jen.File, bodies []*placed, modules []string) {
	const code = emit.Module + "/internal/compile/gpucode"
	f.ImportName(code, "gpucode")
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
		var t gpucode.Traits
		if b.program != nil {
			t = b.program.Traits
		}
		traits := jen.Qual(code, "Traits").Values(jen.Id(fmt.Sprintf(
			"Tile: %d, Lanes: %d, Flags: %t, Doubled: %t, Needs: %d", t.Tile, t.Lanes, t.Flags, t.Doubled, t.Needs)))
		for _, k := range b.Kernels {
			rows[k.Ident()] = jen.Values(jen.Lit(k.Ident()), jen.Lit(b.module), jen.Lit(b.Name), traits, jen.Lit(b.reference), jen.Lit(b.combine))
		}
	}
	f.Var().Id("entries").Op("=").Index(jen.Op("...")).Id("Entry").ValuesFunc(func(g *jen.Group) {
		for _, name := range slices.Sorted(maps.Keys(rows)) {
			g.Line().Add(rows[name])
		}
		g.Line()
	})
}
