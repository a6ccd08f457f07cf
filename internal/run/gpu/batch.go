package gpu

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/lanewise-go/lanewise/cudasrc"
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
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
	first   backend.Call
}

const (
	recordBytes = 5 * 8
	// batchRecords keeps a batch under 64 KiB, which drivers copy without waiting.
	batchRecords = 1024
)

func (d *Device) enqueue(c *backend.Call, e *entry) error {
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
	if buffers > gpucode.ReferenceBuffers || len(b.records) == batchRecords*recordBytes {
		if err := d.flush(); err != nil {
			return err
		}
	}
	if len(b.records) == 0 {
		b.first = *c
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
	switch count {
	case 0:
		return nil
	case 1: // its own kernel needs no upload
		_, err = d.run(&b.first, d.kernels[b.first.Kernel])
	default:
		err = d.launchBatch(count)
	}
	clear(b.buffers)
	*b = batch{records: b.records[:0], buffers: b.buffers[:0]}
	if err != nil {
		return fmt.Errorf("%d earlier operations on references were lost: %w", count, err)
	}
	return nil
}

func (d *Device) launchBatch(count int) error {
	records, err := d.temporary(func() (Memory, error) { return d.driver.Stage(d.batch.records) })
	if err != nil {
		return err
	}
	// The records stand in for the buffers that are not used.
	vectors := slices.Repeat([]Pointer{{Handle: records.Handle}}, gpucode.ReferenceBuffers+1)
	for i, b := range d.batch.buffers {
		vectors[i].Handle = b.Handle
	}
	return errors.Join(d.launchHelper(cudasrc.ReferencesModule, "References", 1, vectors, count), records.Release())
}
