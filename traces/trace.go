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

	// Processes lists every process, in order of declaration.
	Processes []string `json:"processes"`
	// Variables is the shared state that some process writes, as the run begins.
	Variables []Variable `json:"variables"`
	Steps     []Step     `json:"steps"`
	// LoopStart is the index of the first step of a cycle, which the last step
	// closes. It is nil if the run has no cycle.
	LoopStart *int `json:"loop_start"`
	// Final says where each process stands after the last step.
	Final []Standing `json:"final"`

	// Sources maps each file that Steps and Final name to its text.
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
	// shown at its caller.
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
	// Incidental marks a step on which the violation does not depend.
	Incidental bool `json:"incidental,omitempty"`
	// Logs holds the server log lines that belong to the step.
	Logs []string `json:"logs,omitempty"`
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
	// Stuck is true if the violation is that this process never gets past its wait.
	Stuck bool `json:"stuck,omitempty"`
}
