package interp

import (
	"github.com/mc/mc/checker/internal/fault"
)

// loopWatch notices a long step that has come back to exactly where it was. It
// takes a snapshot at doubling intervals and compares the next rounds with it.
type loopWatch struct {
	// at is the fuel below which backward jumps are watched.
	at       int
	interval int
	snapshot string
	// effort is what is left to spend on the current snapshot.
	effort int
	// outdated is set by a write to shared state, which a snapshot leaves out.
	outdated bool
}

const firstWatch = 1 << 14

func (w *loopWatch) reset(fuel int) { *w = loopWatch{at: fuel - firstWatch, interval: firstWatch} }

// watchLoop runs at backward jumps of a long step.
func (m *Machine) watchLoop() stop {
	w := &m.watch
	if m.setUp != nil || m.quiet > 0 || m.atomicAt > 0 && m.fuel < 0 {
		m.checkFuel()
		return running
	}
	if m.fuel < 0 {
		return m.giveUp()
	}
	now, ok := m.snapshot()
	switch {
	case w.snapshot == "":
		w.snapshot, w.effort, w.outdated, m.readConstant = now, w.interval, false, false
	case w.outdated:
		w.effort = 0
	case ok && now == w.snapshot:
		return m.giveUp()
	}
	w.effort -= len(now)
	if w.effort < 0 || !ok {
		w.interval *= 2
		w.at, w.snapshot = max(0, m.fuel-w.interval), ""
	}
	return running
}

// giveUp ends a step that would not end by itself. If the loop reads cells that
// are only assumed constant, it may be a busy wait for a write yet to be seen, so
// the process is parked and the search decides.
func (m *Machine) giveUp() stop {
	if m.atomicAt > 0 {
		m.refuse("%s never ends: no other process runs during it, so nothing can end the loop; wait with model.Await", m.activity())
	}
	if !m.readConstant || m.fuel < 0 && !m.waitsOnCells() {
		panic(m.endlessError())
	}
	m.endless, m.outcome.Endless = true, m.endlessError()
	return yielded
}

// waitsOnCells bounds how many loops a machine follows to the end of its fuel.
func (m *Machine) waitsOnCells() bool {
	m.exhausted++
	return m.exhausted <= 4
}

func (m *Machine) endlessError() *fault.Error {
	return fault.At(m.place().Position,
		"this step never ends: the loop neither waits nor touches shared state that any process writes; wait with model.Await")
}

func (vs *values) checkFuel() {
	// The margin lets a loop reach its backward jump, where watchLoop judges it.
	if vs.fuel < -maxInstructions/10 {
		vs.run.refuse("%s never ends: it has run for %d instructions", vs.run.activity(), maxInstructions)
	}
}
