package device

import (
	"fmt"
	"strings"

	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/kernel"
)

// String returns the type, length, place and elements, as in
// "float32[3] on cpu: [1 2 3]". Of a long vector it reads and shows only the ends.
func (v *Vector[T]) String() string {
	const shownAtEachEnd = 5
	t := num.TypeOf[T]()
	r, n, err := v.view().Open()
	if err != nil {
		return fmt.Sprintf("%v vector: %v", t, err)
	}
	title := fmt.Sprintf("%v[%d] on %v: ", t, n, r.Place)
	if r.Meta {
		return title + "META"
	}
	shown := make([]T, min(n, 2*shownAtEachEnd))
	front := len(shown) / 2
	if err = r.Read(bytesOf(shown[:front])); err == nil {
		err = r.Plus((n - len(shown[front:])) * t.Size()).Read(bytesOf(shown[front:]))
	}
	makeValid(shown)
	switch {
	case err != nil:
		return title + err.Error()
	case len(shown) == n:
		return title + fmt.Sprint(shown)
	}
	return title + strings.TrimSuffix(fmt.Sprint(shown[:front]), "]") + " ... " + fmt.Sprint(shown[front:])[1:]
}

// makeValid sets bools that are true to the only such byte that Go's own code allows for.
func makeValid[T num.Element](elements []T) {
	if num.TypeOf[T]() == kernel.Bool {
		raw := bytesOf(elements)
		for i, b := range raw {
			raw[i] = min(b, 1)
		}
	}
}
