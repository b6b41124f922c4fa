// Package intrinsic lists the operations that the interpreter carries out
// itself. Packages model and properties, and the stand-in for fmt, are ordinary
// Go written on top of them. The bodies here run only if a model is compiled and
// started by mistake.
package intrinsic

const compiled = "a model is run by mc, not by the Go toolchain: use mc check"

// refuse panics, in a way that does not make linters take the code after every
// call in a model for dead.
func refuse() {
	if len(compiled) > 0 {
		panic(compiled)
	}
}

func result[T any]() (zero T) {
	refuse()
	return zero
}

// Variant declares the variants and returns the chosen one.
func Variant([]string) string { return result[string]() }

// Int declares an integer parameter from its name, default and description.
func Int(string, int, string) int { return result[int]() }

// Bool declares a boolean parameter.
func Bool(string, bool, string) bool { return result[bool]() }

// String declares a string parameter.
func String(string, string, string) string { return result[string]() }

// Describe documents a variant or a property.
func Describe(string, string) { refuse() }

// Require refuses the parameters.
func Require(bool, string) { refuse() }

// Process declares a process and returns its number.
func Process(string, func()) int { return result[int]() }

// Property declares a property from its kind, name, condition and trigger, and
// returns its number.
func Property(string, string, func() bool, func() bool) int { return result[int]() }

// Role gives the properties that are declared from now on a role, and returns the one
// that was in force.
func Role(string) string { return result[string]() }

// Static gives each process its own copy of what a pointer leads to.
// Compiled, it does nothing, so that a package with statics can be imported by its tests.
func Static(string, any) {}

// Guard has each access to what a pointer leads to approved by a function.
func Guard(any, string, func(bool) bool) { refuse() }

// NewLife resets the running process's statics.
func NewLife() { refuse() }

// Unchecked ends the run without a verdict.
func Unchecked(string, string) { refuse() }

// Self returns the running process.
func Self() int { return result[int]() }

// Restart puts another process back at its start.
func Restart(int) { refuse() }

// Interrupt makes another process panic.
func Interrupt(int, any) { refuse() }

// Atomic makes the rest of the calling function one step.
func Atomic() { refuse() }

// Overlap has the rest of the calling function checked for races with others like it.
func Overlap(string) { refuse() }

// Wait is Atomic for a wait's condition, which may not write or wait.
func Wait() { refuse() }

// Block abandons the step: the process is blocked.
func Block() { refuse() }

// Idle abandons the step: the process is asleep.
func Idle() { refuse() }

// Timer marks the step as a fallback timer firing.
func Timer() { refuse() }

// Poll marks the step as the timer of a poll firing.
func Poll() { refuse() }

// IdlePoll comes after Poll, and makes staying in that poll no deadlock.
func IdlePoll() { refuse() }

// Pause marks the step as a sleep that has ended.
func Pause() { refuse() }

// Maybe marks the step as optional.
func Maybe() { refuse() }

// Fairly marks the step as strongly fair.
func Fairly() { refuse() }

// Choose branches the step.
func Choose(int) int { return result[int]() }

// Assert ends the run unless its condition holds.
func Assert(bool, string) { refuse() }

// Check violates the numbered property unless its condition holds.
func Check(int, bool) { refuse() }

// Count labels the step with an event.
func Count(string) { refuse() }

// Note adds a sentence to the step.
func Note(string) { refuse() }

// Log adds a server log line to the step.
func Log(string) { refuse() }

// Narrate calls a function only for a trace.
func Narrate(func()) { refuse() }

// Waiting attaches an explanation to the function that called the caller.
func Waiting(func()) { refuse() }

// WaitsFor gives an explanation's text, and whether a deadlock detector sees it.
func WaitsFor(string, bool) { refuse() }

// WaitsOn adds a process to an explanation.
func WaitsOn(int) { refuse() }
