// Package need gives tests what they depend on: tools that may not be installed, and
// processes of their own.
package need

import (
	"os"
	"testing"
)

// Have skips the test if err says that something is missing. CI installs everything, so
// there it fails the test.
func Have(t testing.TB, err error) {
	t.Helper()
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	}
	if err != nil {
		t.Skip(err)
	}
}
