package c

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/internal/c/emit"
	"github.com/mc/mc/internal/c/ir"
	"github.com/mc/mc/internal/c/parse"
)

// GoFile is a file of Go source.
type GoFile struct {
	// Name is how messages refer to it, and Package is its import path.
	Name, Package string
	Text          []byte
}

// Directive is a line //mc:Verb Args... of a harness.
type Directive struct {
	Package string
	Place   string
	Verb    string
	Args    []string
}

// Harness is what a harness's Go says about the C.
type Harness struct {
	// Directives holds them all, for the caller's own verbs.
	Directives []Directive

	linkage parse.Linkage
	imports []emit.Import
	entries []entry
	model   string
}

type entry struct {
	goName, cName string
	params        []ir.HostType
	result        ir.HostType
}

// ReadHarness reads the directives of a harness. Its first file is of the package with func Model.
func ReadHarness(files []GoFile) (*Harness, error) {
	h := &Harness{linkage: parse.Linkage{Hosts: map[string]*ir.Host{}, Ignore: map[string]bool{}, Sealed: map[string][]string{}}}
	h.model = h.qualified(files[0].Package, "Model")
	for _, file := range files {
		fset := token.NewFileSet()
		syntax, err := parser.ParseFile(fset, file.Name, file.Text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, group := range syntax.Comments {
			h.Directives = append(h.Directives, directivesIn(group, fset, file.Package)...)
		}
		for node := range ast.Preorder(syntax) {
			if err := h.declaration(node, fset, file.Package); err != nil {
				return nil, err
			}
		}
	}
	for _, d := range h.Directives {
		switch d.Verb {
		case "ignore":
			h.Ignore(d.Args...)
		case "word":
			h.linkage.Words = append(h.linkage.Words, d.Args...)
		case "opaque":
			h.linkage.Opaque = append(h.linkage.Opaque, d.Args...)
		case "sealed":
			if len(d.Args) == 0 || len(d.Args) > 1 && d.Args[1] != "except" {
				return nil, fmt.Errorf("%s: write //mc:sealed STRUCT, or //mc:sealed STRUCT except MEMBER", d.Place)
			}
			h.linkage.Sealed[d.Args[0]] = append(h.linkage.Sealed[d.Args[0]], d.Args[min(2, len(d.Args)):]...)
		}
	}
	return h, nil
}

// Ignore makes the calls of functions do nothing.
func (h *Harness) Ignore(functions ...string) {
	for _, name := range functions {
		h.linkage.Ignore[name] = true
	}
}

// Takes reports whether the harness's Go stands in for a function, or ignores it.
func (h *Harness) Takes(function string) bool {
	return h.linkage.Hosts[function] != nil || h.linkage.Ignore[function]
}

func directivesIn(group *ast.CommentGroup, fset *token.FileSet, pkg string) (found []Directive) {
	if group == nil {
		return nil
	}
	for _, comment := range group.List {
		words := strings.Fields(comment.Text)
		if verb, ok := strings.CutPrefix(words[0], "//mc:"); ok {
			at := fset.PositionFor(comment.Pos(), false)
			found = append(found, Directive{Package: pkg, Place: fmt.Sprint(at.Filename, ":", at.Line), Verb: verb, Args: words[1:]})
		}
	}
	return found
}

func (h *Harness) qualified(pkg, member string) string {
	i := slices.IndexFunc(h.imports, func(i emit.Import) bool { return i.Path == pkg })
	if i < 0 {
		i = len(h.imports)
		h.imports = append(h.imports, emit.Import{Name: "_harness" + strconv.Itoa(i), Path: pkg, Member: member})
	}
	return h.imports[i].Name + "." + member
}

// declaration binds a function, or a variable of function type, that has the directive //mc:c.
func (h *Harness) declaration(node ast.Node, fset *token.FileSet, pkg string) error {
	var doc *ast.CommentGroup
	var name *ast.Ident
	var signature ast.Expr
	switch node := node.(type) {
	case *ast.FuncDecl:
		doc, name = node.Doc, node.Name
		if node.Recv == nil {
			signature = node.Type
		}
	case *ast.ValueSpec:
		doc, name, signature = node.Doc, node.Names[0], node.Type
	case *ast.GenDecl:
		if node.Tok == token.VAR && !node.Lparen.IsValid() {
			spec := node.Specs[0].(*ast.ValueSpec)
			doc, name, signature = node.Doc, spec.Names[0], spec.Type
		}
	}
	for _, d := range directivesIn(doc, fset, pkg) {
		if d.Verb != "c" {
			continue
		}
		function, ok := signature.(*ast.FuncType)
		if !ok || !name.IsExported() || function.Results.NumFields() > 1 {
			return fmt.Errorf("%s: //mc:c belongs before an exported function, or variable of function type, with at most one result", d.Place)
		}
		if len(d.Args) == 0 {
			d.Args = []string{name.Name}
		}
		_, isHost := node.(*ast.FuncDecl)
		if err := h.bind(d, name.Name, function, isHost); err != nil {
			return err
		}
	}
	return nil
}

func (h *Harness) bind(d Directive, goName string, function *ast.FuncType, isHost bool) error {
	params, result := hostTypes(function.Params, function), ir.HostType("")
	if results := hostTypes(function.Results, function); len(results) > 0 {
		result = results[0]
	}
	qualified := h.qualified(d.Package, goName)
	if function.TypeParams == nil {
		h.imports[slices.IndexFunc(h.imports, func(i emit.Import) bool { return i.Path == d.Package })].Member = goName
	}
	if !isHost {
		if slices.ContainsFunc(append(params, result), func(t ir.HostType) bool { return t == ir.HostAsIs }) {
			return fmt.Errorf("%s: Go can give C, and take from it, only integers, bools and strings", d.Place)
		}
		h.entries = append(h.entries, entry{goName: qualified, cName: d.Args[0], params: params, result: result})
		return nil
	}
	for _, cName := range d.Args {
		if h.linkage.Hosts[cName] != nil {
			return fmt.Errorf("%s: %s has a stand-in in Go already", d.Place, cName)
		}
		h.linkage.Hosts[cName] = &ir.Host{Go: qualified, Params: params, Result: result}
	}
	return nil
}

func hostTypes(list *ast.FieldList, function *ast.FuncType) (types []ir.HostType) {
	if list == nil {
		return nil
	}
	for _, field := range list.List {
		t := ir.HostAsIs
		switch written := field.Type.(type) {
		case *ast.Ident:
			if parse.IsHostType(ir.HostType(written.Name)) {
				t = ir.HostType(written.Name)
			}
		case *ast.StarExpr:
			if _, named := written.X.(*ast.Ident); named && function.TypeParams != nil {
				t = ir.HostAddress
			}
		}
		types = append(types, slices.Repeat([]ir.HostType{t}, max(len(field.Names), 1))...)
	}
	return types
}
