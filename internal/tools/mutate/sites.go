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

// site is the code behind one statement of a mutant. A statement may act only under
// some variants or parameters, and under the others be as good as absent. It is
// reached if it runs, and so does something that they enable.
type site struct {
	statement span
	// enabled is nil if the statement acts whatever the settings are.
	enabled []span
}

func (g *generator) span(start, end token.Pos) span { return span{g.position(start), g.position(end)} }

func (g *generator) siteOf(s ast.Stmt) site {
	return site{g.span(s.Pos(), s.End()), g.enabledBy(s, deepestCall)}
}

// enabledBy returns nil if s may act whatever the settings are.
func (g *generator) enabledBy(s ast.Stmt, depth int) []span {
	switch s := s.(type) {
	case *ast.IfStmt:
		if s.Init == nil && g.branchesOnSetting(s) {
			return []span{g.span(s.Body.Pos(), s.End())}
		}
	case *ast.SwitchStmt:
		if s.Init == nil && (g.branchesOnSetting(s) || s.Tag == nil && g.testsOnlySettings(s)) {
			return []span{g.span(s.Body.Pos(), s.End())}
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

func (g *generator) testsOnlySettings(s *ast.SwitchStmt) bool {
	for _, clause := range s.Body.List {
		if c, ok := clause.(*ast.CaseClause); !ok || slices.ContainsFunc(c.List, func(e ast.Expr) bool { return !g.isSetting(e) }) {
			return false
		}
	}
	return true
}

func (g *generator) enabledIn(body *ast.BlockStmt, depth int) (all []span) {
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
