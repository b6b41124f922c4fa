// Package mutate makes small mistakes in a model, one at a time, and finds those
// that no property notices.
//
// Generate works on the source alone. It finds the functions that processes run
// (reach.go), bounds what each statement does (effects.go), and writes the mutants
// that could behave differently (generate.go). GenerateC does the like for C (c.go).
// Run checks the unchanged model for
// its verdicts and coverage, and then each mutant in code that ran (run.go).
package mutate

import (
	"bytes"
	"slices"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/mc/mc/checker"
)

// Kind is a kind of mistake.
type Kind string

// The kinds of mistake.
const (
	DropCall  Kind = "drop-call"
	DropWrite Kind = "drop-write"
	Swap      Kind = "swap"
	Negate    Kind = "negate"
	Split     Kind = "split"
	// These are made only in C.
	DropTest  Kind = "drop-test"
	DropLock  Kind = "drop-lock"
	ShareLock Kind = "share-lock"
)

// Kinds lists every kind.
func Kinds() []Kind {
	return []Kind{DropCall, DropWrite, Swap, Negate, Split, DropTest, DropLock, ShareLock}
}

// Mutant is one mistake in one file.
type Mutant struct {
	Kind     Kind
	Position checker.Position
	// Path is the file as reports name it.
	Path     string
	Function string
	// Description says what the mistake is, in the imperative.
	Description string

	original []byte
	// shown is the change as a person would make it. checked means the same, but is
	// written so that it compiles in more cases.
	shown, checked edit
	// sites are the statements that must run for the mistake to matter, and absent
	// those that must not, for it to be one mistake.
	sites, absent []site
}

// edit replaces the bytes from start to end.
type edit struct {
	start, end int
	text       string
}

func (e edit) apply(original []byte) []byte {
	return slices.Concat(original[:e.start], []byte(e.text), original[e.end:])
}

// Text returns the file with the mistake in it.
func (m *Mutant) Text() []byte { return m.checked.apply(m.original) }

// Diff returns the mistake as a unified diff.
func (m *Mutant) Diff() string {
	unix := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
	name := m.Path
	text := diff.Diff(name, unix(m.original), name, unix(m.shown.apply(m.original)))
	_, text, _ = bytes.Cut(text, []byte("\n")) // a line that imitates the diff command
	return string(text)
}
