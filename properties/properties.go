// Package properties declares what must be true of a model. Every call is made
// in set-up. Conditions only read, each in one piece.
//
// Two properties are built in: "assertions" (no Assert fails and no panic
// escapes) and "deadlock" (no state at rest has a process blocked in Await).
package properties

import "github.com/mc/mc/internal/runtime/intrinsic"

// Always holds when cond is true in every state.
func Always(name string, cond func() bool) { intrinsic.Property("always", name, cond, nil) }

// AtRest holds when cond is true in every state whose only possible steps are
// Maybe steps and Nap timers: nothing is left for a fallback timer to find.
func AtRest(name string, cond func() bool) { intrinsic.Property("at-rest", name, cond, nil) }

// Sometimes holds when some state has cond. It guards against a model that
// passes because it does nothing.
func Sometimes(name string, cond func() bool) { intrinsic.Property("sometimes", name, cond, nil) }

// Assertion holds when the returned function, which processes call, is never
// given false. Unlike model.Assert, the run goes on.
func Assertion(name string) func(ok bool) {
	property := intrinsic.Property("assertion", name, nil, nil)
	return func(ok bool) { intrinsic.Check(property, ok) }
}

// Eventually holds when every fair run reaches cond.
func Eventually(name string, cond func() bool) { intrinsic.Property("eventually", name, cond, nil) }

// LeadsTo holds when, in every fair run, each state with p has q or is followed
// by one that has.
func LeadsTo(name string, p, q func() bool) { intrinsic.Property("leads-to", name, q, p) }

// Settles holds when, in every fair run, cond is in the end true for good. A run
// that ends stays in its last state.
func Settles(name string, cond func() bool) { intrinsic.Property("settles", name, cond, nil) }

// Recoverable holds when from every state some run without Maybe steps reaches
// cond: a cancel or a crash is no cure.
func Recoverable(name string, cond func() bool) { intrinsic.Property("recoverable", name, cond, nil) }

// NeverStuck holds when a process blocked in Await or Poll can always be unblocked
// without a Maybe step. It finds what a busy process hides from "deadlock".
func NeverStuck(name string) { intrinsic.Property("never-stuck", name, nil, nil) }

// NoSpin holds when every cycle of steps has a pause in it: a timer that fires, a
// Pause or a Maybe. A wait will do too, unless one process goes round the cycle
// alone, for then it never has to wait.
func NoSpin(name string) { intrinsic.Property("no-spin", name, nil, nil) }
