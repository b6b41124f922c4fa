package target

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
)

// Load is checker.Load. If ref looks like a slip for a neighbouring file or
// folder, its error says so.
func Load(ref string) (*checker.Model, error) {
	model, err := checker.Load(ref)
	if refusal, ok := errors.AsType[*checker.Error](err); ok {
		if meant := likelyMeant(ref, refusal.Message); meant != "" {
			err = &checker.Error{Position: refusal.Position, Message: refusal.Message + " (" + meant + ")"}
		}
	}
	return model, err
}

func likelyMeant(ref, refusal string) string {
	info, err := os.Stat(ref)
	switch {
	case err != nil:
		if _, err := os.Stat(ref + ".go"); err == nil {
			return fmt.Sprintf("did you mean %s.go?", ref)
		}
	case info.IsDir():
		if models := filesWithModel(ref); len(models) > 1 {
			return "the folder has several models, so name one: " + words.Shell(models...)
		}
	case strings.HasPrefix(refusal, "undefined: ") || strings.Contains(refusal, "has no func Model"):
		if dir := filepath.Dir(ref); len(goFiles(dir)) > 1 && len(filesWithModel(dir)) == 1 {
			return "only this file is read; for a model of several files, name the folder " + words.Shell(PathRef(dir))
		}
	}
	return ""
}

// Shadowed reports whether name is that of a built-in model and also of a model in
// the folder dir, as it is after mc new launcher --from launcher.
func Shadowed(dir, name string) bool {
	return slices.Contains(checker.Builtins(), name) && len(filesWithModel(filepath.Join(dir, name))) > 0
}

var modelDeclaration = regexp.MustCompile(`(?m)^func Model\(`)

func filesWithModel(dir string) []string {
	return slices.DeleteFunc(goFiles(dir), func(path string) bool {
		text, _ := os.ReadFile(path) // an unreadable file only costs a hint
		return !modelDeclaration.Match(text)
	})
}

// goFiles lists the files in dir that could be part of a model.
func goFiles(dir string) []string {
	const largestSource = 2 << 20
	entries, _ := os.ReadDir(dir) // as above
	var paths []string
	for _, entry := range entries {
		name := entry.Name()
		if filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || name[0] == '.' || name[0] == '_' {
			continue
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && info.Size() <= largestSource {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}
