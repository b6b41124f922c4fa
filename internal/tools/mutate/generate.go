package mutate

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/target"
)

// Generate returns the mutants of the code that a model's processes may run, in
// the order of the source. Library packages are left alone unless library is set.
func Generate(files []checker.File, library bool) ([]*Mutant, error) {
	p, err := parseProgram(files)
	if err != nil {
		return nil, err
	}
	a := analyse(p)
	var all []*Mutant
	for _, s := range p.sources {
		if s.Library && !library || isPropertiesFile(s) {
			continue
		}
		g := generator{analysis: a, source: s, path: target.PathOf(s.File)}
		for _, decl := range s.syntax.Decls {
			g.function = declarationName(decl)
			for n := range ast.Preorder(decl) {
				if g.pace = a.paces[n]; g.pace != never {
					g.mutateFunction(n)
				}
			}
		}
		slices.SortStableFunc(g.mutants, func(a, b *Mutant) int {
			return cmp.Or(cmp.Compare(a.Position.Line, b.Position.Line), cmp.Compare(a.Position.Column, b.Position.Column))
		})
		all = append(all, g.mutants...)
	}
	return all, nil
}

func declarationName(decl ast.Decl) string {
	fn, ok := decl.(*ast.FuncDecl)
	switch {
	case !ok:
		return "init"
	case fn.Recv == nil:
		return fn.Name.Name
	}
	return strings.TrimPrefix(types.ExprString(fn.Recv.List[0].Type), "*") + "." + fn.Name.Name
}

// generator writes the mutants of one file.
type generator struct {
	*analysis
	source   source
	path     string
	function string
	pace     pace
	mutants  []*Mutant
}

func (g *generator) mutateFunction(function ast.Node) {
	// Coverage knows an "else if" only by the first "if" of its chain.
	chains := map[ast.Stmt]*ast.IfStmt{}
	ast.Inspect(body(function), func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false // it has a pace of its own
		case *ast.BlockStmt:
			g.mutateList(n.List)
		case *ast.CaseClause:
			g.mutateList(n.Body)
		case *ast.IfStmt:
			site := cmp.Or(chains[n], n)
			chains[n.Else] = site
			if !g.inert(n.Body) || n.Else != nil && !g.inert(n.Else) {
				g.negate(n.Cond, site)
			}
		case *ast.ForStmt:
			if n.Cond != nil && !g.inert(n) {
				g.negate(n.Cond, n)
			}
		case *ast.SwitchStmt:
			g.negateCases(n)
		case *ast.ReturnStmt:
			if len(n.Results) == 1 {
				g.negate(n.Results[0], n)
			}
		}
		return true
	})
}

func (g *generator) mutateList(list []ast.Stmt) {
	var earlier []int
	for i, s := range list {
		// The statements on either side of these are neighbours.
		if _, isCase := s.(*ast.CaseClause); isCase || g.inert(s) || g.onlyDeclares(s) {
			continue
		}
		g.drop(s)
		g.split(s)
		// So are those round code for another variant.
		var absent []site
		for _, previous := range slices.Backward(earlier) {
			if m := g.swap(list[previous], list[previous+1:i], s); m != nil {
				m.absent = slices.Clone(absent)
			}
			between := g.siteOf(list[previous])
			if between.enabled == nil {
				break
			}
			absent = append(absent, between)
		}
		earlier = append(earlier, i)
	}
}

// callIn returns the call that s consists of, or nil.
func callIn(s ast.Stmt) *ast.CallExpr {
	if s, ok := s.(*ast.ExprStmt); ok {
		call, _ := ast.Unparen(s.X).(*ast.CallExpr)
		return call
	}
	return nil
}

func (g *generator) roleOf(s ast.Stmt) role {
	if call := callIn(s); call != nil {
		return g.of(call)
	}
	return ordinary
}

func (g *generator) drop(s ast.Stmt) {
	kind := DropWrite
	switch s := s.(type) {
	case *ast.ExprStmt, *ast.DeferStmt:
		kind = DropCall
	case *ast.AssignStmt:
		if s.Tok == token.DEFINE {
			return
		}
	case *ast.IncDecStmt:
	default:
		return
	}
	if g.roleOf(s) == assumption {
		return
	}
	// Under "if false" the variables and imports that it uses are still used.
	g.add(kind, s, "drop "+g.brief(s), g.removal(s), g.replace(s, "if false { "+g.text(s)+" }"), s)
}

func (g *generator) negateCases(s *ast.SwitchStmt) {
	if s.Tag != nil || g.inert(s.Body) {
		return
	}
	for _, clause := range s.Body.List {
		for _, cond := range clause.(*ast.CaseClause).List {
			g.negate(cond, s)
		}
	}
}

var opposites = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL,
	token.LSS: token.GEQ, token.GEQ: token.LSS,
	token.GTR: token.LEQ, token.LEQ: token.GTR,
}

// negate turns round a condition of the statement site. One that only picks a
// variant is left alone: its other branch is another design, not a mistake.
func (g *generator) negate(cond ast.Expr, site ast.Stmt) {
	basic, ok := g.underlying(cond).(*types.Basic)
	if !ok || basic.Info()&types.IsBoolean == 0 || g.isConstant(cond) || g.isSetting(cond) {
		return
	}
	negated := "!" + g.text(cond)
	switch cond := cond.(type) {
	case *ast.UnaryExpr:
		negated = g.text(cond.X)
	case *ast.BinaryExpr:
		negated = "!(" + g.text(cond) + ")"
		if opposite, ok := opposites[cond.Op]; ok {
			negated = fmt.Sprintf("%s %s %s", g.text(cond.X), opposite, g.text(cond.Y))
		}
	}
	change := g.replace(cond, negated)
	g.add(Negate, cond, "negate "+g.brief(cond), change, change, site)
}

func (g *generator) add(kind Kind, at ast.Node, description string, shown, checked edit, sites ...ast.Stmt) *Mutant {
	m := &Mutant{
		Kind: kind, Position: g.position(at.Pos()), Path: g.path, Function: g.function, Description: description,
		original: g.source.Text, shown: shown, checked: checked,
	}
	for _, s := range sites {
		m.sites = append(m.sites, g.siteOf(s))
	}
	g.mutants = append(g.mutants, m)
	return m
}
