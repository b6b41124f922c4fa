package model

import (
	"fmt"

	"github.com/mc/mc/internal/runtime/intrinsic"
)

// The calls in this file only tell the story of a run. The search skips them,
// and whatever is computed for them alone, so they change no count.

// Note adds a sentence to the step in which it runs. Besides what fmt does, %v
// and %s print a named constant, a process ID and a pointer to a shared
// variable by name.
func Note(format string, args ...any) { intrinsic.Note(fmt.Sprintf(format, args...)) }

// Narrate runs tell only while a trace is being written, and none of its reads
// is a step. It is for notes that need an if or a loop. tell must not write.
func Narrate(tell func()) { intrinsic.Narrate(tell) }

// Log says that the real process writes this line to the server log in this
// step. mc explain matches such lines against a real log.
func Log(format string, args ...any) { intrinsic.Log(fmt.Sprintf(format, args...)) }

// Wait is what a blocked process is waiting for.
type Wait struct {
	// For completes "waits for ...", as in "room in the queue".
	For string
	// On lists the processes that could end the wait.
	On []ID
	// Detectable is true if the system's own deadlock detector sees the wait.
	Detectable bool
}

// Waiting explains every wait made by the calling function, or beneath it, until
// it returns or calls Waiting again. The innermost explanation wins. explain is
// evaluated in a trace's last state, to draw the wait-for graph.
func Waiting(explain func() Wait) { intrinsic.Waiting(func() { report(explain()) }) }

func report(w Wait) {
	intrinsic.WaitsFor(w.For, w.Detectable)
	for _, p := range w.On {
		intrinsic.WaitsOn(int(p))
	}
}
