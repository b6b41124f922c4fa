package interp

import "github.com/mc/mc/checker/internal/code"

// mode says whose code is running, which decides what that code may do:
//
//	running                 shared state       steps, waits, Choose    shown by
//	set-up                  read and write     refused                 Machine.setUp
//	a process               one access a step  yes                     nothing
//	its Atomic              read and write     all in one step         atomicAt
//	its wait's condition    read               refused                 conditionAt
//	a property's condition  read               refused                 conditionAt, observing
//	narration               read               refused                 quiet
//	a guard                 read               refused                 quiet, guarding
//
// Each run begins with the zero mode.
type mode struct {
	// stepped is true once the running process has used its step.
	stepped bool
	// atomicAt and conditionAt are the depths of the frames that began the outermost
	// Atomic and condition, or 0. A condition is atomic too.
	atomicAt, conditionAt int
	// quiet counts the nested calls that the machine has made on its own account.
	quiet               int
	observing, guarding bool
}

// readsOnly reports whether the running code is a condition, narration or a guard.
func (m *mode) readsOnly() bool { return m.conditionAt > 0 || m.quiet > 0 }

// mayStep reports whether the running process can touch shared state now. If
// not, it stands before the instruction, which must not have had any effect.
func (m *Machine) mayStep() bool {
	if m.atomicAt > 0 || m.quiet > 0 {
		return !m.pauses()
	}
	first := !m.stepped
	m.stepped = true
	return first
}

func (m *Machine) beginAtomic() {
	if m.quiet == 0 {
		m.nestInSections()
	}
	if m.atomicAt == 0 && m.quiet == 0 {
		m.atomicAt = len(m.frames)
	}
}

func (m *Machine) context() string {
	switch {
	case m.setUp != nil:
		return "in set-up"
	case m.guarding:
		return "in a guard"
	case m.quiet > 0:
		return "in narration"
	}
	return "in a condition"
}

func (m *Machine) requireProcess() {
	switch {
	case m.setUp != nil:
		m.refuse("%s is called in set-up: it belongs in a process", m.calledName())
	case m.readsOnly():
		m.refuse("%s is called %s, which may only read: it cannot wait, choose or take a step", m.calledName(), m.context())
	}
}

func (m *Machine) checkWritable(p code.Value) {
	if !m.readsOnly() {
		return
	}
	name := "shared state"
	if p.Kind == code.Static {
		name = m.sys.CellName(p.Offset())
	}
	if m.guarding {
		m.refuse("a guard writes %s: it may only read", name)
	}
	if m.quiet > 0 {
		m.refuse("narration writes %s: a note, and what it calls, may only read", name)
	}
	m.refuse("a condition writes %s: conditions only read; wait inside model.Atomic and write after the wait", name)
}

func (m *Machine) activity() string {
	switch {
	case m.setUp != nil:
		return "set-up"
	case m.conditionAt > 0:
		return "this condition"
	}
	return "this step"
}

// InNarration reports whether the machine's last call ended inside narration, as it
// does when narration is at fault.
func (m *Machine) InNarration() bool { return m.quiet > 0 && !m.guarding }
