package mutate

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
)

// pace is how a function runs in a process. Of two, the greater counts.
type pace int

const (
	never    pace = iota // only set-up, properties or narration run it
	atOnce               // always inside one step
	stepwise             // other processes can run in the middle of it
)

// reach tells the functions that processes run from the rest.
//
// It first follows set-up from func Model. A function value made there is traced
// through variables and parameters; one that goes anywhere else, as into
// model.Process, a field or a result, is taken to be a process's. It then follows
// those. Neither pass looks into properties or narration.
type reach struct {
	*effectFinder
	// paces is keyed by function declarations and literals.
	paces map[ast.Node]pace

	setUp   map[ast.Node]bool
	holds   map[*types.Var][]ast.Expr
	called  map[*types.Var]bool
	escaped []ast.Expr
	// followed is the pace at which a variable's functions have been followed.
	followed map[*types.Var]pace
}

func findReach(f *effectFinder) *reach {
	r := &reach{
		effectFinder: f,
		paces:        map[ast.Node]pace{},
		setUp:        map[ast.Node]bool{},
		holds:        map[*types.Var][]ast.Expr{},
		called:       map[*types.Var]bool{},
		followed:     map[*types.Var]pace{},
	}
	for _, s := range f.sources {
		for _, decl := range s.syntax.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			switch {
			case !ok:
				r.walkSetUp(decl)
			case fn.Recv == nil && (fn.Name.Name == "init" || fn.Name.Name == "Model" && s.Package == f.sources[0].Package):
				r.enterSetUp(fn)
			}
		}
	}
	for known := -1; known != len(r.setUp)+len(r.called); {
		known = len(r.setUp) + len(r.called)
		for _, v := range slices.Collect(maps.Keys(r.called)) {
			for _, value := range r.holds[v] {
				r.callInSetUp(value)
			}
		}
	}
	for _, value := range r.escaped {
		r.followValue(value, stepwise)
	}
	return r
}

// isFunctionValue reports whether e is a function literal, or names a function or
// a variable that holds one.
func (r *reach) isFunctionValue(e ast.Expr) bool {
	if _, ok := ast.Unparen(e).(*ast.FuncLit); ok {
		return true
	}
	switch object := r.object(e).(type) {
	case *types.Func, *types.Var:
		return isFunc(object.Type())
	}
	return false
}

func (r *reach) enterSetUp(function ast.Node) {
	if !r.setUp[function] && body(function) != nil {
		r.setUp[function] = true
		r.walkSetUp(body(function))
	}
}

func (r *reach) callInSetUp(value ast.Expr) {
	if literal, ok := ast.Unparen(value).(*ast.FuncLit); ok {
		r.enterSetUp(literal)
	}
	switch object := r.object(value).(type) {
	case *types.Func:
		for _, decl := range r.targets(object) {
			r.enterSetUp(decl)
		}
	case *types.Var:
		r.called[object] = true
	}
}

func (r *reach) walkSetUp(root ast.Node) {
	traced := map[ast.Expr]bool{}
	bind := func(v *types.Var, value ast.Expr) {
		if v != nil && !v.IsField() && r.isFunctionValue(value) {
			r.holds[v] = append(r.holds[v], value)
			traced[value] = true
		}
	}
	ast.Inspect(root, func(n ast.Node) bool {
		if r.observes(n) {
			return false
		}
		eachAssignment(n, func(left, right ast.Expr) {
			traced[left] = true
			bind(r.variable(left), right)
		})
		switch n := n.(type) {
		case *ast.TypeSpec:
			return false
		case *ast.CallExpr:
			r.traceCall(n, traced, bind)
		case *ast.SelectorExpr:
			traced[n.Sel] = true
		}
		e, ok := n.(ast.Expr)
		if ok && !traced[e] && r.isFunctionValue(e) {
			r.escaped = append(r.escaped, e)
		}
		return body(n) == nil
	})
}

// traceCall follows a call made in set-up, and the function values passed in it.
func (r *reach) traceCall(call *ast.CallExpr, traced map[ast.Expr]bool, bind func(*types.Var, ast.Expr)) {
	function := call.Fun
	fn := r.callee(call)
	if instance, ok := function.(*ast.IndexExpr); ok && fn != nil {
		function = instance.X
	}
	traced[function] = true
	r.callInSetUp(function)
	if fn == nil || fn.Pkg() == nil || fn.Pkg().Path() == modelPackage {
		return
	}
	params := fn.Signature().Params()
	for i, arg := range call.Args {
		switch {
		case len(r.targets(fn)) == 0: // a standard function calls it at once
			traced[arg] = true
			r.callInSetUp(arg)
		case r.declarations[fn] != nil && i < params.Len() && isFunc(params.At(i).Type()):
			bind(params.At(i), arg)
		}
	}
}

func (r *reach) followValue(value ast.Expr, p pace) {
	if literal, ok := ast.Unparen(value).(*ast.FuncLit); ok {
		r.enter(literal, p)
	}
	switch object := r.object(value).(type) {
	case *types.Func:
		for _, decl := range r.targets(object) {
			r.enter(decl, p)
		}
	case *types.Var:
		if r.followed[object] < p {
			r.followed[object] = p
			for _, held := range r.holds[object] {
				r.followValue(held, p)
			}
		}
	}
}

func (r *reach) enter(function ast.Node, p pace) {
	if r.paces[function] < p {
		r.paces[function] = p
		r.walkProcess(body(function), p)
	}
}

func (r *reach) walkProcess(root ast.Node, p pace) {
	walked := map[ast.Node]bool{}
	ast.Inspect(root, func(n ast.Node) bool {
		if walked[n] || r.observes(n) {
			return false
		}
		switch n := n.(type) {
		case *ast.CallExpr:
			if step := r.oneStepArgument(n); step != nil {
				r.walkProcess(step, atOnce)
				walked[step] = true
			}
		case *ast.ExprStmt:
			return !r.inert(n)
		case *ast.Ident:
			r.followValue(n, p)
		case *ast.FuncLit:
			r.enter(n, p)
			return false
		}
		return true
	})
}
