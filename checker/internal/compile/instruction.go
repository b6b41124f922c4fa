package compile

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/mc/mc/checker/internal/code"
)

func (b *builder) instruction(instr ssa.Instruction) {
	none := code.Span{}
	switch instr := instr.(type) {
	case *ssa.Jump:
		b.jump(instr.Block(), 0)
	case *ssa.If:
		b.branch(instr)
	case *ssa.Return:
		b.emit(code.OpReturn, none, b.operands(instr.Results)...)
	case *ssa.Panic:
		b.emit(code.OpPanic, none, b.panicValue(instr))
	case *ssa.RunDefers:
		b.emit(code.OpRunDefers, none)
	case *ssa.Defer:
		b.deferCall(instr)
	case *ssa.Store:
		if !inBlankField(instr.Addr) {
			b.emit(code.OpStore, none, b.operand(instr.Addr), b.operand(instr.Val))
		}
	case *ssa.MapUpdate:
		b.typed(code.OpInsert, none, instr.Map.Type(), instr.Map, instr.Key, instr.Value)
	case ssa.Value:
		b.expression(instr, b.result(instr))
	default:
		b.refuse("%s is not supported", instr)
	}
}

// inBlankField finds the parts of a literal that must stay zero, since == ignores them.
func inBlankField(address ssa.Value) bool {
	switch a := address.(type) {
	case *ssa.FieldAddr:
		fields := a.X.Type().Underlying().(*types.Pointer).Elem().Underlying().(*types.Struct)
		return fields.Field(a.Field).Name() == "_" || inBlankField(a.X)
	case *ssa.IndexAddr:
		return inBlankField(a.X)
	}
	return false
}

// iteratorFaults has Go's errors for the blocks in which SSA catches an iterator
// that misbehaves.
var iteratorFaults = map[string]string{
	"yield-invalid":         "continued iteration after function for loop body returned false",
	"rangefunc.resume.busy": "recovered a loop body panic and did not resume panicking",
}

func (b *builder) panicValue(instr *ssa.Panic) code.Span {
	text, ok := iteratorFaults[instr.Block().Comment]
	if !ok {
		return b.operand(instr.X)
	}
	boxed := b.temporary(1)
	b.emit(code.OpBox, boxed, b.constant(b.text("runtime error: range function "+text))).N = b.program.RuntimeError.ID
	return boxed
}

// typed emits an instruction that carries a type.
func (b *builder) typed(op code.Op, dst code.Span, t types.Type, args ...ssa.Value) *code.Instr {
	layout := b.typeOf(t)
	in := b.emit(op, dst, b.operands(args)...)
	in.Type = layout
	return in
}

func (b *builder) expression(v ssa.Value, dst code.Span) {
	switch v := v.(type) {
	case *ssa.Phi:
		b.emit(code.OpMove, dst, b.shadow(v))
	case *ssa.ChangeType:
		b.emit(code.OpMove, dst, b.operand(v.X))
	case *ssa.ChangeInterface:
		b.emit(code.OpMove, dst, b.operand(v.X))
	case *ssa.Extract:
		offset, tuple := 0, v.Tuple.Type().(*types.Tuple)
		for i := range v.Index {
			offset += b.sizeOf(tuple.At(i).Type())
		}
		b.emit(code.OpMove, dst, part(b.operand(v.Tuple), offset, int(dst.Size)))
	case *ssa.Field:
		b.emit(code.OpMove, dst, part(b.operand(v.X), b.typeOf(v.X.Type()).Fields[v.Field].Offset, int(dst.Size)))
	case *ssa.FieldAddr:
		field := b.typeOf(v.X.Type()).Elem.Fields[v.Field]
		b.typed(code.OpField, dst, field.Type.Go, v.X).N = int32(field.Offset)
	case *ssa.IndexAddr:
		b.typed(code.OpElement, dst, v.X.Type(), v.X, v.Index)
	case *ssa.Index:
		op := code.OpIndex
		if b.typeOf(v.X.Type()).Class == code.Text {
			op = code.OpIndexString
		}
		b.typed(op, dst, v.X.Type(), v.X, v.Index)
	case *ssa.Lookup:
		b.typed(code.OpLookup, dst, v.X.Type(), v.X, v.Index)
	case *ssa.Alloc:
		b.typed(code.OpAlloc, dst, b.typeOf(v.Type()).Elem.Go).Name = variableName(v)
	case *ssa.MakeSlice:
		b.typed(code.OpMakeSlice, dst, v.Type(), v.Len, v.Cap)
	case *ssa.MakeMap:
		b.typed(code.OpMakeMap, dst, v.Type())
	case *ssa.MakeInterface:
		t := b.boxedType(v.X.Type())
		b.emit(code.OpBox, dst, b.operand(v.X)).N = t.ID
	case *ssa.MakeClosure:
		fn, bindings := b.function(v.Fn.(*ssa.Function)), b.operands(v.Bindings)
		for i := range bindings {
			bindings[i].Ghost = b.ghosts.ghostBinding(v, i)
		}
		b.emit(code.OpBox, dst, bindings...).N = fn.ID
	case *ssa.TypeAssert:
		b.assert(v, dst)
	case *ssa.SliceToArrayPointer:
		b.typed(code.OpToArray, dst, b.typeOf(v.Type()).Elem.Go, v.X)
	case *ssa.Slice:
		b.slice(v, dst)
	case *ssa.Convert:
		b.convert(dst, b.operand(v.X), b.typeOf(v.X.Type()), b.typeOf(v.Type()))
	case *ssa.UnOp:
		b.unary(v, dst)
	case *ssa.BinOp:
		b.binary(v, dst)
	case *ssa.Range:
		if b.typeOf(v.X.Type()).Class == code.Map {
			b.typed(code.OpRangeMap, dst, v.X.Type(), v.X)
		} else {
			b.emit(code.OpMove, part(dst, 0, 1), b.operand(v.X))
			b.emit(code.OpMove, part(dst, 1, 1), b.zero(1))
		}
	case *ssa.Next:
		b.next(v, dst)
	case *ssa.Call:
		b.call(v.Common(), dst)
	default:
		b.refuse("%s is not supported", v)
	}
}

