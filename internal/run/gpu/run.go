package gpu

import (
	"encoding/binary"
	"runtime"

	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/backend"
)

// job is a kernel or a formula, with its arguments in the order of package gpucode.
type job struct {
	function Function
	traits   gpucode.Traits
	n        int
	operands []operand
	words    []uint64
	vectors  []Pointer // for one launch
}

type operand struct {
	Pointer
	addr uint64
	size int
}

func (d *Device) newJob(traits gpucode.Traits, n int) *job {
	j := &d.job
	j.traits, j.n, j.operands = traits, n, j.operands[:0]
	j.words = append(j.words[:0], make([]uint64, gpucode.LoopWords)...)
	if traits.Doubled {
		j.n *= 2
	}
	return j
}

func (j *job) addOperand(s backend.Span, t kernel.Type) error {
	p, err := pointerTo(s)
	size := t.Size()
	if j.traits.Doubled {
		size /= 2
	}
	j.operands = append(j.operands, operand{p, s.Buffer.Addr() + p.Offset, size})
	return err
}

// Run is as in backend.Device.
func (d *Device) Run(c backend.Call) (result kernel.Words, err error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	e, err := d.entryOf(c.Kernel)
	if err != nil {
		return result, err
	}
	if c.N == 1 && e.Reference > 0 {
		err = d.enqueue(&c, e)
	} else if err = d.flush(); err == nil {
		result, err = d.run(&c, e)
	}
	runtime.KeepAlive(&c) // or making room for scratch memory could free an operand
	if byScalarZero(c.Kernel, c.Scalars) {
		result.Lo = 1
	}
	return result, err
}

func hasScalars(k *kernel.Kernel) bool { return len(k.Op.Operands) > k.Op.Vectors }

func byScalarZero(k *kernel.Kernel, scalars kernel.Words) bool {
	return k.Divides && hasScalars(k) && scalars.Lo == 0
}

func (d *Device) run(c *backend.Call, e *entry) (result kernel.Words, err error) {
	if e.function == 0 {
		if e.function, err = d.load(e); err != nil {
			return result, err
		}
	}
	j := d.newJob(e.Traits, c.N)
	j.function, j.words = e.function, append(j.words, c.Scalars.Lo, c.Scalars.Hi)
	for i := range c.Kernel.Op.Vectors {
		if err := j.addOperand(c.Vectors[i], c.Kernel.Types[i]); err != nil {
			return result, err
		}
	}
	if c.Kernel.Op.Shape == kernel.Filter {
		return result, d.filter(j, e, int(c.Scalars.Lo))
	}
	result, flagged, err := d.execute(j, c.Kernel)
	if flagged {
		result.Lo = 1
	}
	return result, err
}

// execute runs a job that ends as the kernel last does, and reports a zero divisor.
func (d *Device) execute(j *job, last *kernel.Kernel) (result kernel.Words, flagged bool, err error) {
	if j.traits.Flags && d.flag == nil {
		flag, err := d.temporary(func() (Memory, error) { return d.driver.Stage(make([]byte, 8)) })
		if err != nil {
			return result, false, err
		}
		d.flag = &flag
	}
	d.stamp++
	if last.Op.Shape == kernel.Map {
		err = d.mapAll(j)
	} else {
		result, err = d.reduce(j, last)
	}
	if err != nil || !j.traits.Flags {
		return result, false, err
	}
	stamp := make([]byte, 8)
	err = d.driver.Download(stamp, Pointer{Handle: d.flag.Handle})
	return result, binary.LittleEndian.Uint64(stamp) == d.stamp, err
}

func (d *Device) mapAll(j *job) error {
	span, head := gpucode.GroupSize*j.traits.Tile, j.unalignedHead()
	if head > 0 {
		if err := d.launch(j, 0, head, span, 1); err != nil {
			return err
		}
	}
	return d.launch(j, head, j.n-head, span, pieces(j.n-head, span))
}

// unalignedHead returns how many elements to leave to a launch of their own, so that
// the rest, as in views that start at one index, can use wide accesses.
func (j *job) unalignedHead() int {
	const worthALaunch = 1 << 16
	if j.n < worthALaunch {
		return 0
	}
	width := gpucode.AccessBytes
	for _, o := range j.operands {
		width = min(width, gpucode.AccessBytes/o.size)
	}
	for head := range width {
		aligned := true
		for _, o := range j.operands {
			aligned = aligned && (o.addr+uint64(head*o.size))%uint64(width*o.size) == 0
		}
		if aligned {
			return head
		}
	}
	return 0
}

// launch queues the job for n elements from start.
func (d *Device) launch(j *job, start, n, span, groups int, partials ...Pointer) error {
	j.vectors = j.vectors[:0]
	for _, o := range j.operands {
		j.vectors = append(j.vectors, Pointer{o.Handle, o.Offset + uint64(start*o.size)})
	}
	j.vectors = append(j.vectors, partials...)
	if j.traits.Flags {
		j.vectors = append(j.vectors, Pointer{Handle: d.flag.Handle})
	}
	j.words[0], j.words[1], j.words[2] = uint64(n), uint64(span), d.stamp
	return d.driver.Launch(j.function, groups, j.vectors, j.words)
}
