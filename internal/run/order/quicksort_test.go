package order

import (
	"math/bits"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// defeatPivots returns keys on which every guess at a median is among the lowest of its part. It plays the
// sorter's own splits on keys that are all high, and lowers whichever is guessed until the guess is low.
func defeatPivots(n int) []int32 {
	const high = 1 << 30
	input, lowered := make([]int32, n), int32(0)
	for i := range input {
		input[i] = high + int32(i)
	}
	s := newSorter(new(workspace), slices.Clone(input))
	for p := s.whole(); p.guesses > 0; _, p = s.split(p, 1) {
		keys := s.keys[p.start:p.end]
		for guess := s.guessMedian(keys); guess >= high; guess = s.guessMedian(keys) {
			lowered++
			keys[slices.Index(keys, guess)], input[guess-high] = lowered, lowered
		}
	}
	return input
}

func TestPoorPivotsCostOnlySoMuch(t *testing.T) {
	const n = 8000
	s, logarithm := newSorter(new(workspace), defeatPivots(n)), bits.Len(n)
	want := slices.Sorted(slices.Values(s.keys))
	again := slices.Clone(s.keys)

	moved := 0
	var follow func(p part[int32])
	follow = func(p part[int32]) {
		if p.len() > s.short && p.lowest < p.highest {
			moved += p.len()
			low, high := s.split(p, 1)
			follow(low)
			follow(high)
		}
	}
	follow(s.whole())
	require.Greater(t, moved, 2*logarithm*n, "the input is no longer hard")
	require.LessOrEqual(t, moved, (2*logarithm+32)*n)

	sortKeys(new(workspace), again, 1)
	require.Equal(t, want, again)
}
