// Package scaffold writes the folder that mc new makes.
package scaffold

import (
	"bytes"
	"cmp"
	_ "embed" // for the starter model
	"errors"
	"fmt"
	"go/format"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mc/mc"
	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
)

// Options says what to start from.
type Options struct {
	// From is a built-in model, or empty for a small commented one.
	From string
	// WithPG copies model/pg, with all of a built-in model, and has the model import the copy.
	WithPG bool
}

const (
	mcModule = "github.com/mc/mc"
	// apiDir holds mc's packages for Go's tools, which skip such names in ./...
	apiDir    = ".mc"
	goVersion = "1.26"
)

//go:embed starter/model.go
var starter []byte

// Create writes a model into dir, and returns the names that it made there. If one
// exists already, or a write fails, it leaves dir as it was.
func Create(dir string, options Options) ([]string, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	files, err := plan("models/"+cmp.Or(words.FileName(filepath.Base(absolute)), "model"), options)
	if err != nil {
		return nil, err
	}
	return files.write(dir)
}

func plan(module string, options Options) (tree, error) {
	files := tree{
		"go.mod":           fmt.Appendf(nil, goMod, module, goVersion, mcModule, apiDir),
		apiDir + "/go.mod": fmt.Appendf(nil, apiGoMod, mcModule, goVersion),
	}
	// moved maps the folder of each package that the user may edit to its new one.
	moved := map[string]string{}
	switch {
	case options.From == "":
		files["model.go"], files["mc.toml"] = starter, []byte(gateHead+starterChecks)
	case slices.Contains(checker.Builtins(), options.From):
		if err := files.addBuiltIn(options, moved); err != nil {
			return nil, err
		}
	default:
		return nil, errors.New("--from: " + words.Unknown("built-in model", options.From, checker.Builtins()))
	}
	if options.WithPG {
		moved["model/pg"] = "pg"
	}
	if err := files.addSource(options.From, moved); err != nil {
		return nil, err
	}
	for from, to := range moved {
		if err := files.redirectImports(path.Join(mcModule, from), path.Join(module, to)); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// addSource copies the moved packages, and puts the others that a model may import in
// apiDir. Of the built-in models that is only the one that it starts from.
func (t tree) addSource(from string, moved map[string]string) error {
	return fs.WalkDir(mc.Source(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Name() == "testdata" {
			return fs.SkipDir
		}
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || isReleasedNames(name) {
			return nil
		}
		if to := destination(name, from, moved); to != "" {
			t[to], err = fs.ReadFile(mc.Source(), name)
		}
		return err
	})
}

func destination(name, from string, moved map[string]string) string {
	for folder, to := range moved {
		if rest, ok := strings.CutPrefix(name, folder+"/"); ok {
			return path.Join(to, rest)
		}
	}
	if strings.HasPrefix(name, protocolsDir) && path.Dir(name) != protocolsDir+from {
		return ""
	}
	if strings.HasPrefix(name, "internal/runtime/std/") {
		return ""
	}
	return path.Join(apiDir, name)
}

func (t tree) redirectImports(from, to string) error {
	for name, text := range t {
		if path.Ext(name) != ".go" {
			continue
		}
		for _, end := range []string{`"`, `/`} {
			text = bytes.ReplaceAll(text, []byte(`"`+from+end), []byte(`"`+to+end))
		}
		// Formatting sorts the imports again.
		formatted, err := format.Source(text)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		t[name] = formatted
	}
	return nil
}

const goMod = `module %[1]s

go %[2]s

// The rest is for gopls and go vet. mc has these packages built in.
require %[3]s v0.0.0

replace %[3]s => ./%[4]s
`

const apiGoMod = `// A copy of mc's packages, for gopls and go vet. mc does not read it, so edits
// here have no effect; mc new --with-pg gives primitives that can be edited.
module %s

go %s
`

const gateHead = `# "mc gate" fails if a verdict differs from this file; "mc gate --update" accepts it.
version = 1
`

const starterChecks = `
[[check]]
model = "."
variant = "reset-first"

# A known fault stays in the gate, to show that the property can see it.
[[check]]
model = "."
variant = "reset-late"
`
