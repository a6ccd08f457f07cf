package peers

import (
	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/f64"
	"github.com/viterin/vek"
	"github.com/viterin/vek/vek32"
	"gonum.org/v1/gonum/floats"

	"github.com/lanewise-go/lanewise/bench/sorts"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// Each call of a sort takes the next window of its input, as in package sorts.
const windows = "import itertools\nwindows = itertools.cycle(list(a.reshape(-1, n)))\n"

// NumPy gets its quickest sort, which for wide types is not stable as ours is.
var numpySorts = statements{
	"Sort":                windows + "dst[...] = next(windows); dst.sort()",
	"Sort/uint8":          windows + "dst[...] = next(windows); dst.sort(kind='stable')",
	"Sort/int16":          windows + "dst[...] = next(windows); dst.sort(kind='stable')",
	"ArgSort":             windows + "out = next(windows).argsort()",
	"ArgSort/int64/uint8": windows + "out = next(windows).argsort(kind='stable')",
	"TopK":                windows + "k = len(dst)\nx = next(windows); i = x.argpartition(-k)[-k:]; out = i[x[i].argsort()[::-1]]",
	"CumSum":              "np.add.accumulate(a, dtype=a.dtype, out=dst)",
	"Take":                "table.take(index, out=dst, mode='wrap')",
	"Put":                 "dst[index] = a",
	"Histogram":           "bins = len(dst)\nout = np.bincount(a, minlength=bins)",
}

var torchSorts = statements{
	"Sort":      windows + "i = temporary('int64')\ntorch.sort(next(windows), out=(dst, i))",
	"ArgSort":   windows + "t = temporary($S)\ntorch.sort(next(windows), stable=True, out=(t, dst))",
	"TopK":      windows + "k = len(dst)\nt = torch.empty(k, dtype=a.dtype)\ntorch.topk(next(windows), k, out=(t, dst))",
	"CumSum":    "torch.cumsum(a, 0, dtype=a.dtype, out=dst)",
	"Take":      "torch.index_select(table, 0, index, out=dst)",
	"Put":       "dst.index_put_((index,), a)",
	"Histogram": "bins = len(dst)\nout = torch.bincount(a, minlength=bins)",
}

func tphakalaSorts(l library) {
	l.add("CumSum", between(f32.CumulativeSum), between(f64.CumulativeSum))
}

func viterinSorts(l library) {
	l.add("CumSum", betweenTo(vek32.CumSum_Into), betweenTo(vek.CumSum_Into))
	l["Take/float64/int64"] = func(x *workload.Args, times int) {
		for range times {
			vek.Gather_Into(workload.Vector[float64](x, 0), workload.Vector[float64](x, 1), workload.Vector[int](x, 2))
		}
	}
}

func gonumSorts(l library) {
	l.add("CumSum", betweenTo(floats.CumSum))
	l["ArgSort/int64/float64"] = workload.Prepared(func(x *workload.Args) func() {
		values := make([]float64, x.N)
		return func() {
			copy(values, sorts.Window[float64](x))
			floats.Argsort(values, workload.Vector[int](x, 0))
		}
	})
}
