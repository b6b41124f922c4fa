package load

import (
	"go/ast"
	"go/token"
)

// maxExpansion bounds the syntax nodes that a package's declarations stand for.
const maxExpansion = 1 << 20

// Types, constant strings and generic code are written out wherever they are used,
// so forty lines that each use the one before twice would take for ever to check.
// A definition is one such declaration. Definitions are matched by bare name,
// before types are known, which errs on the large side.
type definition struct {
	name *ast.Ident
	body ast.Node
	kind expansionKind
}

type expansionKind int

const (
	inFull    expansionKind = iota // an alias, or anything generic
	byValue                        // a defined type, which a pointer or the like ends
	asStrings                      // a constant, of which only strings grow
)

type expansion struct {
	definitions map[string][]definition
	sizes       map[string]int
}

// refuseExpansion rejects a package that is far larger than its text.
func (l *loader) refuseExpansion(syntax []*ast.File) error {
	e := &expansion{definitions: map[string][]definition{}, sizes: map[string]int{}}
	var all []definition
	for _, file := range syntax {
		for node := range ast.Preorder(file) {
			all = append(all, definitionsIn(node)...)
		}
	}
	for _, d := range all {
		e.definitions[d.name.Name] = append(e.definitions[d.name.Name], d)
	}
	total := 0
	for _, d := range all {
		total += e.measure(d)
		if total > maxExpansion {
			return l.at(d.name.Pos(), "%s is too large once the declarations that it uses are written out: the limit is %d terms",
				d.name.Name, maxExpansion)
		}
	}
	return nil
}

func definitionsIn(node ast.Node) (found []definition) {
	switch node := node.(type) {
	case *ast.TypeSpec:
		if node.Assign.IsValid() || node.TypeParams != nil {
			return []definition{{node.Name, node.Type, inFull}}
		}
		return []definition{{node.Name, node.Type, byValue}}
	case *ast.FuncDecl:
		if node.Type.TypeParams != nil || hasGenericReceiver(node) {
			return []definition{{node.Name, node.Body, inFull}}
		}
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			if constants, ok := spec.(*ast.ValueSpec); ok && node.Tok == token.CONST {
				for i := range min(len(constants.Names), len(constants.Values)) {
					found = append(found, definition{constants.Names[i], constants.Values[i], asStrings})
				}
			}
		}
	}
	return found
}

func hasGenericReceiver(fn *ast.FuncDecl) bool {
	if fn.Recv != nil {
		for node := range ast.Preorder(fn.Recv) {
			switch node.(type) {
			case *ast.IndexExpr, *ast.IndexListExpr:
				return true
			}
		}
	}
	return false
}

func (e *expansion) measure(d definition) (size int) {
	ast.Inspect(d.body, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BasicLit:
			size += len(node.Value) / 8
			if node.Kind == token.STRING {
				size++
			}
		case *ast.Ident:
			size += e.sizeOf(node.Name)
		case *ast.Field:
			size += max(1, len(node.Names)) * e.measure(definition{body: node.Type, kind: d.kind})
			return false
		case *ast.StarExpr, *ast.MapType, *ast.FuncType:
			return d.kind != byValue
		case *ast.ArrayType:
			return d.kind != byValue || node.Len != nil
		}
		if node != nil && d.kind != asStrings {
			size++
		}
		return true
	})
	return min(size, maxExpansion+1)
}

func (e *expansion) sizeOf(name string) int {
	size, known := e.sizes[name]
	if !known {
		e.sizes[name] = 0 // recursion adds nothing
		for _, d := range e.definitions[name] {
			size = max(size, e.measure(d))
		}
		e.sizes[name] = size
	}
	return size
}
