// Package gate checks the verdicts that a gate file expects. docs/gate.md gives
// the file's format.
package gate

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/target"
)

const (
	// DefaultFile is the gate file that is read if none is named.
	DefaultFile = "mc.toml"

	fileVersion  = 1
	largestFile  = 1 << 20
	mostProblems = 20

	byteOrderMark = "\uFEFF"
)

// File is a gate file as it is written.
type File struct {
	Path   string
	Checks []Check

	// text is the file's bytes, byte order mark and all.
	text []byte
	// includes holds the patterns of the files whose checks Read adds.
	includes []*node
}

// Check is one [[check]] table.
type Check struct {
	// Path is the gate file that has it.
	Path string
	// Name is empty unless the file gives one.
	Name string
	// Model is a built-in name, or a path relative to the gate file.
	Model string
	checker.Config
	// Source names its tree by a path relative to the gate file.
	Source target.Source
	// Properties is nil if all are checked.
	Properties []string
	// Expect holds the verdicts that the file gives; the other properties must hold.
	Expect map[string]checker.Verdict
	Strict bool

	table *node
}

// Expected is the verdict that a property must have.
func (c *Check) Expected(property string) checker.Verdict {
	if verdict, ok := c.Expect[property]; ok {
		return verdict
	}
	return checker.Holds
}

// Models lists the models that the checks name, each once.
func (f *File) Models() []string {
	var models []string
	for _, check := range f.Checks {
		models = append(models, check.Model)
	}
	slices.Sort(models)
	return slices.Compact(models)
}

// Locate returns the gate file that path stands for: a folder stands for its mc.toml.
func Locate(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, DefaultFile)
	}
	return path
}

// Read reads a gate file and those that it includes, without loading their models.
func Read(path string) (*File, error) {
	file, err := readAlone(path)
	if err != nil {
		return nil, err
	}
	if err := file.readIncluded(); err != nil {
		return nil, err
	}
	return file, nil
}

