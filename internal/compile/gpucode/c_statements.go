package gpucode

import (
	"fmt"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// cPrinter writes the C that nvcc and OpenCL share. What differs between them is in
// the macros and functions of a prelude.
type cPrinter struct {
	*Text
	kernel      *Kernel
	temporaries int
	parameters  map[lane.Node]string // of the function that is being written
}

// C returns kernels in C, to follow a prelude and common.h.
func C(kernels ...*Kernel) string {
	var out Text
	for _, k := range kernels {
		CGuard(&out, k.Needs, func() {
			c := cPrinter{Text: &out, kernel: k}
			c.functions()
			c.entry()
		})
	}
	return out.String()
}

// CInline writes a kernel whose threads never meet as a function for other C to call,
// with a pointer for each buffer.
func CInline(out *Text, k *Kernel) {
	CGuard(out, k.Needs, func() {
		c := cPrinter{Text: out, kernel: k}
		c.functions()
		c.Line("INLINE void %s(%s) {", k.Name, c.signature("GLOBAL u8 *p%d"))
		c.statements(k.body)
		c.Line("}")
	})
}

// CGuard hides what write adds from a device that could not compile it.
func CGuard(out *Text, needs Features, write func()) {
	if needs&Float64 != 0 {
		out.Line("#ifndef NO_FLOAT64")
		defer out.Line("#endif")
	}
	write()
}

func (c *cPrinter) signature(buffer string) string {
	var parameters []string
	for _, number := range c.kernel.buffers() {
		parameters = append(parameters, fmt.Sprintf(buffer, number))
	}
	for i := range c.kernel.words {
		parameters = append(parameters, fmt.Sprint("u64 w", i))
	}
	return commas(parameters)
}

func (c *cPrinter) entry() {
	k := c.kernel
	kind := "KERNEL"
	if k.Roomy {
		kind = "ROOMY_KERNEL"
	}
	c.Line("%s void %s(%s) {", kind, k.Name, c.signature("VECTOR(p%d)"))
	var opened []string
	for i, m := range k.memories {
		switch m.space {
		case shared:
			c.Line("SHARED %s s%d[%d];", cType(m.t, false), i, m.length)
		case global:
			opened = append(opened, fmt.Sprintf("OPEN(p%d)", i))
		}
	}
	if k.shuffles {
		c.Line("SHUFFLES;")
	}
	c.Line("%s;", commas(opened))
	c.statements(k.body)
	c.Line("}")
}

func (c *cPrinter) functionName(f *Function) string { return fmt.Sprint(c.kernel.Name, "_", f.number) }

func (c *cPrinter) functions() {
	for _, f := range c.kernel.functions {
		var list []string
		c.parameters, c.temporaries = map[lane.Node]string{}, 0
		for _, number := range f.buffers {
			list = append(list, fmt.Sprint("GLOBAL u8 *p", number))
		}
		for i, leaf := range f.parameters {
			c.parameters[leaf] = fmt.Sprint("x", i)
			list = append(list, cType(leaf.Type(), false)+" "+c.parameters[leaf])
		}
		for i, n := range f.results {
			list = append(list, fmt.Sprintf("%s *y%d", cType(n.Type(), false), i))
		}
		c.Line("INLINE void %s(%s) {", c.functionName(f), commas(list))
		for i, result := range c.scheduled(f.schedule) {
			c.Line("*y%d = %s;", i, result)
		}
		c.Line("}")
	}
	c.parameters, c.temporaries = nil, 0
}

func (c *cPrinter) statements(list []statement) {
	for _, s := range list {
		c.statement(s)
	}
}

func (c *cPrinter) statement(s statement) {
	switch s := s.(type) {
	case declare:
		c.Line("%s = %s;", c.declaration(s.variable), c.value(s.value))
	case declareArray:
		m := c.kernel.memories[s.memory]
		c.Line("ARRAY(%s, %d, u%d) a%d;", cType(m.t, false), m.length, m.chunk*m.t.Bits, s.memory)
	case assign:
		c.assign(s)
	case move:
		c.move(s)
	case branch:
		c.Line("if (%s) {", c.value(s.condition))
		if c.statements(s.then); len(s.otherwise) > 0 {
			c.Line("} else {")
			c.statements(s.otherwise)
		}
		c.Line("}")
	case loop:
		c.loop(s)
	case unrolled:
		c.Line("UNROLLED for (u32 %s = 0; %[1]s < %d; %[1]s++) {", c.leaf(s.counter), s.count)
		c.statements(s.body)
		c.Line("}")
	case call:
		c.call(s)
	case barrier:
		c.Line("BARRIER;")
	case shuffle:
		c.Line("%s = SHUFFLE(%s);", c.declaration(s.result), commas(c.values(s.value, s.from)))
	case atomic:
		c.atomic(s)
	}
}

func (c *cPrinter) declaration(variable lane.Node) string {
	return cType(variable.Type(), false) + " " + c.leaf(variable)
}

func (c *cPrinter) assign(s assign) {
	d, value := s.target.Def(), c.value(s.value)
	if d.Op == opVariable {
		c.Line("%s = %s;", c.leaf(s.target), value)
	} else if args := c.values(s.target.Args()...); c.kernel.memories[d.Index].space == shared {
		c.Line("PUT(s%d, %s, %s);", d.Index, args[0], value)
	} else {
		c.Line("%s = %s;", c.element(d, args), value)
	}
}

func (c *cPrinter) move(s move) {
	number := s.private.Def().Index
	m := c.kernel.memories[number]
	here := fmt.Sprintf("a%d.whole[%s / %d]", number, enclosed(c.value(s.private.Args()[0])), m.chunk)
	there := fmt.Sprintf("CHUNK(u%d, %s)", m.chunk*m.t.Bits, c.place(s.buffer.Def(), c.values(s.buffer.Args()...)))
	if s.stores {
		here, there = there, here
	}
	c.Line("%s = %s;", here, there)
}

func (c *cPrinter) loop(s loop) {
	trial := cPrinter{Text: new(Text), kernel: c.kernel}
	if condition := trial.value(s.condition); trial.Len() == 0 {
		c.Line("ROLLED while (%s) {", condition)
	} else { // the condition takes statements of its own
		c.Line("ROLLED for (;;) {")
		c.Line("if (!(%s)) break;", c.value(s.condition))
	}
	c.statements(s.body)
	c.Line("}")
}

func (c *cPrinter) call(s call) {
	var args []string
	for _, number := range s.function.buffers {
		args = append(args, fmt.Sprint("p", number))
	}
	args = append(args, c.values(s.args...)...)
	declarations := ""
	for _, result := range s.results {
		declarations += c.declaration(result) + "; "
		args = append(args, "&"+c.leaf(result))
	}
	c.Line("%s%s(%s);", declarations, c.functionName(s.function), commas(args))
}

func (c *cPrinter) atomic(s atomic) {
	d, args, value := s.element.Def(), c.values(s.element.Args()...), c.value(s.value)
	pointer := fmt.Sprintf("SLOT(s%d, %s)", d.Index, args[0])
	if c.kernel.memories[d.Index].space == global {
		pointer = "&" + c.element(d, args)
	}
	c.Line("%s = ATOMIC(%s, %d, %s, %s);", c.declaration(s.result), s.op, d.Type.Bits, pointer, value)
}
