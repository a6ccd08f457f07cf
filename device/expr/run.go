package expr

import (
	"errors"
	"fmt"
	"sync"

	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/internal/run/host"
	"github.com/lanewise-go/lanewise/internal/run/store"
)

// request is what a search looks for, and a block before which it is not.
type request struct {
	target kernel.Words
	from   int
}

type outcome struct {
	host.Partial
	computed bool // there were elements, and no error but a zero divisor
}

// run is one evaluation. Runs are pooled for the sake of their slices.
type run struct {
	*plan
	request
	n      int
	site   *store.Site
	dst    store.Region
	inputs []store.Region
	staged []store.Region
	spans  []backend.Span
	words  []kernel.Words
	tiler  tiler
}

var runs = sync.Pool{New: func() any { return new(run) }}

func evaluate(e ending, dst *store.View, req request) (o outcome, err error) {
	p, err := planFor(e)
	if err != nil {
		return o, err
	}
	r := runs.Get().(*run)
	if result, short := r.tiler.short(p, dst, req); short {
		o, err = outcome{result, true}, r.tiler.end()
		runs.Put(r)
		return o, err
	}
	r.plan, r.request = p, req
	if err = r.bind(dst); err == nil {
		o, err = r.execute()
	}
	for _, region := range r.staged {
		if failure := region.Release(); failure != nil {
			err = errors.Join(err, failure)
		}
	}
	r.recycle()
	return o, err
}

// recycle returns r to the pool, holding on to none of the user's memory.
func (r *run) recycle() {
	clear(r.inputs)
	clear(r.staged)
	clear(r.spans)
	r.inputs, r.staged, r.spans, r.words = r.inputs[:0], r.staged[:0], r.spans[:0], r.words[:0]
	r.plan, r.site, r.dst = nil, nil, store.Region{}
	runs.Put(r)
}

// bind checks that every vector is open, on one place and of one length.
func (r *run) bind(dst *store.View) (err error) {
	if r.kernel == nil {
		if r.dst, r.n, err = dst.Open(); err != nil {
			return store.Named("dst", err)
		}
		r.site = &r.dst.Site
	}
	for _, v := range r.vectors {
		region, n, err := v.Open()
		if err != nil {
			return err
		}
		if r.site == nil {
			r.site, r.n = &region.Site, n
		}
		if err := r.site.Mixes(&region.Site); err != nil {
			return err
		}
		if n != r.n {
			return fmt.Errorf("%w: vectors of %d and %d elements", fault.ErrLength, r.n, n)
		}
		r.inputs = append(r.inputs, region)
	}
	if r.site == nil {
		return fmt.Errorf("%w: the formula has no vector to give it one", fault.ErrLength)
	}
	return nil
}

// stage copies the inputs that the destination overlaps in part, and reports whether it is any of them.
func (r *run) stage() (inPlace bool, err error) {
	out, outSize := r.dst.Addr(), r.args[0].t.Size()
	for i, input := range r.inputs {
		switch in, inSize := input.Addr(), r.Inputs[i].Size(); {
		case in == out && inSize == outSize:
			inPlace = true
		case kernel.Collide(out, r.n*outSize, in, r.n*inSize):
			if r.inputs[i], err = input.Stage(r.n * inSize); err != nil {
				return false, err
			}
			r.staged = append(r.staged, r.inputs[i])
		}
	}
	return inPlace, nil
}

func (r *run) execute() (o outcome, err error) {
	var inPlace bool
	switch {
	case r.site.Meta && r.kernel != nil:
		return o, fault.ErrNoData
	case r.site.Meta || r.n == 0:
		return o, nil
	case r.kernel == nil:
		if inPlace, err = r.stage(); err != nil {
			return o, err
		}
	}
	if r.site.Device == nil {
		o.Partial, err = r.onHost(inPlace)
	} else {
		o.Total, err = r.onDevice()
	}
	o.computed = finished(err)
	return o, err
}

func (r *run) onDevice() (kernel.Words, error) {
	for _, input := range r.inputs {
		r.spans = append(r.spans, input.Span())
	}
	for _, scalars := range r.scalars {
		r.words = append(r.words, *scalars)
	}
	e := backend.Evaluation{Formula: &r.Formula, N: r.n, Inputs: r.spans, Scalars: r.words}
	if r.kernel == nil {
		e.Dst = r.dst.Span()
	} else {
		r.words[len(r.words)-1] = r.target
	}
	return r.site.Device.Evaluate(e)
}
