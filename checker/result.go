package checker

import (
	"time"

	"github.com/mc/mc/checker/internal/vocab"
	"github.com/mc/mc/traces"
)

// Verdict is what a search found out about a property, or about all of them.
type Verdict string

// The verdicts. Only a complete search says that an invariant holds.
const (
	Holds    Verdict = "holds"
	Violated Verdict = "violated"
	Unknown  Verdict = "unknown"
)

// Position is a place in a model's source. Line and Column count from 1, and are
// 0 where they are not known.
type Position struct {
	File         string
	Line, Column int
}

// Description is what a model declares under one Config.
type Description struct {
	// Name is the built-in name, or else the package's. Doc is the first sentence
	// of the package comment.
	Name, Doc string
	// Variant is the chosen one of Variants, or empty if the model has none.
	Variant    string
	Variants   []Variant
	Params     []Param
	Processes  []string
	Properties []Property
}

// Variant is one design that a model offers.
type Variant struct {
	Name, Doc string
}

// Param is a parameter of a model.
type Param struct {
	Name, Doc string
	// Type is "int", "bool" or "string".
	Type string
	// Default and Value are written as -D takes them.
	Default, Value string
}

// Property is a property of a model. The built-in two come last, with the
// position of func Model.
type Property struct {
	// Kind is one of those listed at traces.Property.
	Name, Kind, Doc string
	Position        Position
	Role            Role
}

// Role says how a property is to be shown. It has no effect on a search.
type Role string

// The roles. All but a Claim come from the function of that name in package properties.
const (
	Claim       Role = ""
	Scaffolding Role = "scaffolding"
	OnRequest   Role = "on-request"
)

// IsLiveness reports whether the property is about whole runs or what can be
// reached, so that only a complete search can decide it.
func (p Property) IsLiveness() bool { return vocab.Kind(p.Kind).IsLiveness() }

// Result is the outcome of a search.
type Result struct {
	// Model describes what was checked.
	Model Description
	// Verdict is Violated if any property is, Holds if the search was complete and
	// all hold, and otherwise Unknown.
	Verdict Verdict
	// Complete is true if no reachable state was left out.
	Complete bool
	// Stopped says why a search was cut short: by a limit, by its context, or by
	// places that are Unchecked. Limited is true in the first two cases.
	Stopped string
	Limited bool
	// Unchecked lists the calls of model.Unchecked that were reached. If there is
	// one, no property holds.
	Unchecked []Unchecked

	States, Transitions int64
	Depth               int
	Elapsed             time.Duration

	// Properties holds those that were checked, in order of declaration.
	Properties []PropertyResult

	// Reduced is true if orders of steps were skipped. Remarks are sentences for
	// the user, such as why a reduction was left out.
	Reduced bool
	Remarks []string
	// Exact is false under StoreFingerprint, where MissChance bounds the
	// probability that some state was missed.
	Exact      bool
	MissChance float64

	// Vacuous lists, after a complete search, what makes a pass emptier than it looks.
	Vacuous []Vacuity
	// Lines counts the lines of the model, without its libraries, that have a
	// statement. UnreachedLines counts those with one that the search never ran.
	Lines, UnreachedLines int
	// Coverage is filled if Options.Cover is set.
	Coverage []Statement
	// Runs is the number of runs that Simulate took.
	Runs int64
	// Run is the first of them, if SimulateOptions.Show is set and none violates anything.
	Run *traces.Trace
	// Profile is filled if Options.Profile is set, or a limit cuts the search short and SkipTraces is not.
	Profile *Profile
}

// PropertyResult is the verdict on one property.
type PropertyResult struct {
	Property
	Verdict Verdict
	// Trace is the counterexample. A violated Sometimes has none.
	Trace *traces.Trace
}

// Vacuity is a process or a property that the search never exercised.
type Vacuity struct {
	// Kind is "idle-process", "never-triggered" (LeadsTo), or "never-at-rest" or
	// "never-rests-again" (AtRest).
	Kind string
	// Name is the process or the property, and Message a sentence about it.
	Name, Message string
}

// Statement is a statement of the model, or the head of a compound one, and
// whether any run executes it. Narration is left out.
type Statement struct {
	Start, End Position
	Function   string
	Ran        bool
}

// Counter is the range of one model.Count event over all complete runs: those
// that end with no step left but Maybe steps and timers that change nothing.
type Counter struct {
	Name     string
	Min, Max int64
	// Unbounded is true if there is no greatest value; Max is then meaningless.
	Unbounded bool
}

// Counts is the outcome of Model.Count.
type Counts struct {
	// Counters is sorted by name. It is empty if no run counts anything.
	Counters []Counter
	// Unknown says why there are no figures: a cut search, or no complete run.
	Unknown string
}

// Replay is the outcome of running a saved trace again.
type Replay struct {
	// Trace is the run as the model takes it now, as far as it could follow.
	Trace *traces.Trace
	// Parted is the index of the first saved step that the model could not follow,
	// or -1 if it followed them all.
	Parted int
	// Violated is true if the run still violates the saved property.
	Violated bool
	// Reason is a sentence on why the run parts, or on how it ends.
	Reason string
}

// File is one source file of a model.
type File struct {
	// Name is how traces and errors refer to the file.
	Name string
	// Path is where it is on disk, or empty if it is built into mc.
	Path string
	// Package is the import path of its package.
	Package string
	// Library is true in a package marked //mc:library, such as model/pg.
	Library bool
	Text    []byte
}
