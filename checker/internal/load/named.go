package load

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
)

// refuseNumbersForNames looks at types marked //mc:named, whose values are kinds
// and not amounts. A number other than 0 must not be taken for one of them unnoticed.
func (l *loader) refuseNumbersForNames(syntax []*ast.File, info *types.Info) error {
	for _, file := range syntax {
		for node := range ast.Preorder(file) {
			if decl, ok := node.(*ast.GenDecl); ok && decl.Tok == token.TYPE && len(directives(decl.Doc, "named")) > 0 {
				l.named[info.Defs[decl.Specs[0].(*ast.TypeSpec).Name].Type()] = true
			}
			literal, ok := node.(*ast.BasicLit)
			if !ok || !l.named[info.TypeOf(literal)] || literal.Value == "0" {
				continue
			}
			owner := info.TypeOf(literal).(*types.Named).Obj().Pkg()
			for _, name := range owner.Scope().Names() {
				c, ok := owner.Scope().Lookup(name).(*types.Const)
				if ok && c.Type() == info.TypeOf(literal) && constant.Compare(c.Val(), token.EQL, info.Types[literal].Value) {
					return l.at(literal.Pos(), "this is a kind, not a number: %s would be taken for %s.%s, so write the name that you mean", literal.Value, owner.Name(), name)
				}
			}
		}
	}
	return nil
}
