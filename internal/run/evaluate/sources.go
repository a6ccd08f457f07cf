package evaluate

import (
	"fmt"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/compile/graph"
	"github.com/lanewise-go/lanewise/internal/run/host"
	"github.com/lanewise-go/lanewise/internal/run/store"
)

// source is the memory of a From, Of or Var during a run. It is read from a copy if a
// destination could overwrite it too soon.
type source struct {
	address uint64
	bytes   int
	copied  bool

	read, written      unsafe.Pointer // on the host
	region, regionCopy store.Region   // of a vector
}

type placeName string

func (p placeName) String() string { return string(p) }

// sliceSite is where slices are, and where a formula with no memory runs.
var sliceSite = store.Site{Place: placeName("cpu")}

// open checks that every source is set, open and on one place, and notes its length in r.sizes.
func (r *run) open() error {
	for i, t := range r.form.Sources {
		var s source
		n, site := r.nodes[t.Position], &sliceSite
		length := int(n.Words.Lo)
		switch n.Binding() {
		case graph.Unset:
			return fmt.Errorf("%w: a Var of %v has not been set", graph.ErrNil, n.Result)
		case graph.ToSlice:
			s.read, s.address = n.Memory, uint64(uintptr(n.Memory))
		case graph.ToVector:
			var err error
			if s.region, length, err = (*store.View)(n.Memory).Open(); err != nil {
				if i == 0 && r.form.Op == nil {
					return store.Named("dst", err)
				}
				return err
			}
			site, s.read, s.address = &s.region.Site, s.region.Pointer(), s.region.Addr()
		}
		if r.site != nil {
			if err := r.site.Mixes(site); err != nil {
				return err
			}
		}
		if r.site == nil || r.site == &sliceSite { // the first vector's setting limits the threads
			r.site = site
		}
		s.written, s.bytes = s.read, length*t.Result.Size()
		r.sources, r.sizes = append(r.sources, s), append(r.sizes, length)
	}
	if r.site == nil {
		r.site = &sliceSite
	}
	return nil
}

// copyAside makes the run read the source from a copy.
func (s *source) copyAside(site *store.Site) (err error) {
	switch {
	case s.copied || site.Meta:
	case site.Device != nil:
		s.regionCopy, err = s.region.Stage(s.bytes)
		s.copied = err == nil
	default:
		s.read, err = host.Clone(new([]byte), s.read, s.bytes)
		s.copied = true
	}
	return err
}

func (s *source) release() error {
	if !s.copied || s.regionCopy.Storage == nil {
		return nil
	}
	return s.regionCopy.Release()
}

// announce tells the race detector what the run has touched. It comes last, since the
// caches and threads order whatever comes before them.
func (r *run) announce() {
	if !host.Racing {
		return
	}
	for i := range r.plan.Touches {
		l := r.latticeOf(&r.plan.Touches[i])
		base := r.sources[l.Source].written
		l.eachRun(0, l.Start, func(bit int64) {
			host.Touch(unsafe.Add(base, bit/8), int((bit%8+l.run+7)/8), l.Writes)
		})
	}
}
