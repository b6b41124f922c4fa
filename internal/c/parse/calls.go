package parse

import (
	"modernc.org/cc/v4"

	"github.com/mc/mc/internal/c/ir"
)

const setjmp = "setjmp"

// site is a call, as its caller sees it.
type site struct {
	pos  ir.Pos
	name string
	// declared is nil if the caller has no prototype.
	declared *ir.Type
	args     []*ir.Expr
}

// result is the type that the caller expects.
func (s site) result() *ir.Type {
	if s.declared == nil {
		return ir.Int32
	}
	return s.declared.Elem
}

func (l *lowerer) callExpression(n *cc.PostfixExpression) *ir.Expr {
	s := site{pos: posOf(n)}
	for list := n.ArgumentExpressionList; list != nil; list = list.ArgumentExpressionList {
		s.args = append(s.args, l.value(list.AssignmentExpression))
	}
	callee := n.PostfixExpression
	if primary, ok := callee.(*cc.PrimaryExpression); ok && primary.Case == cc.PrimaryExpressionIdent {
		if d, ok := primary.ResolvedTo().(*cc.Declarator); ok && l.variables[d] == nil && d.Type().Kind() == cc.Function {
			s.name = primary.Token.SrcStr()
			if !d.IsSynthetic() {
				s.declared = l.typeOf(d.Type())
			}
			return l.call(s)
		}
	}
	pointer := l.value(callee)
	if pointer.Type.Kind != ir.Pointer || pointer.Type.Elem.Kind != ir.Function || len(s.args) != len(pointer.Type.Elem.Params) {
		return l.untranslated(n, "this call")
	}
	s.declared = pointer.Type.Elem
	call := &ir.Expr{Op: ir.CallPointer, Type: s.result(), Pos: s.pos, Args: []*ir.Expr{pointer}}
	for i := range s.args {
		call.Args = append(call.Args, l.passed(s, i))
	}
	return call
}

// passed is an argument as the prototype has it.
func (l *lowerer) passed(s site, i int) *ir.Expr {
	if s.declared != nil && i < len(s.declared.Params) {
		return l.convert(s.args[i], s.declared.Params[i])
	}
	return s.args[i]
}

// callee finds the C that a name calls from here, or nil.
func (l *lowerer) callee(name string) *definition {
	if l.fn.Name != StandInPrefix+name {
		if standIn := l.function(l.unit, StandInPrefix+name); standIn != nil {
			return standIn
		}
	}
	if l.linkage.Hosts[name] != nil || l.linkage.Ignore[name] {
		return nil
	}
	return l.function(l.unit, name)
}

func (l *lowerer) call(s site) *ir.Expr {
	l.mention(original(s.name))
	if d := l.callee(s.name); d != nil {
		return l.callDefined(s, d)
	}
	if host := l.linkage.Hosts[s.name]; host != nil {
		return l.callHost(s, host)
	}
	if l.linkage.Ignore[s.name] {
		return l.finish(s, nothing(s.pos), s.args, "it is ignored, but its result is used")
	}
	if e := l.builtin(s); e != nil {
		return e
	}
	l.fn.Missing = append(l.fn.Missing, s.name)
	return trap(s.pos, s.result(), s.name, "no file that is read defines this function")
}

// A stand-in may leave out the last parameters, which is how one serves several
// versions of a function. Arguments that nothing reads are evaluated for their effects.
func (l *lowerer) callDefined(s site, d *definition) *ir.Expr {
	fn := l.lower(d)
	if len(s.args) < len(fn.Type.Params) {
		return trap(s.pos, s.result(), s.name, "it is given %d arguments, but %s at %s takes %d", len(s.args), fn.Name, fn.Pos, len(fn.Type.Params))
	}
	call := &ir.Expr{Op: ir.Call, Type: fn.Type.Elem, Pos: s.pos, Func: fn, Args: make([]*ir.Expr, len(fn.Type.Params))}
	var unread []*ir.Expr
	for i, arg := range s.args {
		if i >= len(call.Args) || d.used != nil && !d.used[i] {
			unread = append(unread, arg)
			if fn.Name != s.name {
				l.noteUnread(s, i)
			}
		} else {
			call.Args[i] = l.convert(l.passed(s, i), fn.Type.Params[i])
		}
	}
	return l.finish(s, call, unread, "its stand-in gives no result, but one is used")
}

