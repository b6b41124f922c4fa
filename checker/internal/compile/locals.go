package compile

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/mc/mc/checker/internal/code"
)

// spelling is what a function's source calls its values. SSA form forgets most names,
// and asking it to keep them would change the code, so they are matched by position.
type spelling struct {
	// assigned holds the variables that the expression at a position is assigned to.
	assigned map[token.Pos][]string
	// paths holds the text of each variable, field and element that is mentioned.
	paths map[token.Pos]string
	// tests holds where each variable is a condition by itself.
	tests map[string][]token.Pos
}

// nameLocals gives a compiled function's registers the names that traces show, its
// stores the names of what they write, and its tests of plain variables their lines.
func (b *builder) nameLocals(fn *ssa.Function) {
	if b.fn.Origin > code.Library || fn.Syntax() == nil {
		return
	}
	s := spell(fn.Syntax())
	b.fn.Locals = map[int32]code.Local{}
	for v, span := range b.regs {
		if local := s.local(v); isShown(local.Name) && !s.isStoredAs(v, local.Name) {
			local.Name, local.Type = b.sourceName(local.Name), b.typeOf(v.Type())
			if local.Address {
				local.Type = local.Type.Elem
			}
			b.fn.Locals[span.Reg] = local
		}
	}
	for pc := range b.fn.Code {
		switch in := &b.fn.Code[pc]; in.Op {
		case code.OpStore:
			in.Name = s.paths[in.Pos]
		case code.OpIf:
			in.Pos = s.testAfter(b.fn.Locals[in.A].Name, in.Pos)
		}
	}
}

// sourceName drops the underscore that a translator has put after a name which Go reserves.
func (c *compiler) sourceName(name string) string {
	stem, escaped := strings.CutSuffix(name, "_")
	last := stem[strings.LastIndexByte(stem, '.')+1:]
	if escaped && token.IsKeyword(last) && c.program.HasTranslation() {
		return stem
	}
	return name
}

// isShown leaves out the names that begin with an underscore, as generated code's do.
func isShown(name string) bool { return name != "" && !strings.HasPrefix(name, "_") }

func (s spelling) local(v ssa.Value) code.Local {
	switch v := v.(type) {
	case *ssa.Parameter:
		return code.Local{Name: v.Name()}
	case *ssa.Phi:
		if token.IsIdentifier(v.Comment) && v.Comment != "rangeindex" {
			return code.Local{Name: v.Comment}
		}
		return code.Local{}
	case *ssa.Alloc:
		return code.Local{Name: variableName(v), Address: true}
	case *ssa.Extract:
		if names := s.assigned[v.Tuple.Pos()]; len(names) > max(v.Index, 1) {
			return code.Local{Name: names[v.Index]}
		}
		return code.Local{}
	case *ssa.FieldAddr, *ssa.IndexAddr:
		return code.Local{Name: s.only(-v.Pos())}
	case *ssa.UnOp:
		if name := s.only(v.Pos()); v.Op == token.MUL && !isShown(name) {
			return code.Local{Name: s.paths[v.Pos()], Loaded: true}
		}
	case *ssa.Call:
		if v.Call.Signature().Results().Len() != 1 {
			return code.Local{}
		}
	case *ssa.Lookup:
		if v.CommaOk {
			return code.Local{}
		}
	case *ssa.FreeVar, *ssa.Range, *ssa.Next, *ssa.TypeAssert:
		return code.Local{}
	}
	return code.Local{Name: s.only(v.Pos())}
}

// isStoredAs reports whether a value is only on its way to a variable that lies in memory.
func (s spelling) isStoredAs(v ssa.Value, name string) bool {
	_, parameter := v.(*ssa.Parameter)
	return !parameter && slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool {
		store, ok := user.(*ssa.Store)
		return ok && store.Val == v && s.paths[store.Pos()] == name
	})
}

func (s spelling) only(pos token.Pos) string {
	if names := s.assigned[pos]; len(names) == 1 {
		return names[0]
	}
	return ""
}

func (s spelling) testAfter(name string, pos token.Pos) token.Pos {
	for _, test := range s.tests[name] {
		if test >= pos {
			return test
		}
	}
	return pos
}

func spell(function ast.Node) spelling {
	s := spelling{assigned: map[token.Pos][]string{}, paths: map[token.Pos]string{}, tests: map[string][]token.Pos{}}
	ast.Inspect(function, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			return node == function
		case *ast.AssignStmt:
			if node.Tok == token.ASSIGN || node.Tok == token.DEFINE {
				s.assign(node.Lhs, node.Rhs)
			}
		case *ast.ValueSpec:
			var names []ast.Expr
			for _, name := range node.Names {
				names = append(names, name)
			}
			s.assign(names, node.Values)
		case *ast.IfStmt:
			s.test(node.Cond)
		case *ast.ForStmt:
			s.test(node.Cond)
		case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
			// A selector comes before its own last name, which has the same position.
			if e := node.(ast.Expr); !isShown(s.paths[valuePos(e)]) {
				s.paths[valuePos(e)] = path(e)
			}
		}
		return true
	})
	return s
}

func (s spelling) assign(targets, values []ast.Expr) {
	for i, target := range targets {
		if len(values) == 0 {
			return
		}
		name, pos := "", valuePos(values[min(i, len(values)-1)])
		if ident, ok := target.(*ast.Ident); ok {
			name = ident.Name
		}
		if pos != token.NoPos {
			s.assigned[pos] = append(s.assigned[pos], name)
		}
	}
}

func (s spelling) test(condition ast.Expr) {
	switch e := ast.Unparen(condition).(type) {
	case *ast.Ident:
		s.tests[e.Name] = append(s.tests[e.Name], e.Pos())
	case *ast.UnaryExpr:
		s.test(e.X)
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			s.test(e.X)
			s.test(e.Y)
		}
	}
}

// valuePos is the position that SSA gives an expression's value. An address has the
// position of its field or element, negated to tell it from the value there.
func valuePos(e ast.Expr) token.Pos {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e.Pos()
	case *ast.SelectorExpr:
		return e.Sel.Pos()
	case *ast.IndexExpr:
		return e.Lbrack
	case *ast.SliceExpr:
		return e.Lbrack
	case *ast.StarExpr:
		return e.Star
	case *ast.CallExpr:
		return e.Lparen
	case *ast.BinaryExpr:
		return e.OpPos
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return -valuePos(e.X)
		}
		return e.OpPos
	}
	return token.NoPos
}

// path spells a variable or a part of one, and anything else as "". A variable per
// process goes by its own name, without the call of Get.
func path(e ast.Expr) string {
	extend := func(base ast.Expr, suffix string) string {
		if text := path(base); text != "" {
			return text + suffix
		}
		return ""
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e.Name
	case *ast.BasicLit:
		return e.Value
	case *ast.SelectorExpr:
		return extend(e.X, "."+e.Sel.Name)
	case *ast.IndexExpr:
		if index := path(e.Index); isShown(index) {
			return extend(e.X, "["+index+"]")
		}
		return extend(e.X, "[...]")
	case *ast.StarExpr:
		return path(e.X)
	case *ast.CallExpr:
		if method, ok := e.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "Get" && len(e.Args) == 0 {
			return path(method.X)
		}
	}
	return ""
}
