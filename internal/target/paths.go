package target

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/mc/mc/checker"
)

// PathOf returns where a model's file is on disk, or for a built-in one where it is in
// mc's repository. Its Name does not say which model it is of.
func PathOf(f checker.File) string {
	if folder, ours := strings.CutPrefix(f.Package, "github.com/mc/mc/"); ours && f.Path == "" {
		return folder + "/" + filepath.Base(f.Name)
	}
	return Nearby(cmp.Or(f.Path, f.Name))
}

// Nearby makes a path relative if it is under the working directory.
func Nearby(path string) string {
	if dir, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}
