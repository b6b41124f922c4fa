// Package intrinsic lists the operations that the interpreter carries out
// itself. Packages model and properties, and the stand-in for fmt, are ordinary
// Go written on top of them. The bodies here run only if a model is compiled and
// started by mistake.
package intrinsic

const compiled = "a model is run by mc, not by the Go toolchain: use mc check"

// Variant declares the variants and returns the chosen one.
func Variant([]string) string { panic(compiled) }

// Int declares an integer parameter from its name, default and description.
func Int(string, int, string) int { panic(compiled) }

// Bool declares a boolean parameter.
func Bool(string, bool, string) bool { panic(compiled) }

// String declares a string parameter.
func String(string, string, string) string { panic(compiled) }

// Describe documents a variant or a property.
func Describe(string, string) { panic(compiled) }

// Require refuses the parameters.
func Require(bool, string) { panic(compiled) }

// Process declares a process and returns its number.
func Process(string, func()) int { panic(compiled) }

// Property declares a property from its kind, name, condition and trigger, and
// returns its number.
func Property(string, string, func() bool, func() bool) int { panic(compiled) }

// Self returns the running process.
func Self() int { panic(compiled) }

// Restart puts another process back at its start.
func Restart(int) { panic(compiled) }

// Interrupt makes another process panic.
func Interrupt(int, any) { panic(compiled) }

// Atomic makes the rest of the calling function one step.
func Atomic() { panic(compiled) }

// Wait is Atomic for a wait's condition, which may not write or wait.
func Wait() { panic(compiled) }

// Block abandons the step: the process is blocked.
func Block() { panic(compiled) }

// Idle abandons the step: the process is asleep.
func Idle() { panic(compiled) }

// Timer marks the step as a fallback timer firing.
func Timer() { panic(compiled) }

// Maybe marks the step as optional.
func Maybe() { panic(compiled) }

// Fairly marks the step as strongly fair.
func Fairly() { panic(compiled) }

// Choose branches the step.
func Choose(int) int { panic(compiled) }

// Assert ends the run unless its condition holds.
func Assert(bool, string) { panic(compiled) }

// Check violates the numbered property unless its condition holds.
func Check(int, bool) { panic(compiled) }

// Count labels the step with an event.
func Count(string) { panic(compiled) }

// Note adds a sentence to the step.
func Note(string) { panic(compiled) }

// Log adds a server log line to the step.
func Log(string) { panic(compiled) }

// Narrate calls a function only for a trace.
func Narrate(func()) { panic(compiled) }

// Waiting attaches an explanation to the function that called the caller.
func Waiting(func()) { panic(compiled) }

// WaitsFor gives an explanation's text, and whether a deadlock detector sees it.
func WaitsFor(string, bool) { panic(compiled) }

// WaitsOn adds a process to an explanation.
func WaitsOn(int) { panic(compiled) }
