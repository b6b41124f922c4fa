package fault

import "go/token"

// TranslationFile is the name of the one file whose line directives count: the Go
// that a tool has written from another language. No file on disk can have it.
const TranslationFile = "<translation>"

// Locate resolves a position.
func Locate(fset *token.FileSet, pos token.Pos) token.Position {
	file := fset.File(pos)
	return fset.PositionFor(pos, file != nil && file.Name() == TranslationFile)
}
