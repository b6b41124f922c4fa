package mutate

import (
	"go/ast"
	"go/types"
	"path"
	"path/filepath"
	"slices"
)

// role is what a call means to the checker.
type role int

const (
	ordinary   role = iota
	narration       // tells the story, and changes nothing
	property        // declares or checks a property
	parameter       // gives a parameter's value
	assumption      // says what the scheduler or the environment may do
	atomic          // runs its argument as one step
	wait            // blocks on its argument
	primitive       // acts in some other way
)

var modelRoles = map[string]role{
	"Note": narration, "Narrate": narration, "Waiting": narration, "Log": narration, "Count": narration, "Describe": narration,
	"Assert": property, "Require": property,
	"Variant": parameter, "Int": parameter, "Bool": parameter, "String": parameter,
	"Maybe": assumption, "Fairly": assumption,
	"Atomic": atomic,
	"Await":  wait, "Sleep": wait, "Nap": wait,
	"Choose": primitive, "Restart": primitive, "Interrupt": primitive,
}

// roles sorts a program's calls and variables by what they are for.
type roles struct {
	*program
	// assertions holds the variables that keep what properties.Assertion returned.
	assertions map[*types.Var]bool
	// asides holds the variables that serve only narration, and the locals that
	// serve only narration and assertions.
	asides map[*types.Var]bool
	// observers holds the functions that keep the properties' books or declare assertions.
	observers map[*types.Func]bool
}

// isPropertiesFile reports whether s is, by convention, all properties: besides
// their conditions it has the functions that processes call to keep their books.
func isPropertiesFile(s source) bool {
	name := path.Base(filepath.ToSlash(s.Name))
	return (name == "properties.go" || name == "scaffolding.go") && !slices.ContainsFunc(s.syntax.Decls, func(d ast.Decl) bool {
		return declarationName(d) == "Model"
	})
}

func findRoles(p *program) *roles {
	r := &roles{program: p, assertions: map[*types.Var]bool{}, asides: map[*types.Var]bool{}}
	r.observers = r.findObservers()
	for _, s := range p.sources {
		for n := range ast.Preorder(s.syntax) {
			eachAssignment(n, func(left, right ast.Expr) {
				call, ok := ast.Unparen(right).(*ast.CallExpr)
				if v := p.variable(left); ok && v != nil && r.of(call) == property {
					r.assertions[v] = true
				}
			})
		}
	}
	r.findAsides()
	return r
}

func (r *roles) findObservers() map[*types.Func]bool {
	observers := map[*types.Func]bool{}
	for fn, decl := range r.declarations {
		switch results := fn.Signature().Results(); {
		case results.Len() == 0:
			observers[fn] = slices.ContainsFunc(r.sources, func(s source) bool {
				return encloses(s.syntax, decl.Pos()) && isPropertiesFile(s)
			})
		case results.Len() == 1 && isFunc(results.At(0).Type()):
			observers[fn] = r.wrapsAssertion(decl, results.At(0).Type())
		}
	}
	return observers
}

// wrapsAssertion reports whether decl declares an assertion and has the type of one as its result.
func (r *roles) wrapsAssertion(decl *ast.FuncDecl, result types.Type) bool {
	for n := range ast.Preorder(decl) {
		if r.of(n) == property && types.Identical(r.underlying(n.(ast.Expr)), result.Underlying()) {
			return true
		}
	}
	return false
}

// of returns the role of n, which is ordinary unless n is a call.
func (r *roles) of(n ast.Node) role {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return ordinary
	}
	fn := r.callee(call)
	switch {
	case r.assertions[r.variable(call.Fun)]:
		return property
	case fn == nil || fn.Pkg() == nil:
		return ordinary
	case fn.Pkg().Path() == propertiesPackage || r.observers[fn]:
		return property
	case fn.Pkg().Path() == modelPackage:
		return modelRoles[fn.Name()]
	}
	return ordinary
}

// observes reports whether n is a call that watches the run without being part of it.
func (r *roles) observes(n ast.Node) bool {
	role := r.of(n)
	return role == narration || role == property
}

func (r *roles) findAsides() {
	needed := map[*types.Var]bool{}
	targets := map[*ast.Ident]bool{}
	target := func(e ast.Expr) {
		switch e := ast.Unparen(e).(type) {
		case *ast.Ident:
			targets[e] = true
		case *ast.SelectorExpr:
			targets[e.Sel] = true
		}
	}
	for _, s := range r.sources {
		ast.PreorderStack(s.syntax, nil, func(n ast.Node, stack []ast.Node) bool {
			switch n := n.(type) {
			case *ast.AssignStmt:
				for _, left := range n.Lhs {
					target(left)
				}
			case *ast.IncDecStmt:
				target(n.X)
			case *ast.Ident:
				v := r.variable(n)
				if v == nil || targets[n] || r.info.Defs[n] != nil {
					break
				}
				if r.isAside(v, stack) {
					r.asides[v] = true
				} else {
					needed[v] = true
				}
			}
			return true
		})
	}
	for v := range needed {
		delete(r.asides, v)
	}
}

// isAside reports whether a read of v under the nodes of stack is only for the story.
func (r *roles) isAside(v *types.Var, stack []ast.Node) bool {
	if v.Kind() == types.ResultVar {
		return false // a bare return reads it
	}
	for i, n := range stack {
		switch r.of(n) {
		case narration:
			return true
		case property:
			// A local of set-up that a property reads is shared state.
			fn := r.callee(n.(*ast.CallExpr))
			declares := fn != nil && fn.Pkg().Path() == propertiesPackage
			return !declares && isLocal(v) && encloses(innermostFunction(stack[:i]), v.Pos())
		}
	}
	return false
}

// innermostFunction returns the last function in stack, or else its first node.
func innermostFunction(stack []ast.Node) ast.Node {
	found := stack[0]
	for _, n := range stack {
		if body(n) != nil {
			found = n
		}
	}
	return found
}

// body returns the body of a function declaration or literal, and nil for any other node.
func body(function ast.Node) *ast.BlockStmt {
	switch f := function.(type) {
	case *ast.FuncDecl:
		return f.Body
	case *ast.FuncLit:
		return f.Body
	}
	return nil
}
