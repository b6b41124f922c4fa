package parse

import (
	"fmt"
	"slices"

	"modernc.org/cc/v4"

	"github.com/mc/mc/internal/c/ir"
)

// lowerer lowers one function, or one global's first value.
type lowerer struct {
	*Program
	unit *unit
	fn   *ir.Func
	body []ir.Stmt

	locals []*ir.Var
	marked map[string]bool
	// markedLine is where the latest mark is.
	markedLine int

	labels                ir.Label
	gotos                 map[string]ir.Label
	breakTo, continueTo   ir.Label
	dispatch              *dispatch
	jumpsOverDeclarations bool
}

// dispatch gathers the jumps of a switch.
type dispatch struct {
	tag       *ir.Expr
	cases     []ir.Stmt
	otherwise ir.Label
}

func (p *Program) newLowerer(u *unit, fn *ir.Func) *lowerer {
	return &lowerer{Program: p, unit: u, fn: fn, marked: map[string]bool{}, gotos: map[string]ir.Label{}}
}

func (p *Program) lower(d *definition) *ir.Func {
	if d.fn != nil {
		return d.fn
	}
	declarator := d.syntax.Declarator
	d.fn = &ir.Func{Name: declarator.Name(), Type: p.typeOf(declarator.Type()), Pos: posOf(declarator.NameTok()), EndLine: posOf(d.syntax.CompoundStatement.Token2).Line}
	l := p.newLowerer(d.unit, d.fn)
	signature, ok := declarator.Type().(*cc.FunctionType)
	if !ok || d.syntax.DeclarationList != nil {
		d.fn.Type = p.FunctionOf(ir.VoidType, nil)
		l.eval(trap(d.fn.Pos, ir.VoidType, d.fn.Name, "it has no prototype"))
		d.fn.Body = l.body
		return d.fn
	}
	for i, t := range d.fn.Type.Params {
		param := signature.Parameters()[i]
		v := &ir.Var{Name: param.Name(), Type: t, Pos: d.fn.Pos}
		p.variables[param.Declarator] = v
		d.fn.Params = append(d.fn.Params, v)
	}
	outer := p.lowering
	p.lowering = d.fn
	l.block(d.syntax.CompoundStatement)
	p.lowering = outer
	d.fn.Body = l.body
	for _, v := range l.locals {
		v.Skippable = l.jumpsOverDeclarations
	}
	mentioned := map[*ir.Var]bool{}
	for root := range ir.Roots(d.fn.Body) {
		root.Walk(func(e *ir.Expr) bool {
			mentioned[e.Var] = true
			return true
		})
	}
	for _, param := range d.fn.Params {
		d.used = append(d.used, mentioned[param])
	}
	return d.fn
}

func (l *lowerer) add(s ir.Stmt) { l.body = append(l.body, s) }

func (l *lowerer) eval(e *ir.Expr) {
	if effects := ir.Effects(e); effects != nil {
		l.add(ir.Stmt{Kind: ir.Eval, Pos: e.Pos, X: effects})
	}
}

// apart returns the statements that fill adds.
func (l *lowerer) apart(fill func()) []ir.Stmt {
	outer := l.body
	l.body = nil
	fill()
	inner := l.body
	l.body = outer
	return inner
}

// mark notes that a statement of the source runs. All that a macro expands to
// stands at the macro's name, and counts as one statement.
func (l *lowerer) mark(first, last cc.Node) {
	if place := first.Position().String(); !l.marked[place] {
		l.marked[place] = true
		pos, end := posOf(first), posOf(last)
		if end.File != pos.File {
			end = pos
		}
		l.markedLine = pos.Line
		l.add(ir.Stmt{Kind: ir.Mark, Pos: pos, EndLine: max(pos.Line, end.Line)})
	}
}

func (l *lowerer) newLabel() ir.Label {
	l.labels++
	return l.labels
}

func (l *lowerer) target(label ir.Label) { l.add(ir.Stmt{Kind: ir.Target, Label: label}) }

func (l *lowerer) jump(at cc.Node, label ir.Label) {
	l.add(ir.Stmt{Kind: ir.Jump, Pos: posOf(at), Label: label})
}

func (l *lowerer) jumpUnless(test *ir.Expr, label ir.Label) {
	l.add(ir.Stmt{Kind: ir.JumpIf, Pos: test.Pos, X: not(test), Label: label})
}

func (l *lowerer) gotoLabel(name cc.Token) ir.Label {
	l.jumpsOverDeclarations = true
	if l.gotos[name.SrcStr()] == 0 {
		l.gotos[name.SrcStr()] = l.newLabel()
	}
	return l.gotos[name.SrcStr()]
}

func (l *lowerer) refuse(at cc.Node, what string) {
	l.eval(trap(posOf(at), ir.VoidType, what, "mc does not translate it"))
}

func (l *lowerer) block(n *cc.CompoundStatement) {
	for list := n.BlockItemList; list != nil; list = list.BlockItemList {
		l.item(list.BlockItem)
	}
}

