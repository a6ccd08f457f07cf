package asm

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Emulated runs set LANEWISE_EXPECT_ISA, to prove which instruction set they cover.
func TestExpectedLevel(t *testing.T) {
	want := os.Getenv("LANEWISE_EXPECT_ISA")
	if want == "" {
		want = Names[capped(detect(), os.Getenv("LANEWISE_ISA"))]
	}
	require.Equal(t, want, Names[Level])
}

func TestCap(t *testing.T) {
	best := len(Names) - 1
	for level, name := range Names {
		require.Equal(t, level, capped(best, name))
		require.Zero(t, capped(0, name))
	}
	require.Equal(t, best, capped(best, ""))
	require.Equal(t, best, capped(best, "avx512"))
	require.NotContains(t, Names[capped(best, "neon")], "avx")
}

func TestUnknownCapIsReported(t *testing.T) {
	child := exec.Command(os.Args[0], "-test.run=TestExpectedLevel")
	child.Env = append(os.Environ(), "LANEWISE_ISA=AVX3", "LANEWISE_EXPECT_ISA=portable")
	output, err := child.CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.True(t, strings.HasPrefix(string(output), `lanewise: LANEWISE_ISA="AVX3" is not one of portable, neon, avx2, avx512`), "%s", output)
}

func TestOldMacOSGetsNoAVX512(t *testing.T) {
	for release, want := range map[string]bool{"19.6.0": false, "21.2.0": false, "21.3.0": true, "21.10.0": true, "22.0.0": true, "": false} {
		require.Equal(t, want, darwinKeepsMasks(release), release)
	}
}
