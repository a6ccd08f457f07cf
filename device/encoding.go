package device

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
	"github.com/lanewise-go/lanewise/internal/run/store"
)

// MarshalJSON returns the JSON of the slice that [Vector.ToSlice] gives. The place is not recorded.
func (v *Vector[T]) MarshalJSON() ([]byte, error) {
	elements, err := v.ToSlice()
	if err != nil {
		return nil, err
	}
	if len(elements) == 0 {
		elements = []T{} // a nil slice would be null
	}
	makeValid(elements)
	return json.Marshal(elements)
}

// UnmarshalJSON reads the JSON of a slice. A zero Vector becomes one on cpu. Any other keeps
// its place, and changes length as by [Vector.Resize] if it must. A null or {} has no
// elements to read, and leaves v as it is.
func (v *Vector[T]) UnmarshalJSON(text []byte) error {
	if string(text) == "null" || bytes.HasPrefix(text, []byte("{")) && string(bytes.TrimSpace(text[1:])) == "}" {
		return nil
	}
	var elements []T
	err := json.Unmarshal(text, &elements)
	if err == nil {
		err = v.replace(bytesOf(elements))
	}
	return failed("Vector.UnmarshalJSON", err)
}

// GobEncode returns the name of the element type, a colon, and the elements in little-endian order.
func (v *Vector[T]) GobEncode() ([]byte, error) {
	r, n, err := v.view().Open()
	var encoded []byte
	header := num.TypeOf[T]().String() + ":"
	if err == nil && r.Meta {
		err = ErrNoData
	}
	if err == nil {
		encoded, err = host.Memory(len(header) + n*v.view().Type.Size())
	}
	if err == nil {
		err = r.Read(encoded[copy(encoded, header):])
	}
	if err != nil {
		return nil, failed("Vector.GobEncode", err)
	}
	return encoded, nil
}

// GobDecode reads what GobEncode writes, into a vector as [Vector.UnmarshalJSON] does.
func (v *Vector[T]) GobDecode(encoded []byte) (err error) {
	switch name, elements, _ := bytes.Cut(encoded, []byte(":")); {
	case string(name) != num.TypeOf[T]().String():
		err = fmt.Errorf("%w: the data are of type %.20q, not %v", errors.ErrUnsupported, name, num.TypeOf[T]())
	default:
		err = v.replace(elements)
	}
	return failed("Vector.GobDecode", err)
}

// replace makes some bytes all of v's elements.
func (v *Vector[T]) replace(elements []byte) error {
	t, view := num.TypeOf[T](), v.view()
	n, err := kernel.Reinterpret(t, len(elements), 0, 1)
	write := func(r store.Region) error { return r.Write(elements) }
	switch {
	case err != nil:
		return err
	case view != nil && view.Storage == nil:
		return view.Allocate(cpuSite, t, n, write)
	case n != v.Len():
		if err := view.Resize(n); err != nil {
			return err
		}
	}
	r, _, err := view.Open()
	if err != nil {
		return err
	}
	return write(r)
}
