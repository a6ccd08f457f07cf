package simd

import "github.com/lanewise-go/lanewise/templates/lane"

// Program is a lane program with at most one fold and one flag, as kernels have.
type Program struct {
	lane.Program
	lane.Fold
	Vectors [4]lane.Layout
	Flag    lane.Node
}

func kernelProgram(source lane.Program) Program {
	p := Program{Program: source, Flag: source.Flags[0]}
	if p.Shape == lane.Reduce {
		p.Fold = p.Folds[0]
	}
	for i, o := range p.Operands {
		p.Vectors[i] = o.Layout
	}
	return p
}

// Strides returns how far each operand moves for each element. A filter's output moves by itself.
func (p Program) Strides() (bytes [4]int) {
	for i, layout := range p.Vectors {
		if p.Shape != lane.Filter || i != lane.FilterOutput {
			bytes[i] = layout.Bytes()
		}
	}
	return bytes
}
