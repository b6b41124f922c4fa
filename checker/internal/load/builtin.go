package load

import "path"

// IsBuiltinModel reports whether a package is one of the models that mc carries, which
// a user's design may import.
func IsBuiltinModel(importPath string) bool {
	return path.Dir(importPath) == path.Join(Module, builtinFolder)
}
