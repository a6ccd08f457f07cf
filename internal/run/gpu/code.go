package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/compile/gpuloop"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// code is a module that the driver has compiled, or is compiling.
type code struct {
	module    Module
	functions []Function
	loop      loop // if the functions are a loop's

	ready   chan struct{} // closed once the above, or err, is set
	err     error
	users   int    // callers that have yet to release it
	lastUse uint64 // on the library's clock
}

// codeKey names some code. Each kind of code sets only the fields that it needs.
type codeKey struct {
	kind, name string
	class      gpuloop.Class
	locates    bool
	layout     lane.Layout
	combine    lane.Pair
}

// library keeps a device's code. It has a lock of its own, which it never holds while
// compiling, so that only the callers that need some code wait for it.
type library struct {
	driver Driver
	limits Limits

	mutex sync.Mutex
	codes map[codeKey]*code
	idle  int // how many have no users
	clock uint64
}

// mostIdle bounds the code that is kept with no users, which is nearly all formulas.
const mostIdle = 512

// get returns the code for a key, which fill makes if there is none. It stays loaded
// until it is released. A failure is not remembered.
func (l *library) get(key codeKey, fill func(*code) error) (*code, error) {
	l.mutex.Lock()
	c, known := l.codes[key]
	if !known {
		c = &code{ready: make(chan struct{})}
		l.codes[key] = c
	} else if c.users == 0 {
		l.idle--
	}
	l.clock++
	c.users, c.lastUse = c.users+1, l.clock
	l.mutex.Unlock()

	if !known {
		l.make(key, c, fill)
	}
	<-c.ready
	return c, c.err
}

func (l *library) make(key codeKey, c *code, fill func(*code) error) {
	c.err = errors.New("compiling the kernel panicked")
	defer func() {
		if c.err != nil {
			l.mutex.Lock()
			delete(l.codes, key)
			l.mutex.Unlock()
		}
		close(c.ready)
	}()
	if err := l.evict(); err != nil {
		c.err = err
		return
	}
	c.err = fill(c)
}

// release lets code be unloaded, once the launches that are queued have run.
func (l *library) release(c *code) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if c.users--; c.users == 0 {
		l.idle++
	}
}

// evict unloads the older half of the idle code, if there is too much.
func (l *library) evict() error {
	var keys []codeKey
	var old []*code
	l.mutex.Lock()
	if l.idle >= mostIdle-1 {
		for key, c := range l.codes {
			if c.users == 0 {
				keys = append(keys, key)
			}
		}
		slices.SortFunc(keys, func(a, b codeKey) int { return cmp.Compare(l.codes[a].lastUse, l.codes[b].lastUse) })
		for _, key := range keys[:len(keys)/2] {
			old = append(old, l.codes[key])
			delete(l.codes, key)
		}
		l.idle -= len(old)
	}
	l.mutex.Unlock()

	if len(old) == 0 {
		return nil
	}
	err := l.driver.Synchronize()
	for i := 0; i < len(old) && err == nil; i++ {
		err = l.driver.Unload(old[i].module, old[i].functions)
	}
	return err
}

// kernels returns the code of some kernels, which build writes on first use. They become
// its functions, in order.
func (l *library) kernels(key codeKey, build func(gpucode.Target) []*gpucode.Kernel) (*code, error) {
	return l.get(key, func(c *code) error { return l.compile(c, build(l.limits.Target)) })
}

func (l *library) compile(c *code, kernels []*gpucode.Kernel) (err error) {
	for _, k := range kernels {
		if err := l.limits.supports(k.Needs); err != nil {
			return err
		}
	}
	if c.module, err = l.driver.Compile(kernels); err != nil {
		return fmt.Errorf("compiling %s: %w", kernels[0].Name, err)
	}
	for _, k := range kernels {
		f, err := l.driver.Function(c.module, k.Name)
		if err != nil {
			return errors.Join(err, l.driver.Unload(c.module, c.functions))
		}
		c.functions = append(c.functions, f)
	}
	return nil
}

// embedded returns a kernel of package cudasrc, which is never unloaded.
func (l *library) embedded(module, name string) (Function, error) {
	c, err := l.get(codeKey{kind: "embedded kernel", name: name}, func(c *code) error {
		whole, err := l.get(codeKey{kind: "embedded module", name: module}, func(c *code) (err error) {
			c.module, err = l.driver.Load(module)
			return err
		})
		if err != nil {
			return fmt.Errorf("loading the module %s: %w", module, err)
		}
		f, err := l.driver.Function(whole.module, name)
		c.functions = []Function{f}
		return err
	})
	if err != nil {
		return 0, err
	}
	return c.functions[0], nil
}

func (l Limits) supports(needs gpucode.Features) error {
	if missing := needs &^ l.Features; missing != 0 {
		return fmt.Errorf("%w: the device lacks %v", errors.ErrUnsupported, missing)
	}
	return nil
}
