package parse

import (
	"github.com/mc/mc/internal/c/ir"
)

// signatures spells each builtin's result and then its parameters: p is a pointer
// to anything, v a void *, s a string to read, b a buffer for one, n a size, i an
// int, and a final dot any further integers and strings.
var signatures = map[string]string{
	"__mc_alloc": "vn", "__mc_alloc_keyed": "vnn", "__mc_realloc": "vvn",
	"memset": "vpin", "memcpy": "vppn", "memmove": "vppn", "memcmp": "ippn",
	"strlen": "ns", "strcmp": "iss", "strncmp": "issn",
	"strcpy": "vbs", "strlcpy": "nbsn", "snprintf": "ibns.", "sprintf": "ibs.",
}

// builtin lowers a call of one of the functions that cannot be written in typed C.
// It is nil for any other.
func (l *lowerer) builtin(s site) *ir.Expr {
	switch {
	case s.name == "__mc_setjmp":
		return trap(s.pos, ir.Int32, setjmp, `mc translates it only as "if (sigsetjmp(...) == 0) ... else ..."`)
	case s.name == "__mc_trap" && len(s.args) == 2 && s.args[0].Op == ir.String && s.args[1].Op == ir.String:
		return trap(s.pos, ir.VoidType, s.args[0].Text, "%s", s.args[1].Text)
	case s.name == "free":
		return l.finish(s, nothing(s.pos), s.args, "it has no result")
	}
	signature, known := signatures[s.name]
	if !known {
		return nil
	}
	types := map[byte]*ir.Type{'v': l.PointerTo(ir.VoidType), 's': l.PointerTo(ir.Int8), 'b': l.PointerTo(ir.Int8), 'n': ir.Uint64, 'i': ir.Int32}
	call := &ir.Expr{Op: ir.Builtin, Type: types[signature[0]], Pos: s.pos, Name: s.name}
	params := signature[1:]
	variadic := params[len(params)-1] == '.'
	if variadic {
		params = params[:len(params)-1]
	}
	if len(s.args) < len(params) || len(s.args) > len(params) && !variadic {
		return trap(s.pos, call.Type, s.name, "it is given %d arguments", len(s.args))
	}
	for i, arg := range s.args {
		switch {
		case i < len(params) && params[i] == 'p':
			arg = arg.Untyped()
		case i < len(params):
			arg = l.convert(arg, types[params[i]])
		case arg.Type.IsInteger():
			arg = l.convert(arg, ir.Int64)
		default:
			arg = l.convert(arg, types['s'])
		}
		call.Args = append(call.Args, arg)
	}
	if params[0] == 'p' && !l.typeOperands(call) {
		return trap(s.pos, call.Type, s.name, "mc knows memory only by its type, and cannot apply this to %s", call.Args[0].Type)
	}
	if signature[0] == 'v' && (params[0] == 'p' || params[0] == 'b') {
		call.Type = ir.VoidType
		return valueTrap(s.pos, types['v'], s.name, "mc does not translate its result", call)
	}
	return call
}

// typeOperands gives the pointers of memset and its kin types that fit each other.
func (l *lowerer) typeOperands(call *ir.Expr) bool {
	typed := func(e *ir.Expr) bool {
		return e.Type.Kind == ir.Pointer && !e.Type.IsUntyped() && e.Type.Elem.Kind != ir.Function && e.Type.Elem.Size > 0
	}
	for i, arg := range call.Args {
		for typed(arg) && arg.Type.Elem.Kind == ir.Array { // &array means its elements
			arg = l.decay(l.deref(arg))
		}
		call.Args[i] = arg
	}
	a, b := call.Args[0], call.Args[1]
	switch {
	case call.Name == "memset":
		return typed(a) && (isZero(b) || a.Type.Elem.IsByte() || a.Type.Elem == ir.BoolType)
	case typed(a) && b.Type.IsUntyped():
		b = l.convert(b, a.Type)
	case typed(b) && a.Type.IsUntyped():
		a = l.convert(a, b.Type)
	}
	call.Args[0], call.Args[1] = a, b
	if !typed(a) || !typed(b) {
		return false
	}
	integers := a.Type.Elem.Kind == ir.Int && b.Type.Elem.Kind == ir.Int
	return integers || call.Name != "memcmp" && a.Type == b.Type && a.Type.Elem.Tail() == nil
}
