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

// A peer is given a device, and reads lines of an event's name and a length. For each
// that it knows and has room for, it prints the same line and the seconds for one call.
var (
	//go:embed peers/cub.cu
	cubSource []byte
	//go:embed peers/pytorch.py
	pytorchSource string
)

func raceCUB(b *testing.B, p device.Place, heats []heat) map[heat]float64 {
	typed, isCUDA := p.AsCUDA()
	nvcc, err := toolkit.Tool("nvcc")
	if !isCUDA || *useStandIn || err != nil {
		fmt.Println("CUB does not run, since it needs a GPU and nvcc")
		return nil
	}
	program := filepath.Join(b.TempDir(), "cub")
	require.NoError(b, os.WriteFile(program+".cu", cubSource, 0o666))
	_, err = toolkit.Run(exec.Command(nvcc, "-std=c++17", "-O3", "-arch=native", "-o", program, program+".cu"))
	require.NoError(b, err)
	return racePeer(b, p, heats, program, strconv.Itoa(typed.Index()))
}

func racePyTorch(b *testing.B, p device.Place, heats []heat) map[heat]float64 {
	name, check := "cpu", "import torch"
	typed, isCUDA := p.AsCUDA()
	if isCUDA {
		name, check = fmt.Sprint("cuda:", typed.Index()), "import torch; assert torch.cuda.is_available()"
	}
	if !isCUDA && p.Kind() != device.KindCPU || *useStandIn || exec.Command("python3", "-c", check).Run() != nil {
		fmt.Println("PyTorch does not run, since python3 does not have it for", p)
		return nil
	}
	return racePeer(b, p, heats, "python3", "-c", pytorchSource, name)
}

func racePeer(b *testing.B, p device.Place, heats []heat, program string, arguments ...string) map[heat]float64 {
	if p.Kind() == device.KindCUDA {
		require.NoError(b, cuda.Trim(p))
	}
	var requests strings.Builder
	for _, h := range heats {
		fmt.Fprintln(&requests, h.name, h.n)
	}
	command := exec.Command(program, arguments...)
	command.Stdin, command.Stderr = strings.NewReader(requests.String()), os.Stderr
	output, err := command.Output()
	if err != nil { // what it did print is still worth having
		b.Errorf("%s: %v", filepath.Base(program), err)
	}
	times := map[heat]float64{}
	for line := range strings.Lines(string(output)) {
		var h heat
		var seconds float64
		_, err := fmt.Sscan(line, &h.name, &h.n, &seconds)
		require.NoError(b, err, line)
		times[h] = seconds
	}
	return times
}
