// Command chart draws saved results: the speed-up of each group at each size.
package main

import (
	"errors"
	"flag"
	"fmt"
	"image/color"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lanewise-go/lanewise/bench/results"
)

func main() {
	in := flag.String("in", "results.txt", "`file` of saved results")
	out := flag.String("out", "speedup.svg", "`file` to draw, .svg or .png")
	isa := flag.String("isa", "", "instruction set (default: the first in the file)")
	flag.Parse()
	log.SetFlags(0)
	if err := chart(*in, *out, *isa); err != nil {
		log.Fatal("chart: ", err)
	}
}

func chart(in, out, isa string) error {
	cells, _, err := results.Load(in, func(s results.Sample) bool {
		if isa == "" {
			isa = s.ISA
		}
		return s.ISA == isa && s.Group != results.Jobs && slices.Contains(results.MainSizes, s.Size)
	})
	if err != nil {
		return err
	}
	plot.DefaultFont = font.Font{Typeface: "Liberation", Variant: "Sans"}
	overBest, err := panel("Speed-up over the best peer of each kernel ("+isa+")", cells, results.Cell.OverBest, false)
	if err != nil {
		return err
	}
	overLoop, err := panel("Speed-up over a plain Go loop ("+isa+")", cells, results.Cell.OverLoop, true)
	if err != nil {
		return err
	}
	canvas, err := draw.NewFormattedCanvas(10*vg.Inch, 4*vg.Inch, strings.TrimPrefix(filepath.Ext(out), "."))
	if err != nil {
		return err
	}
	area := draw.New(canvas)
	area.SetColor(color.White) // so that it reads on a dark page
	area.Fill(area.Path())
	tiles := draw.Tiles{Rows: 1, Cols: 2, PadX: 20, PadLeft: 8, PadRight: 8, PadTop: 8, PadBottom: 8}
	overBest.Draw(tiles.At(area, 0, 0))
	overLoop.Draw(tiles.At(area, 1, 0))
	file, err := os.Create(out)
	if err != nil {
		return err
	}
	_, err = canvas.WriteTo(file)
	return errors.Join(err, file.Close())
}

// palette is Okabe and Ito's, which people with colour blindness can tell apart.
var palette = []color.RGBA{
	{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255},
	{230, 159, 0, 255}, {86, 180, 233, 255}, {90, 90, 90, 255}, {240, 228, 66, 255}, {0, 0, 0, 255},
}

func panel(title string, cells []results.Cell, ratio func(results.Cell) float64, legend bool) (*plot.Plot, error) {
	p := plot.New()
	p.Title.Text, p.Title.Padding, p.X.Label.Text, p.Y.Label.Text = title, 8, "elements", "geometric mean"
	sizes := results.Distinct(cells, func(c results.Cell) int { return c.Size })
	var xTicks, yTicks plot.ConstantTicks
	for i, size := range sizes {
		xTicks = append(xTicks, plot.Tick{Value: float64(i), Label: results.SizeName(size)})
	}
	end := float64(len(sizes) - 1)
	for i, group := range results.Groups {
		var points plotter.XYs
		for x, size := range sizes {
			members := results.Where(cells, func(c results.Cell) bool { return c.Group == group && c.Size == size })
			if mean, _, count := results.Mean(members, ratio); count > 0 {
				points = append(points, plotter.XY{X: float64(x), Y: mean})
			}
		}
		if len(points) == 0 {
			continue
		}
		line, dots, err := plotter.NewLinePoints(points)
		if err != nil {
			return nil, err
		}
		line.Color, line.Width = palette[i%len(palette)], 1.6
		dots.Color, dots.Shape = line.Color, draw.CircleGlyph{}
		p.Add(line, dots)
		if legend {
			p.Legend.Add(group, line, dots)
		}
	}
	level, err := plotter.NewLine(plotter.XYs{{X: 0, Y: 1}, {X: end, Y: 1}})
	if err != nil {
		return nil, err
	}
	level.Dashes = []vg.Length{4, 3}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, color.Gray{Y: 220}
	p.Add(grid, level)
	p.Y.Min, p.Y.Max = math.Exp2(math.Floor(math.Log2(p.Y.Min))), math.Exp2(math.Floor(math.Log2(p.Y.Max))+1)
	for y := p.Y.Min; y <= p.Y.Max; y *= 2 {
		yTicks = append(yTicks, plot.Tick{Value: y, Label: fmt.Sprint(y, "×")})
	}
	p.X.Tick.Marker, p.Y.Tick.Marker, p.Y.Scale = xTicks, yTicks, plot.LogScale{}
	if p.Legend.Top = true; legend {
		p.X.Max = 1.5 * end // leaves room for it
	}
	return p, nil
}