func readAlone(path string) (*File, error) {
	text, err := readBounded(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

func readBounded(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the gate file: %w", err)
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, largestFile+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read the gate file: %w", err)
	}
	return text, nil
}

// Parse reads the text of the gate file at path. Its error joins a
// *checker.Error for each problem.
func Parse(path string, text []byte) (*File, error) {
	p := parser{problems{path: path}}
	switch {
	case len(text) > largestFile:
		p.add(1, "a gate file may be at most 1 MiB; split it")
	case bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")):
		p.add(1, "the file is in UTF-16; save it as UTF-8")
	case filepath.Ext(path) == ".go":
		p.add(1, "this is a model, not a gate file; mc check takes a model")
	case bytes.HasPrefix(text, []byte("{")):
		p.add(1, "this is JSON, not a gate file; --merge joins the shards' JSON")
	}
	if p.any() {
		return nil, p.err()
	}
	d, fault := parseDocument(bytes.TrimPrefix(text, []byte(byteOrderMark)))
	if fault != nil {
		p.add(fault.line, "%s", fault.message)
		return nil, p.err()
	}
	checks, includes := p.file(d.root)
	if p.any() {
		return nil, p.err()
	}
	return &File{Path: path, Checks: checks, text: text, includes: includes}, nil
}

// problems gathers what is wrong with a file, so that one run tells it all.
type problems struct {
	path string
	list []error
}

func (p *problems) add(line int, format string, args ...any) {
	if len(p.list) < mostProblems {
		p.list = append(p.list, &checker.Error{
			Position: checker.Position{File: p.path, Line: line},
			Message:  fmt.Sprintf(format, args...),
		})
	}
}

func (p *problems) any() bool  { return len(p.list) > 0 }
func (p *problems) err() error { return errors.Join(p.list...) }

type parser struct{ problems }

func (p *parser) file(root *node) (checks []Check, includes []*node) {
	// A later version may have other keys, so it is the only complaint.
	if !p.version(root.byKey["version"]) {
		return nil, nil
	}
	p.onlyKeys(root, "version", "strict", "include", "check")
	strict := p.flag(root.byKey["strict"], false)
	includes = p.includes(root.byKey["include"])
	tables := root.byKey["check"]
	switch {
	case tables != nil && tables.kind != unstable.Array:
		p.add(tables.line, "each check starts with [[check]], in double brackets")
	case tables == nil && root.byKey["include"] != nil:
	case tables == nil || len(tables.items) == 0:
		p.add(root.lineOf("version"), "the file has no checks; add a [[check]] with a model")
	default:
		for _, table := range tables.items {
			if p.is(table, unstable.Table, "a table") {
				checks = append(checks, p.check(table, strict))
			}
		}
	}
	return checks, includes
}

func (p *parser) version(version *node) bool {
	if version == nil {
		p.add(1, "the file must start with version = %d", fileVersion)
		return false
	}
	if !p.is(version, unstable.Integer, "a whole number") {
		return false
	}
	n, _ := strconv.ParseInt(version.text, 0, 64)
	switch {
	case n > fileVersion:
		p.add(version.line, "version %d is later than this mc reads (%d); install a newer mc", n, fileVersion)
	case n < fileVersion:
		p.add(version.line, "there is no version %d; write version = %d", n, fileVersion)
	}
	return n == fileVersion
}

func (p *parser) check(table *node, strict bool) Check {
	p.onlyKeys(table, "name", "model", "source", "ignore", "also", "variant", "params", "properties", "expect", "strict")
	if table.byKey["model"] == nil {
		p.add(table.line, "this check has no model")
	}
	return Check{
		Path:       p.path,
		Name:       p.word(table.byKey["name"]),
		Model:      p.word(table.byKey["model"]),
		Config:     checker.Config{Variant: p.word(table.byKey["variant"]), Params: p.params(table.byKey["params"])},
		Source:     p.source(table),
		Properties: p.properties(table.byKey["properties"]),
		Expect:     p.expect(table.byKey["expect"]),
		Strict:     p.flag(table.byKey["strict"], strict),
		table:      table,
	}
}

func (p *parser) source(table *node) target.Source {
	source := target.Source{Tree: p.word(table.byKey["source"]), Ignore: p.words(table.byKey["ignore"]), Also: p.words(table.byKey["also"])}
	for _, key := range []string{"ignore", "also"} {
		if entry := table.byKey[key]; entry != nil && table.byKey["source"] == nil {
			p.add(entry.line, "%s needs a source", key)
		}
	}
	if variant := table.byKey["variant"]; variant != nil && source.Tree != "" {
		p.add(variant.line, "variant does not go with source, since the tree is the variant")
	}
	return source
}

func (p *parser) words(array *node) (list []string) {
	if p.is(array, unstable.Array, "a list of strings") {
		for _, item := range array.items {
			list = append(list, p.word(item))
		}
	}
	return list
}

func (p *parser) params(table *node) map[string]string {
	if !p.is(table, unstable.Table, "a table, such as { subs = 2 }") {
		return nil
	}
	params := map[string]string{}
	for _, param := range table.items {
		switch param.kind {
		case unstable.Integer:
			n, _ := strconv.ParseInt(param.text, 0, 64) // the decoder has checked it
			params[param.key] = strconv.FormatInt(n, 10)
		case unstable.Bool, unstable.String:
			params[param.key] = param.text
		default:
			p.add(param.line, "parameter %q must be a whole number, true, false or a string", param.key)
		}
	}
	return params
}

func (p *parser) properties(array *node) []string {
	if !p.is(array, unstable.Array, `a list, such as ["deadlock"]`) {
		return nil
	}
	if len(array.items) == 0 {
		p.add(array.line, "properties is empty; leave it out to check them all")
	}
	var names []string
	for _, name := range array.items {
		names = append(names, p.word(name))
	}
	return names
}

func (p *parser) expect(table *node) map[string]checker.Verdict {
	if !p.is(table, unstable.Table, `a table, such as { deadlock = "violated" }`) {
		return nil
	}
	expect := map[string]checker.Verdict{}
	for _, entry := range table.items {
		verdict := checker.Verdict(entry.text)
		if entry.kind != unstable.String || verdict != checker.Holds && verdict != checker.Violated {
			p.add(entry.line, `the verdict on %q must be "holds" or "violated"`, entry.key)
		}
		expect[entry.key] = verdict
	}
	return expect
}

func (p *parser) word(n *node) string {
	if !p.is(n, unstable.String, "a string") {
		return ""
	}
	if n.text == "" {
		p.add(n.line, "%s must not be empty", n.key)
	}
	return n.text
}

func (p *parser) flag(n *node, otherwise bool) bool {
	if !p.is(n, unstable.Bool, "true or false") {
		return otherwise
	}
	return n.text == "true"
}

// is reports whether n is there and of the kind, and complains of another kind.
func (p *parser) is(n *node, kind unstable.Kind, want string) bool {
	if n != nil && n.kind != kind {
		p.add(n.line, "%s must be %s", n.key, want)
	}
	return n != nil && n.kind == kind
}

func (p *parser) onlyKeys(table *node, keys ...string) {
	for _, entry := range table.items {
		if !slices.Contains(keys, entry.key) {
			p.add(entry.line, "%s", words.Unknown("key", entry.key, keys))
		}
	}
}
