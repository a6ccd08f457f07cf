package gpu

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/lanewise-go/lanewise/cudasrc"
	"github.com/lanewise-go/lanewise/internal/compile/gpuloop"
	"github.com/lanewise-go/lanewise/internal/run/backend"
)

// batch holds calls on one element each, until something else needs the queue.
//
// A record has five words. The first packs the kernel's number (16 bits), each
// operand's buffer (8 bits) and how many parts to repeat it for (32 bits). Then come
// the two offsets and the scalars.
type batch struct {
	records []byte
	buffers []*buffer

	// A batch of one call runs as that call, which needs no upload.
	first      backend.Call
	firstLoop  *loop
	references Function // once loaded
}

const (
	recordBytes  = 5 * 8
	batchRecords = 1024
)

// addToBatch first loads the code that will run the call, without the lock.
func (d *Device) addToBatch(c *backend.Call, e *entry) error {
	for {
		added, alone, err := d.addIfLoaded(c, e)
		switch {
		case added:
			return err
		case alone:
			_, err = d.loopOf(e, false)
		default:
			err = d.loadReferences()
		}
		if err != nil {
			return err
		}
	}
}

func (d *Device) addIfLoaded(c *backend.Call, e *entry) (added, alone bool, err error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if alone = len(d.batch.records) == 0; alone && e.loop.Load() == nil || !alone && d.batch.references == 0 {
		return false, alone, nil
	}
	return true, alone, d.record(c, e)
}

func (d *Device) loadReferences() error {
	f, err := d.library.embedded(cudasrc.ReferencesModule, "References")
	if err == nil {
		d.mutex.Lock()
		d.batch.references = f
		d.mutex.Unlock()
	}
	return err
}

func (d *Device) record(c *backend.Call, e *entry) error {
	b, spans := &d.batch, c.Vectors[:c.Kernel.Op.Vectors]
	buffers := len(b.buffers)
	for i, s := range spans {
		if _, err := pointerTo(s); err != nil {
			return err
		}
		if (i == 0 || s.Buffer != spans[0].Buffer) && !slices.Contains(b.buffers, s.Buffer.(*buffer)) {
			buffers++
		}
	}
	if buffers > gpuloop.ReferenceBuffers || len(b.records) == batchRecords*recordBytes {
		if err := d.flush(); err != nil {
			return err
		}
	}
	if len(b.records) == 0 {
		b.first, b.firstLoop = *c, e.loop.Load()
	}
	record := [...]uint64{uint64(e.Reference) | 1<<32, 0, 0, c.Scalars.Lo, c.Scalars.Hi}
	if e.Traits.Doubled {
		record[0] += 1 << 32
	}
	for i, s := range spans {
		index := slices.Index(b.buffers, s.Buffer.(*buffer))
		if index < 0 {
			index, b.buffers = len(b.buffers), append(b.buffers, s.Buffer.(*buffer))
		}
		record[0] |= uint64(index) << (16 + 8*i)
		record[1+i] = uint64(s.Offset)
	}
	for _, word := range record {
		b.records = binary.LittleEndian.AppendUint64(b.records, word)
	}
	return nil
}

// flush launches the batch. If that fails its calls are lost, as the error says.
func (d *Device) flush() (err error) {
	b := &d.batch
	count := len(b.records) / recordBytes
	switch {
	case count == 0:
		return nil
	case count == 1 && b.firstLoop != nil:
		err = d.queue.run(func(q *queue) { q.call(&b.first, b.firstLoop) })
	default:
		err = d.queue.run(b.launch)
	}
	clear(b.buffers)
	*b = batch{records: b.records[:0], buffers: b.buffers[:0], references: b.references}
	if err != nil {
		return fmt.Errorf("%d earlier operations on references were lost: %w", count, err)
	}
	return nil
}

func (b *batch) launch(q *queue) {
	records := q.temporary(func() (Memory, error) { return q.device.driver.Stage(b.records) })
	var buffers [gpuloop.ReferenceBuffers + 1]Pointer
	for i := range buffers {
		if buffers[i] = records; i < len(b.buffers) { // the records stand in for those that are not used
			buffers[i].Handle = b.buffers[i].Handle
		}
	}
	q.launch(b.references, 1, buffers[:], len(b.records)/recordBytes)
}
