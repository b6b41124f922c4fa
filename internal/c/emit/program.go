// Package emit writes lowered C as the Go that mc runs.
//
// Memory stays typed, so states are canonical and traces name fields. A struct is
// a Go struct. A pointer is a Go pointer, unless the program does arithmetic on
// pointers of its type; then it is a cmem.Ptr, which knows its array. A void * is
// an interface, and is checked when it is turned back. A global is private to each
// process unless it is declared shared, as after a fork.
//
// A function is a flat list of labels and jumps, with its variables declared at
// the top, because Go's goto is stricter than C's. Each line carries the C's
// position in a line directive, and "_ = N" marks a statement that ends on line N.
package emit

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/mc/mc/internal/c/ir"
)

// Input says what to write.
type Input struct {
	// Imports includes model and cmem, under those names.
	Imports []Import
	Entries []Entry
	// Model is the Go function that the translation's own func Model ends by calling.
	Model string
	// Try is a Go func(body func()) (failed bool), which runs the first branch of a
	// setjmp. BeforeVolatile is a Go func() that is called before each access to a
	// volatile global. Either may be empty.
	Try, BeforeVolatile string
}

// Import is a Go package, under the name that hosts and entries use.
type Import struct {
	Name, Path string
	// Member is any plain function or variable of it, which keeps the import from being unused.
	Member string
}

// Entry is a Go variable of function type, through which Go calls a C function.
type Entry struct {
	Go, Name string
	// Func is nil if no unit has the function.
	Func   *ir.Func
	Params []Crossing
	Result Crossing
}

// Crossing is a Go type, and the C type that stands for it.
type Crossing struct {
	Go ir.HostType
	C  *ir.Type
}

// Output is a Go package in two files.
type Output struct {
	// Functions has the C's functions, and Support what they need.
	Functions, Support []byte
	// Translated lists the functions, in the order in which they were reached.
	Translated []*ir.Func
}

type program struct {
	*survey
	in      Input
	names   *scope
	support strings.Builder
	// setUp holds the statements that begin func Model.
	setUp []string

	funcNames    map[*ir.Func]string
	funcPointers map[*ir.Func]string
	globalNames  map[*ir.Var]string
	typeNames    map[*ir.Type]string
	fieldNames   map[*ir.Field]string
	unboxers     map[*ir.Type]string
	literals     map[string]string
	// pending holds declarations that have been named, and are yet to be written.
	pending []func()
}

// Emit writes the entries' functions, and all that they reach.
func Emit(in Input) Output {
	var roots []*ir.Func
	for _, entry := range in.Entries {
		if entry.Func != nil {
			roots = append(roots, entry.Func)
		}
	}
	p := &program{
		survey: surveyFrom(roots), in: in, names: newScope(nil),
		funcNames: map[*ir.Func]string{}, funcPointers: map[*ir.Func]string{}, globalNames: map[*ir.Var]string{},
		typeNames: map[*ir.Type]string{}, fieldNames: map[*ir.Field]string{}, unboxers: map[*ir.Type]string{}, literals: map[string]string{},
	}
	for _, reserved := range []string{"Model", "init", "main", innermost} {
		p.names.taken[reserved] = true
	}
	for _, i := range in.Imports {
		p.names.taken[i.Name] = true
	}
	for _, fn := range p.funcs {
		p.funcNames[fn] = p.names.claim(fn.Name, nil)
	}
	for _, v := range p.globals {
		p.declareGlobal(v)
	}
	var functions strings.Builder
	for _, fn := range p.funcs {
		p.writeFunction(&functions, fn)
	}
	initialize := p.writeInitializers(&functions)
	for _, entry := range in.Entries {
		p.bind(entry)
	}
	p.declareInnermost()
	for i := 0; i < len(p.pending); i++ {
		p.pending[i]()
	}
	p.printf("func Model() {\n%s\n%s()\n%s()\n}\n", strings.Join(p.setUp, "\n"), initialize, in.Model)
	return Output{Functions: p.file(functions.String()), Support: p.file(p.support.String()), Translated: p.funcs}
}

func (p *program) printf(format string, args ...any) { fmt.Fprintf(&p.support, format, args...) }

// global names something of the package, where no local can hide it.
func (p *program) global(name string) string { return p.names.claim(name, p.localNames) }

