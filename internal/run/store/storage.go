// Package store is the untyped inside of vectors and references: memory on any
// place, views of it, and the checks and copies round each kernel call.
package store

import (
	"fmt"
	"math"
	"os"
	"sync/atomic"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/internal/run/host"
)

// Site is where a storage lives. With neither Device nor Meta, it is host memory.
type Site struct {
	Place   fmt.Stringer // a device.Place
	Device  backend.Device
	Pinner  backend.Pinner
	Meta    bool
	Threads int
}

// OnHost reports whether the CPU can reach the memory.
func (s *Site) OnHost() bool { return s.Device == nil && !s.Meta }

// Mixes returns ErrPlaceMismatch unless one kernel can work on both sites.
func (s *Site) Mixes(other *Site) error {
	if s.Device != other.Device || s.Meta != other.Meta {
		return fmt.Errorf("%w: %v and %v", fault.ErrPlaceMismatch, s.Place, other.Place)
	}
	return nil
}

// Storage is memory that views and references share. It may move as it grows.
type Storage struct {
	Site
	block atomic.Pointer[block] // nil once closed
	Bytes int
}

// block is one allocation. Host memory belongs to the collector, so work that is
// running, or a slice that a user holds, outlives Close safely.
type block struct {
	host     unsafe.Pointer
	buffer   backend.Buffer // device memory, or the pin on host memory
	capacity int
}

// maxBytes keeps every sum of two offsets from overflowing.
const maxBytes = math.MaxInt / 2

// Bytes returns the size of n elements.
func Bytes(n, size int) (int, error) {
	switch {
	case n < 0:
		return 0, fmt.Errorf("%w: %d is negative", fault.ErrLength, n)
	case n > maxBytes/size:
		return 0, fmt.Errorf("%w: %d elements of %d bytes cannot be addressed", fault.ErrOutOfMemory, n, size)
	}
	return n * size, nil
}

// allocate returns a block, which on the host is zeroed.
func (s *Site) allocate(bytes int) (b *block, err error) {
	b = &block{capacity: bytes}
	var memory []byte
	switch {
	case s.Meta || bytes == 0:
	case s.Device != nil:
		b.buffer, err = s.Device.Alloc(bytes)
	case s.Pinner != nil:
		// Pages are locked whole, so these must hold nothing else.
		page := os.Getpagesize()
		whole := (bytes + page - 1) / page * page
		if memory, err = host.Memory(whole + page); err == nil {
			memory = memory[-uintptr(unsafe.Pointer(&memory[0]))%uintptr(page):][:whole]
			b.buffer, err = s.Pinner.Pin(memory)
		}
	default:
		memory, err = host.Memory(bytes)
	}
	b.host = unsafe.Pointer(unsafe.SliceData(memory))
	return b, err
}

func (b *block) free() error {
	if b == nil || b.buffer == nil {
		return nil
	}
	return b.buffer.Free()
}

func newStorage(site Site, b *block) *Storage {
	s := &Storage{Site: site, Bytes: b.capacity}
	s.block.Store(b)
	return s
}

// resize keeps the prefix. It reports whether any bytes gained are known to be zero.
func (s *Storage) resize(bytes int) (zeroed bool, err error) {
	old := s.block.Load()
	if old == nil {
		return false, fault.ErrClosed
	}
	if bytes <= old.capacity {
		s.Bytes = bytes
		return false, nil
	}
	// Room to spare makes a run of small steps take linear time.
	ample := max(bytes, min(old.capacity+old.capacity/2+64, maxBytes))
	grown, err := s.allocate(ample)
	if err != nil && ample > bytes {
		grown, err = s.allocate(bytes)
	}
	if err != nil {
		return false, err
	}
	if err = (Region{s, grown, 0}).CopyFrom(Region{s, old, 0}, s.Bytes); err == nil && !s.block.CompareAndSwap(old, grown) {
		err = fault.ErrClosed
	}
	if err != nil {
		_ = grown.free() // the first error is the cause
		return false, err
	}
	s.Bytes = bytes
	return s.OnHost(), old.free()
}

// Region is a position in an open storage.
type Region struct {
	*Storage
	memory *block
	offset int
}

// Pointer returns the position in host memory.
func (r Region) Pointer() unsafe.Pointer {
	if r.offset >= r.memory.capacity || r.memory.host == nil {
		return r.memory.host // an empty region at the end must not point past its block
	}
	return unsafe.Add(r.memory.host, r.offset)
}

// Span returns the position in device memory.
func (r Region) Span() backend.Span { return backend.Span{Buffer: r.memory.buffer, Offset: r.offset} }

// Addr returns the position as a number. On meta it is the offset.
func (r Region) Addr() uint64 {
	if r.Device != nil && r.memory.buffer != nil {
		return r.memory.buffer.Addr() + uint64(r.offset)
	}
	return uint64(uintptr(r.memory.host)) + uint64(r.offset)
}

func (r Region) bytes(n int) []byte { return unsafe.Slice((*byte)(r.Pointer()), n) }

// Plus returns the position some bytes on.
func (r Region) Plus(bytes int) Region {
	r.offset += bytes
	return r
}
