package mutate

import (
	"go/ast"
	"go/types"
	"slices"
)

// oneStepArgument returns the function that call runs within one step, or nil.
// Besides model.Atomic and the waits, it knows their wrappers, such as pg.WithLWLock.
func (r *roles) oneStepArgument(call *ast.CallExpr) ast.Expr {
	const deepestWrapper = 4
	return r.wrappedArgument(call, deepestWrapper)
}

func (r *roles) wrappedArgument(call *ast.CallExpr, depth int) ast.Expr {
	if role := r.of(call); role == atomic || role == wait {
		return call.Args[0]
	}
	fn := r.callee(call)
	decl := r.declarations[fn]
	if decl == nil || depth == 0 || fn.Signature().Params().Len() != len(call.Args) {
		return nil
	}
	for i, arg := range call.Args {
		if param := fn.Signature().Params().At(i); isFunc(param.Type()) && r.onlyInOneStep(param, decl, depth-1) {
			return arg
		}
	}
	return nil
}

func (r *roles) onlyInOneStep(param *types.Var, decl *ast.FuncDecl, depth int) bool {
	var steps []ast.Expr
	for n := range ast.Preorder(decl.Body) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if step := r.wrappedArgument(n, depth); step != nil {
				steps = append(steps, step)
			}
		case *ast.Ident:
			if r.variable(n) == param && !slices.ContainsFunc(steps, func(step ast.Expr) bool { return encloses(step, n.Pos()) }) {
				return false
			}
		}
	}
	return steps != nil
}
