// Package traces holds a counterexample as data, and renders it. It knows
// nothing of the search that found it.
package traces

// Trace is one run of a model, with all that is needed to render and replay it.
type Trace struct {
	// Model is the model's name, and Ref the built-in name or path that loads it.
	Model   string  `json:"model"`
	Ref     string  `json:"ref"`
	Variant string  `json:"variant"`
	Params  []Param `json:"params"`

	// Property is what the run violates. It is empty for a run that violates nothing.
	Property Property `json:"property"`
	// Summary is one sentence on how the run violates the property.
	Summary string `json:"summary"`
	// Witness is what a run that violates nothing was asked to reach: a Sometimes
	// property, or a line as FILE:LINE.
	Witness string `json:"witness,omitempty"`
	// Condition is the test that the violation or the witness comes down to, if there is one.
	Condition *Condition `json:"condition,omitempty"`
	// Points says in sentences why the run goes wrong.
	Points []Point `json:"points,omitempty"`

	// Processes lists every process, in order of declaration.
	Processes []string `json:"processes"`
	// Variables is the shared state that some process writes, as the run begins.
	Variables []Variable `json:"variables"`
	Steps     []Step     `json:"steps"`
	// LoopStart is the index of the first step of a cycle, which the last step
	// closes. It is nil if the run has no cycle.
	LoopStart *int `json:"loop_start"`
	// Repeats is the index of the step from which the cycle only goes through the same
	// lines again, with other values. It is nil if the cycle is a single round.
	Repeats *int `json:"repeats,omitempty"`
	// Final says where each process stands after the last step.
	Final []Standing `json:"final"`

	// Sources maps each file that the trace names to its text.
	Sources map[string]string `json:"sources"`
}

// Param is a model parameter, with its value as -D takes it.
type Param struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Property names a property of the model.
type Property struct {
	Name string `json:"name"`
	// Kind is always, at-rest, sometimes, assertion, eventually, leads-to, settles,
	// recoverable, never-stuck, no-spin, assertions or deadlock.
	Kind string `json:"kind"`
	Doc  string `json:"doc,omitempty"`
}

// Condition is a test of the model's, as the run's end finds it.
type Condition struct {
	// Lines holds the line that decides it, and then those of the functions called there.
	Lines []Line `json:"lines"`
	// Values holds the locals and the shared variables that decide it, the weightiest first.
	Values []Value `json:"values"`
}

// Line is a statement of the model.
type Line struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Value is a variable and what it holds.
type Value struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Point is one finding about a run.
type Point struct {
	// Kind is "lost-wakeup", "race", "blocked" or "cycle".
	Kind string `json:"kind"`
	// Text is a few sentences, in which steps count from 1, and Steps their indexes.
	Text  string `json:"text"`
	Steps []int  `json:"steps"`
}

// Variable is one shared cell under its source name, such as slots[0].inUse.
type Variable struct {
	Name string `json:"name"`
	// Type is "int", "bool", "string" (values are in Go's quotes) or "other".
	// An integer whose type has named constants is "other".
	Type  string `json:"type"`
	Value string `json:"value"`
}

