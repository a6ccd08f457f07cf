package num

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"unicode/utf8"
)

// unmarshalJSON reads a number, which is in quotes if it is a map's key or a ",string" field.
func unmarshalJSON(x encoding.TextUnmarshaler, b []byte) error {
	if bytes.HasPrefix(b, []byte(`"`)) {
		var unquoted string
		if err := json.Unmarshal(b, &unquoted); err != nil {
			return err
		}
		b = []byte(unquoted)
	}
	if string(b) == "null" {
		return nil
	}
	return x.UnmarshalText(b)
}

// scan lets package fmt find the end of the number by reading one of the type Wide. It
// then reads the same text into x, so as to round only once.
func scan[Wide float64 | complex128](x encoding.TextUnmarshaler, state fmt.ScanState, verb rune) error {
	state.SkipSpace()
	var wide Wide
	input := &recorder{ScanState: state}
	if _, err := fmt.Fscanf(input, "%"+string(verb), &wide); err != nil {
		// Package fmt turns a Scanner's io.EOF into io.ErrUnexpectedEOF, which would break a loop
		// that reads to the end. Its own types signal the end by this panic, which it recovers.
		if t := reflect.TypeOf(state); errors.Is(err, io.EOF) && t.Kind() == reflect.Pointer && t.Elem().PkgPath() == "fmt" {
			panic(io.EOF)
		}
		return err
	}
	err := x.UnmarshalText(input.text)
	if errors.Is(err, strconv.ErrSyntax) { // only fmt reads what %b prints
		return x.UnmarshalText(fmt.Appendf(nil, "%x", wide))
	}
	return err
}

// recorder keeps the text that is read through it.
type recorder struct {
	fmt.ScanState
	text []byte
}

func (r *recorder) ReadRune() (c rune, size int, err error) {
	if c, size, err = r.ScanState.ReadRune(); err == nil {
		r.text = utf8.AppendRune(r.text, c)
	}
	return c, size, err
}

func (r *recorder) UnreadRune() error {
	_, size := utf8.DecodeLastRune(r.text)
	r.text = r.text[:len(r.text)-size]
	return r.ScanState.UnreadRune()
}
