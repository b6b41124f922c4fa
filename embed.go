// Package mc carries the source that models are loaded against, so that the
// checker needs no Go toolchain. Programs use package checker.
package mc

import (
	"embed"
	"io/fs"
)

//go:embed model properties internal/runtime/intrinsic internal/runtime/std
var source embed.FS

// Source returns the packages that models may import, and the built-in models,
// under their paths in this module.
func Source() fs.FS { return source }
