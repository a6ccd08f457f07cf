package need

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

const childVariable = "LANEWISE_TEST_CHILD"

// IsChild reports whether [OwnProcess] started this process for the test.
func IsChild(t *testing.T) bool { return os.Getenv(childVariable) == t.Name() }

// OwnProcess reports whether the test has a process to itself, as one must that depends
// on how a driver starts. If not, it runs the test in some that do, with more environment
// variables, and the caller should return.
func OwnProcess(t *testing.T, runs int, environment ...string) bool {
	t.Helper()
	if IsChild(t) {
		return true
	}
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	for run := range runs {
		child := exec.Command(os.Args[0], "-test.v", "-test.run", pattern)
		child.Env = append(append(os.Environ(), environment...), childVariable+"="+t.Name())
		if output, err := child.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()+" ") {
			t.Fatalf("run %d of %d: %v\n%.4000s", run+1, runs, err, output)
		}
	}
	return false
}
