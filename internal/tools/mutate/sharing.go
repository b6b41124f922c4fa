package mutate

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
)

// analysis is all that is known of a model without running it.
type analysis struct {
	*reach
	// written holds the places that processes write.
	written places
	// settings holds the variables that set-up derives from the variant and the parameters.
	settings map[*types.Var]bool
}

func analyse(p *program) *analysis {
	finder := &effectFinder{roles: findRoles(p), summaries: map[*ast.FuncDecl]effects{}}
	a := &analysis{reach: findReach(finder), written: places{}, settings: map[*types.Var]bool{}}
	for function := range a.paces {
		for _, s := range body(function).List {
			maps.Copy(a.written, a.effectsOf(s).writes)
		}
	}
	for known := -1; known != len(a.settings); {
		known = len(a.settings)
		a.findSettings()
	}
	return a
}

// inProcess reports whether v is a local of a function that processes run.
func (a *analysis) inProcess(v *types.Var) bool {
	if !isLocal(v) {
		return false
	}
	for function := range a.paces {
		if encloses(function, v.Pos()) {
			return true
		}
	}
	return false
}

// accesses counts the kinds of access to shared state in e, each of which may be a step.
func (a *analysis) accesses(e effects) int {
	count := 0
	if e.unknown() {
		count += 2
	}
	for _, set := range []places{e.reads, e.writes} {
		for p := range set {
			if a.written[p] && (p.variable == nil || !a.inProcess(p.variable)) {
				count++
			}
		}
	}
	return count
}

// takesStep reports whether code with these effects may take a step, outside Atomic.
func (a *analysis) takesStep(e effects) bool { return e.schedules || a.accesses(e) > 0 }

func (a *analysis) findSettings() {
	for _, s := range a.sources {
		ast.PreorderStack(s.syntax, nil, func(n ast.Node, stack []ast.Node) bool {
			if a.paces[n] != never {
				return false
			}
			eachAssignment(n, func(left, right ast.Expr) {
				v := a.variable(left)
				if v == nil || a.written[place{variable: v}] {
					return
				}
				if a.isSetting(right) || a.isConstant(right) && slices.ContainsFunc(stack, a.branchesOnSetting) {
					a.settings[v] = true
				}
			})
			return true
		})
	}
}

func (a *analysis) branchesOnSetting(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.IfStmt:
		return a.isSetting(n.Cond)
	case *ast.SwitchStmt:
		return n.Tag != nil && a.isSetting(n.Tag)
	case *ast.CaseClause:
		return slices.ContainsFunc(n.List, a.isSetting)
	}
	return false
}

func (a *analysis) isConstant(e ast.Expr) bool { return a.info.Types[e].Value != nil }

// isSetting reports whether e depends on the variant and the parameters, and on nothing else.
func (a *analysis) isSetting(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return a.isSetting(e.X)
	case *ast.BinaryExpr:
		x, y := a.isSetting(e.X), a.isSetting(e.Y)
		return (x || y) && (x || a.isConstant(e.X)) && (y || a.isConstant(e.Y))
	case *ast.CallExpr:
		converts := a.info.Types[e.Fun].IsType() && a.isSetting(e.Args[0])
		return converts || a.of(e) == parameter
	default:
		return a.settings[a.variable(e)]
	}
}
