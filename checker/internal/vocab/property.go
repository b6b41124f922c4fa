// Package vocab holds the words that every stage of the checker shares: the kinds
// of property, and what can be said of a step. It imports nothing.
//
// A stage asks a kind what it is like rather than listing kinds, so that a new one
// is added here and in the few places that treat it in a way of its own.
package vocab

// Kind is a kind of property, as package properties spells it.
type Kind string

// The kinds of property.
const (
	Always      Kind = "always"
	AtRest      Kind = "at-rest"
	Sometimes   Kind = "sometimes"
	Assertion   Kind = "assertion"
	Eventually  Kind = "eventually"
	LeadsTo     Kind = "leads-to"
	Settles     Kind = "settles"
	Recoverable Kind = "recoverable"
	NeverStuck  Kind = "never-stuck"
	NoSpin      Kind = "no-spin"
	Assertions  Kind = "assertions"
	Deadlock    Kind = "deadlock"
)

// OfStates reports whether the kind is judged in each state.
func (k Kind) OfStates() bool { return k == Always || k == Sometimes }

// OfRest reports whether the kind is judged in each state at rest.
func (k Kind) OfRest() bool { return k == AtRest || k == Deadlock }

// OfSteps reports whether the kind is violated by a step.
func (k Kind) OfSteps() bool { return k == Assertion || k == Assertions }

// OfFairRuns reports whether the kind is violated by a whole fair run.
func (k Kind) OfFairRuns() bool { return k == Eventually || k == LeadsTo || k == Settles }

// OfWaysOut reports whether the kind is violated by a state with no way out.
func (k Kind) OfWaysOut() bool { return k == Recoverable || k == NeverStuck }

// IsLiveness reports whether the kind can be decided only on the graph of all states.
func (k Kind) IsLiveness() bool { return k.OfFairRuns() || k.OfWaysOut() || k == NoSpin }

// HasCondition reports whether a property of the kind is declared with one.
func (k Kind) HasCondition() bool {
	return k.OfStates() || k.OfFairRuns() || k == AtRest || k == Recoverable
}
