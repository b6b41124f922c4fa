// Package load finds a model's source, type-checks it against the packages that
// mc carries, refuses what the interpreter does not run, and builds SSA form.
package load

import (
	"bytes"
	"errors"
	"go/build"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/mc/mc"
	"github.com/mc/mc/checker/internal/fault"
)

// Import paths of the packages that the interpreter knows.
const (
	Module        = "github.com/mc/mc"
	ModelPath     = Module + "/model"
	IntrinsicPath = Module + "/internal/runtime/intrinsic"

	PropertiesPath = Module + "/properties"
	stdFolder      = "internal/runtime/std"
	builtinFolder  = "model/protocols"
)

const maxSourceBytes = 2 << 20

var byteOrderMark = []byte("\ufeff")

// File is one source file.
type File struct {
	// Name is short and unique within a model. Path is empty for an embedded file.
	Name, Path string
	Package    string
	// Library is true in a package marked //mc:library, and Runtime in the
	// packages that define the language: model, properties and the standard ones.
	Library, Runtime bool
	// Translated is true of Go that a tool has written, which counts as Runtime.
	// The files that it was written from have no Package.
	Translated bool
	Text       []byte
}

// Source is where a model's packages come from. It remembers every file it has
// read, so that a model means the same for as long as it is loaded.
type Source struct {
	// Builtin is the model's name if it is one of mc's own.
	Builtin string

	main string
	// module is nil if no go.mod stands above the model.
	module   *module
	packages map[string][]File
	// originals and doc belong to a translation.
	originals []File
	doc       string
}

