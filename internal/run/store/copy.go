package store

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
)

// Read fills dst from the region.
func (r Region) Read(dst []byte) error {
	switch {
	case r.Meta:
		return fault.ErrNoData
	case len(dst) == 0:
		return nil
	case r.Device != nil:
		return r.Device.Download(dst, r.Span())
	}
	return copyOnHost(dst, r.bytes(len(dst)), r.Threads)
}

// Write copies src to the region.
func (r Region) Write(src []byte) error {
	switch {
	case r.Meta || len(src) == 0:
		return nil
	case r.Device != nil:
		return r.Device.Upload(r.Span(), src)
	}
	return copyOnHost(r.bytes(len(src)), src, r.Threads)
}

// copyOnHost uses a kernel, for its threads and its streaming stores.
func copyOnHost(dst, src []byte, threads int) error {
	if host.Short(len(src), 1) {
		copy(dst, src)
		return nil
	}
	c := host.Call{Kernel: &generated.Copy, N: len(src), Threads: threads}
	c.Vectors[0], c.Vectors[1] = unsafe.Pointer(&dst[0]), unsafe.Pointer(&src[0])
	return c.Map()
}

// Copy copies between views of one type and length, on any places.
func Copy(dst, src *View) error {
	if p, n := dst.Host(); n > 0 && host.Short(n, uintptr(dst.Type.Size())) {
		if q, m := src.Host(); m == n {
			copy(unsafe.Slice((*byte)(p), n*dst.Type.Size()), unsafe.Slice((*byte)(q), n*dst.Type.Size()))
			return nil
		}
	}
	to, n, err := dst.Open()
	from, m, srcErr := src.Open()
	if err = errors.Join(Named("dst", err), Named("src", srcErr)); err != nil {
		return err
	}
	if n != m {
		return fmt.Errorf("%w: len(dst) = %d, len(src) = %d", fault.ErrLength, n, m)
	}
	return to.CopyFrom(from, n*dst.Type.Size())
}

// CopyFrom copies some bytes from any place, as if they had been read first.
func (r Region) CopyFrom(src Region, bytes int) error {
	switch {
	case r.Meta:
		return nil
	case src.OnHost():
		return r.Write(src.bytes(bytes))
	case src.Meta || bytes == 0:
		return src.Read(nil)
	case r.OnHost():
		return src.Read(r.bytes(bytes))
	case r.Device != src.Device:
		return copyThroughHost(r, src, bytes)
	case r.Addr() == src.Addr():
		return nil
	case kernel.Collide(r.Addr(), bytes, src.Addr(), bytes):
		staged, err := src.Stage(bytes)
		if err != nil {
			return err
		}
		return errors.Join(r.CopyFrom(staged, bytes), staged.Release())
	}
	return r.Device.Copy(r.Span(), src.Span(), bytes)
}

func copyThroughHost(dst, src Region, bytes int) error {
	const most = 16 << 20
	buffer := make([]byte, min(bytes, most))
	for done := 0; done < bytes; done += most {
		part := buffer[:min(most, bytes-done)]
		if err := src.Plus(done).Read(part); err != nil {
			return err
		}
		if err := dst.Plus(done).Write(part); err != nil {
			return err
		}
	}
	return nil
}

// Stage returns a copy of some bytes on the same place, which the caller releases.
func (r Region) Stage(bytes int) (Region, error) {
	b, err := r.allocate(bytes)
	if err != nil {
		return r, err
	}
	staged := Region{r.Storage, b, 0}
	if err := staged.CopyFrom(r, bytes); err != nil {
		return r, errors.Join(err, b.free())
	}
	return staged, nil
}

// Release frees what Stage returned.
func (r Region) Release() error { return r.memory.free() }
