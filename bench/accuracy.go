package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/cmplx"
	"slices"
	"strings"

	"github.com/lanewise-go/lanewise/bench/peers"
	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// errorSamples is how many inputs of each kind a peer's error is measured on.
const errorSamples = 1 << 16

// writeErrors writes a table of each peer's worst error in each function, in ulps: on the
// input that is timed, and then on the hard inputs of the tests.
func writeErrors(out io.Writer, all []peers.Peer, cases []*workload.Case, memory []byte) error {
	header := []string{"function"}
	for _, p := range all {
		header = append(header, p.Name)
	}
	table := [][]string{header, slices.Repeat([]string{"---"}, len(header))}
	for _, c := range cases {
		if !c.IsFunction() || c.Has(workload.IsSmall) || strings.HasSuffix(c.Op(), "Scalar") {
			continue
		}
		row, err := errorsOf(c, all, memory)
		if err != nil {
			return fmt.Errorf("%s: %w", c.Name, err)
		}
		table = append(table, append([]string{c.Name}, row...))
	}
	for _, row := range table {
		if _, err := fmt.Fprintf(out, "| %s |\n", strings.Join(row, " | ")); err != nil {
			return err
		}
	}
	return nil
}

func errorsOf(c *workload.Case, all []peers.Peer, memory []byte) ([]string, error) {
	catalogue := generated.Catalogue()
	k := catalogue[slices.IndexFunc(catalogue, func(k *kernel.Kernel) bool { return k.String() == c.Name })]
	meaning, err := oracle.For(k)
	if err != nil {
		return nil, err
	}
	args, t := c.Place(memory, errorSamples, workload.Layout{}), k.Types[0]
	timed := make([]oracle.Row, errorSamples)
	for i := range timed {
		for _, operand := range sample.Inputs(k) {
			timed[i][operand] = sample.Load(t, args.Operands[operand], i)
		}
	}
	cells := make([]string, len(all))
	for _, rows := range [][]oracle.Row{timed, hardRows(k, meaning)} {
		for i, row := range rows {
			for _, operand := range sample.Inputs(k) {
				sample.Store(t, args.Operands[operand], i, row[operand])
			}
		}
		for column, p := range all {
			call := p.Bind(c, args)
			if call == nil {
				continue
			}
			if err := call.Once(); errors.Is(err, peers.ErrLacks) {
				continue
			} else if err != nil {
				return nil, fmt.Errorf("%s: %w", p.Name, err)
			}
			worst := 0.0
			for i, row := range rows {
				worst = max(worst, meaning.Ulps(row, sample.Load(t, args.Operands[0], i)))
			}
			cells[column] = strings.TrimPrefix(cells[column]+" / "+ulpText(worst), " / ")
		}
	}
	return cells, nil
}

// hardRows keeps to inputs and results that are normal numbers, since some peers promise nothing for the rest.
func hardRows(k *kernel.Kernel, meaning *oracle.Meaning) (rows []oracle.Row) {
	t, source := k.Types[0], sample.New(1)
	format := oracle.FormatOf(t)
	abnormal := func(x kernel.Words) bool {
		size := cmplx.Abs(oracle.Decode(t, x))
		return !(size >= format.Decode(1<<format.FractionBits) && size < format.Decode(format.Largest()))
	}
	for len(rows) < errorSamples {
		row := source.Rows(k, 1)[0]
		if !slices.ContainsFunc(row[1:k.Op.Vectors], abnormal) && !abnormal(meaning.Map(row).Outputs[0].Nearest) {
			rows = append(rows, row)
		}
	}
	return rows
}

func ulpText(ulps float64) string {
	switch {
	case ulps < 1:
		return fmt.Sprintf("%.2f", ulps)
	case ulps < 100:
		return fmt.Sprintf("%.1f", ulps)
	case ulps < 1e6:
		return fmt.Sprintf("%.0f", math.Ceil(ulps))
	}
	return ">1e6"
}
