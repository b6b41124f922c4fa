package compile

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/load"
)

// intrinsicOf returns the intrinsic that a call makes, or -1.
func intrinsicOf(call *ssa.CallCommon) code.Intrinsic {
	fn, ok := call.Value.(*ssa.Function)
	if !ok || fn.Pkg == nil || fn.Pkg.Pkg.Path() != load.IntrinsicPath || fn.Signature.Recv() != nil {
		return -1
	}
	return code.Intrinsic(slices.Index(code.Intrinsics, fn.Name()))
}

func isCoverMark(call *ssa.CallCommon) bool {
	fn, ok := call.Value.(*ssa.Function)
	return ok && fn.Name() == load.CoverFunc && fn.Prog.Fset.File(fn.Pos()).Name() == load.CoverFunc
}

func (b *builder) call(call *ssa.CallCommon, dst code.Span) {
	b.checkNarration(call)
	args := b.arguments(call)
	builtin, isBuiltin := call.Value.(*ssa.Builtin)
	static, isStatic := call.Value.(*ssa.Function)
	switch {
	case isBuiltin:
		b.builtin(builtin.Name(), dst, args, b.typesOf(call.Args))
	case isCoverMark(call):
		b.emit(code.OpCover, dst).N = int32(call.Args[0].(*ssa.Const).Int64())
	case intrinsicOf(call) >= 0:
		var result *code.Type
		if results := static.Signature.Results(); results.Len() > 0 {
			result = b.typeOf(results.At(0).Type())
		}
		in := b.emit(code.OpIntrinsic, dst, args...)
		in.N, in.Name, in.Type = int32(intrinsicOf(call)), static.Name(), result
	case isStatic:
		b.emit(code.OpCall, dst, args...).Func = b.function(static)
	default:
		b.emit(code.OpCallValue, dst, append([]code.Span{b.callee(call)}, args...)...)
	}
}

func (b *builder) arguments(call *ssa.CallCommon) []code.Span {
	args := b.operands(call.Args)
	for i := range args {
		args[i].Ghost = b.ghosts.ghostArgument(call, i)
	}
	return args
}

func (b *builder) typesOf(values []ssa.Value) []*code.Type {
	layouts := make([]*code.Type, len(values))
	for i, v := range values {
		layouts[i] = b.typeOf(v.Type())
	}
	return layouts
}

// callee returns the function value that a call calls. An interface's method is a
// closure over the boxed receiver.
func (b *builder) callee(call *ssa.CallCommon) code.Span {
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		return b.constant(code.Value{N: int64(b.builtinFunc(builtin, b.typesOf(call.Args)).ID)})
	}
	if !call.IsInvoke() {
		return b.operand(call.Value)
	}
	method := b.temporary(1)
	b.emit(code.OpMethod, method, b.operand(call.Value)).N = b.methodKey(call.Method)
	return method
}

func (b *builder) deferCall(instr *ssa.Defer) {
	frame := b.constant(code.Int(-1))
	if instr.DeferStack != nil {
		frame = b.operand(instr.DeferStack)
	}
	b.emit(code.OpDefer, code.Span{}, append([]code.Span{frame, b.callee(&instr.Call)}, b.arguments(&instr.Call)...)...)
}

// builtinFunc wraps a built-in so that it can be deferred.
func (b *builder) builtinFunc(builtin *ssa.Builtin, params []*code.Type) *code.Func {
	w := &builder{compiler: b.compiler, fn: b.newFunc(builtin.Name(), b.pos)}
	w.fn.Origin = code.Runtime
	var args []code.Span
	for _, t := range params {
		args = append(args, w.temporary(t.Size))
	}
	// Deferred itself, recover is not called by a deferred function, so it does nothing.
	if builtin.Name() != "recover" {
		w.builtin(builtin.Name(), w.temporary(b.sizeOf(builtin.Type().(*types.Signature).Results())), args, params)
	}
	w.emit(code.OpReturn, code.Span{})
	w.finish(0)
	return w.fn
}

func (b *builder) builtin(name string, dst code.Span, args []code.Span, of []*code.Type) {
	switch name {
	case "len", "cap":
		b.length(name, dst, args[0], of[0])
	case "append", "copy":
		if of[1].Class == code.Text {
			bytes := b.temporary(1)
			b.convert(bytes, args[1], of[1], of[0])
			args[1] = bytes
		}
		op := code.OpAppend
		if name == "copy" {
			op = code.OpCopy
		}
		b.emit(op, dst, args...).Type = of[0]
	case "delete":
		b.emit(code.OpDelete, dst, args...).Type = of[0]
	case "clear":
		op := code.OpClearSlice
		if of[0].Class == code.Map {
			op = code.OpClearMap
		}
		b.emit(op, dst, args...).Type = of[0]
	case "min", "max":
		op, best := code.OpMin, args[0]
		if name == "max" {
			op = code.OpMax
		}
		for _, arg := range args[1:] {
			next := b.temporary(1)
			b.emit(op, next, best, arg).Type = of[0]
			best = next
		}
		b.emit(code.OpMove, dst, best)
	case "panic":
		b.emit(code.OpPanic, code.Span{}, args...)
	case "recover":
		b.emit(code.OpRecover, dst)
	case "ssa:wrapnilchk":
		b.emit(code.OpNotNil, dst, args[0])
	case "ssa:deferstack":
		b.emit(code.OpFrame, dst)
	default:
		b.refuse("built-in %s is not supported", name)
	}
}

func (b *builder) length(name string, dst, x code.Span, t *code.Type) {
	switch {
	case t.Class == code.Pointer:
		b.emit(code.OpMove, dst, b.constant(code.Int(t.Elem.Len)))
	case t.Class == code.Array:
		b.emit(code.OpMove, dst, b.constant(code.Int(t.Len)))
	case t.Class == code.Text:
		b.emit(code.OpLenString, dst, x)
	case t.Class == code.Map:
		b.emit(code.OpLenMap, dst, x).Type = t
	case name == "cap":
		b.emit(code.OpCap, dst, x).Type = t
	default:
		b.emit(code.OpLen, dst, x).Type = t
	}
}
