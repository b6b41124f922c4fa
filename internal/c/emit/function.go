package emit

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/mc/mc/internal/c/ir"
)

// function writes one function.
type function struct {
	*program
	fn     *ir.Func
	names  *scope
	locals map[*ir.Var]string
	// setFlags holds, for a local that is declared without a value, the bool that says it has one.
	setFlags map[*ir.Var]string
	frame    *frame
	// labels counts down, below those that the body has.
	labels ir.Label
	// old is what ir.Old means here.
	old string
}

// frame is a Go function's body: that of the C function, or a closure for a try.
type frame struct {
	isClosure    bool
	declarations []string
	lines        []line
}

// line is a statement, a label, or a jump if text is true or empty.
type line struct {
	pos          ir.Pos
	text         string
	target, jump bool
	label        ir.Label
}

func (p *program) writeFunction(out *strings.Builder, fn *ir.Func) {
	f := &function{program: p, fn: fn, names: newScope(p.names), locals: map[*ir.Var]string{}, setFlags: map[*ir.Var]string{}, frame: &frame{}}
	var params []string
	for _, v := range fn.Params {
		var name string
		if inMemory(v) {
			name = f.names.claim("_"+v.Name, nil)
			f.emit(fn.Pos, "%s = new(%s); *%[1]s = %[3]s", f.local(v), p.goType(v.Type), name)
		} else {
			name = f.names.claim(v.Name, nil)
			f.locals[v] = name
		}
		params = append(params, name+" "+p.goType(v.Type))
	}
	f.body(fn.Body)
	end := ir.Pos{File: fn.Pos.File, Line: fn.EndLine}
	if fn.Type.Elem != ir.VoidType {
		f.emit(end, "%s", trapCall(fn.Name, "it ends without returning a value"))
	}
	fmt.Fprintf(out, "%sfunc %s(%s)%s %s\n", directive(fn.Pos), p.funcNames[fn], strings.Join(params, ", "), p.result(fn.Type), f.frame.text(end))
}

func directive(pos ir.Pos) string {
	if pos.Line <= 0 {
		return ""
	}
	return "//line " + strings.Map(func(r rune) rune { return max(r, ' ') }, pos.String()) + "\n"
}

func (fr *frame) text(end ir.Pos) string {
	defined, wanted := map[ir.Label]bool{}, map[ir.Label]bool{}
	for _, l := range fr.lines {
		defined[l.label] = defined[l.label] || l.target
		wanted[l.label] = wanted[l.label] || l.jump
	}
	var out strings.Builder
	out.WriteString("{ " + strings.Join(fr.declarations, "; ") + "\n")
	for _, l := range fr.lines {
		label, text := strings.Replace("L"+strconv.Itoa(int(l.label)), "-", "_", 1), l.text
		switch {
		case l.target && wanted[l.label]:
			out.WriteString(label + ": ;\n")
		case l.jump:
			text = "goto " + label
			if !defined[l.label] {
				text = trapCall("a jump", "it leaves or enters the first branch of a setjmp")
			}
			if l.text != "" {
				text = "if " + l.text + " { " + text + " }"
			}
		}
		if text != "" {
			out.WriteString(directive(l.pos) + text + "\n")
		}
	}
	return out.String() + directive(end) + "}"
}

func (f *function) emit(pos ir.Pos, format string, args ...any) {
	f.frame.lines = append(f.frame.lines, line{pos: pos, text: fmt.Sprintf(format, args...)})
}

func (f *function) newLabel() ir.Label {
	f.labels--
	return f.labels
}

func (f *function) target(label ir.Label) {
	f.frame.lines = append(f.frame.lines, line{target: true, label: label})
}

func (f *function) jump(pos ir.Pos, test string, label ir.Label) {
	f.frame.lines = append(f.frame.lines, line{pos: pos, text: test, jump: true, label: label})
}

func (f *function) declare(name, goType string) string {
	name = f.names.claim(name, nil)
	f.frame.declarations = append(f.frame.declarations, "var "+name+" "+goType+"; _ = "+name)
	return name
}

