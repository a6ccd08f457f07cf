package examples_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/examples/images"
	"github.com/lanewise-go/lanewise/internal/testkit/plain"
)

const pixels = 101 * 53

var mean, deviation = [3]float32{123.7, 116.3, 103.5}, [3]float32{58.4, 57.1, 57.4}

func TestPlanesAndBack(t *testing.T) {
	rgb := randomBytes(1, 3*pixels)
	planes, wantPlanes := pair[float32](len(rgb))
	require.NoError(t, images.ToPlanes(planes, rgb, mean, deviation))
	plain.ToPlanes(wantPlanes, rgb, mean, deviation)
	require.Equal(t, wantPlanes, planes)

	got, want := pair[byte](len(rgb))
	require.NoError(t, images.FromPlanes(got, planes, mean, deviation))
	require.Equal(t, rgb, got)

	planes = uniform[float32](2, len(rgb), -4, 4) // which goes past both ends of a byte
	require.NoError(t, images.FromPlanes(got, planes, mean, deviation))
	plain.FromPlanes(want, planes, mean, deviation)
	require.Equal(t, want, got)
}

func TestGamma(t *testing.T) {
	src, table := randomBytes(1, pixels), (*[256]byte)(randomBytes(2, 256))
	got, want := pair[byte](pixels)
	require.NoError(t, images.Gamma(got, src, table))
	plain.Gamma(want, src, table)
	require.Equal(t, want, got)
}

func TestOver(t *testing.T) {
	top, bottom := randomBytes(1, 4*pixels), randomBytes(2, 4*pixels)
	got, want := pair[byte](len(top))
	require.NoError(t, images.Over(got, top, bottom))
	plain.Over(want, top, bottom)
	require.Equal(t, want, got)
}
