package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/mc/mc/checker/internal/fault"
)

// Program is a model in SSA form, with what the later stages need from its text.
type Program struct {
	Name, Doc string
	SSA       *ssa.Program
	Main      *ssa.Package
	Model     *ssa.Function
	// Files lists the model's own files first.
	Files []File
	// Mirrors holds each //mc:mirrors directive under the position of its function's name.
	Mirrors map[token.Pos]string
	// Statements lists those that are marked, indexed as CoverFunc is called.
	Statements []Statement

	fset *token.FileSet
}

// DropSSA lets go of the SSA form and the syntax behind it, which only the compiler needs.
func (p *Program) DropSSA() { p.SSA, p.Main, p.Model = nil, nil, nil }

type loader struct {
	source   *Source
	cover    bool
	fset     *token.FileSet
	program  *Program
	packages map[string]*types.Package // nil while a package is being loaded
	names    map[string]bool
	deferred map[types.Object]deferredOnly
	named    map[types.Type]bool
	size     int
}

// Load type-checks a model and builds it. It marks each statement of the model's
// own, and with cover those of its libraries too.
func Load(source *Source, cover bool) (*Program, error) {
	fset := token.NewFileSet()
	l := &loader{
		source: source, cover: cover, fset: fset,
		packages: map[string]*types.Package{}, names: map[string]bool{}, deferred: map[types.Object]deferredOnly{}, named: map[types.Type]bool{},
		program: &Program{
			SSA:     ssa.NewProgram(fset, ssa.InstantiateGenerics|ssa.BuildSerially),
			Mirrors: map[token.Pos]string{},
			fset:    fset,
		},
	}
	err := l.build()
	for _, placed := range fault.All(err) {
		placed.Position = l.program.OnDisk(placed.Position)
	}
	if err != nil {
		return nil, err
	}
	return l.program, nil
}

// OnDisk rewrites a position to name the file as the user would open it.
func (p *Program) OnDisk(position token.Position) token.Position {
	for _, file := range p.Files {
		if file.Name == position.Filename && file.Path != "" {
			position.Filename = file.Path
			break
		}
	}
	return position
}

// Position resolves pos.
func (p *Program) Position(pos token.Pos) token.Position { return fault.Locate(p.fset, pos) }

func (l *loader) at(pos token.Pos, format string, args ...any) error {
	return fault.At(l.program.Position(pos), format, args...)
}

func (l *loader) build() (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fault.New("the model could not be compiled: %v", r)
		}
	}()
	l.program.Files, l.program.Doc = slices.Clone(l.source.originals), l.source.doc
	main, err := l.load(l.source.main)
	if err != nil {
		return err
	}
	p := l.program
	p.Main = p.SSA.Package(main)
	if p.Name = l.source.Builtin; p.Name == "" {
		p.Name = main.Name()
	}
	p.Model = p.Main.Func("Model")
	if p.Model == nil {
		return fault.At(token.Position{Filename: p.Files[0].Name, Line: 1, Column: 1},
			"package %s has no func Model(), which declares a model's processes and properties", main.Name())
	}
	if s := p.Model.Signature; s.Params().Len()+s.Results().Len()+s.TypeParams().Len() > 0 {
		return l.at(p.Model.Pos(), "func Model must have no parameters and no results; declare parameters with model.Int")
	}
	p.SSA.Build()
	return nil
}

func (l *loader) load(importPath string) (*types.Package, error) {
	files, err := l.source.files(importPath)
	if err != nil {
		return nil, err
	}
	l.packages[importPath] = nil
	_, runtime := runtimeFolder(importPath)
	syntax, err := l.parse(importPath, files, runtime)
	if err != nil {
		return nil, err
	}
	library := l.program.Files[len(l.program.Files)-1].Library
	for _, file := range syntax {
		for _, spec := range file.Imports {
			if err := l.loadImport(spec, runtime); err != nil {
				return nil, err
			}
		}
	}
	if err := l.refuseExpansion(syntax); err != nil {
		return nil, err
	}
	if files[0].Name == fault.TranslationFile {
		syntax = l.markOriginals(syntax)
	} else if !runtime && !files[0].Translated && (l.cover || !library) {
		syntax = l.markStatements(syntax)
	}
	pkg, info, err := l.check(importPath, syntax)
	if err != nil {
		return nil, err
	}
	if err := l.refuseFloats(syntax, info); err != nil {
		return nil, err
	}
	if err := l.refuseEarlyEnds(syntax, info); err != nil {
		return nil, err
	}
	if err := l.refuseNumbersForNames(syntax, info); err != nil {
		return nil, err
	}
	l.packages[importPath] = pkg
	l.program.SSA.CreatePackage(pkg, syntax, info, true)
	return pkg, nil
}

