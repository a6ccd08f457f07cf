//go:build !(((linux && !android) || windows) && (amd64 || arm64))

package dynlib

import (
	"errors"
	"runtime"
)

var errUnsupported = errors.New("drivers cannot be loaded on " + runtime.GOOS + "/" + runtime.GOARCH)

func open(string) (uintptr, error) { return 0, errUnsupported }

func find(uintptr, string) (uintptr, error) { return 0, errUnsupported }

func call(uintptr, []uintptr) uintptr { panic(errUnsupported) }