func (l *lowerer) noteUnread(s site, i int) {
	l.fn.Unread = append(l.fn.Unread, ir.Argument{Function: s.name, Index: i})
}

func (l *lowerer) finish(s site, call *ir.Expr, unread []*ir.Expr, ifNoResult string) *ir.Expr {
	if call.Type == ir.VoidType && s.result() != ir.VoidType {
		call = valueTrap(s.pos, s.result(), s.name, ifNoResult, call)
	} else if s.declared != nil {
		call = l.convert(call, s.result())
	}
	return after(&ir.Expr{Op: ir.Sequence, Type: ir.VoidType, Pos: s.pos, Args: unread}, call)
}

var hostIntegers = map[ir.HostType]*ir.Type{
	ir.HostBool: ir.BoolType, "int": ir.Int64, "uint": ir.Uint64, "byte": ir.Uint8, "int8": ir.Int8, "uint8": ir.Uint8,
	"int16": ir.Int16, "uint16": ir.Uint16, "int32": ir.Int32, "uint32": ir.Uint32, "int64": ir.Int64, "uint64": ir.Uint64,
}

// IsHostType reports whether a Go type has a C type that stands for it.
func IsHostType(t ir.HostType) bool { return t == ir.HostString || hostIntegers[t] != nil }

// HostType returns the C type that stands for a Go one, or nil if it has no single one.
func (p *Program) HostType(t ir.HostType) *ir.Type {
	switch t {
	case "":
		return ir.VoidType
	case ir.HostString:
		return p.PointerTo(ir.Int8)
	}
	return hostIntegers[t]
}

func (l *lowerer) callHost(s site, host *ir.Host) *ir.Expr {
	if len(s.args) < len(host.Params) {
		return trap(s.pos, s.result(), s.name, "it is given %d arguments, but its stand-in in Go takes %d", len(s.args), len(host.Params))
	}
	call := &ir.Expr{Op: ir.CallHost, Type: l.HostType(host.Result), Pos: s.pos, Name: s.name, Host: host}
	if call.Type == nil {
		call.Type = s.result()
	}
	for i, param := range host.Params {
		arg := l.passed(s, i)
		if t := l.HostType(param); t != nil {
			arg = l.convert(arg, t)
		} else if param == ir.HostAddress {
			if arg = s.args[i].Untyped(); arg.Type.Kind != ir.Pointer || arg.Type.IsUntyped() {
				return trap(s.pos, s.result(), s.name, "its argument %d must be a typed pointer", i+1)
			}
		}
		call.Args = append(call.Args, arg)
	}
	for i := len(host.Params); i < len(s.args); i++ {
		l.noteUnread(s, i)
	}
	return l.finish(s, call, s.args[len(host.Params):], "its stand-in gives no result, but one is used")
}

// functionAddress points at the function itself if that has the declared type, and
// otherwise at one that has, and that makes the call.
func (l *lowerer) functionAddress(pos ir.Pos, name string, declared *ir.Type) *ir.Expr {
	l.mention(original(name))
	address := &ir.Expr{Op: ir.FuncAddress, Type: l.PointerTo(declared), Pos: pos}
	d := l.callee(name)
	if d != nil && l.typeOf(d.syntax.Declarator.Type()) == declared {
		address.Func = l.lower(d)
		return address
	}
	key := thunk{name, d, declared}
	if l.thunks[key] == nil {
		fn := &ir.Func{Name: name, Type: declared, Pos: pos, EndLine: pos.Line}
		l.thunks[key] = fn
		inner, s := l.newLowerer(l.unit, fn), site{pos: pos, name: name, declared: declared}
		for _, t := range declared.Params {
			fn.Params = append(fn.Params, &ir.Var{Type: t, Pos: pos})
			s.args = append(s.args, inner.variable(fn.Params[len(fn.Params)-1], pos))
		}
		inner.returns(pos, inner.call(s))
		fn.Body = inner.body
	}
	address.Func = l.thunks[key]
	return address
}

type thunk struct {
	name     string
	callee   *definition
	declared *ir.Type
}
