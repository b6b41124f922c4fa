package mutate

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/mc/mc/checker"
)

// deepestCall is how far enabledBy follows calls.
const deepestCall = 3

// span is a stretch of a file.
type span struct{ start, end checker.Position }

// site is the code behind one statement of a mutant. The statement is reached if
// something in one of the spans runs.
type site []span

func (g *generator) span(start, end token.Pos) span { return span{g.position(start), g.position(end)} }

// siteOf returns s itself, unless s acts only under some variants or parameters.
// It then returns what they enable, since under the others s is as good as absent.
func (g *generator) siteOf(s ast.Stmt) site {
	if enabled := g.enabledBy(s, deepestCall); enabled != nil {
		return enabled
	}
	return site{g.span(s.Pos(), s.End())}
}

// enabledBy returns nil if s may act whatever the settings are.
func (g *generator) enabledBy(s ast.Stmt, depth int) site {
	switch s := s.(type) {
	case *ast.IfStmt:
		if s.Init == nil && g.branchesOnSetting(s) {
			return site{g.span(s.Body.Pos(), s.End())}
		}
	case *ast.SwitchStmt:
		if s.Init == nil && g.branchesOnSetting(s) {
			return site{g.span(s.Body.Pos(), s.End())}
		}
	}
	call := callIn(s)
	if call == nil || depth == 0 || slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return g.effectsOf(arg).acts() }) {
		return nil
	}
	if decl := g.declarations[g.callee(call)]; decl != nil {
		return g.enabledIn(decl.Body, depth-1)
	}
	return nil
}

func (g *generator) enabledIn(body *ast.BlockStmt, depth int) (all site) {
	for _, s := range body.List {
		if g.inert(s) || g.onlyDeclares(s) {
			continue
		}
		if g.returnsOnSetting(s) {
			return append(all, g.span(s.End(), body.End()))
		}
		enabled := g.enabledBy(s, depth)
		if enabled == nil {
			return nil
		}
		all = append(all, enabled...)
	}
	return all
}

// returnsOnSetting reports whether s is as "if variant != x { return }".
func (g *generator) returnsOnSetting(s ast.Stmt) bool {
	guard, ok := s.(*ast.IfStmt)
	if !ok || guard.Init != nil || guard.Else != nil || len(guard.Body.List) != 1 || !g.isSetting(guard.Cond) {
		return false
	}
	exit, ok := guard.Body.List[0].(*ast.ReturnStmt)
	return ok && len(exit.Results) == 0
}
