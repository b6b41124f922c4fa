package mutate

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/postgres/csource"
	"github.com/mc/mc/internal/postgres/harness"
	"github.com/mc/mc/internal/tools/subject"
)

// GenerateC returns the mistakes in the functions that a harness runs from .c files, in
// the order of their files and lines. Those in headers are PostgreSQL's lists and the like.
func GenerateC(s *subject.Subject) []*Mutant {
	var mutants []*Mutant
	paths := s.Paths()
	for _, file := range s.Files() {
		if !strings.HasSuffix(file.Name, ".c") {
			continue
		}
		for _, d := range csource.Parse(file.Name, file.Text).Definitions {
			if slices.ContainsFunc(s.Linked.Functions, func(f harness.Function) bool {
				return f.Use == harness.Translated && f.File == file.Name && f.Name == d.Name
			}) {
				g := cGenerator{file: file, path: paths[file.Name], function: d}
				g.generate()
				mutants = append(mutants, g.mutants...)
			}
		}
	}
	return mutants
}

// cGenerator makes the mistakes in one function.
type cGenerator struct {
	file     checker.File
	path     string
	function *csource.Definition
	mutants  []*Mutant
}

func (g *cGenerator) generate() {
	statements := g.function.Statements
	for i, s := range statements {
		switch {
		case s.Kind == csource.Head && s.Word() == "if":
			g.mistakeCondition(s)
		case g.acts(s):
			g.drop(s)
			g.mistakeLock(s, statements[i+1:])
			if i+1 < len(statements) {
				g.swap(s, statements[i+1])
			}
		}
	}
}

// acts is true of a call or an assignment. To drop an assertion is no mistake that a property could notice.
func (g *cGenerator) acts(s *csource.Statement) bool {
	return s.Kind == csource.Simple && !strings.HasPrefix(s.Word(), "Assert")
}

func (g *cGenerator) add(kind Kind, description string, change edit, at ...*csource.Statement) {
	m := &Mutant{
		Kind: kind, Position: checker.Position{File: g.file.Name, Line: at[0].Line()}, Path: g.path, Function: g.function.Name,
		Description: description, original: g.file.Text, shown: change, checked: change,
	}
	for _, s := range at {
		m.sites = append(m.sites, site{statement: span{
			checker.Position{File: g.file.Name, Line: s.Line()}, checker.Position{File: g.file.Name, Line: s.EndLine() + 1},
		}})
	}
	g.mutants = append(g.mutants, m)
}

func (g *cGenerator) text(c csource.Code) string {
	start, end := c.Bytes()
	return string(g.file.Text[start:end])
}

func replaceC(c csource.Code, text string) edit {
	start, end := c.Bytes()
	return edit{start, end, text}
}

// joined makes one edit of several, which are in order and do not overlap.
func (g *cGenerator) joined(edits ...edit) edit {
	whole := edits[0]
	for _, e := range edits[1:] {
		whole.text, whole.end = whole.text+string(g.file.Text[whole.end:e.start])+e.text, e.end
	}
	return whole
}

func (g *cGenerator) drop(s *csource.Statement) {
	kind := DropCall
	if len(s.Writes()) > 0 {
		kind = DropWrite
	}
	// Half of a lock's pair only trips the primitive's own check.
	if s.Word() != "LWLockAcquire" && s.Word() != "SpinLockAcquire" {
		g.add(kind, "drop "+abridge(s.String()), replaceC(s.Code, ";"), s)
	}
}

func (g *cGenerator) mistakeCondition(s *csource.Statement) {
	condition, ok := s.Condition()
	if !ok {
		return
	}
	g.add(Negate, "negate "+abridge(condition.String()), replaceC(condition, "!("+g.text(condition)+")"), s)
	tests, neutral := condition.Split("||"), "0"
	if len(tests) == 1 {
		tests, neutral = condition.Split("&&"), "1"
	}
	for _, test := range tests {
		if len(tests) > 1 {
			g.add(DropTest, "drop the test "+abridge(test.String()), replaceC(test, neutral), s)
		}
	}
}

// mistakeLock takes a lock shared, or not at all: the releases up to its next acquisition go with it.
func (g *cGenerator) mistakeLock(acquire *csource.Statement, later []*csource.Statement) {
	kind, isAcquire := strings.CutSuffix(acquire.Word(), "Acquire")
	if !isAcquire || kind != "LWLock" && kind != "SpinLock" || len(acquire.Arguments()) == 0 {
		return
	}
	lock := acquire.Arguments()[0].String()
	for _, mode := range acquire.Find("LW_EXCLUSIVE") {
		g.add(ShareLock, "take "+abridge(lock)+" shared", replaceC(mode, "LW_SHARED"), acquire)
	}
	edits := []edit{replaceC(acquire.Code, ";")}
	for _, s := range later {
		if arguments := s.Arguments(); len(arguments) == 0 || arguments[0].String() != lock {
			continue
		}
		if s.Word() == acquire.Word() {
			break
		}
		if s.Word() == kind+"Release" {
			edits = append(edits, replaceC(s.Code, ";"))
		}
	}
	g.add(DropLock, "do without "+abridge(lock), g.joined(edits...), acquire)
}

// swap leaves out two plain assignments in a row, whose order almost never matters.
func (g *cGenerator) swap(a, b *csource.Statement) {
	neighbours := g.acts(b) && a.Block != 0 && a.Block == b.Block
	if neighbours && len(a.Calls())+len(b.Calls()) > 0 && a.String() != b.String() {
		g.add(Swap, fmt.Sprintf("swap %s and %s", abridge(a.String()), abridge(b.String())),
			g.joined(replaceC(a.Code, g.text(b.Code)), replaceC(b.Code, g.text(a.Code))), a, b)
	}
}

// EditC is the Options.Edit for the mutants of GenerateC.
func EditC(ctx context.Context, s *subject.Subject) func(name string, text []byte) (*checker.Model, error) {
	return func(name string, text []byte) (*checker.Model, error) {
		edited, err := s.With(ctx, name, text)
		switch {
		case err != nil:
			return nil, &checker.Error{Message: err.Error()} // only the mistake can be at fault
		case bytes.Equal(edited.Linked.Digest, s.Linked.Digest):
			return nil, nil // as when it drops a call that is ignored
		}
		return edited.Model, nil
	}
}
