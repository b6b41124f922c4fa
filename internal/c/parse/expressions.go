package parse

import (
	"slices"
	"strings"

	"modernc.org/cc/v4"

	"github.com/mc/mc/internal/c/ir"
)

// value lowers an expression whose value is wanted, so an array becomes a pointer.
func (l *lowerer) value(n cc.ExpressionNode) *ir.Expr { return l.decay(l.expr(n)) }

func (l *lowerer) test(n cc.ExpressionNode) *ir.Expr { return l.convert(l.value(n), ir.BoolType) }

func (l *lowerer) decay(e *ir.Expr) *ir.Expr {
	switch e.Type.Kind {
	case ir.Function:
		return l.address(e)
	case ir.Array:
		return &ir.Expr{Op: ir.Decay, Type: l.PointerTo(e.Type.Elem), Pos: e.Pos, Args: []*ir.Expr{e}}
	}
	return e
}

// operand lowers what may or may not be evaluated. On a line of its own it gets a
// mark, so that the line does not count as run when only the rest of its statement was.
func (l *lowerer) operand(n cc.ExpressionNode, lower func(cc.ExpressionNode) *ir.Expr) *ir.Expr {
	var marks []ir.Stmt
	if l.markedLine > 0 && posOf(n).Line > l.markedLine {
		marks = l.apart(func() { l.mark(n, n) })
	}
	e := lower(n)
	if len(marks) == 0 || e.Op == ir.Const {
		return e
	}
	return &ir.Expr{Op: ir.Block, Type: e.Type, Pos: e.Pos, Body: marks, Args: []*ir.Expr{e}}
}

func (l *lowerer) expr(node cc.ExpressionNode) *ir.Expr {
	switch n := node.(type) {
	case *cc.ExpressionList:
		if n.ExpressionList == nil {
			return l.expr(n.AssignmentExpression)
		}
		return after(l.expr(n.AssignmentExpression), l.value(n.ExpressionList))
	case *cc.ConstantExpression:
		return l.expr(n.ConditionalExpression)
	case *cc.PrimaryExpression:
		return l.primary(n)
	case *cc.PostfixExpression:
		return l.postfix(n)
	case *cc.UnaryExpression:
		return l.unary(n)
	case *cc.CastExpression:
		if value, ok := integerValue(n.Value()); ok && isOffsetof(n.CastExpression) {
			return constant(posOf(n), l.typeOf(n.TypeName.Type()), value)
		}
		return l.convert(l.value(n.CastExpression), l.typeOf(n.TypeName.Type()))
	case *cc.MultiplicativeExpression:
		return l.infix(n.MultiplicativeExpression, n.Token, n.CastExpression)
	case *cc.AdditiveExpression:
		return l.infix(n.AdditiveExpression, n.Token, n.MultiplicativeExpression)
	case *cc.ShiftExpression:
		return l.infix(n.ShiftExpression, n.Token, n.AdditiveExpression)
	case *cc.AndExpression:
		return l.infix(n.AndExpression, n.Token, n.EqualityExpression)
	case *cc.ExclusiveOrExpression:
		return l.infix(n.ExclusiveOrExpression, n.Token, n.AndExpression)
	case *cc.InclusiveOrExpression:
		return l.infix(n.InclusiveOrExpression, n.Token, n.ExclusiveOrExpression)
	case *cc.RelationalExpression:
		return l.compare(n.Token.SrcStr(), l.value(n.RelationalExpression), l.value(n.ShiftExpression))
	case *cc.EqualityExpression:
		return l.compare(n.Token.SrcStr(), l.value(n.EqualityExpression), l.value(n.RelationalExpression))
	case *cc.LogicalAndExpression:
		return logical(ir.And, l.test(n.LogicalAndExpression), l.operand(n.InclusiveOrExpression, l.test))
	case *cc.LogicalOrExpression:
		return logical(ir.Or, l.test(n.LogicalOrExpression), l.operand(n.LogicalAndExpression, l.test))
	case *cc.ConditionalExpression:
		if n.ExpressionList != nil {
			return l.conditional(l.test(n.LogicalOrExpression), l.operand(n.ExpressionList, l.value), l.operand(n.ConditionalExpression, l.value))
		}
	case *cc.AssignmentExpression:
		place, value := l.expr(n.UnaryExpression), l.value(n.AssignmentExpression)
		if n.Case == cc.AssignmentExpressionAssign {
			return l.assign(place, value)
		}
		return l.update(ir.Update, place, strings.TrimSuffix(n.Token.SrcStr(), "="), value)
	}
	return l.untranslated(node, "this expression")
}

func (l *lowerer) untranslated(n cc.ExpressionNode, what string) *ir.Expr {
	return trap(posOf(n), l.decayed(l.typeOf(n.Type())), what, "mc does not translate it")
}

// isOffsetof recognises &((type *) 0)->member, the one address that is a number.
func isOffsetof(n cc.ExpressionNode) bool {
	unary, ok := n.(*cc.UnaryExpression)
	return ok && unary.Case == cc.UnaryExpressionAddrof
}

