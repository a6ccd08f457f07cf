//go:build !purego && (amd64 || arm64)

package kerneltest

import (
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
)

// stackOfFault runs f on nil operands. A profiler's signal unwinds the same way.
func stackOfFault(f kernel.Func) (stack string) {
	defer func() {
		if recover() != nil {
			stack = string(debug.Stack())
		}
	}()
	f(100, nil, nil, nil, nil, kernel.Words{Lo: 1}, false)
	return ""
}

func TestTracebacksPassThroughAssembly(t *testing.T) {
	for _, k := range generated.Catalogue() {
		for _, f := range k.Funcs[:asm.Level+1] {
			name := runtime.FuncForPC(reflect.ValueOf(f).Pointer()).Name()
			if !strings.Contains(name, "/asm.") {
				continue
			}
			stack := stackOfFault(f)
			if _, callers, _ := strings.Cut(stack, name+"("); !strings.Contains(callers, t.Name()) {
				t.Fatalf("%v: the trace does not lead from %s to its caller:\n%s", k, name, stack)
			}
		}
	}
}
