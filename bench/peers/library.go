package peers

import (
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// library is a Go library's functions, by the name of the case that each does.
type library map[string]workload.Runner

const inPlaceOnly = " in place"

func (l library) find(c *workload.Case, inPlace bool) workload.Runner {
	if run := l[c.Name+inPlaceOnly]; run != nil && inPlace {
		return run
	}
	return l[c.Name]
}

// function is a library's function, with the end of its case's name.
type function struct {
	suffix string
	run    workload.Runner
}

func (l library) add(op string, functions ...function) {
	for _, f := range functions {
		l[op+f.suffix] = f.run
	}
}

// as names the types of a function whose Go types only stand for them.
func (f function) as(types string) function { return function{"/" + types, f.run} }

func one[T num.Element]() string { return "/" + num.TypeOf[T]().String() }

// These adapt each form of function. An operation whose result is always bool or
// always its operand's type has one type in its name, and the others have two.

func binary[T num.Element](f func(dst, a, b []T)) function {
	return function{one[T](), func(x *workload.Args, times int) {
		dst, a, b := workload.Vector[T](x, 0), workload.Vector[T](x, 1), workload.Vector[T](x, 2)
		for range times {
			f(dst, a, b)
		}
	}}
}

func ternary[T num.Element](f func(dst, a, b, c []T)) function {
	return function{one[T](), func(x *workload.Args, times int) {
		dst, a, b, c := workload.Vector[T](x, 0), workload.Vector[T](x, 1), workload.Vector[T](x, 2), workload.Vector[T](x, 3)
		for range times {
			f(dst, a, b, c)
		}
	}}
}

func binaryTo[D, T num.Element](f func(dst []D, a, b []T) []D) function {
	return function{one[T](), func(x *workload.Args, times int) {
		dst, a, b := workload.Vector[D](x, 0), workload.Vector[T](x, 1), workload.Vector[T](x, 2)
		for range times {
			f(dst, a, b)
		}
	}}
}

func byScalar[T num.Element](f func(dst, a []T, s T)) function {
	return function{one[T](), func(x *workload.Args, times int) {
		dst, a, s := workload.Vector[T](x, 0), workload.Vector[T](x, 1), *workload.Single[T](x, 2)
		for range times {
			f(dst, a, s)
		}
	}}
}

func byScalarTo[D, T num.Element](f func(dst []D, a []T, s T) []D) function {
	return function{one[T](), func(x *workload.Args, times int) {
		dst, a, s := workload.Vector[D](x, 0), workload.Vector[T](x, 1), *workload.Single[T](x, 2)
		for range times {
			f(dst, a, s)
		}
	}}
}

func clamping[T num.Element](f func(dst, a []T, lo, hi T)) function {
	return function{one[T](), func(x *workload.Args, times int) {
		dst, a, lo, hi := workload.Vector[T](x, 0), workload.Vector[T](x, 1), *workload.Single[T](x, 2), *workload.Single[T](x, 3)
		for range times {
			f(dst, a, lo, hi)
		}
	}}
}

func between[D, T num.Element](f func(dst []D, a []T)) function {
	return function{one[D]() + one[T](), func(x *workload.Args, times int) {
		dst, a := workload.Vector[D](x, 0), workload.Vector[T](x, 1)
		for range times {
			f(dst, a)
		}
	}}
}

func betweenTo[D, T num.Element](f func(dst []D, a []T) []D) function {
	return function{one[D]() + one[T](), func(x *workload.Args, times int) {
		dst, a := workload.Vector[D](x, 0), workload.Vector[T](x, 1)
		for range times {
			f(dst, a)
		}
	}}
}

func unary[T num.Element](f func(dst, a []T)) function { return function{one[T](), between(f).run} }

func unaryTo[T num.Element](f func(dst, a []T) []T) function {
	return function{one[T](), betweenTo(f).run}
}

func updating[T num.Element](f func(a, b []T)) function {
	return function{one[T]() + inPlaceOnly, func(x *workload.Args, times int) {
		a, b := workload.Vector[T](x, 0), workload.Vector[T](x, 2)
		for range times {
			f(a, b)
		}
	}}
}

func updatingBy[T num.Element](f func(a []T, s T)) function {
	return function{one[T]() + inPlaceOnly, func(x *workload.Args, times int) {
		a, s := workload.Vector[T](x, 0), *workload.Single[T](x, 2)
		for range times {
			f(a, s)
		}
	}}
}

func replacing[T num.Element](f func(a []T)) function {
	return function{one[T]() + inPlaceOnly, func(x *workload.Args, times int) {
		a := workload.Vector[T](x, 0)
		for range times {
			f(a)
		}
	}}
}

func folding[R, T num.Element](f func(a []T) R) function {
	return function{one[T](), func(x *workload.Args, times int) {
		a, result := workload.Vector[T](x, 0), workload.Single[R](x, 1)
		for range times {
			*result = f(a)
		}
	}}
}

func foldingPairs[R, T num.Element](f func(a, b []T) R) function {
	return function{one[T](), func(x *workload.Args, times int) {
		a, b, result := workload.Vector[T](x, 0), workload.Vector[T](x, 1), workload.Single[R](x, 2)
		for range times {
			*result = f(a, b)
		}
	}}
}

// twice repeats the type in f's name, for an operation that has two.
func (f function) twice() function {
	types, _ := strings.CutSuffix(f.suffix, inPlaceOnly)
	return function{types + f.suffix, f.run}
}

func moduleVersion(path string) string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range build.Deps {
			if module.Path == path {
				return module.Version
			}
		}
	}
	return runtime.Version()
}
