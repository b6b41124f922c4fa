// Package harness links a harness with a PostgreSQL tree, and so makes a model of the tree's own C.
//
// A harness is a model in Go, with some C of its own in a folder named c beside
// each of its packages. Its directives name the files of the tree that are read.
// The C is translated by package c, and the checker sees only the Go that results.
package harness

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/mc/mc"
	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/c"
	"github.com/mc/mc/internal/postgres/headers"
)

const (
	module        = "github.com/mc/mc"
	builtinFolder = "model/source"
)

// Options holds what the user adds to a harness.
type Options struct {
	// Ignore names functions whose calls do nothing, and Also more files of the tree to read.
	Ignore, Also []string
	// Edits replaces the text of files that //mc:file names, which are not in the tree.
	Edits map[string][]byte
	// Kept, if set, lets one Load after another parse only the C that differs.
	Kept *Kept
}

// Kept holds parsed C. The zero value is ready.
type Kept = c.Kept

// Function is a function that the C defines.
type Function = c.Function

// Argument is a place, from 0, in the calls of a function.
type Argument = c.Argument

// Use says what became of a function.
type Use = c.Use

// The uses.
const (
	Unreached  = c.Unreached
	Translated = c.Translated
	Replaced   = c.Replaced
	Ignored    = c.Ignored
)

// Linked is a harness with the C that it runs.
type Linked struct {
	Model   *checker.Model
	Version string
	// Inputs lists the files of the tree that were read.
	Inputs []string
	// Digest identifies the program without its positions: equal digests, equal verdicts.
	Digest []byte
	// Functions lists those of the C under check, and none of the harness's.
	Functions []Function
	// Assumed names the functions that it calls, and that are replaced or ignored.
	// Missing names those that nothing defines, so that reaching a call of one is a trap.
	Assumed, Missing []string
	// Overridden names the tree's macros that the harness replaces.
	Overridden []string
}

// Protocols lists the harnesses that are built in.
func Protocols() []string {
	files, _ := fs.Glob(mc.Source(), path.Join(builtinFolder, "*", scenarioFile)) // the pattern is valid
	var names []string
	for _, file := range files {
		names = append(names, path.Base(path.Dir(file)))
	}
	return names
}

// Load reads a built-in harness or a user's folder, and links it with a tree.
func Load(ctx context.Context, ref string, tree fs.FS, o Options) (*Linked, error) {
	model, name, err := open(ref)
	if err != nil {
		return nil, err
	}
	files := newFiles(tree)
	files.edits = o.Edits
	if files.headers, err = headers.Open(files.tree); err != nil {
		return nil, err
	}
	var goFiles []c.GoFile
	for _, file := range model.Files() {
		goFiles = append(goFiles, c.GoFile{Name: cmp.Or(file.Path, file.Name), Package: file.Package, Text: file.Text})
	}
	h, err := c.ReadHarness(goFiles)
	if err != nil {
		return nil, err
	}
	h.Ignore(o.Ignore...)
	defer files.close()
	sources, err := files.arrange(model.Files(), h, o.Also)
	if err != nil {
		return nil, err
	}
	sources.Kept = o.Kept
	translation, err := c.Translate(ctx, sources, h)
	if err != nil {
		return nil, err
	}
	return link(model, name, files, translation)
}

func open(ref string) (model *checker.Model, name string, err error) {
	if slices.Contains(Protocols(), ref) {
		model, err = checker.Load(path.Join(module, builtinFolder, ref))
		return model, ref, err
	}
	if _, err := os.Stat(ref); err != nil && !strings.ContainsAny(ref, `/\.`) {
		return nil, "", fmt.Errorf("%s, or name the folder of a harness", words.Unknown("protocol", ref, Protocols()))
	}
	if slices.Contains(checker.Builtins(), ref) {
		ref = "./" + ref
	}
	model, err = checker.Load(ref)
	return model, "", err
}

func link(harness *checker.Model, name string, files *files, t *c.Translation) (_ *Linked, err error) {
	linked := &Linked{Version: files.headers.Version, Inputs: files.tree.read(), Overridden: files.macros.overridden()}
	generated := checker.Translation{Name: name}
	var named []string
	for _, f := range t.Functions {
		if f.Use == Translated {
			named = append(named, f.File)
		}
		if files.isUnderCheck(f.File) {
			linked.Functions = append(linked.Functions, f)
		}
	}
	linked.Assumed, linked.Missing = files.calledUnderCheck(t.Assumed), files.calledUnderCheck(t.Missing)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(named))) {
		generated.Originals = append(generated.Originals, files.original(name))
	}
	digest := sha256.New()
	for _, file := range t.Files {
		generated.Files = append(generated.Files, checker.File{Name: file.Name, Package: file.Package, Text: file.Text})
		digest.Write(positions.ReplaceAll(file.Text, nil))
	}
	for _, file := range harness.Files() {
		digest.Write(file.Text)
	}
	linked.Digest = digest.Sum(nil)
	linked.Model, err = harness.Link(generated)
	return linked, err
}

// positions matches the line directives and statement marks of a translation.
var positions = regexp.MustCompile(`(?m)^(//line .*|_ = \d+)\n`)
