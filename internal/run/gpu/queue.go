package gpu

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/backend"
)

// queue is what a call uses to launch its kernels, while it holds the device's lock. It
// is reused, so that a call allocates nothing. After an error it does nothing more.
type queue struct {
	device *Device
	err    error

	// stamp is this call's own number. A kernel sets a flag by storing it there, so
	// flags never need clearing.
	stamp uint64
	reply *reply // if the call waits

	kept        Memory // scratch memory that stays from call to call
	keptInUse   int
	temporaries []Memory

	operands []operand
	buffers  []Pointer
	words    []uint64
}

// reply is where kernels leave what a call waits for: two words of result, then a word
// for each flag. Each waiting call has its own, since it reads it without the lock.
type reply struct {
	Memory
	contents [replyBytes]byte
}

const (
	replyBytes  = 32
	flagsOffset = 16

	// keptBytes holds the partial results of a reduction of two billion elements.
	keptBytes = 256 << 10
)

// answer is what the kernels of a call replied.
type answer struct {
	result kernel.Words
	flags  [2]bool
}

// submit lets work queue some launches. If that asked for a reply, it then waits for
// them, without holding up other calls.
func (d *Device) submit(work func(q *queue)) (a answer, err error) {
	r, stamp, err := d.enqueue(work)
	if r == nil {
		return a, err
	}
	if err == nil {
		err = d.driver.Download(r.contents[:], Pointer{Handle: r.Handle})
	}
	if err == nil {
		word := func(i int) uint64 { return binary.LittleEndian.Uint64(r.contents[8*i:]) }
		a = answer{kernel.Words{Lo: word(0), Hi: word(1)}, [2]bool{word(2) == stamp, word(3) == stamp}}
	}
	d.mutex.Lock()
	d.replies = append(d.replies, r)
	d.mutex.Unlock()
	return a, err
}

func (d *Device) enqueue(work func(q *queue)) (r *reply, stamp uint64, err error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if err := d.flush(); err != nil {
		return nil, 0, err
	}
	err = d.queue.run(work)
	return d.queue.reply, d.queue.stamp, err
}

// run is for a caller that holds the lock.
func (q *queue) run(work func(q *queue)) error {
	q.stamp++
	q.err, q.reply, q.keptInUse, q.operands = nil, nil, 0, q.operands[:0]
	work(q)
	for _, memory := range q.temporaries {
		q.err = errors.Join(q.err, memory.Release())
	}
	q.temporaries = q.temporaries[:0]
	return q.err
}

// pointer returns where a span is.
func (q *queue) pointer(s backend.Span) (p Pointer) {
	if q.err == nil {
		p, q.err = pointerTo(s)
	}
	return p
}

// result returns the two words that become the answer's result, and makes the call wait.
func (q *queue) result() Pointer {
	d := q.device
	if q.reply == nil && len(d.replies) > 0 {
		last := len(d.replies) - 1
		q.reply, d.replies = d.replies[last], d.replies[:last]
	}
	if q.reply == nil {
		r := new(reply)
		if r.Memory = q.acquire(func() (Memory, error) { return d.driver.Stage(r.contents[:]) }); q.err != nil {
			return Pointer{}
		}
		q.reply = r
	}
	return Pointer{Handle: q.reply.Handle}
}

// flags returns the two words that become the answer's flags, and makes the call wait.
func (q *queue) flags() Pointer { return q.result().Plus(flagsOffset) }

// scratch returns memory with any contents, aligned for any access, for this call's kernels.
func (q *queue) scratch(bytes int) Pointer {
	const alignment = 256
	if bytes > keptBytes-q.keptInUse {
		return q.temporary(func() (Memory, error) { return q.device.driver.Alloc(bytes) })
	}
	if q.kept.Release == nil {
		q.kept = q.acquire(func() (Memory, error) { return q.device.driver.Alloc(keptBytes) })
	}
	p := Pointer{q.kept.Handle, uint64(q.keptInUse)}
	q.keptInUse += (bytes + alignment - 1) / alignment * alignment
	return p
}

// temporary returns memory that is released after this call's kernels.
func (q *queue) temporary(get func() (Memory, error)) Pointer {
	memory := q.acquire(get)
	if q.err == nil {
		q.temporaries = append(q.temporaries, memory)
	}
	return Pointer{Handle: memory.Handle}
}

// acquire may collect forgotten buffers to make room, so a caller must keep its own alive.
func (q *queue) acquire(get func() (Memory, error)) (memory Memory) {
	if q.err == nil {
		memory, q.err = get()
		if errors.Is(q.err, fault.ErrOutOfMemory) {
			memory, q.err = q.device.collectAndRetry(get)
		}
	}
	return memory
}

// launch queues a kernel on some groups of gpucode.GroupSize threads.
func (q *queue) launch(f Function, groups int, buffers []Pointer, words ...int) {
	q.buffers, q.words = append(q.buffers[:0], buffers...), q.words[:0]
	for _, word := range words {
		q.words = append(q.words, uint64(word))
	}
	q.launchPrepared(f, groups)
}

// launchPrepared is launch for the arguments that are in q.buffers and q.words.
func (q *queue) launchPrepared(f Function, groups int) {
	if q.err == nil && groups > math.MaxInt32 {
		q.err = fmt.Errorf("%w: %d blocks are more than one launch can have", fault.ErrLength, groups)
	}
	if q.err == nil {
		q.err = q.device.driver.Launch(f, groups, q.buffers, q.words)
	}
}
