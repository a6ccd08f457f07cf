// Package lanewise is the root of a library of elementwise kernels for every
// numeric type, which give the same bits on every machine. It exports nothing.
// The public packages are:
//
//   - [github.com/lanewise-go/lanewise/device/expr]: whole formulas in one pass
//   - [github.com/lanewise-go/lanewise/device/cpu]: kernels on plain slices
//   - [github.com/lanewise-go/lanewise/device]: places, vectors and references
//   - [github.com/lanewise-go/lanewise/device/num]: element types
//
// Running go generate here rewrites every emitted file from templates/.
package lanewise

//go:generate go run ./gen/coefficients
//go:generate go run ./gen