// Builtins lists the models that mc carries.
func Builtins() []string {
	entries, _ := fs.ReadDir(mc.Source(), builtinFolder) // a missing folder lists nothing
	var names []string
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Open finds a built-in model, a .go file, a folder, or a package that mc carries. A
// built-in name wins over a folder of the same name, which ./name reaches.
func Open(ref string) (*Source, error) {
	s := &Source{packages: map[string][]File{}}
	for _, name := range Builtins() {
		if ref == name {
			s.Builtin, s.main = name, path.Join(Module, builtinFolder, name)
			return s, nil
		}
	}
	if _, carried := within(ref, ModelPath); carried {
		s.main = ref
		return s, nil
	}
	info, err := os.Stat(ref)
	if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(ref, `/\`) && !strings.HasSuffix(ref, ".go") {
		unknown := fault.Unknown("model", ref, Builtins())
		unknown.Message += ", or name a .go file or a folder"
		return nil, unknown
	}
	if err != nil {
		return nil, unreadable(ref, err)
	}
	dir := ref
	if !info.IsDir() {
		dir = filepath.Dir(ref)
	}
	if err := s.findModule(dir); err != nil {
		return nil, err
	}
	if info.IsDir() {
		s.packages[s.main], err = readFolder(ref)
		return s, err
	}
	if !strings.HasSuffix(ref, ".go") {
		return nil, fault.New("%s is not a model: a model is a .go file, a folder or a built-in name", ref)
	}
	file, err := readFile(ref)
	s.packages[s.main] = []File{file}
	return s, err
}

// WithFiles returns a source that holds exactly these files, as a Program lists them.
func (s *Source) WithFiles(files []File) *Source {
	c := *s
	c.packages, c.originals = map[string][]File{}, nil
	for _, file := range files {
		if file.Package == "" {
			c.originals = append(c.originals, file)
		} else {
			c.packages[file.Package] = append(c.packages[file.Package], file)
		}
	}
	return &c
}

// findModule looks for the go.mod above dir, which names the model's own package
// and lets it import its neighbours.
func (s *Source) findModule(dir string) error {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return unreadable(dir, err)
	}
	s.main = "command-line-arguments"
	for root := abs; ; root = filepath.Dir(root) {
		up, _ := filepath.Rel(abs, root) // root is an ancestor of abs
		s.module, err = readModule(filepath.Join(dir, up))
		if s.module != nil && s.module.path != "" {
			inside, _ := filepath.Rel(root, abs)
			s.main = path.Join(s.module.path, filepath.ToSlash(inside))
		}
		if s.module != nil || err != nil {
			return err
		}
		if root == filepath.Dir(root) {
			return nil
		}
	}
}

var errNoSuchPackage = errors.New("no such package")

// files returns a package's files.
func (s *Source) files(importPath string) ([]File, error) {
	if files, ok := s.packages[importPath]; ok {
		return files, nil
	}
	if !fs.ValidPath(importPath) || importPath == "." {
		return nil, errNoSuchPackage
	}
	if folder, ok := runtimeFolder(importPath); ok {
		return readEmbedded(folder)
	}
	provider, err := s.module.provider(importPath)
	if err != nil {
		return nil, err
	}
	if provider != nil {
		return provider.readPackage(importPath)
	}
	if _, ok := within(importPath, ModelPath); ok {
		return readEmbedded(strings.TrimPrefix(importPath, Module+"/"))
	}
	return nil, errNoSuchPackage
}

// language returns the version of Go that a package is written in, or "" for mc's own.
func (s *Source) language(importPath string) string {
	if importPath == s.main {
		return s.module.language()
	}
	if _, runtime := runtimeFolder(importPath); runtime {
		return ""
	}
	provider, _ := s.module.provider(importPath) // files has reported any fault
	return provider.language()
}

// runtimeFolder returns where mc keeps a package that no module may replace.
func runtimeFolder(importPath string) (string, bool) {
	switch importPath {
	case ModelPath, PropertiesPath, IntrinsicPath:
		return strings.TrimPrefix(importPath, Module+"/"), true
	}
	folder := path.Join(stdFolder, importPath)
	info, err := fs.Stat(mc.Source(), folder)
	return folder, err == nil && info.IsDir()
}

func within(importPath, root string) (string, bool) {
	if importPath == root {
		return "", root != ""
	}
	rest, ok := strings.CutPrefix(importPath, root+"/")
	return rest, ok && root != ""
}

func readEmbedded(folder string) ([]File, error) {
	names, _ := fs.Glob(mc.Source(), folder+"/*.go") // a bad pattern matches nothing
	var files []File
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		text, err := fs.ReadFile(mc.Source(), name)
		if err != nil {
			return nil, err
		}
		files = append(files, File{Name: path.Base(name), Text: text})
	}
	if len(files) == 0 {
		return nil, errNoSuchPackage
	}
	return files, nil
}

func readFolder(dir string) ([]File, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, unreadable(dir, err)
	}
	var files []File
	total := 0
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || name[0] == '.' || name[0] == '_' {
			continue
		}
		file, err := readFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		if total += len(file.Text); total > maxSourceBytes {
			return nil, tooLarge(dir)
		}
		if !excluded(file) {
			files = append(files, file)
		}
	}
	if len(files) == 0 {
		return nil, fault.New("%s has no .go files", dir)
	}
	return files, nil
}

// excluded reports whether a build constraint, such as "ignore", or a suffix such as
// _windows leaves the file out. The platform is fixed so that a model means the same everywhere.
func excluded(file File) bool {
	context := build.Context{GOOS: "linux", GOARCH: "amd64", Compiler: "gc", ReleaseTags: build.Default.ReleaseTags}
	context.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(file.Text)), nil }
	match, err := context.MatchFile("", file.Name)
	return err == nil && !match
}

func readFile(name string) (File, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return File{}, unreadable(name, err)
	case !info.Mode().IsRegular():
		return File{}, fault.New("%s is not a regular file", name)
	case info.Size() > maxSourceBytes:
		return File{}, tooLarge(name)
	}
	text, err := os.ReadFile(name)
	if err != nil {
		return File{}, unreadable(name, err)
	}
	return File{Name: filepath.Base(name), Path: filepath.Clean(name), Text: bytes.TrimPrefix(text, byteOrderMark)}, nil
}

func tooLarge(name string) error {
	return fault.New("%s is too large: a model's source is limited to %d MiB", name, maxSourceBytes>>20)
}

func unreadable(name string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fault.New("cannot read %s: %v", name, err)
}
