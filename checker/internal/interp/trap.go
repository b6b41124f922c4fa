package interp

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/vocab"
)

// Trap is a call of model.Unchecked that was reached.
type Trap struct {
	File         string
	Line         int
	Name, Reason string
}

func (t Trap) String() string {
	return fmt.Sprintf("%s at %s:%d (%s)", t.Name, t.File, t.Line, t.Reason)
}

// Traps is a set, in order of place.
type Traps []Trap

// Add puts traps in the set.
func (set *Traps) Add(traps ...Trap) {
	for _, trap := range traps {
		at, found := slices.BinarySearchFunc(*set, trap, func(a, b Trap) int {
			return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Reason, b.Reason))
		})
		if !found {
			*set = slices.Insert(*set, at, trap)
		}
	}
}

// trap ends the run. Set-up goes on, to declare what it can, and then no process starts.
func (m *Machine) trap(name, reason string) stop {
	trap := &Trap{Name: name, Reason: reason}
	for _, f := range slices.Backward(m.frames) {
		if f.fn.Origin <= code.Library {
			at := m.sys.Program.Position(m.lineOf(f, true))
			trap.File, trap.Line = at.Filename, at.Line
			break
		}
	}
	switch {
	case m.setUp != nil:
		m.sys.trap = cmp.Or(m.sys.trap, trap)
		return running
	case m.quiet > 0 && !m.guarding && m.narrate:
		panic(runtimeFault(name + " is unchecked: " + reason))
	case m.quiet > 0 || m.self < 0:
		m.refuse("%s is reached %s, and is unchecked: %s", name, m.context(), reason)
	}
	m.endAt(trap)
	return abandoned
}

func (m *Machine) endAt(trap *Trap) {
	m.outcome.Status, m.outcome.Trap = vocab.Failed, trap
	if story := m.outcome.Story; story != nil {
		story.Failure, story.End = trap.Name+" is unchecked: "+trap.Reason, m.place()
	}
}
