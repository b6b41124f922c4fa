package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/internal/target"
)

// Plan is all that a review knows before it searches.
type Plan struct {
	// Tree and Base are how the two sides are called, and Files lists the changed ones.
	Tree  string   `json:"tree"`
	Base  string   `json:"base"`
	Files []string `json:"files"`
	// Paths says where on disk the files are that places and traces name.
	Paths map[string]string `json:"paths"`
	// Digest stands for the two trees' contents, the scenarios and mc itself, so that
	// shards of different reviews are not joined.
	Digest string `json:"digest"`

	Protocols []Protocol `json:"protocols"`
	Scenarios []Scenario `json:"scenarios"`
	Lines     []Line     `json:"lines"`
	// Unchecked holds the changes that no search can vouch for.
	Unchecked []Gap   `json:"unchecked"`
	Outside   []Place `json:"outside"`
}

// Protocol is a harness that the review considered.
type Protocol struct {
	Name string `json:"name"`
	// Differs is false if both trees give the same program, and so the same verdicts.
	Differs bool `json:"differs"`
	// Scenarios counts those that are searched, and LeftOut the large ones that are not.
	Scenarios int `json:"scenarios"`
	LeftOut   int `json:"left_out"`
}

// Scenario is one size of a protocol, with some faults and commands switched on.
type Scenario struct {
	Protocol string        `json:"protocol"`
	Params   target.Params `json:"params"`
	// Settings holds the parameters that the scenario sets, as -D takes them.
	Settings map[string]string `json:"settings"`
	Why      string            `json:"why"`
	// Command is the mc check that searches it in the tree.
	Command string `json:"command"`
}

// Name gives "launcher stop=1".
func (s Scenario) Name() string {
	if len(s.Settings) == 0 {
		return s.Protocol + " at its default size"
	}
	return strings.Join(append([]string{s.Protocol}, target.Settings(s.Settings)...), " ")
}

// Place is a line of the tree, and what there is to say of it. Name is the function or macro.
type Place struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Where gives file:line, or as much of it as there is.
func (p Place) Where() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

func (p Place) compare(q Place) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line))
}

// Line is a change that some scenario must run. Its Reason is what to say if none does.
type Line struct {
	Place
	// probes are the statements that tell: the line has run if any of them has.
	probes []probe
}

// GapKind says why something is not checked.
type GapKind string

// The kinds of gap. The first four are of changed lines.
const (
	Unrun     GapKind = "unrun"     // no scenario runs it
	Masked    GapKind = "masked"    // it runs only where a known fault could hide a new one
	Assumed   GapKind = "assumed"   // mc stands in for it
	Unreached GapKind = "unreached" // it takes part in a protocol, from code that no harness reaches
	Trap      GapKind = "trap"      // a run reached what mc cannot translate
	Cut       GapKind = "cut"       // a search was cut short, or a shard is missing
	Undecided GapKind = "undecided" // the searches ended, but their verdicts cannot be compared
)

func (k GapKind) ofLine() bool {
	return slices.Contains([]GapKind{Unrun, Masked, Assumed, Unreached}, k)
}

// Gap is something that the review has not checked.
type Gap struct {
	Place
	Kind GapKind `json:"kind"`
	// Scenarios names those in which it came up.
	Scenarios []string `json:"scenarios,omitempty"`
	// Allowed is true if --allow-unchecked has made it a warning.
	Allowed bool `json:"allowed"`
}
