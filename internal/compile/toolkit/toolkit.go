// Package toolkit finds the CUDA toolkit, for the generator and for tests. Users
// need none.
package toolkit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Release is the version of nvcc that makes the committed PTX. A driver refuses PTX
// that is newer than itself, so raising this shuts users out.
const Release = "12.4"

// Install says how to get the toolkit.
const Install = "micromamba create -p DIR -c conda-forge cuda-version=" + Release +
	" cuda-nvcc-tools cuda-nvcc-dev_linux-64 cuda-nvvm-impl cuda-cudart-dev cuda-driver-dev cuda-cccl, then set CUDA_HOME=DIR"

// Tool returns the path of a program such as nvcc: under $CUDA_HOME if that is set,
// and otherwise on PATH.
func Tool(name string) (string, error) {
	if home := os.Getenv("CUDA_HOME"); home != "" {
		name = filepath.Join(home, "bin", name)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%w; to get it: %s", err, Install)
	}
	return path, nil
}

// File returns the path of one of the toolkit's files, such as include/cuda.h.
func File(name string) (string, error) {
	nvcc, err := Tool("nvcc")
	if err != nil {
		return "", err
	}
	pattern := filepath.Join(nvcc, "..", "..", "targets", "*", name)
	found, _ := filepath.Glob(pattern)
	if len(found) == 0 {
		return "", fmt.Errorf("nothing matches %s; to get it: %s", pattern, Install)
	}
	return found[0], nil
}

// Run runs a command, and puts what it printed in any error.
func Run(command *exec.Cmd) (string, error) {
	output, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", filepath.Base(command.Path), err, output)
	}
	return string(output), nil
}
