//go:build !unix && !windows

package native

import "errors"

func mapExecutable([]byte) ([]byte, error) { return nil, errors.ErrUnsupported }

func unmap([]byte) {}