func (p *program) file(body string) []byte {
	var text strings.Builder
	text.WriteString("package translated\n")
	for _, i := range p.in.Imports {
		fmt.Fprintf(&text, "import %s %q\n", i.Name, i.Path)
	}
	for _, i := range p.in.Imports {
		fmt.Fprintf(&text, "var _ = %s.%s\n", i.Name, i.Member)
	}
	return []byte(text.String() + body)
}

func (p *program) declareGlobal(v *ir.Var) {
	if !p.readGlobals[v] {
		return
	}
	name := p.names.claim(v.Name, nil)
	p.pending = append(p.pending, func() {
		if t := p.goType(v.Type); v.Storage == ir.Shared {
			p.printf("var %s %s\n", name, t)
		} else {
			p.printf("var %s = model.NewStatic(%q, *new(%s)).Get()\n", name, v.Name, t)
		}
	})
	p.globalNames[v] = name
}

func (p *program) writeInitializers(out *strings.Builder) string {
	fn := &ir.Func{Type: &ir.Type{Kind: ir.Function, Elem: ir.VoidType}}
	for _, v := range p.globals {
		if !p.readGlobals[v] {
			continue
		}
		fn.Pos = cmp.Or(fn.Pos, v.Pos)
		for _, assignment := range v.Init {
			fn.Body = append(fn.Body, ir.Stmt{Kind: ir.Eval, Pos: assignment.Pos, X: assignment})
		}
	}
	p.funcNames[fn] = p.global("_initialize")
	p.in.BeforeVolatile = ""
	p.writeFunction(out, fn)
	return p.funcNames[fn]
}

// pointerTo names a variable that holds a function, since Go cannot compare functions themselves.
func (p *program) pointerTo(fn *ir.Func) string {
	if p.funcPointers[fn] == "" {
		name := p.global("_" + fn.Name)
		p.funcPointers[fn] = name
		p.setUp = append(p.setUp, name+" = "+p.funcNames[fn])
		p.pending = append(p.pending, func() { p.printf("var %s %s\n", name, p.goType(fn.Type)) })
	}
	return "(&" + p.funcPointers[fn] + ")"
}

func (p *program) literal(text string) string {
	if p.literals[text] == "" {
		p.literals[text] = p.global("_string" + strconv.Itoa(len(p.literals)))
		p.pending = append(p.pending, func() { p.printf("var %s = cmem.Chars(%q)\n", p.literals[text], text) })
	}
	return p.literals[text]
}

func (p *program) bind(entry Entry) {
	var params, args []string
	fits := entry.Func != nil && len(entry.Params) == len(entry.Func.Params) &&
		(entry.Result.Go == "" || crosses(entry.Func.Type.Elem, entry.Result.C))
	for i, param := range entry.Params {
		name := "_" + strconv.Itoa(i)
		params = append(params, name+" "+string(param.Go))
		if fits = fits && crosses(param.C, entry.Func.Params[i].Type); fits {
			args = append(args, p.converted(fromHost(name, param.Go, p.goType(param.C)), param.C, entry.Func.Params[i].Type))
		}
	}
	var body string
	switch call := p.funcNames[entry.Func] + "(" + strings.Join(args, ", ") + ")"; {
	case entry.Func == nil:
		body = trapCall(entry.Name, "no file that is read defines this function")
	case !fits:
		body = trapCall(entry.Name, fmt.Sprintf("it is %s, which does not fit the harness's variable for it", entry.Func.Type))
	case entry.Result.Go == "":
		body = call
	default:
		body = "return " + toHost(p.converted(call, entry.Func.Type.Elem, entry.Result.C), entry.Result.Go)
	}
	p.setUp = append(p.setUp, fmt.Sprintf("%s = func(%s) %s { %s }", entry.Go, strings.Join(params, ", "), entry.Result.Go, body))
}

func crosses(from, to *ir.Type) bool { return from == to || from.IsInteger() && to.IsInteger() }

func toHost(value string, t ir.HostType) string {
	switch t {
	case ir.HostString:
		return "cmem.Text(" + value + ")"
	case ir.HostAsIs, ir.HostBool:
		return value
	}
	return string(t) + "(" + value + ")"
}

func fromHost(value string, t ir.HostType, goType string) string {
	switch t {
	case ir.HostString:
		return "cmem.Chars(" + value + ")"
	case ir.HostAsIs, ir.HostBool, "":
		return value
	}
	return goType + "(" + value + ")"
}

func trapCall(name, reason string) string {
	return fmt.Sprintf("panic(cmem.Trap(%q, %q))", name, reason)
}
