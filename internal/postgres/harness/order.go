package harness

import (
	"go/parser"
	"go/token"
	"slices"
	"strconv"

	"github.com/mc/mc/checker"
)

// importersFirst returns one file of each package, with each package before those that it imports.
func importersFirst(files []checker.File) (order []checker.File) {
	seen := map[string]bool{}
	var visit func(pkg string)
	visit = func(pkg string) {
		first := slices.IndexFunc(files, func(file checker.File) bool { return file.Package == pkg })
		if first < 0 || seen[pkg] {
			return
		}
		seen[pkg] = true
		for _, file := range files {
			if file.Package != pkg {
				continue
			}
			syntax, _ := parser.ParseFile(token.NewFileSet(), file.Name, file.Text, parser.ImportsOnly) // it has been compiled
			for _, spec := range syntax.Imports {
				imported, _ := strconv.Unquote(spec.Path.Value) // as above
				visit(imported)
			}
		}
		order = append(order, files[first])
	}
	visit(files[0].Package)
	slices.Reverse(order)
	return order
}
