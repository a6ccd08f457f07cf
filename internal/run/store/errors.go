package store

import (
	"fmt"

	"github.com/lanewise-go/lanewise/internal/fault"
)

// Named puts a name before an error, if there is one.
func Named(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}

// Failed says which function of which package an error came from. A zero divisor
// is left bare, so that reporting it allocates nothing.
func Failed(prefix, function string, err error) error {
	if err == nil || err == fault.ErrDivideByZero { //nolint:errorlint // only the bare error
		return err
	}
	return Named(prefix+function, err)
}
