// Package checker loads a model and checks it. It is what the mc command calls,
// and knows nothing of any particular model.
//
//	m, err := checker.Load("handoff.go")
//	...
//	result, err := m.Check(ctx, checker.Options{})
package checker

import (
	"bytes"
	"errors"
	"fmt"
	"go/token"
	"slices"
	"sync"
	"time"

	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/compile"
	"github.com/mc/mc/checker/internal/fault"
	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/load"
)

// Model is a model that has been read and compiled. It is safe for concurrent use.
type Model struct {
	ref    string
	source *load.Source
	build  *build
	// marked is the model compiled with a mark at each statement of its libraries too.
	marked func() (*build, error)
}

type build struct {
	loaded  *load.Program
	program *code.Program
}

// Error is a fault in a model, or in the options that it is checked with.
type Error struct {
	// Position names a file on disk by its path. It is zero if there is no place.
	Position Position
	Message  string
}

func (e *Error) Error() string {
	place := token.Position{Filename: e.Position.File, Line: e.Position.Line, Column: e.Position.Column}
	return (&fault.Error{Position: place, Message: e.Message}).Error()
}

// Builtins lists the models that are built in.
func Builtins() []string { return load.Builtins() }

// Load reads a built-in model, a .go file or a folder.
func Load(ref string) (*Model, error) {
	source, err := load.Open(ref)
	if err != nil {
		return nil, public(nil, err)
	}
	return newModel(ref, source)
}

func newModel(ref string, source *load.Source) (*Model, error) {
	b, err := compileSource(source, false)
	if err != nil {
		return nil, err
	}
	m := &Model{ref: ref, source: source.WithFiles(b.loaded.Files), build: b}
	m.marked = sync.OnceValues(func() (*build, error) { return compileSource(m.source, true) })
	return m, nil
}

// loadingTime is far more than any model within the limits needs. It is for types
// that double by inference, on which the type checker would run for ever.
const loadingTime = 20 * time.Second

func compileSource(source *load.Source, cover bool) (*build, error) {
	if source.IsTranslation() { // large but plain, and the model that it imports has been loaded within the time
		return compileNow(source, cover)
	}
	type outcome struct {
		build *build
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		b, err := compileNow(source, cover)
		done <- outcome{b, err}
	}()
	select {
	case o := <-done:
		return o.build, o.err
	case <-time.After(loadingTime):
		return nil, &Error{Message: fmt.Sprintf("the model has not compiled after %v: do nested calls of a generic function make a type double each time?", loadingTime)}
	}
}

func compileNow(source *load.Source, cover bool) (_ *build, err error) {
	b := &build{}
	defer b.finish(&err)
	if b.loaded, err = load.Load(source, cover); err == nil {
		b.program, err = compile.Compile(b.loaded)
		b.loaded.DropSSA()
	}
	return b, err
}

// finish, when deferred, gives an error its public form, and turns a bug into one.
func (b *build) finish(err *error) {
	if r := recover(); r != nil {
		*err = fault.Bug(r)
	}
	*err = public(b.loaded, *err)
}

func public(loaded *load.Program, err error) error {
	var all []error
	for _, bad := range fault.All(err) {
		place := bad.Position
		if loaded != nil {
			place = loaded.OnDisk(place)
		}
		all = append(all, &Error{Position: position(place), Message: bad.Message})
	}
	switch len(all) {
	case 0:
		return err
	case 1:
		return all[0]
	}
	return errors.Join(all...)
}

func position(p token.Position) Position {
	return Position{File: p.Filename, Line: p.Line, Column: p.Column}
}

// Files returns the model's own files, and then those of the packages that it
// imports, other than model, properties and the standard ones.
func (m *Model) Files() []File {
	var files []File
	for _, f := range m.build.loaded.Files {
		if !f.Runtime {
			files = append(files, File{Name: f.Name, Path: f.Path, Package: f.Package, Library: f.Library, Text: bytes.Clone(f.Text)})
		}
	}
	return files
}

// Edit returns a copy of the model in which one of its Files has other text.
func (m *Model) Edit(name string, text []byte) (*Model, error) {
	files := slices.Clone(m.build.loaded.Files)
	i := slices.IndexFunc(files, func(f load.File) bool { return f.Name == name && !f.Runtime })
	if i < 0 {
		return nil, &Error{Message: fmt.Sprintf("the model has no file %q", name)}
	}
	files[i].Text = bytes.Clone(text)
	return newModel(m.ref, m.source.WithFiles(files))
}

// Describe runs the model's set-up, and returns what it declares.
func (m *Model) Describe(config Config) (_ *Description, err error) {
	defer m.build.finish(&err)
	sys, err := m.build.setUp(config)
	if err != nil {
		return nil, err
	}
	return new(m.build.describe(sys)), nil
}

func (b *build) setUp(config Config) (*interp.System, error) {
	return interp.SetUp(b.program, config.Variant, config.Params)
}

func (b *build) describe(sys *interp.System) Description {
	d := Description{Name: b.loaded.Name, Doc: b.loaded.Doc, Variant: sys.Variant}
	for _, name := range sys.Variants {
		d.Variants = append(d.Variants, Variant{Name: name, Doc: sys.Docs[name]})
	}
	for _, p := range sys.Params {
		d.Params = append(d.Params, Param(p))
	}
	for _, p := range sys.Processes {
		d.Processes = append(d.Processes, p.Name)
	}
	for _, p := range sys.Properties {
		d.Properties = append(d.Properties, Property{
			Name: p.Name, Kind: string(p.Kind), Doc: sys.Docs[p.Name], Position: position(p.Position), Role: Role(p.Role),
		})
	}
	return d
}
