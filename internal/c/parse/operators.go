package parse

import (
	"cmp"

	"github.com/mc/mc/internal/c/ir"
)

// Constants are folded here, all of them, because Go refuses a constant
// expression that overflows, where C wraps.

func constant(pos ir.Pos, t *ir.Type, value uint64) *ir.Expr {
	return &ir.Expr{Op: ir.Const, Type: t, Pos: pos, Value: t.Wrap(value)}
}

func truth(pos ir.Pos, b bool) *ir.Expr {
	if b {
		return constant(pos, ir.BoolType, 1)
	}
	return constant(pos, ir.BoolType, 0)
}

func isZero(e *ir.Expr) bool { return e.Op == ir.Const && e.Value == 0 }

func nothing(pos ir.Pos) *ir.Expr { return &ir.Expr{Op: ir.Sequence, Type: ir.VoidType, Pos: pos} }

func retyped(e *ir.Expr, t *ir.Type) *ir.Expr {
	changed := *e
	changed.Type = t
	return &changed
}

func operation(op ir.Op, t *ir.Type, text string, operands ...*ir.Expr) *ir.Expr {
	return &ir.Expr{Op: op, Type: t, Pos: operands[0].Pos, Text: text, Args: operands}
}

func (l *lowerer) convert(e *ir.Expr, to *ir.Type) *ir.Expr {
	from := e.Type
	switch {
	case from == to:
		return e
	case to == ir.VoidType:
		return after(e, nothing(e.Pos))
	case e.Op == ir.Trap:
		return retyped(e, to)
	case to.Kind == ir.Unsupported:
		return noValue(e.Pos, to, e)
	case !from.IsScalar() || !to.IsScalar():
		return valueTrap(e.Pos, to, from.String(), "mc cannot make "+to.String()+" of it", e)
	case e.Op == ir.Const && (to.IsInteger() || e.Value == 0):
		return constant(e.Pos, to, e.Value)
	case to == ir.BoolType && e.Op == ir.Convert && e.Args[0].Type == to:
		return e.Args[0]
	case to == ir.BoolType:
		return operation(ir.Compare, to, "!=", e, constant(e.Pos, from, 0))
	case from.Kind == ir.Pointer && to.Kind == ir.Pointer:
		if e.Op == ir.Convert && e.Args[0].Type.Kind == ir.Pointer {
			return l.convert(e.Args[0], to)
		}
	// Pointers and integers meet only as void * and words.
	case from.Kind == ir.Pointer && !from.IsUntyped():
		return l.convert(l.convert(e, l.PointerTo(ir.VoidType)), to)
	case from.Kind == ir.Pointer && to.Kind != ir.Word, to.Kind == ir.Pointer && from.Kind != ir.Word:
		return l.convert(l.convert(e, ir.WordType), to)
	case to.Kind == ir.Pointer && !to.IsUntyped():
		return l.convert(l.convert(e, l.PointerTo(ir.VoidType)), to)
	}
	return operation(ir.Convert, to, "", e)
}

func promoted(t *ir.Type) *ir.Type {
	switch {
	case !t.IsInteger():
		return t
	case t.Size < ir.Int32.Size:
		return ir.Int32
	}
	return ir.Integer(t.Size, t.Signed)
}

func (l *lowerer) promote(e *ir.Expr) *ir.Expr { return l.convert(e, promoted(e.Type)) }

// common applies C's usual arithmetic conversions to two integer types.
func common(a, b *ir.Type) *ir.Type {
	a, b = promoted(a), promoted(b)
	if a.Size > b.Size || a.Size == b.Size && !a.Signed {
		return a
	}
	return b
}

// unfit is the result of an operator on what it does not apply to, such as floats.
func unfit(operator string, t *ir.Type, operands ...*ir.Expr) *ir.Expr {
	for _, operand := range operands {
		if operand.Type.Kind == ir.Unsupported {
			return valueTrap(operand.Pos, cmp.Or(t, operand.Type), operand.Type.Name, "mc has no values of this type", operands...)
		}
	}
	return valueTrap(operands[0].Pos, cmp.Or(t, operands[0].Type), operator, "mc does not apply it to "+operands[0].Type.String(), operands...)
}

func (l *lowerer) prefix(op ir.Op, e *ir.Expr) *ir.Expr {
	switch e = l.promote(e); {
	case !e.Type.IsInteger():
		return unfit("a sign", nil, e)
	case e.Op != ir.Const:
		return operation(op, e.Type, "", e)
	case op == ir.Negate:
		return constant(e.Pos, e.Type, -e.Value)
	}
	return constant(e.Pos, e.Type, ^e.Value)
}

func not(e *ir.Expr) *ir.Expr {
	switch e.Op {
	case ir.Const:
		return truth(e.Pos, e.Value == 0)
	case ir.Not:
		return e.Args[0]
	}
	return operation(ir.Not, ir.BoolType, "", e)
}

func logical(op ir.Op, x, y *ir.Expr) *ir.Expr {
	switch {
	case x.Op != ir.Const:
		return operation(op, ir.BoolType, "", x, y)
	case (x.Value != 0) == (op == ir.And):
		return y
	}
	return x
}