func (l *lowerer) item(n *cc.BlockItem) {
	switch n.Case {
	case cc.BlockItemDecl:
		l.declaration(n.Declaration)
	case cc.BlockItemStmt:
		l.statement(n.Statement)
	default:
		l.refuse(n, "a local label or function")
	}
}

func (l *lowerer) declaration(n *cc.Declaration) {
	switch n.Case {
	case cc.DeclarationAuto:
		l.mark(n, n.Token3)
		l.declare(n.Declarator, n.Initializer)
	case cc.DeclarationDecl:
		for list := n.InitDeclaratorList; list != nil; list = list.InitDeclaratorList {
			switch d, init := list.InitDeclarator.Declarator, list.InitDeclarator.Initializer; {
			case d.IsTypename() || d.IsExtern() || d.Type().Kind() == cc.Function:
			case d.IsStatic():
				l.static(&global{unit: l.unit, declarator: d, init: init}, l)
			case hasAttribute(d.Type(), "cleanup"):
				l.refuse(d, "the attribute cleanup")
			default:
				if init != nil {
					l.mark(n, n.Token)
				}
				l.declare(d, init)
			}
		}
	}
}

func (l *lowerer) declare(d *cc.Declarator, init *cc.Initializer) {
	v := &ir.Var{Name: d.Name(), Type: l.typeOf(d.Type()), Pos: posOf(d), Unset: init == nil}
	l.variables[d] = v
	l.locals = append(l.locals, v)
	l.add(ir.Stmt{Kind: ir.Declare, Pos: v.Pos, Var: v})
	if array, ok := d.Type().(*cc.ArrayType); ok && array.IsVLA() {
		l.refuse(d, "an array of variable length")
	}
	if init != nil {
		for _, assignment := range l.initialize(l.variable(v, v.Pos), init) {
			l.eval(assignment)
		}
	}
}

func (l *lowerer) statement(n *cc.Statement) {
	switch n.Case {
	case cc.StatementLabeled:
		l.labeled(n.LabeledStatement)
	case cc.StatementCompound:
		l.block(n.CompoundStatement)
	case cc.StatementExpr:
		if s := n.ExpressionStatement; s.ExpressionList != nil {
			l.mark(s, s.Token)
			l.eval(l.expr(s.ExpressionList))
		}
	case cc.StatementSelection:
		l.mark(n, n.SelectionStatement.Token3)
		if n.SelectionStatement.Case == cc.SelectionStatementSwitch {
			l.switchStatement(n.SelectionStatement)
		} else {
			l.ifStatement(n.SelectionStatement)
		}
	case cc.StatementIteration:
		l.loop(n.IterationStatement)
	case cc.StatementJump:
		l.jumpStatement(n.JumpStatement)
	default:
		l.mark(n, n)
		l.refuse(n, "assembly")
	}
}

func (l *lowerer) ifStatement(n *cc.SelectionStatement) {
	test, otherwise := l.test(n.ExpressionList), l.newLabel()
	if isFirstReturnOfSetjmp(test) {
		l.add(ir.Stmt{Kind: ir.Try, Pos: posOf(n), Label: otherwise, Body: l.apart(func() { l.statement(n.Statement) })})
	} else {
		l.jumpUnless(test, otherwise)
		l.statement(n.Statement)
	}
	if n.Statement2 == nil {
		l.target(otherwise)
		return
	}
	end := l.newLabel()
	l.jump(n, end)
	l.target(otherwise)
	l.statement(n.Statement2)
	l.target(end)
}

// isFirstReturnOfSetjmp recognises "setjmp(buffer) == 0", which is how C spells try.
func isFirstReturnOfSetjmp(test *ir.Expr) bool {
	return test.Op == ir.Compare && test.Text == "==" && isZero(test.Args[1]) && test.Args[0].Op == ir.Trap && test.Args[0].Name == setjmp
}

func (l *lowerer) switchStatement(n *cc.SelectionStatement) {
	l.jumpsOverDeclarations = true
	value := l.promote(l.value(n.ExpressionList))
	tag := l.variable(&ir.Var{Type: value.Type, Pos: value.Pos}, value.Pos)
	l.eval(l.assign(tag, value))
	outer, outerBreak, end := l.dispatch, l.breakTo, l.newLabel()
	l.dispatch, l.breakTo = &dispatch{tag: tag, otherwise: end}, end
	body := l.apart(func() { l.statement(n.Statement) })
	l.body = append(l.body, l.dispatch.cases...)
	l.jump(n, l.dispatch.otherwise)
	l.body = append(l.body, body...)
	l.target(end)
	l.dispatch, l.breakTo = outer, outerBreak
}

