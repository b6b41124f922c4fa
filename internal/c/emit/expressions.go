package emit

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/mc/mc/internal/c/ir"
)

// effect writes the statements for an expression whose value is not wanted.
func (f *function) effect(e *ir.Expr) {
	if e == nil {
		return
	}
	switch e.Op {
	case ir.Assign:
		f.assign(e, false)
	case ir.Update, ir.PostUpdate:
		f.update(e)
	case ir.Sequence:
		for _, part := range e.Args {
			f.effect(part)
		}
	case ir.Block:
		f.body(e.Body)
		for _, last := range e.Args {
			f.effect(last)
		}
	case ir.Cond:
		f.choose(e, f.effect)
	case ir.Trap:
		f.emit(e.Pos, "%s", trapCall(e.Name, e.Text))
	case ir.Touch:
		f.emit(e.Pos, "%s", f.touch(e.Args[0]))
	case ir.Bound:
		f.emit(e.Pos, "cmem.Bound(%s, %d)", f.value(e.Args[0]), e.Value)
	case ir.Builtin:
		f.builtinEffect(e)
	case ir.Call, ir.CallPointer, ir.CallHost:
		f.emit(e.Pos, "%s", f.call(e))
	default:
		f.emit(e.Pos, "_ = %s", f.keep(e.Pos, f.goType(e.Type), f.value(e)))
	}
}

func (f *function) touch(pointer *ir.Expr) string {
	if pointer.Type.IsUntyped() {
		return "if " + f.value(pointer) + " == nil { cmem.Touch[bool](nil) }"
	}
	return "cmem.Touch(" + f.plain(f.value(pointer), pointer.Type) + ")"
}

func (f *function) choose(e *ir.Expr, arm func(*ir.Expr)) {
	otherwise, end := f.newLabel(), f.newLabel()
	f.branch(e.Args[0], false, otherwise)
	arm(e.Args[1])
	f.jump(e.Pos, "", end)
	f.target(otherwise)
	arm(e.Args[2])
	f.target(end)
}

// value writes an expression's effects, and returns a Go operand that only reads.
// It must be used once, before the next sequence point. It is a Go constant only if e is one.
func (f *function) value(e *ir.Expr) string {
	t := func() string { return f.goType(e.Type) }
	switch e.Op {
	case ir.Const:
		return f.constant(e.Type, e.Value)
	case ir.String:
		return f.literal(e.Text)
	case ir.Variable, ir.Deref, ir.Member, ir.Index, ir.Fresh:
		return f.place(e, reading)
	case ir.Address, ir.Decay:
		return f.address(e, f.isStepped(e.Type))
	case ir.FuncAddress:
		return f.pointing(f.pointerTo(e.Func), e.Type)
	case ir.Convert:
		return f.converted(f.value(e.Args[0]), e.Args[0].Type, e.Type)
	case ir.Negate:
		return "(-" + f.value(e.Args[0]) + ")"
	case ir.Complement:
		return "(^" + f.value(e.Args[0]) + ")"
	case ir.Not:
		return "(!" + f.value(e.Args[0]) + ")"
	case ir.Binary:
		return "(" + f.value(e.Args[0]) + " " + e.Text + " " + f.value(e.Args[1]) + ")"
	case ir.Shift:
		return fmt.Sprintf("(%s %s cmem.Count(%s, %d))", f.value(e.Args[0]), e.Text, f.value(e.Args[1]), 8*e.Type.Size)
	case ir.Compare:
		return f.compare(e)
	case ir.Advance:
		return f.value(e.Args[0]) + ".Add(" + f.value(e.Args[1]) + ")"
	case ir.Distance:
		return f.value(e.Args[0]) + ".Minus(" + f.value(e.Args[1]) + ")"
	case ir.And, ir.Or:
		result, end := f.keep(e.Pos, "bool", "false"), f.newLabel()
		f.branch(e, false, end)
		f.emit(e.Pos, "%s = true", result)
		f.target(end)
		return result
	case ir.Cond:
		result := f.temporary(t())
		f.choose(e, func(arm *ir.Expr) { f.emit(arm.Pos, "%s = %s", result, f.value(arm)) })
		return result
	case ir.Sequence, ir.Block:
		f.body(e.Body)
		last := len(e.Args) - 1
		for _, part := range e.Args[:last] {
			f.effect(part)
		}
		return f.keep(e.Args[last].Pos, t(), f.value(e.Args[last]))
	case ir.Assign:
		return f.assign(e, true)
	case ir.Update, ir.PostUpdate:
		return f.update(e)
	case ir.Old:
		return f.old
	case ir.Call, ir.CallPointer:
		return f.keep(e.Pos, t(), f.call(e))
	case ir.CallHost:
		return f.keep(e.Pos, t(), fromHost(f.call(e), e.Host.Result, t()))
	case ir.Builtin:
		return f.keep(e.Pos, t(), f.builtin(e))
	}
	f.effect(e) // a trap
	return f.temporary(t())
}

