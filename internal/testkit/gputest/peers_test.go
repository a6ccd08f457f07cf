package gputest

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/cuda"
	"github.com/lanewise-go/lanewise/internal/compile/toolkit"
)

// Each peer takes a device and a size, and prints lines of a name, a figure and its unit.
var (
	//go:embed peers/thrust.cu
	thrustSource []byte
	//go:embed peers/pytorch.py
	pytorchSource string
)

func BenchmarkThrust(b *testing.B) {
	p, isCUDA := open(b).AsCUDA()
	nvcc, err := toolkit.Tool("nvcc")
	if !isCUDA || *useStandIn || err != nil {
		b.Skip("Thrust needs nvcc and a GPU: ", err)
	}
	program := filepath.Join(b.TempDir(), "thrust")
	require.NoError(b, os.WriteFile(program+".cu", thrustSource, 0o666))
	_, err = toolkit.Run(exec.Command(nvcc, "-std=c++17", "-O3", "-arch=native", "-o", program, program+".cu"))
	require.NoError(b, err)
	reportPeer(b, p.Place(), program, strconv.Itoa(p.Index()))
}

func BenchmarkPyTorch(b *testing.B) {
	p, name, check := open(b), "cpu", "import torch"
	if typed, ok := p.AsCUDA(); ok {
		name, check = fmt.Sprint("cuda:", typed.Index()), "import torch; assert torch.cuda.is_available()"
	} else if p.Kind() != device.KindCPU {
		b.Skip("PyTorch has no such place")
	}
	if err := exec.Command("python3", "-c", check).Run(); err != nil {
		b.Skipf("python3 -c %q: %v", check, err)
	}
	reportPeer(b, p, "python3", "-c", pytorchSource, name)
}

func reportPeer(b *testing.B, p device.Place, program string, arguments ...string) {
	if p.Kind() == device.KindCUDA {
		require.NoError(b, cuda.Trim(p))
	}
	command := exec.Command(program, append(arguments, strconv.Itoa(*operandBytes))...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	require.NoError(b, err)
	for line := range strings.Lines(string(output)) {
		var name, unit string
		var figure float64
		_, err := fmt.Sscan(line, &name, &figure, &unit)
		require.NoError(b, err, line)
		b.Run(name, func(b *testing.B) {
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(figure, unit)
		})
	}
}