func (f *function) temporary(goType string) string {
	return f.declare("_"+strconv.Itoa(len(f.names.taken)), goType)
}

// keep evaluates a value here and now.
func (f *function) keep(pos ir.Pos, goType, value string) string {
	name := f.temporary(goType)
	f.emit(pos, "%s = %s", name, value)
	return name
}

// inMemory reports whether a local's Go variable is a pointer to it. It is then
// made anew at each declaration, so that a stale value is no part of any state.
func inMemory(v *ir.Var) bool { return v.InMemory || !v.Type.IsScalar() }

// local names a local's Go variable.
func (f *function) local(v *ir.Var) string {
	if f.locals[v] != "" {
		return f.locals[v]
	}
	t := f.goType(v.Type)
	if !inMemory(v) {
		f.locals[v] = f.declare(v.Name, t)
		if v.Unset {
			f.setFlags[v] = f.declare("_has_"+v.Name, "bool")
		}
		return f.locals[v]
	}
	f.locals[v] = f.declare(v.Name, "*"+t)
	if v.Skippable {
		f.frame.declarations = append(f.frame.declarations, f.locals[v]+" = new("+t+")")
	}
	return f.locals[v]
}

func (f *function) beginLife(pos ir.Pos, v *ir.Var) {
	switch name := f.local(v); {
	case inMemory(v):
		f.emit(pos, "%s = new(%s)", name, f.goType(v.Type))
	case v.Unset:
		f.emit(pos, "%s, %s = %s, false", name, f.setFlags[v], f.zero(v.Type))
	}
}

func (f *function) body(body []ir.Stmt) {
	for _, s := range body {
		switch s.Kind {
		case ir.Eval:
			f.effect(s.X)
		case ir.Declare:
			f.beginLife(s.Pos, s.Var)
		case ir.Target:
			f.target(s.Label)
		case ir.Jump:
			f.jump(s.Pos, "", s.Label)
		case ir.JumpIf:
			f.branch(s.X, true, s.Label)
		case ir.Return:
			f.returns(s)
		case ir.Try:
			f.try(s)
		case ir.Mark:
			f.emit(s.Pos, "_ = %d", s.EndLine)
		}
	}
}

func (f *function) returns(s ir.Stmt) {
	switch {
	case f.frame.isClosure:
		f.emit(s.Pos, "%s", trapCall("return", "it leaves the first branch of a setjmp"))
	case s.X == nil:
		f.emit(s.Pos, "return")
	default:
		f.emit(s.Pos, "return %s", f.value(s.X))
	}
}

func (f *function) try(s ir.Stmt) {
	if f.in.Try == "" {
		f.emit(s.Pos, "%s", trapCall("setjmp", "the harness does not say how errors are caught"))
		return
	}
	outer := f.frame
	f.frame = &frame{isClosure: true}
	f.body(s.Body)
	closure := f.frame.text(s.Pos)
	f.frame = outer
	f.jump(s.Pos, f.keep(s.Pos, "bool", f.in.Try+"(func() "+closure+")"), s.Label)
}

// branch jumps to label if the truth of e is when.
func (f *function) branch(e *ir.Expr, when bool, label ir.Label) {
	switch {
	case e.Op == ir.Const:
		if (e.Value != 0) == when {
			f.jump(e.Pos, "", label)
		}
	case e.Op == ir.Not:
		f.branch(e.Args[0], !when, label)
	case e.Op == ir.Block:
		f.body(e.Body)
		f.branch(e.Args[0], when, label)
	case e.Op == ir.Or && when, e.Op == ir.And && !when:
		f.branch(e.Args[0], when, label)
		f.branch(e.Args[1], when, label)
	case e.Op == ir.Or, e.Op == ir.And:
		decided := f.newLabel()
		f.branch(e.Args[0], !when, decided)
		f.branch(e.Args[1], when, label)
		f.target(decided)
	case when:
		f.jump(e.Pos, f.value(e), label)
	default:
		f.jump(e.Pos, "!"+f.value(e), label)
	}
}