func (f *function) compare(e *ir.Expr) string {
	x, y, t := e.Args[0], e.Args[1], e.Args[0].Type
	equality := e.Text == "==" || e.Text == "!="
	if equality && x.Op == ir.Const {
		x, y = y, x
	}
	a := f.value(x)
	var equal string
	switch {
	case !equality && t.Kind == ir.Pointer:
		return "(" + a + ".Minus(" + f.value(y) + ") " + e.Text + " 0)"
	case f.isStepped(t) && y.Op == ir.Const:
		equal = a + ".IsNull()"
	case f.isStepped(t):
		equal = a + ".Equal(" + f.value(y) + ")"
	case t.Kind == ir.Word && y.Op == ir.Const:
		equal = "cmem.Same(" + a + ".Pointer(), " + f.value(y) + ".Pointer())"
	case t.Kind == ir.Word:
		equal = fmt.Sprintf("cmem.Same(%s(%s.Pointer()), %[1]s(%[3]s.Pointer()))", innermost, a, f.value(y))
	case t.IsUntyped() && y.Op != ir.Const:
		equal = fmt.Sprintf("cmem.Same(%s(%s), %[1]s(%[3]s))", innermost, a, f.value(y))
	default:
		return "(" + a + " " + e.Text + " " + f.value(y) + ")"
	}
	if e.Text == "!=" {
		return "(!" + equal + ")"
	}
	return equal
}

func (f *function) call(e *ir.Expr) string {
	var callee string
	var args []string
	switch e.Op {
	case ir.Call:
		callee = f.funcNames[e.Func]
		for i, arg := range e.Args {
			if arg == nil {
				args = append(args, f.zero(e.Func.Type.Params[i]))
			} else {
				args = append(args, f.value(arg))
			}
		}
	case ir.CallPointer:
		callee = "(*" + f.plain(f.value(e.Args[0]), e.Args[0].Type) + ")"
		for _, arg := range e.Args[1:] {
			args = append(args, f.value(arg))
		}
	default:
		callee = e.Host.Go
		for i, arg := range e.Args {
			args = append(args, f.hostArgument(arg, e.Host.Params[i]))
		}
	}
	return callee + "(" + strings.Join(args, ", ") + ")"
}

func (f *function) hostArgument(e *ir.Expr, t ir.HostType) string {
	switch t {
	case ir.HostString:
		return f.text(e)
	case ir.HostAddress:
		return f.plain(f.value(e), e.Type)
	}
	return toHost(f.value(e), t)
}

// text reads a C string as a Go one.
func (f *function) text(e *ir.Expr) string {
	if e.Op == ir.String {
		text, _, _ := strings.Cut(e.Text, "\x00")
		return strconv.Quote(text)
	}
	return "cmem.Text(" + f.value(e) + ")"
}