func (l *lowerer) labeled(n *cc.LabeledStatement) {
	label := l.newLabel()
	switch d := l.dispatch; {
	case n.Case == cc.LabeledStatementLabel:
		label = l.gotoLabel(n.Token)
	case d == nil:
		l.refuse(n, "a case outside a switch")
	case n.Case == cc.LabeledStatementDefault:
		d.otherwise = label
	default:
		bound := func(op string, limit cc.ExpressionNode) *ir.Expr {
			return l.compare(op, d.tag, l.convert(l.value(limit), d.tag.Type))
		}
		test := bound("==", n.ConstantExpression)
		if n.Case == cc.LabeledStatementRange {
			test = logical(ir.And, bound(">=", n.ConstantExpression), bound("<=", n.ConstantExpression2))
		}
		d.cases = append(d.cases, ir.Stmt{Kind: ir.JumpIf, Pos: d.tag.Pos, X: test, Label: label})
	}
	l.target(label)
	if n.Statement != nil {
		l.statement(n.Statement)
	}
}

func (l *lowerer) loop(n *cc.IterationStatement) {
	var test, step cc.ExpressionNode
	switch n.Case {
	case cc.IterationStatementWhile:
		l.mark(n, n.Token3)
		test = n.ExpressionList
	case cc.IterationStatementDo:
		l.mark(n, n)
	case cc.IterationStatementFor:
		l.mark(n, n.Token5)
		if n.ExpressionList != nil {
			l.eval(l.expr(n.ExpressionList))
		}
		test, step = n.ExpressionList2, n.ExpressionList3
	case cc.IterationStatementForDecl:
		l.mark(n, n.Token4)
		l.declaration(n.Declaration)
		test, step = n.ExpressionList, n.ExpressionList2
	}
	top, next, end := l.newLabel(), l.newLabel(), l.newLabel()
	l.target(top)
	if test != nil {
		l.jumpUnless(l.test(test), end)
	}
	outerBreak, outerContinue := l.breakTo, l.continueTo
	l.breakTo, l.continueTo = end, next
	l.statement(n.Statement)
	l.breakTo, l.continueTo = outerBreak, outerContinue
	l.target(next)
	if step != nil {
		l.eval(l.expr(step))
	}
	if n.Case == cc.IterationStatementDo {
		again := l.apart(func() {
			l.mark(n.Token2, n.Token5)
			l.jumpUnless(l.test(n.ExpressionList), end)
		})
		if last := again[len(again)-1].X; last.Op == ir.Const && last.Value != 0 { // do ... while (0) is a block
			l.target(end)
			return
		}
		l.body = append(l.body, again...)
	}
	l.jump(n, top)
	l.target(end)
}

func (l *lowerer) jumpStatement(n *cc.JumpStatement) {
	l.mark(n, n.Token2)
	switch n.Case {
	case cc.JumpStatementGoto:
		l.jump(n, l.gotoLabel(n.Token2))
	case cc.JumpStatementBreak:
		l.jump(n, l.breakTo)
	case cc.JumpStatementContinue:
		l.jump(n, l.continueTo)
	case cc.JumpStatementReturn:
		var result *ir.Expr
		if n.ExpressionList != nil {
			result = l.value(n.ExpressionList)
		}
		l.returns(posOf(n), result)
	default:
		l.refuse(n, "a computed goto")
	}
}

func (l *lowerer) returns(pos ir.Pos, result *ir.Expr) {
	switch {
	case l.fn.Type.Elem == ir.VoidType:
		if result != nil {
			l.eval(result)
		}
		result = nil
	case result == nil:
		result = trap(pos, l.fn.Type.Elem, l.fn.Name, "it returns no value")
	default:
		result = l.convert(result, l.fn.Type.Elem)
	}
	l.add(ir.Stmt{Kind: ir.Return, Pos: pos, X: result})
}

// statementExpression lowers GNU C's ({ ...; value; }).
func (l *lowerer) statementExpression(n *cc.CompoundStatement) *ir.Expr {
	e := &ir.Expr{Op: ir.Block, Type: ir.VoidType, Pos: posOf(n)}
	e.Body = l.apart(func() {
		for list := n.BlockItemList; list != nil; list = list.BlockItemList {
			last := list.BlockItem.Statement
			if list.BlockItemList != nil || last == nil || last.Case != cc.StatementExpr || last.ExpressionStatement.ExpressionList == nil {
				l.item(list.BlockItem)
				continue
			}
			value := l.value(last.ExpressionStatement.ExpressionList)
			e.Type, e.Args = value.Type, []*ir.Expr{value}
		}
	})
	return e
}

func (l *lowerer) mention(function string) {
	if !slices.Contains(l.fn.Calls, function) {
		l.fn.Calls = append(l.fn.Calls, function)
	}
}

func trap(pos ir.Pos, t *ir.Type, name, format string, args ...any) *ir.Expr {
	return &ir.Expr{Op: ir.Trap, Type: t, Pos: pos, Name: name, Text: fmt.Sprintf(format, args...)}
}

// valueTrap is a trap that is sprung only if somebody wants the value.
func valueTrap(pos ir.Pos, t *ir.Type, name, reason string, operands ...*ir.Expr) *ir.Expr {
	return &ir.Expr{Op: ir.Trap, Type: t, Pos: pos, Name: name, Text: reason, Value: ir.OnlyForValue, Args: operands}
}
