package device

import (
	"fmt"

	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/internal/run/store"
)

// Count returns how many places of a kind can hold vectors. It is 0 if the driver,
// the device or the back end's import is missing. A device that is too old keeps its
// index but is not counted, so use [Available] to list them.
func Count(k Kind) int { return len(usable(k)) }

// usable returns the indexes of the places of a kind that can hold vectors.
func usable(k Kind) []int {
	if k == KindCPU || k == KindMeta || k == KindPinned && Count(KindCUDA) > 0 {
		return []int{0}
	}
	if b, ok := backend.Lookup(k.String()); ok {
		return b.Usable()
	}
	return nil
}

// Available returns, in order, the places that can hold data, which meta cannot.
// An OpenCL device appears under sycl and again under its own type.
func Available() []Place {
	var places []Place
	for k := KindCPU; k.defined(); k++ {
		for _, i := range usable(k) {
			if k != KindMeta {
				places = append(places, place(k, i).resolved())
			}
		}
	}
	return places
}

// Synchronize waits for the work that is queued on a place, and returns its errors.
func Synchronize(p Place) error {
	site, err := siteOf(p)
	if err == nil && site.Device != nil {
		err = site.Device.Synchronize()
	}
	return failed("Synchronize", err)
}

// resolved returns the one name that a vector's place has.
func (p Place) resolved() Place {
	if kinds[p.kind].maxIndex <= 0 {
		return Place{kind: p.kind}
	}
	return Place{p.kind, true, p.index}
}

// open returns the device of a place that needs a back end.
func (p Place) open() (backend.Device, error) {
	kind := p.kind
	if kind == KindPinned {
		kind = KindCUDA
	}
	b, ok := backend.Lookup(kind.String())
	switch {
	case !ok:
		return nil, fmt.Errorf(`%w: %v needs the line import _ "github.com/lanewise-go/lanewise/device/%s"`, ErrNoDevice, p, kinds[kind].backEnd)
	case p.index < 0:
		return nil, fmt.Errorf("%w: %v has a negative index", ErrNoDevice, p)
	}
	device, err := b.Open(p.index)
	if err != nil && p.kind == KindPinned { // any device can lock memory for all of them
		for _, index := range b.Usable() {
			if other, otherErr := b.Open(index); otherErr == nil {
				return other, nil
			}
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%v: %w", p, err)
	}
	return device, nil
}

func siteOf(on Target) (site store.Site, err error) {
	if on == nil || on == Target((*Place)(nil)) || on == Target((*Config)(nil)) {
		return site, fmt.Errorf("%w: the target is nil", ErrNoDevice)
	}
	p, threads := on.target()
	site = store.Site{Place: p.resolved(), Meta: p.kind == KindMeta, Threads: threads}
	switch {
	case threads < 0:
		err = fmt.Errorf("%w: Config.Threads is %d", ErrOutOfRange, threads)
	case p.kind == KindUndefined:
		err = fmt.Errorf("%w: the place is undefined", ErrNoDevice)
	case kinds[p.kind].backEnd != "":
		site.Device, err = p.open()
	}
	if p.kind == KindPinned {
		site.Pinner, _ = site.Device.(backend.Pinner)
		site.Device = nil
	}
	return site, err
}
