package gpucode

import (
	"strings"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// Features is a set of things that OpenCL lets a device lack.
type Features uint8

// The features.
const (
	Float64 Features = 1 << iota
	Subnormals
	RoundedDivision
	WideAtomics

	AllFeatures = Float64 | Subnormals | RoundedDivision | WideAtomics
)

func (f Features) String() string {
	var names []string
	for i, name := range []string{"float64", "float32 subnormals", "correctly rounded float32 division and square root", "64-bit atomics"} {
		if f&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// featuresOf returns what a node needs to give the right bits.
func featuresOf(n lane.Node) (needs Features) {
	for _, value := range append(n.Args(), n) {
		switch op := n.Op(); {
		case value.Type() == lane.F64:
			needs |= Float64
		case value.Type() != lane.F32, op == lane.Bitcast, op == lane.Select, op == opElement, len(n.Args()) == 0:
		case op == lane.ToFloat, op == lane.ToInt, op == lane.Saturate, op == lane.ToHalf, op == lane.FromHalf: // a subnormal acts as zero there
		case op == lane.Div, op == lane.Sqrt:
			needs |= Subnormals | RoundedDivision
		default:
			needs |= Subnormals
		}
	}
	return needs
}
