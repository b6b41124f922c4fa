package load

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
)

// CoverFunc is the function that marked statements call, with their number.
const CoverFunc = "_mcCover"

// Statement is a simple statement, or the head of a compound one.
type Statement struct {
	Start, End token.Pos
	Function   string
	// EndLine takes the place of End in a translation.
	EndLine int
}

// markStatements puts a call of CoverFunc before each statement of a package.
func (l *loader) markStatements(syntax []*ast.File) []*ast.File {
	for _, file := range syntax {
		for _, decl := range file.Decls {
			l.markDeclaration(decl)
		}
	}
	return l.withCoverFunc(syntax)
}

func (l *loader) withCoverFunc(syntax []*ast.File) []*ast.File {
	text := "package " + syntax[0].Name.Name + "; func " + CoverFunc + "(int) {}"
	declaration, _ := parser.ParseFile(l.fset, CoverFunc, text, parser.SkipObjectResolution) // the text is valid
	return append(syntax, declaration)
}

func (l *loader) markDeclaration(decl ast.Decl) {
	function := "init"
	if fn, ok := decl.(*ast.FuncDecl); ok {
		function = fn.Name.Name
		if fn.Recv != nil && len(fn.Recv.List) == 1 {
			receiver := fn.Recv.List[0].Type
			if star, ok := receiver.(*ast.StarExpr); ok {
				receiver = star.X
			}
			function = types.ExprString(receiver) + "." + function
		}
	}
	ast.Inspect(decl, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			node.List = l.markList(node.List, function)
		case *ast.CaseClause:
			node.Body = l.markList(node.Body, function)
		case ast.Stmt:
			return !isNarration(node)
		}
		return true
	})
}

func (l *loader) markList(list []ast.Stmt, function string) []ast.Stmt {
	var marked []ast.Stmt
	for _, stmt := range list {
		switch stmt := stmt.(type) {
		case *ast.CaseClause, *ast.EmptyStmt, *ast.BlockStmt:
		case *ast.LabeledStmt:
			switch inner := stmt.Stmt.(type) {
			case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt:
				marked = append(marked, l.mark(inner, function))
			default: // the mark goes after the label, where a goto meets it
				stmt.Stmt = &ast.EmptyStmt{Semicolon: inner.Pos(), Implicit: true}
				marked = append(append(marked, stmt), l.markList([]ast.Stmt{inner}, function)...)
				continue
			}
		default:
			if !isNarration(stmt) {
				marked = append(marked, l.mark(stmt, function))
			}
		}
		marked = append(marked, stmt)
	}
	return marked
}

func (l *loader) mark(stmt ast.Stmt, function string) ast.Stmt {
	start, end := stmt.Pos(), stmt.End()
	ast.Inspect(stmt, func(node ast.Node) bool {
		if block, ok := node.(*ast.BlockStmt); ok {
			end = min(end, block.Lbrace+1)
		}
		return node != nil && node.Pos() < end
	})
	return l.markOf(Statement{Start: start, End: end, Function: function})
}

func (l *loader) markOf(s Statement) *ast.ExprStmt {
	number, start := strconv.Itoa(len(l.program.Statements)), s.Start
	l.program.Statements = append(l.program.Statements, s)
	return &ast.ExprStmt{X: &ast.CallExpr{
		Fun:    &ast.Ident{NamePos: start, Name: CoverFunc},
		Args:   []ast.Expr{&ast.BasicLit{ValuePos: start, Kind: token.INT, Value: number}},
		Lparen: start, Rparen: start,
	}}
}

func isNarration(stmt ast.Stmt) bool {
	if expr, ok := stmt.(*ast.ExprStmt); ok {
		if call, ok := expr.X.(*ast.CallExpr); ok {
			return slices.Contains([]string{"model.Note", "model.Narrate", "model.Waiting", "model.Log"}, types.ExprString(call.Fun))
		}
	}
	return false
}
