package plain

import (
	"math"
	"math/bits"

	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// Dot is the job in package search.
func Dot[A float32 | int32, T float32 | int8](scores []A, rows, query []T) {
	for r := range scores {
		var total A
		for i, x := range rows[r*len(query):][:len(query)] {
			total += A(x) * A(query[i])
		}
		scores[r] = total
	}
}

// Cosine is the job in package search.
func Cosine[A float32 | int32, T float32 | int8](scores []float32, rows, query []T) {
	var querySquares [1]A
	Dot(querySquares[:], query, query)
	for r := range scores {
		var dot, squares A
		for i, x := range rows[r*len(query):][:len(query)] {
			dot += A(x) * A(query[i])
			squares += A(x) * A(x)
		}
		scores[r] = float32(float64(dot) / math.Sqrt(float64(squares)*float64(querySquares[0])))
	}
}

// L2 is the job in package search.
func L2[A float32 | int32, T float32 | int8](scores []A, rows, query []T) {
	for r := range scores {
		var total A
		for i, x := range rows[r*len(query):][:len(query)] {
			d := A(x) - A(query[i])
			total += d * d
		}
		scores[r] = total
	}
}

// OnHalves returns a search of Float16 rows, which widens a few of them at a time.
func OnHalves(search func(scores, rows, query []float32)) func(scores []float32, rows, query []num.Float16) {
	const batch = 16
	var wideRows, wideQuery []float32
	widen := func(wide []float32, halves []num.Float16) []float32 {
		for _, x := range halves {
			wide = append(wide, workload.FromFloat16(x))
		}
		return wide
	}
	return func(scores []float32, rows, query []num.Float16) {
		wideQuery = widen(wideQuery[:0], query)
		for start := 0; start < len(scores); start += batch {
			end := min(start+batch, len(scores))
			wideRows = widen(wideRows[:0], rows[start*len(query):end*len(query)])
			search(scores[start:end], wideRows, wideQuery)
		}
	}
}

// Hamming is the job in package search.
func Hamming(distances []int32, rows, query []uint64) {
	for r := range distances {
		total := 0
		for i, x := range rows[r*len(query):][:len(query)] {
			total += bits.OnesCount64(x ^ query[i])
		}
		distances[r] = int32(total)
	}
}