func (l *lowerer) infix(left cc.ExpressionNode, op cc.Token, right cc.ExpressionNode) *ir.Expr {
	return l.arithmetic(op.SrcStr(), l.value(left), l.value(right))
}

// after is "first, then".
func after(first, then *ir.Expr) *ir.Expr {
	effects := ir.Effects(first)
	if effects == nil {
		return then
	}
	return &ir.Expr{Op: ir.Sequence, Type: then.Type, Pos: then.Pos, Args: []*ir.Expr{effects, then}}
}

func (l *lowerer) primary(n *cc.PrimaryExpression) *ir.Expr {
	pos := posOf(n)
	switch n.Case {
	case cc.PrimaryExpressionIdent:
		return l.identifier(n)
	case cc.PrimaryExpressionInt, cc.PrimaryExpressionChar:
		if value, ok := integerValue(n.Value()); ok && l.typeOf(n.Type()).IsInteger() {
			return constant(pos, l.typeOf(n.Type()), value)
		}
	case cc.PrimaryExpressionFloat:
		return noValue(pos, l.typeOf(n.Type()))
	case cc.PrimaryExpressionString:
		if text, ok := n.Value().(cc.StringValue); ok {
			return l.text(pos, strings.TrimSuffix(string(text), "\x00"))
		}
	case cc.PrimaryExpressionExpr:
		return l.expr(n.ExpressionList)
	case cc.PrimaryExpressionStmt:
		return l.statementExpression(n.CompoundStatement)
	case cc.PrimaryExpressionGeneric:
		if chosen := n.GenericSelection.Associated(); chosen != nil {
			return l.expr(chosen.AssignmentExpression)
		}
	}
	return l.untranslated(n, "this constant")
}

func (l *lowerer) text(pos ir.Pos, text string) *ir.Expr {
	return &ir.Expr{Op: ir.String, Type: l.PointerTo(ir.Int8), Pos: pos, Text: text}
}

func (l *lowerer) identifier(n *cc.PrimaryExpression) *ir.Expr {
	pos, name := posOf(n), n.Token.SrcStr()
	switch d := n.ResolvedTo().(type) {
	case *cc.Enumerator:
		if value, ok := integerValue(d.Value()); ok {
			if ir.Int32.Wrap(value) == value {
				return constant(pos, ir.Int32, value)
			}
			return constant(pos, l.typeOf(d.Type()), value)
		}
	case *cc.Declarator:
		v := l.variables[d]
		switch t := l.typeOf(d.Type()); {
		case v != nil:
		case name == "__func__":
			return l.text(pos, l.fn.Name)
		case t.Kind == ir.Function:
			address := l.functionAddress(pos, name, t)
			return &ir.Expr{Op: ir.Deref, Type: t, Pos: pos, Args: []*ir.Expr{address}}
		default:
			if v = l.globalNamed(l.unit, name); v == nil {
				return valueTrap(pos, t, name, "no file that is read defines this variable")
			}
		}
		return l.variable(v, pos)
	}
	return l.untranslated(n, name)
}

func (l *lowerer) variable(v *ir.Var, pos ir.Pos) *ir.Expr {
	return l.place(&ir.Expr{Op: ir.Variable, Type: v.Type, Pos: pos, Var: v})
}

// place is e, unless its type has no values.
func (l *lowerer) place(e *ir.Expr) *ir.Expr {
	if e.Type.Kind == ir.Unsupported || e.Type.Kind == ir.Void || e.Type.IsRecord() && e.Type.Fields == nil {
		return noValue(e.Pos, e.Type, e.Args...)
	}
	return e
}

func noValue(pos ir.Pos, t *ir.Type, operands ...*ir.Expr) *ir.Expr {
	return valueTrap(pos, t, t.String(), "mc has no values of this type", operands...)
}

func (l *lowerer) postfix(n *cc.PostfixExpression) *ir.Expr {
	switch n.Case {
	case cc.PostfixExpressionIndex:
		return l.deref(l.arithmetic("+", l.value(n.PostfixExpression), l.value(n.ExpressionList)))
	case cc.PostfixExpressionCall:
		return l.callExpression(n)
	case cc.PostfixExpressionSelect:
		return l.member(l.expr(n.PostfixExpression), n)
	case cc.PostfixExpressionPSelect:
		return l.member(l.deref(l.value(n.PostfixExpression)), n)
	case cc.PostfixExpressionInc, cc.PostfixExpressionDec:
		return l.update(ir.PostUpdate, l.expr(n.PostfixExpression), n.Token.SrcStr()[:1], constant(posOf(n), ir.Int32, 1))
	case cc.PostfixExpressionComplit:
		t := l.typeOf(n.TypeName.Type())
		if t.Kind == ir.Array && t.Len == ir.Flexible {
			t = l.typeOf(n.Type())
		}
		if l.fn.Name != "" && (t.Kind != ir.Array || t.Len != ir.Flexible) {
			v := &ir.Var{Type: t, Pos: posOf(n), InMemory: true}
			return &ir.Expr{Op: ir.Fresh, Type: t, Pos: v.Pos, Var: v, Args: l.initializeAll(l.variable(v, v.Pos), n.InitializerList)}
		}
	}
	return l.untranslated(n, "this compound literal")
}

