package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"strings"

	"github.com/mc/mc"
)

const (
	maxNesting = 1000

	noChannels = "channels are not supported: share a slice or a variable, and wait for it with model.Await"
	noPrinting = "a model cannot print: use model.Note, which shows in the trace"
)

// refuseSyntax rejects the constructs that can be told without types.
func (l *loader) refuseSyntax(file *ast.File) (err error) {
	depth := 0
	ast.Inspect(file, func(node ast.Node) bool {
		if node == nil {
			depth--
			return false
		}
		if err != nil {
			return false
		}
		if reason := unsupported(node); reason != "" {
			err = l.at(node.Pos(), "%s", reason)
		} else if depth++; depth > maxNesting {
			err = l.at(node.Pos(), "nested too deeply: the limit is %d levels", maxNesting)
		}
		return err == nil
	})
	return err
}

func unsupported(node ast.Node) string {
	switch node := node.(type) {
	case *ast.GoStmt:
		return "go statements are not supported: declare each process in Model with model.Process"
	case *ast.SelectStmt:
		return "select is not supported: wait for either condition with model.Await, then pick with model.Choose"
	case *ast.ChanType, *ast.SendStmt:
		return noChannels
	case *ast.UnaryExpr:
		if node.Op == token.ARROW {
			return noChannels
		}
	case *ast.FuncDecl:
		if node.Body == nil {
			return "func " + node.Name.Name + " has no body: a model is Go source only"
		}
	}
	return ""
}

// refuseFloats rejects floating-point values, and the printing built-ins.
func (l *loader) refuseFloats(syntax []*ast.File, info *types.Info) (err error) {
	for _, file := range syntax {
		ast.Inspect(file, func(node ast.Node) bool {
			expr, ok := node.(ast.Expr)
			if !ok || err != nil {
				return err == nil
			}
			if name, ok := expr.(*ast.Ident); ok {
				if builtin, ok := info.Uses[name].(*types.Builtin); ok && strings.HasPrefix(builtin.Name(), "print") {
					err = l.at(expr.Pos(), noPrinting)
				}
			}
			if t := info.TypeOf(expr); t != nil && isFloat(t) {
				err = l.at(expr.Pos(), "floats and complex numbers are not supported: use an integer, such as milliseconds")
			}
			return err == nil
		})
	}
	return err
}

func isFloat(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&(types.IsFloat|types.IsComplex) != 0 && basic.Info()&types.IsUntyped == 0
}

func insteadOfImport(importPath string) string {
	switch importPath {
	case "sync", "sync/atomic":
		return "use model.Atomic and model.Await, or the locks of model/pg"
	case "time":
		return "time is abstract; use model.Nap for a fallback timer, and an ordinary step for a timeout"
	case "math/rand", "math/rand/v2", "crypto/rand":
		return "use model.Choose, which tries every value"
	case "log", "log/slog":
		return "use model.Note, which shows in the trace"
	case "unsafe", "reflect", "C":
		return "use ordinary typed values and pointers"
	}
	return "it may import model, properties, model/pg, packages of its own module (found through its go.mod) and " +
		strings.Join(standardPackages(), ", ") + "; take input through model.Int and its kin"
}

func standardPackages() []string {
	files, _ := fs.Glob(mc.Source(), stdFolder+"/*/*.go") // the pattern is valid
	nested, _ := fs.Glob(mc.Source(), stdFolder+"/*/*/*.go")
	var names []string
	for _, file := range append(files, nested...) {
		if name := path.Dir(file[len(stdFolder)+1:]); len(names) == 0 || names[len(names)-1] != name {
			names = append(names, name)
		}
	}
	return names
}

// explainTypeError says why a function that Go has is missing.
func explainTypeError(message string) string {
	name, ok := strings.CutPrefix(message, "undefined: ")
	if !ok {
		return message
	}
	if strings.HasPrefix(name, "fmt.Print") {
		return name + ": " + noPrinting
	}
	for _, pkg := range standardPackages() {
		if strings.HasPrefix(name, path.Base(pkg)+".") {
			return message + " (models have only the common functions of package " + pkg + "; write this one in the model)"
		}
	}
	return message
}
