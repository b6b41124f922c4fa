// Package model is what a model calls to declare its parameters and processes
// and to say where its steps begin and end.
//
// A model is a Go package with a func Model(). It is run by mc, not by the Go
// toolchain: these functions panic in a compiled program.
package model

import "github.com/mc/mc/internal/runtime/intrinsic"

// ID names a process. Processes are counted from 0 in order of declaration.
type ID int

// Variant returns the design under check; the first name is the default.
// Set-up only.
func Variant(names ...string) string { return intrinsic.Variant(names) }

// Int declares a parameter, set with -D name=value. Set-up only.
func Int(name string, def int, doc string) int { return intrinsic.Int(name, def, doc) }

// Bool declares a parameter, set with -D name=true. Set-up only.
func Bool(name string, def bool, doc string) bool { return intrinsic.Bool(name, def, doc) }

// String declares a parameter, set with -D name=text. Set-up only.
func String(name string, def string, doc string) string { return intrinsic.String(name, def, doc) }

// Describe gives a variant or a property a line for mc list. Set-up only.
func Describe(name, doc string) { intrinsic.Describe(name, doc) }

// Require refuses the parameters with msg unless ok. Set-up only.
func Require(ok bool, msg string) { intrinsic.Require(ok, msg) }

// Process declares a process. Those that share a name are shown as name[0],
// name[1] and so on. Set-up only.
func Process(name string, body func()) ID { return ID(intrinsic.Process(name, body)) }

// Self returns the running process. It is not a step.
func Self() ID { return ID(intrinsic.Self()) }

// Restart crashes another process, finished or not: it loses its stack, with no
// deferred call run, and stands at its start again. One step.
func Restart(p ID) { intrinsic.Restart(int(p)) }

// Interrupt makes another process panic with v where it stands, so that its
// deferred calls run. It has no effect on a finished process. One step.
func Interrupt(p ID, v any) { intrinsic.Interrupt(int(p), v) }

// Atomic runs f as one step, and may nest. If a wait inside is not satisfied,
// the whole step is not possible and has no effect.
func Atomic(f func()) {
	intrinsic.Atomic()
	f()
}

// Await blocks until cond, which is evaluated in one step. Staying here for
// ever is a deadlock.
func Await(cond func() bool) {
	intrinsic.Wait()
	if !cond() {
		intrinsic.Block()
	}
}

// Sleep is Await for an idle process: staying here for ever is fine.
func Sleep(cond func() bool) {
	intrinsic.Wait()
	if !cond() {
		intrinsic.Idle()
	}
}

// Nap is Sleep with a fallback timer. It returns true if cond holds; while it
// does not, the timer may fire at any moment, and Nap returns false.
func Nap(cond func() bool) bool {
	intrinsic.Wait()
	if cond() {
		return true
	}
	intrinsic.Timer()
	return false
}

// Poll is a short sleep in a loop that looks again. It returns true if cond holds;
// while it does not, the timer may fire at any moment, and Poll returns false.
// For as long as the loop, run alone, would come back here with shared state
// unchanged, the process counts as blocked, as in Await.
func Poll(cond func() bool) bool {
	intrinsic.Wait()
	if cond() {
		return true
	}
	intrinsic.Poll()
	return false
}

// IdlePoll is Poll in a process that may have nothing to do: staying here for ever is fine.
func IdlePoll(cond func() bool) bool {
	if Poll(cond) {
		return true
	}
	intrinsic.IdlePoll()
	return false
}

// Pause is a sleep that ends by itself: an ordinary step, which NoSpin takes for a pause.
func Pause() { intrinsic.Pause() }

// Maybe is a step that need never be taken: a user's command, a crash. Inside
// Atomic it makes that branch of the step optional, and a wait after it is no
// deadlock.
func Maybe() { intrinsic.Maybe() }

// Fairly, inside Atomic, makes the step strongly fair: a process that can take
// such a step again and again does take one. Before a wait, as in a lock, it leaves
// an earlier Choose free to avoid the wait. With no wait after it, it makes that
// branch of the Choose fair as well.
func Fairly() { intrinsic.Fairly() }

// Choose returns every value in 0..n-1. Outside Atomic it is a step.
func Choose(n int) int { return intrinsic.Choose(n) }

// Assert fails the property "assertions" unless ok. The run ends there.
func Assert(ok bool, msg string) { intrinsic.Assert(ok, msg) }

// Unchecked marks a place beyond which the model cannot say what happens. A run
// that reaches it ends there, so no property can hold; the result lists the place,
// with name and reason. It is not a step.
func Unchecked(name, reason string) { intrinsic.Unchecked(name, reason) }

// Count adds one to an event counter that is not part of the state. mc compare
// gives its least and greatest value over all complete runs. It is not a step.
func Count(name string) { intrinsic.Count(name) }