func (l *lowerer) member(of *ir.Expr, n *cc.PostfixExpression) *ir.Expr {
	name := n.Token2.SrcStr()
	path := pathTo(of.Type, name)
	if path == nil {
		return valueTrap(posOf(n), l.typeOf(n.Type()), name, "it is a member of "+of.Type.String()+", which is opaque here", of)
	}
	if open, sealed := l.linkage.Sealed[of.Type.Name]; sealed && !slices.Contains(open, name) && !l.isHarness(l.fn.Pos.File) {
		return valueTrap(posOf(n), path[len(path)-1].Type, of.Type.Name+"."+name, "the harness does not keep this member up to date", of)
	}
	for _, field := range path {
		of = l.place(&ir.Expr{Op: ir.Member, Type: field.Type, Pos: of.Pos, Field: field, Args: []*ir.Expr{of}})
	}
	return of
}

// deref undoes an address, so that a[i] needs no pointer arithmetic.
func (l *lowerer) deref(pointer *ir.Expr) *ir.Expr {
	switch {
	case pointer.Type.Kind != ir.Pointer:
		return trap(pointer.Pos, ir.Int32, "*", "its operand is no pointer")
	case pointer.Op == ir.Address:
		return pointer.Args[0]
	case pointer.Op == ir.Decay:
		return l.element(pointer.Args[0], constant(pointer.Pos, ir.Int64, 0))
	}
	return l.place(&ir.Expr{Op: ir.Deref, Type: pointer.Type.Elem, Pos: pointer.Pos, Args: []*ir.Expr{pointer}})
}

func (l *lowerer) element(array, index *ir.Expr) *ir.Expr {
	return l.place(&ir.Expr{Op: ir.Index, Type: array.Type.Elem, Pos: array.Pos, Args: []*ir.Expr{array, index}})
}

func (l *lowerer) address(place *ir.Expr) *ir.Expr {
	t := l.PointerTo(place.Type)
	switch {
	case place.Op == ir.Deref:
		return place.Args[0]
	case place.Op == ir.Trap:
		return retyped(place, t)
	case !place.IsPlace():
		return trap(place.Pos, t, "&", "its operand has no address")
	case place.Op == ir.Variable:
		place.Var.InMemory = true
	}
	return &ir.Expr{Op: ir.Address, Type: t, Pos: place.Pos, Args: []*ir.Expr{place}}
}

func (l *lowerer) unary(n *cc.UnaryExpression) *ir.Expr {
	pos := posOf(n)
	switch n.Case {
	case cc.UnaryExpressionInc, cc.UnaryExpressionDec:
		return l.update(ir.Update, l.expr(n.UnaryExpression), n.Token.SrcStr()[:1], constant(pos, ir.Int32, 1))
	case cc.UnaryExpressionAddrof:
		return l.address(l.expr(n.CastExpression))
	case cc.UnaryExpressionDeref:
		return l.deref(l.value(n.CastExpression))
	case cc.UnaryExpressionPlus:
		return l.promote(l.value(n.CastExpression))
	case cc.UnaryExpressionMinus:
		return l.prefix(ir.Negate, l.value(n.CastExpression))
	case cc.UnaryExpressionCpl:
		return l.prefix(ir.Complement, l.value(n.CastExpression))
	case cc.UnaryExpressionNot:
		return not(l.test(n.CastExpression))
	case cc.UnaryExpressionSizeofExpr, cc.UnaryExpressionSizeofType, cc.UnaryExpressionAlignofExpr, cc.UnaryExpressionAlignofType:
		if value, ok := integerValue(n.Value()); ok {
			return constant(pos, ir.Uint64, value)
		}
	}
	return l.untranslated(n, n.Token.SrcStr())
}

func (l *lowerer) assign(place, value *ir.Expr) *ir.Expr {
	switch {
	case !place.IsPlace():
		return unassignable(place)
	case place.Type.Tail() != nil || place.Type.Kind == ir.Array || place.Type.Kind == ir.Function:
		return trap(place.Pos, place.Type, place.Type.String(), "mc does not copy a value of this type")
	}
	return &ir.Expr{Op: ir.Assign, Type: place.Type, Pos: place.Pos, Args: []*ir.Expr{place, l.convert(value, place.Type)}}
}

func unassignable(place *ir.Expr) *ir.Expr {
	if place.Op == ir.Trap {
		return trap(place.Pos, place.Type, place.Name, "%s", place.Text)
	}
	return trap(place.Pos, place.Type, "=", "its left side is no variable")
}

func (l *lowerer) update(op ir.Op, place *ir.Expr, operator string, value *ir.Expr) *ir.Expr {
	if !place.IsPlace() || !place.Type.IsScalar() {
		return unassignable(place)
	}
	old := &ir.Expr{Op: ir.Old, Type: place.Type, Pos: place.Pos}
	return &ir.Expr{Op: op, Type: place.Type, Pos: place.Pos, Args: []*ir.Expr{place, l.convert(l.arithmetic(operator, old, value), place.Type)}}
}