// Step is one step of one process.
type Step struct {
	Process string `json:"process"`
	// File, Line and Function are in the model's own code: a library's step is
	// shown at its caller, and an Atomic block at the line in it that acts.
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Function string   `json:"function"`
	Note     string   `json:"note"`
	Changes  []Change `json:"changes"`

	// Call is the library function that the line calls, such as SetLatch.
	Call string `json:"call,omitempty"`
	// Mirrors is the C function that Function mirrors, as file.c:name.
	Mirrors string `json:"mirrors,omitempty"`
	// Choices holds what each Choose in the step returned.
	Choices []int `json:"choices,omitempty"`
	// Optional marks a Maybe step, and Timer a Nap that timed out.
	Optional bool `json:"optional,omitempty"`
	Timer    bool `json:"timer,omitempty"`
	// WokenBy is the index of the step that ended the wait which this step leaves.
	WokenBy *int `json:"woken_by,omitempty"`
	// Swallows is the index of the step whose wakeup this one wipes out, unheeded.
	Swallows *int `json:"swallows,omitempty"`
	// Incidental marks a step on which the violation does not depend.
	Incidental bool `json:"incidental,omitempty"`
	// Logs holds the server log lines that belong to the step.
	Logs []string `json:"logs,omitempty"`

	// Key marks the handful of steps that tell the story. Rank orders those and the
	// next most telling from 1, and is 0 for the rest.
	Key  bool `json:"key,omitempty"`
	Rank int  `json:"rank,omitempty"`
	// Reads holds the shared variables that the step read, and Locals the private ones that it used.
	Reads  []Value `json:"reads,omitempty"`
	Locals []Local `json:"locals,omitempty"`
	// Rewrites holds the shared variables that it wrote, but left as they were.
	Rewrites []Value `json:"rewrites,omitempty"`
	// Focus names those of the changes and reads that the violation rests on. Inner
	// names those that only a library made: the insides of a primitive.
	Focus []string `json:"focus,omitempty"`
	Inner []string `json:"inner,omitempty"`
	// Joined marks a step that goes on with the primitive or the locked section of the one before.
	Joined bool `json:"joined,omitempty"`
	// Stack holds the calls of the model's own code in which the step begins, outermost first.
	Stack []Frame `json:"stack,omitempty"`
	// Begins is where the process stood before the step, if that is not File, Line and Call.
	Begins *Site `json:"begins,omitempty"`
}

// Site is a line of the model, and the library function that it calls, if any.
type Site struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Call string `json:"call,omitempty"`
}

// Local is a variable that is private to a process.
type Local struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Stale is set if the value comes from a shared variable that has changed since.
	Stale *Stale `json:"stale,omitempty"`
}

// Stale is the read that a local's value comes from, and what the variable holds by now.
type Stale struct {
	Step     int    `json:"step"`
	Variable string `json:"variable"`
	Now      string `json:"now"`
}

// Frame is a call in progress.
type Frame struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Function string `json:"function"`
	// Locals is filled in a Standing, with the values that the call can still use.
	Locals []Local `json:"locals,omitempty"`
}

// Change is a variable that a step gave a new value.
type Change struct {
	Name string `json:"name"`
	From string `json:"from"`
	To   string `json:"to"`
}

// Status is what a process can do in a state.
type Status string

// The statuses of a process.
const (
	Runnable Status = "runnable" // has an ordinary step
	Blocked  Status = "blocked"  // in Await
	Sleeping Status = "sleeping" // in Sleep
	Napping  Status = "napping"  // in Nap, where only the timer can move it
	Optional Status = "optional" // before a Maybe step
	Finished Status = "finished"
	Failed   Status = "failed" // its last step failed an Assert or panicked
)

// Standing is where a process stands at the end of a run.
type Standing struct {
	Process string `json:"process"`
	Status  Status `json:"status"`
	// File, Line, Function and Call are as in Step, and empty once it has finished.
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	Function string `json:"function,omitempty"`
	Call     string `json:"call,omitempty"`

	// WaitsFor completes "waits for ...", if the model explains the wait.
	WaitsFor string `json:"waits_for,omitempty"`
	// WaitsOn lists the processes that could end the wait: the edges of the
	// wait-for graph. Detectable is true if the lock manager sees them.
	WaitsOn    []string `json:"waits_on,omitempty"`
	Detectable bool     `json:"detectable,omitempty"`
	// WaitsAt names the variable that the wait turns on, if the model does not say whom
	// it waits for. WaitsOn then lists the processes that write it.
	WaitsAt string `json:"waits_at,omitempty"`
	// Reads holds the shared variables that keep a waiting process where it is.
	Reads []Value `json:"reads,omitempty"`
	// Stack holds its calls in the model's own code, outermost first, and Statics its
	// variables per process that differ from what set-up left.
	Stack   []Frame `json:"stack,omitempty"`
	Statics []Value `json:"statics,omitempty"`
	// Stuck is true if the violation is that this process never gets past its wait.
	Stuck bool `json:"stuck,omitempty"`
}
