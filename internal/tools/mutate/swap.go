package mutate

import (
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"
)

// swap puts second before first. Of the statements between them, declarations go
// ahead of both, and the rest stay behind first. It returns nil if it makes no mutant.
func (g *generator) swap(first ast.Stmt, between []ast.Stmt, second ast.Stmt) *Mutant {
	if !g.isMovable(first) || !g.isMovable(second) || g.text(first) == g.text(second) || g.usesDeclared(first, second) {
		return nil
	}
	a, b := g.effectsOf(first), g.effectsOf(second)
	interleaves := g.pace == stepwise && g.takesStep(a) && g.takesStep(b)
	if !interleaves && !conflicts(a, b) {
		return nil
	}

	var ahead, behind []string
	for _, s := range between {
		switch {
		case !g.onlyDeclares(s) || !g.usesDeclared(s, second):
			behind = append(behind, g.text(s))
		case g.usesDeclared(first, s) || a.writes.meets(g.evaluation(s).reads):
			return nil // second needs what first works out
		default:
			ahead = append(ahead, g.text(s))
		}
	}
	order := slices.Concat(ahead, []string{g.text(second), g.text(first)}, behind)
	change := edit{g.offset(first.Pos()), g.offset(second.End()), strings.Join(order, "\n"+g.indentation(first))}
	return g.add(Swap, first, fmt.Sprintf("swap %s and %s", g.brief(first), g.brief(second)), change, change, first, second)
}

// isMovable is false where a swap would amount to a drop, or change nothing.
func (g *generator) isMovable(s ast.Stmt) bool {
	switch s.(type) {
	case *ast.ReturnStmt, *ast.BranchStmt, *ast.DeferStmt:
		return false
	}
	return g.roleOf(s) != assumption
}

// onlyDeclares reports whether s gives new locals values that take no step to work out.
func (g *generator) onlyDeclares(s ast.Stmt) bool {
	assign, assigns := s.(*ast.AssignStmt)
	if _, declares := s.(*ast.DeclStmt); !declares && (!assigns || assign.Tok != token.DEFINE) {
		return false
	}
	e := g.evaluation(s)
	maps.DeleteFunc(e.writes, func(p place, _ bool) bool { return p.variable != nil && encloses(s, p.variable.Pos()) })
	return !e.acts() && !g.takesStep(e)
}

// evaluation returns the effects of a declaration, which does not run a function that it only names.
func (g *generator) evaluation(s ast.Stmt) effects {
	if assign, ok := s.(*ast.AssignStmt); ok && len(assign.Rhs) == 1 && body(assign.Rhs[0]) != nil {
		return effects{}
	}
	return g.effectsOf(s)
}

// usesDeclared reports whether user mentions a name that declarer declares.
func (g *generator) usesDeclared(declarer, user ast.Node) bool {
	for n := range ast.Preorder(user) {
		if name, ok := n.(*ast.Ident); ok && g.info.Uses[name] != nil && encloses(declarer, g.info.Uses[name].Pos()) {
			return true
		}
	}
	return false
}
