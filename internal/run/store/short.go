package store

import (
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// The functions here give the commonest calls, on open host memory, a way round
// the general checks. They only ever say no, and leave the reason to those.

// Host returns the view's memory and length if it is open, on the host and not
// empty. Otherwise the length is -1.
func (v *View) Host() (p unsafe.Pointer, n int) {
	if v.Ended() {
		return nil, -1
	}
	s := v.Storage
	b := s.block.Load()
	if b == nil || b.host == nil {
		return nil, -1
	}
	if v.Resizable {
		return b.host, kernel.Count(v.Type, s.Bytes)
	}
	if v.length == 0 || v.Offset+v.length*v.Type.Size() > s.Bytes {
		return nil, -1
	}
	return unsafe.Add(b.host, v.Offset), v.length
}

// HostElement returns the address of some bytes in a storage, if they are in open
// host memory, and else nil.
func (s *Storage) HostElement(offset, size int) unsafe.Pointer {
	if s == nil || offset < 0 || offset > s.Bytes-size {
		return nil
	}
	if b := s.block.Load(); b != nil && b.host != nil {
		return unsafe.Add(b.host, offset)
	}
	return nil
}
