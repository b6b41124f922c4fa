package mutate

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/mc/mc"
	"github.com/mc/mc/checker"
)

const (
	modulePrefix      = "github.com/mc/mc/"
	modelPackage      = modulePrefix + "model"
	propertiesPackage = modulePrefix + "properties"
)

// source is a parsed file of the model.
type source struct {
	checker.File
	syntax *ast.File
}

// program is a model's syntax and types.
type program struct {
	fset     *token.FileSet
	info     *types.Info
	sources  []source
	packages map[string]*types.Package
	// declarations holds the functions of sources; methods holds some of them again, by name.
	declarations map[*types.Func]*ast.FuncDecl
	methods      map[string][]*types.Func
}

func parseProgram(files []checker.File) (*program, error) {
	p := &program{
		fset: token.NewFileSet(),
		info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{},
			Defs:  map[*ast.Ident]types.Object{},
			Uses:  map[*ast.Ident]types.Object{},
		},
		packages:     map[string]*types.Package{},
		declarations: map[*types.Func]*ast.FuncDecl{},
		methods:      map[string][]*types.Func{},
	}
	for _, f := range files {
		syntax, err := parser.ParseFile(p.fset, f.Name, f.Text, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		p.sources = append(p.sources, source{f, syntax})
	}
	for _, s := range p.sources {
		if _, err := p.Import(s.Package); err != nil {
			return nil, err
		}
		for _, decl := range s.syntax.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil {
				p.declare(decl)
			}
		}
	}
	return p, nil
}

func (p *program) declare(decl *ast.FuncDecl) {
	fn, ok := p.info.Defs[decl.Name].(*types.Func)
	if !ok {
		return
	}
	p.declarations[fn] = decl
	if decl.Recv != nil {
		p.methods[fn.Name()] = append(p.methods[fn.Name()], fn)
	}
}

// Import type-checks a package of the model, or one that is built into mc.
func (p *program) Import(importPath string) (*types.Package, error) {
	if pkg, ok := p.packages[importPath]; ok {
		return pkg, nil
	}
	files := p.syntaxOf(importPath)
	// The checker has already accepted the model, so type errors are not news.
	config := types.Config{Importer: p, Error: func(error) {}}
	if files == nil {
		config.IgnoreFuncBodies = true
		var err error
		if files, err = p.parseBuiltIn(importPath); err != nil {
			return nil, err
		}
	}
	p.packages[importPath], _ = config.Check(importPath, p.fset, files, p.info)
	return p.packages[importPath], nil
}

func (p *program) syntaxOf(importPath string) []*ast.File {
	var files []*ast.File
	for _, s := range p.sources {
		if s.Package == importPath {
			files = append(files, s.syntax)
		}
	}
	return files
}

func (p *program) parseBuiltIn(importPath string) ([]*ast.File, error) {
	dir, ours := strings.CutPrefix(importPath, modulePrefix)
	if !ours {
		dir = path.Join("internal/runtime/std", importPath)
	}
	entries, err := fs.ReadDir(mc.Source(), dir)
	if err != nil {
		return nil, fmt.Errorf("import %s: %w", importPath, err)
	}
	var files []*ast.File
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		text, err := fs.ReadFile(mc.Source(), name)
		if err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(p.fset, name, text, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// object returns what a name or a selector refers to, or nil for any other
// expression. All instances of a generic thing are one object.
func (p *program) object(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return p.object(e.Sel)
	case *ast.Ident:
		switch object := p.info.ObjectOf(e).(type) {
		case *types.Var:
			return object.Origin()
		case *types.Func:
			return object.Origin()
		default:
			return object
		}
	}
	return nil
}

// variable returns the variable or field that e names, or nil.
func (p *program) variable(e ast.Expr) *types.Var {
	v, _ := p.object(e).(*types.Var)
	return v
}

// callee returns the function or method that call names, or nil.
func (p *program) callee(call *ast.CallExpr) *types.Func {
	if fn, ok := typeutil.Callee(p.info, call).(*types.Func); ok {
		return fn.Origin()
	}
	return nil
}

// targets returns the declarations that a call of fn may run.
func (p *program) targets(fn *types.Func) []*ast.FuncDecl {
	if decl, ok := p.declarations[fn]; ok {
		return []*ast.FuncDecl{decl}
	}
	var decls []*ast.FuncDecl
	if receiver := fn.Signature().Recv(); receiver != nil && types.IsInterface(receiver.Type()) {
		for _, method := range p.methods[fn.Name()] {
			decls = append(decls, p.declarations[method])
		}
	}
	return decls
}

// underlying returns the underlying type of e, which is invalid if it is not known.
func (p *program) underlying(e ast.Expr) types.Type {
	if t := p.info.TypeOf(e); t != nil {
		return t.Underlying()
	}
	return types.Typ[types.Invalid]
}

// eachAssignment calls visit for each pair of sides, if n gives values to names or fields.
func eachAssignment(n ast.Node, visit func(left, right ast.Expr)) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		if len(n.Lhs) == len(n.Rhs) {
			for i, left := range n.Lhs {
				visit(left, n.Rhs[i])
			}
		}
	case *ast.ValueSpec:
		if len(n.Names) == len(n.Values) {
			for i, name := range n.Names {
				visit(name, n.Values[i])
			}
		}
	case *ast.KeyValueExpr:
		visit(n.Key, n.Value)
	}
}

// encloses reports whether pos is inside n.
func encloses(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }

func isLocal(v *types.Var) bool {
	return v.Kind() != types.PackageVar && v.Kind() != types.FieldVar
}

func isFunc(t types.Type) bool {
	_, ok := t.Underlying().(*types.Signature)
	return ok
}
