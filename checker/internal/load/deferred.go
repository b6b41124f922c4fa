package load

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
)

// A function marked "//mc:deferred ADVICE" never returns, and is meant to be deferred
// by a process's main function. Called in any other way, it would end the process early
// and so hide whatever comes after.
type deferredOnly struct {
	advice string
	// through is the marked function, if this one only defers it.
	through *types.Func
}

// refuseEarlyEnds rejects a plain call of a marked function, and a call of a function
// that defers one, if more is to follow that call.
func (l *loader) refuseEarlyEnds(syntax []*ast.File, info *types.Info) error {
	var functions []*ast.FuncDecl
	for _, file := range syntax {
		for _, decl := range file.Decls {
			if function, ok := decl.(*ast.FuncDecl); ok {
				functions = append(functions, function)
			}
		}
	}
	for _, function := range functions {
		for _, advice := range directives(function.Doc, "deferred") {
			l.deferred[info.Defs[function.Name]] = deferredOnly{advice: advice}
		}
	}
	for _, function := range functions {
		if marked := l.deferredBy(function, info); marked != nil {
			l.deferred[info.Defs[function.Name]] = deferredOnly{advice: l.deferred[marked].advice, through: marked}
		}
	}
	var err error
	for _, file := range syntax {
		ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
			if call, ok := node.(*ast.CallExpr); ok && err == nil {
				err = l.refuseEarlyEnd(call, stack, info)
			}
			return err == nil
		})
	}
	return err
}

// deferredBy returns the marked function that function itself defers, or nil.
func (l *loader) deferredBy(function *ast.FuncDecl, info *types.Info) (marked *types.Func) {
	ast.Inspect(function.Body, func(node ast.Node) bool {
		if statement, ok := node.(*ast.DeferStmt); ok {
			callee := typeutil.StaticCallee(info, statement.Call)
			if only, ok := l.deferred[callee]; ok && only.through == nil {
				marked = callee
			}
		}
		_, isLiteral := node.(*ast.FuncLit)
		return !isLiteral
	})
	return marked
}

func (l *loader) refuseEarlyEnd(call *ast.CallExpr, stack []ast.Node, info *types.Info) error {
	callee := typeutil.StaticCallee(info, call)
	only, ok := l.deferred[callee]
	_, isDeferred := stack[len(stack)-1].(*ast.DeferStmt)
	switch {
	case !ok || isDeferred:
		return nil
	case only.through == nil:
		return l.at(call.Pos(), "%s without defer would end the process here: %s", callee.Name(), only.advice)
	case moreFollows(stack):
		return l.at(call.Pos(), "%s defers %s, so the process would end as it returns, and what follows would never run: %s",
			callee.Name(), only.through.Name(), only.advice)
	}
	return nil
}

// moreFollows reports whether the function round a call, whose ancestors are stack, has
// a statement to run after it.
func moreFollows(stack []ast.Node) bool {
	for i := len(stack) - 1; i > 0; i-- {
		var list []ast.Stmt
		switch parent := stack[i-1].(type) {
		case *ast.FuncLit, *ast.FuncDecl:
			return false
		case *ast.BlockStmt:
			list = parent.List
		case *ast.CaseClause:
			list = parent.Body
		}
		switch stack[i].(type) {
		case *ast.ReturnStmt:
			return false
		case *ast.CaseClause:
			continue
		}
		if next := statementAfter(stack[i], list); next != nil {
			_, returns := next.(*ast.ReturnStmt)
			return !returns
		}
	}
	return false
}

func statementAfter(node ast.Node, list []ast.Stmt) ast.Stmt {
	passed := false
	for _, statement := range list {
		if passed && !isCoverCall(statement) {
			return statement
		}
		passed = passed || statement == node
	}
	return nil
}

func isCoverCall(statement ast.Stmt) bool {
	if expression, ok := statement.(*ast.ExprStmt); ok {
		if call, ok := expression.X.(*ast.CallExpr); ok {
			name, ok := call.Fun.(*ast.Ident)
			return ok && name.Name == CoverFunc
		}
	}
	return false
}
