package load

import (
	"go/ast"
	"maps"
	"slices"
	"strconv"

	"github.com/mc/mc/checker/internal/fault"
)

// maxTranslationBytes allows for written Go, which is several times as long as its originals.
const maxTranslationBytes = 16 << 20

// WithTranslation returns a source whose model is the package of the first of
// files, which a tool has written from originals. It may import the packages of s.
func (s *Source) WithTranslation(name, doc string, files, originals []File) *Source {
	c := *s
	c.Builtin, c.doc, c.main, c.originals, c.packages = name, doc, files[0].Package, originals, maps.Clone(s.packages)
	files = slices.Clone(files)
	files[0].Name = fault.TranslationFile
	for _, file := range files {
		file.Translated = true
		c.packages[file.Package] = append(c.packages[file.Package], file)
	}
	return &c
}

// IsTranslation reports whether s came from WithTranslation.
func (s *Source) IsTranslation() bool { return len(s.originals) > 0 }

func (s *Source) sizeLimit() int {
	if s.IsTranslation() {
		return maxTranslationBytes
	}
	return 2 * maxSourceBytes
}

// markOriginals turns each "_ = N" of a translation into a call of CoverFunc.
func (l *loader) markOriginals(syntax []*ast.File) []*ast.File {
	library := map[string]bool{}
	for _, file := range l.source.originals {
		library[file.Name] = file.Library
	}
	for _, decl := range syntax[0].Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || !l.cover && library[l.program.Position(fn.Pos()).Filename] {
			continue
		}
		for node := range ast.Preorder(fn) {
			if block, ok := node.(*ast.BlockStmt); ok {
				for i, stmt := range block.List {
					if line := markedLine(stmt); line > 0 {
						block.List[i] = l.markOf(Statement{Start: stmt.Pos(), End: stmt.Pos(), EndLine: line, Function: fn.Name.Name})
					}
				}
			}
		}
	}
	return l.withCoverFunc(syntax)
}

func markedLine(stmt ast.Stmt) (line int) {
	if assignment, ok := stmt.(*ast.AssignStmt); ok {
		blank, isName := assignment.Lhs[0].(*ast.Ident)
		if number, ok := assignment.Rhs[0].(*ast.BasicLit); ok && isName && blank.Name == "_" {
			line, _ = strconv.Atoi(number.Value) // 0 for another kind of literal
		}
	}
	return line
}
