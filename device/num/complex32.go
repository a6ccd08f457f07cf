package num

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Complex32 is a complex number with [Float16] parts. The == operator compares bits.
type Complex32 struct{ Re, Im Float16 }

// Complex64 returns z, exactly.
func (z Complex32) Complex64() complex64 { return Cast[complex64](z) }

// String returns z as in "(1+2.5i)", with the shortest parts that read back.
func (z Complex32) String() string {
	return strconv.FormatComplex(complex128(complex(shortest(z.Re), shortest(z.Im))), 'g', -1, 64)
}

// Format prints z as package fmt does a complex128, with each part as [Float16.Format] prints it.
func (z Complex32) Format(f fmt.State, verb rune) {
	format(f, verb, z, complex(shown(f, verb, z.Re), shown(f, verb, z.Im)))
}

// Scan reads z as package fmt does a complex64, and rounds each part as [Parse] does.
func (z *Complex32) Scan(state fmt.ScanState, verb rune) error {
	return scan[complex128](z, state, verb)
}

// AppendText appends the text of String to b.
func (z Complex32) AppendText(b []byte) ([]byte, error) { return append(b, z.String()...), nil }

// MarshalText returns the text of String.
func (z Complex32) MarshalText() ([]byte, error) { return []byte(z.String()), nil }

// UnmarshalText reads the syntax of [strconv.ParseComplex], and each part as
// [Parse] does. On an error z is unchanged.
func (z *Complex32) UnmarshalText(b []byte) error {
	if _, err := strconv.ParseComplex(string(b), 128); errors.Is(err, strconv.ErrSyntax) {
		return parseError(string(b), TypeOf[Complex32](), strconv.ErrSyntax)
	}
	re, im := splitParts(strings.Trim(string(b), "()"))
	var parsed Complex32
	err := errors.Join(unmarshalText(&parsed.Re, []byte(re)), unmarshalText(&parsed.Im, []byte(im)))
	if err == nil {
		*z = parsed
	}
	return err
}

// splitParts returns the text of each part of a well-formed complex number.
func splitParts(s string) (re, im string) {
	s, imaginary := strings.CutSuffix(s, "i")
	if !imaginary {
		return s, "0"
	}
	// The imaginary part starts at the first later sign that is not an exponent's.
	for i := 1; i < len(s); i++ {
		if (s[i] == '+' || s[i] == '-') && !strings.ContainsRune("eEpP", rune(s[i-1])) {
			return s[:i], strings.TrimPrefix(s[i:], "+")
		}
	}
	return "0", s
}

// complexObject is Complex32 without its methods.
type complexObject Complex32

// MarshalJSON returns an object with the numbers Re and Im.
func (z Complex32) MarshalJSON() ([]byte, error) { return json.Marshal(complexObject(z)) }

// UnmarshalJSON reads what MarshalJSON writes, or the text of String in quotes, as map keys have it.
func (z *Complex32) UnmarshalJSON(b []byte) error {
	if bytes.HasPrefix(b, []byte(`"`)) {
		return unmarshalJSON(z, b)
	}
	return json.Unmarshal(b, (*complexObject)(z))
}
