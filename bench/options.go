package main

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lanewise-go/lanewise/bench/peers"
	"github.com/lanewise-go/lanewise/bench/results"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// options are the flags. An empty list means no filter.
type options struct {
	pattern             *regexp.Regexp
	groups, isas, peers []string
	sizes, bytes        []int
	layouts             []workload.Layout
	seed                uint64
	rounds, worst       int
	exact, errors       bool
	out, report         string
	python, cc          string
}

var layouts = []workload.Layout{{}, {Unaligned: true}, {InPlace: true}, {Unaligned: true, InPlace: true}}

func parseOptions(args []string) (*options, error) {
	o := &options{pattern: regexp.MustCompile("")}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	var peerNames, layoutNames, chosenLayouts []string
	for _, p := range peers.All[1:] {
		peerNames = append(peerNames, p.Name)
	}
	for _, l := range layouts {
		layoutNames = append(layoutNames, l.String())
	}
	choice := func(to *[]string, name, usage string, known []string) {
		flags.Func(name, usage+": a `list` from "+strings.Join(known, ","), func(text string) error {
			*to = strings.Split(text, ",")
			if text == "all" {
				*to = known
			}
			if i := slices.IndexFunc(*to, func(word string) bool { return !slices.Contains(known, word) }); i >= 0 {
				return fmt.Errorf("%q is unknown", (*to)[i])
			}
			return nil
		})
	}
	flags.Func("run", "only cases whose name, such as Add/float32, matches a `regexp`", func(text string) (err error) {
		o.pattern, err = regexp.Compile(text)
		return err
	})
	choice(&o.groups, "group", "only these groups", results.Groups)
	choice(&o.peers, "peer", "only these peers", peerNames)
	choice(&o.isas, "isa", "instruction sets (default: the best, and AVX2 too if that is AVX-512)", []string{"avx512", "avx2", "neon", "portable"})
	choice(&chosenLayouts, "layout", "all, or these layouts (default: one at random in each cell)", layoutNames)
	flags.Func("size", "a `list` of sizes, in elements (default 16,40,1k,30k,1M,12M, and for sorts 16,1k,30k,3M)", sizeList(&o.sizes))
	flags.Func("bytes", "a `list` of sizes for jobs, in bytes (default 24k,300k,100M)", sizeList(&o.bytes))
	flags.BoolVar(&o.exact, "exact", false, "use the sizes themselves, not lengths near them")
	flags.Uint64Var(&o.seed, "seed", 0, "seed of lengths and layouts (default: at random)")
	flags.BoolVar(&o.errors, "errors", false, "time nothing, and print each peer's worst error in each function")
	flags.IntVar(&o.rounds, "rounds", 5, "most samples of a peer in a cell")
	flags.IntVar(&o.worst, "worst", 25, "most cells in each list of the report")
	flags.StringVar(&o.out, "out", "results.txt", "`file` to save the samples in")
	flags.StringVar(&o.report, "report", "", "time nothing, and report on a saved `file`")
	flags.StringVar(&o.python, "python", "python3", "Python `command`")
	flags.StringVar(&o.cc, "cc", "gcc", "GCC `command`")
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	if flags.NArg() > 0 || o.rounds < 1 || o.worst < 0 {
		return nil, errors.New("want only flags, with -rounds above 0 and -worst not below")
	}
	for _, name := range chosenLayouts {
		o.layouts = append(o.layouts, layouts[slices.Index(layoutNames, name)])
	}
	if o.seed == 0 {
		o.seed = 1 + rand.Uint64N(1e6)
	}
	return o, nil
}

// sizeList returns the parser of a flag that lists sizes.
func sizeList(sizes *[]int) func(string) error {
	return func(text string) error {
		for word := range strings.SplitSeq(strings.NewReplacer("k", "000", "M", "000000").Replace(text), ",") {
			size, err := strconv.Atoi(word)
			if err != nil || size < 1 {
				return fmt.Errorf("%q is not a size", word)
			}
			*sizes = append(*sizes, size)
		}
		slices.Sort(*sizes)
		*sizes = slices.Compact(*sizes)
		return nil
	}
}

func allows[T comparable](list []T, x T) bool { return len(list) == 0 || slices.Contains(list, x) }

func (o *options) wantsCase(name, group string) bool {
	return o.pattern.MatchString(name) && allows(o.groups, group)
}

func (o *options) wantsPeer(name string) bool { return name == results.Ours || allows(o.peers, name) }

func (o *options) wantsSample(s results.Sample) bool {
	sizes := o.sizes
	if s.Group == results.Jobs {
		sizes = o.bytes
	}
	return o.wantsCase(s.Case, s.Group) && o.wantsPeer(s.Peer) && allows(o.isas, s.ISA) && allows(sizes, s.Size)
}