func (l *lowerer) arithmetic(operator string, x, y *ir.Expr) *ir.Expr {
	switch {
	case operator == "+" && y.Type.Kind == ir.Pointer && x.Type.IsInteger():
		return l.advance(y, x)
	case operator == "+" && x.Type.Kind == ir.Pointer && y.Type.IsInteger():
		return l.advance(x, y)
	case operator == "-" && x.Type.Kind == ir.Pointer && y.Type.IsInteger():
		return l.advance(x, l.prefix(ir.Negate, l.convert(y, ir.Int64)))
	case operator == "-" && x.Type.Kind == ir.Pointer && x.Type == y.Type && !x.Type.IsUntyped():
		return operation(ir.Distance, ir.Int64, "", x, y)
	case !x.Type.IsInteger() || !y.Type.IsInteger():
		return unfit(operator, nil, x, y)
	case operator == "<<" || operator == ">>":
		return shift(operator, l.promote(x), l.convert(y, ir.Int64))
	}
	t := common(x.Type, y.Type)
	switch x, y = l.convert(x, t), l.convert(y, t); {
	case isZero(y) && (operator == "/" || operator == "%"):
		return trap(x.Pos, t, operator, "it divides by zero")
	case x.Op == ir.Const && y.Op == ir.Const && t.Signed:
		return constant(x.Pos, t, uint64(fold(operator, int64(x.Value), int64(y.Value))))
	case x.Op == ir.Const && y.Op == ir.Const:
		return constant(x.Pos, t, fold(operator, x.Value, y.Value))
	}
	return operation(ir.Binary, t, operator, x, y)
}

func fold[T int64 | uint64](operator string, x, y T) T {
	switch operator {
	case "+":
		return x + y
	case "-":
		return x - y
	case "*":
		return x * y
	case "/":
		return x / y
	case "%":
		return x % y
	case "&":
		return x & y
	case "|":
		return x | y
	}
	return x ^ y
}

func shift(operator string, x, count *ir.Expr) *ir.Expr {
	switch {
	case count.Op == ir.Const && count.Value >= uint64(8*x.Type.Size):
		return trap(x.Pos, x.Type, operator, "C does not define a shift by %d", int64(count.Value))
	case count.Op != ir.Const || x.Op != ir.Const:
		return operation(ir.Shift, x.Type, operator, x, count)
	case operator == "<<":
		return constant(x.Pos, x.Type, x.Value<<count.Value)
	case x.Type.Signed:
		return constant(x.Pos, x.Type, uint64(int64(x.Value)>>count.Value))
	}
	return constant(x.Pos, x.Type, x.Value>>count.Value)
}

func (l *lowerer) advance(pointer, by *ir.Expr) *ir.Expr {
	by = l.convert(by, ir.Int64)
	switch {
	case pointer.Type.IsUntyped() || pointer.Type.Elem.Kind == ir.Function:
		return unfit("arithmetic", nil, pointer, by)
	case pointer.Op == ir.Decay:
		return l.address(l.element(pointer.Args[0], by))
	case isZero(by):
		return pointer
	}
	return operation(ir.Advance, pointer.Type, "", pointer, by)
}

// alike converts two operands to one type, as a comparison or ?: does. It
// reports false if they have none.
func (l *lowerer) alike(x, y *ir.Expr) (_, _ *ir.Expr, ok bool) {
	var t *ir.Type
	switch a, b := x.Type, y.Type; {
	case a.Kind == ir.Word && (a == b || isZero(y) && common(a, b) == promoted(a)):
		t = a
	case b.Kind == ir.Word && isZero(x) && common(a, b) == promoted(b):
		t = b
	case a.IsInteger() && b.IsInteger():
		t = common(a, b)
	case a == b, a.Kind == ir.Pointer && isZero(y):
		t = a
	case b.Kind == ir.Pointer && isZero(x):
		t = b
	case a.Kind == ir.Pointer && b.Kind == ir.Pointer:
		t = l.PointerTo(ir.VoidType)
	default:
		return x, y, false
	}
	return l.convert(x, t), l.convert(y, t), true
}

func (l *lowerer) compare(operator string, x, y *ir.Expr) *ir.Expr {
	equality := operator == "==" || operator == "!="
	if !equality {
		x, y = l.promote(x), l.promote(y)
	}
	x, y, ok := l.alike(x, y)
	switch {
	case !ok || !x.Type.IsScalar() || !equality && x.Type.IsUntyped():
		return unfit(operator, ir.BoolType, x, y)
	case x.Op != ir.Const || y.Op != ir.Const:
		return operation(ir.Compare, ir.BoolType, operator, x, y)
	}
	order := cmp.Compare(x.Value, y.Value)
	if x.Type.Signed {
		order = cmp.Compare(int64(x.Value), int64(y.Value))
	}
	return truth(x.Pos, map[string]bool{"==": order == 0, "!=": order != 0, "<": order < 0, "<=": order <= 0, ">": order > 0, ">=": order >= 0}[operator])
}

func (l *lowerer) conditional(test, yes, no *ir.Expr) *ir.Expr {
	if yes.Type == ir.VoidType || no.Type == ir.VoidType {
		yes, no = l.convert(yes, ir.VoidType), l.convert(no, ir.VoidType)
	}
	yes, no, ok := l.alike(yes, no)
	if !ok {
		yes, no = unfit("?:", nil, yes, no), unfit("?:", nil, yes, no)
	}
	switch {
	case test.Op != ir.Const:
		return operation(ir.Cond, yes.Type, "", test, yes, no)
	case test.Value != 0:
		return yes
	}
	return no
}