func (b *builder) assert(v *ssa.TypeAssert, dst code.Span) {
	switch {
	case v.CommaOk:
		b.typed(code.OpAssert, dst, v.AssertedType, v.X).N = 1
	case types.Identical(v.X.Type(), v.AssertedType): // how SSA checks the receiver of a method value
		b.emit(code.OpNotNil, dst, b.operand(v.X))
	default:
		b.typed(code.OpAssert, dst, v.AssertedType, v.X).Name = code.TypeName(v.X.Type())
	}
}

// next gives the results that the loop uses; SSA has placeholders for the others.
func (b *builder) next(v *ssa.Next, dst code.Span) {
	ranged := v.Iter.(*ssa.Range).X.Type()
	if v.IsString {
		b.emit(code.OpNextRune, dst, b.operand(v.Iter))
		return
	}
	t, tuple := b.typeOf(ranged), v.Type().(*types.Tuple)
	entry := b.temporary(1 + t.Key.Size + t.Elem.Size)
	b.typed(code.OpNextEntry, entry, ranged, v.Iter)
	from, to := 0, 0
	for i, size := range []int{1, t.Key.Size, t.Elem.Size} {
		wanted := b.sizeOf(tuple.At(i).Type())
		b.emit(code.OpMove, part(dst, to, wanted), part(entry, from, wanted))
		from, to = from+size, to+wanted
	}
}

func (b *builder) slice(v *ssa.Slice, dst code.Span) {
	args, given := []ssa.Value{v.X}, int32(0)
	for i, bound := range []ssa.Value{v.Low, v.High, v.Max} {
		if bound != nil {
			args = append(args, bound)
			given |= 1 << i
		}
	}
	b.typed(code.OpSlice, dst, v.X.Type(), args...).N = given
}

func (b *builder) convert(dst, x code.Span, from, to *code.Type) {
	switch {
	case to.Class == code.Integer:
		b.emit(code.OpConvert, dst, x).Type = to
	case from.Class == to.Class:
		b.emit(code.OpMove, dst, x)
	case to.Class == code.Text:
		b.emit(code.OpToString, dst, x).Type = from
	case from.Class == code.Text:
		b.emit(code.OpFromString, dst, x).Type = to
	default:
		b.refuse("converting %s to %s is not supported", from.Go, to.Go)
	}
}

func (b *builder) unary(v *ssa.UnOp, dst code.Span) {
	x, t := b.operand(v.X), b.typeOf(v.Type())
	switch v.Op {
	case token.MUL:
		b.emit(code.OpLoad, dst, x)
	case token.NOT:
		b.emit(code.OpNot, dst, x)
	case token.SUB:
		b.emit(code.OpSub, dst, b.zero(1), x).Type = t
	case token.XOR:
		b.emit(code.OpXor, dst, b.constant(code.Int(-1)), x).Type = t
	default:
		b.refuse("operator %s is not supported", v.Op)
	}
}

var operators = map[token.Token]code.Op{
	token.ADD: code.OpAdd, token.SUB: code.OpSub, token.MUL: code.OpMul, token.QUO: code.OpQuo, token.REM: code.OpRem,
	token.AND: code.OpAnd, token.OR: code.OpOr, token.XOR: code.OpXor, token.AND_NOT: code.OpAndNot,
	token.SHL: code.OpShl, token.SHR: code.OpShr,
	token.LSS: code.OpLess, token.LEQ: code.OpLessEq, token.GTR: code.OpLess, token.GEQ: code.OpLessEq,
	token.EQL: code.OpEqual, token.NEQ: code.OpEqual,
}

func (b *builder) binary(v *ssa.BinOp, dst code.Span) {
	op, t := operators[v.Op], b.typeOf(v.X.Type())
	x, y := b.operand(v.X), b.operand(v.Y)
	switch {
	case v.Op == token.GTR || v.Op == token.GEQ:
		x, y = y, x
	case op == code.OpAdd && t.Class == code.Text:
		op = code.OpConcat
	case op == code.OpEqual && t.Class != code.Interface && t.Class != code.Struct && t.Class != code.Array:
		op = code.OpSame
	}
	result := dst
	if v.Op == token.NEQ {
		result = b.temporary(1)
	}
	signedCount := b.typeOf(v.Y.Type()).Signed
	in := b.emit(op, result, x, y)
	in.Type, in.N = t, int32(code.Bool(signedCount).N)
	if v.Op == token.NEQ {
		b.emit(code.OpNot, dst, result)
	}
}
