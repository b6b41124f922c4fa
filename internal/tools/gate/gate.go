package gate

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/postgres/harness"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/tools/subject"
)

// Gate is a gate file whose models load and know every name that it uses.
type Gate struct {
	*File
	// loaded has an entry for each check.
	loaded []loadedCheck
}

type loadedCheck struct {
	*Check
	name string
	// target is the check as a user would type it in the working directory.
	target      target.Target
	model       *subject.Subject
	description *checker.Description
}

// Open reads a gate file and loads its models, so that a mistake in the last
// check is told before the first is searched.
func Open(path string) (*Gate, error) {
	file, err := Read(path)
	if err != nil {
		return nil, err
	}
	return file.Load()
}

// Load loads the file's models. Its error joins a *checker.Error for each problem.
func (f *File) Load() (*Gate, error) {
	g := &Gate{File: f}
	l := loader{problems: problems{path: f.Path}, models: map[string]*subject.Subject{}}
	for i := range f.Checks {
		g.loaded = append(g.loaded, l.load(&f.Checks[i]))
	}
	if l.any() {
		return nil, l.err()
	}
	g.nameChecks()
	return g, nil
}

// Name is how reports refer to the check with this index. No two are alike.
func (g *Gate) Name(index int) string { return g.loaded[index].name }

func (g *Gate) nameChecks() {
	uses := map[string]int{}
	for i := range g.loaded {
		c := &g.loaded[i]
		shown := target.Target{Ref: c.Model, Config: c.target.Config}
		if filepath.Clean(c.Model) == "." {
			shown.Ref = c.description.Name
		}
		if c.Source.Tree != "" {
			shown.Ref += " on " + c.Source.Tree
		}
		base := cmp.Or(c.Name, shown.String())
		for c.name = base; uses[c.name] > 0; {
			uses[base]++
			c.name = fmt.Sprintf("%s (%d)", base, uses[base])
		}
		uses[c.name] = 1
	}
}

type loader struct {
	problems
	// models holds nil for one that does not load, which is told once.
	models map[string]*subject.Subject
}

func (l *loader) load(check *Check) loadedCheck {
	l.path = check.Path
	c := loadedCheck{Check: check, target: target.Target{Ref: check.Model, Config: check.Config, Source: check.Source}}
	if !c.builtIn() {
		c.target.Ref = l.beside(check.Model)
	}
	if check.Source.Tree != "" {
		c.target.Source.Tree = l.beside(check.Source.Tree)
	}
	key := words.Shell(append(c.target.Source.Args(), c.target.Ref)...)
	model, tried := l.models[key]
	if !tried {
		var err error
		if model, err = c.loadModel(); err != nil {
			l.add(check.table.lineOf("model"), "%v", err)
		}
		l.models[key] = model
	}
	c.model = model
	if model == nil {
		return c
	}
	var err error
	if c.description, err = model.Describe(check.Config); err != nil {
		l.add(c.blame(err), "%v", err)
		return c
	}
	// An update writes out every parameter, and most of those say nothing.
	if len(check.Params) == len(c.description.Params) {
		c.target.Params = target.Changed(c.description.Params)
	}
	l.checkPropertyNames(c)
	return c
}

// beside turns a path relative to the gate file into one relative to the working directory.
func (l *loader) beside(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return target.PathRef(filepath.Join(filepath.Dir(l.path), path))
}

// builtIns lists the names that the check's model can have in place of a path.
func (c loadedCheck) builtIns() []string {
	if c.Source.Tree != "" {
		return harness.Protocols()
	}
	return checker.Builtins()
}

func (c loadedCheck) builtIn() bool { return slices.Contains(c.builtIns(), c.Model) }

func (c loadedCheck) loadModel() (*subject.Subject, error) {
	isName := !strings.ContainsAny(c.Model, `/\.`) && !c.builtIn()
	if _, err := os.Stat(c.target.Ref); isName && err != nil {
		return nil, fmt.Errorf("%s, or give a path relative to the gate file", words.Unknown("model", c.Model, c.builtIns()))
	}
	return subject.Load(context.Background(), c.target)
}

// blame finds the line of the setting that alone gives the same refusal.
func (c loadedCheck) blame(refusal error) int {
	refuses := func(config checker.Config) bool {
		_, err := c.model.Describe(config)
		return err != nil && err.Error() == refusal.Error()
	}
	if refuses(checker.Config{}) {
		return c.table.lineOf("model")
	}
	if refuses(checker.Config{Variant: c.Variant}) {
		return c.table.lineOf("variant")
	}
	for _, param := range c.table.entries("params") {
		if refuses(checker.Config{Variant: c.Variant, Params: map[string]string{param.key: c.Params[param.key]}}) {
			return param.line
		}
	}
	return c.table.lineOf("params")
}

func (l *loader) checkPropertyNames(c loadedCheck) {
	var declared []string
	for _, property := range c.description.Properties {
		declared = append(declared, property.Name)
	}
	for _, name := range c.table.entries("properties") {
		if !slices.Contains(declared, name.text) {
			l.add(name.line, "%s", words.Unknown("property", name.text, declared))
		}
	}
	for _, entry := range c.table.entries("expect") {
		switch {
		case !slices.Contains(declared, entry.key):
			l.add(entry.line, "%s", words.Unknown("property", entry.key, declared))
		case c.Properties != nil && !slices.Contains(c.Properties, entry.key) && entry.key != assertions:
			l.add(entry.line, "%q has an expected verdict, but properties leaves it out", entry.key)
		}
	}
}

// assertions is the property that is checked whatever a check lists.
const assertions = "assertions"
