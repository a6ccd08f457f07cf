package peers

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

//go:embed python
var pythonFiles embed.FS

// pythonFile returns a file's text, or "" if there is none.
func pythonFile(name string) string {
	text, _ := pythonFiles.ReadFile("python/" + name)
	return string(text)
}

// jobCode returns the call of the function in some source that does a job, or "".
func jobCode(source string, c *workload.Case) string {
	name := "job_" + strings.Split(c.Name, "/")[1] // one function serves every type
	if !strings.Contains(source, "def "+name+"(") {
		return ""
	}
	call := name + "(width"
	for _, o := range c.Operands {
		call += ", " + o.Name
	}
	return call + ")"
}

// worker is a Python process for one library. It is stopped between requests,
// because idle thread pools spin and would take processors from the next peer.
type worker struct {
	process  *os.Process
	requests *json.Encoder
	replies  *json.Decoder
}

type request struct {
	Binding     string
	Warm, Times int
	Publish     bool
}

type reply struct {
	Version, Error string
	Elapsed        time.Duration
}

// python returns the opener of a library, given its code for each case: any lines
// of setup, then one line to time.
func python(module string, code func(*workload.Case) string) func(Setup) (Peer, error) {
	return func(setup Setup) (Peer, error) {
		var complaints bytes.Buffer
		jobs := pythonFile(module + "_jobs.py")
		cmd := exec.Command(setup.Python, "-c", pythonFile("worker.py"), module, jobs)
		cmd.Env, cmd.ExtraFiles, cmd.Stderr = pythonEnvironment(setup.ISA), []*os.File{setup.Memory.file}, &complaints
		// The system ends a stopped group whose parent has gone.
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		in, inErr := cmd.StdinPipe()
		out, outErr := cmd.StdoutPipe()
		if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
			return Peer{}, err
		}
		w := &worker{cmd.Process, json.NewEncoder(in), json.NewDecoder(out)}
		stop := func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
		greeting, err := w.await()
		if err != nil {
			stop()
			text := strings.TrimSpace(complaints.String())
			return Peer{}, fmt.Errorf("%s: %s", setup.Python, text[strings.LastIndex(text, "\n")+1:])
		}
		return Peer{Version: greeting.Version, Close: stop, Bind: func(c *workload.Case, args *workload.Args) Call {
			text := code(c)
			if c.Is("Job") {
				text = jobCode(jobs, c)
			}
			if text != "" {
				return pythonCall{w, binding(text, c, args, setup.Memory)}
			}
			return nil
		}}, nil
	}
}

// pythonEnvironment lets OpenBLAS choose its own kernels, unless they are capped.
func pythonEnvironment(isa string) []string {
	env := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "OPENBLAS_CORETYPE=") || strings.HasPrefix(setting, "OPENBLAS_L2_SIZE=")
	})
	if isa == "avx2" {
		env = append(env, "OPENBLAS_CORETYPE=Haswell")
	}
	return env
}

func binding(code string, c *workload.Case, args *workload.Args, memory *Memory) string {
	var operands []map[string]any
	for i, o := range c.Operands {
		operands = append(operands, map[string]any{
			"Name": o.Name, "Type": o.Type.String(), "Vector": o.IsVector(),
			"Offset": memory.offset(args.Operands[i]), "Count": len(args.Operands[i]) / o.Type.Size(),
		})
	}
	text, _ := json.Marshal(map[string]any{"Code": code, "N": args.N, "Width": args.Width, "Operands": operands}) // plain values cannot fail
	return string(text)
}

func (w *worker) await() (r reply, err error) {
	if err := w.replies.Decode(&r); err != nil {
		return r, fmt.Errorf("the Python worker ended: %w", err)
	}
	if r.Error != "" {
		err = fmt.Errorf("%w: %s", ErrLacks, r.Error)
	}
	return r, errors.Join(err, w.process.Signal(syscall.SIGSTOP))
}

func (w *worker) ask(r request) (time.Duration, error) {
	if err := errors.Join(w.process.Signal(syscall.SIGCONT), w.requests.Encode(r)); err != nil {
		return 0, err
	}
	answer, err := w.await()
	return answer.Elapsed, err
}

type pythonCall struct {
	*worker
	binding string
}

func (p pythonCall) Time(warm, times int) (time.Duration, error) {
	return p.ask(request{Binding: p.binding, Warm: warm, Times: times})
}

func (p pythonCall) Once() error {
	_, err := p.ask(request{Binding: p.binding, Times: 1, Publish: true})
	return err
}

// statements holds code by the name of a case, an operation, or an operation that
// stands for its scalar form too. $S, $P and $D stand for the quoted names of the
// source type, its part and the target type.
type statements map[string]string

func (s statements) find(c *workload.Case) string {
	return expand(c, cmp.Or(s[c.Name], s[c.Op()], s[strings.TrimSuffix(c.Op(), "Scalar")]))
}

func expand(c *workload.Case, code string) string {
	quoted := func(t fmt.Stringer) string { return "'" + t.String() + "'" }
	return strings.NewReplacer("$S", quoted(c.Source()), "$P", quoted(workload.Part(c.Source())), "$D", quoted(c.Target())).Replace(code)
}