func (l *loader) parse(importPath string, files []File, runtime bool) ([]*ast.File, error) {
	var syntax []*ast.File
	first := len(l.program.Files)
	for _, file := range files {
		file.Name = l.uniqueName(importPath, path.Base(file.Name))
		file.Package, file.Runtime = importPath, runtime || file.Translated
		l.program.Files = append(l.program.Files, file)
		if l.size += len(file.Text); l.size > l.source.sizeLimit() {
			return nil, tooLarge("the model, with the packages it imports,")
		}
		parsed, err := parser.ParseFile(l.fset, file.Name, file.Text, parser.ParseComments|parser.SkipObjectResolution)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			// The parser's own position obeys //line comments.
			return nil, l.at(parsed.FileStart+token.Pos(list[0].Pos.Offset), "%s", list[0].Msg)
		} else if err != nil {
			return nil, err
		}
		if err := l.refuseSyntax(parsed); err != nil {
			return nil, err
		}
		l.readComments(parsed, importPath == l.source.main)
		syntax = append(syntax, parsed)
	}
	library := slices.ContainsFunc(syntax, func(f *ast.File) bool { return len(directives(f.Doc, "library")) > 0 })
	for i := range files {
		l.program.Files[first+i].Library = library && importPath != l.source.main
	}
	return syntax, nil
}

// uniqueName is the base name in the model's own package, and elsewhere has as
// much of the import path as tells files apart.
func (l *loader) uniqueName(importPath, base string) string {
	name := base
	if importPath != l.source.main {
		if name = path.Join(path.Base(importPath), base); l.names[name] {
			name = path.Join(importPath, base)
		}
	}
	for l.names[name] {
		name = "_/" + name
	}
	l.names[name] = true
	return name
}

func (l *loader) readComments(file *ast.File, main bool) {
	if main && l.program.Doc == "" {
		l.program.Doc = new(doc.Package).Synopsis(file.Doc.Text())
	}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			if mirrors := directives(fn.Doc, "mirrors"); len(mirrors) > 0 {
				l.program.Mirrors[fn.Name.Pos()] = mirrors[0]
			}
		}
	}
}

// directives returns the argument of each //mc:name line.
func directives(group *ast.CommentGroup, name string) []string {
	if group == nil {
		return nil
	}
	var arguments []string
	for _, comment := range group.List {
		if words := strings.Fields(comment.Text); words[0] == "//mc:"+name {
			arguments = append(arguments, strings.Join(words[1:], " "))
		}
	}
	return arguments
}

// canonical gives a stand-in for a standard package the standard path.
func canonical(importPath string) string {
	return strings.TrimPrefix(importPath, Module+"/"+stdFolder+"/")
}

func (l *loader) loadImport(spec *ast.ImportSpec, fromRuntime bool) error {
	written, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	importPath := canonical(written)
	if !fromRuntime && (importPath != written || importPath == IntrinsicPath) {
		return l.at(spec.Pos(), "%q is internal to mc: use packages model and properties", written)
	}
	if pkg, seen := l.packages[importPath]; seen {
		if pkg == nil {
			return l.at(spec.Pos(), "import cycle through %q", written)
		}
		return nil
	}
	_, err := l.load(importPath)
	if errors.Is(err, errNoSuchPackage) {
		return l.at(spec.Pos(), "a model cannot import %q: %s", written, insteadOfImport(written))
	}
	if unplaced, ok := errors.AsType[*fault.Error](err); ok && unplaced.Position.Filename == "" {
		return l.at(spec.Pos(), "import %q: %s", written, unplaced.Message)
	}
	return err
}

// Import gives the type checker a package that loadImport has loaded.
func (l *loader) Import(importPath string) (*types.Package, error) {
	if pkg := l.packages[canonical(importPath)]; pkg != nil {
		return pkg, nil
	}
	return nil, fmt.Errorf("package %q is not loaded", importPath)
}

func (l *loader) check(importPath string, syntax []*ast.File) (*types.Package, *types.Info, error) {
	info := &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Scopes:       map[ast.Node]*types.Scope{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
	const mostShown = 10
	var mistakes []error
	config := types.Config{Importer: l, GoVersion: l.source.language(importPath), Sizes: types.SizesFor("gc", "amd64"), Error: func(err error) {
		if mistake, ok := errors.AsType[types.Error](err); ok && len(mistakes) < mostShown {
			mistakes = append(mistakes, l.at(mistake.Pos, "%s", explainTypeError(mistake.Msg)))
		}
	}}
	pkg, err := config.Check(importPath, l.fset, syntax, info)
	if len(mistakes) > 0 {
		return nil, nil, errors.Join(mistakes...)
	}
	return pkg, info, err
}
