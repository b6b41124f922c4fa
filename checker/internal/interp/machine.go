package interp

import (
	"slices"

	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/fault"
	"github.com/mc/mc/checker/internal/vocab"
)

// Limits on one step, or on set-up. They turn a runaway model into an error.
const (
	maxInstructions = 100_000_000
	maxAllocated    = 8 << 20 // leaves
	maxCallDepth    = 2000
)

// MaxBranches bounds the branches of one step.
const MaxBranches = 1 << 16

// Machine takes steps. It keeps nothing from one call to the next but buffers,
// and is not safe for concurrent use.
type Machine struct {
	// Covered marks the statements that the machine has run.
	Covered []bool
	// Explain makes a narrating machine evaluate model.Waiting when a wait fails.
	Explain bool
	// Spent counts the instructions of all the steps taken.
	Spent int64

	narrate bool
	// tracker is non-nil in a machine that a Tracker drives.
	tracker *Tracker

	values
	memory
	mode
	thread
	// spareThreads holds the buffers of quiet calls that have ended. A guard makes one at each access.
	spareThreads []thread
	encoder      encoder
	// met is the decoder's buffer.
	met   []int32
	piece piece
	// onlyIndexed caches isOnlyIndexed.
	onlyIndexed map[*code.Instr]bool

	outcome Outcome
	// scout is the machine that looks ahead from polls, and scouting is true in it.
	scout    *Machine
	scouting bool
	// spoilt is why the arguments of the next note could not be computed.
	spoilt string
	// sections holds the calls of Overlapping that are under way, outermost first.
	sections []*section
	choices  []choice
	signals  []signal
	watch    loopWatch
	// exhausted counts the steps that have run out of fuel.
	exhausted int
}

// choice is a Choose that has taken one of its values.
type choice struct{ taken, of int }

// signal is a Restart or, with a value to panic with, an Interrupt.
type signal struct {
	process int
	panics  code.Value
}

// NewMachine returns a machine for which reading a cell is a step only if
// variable marks it. The caller may mark more cells between calls. A narrating
// machine also runs notes, and its states keep what they need.
func (s *System) NewMachine(variable []bool, narrate bool) *Machine {
	m := &Machine{narrate: narrate, Covered: make([]bool, s.Program.Statements)}
	m.values = values{sys: s, constants: s.Program.Constants, run: m}
	m.encoder.values = &m.values
	m.memory = newMemory(s.cells, variable)
	return m
}

// begin forgets the previous run.
func (m *Machine) begin(state State) {
	m.reset(state)
	m.frames, m.regs, m.self, m.endless = m.frames[:0], m.regs[:0], -1, false
	m.outcome, m.signals, m.sections = Outcome{}, m.signals[:0], m.sections[:0]
	if m.narrate {
		m.outcome.Story = &Story{}
	}
	m.mode, m.spoilt = mode{}, ""
	m.fuel, m.outer = maxInstructions, nil
	m.watch.reset(m.fuel)
	m.piece = piece{bound: m.piece.bound[:0]}
	m.piece.goOnToEnd()
}

// Start runs a process up to its first step. The outcome writes its first encoding.
func (m *Machine) Start(process int) (_ Outcome, err error) {
	defer fault.Catch(&err)
	m.begin(m.sys.NewPlain([]Write{{Slot: ProcessSlot(process)}})) // a note or a guard may read a cell
	m.enter(process)
	if m.narrate {
		m.outcome.Story.Start = m.place()
	}
	m.stepped = true
	if m.sys.trap != nil {
		m.endAt(m.sys.trap)
	} else {
		m.proceed()
	}
	if m.outcome.Status == vocab.Failed {
		m.frames = m.frames[:0]
		m.saveThread()
	}
	return m.outcome, nil
}

// Step returns every branch of a process's next step, in order of the values
// chosen. A finished process has none.
func (m *Machine) Step(state State, process int) (_ []Outcome, err error) {
	defer fault.Catch(&err)
	return m.judgePolls(state, process, m.branches(state, process)), nil
}

func (m *Machine) branches(state State, process int) []Outcome {
	return m.branchesFrom(state, process, Piece{}, Patience{Never, Never})
}

func (m *Machine) branchesFrom(state State, process int, from Piece, first Patience) (outcomes []Outcome) {
	m.choices = m.choices[:0]
	if from.Branches > 0 {
		m.choices = append(m.choices, choice{taken: from.Choice, of: from.Choice + 1})
	}
	for before := m.Spent; ; {
		m.begin(state)
		if from.Text == "" {
			m.beginPiece(first)
			m.loadThread(process)
		} else {
			m.resume(from, process)
		}
		if len(m.frames) == 0 {
			return nil
		}
		if len(outcomes) == MaxBranches {
			m.refuse("this step has more than %d branches: use Choose on fewer values, or in separate steps", MaxBranches)
		}
		if m.Spent-before > maxInstructions {
			m.refuse("the branches of this step take more than %d instructions between them: use Choose on fewer values", maxInstructions)
		}
		m.branch()
		m.Spent += int64(maxInstructions - m.fuel)
		if m.piece.pause.Text != "" {
			return nil
		}
		outcomes = append(outcomes, m.outcome)
		if !m.nextChoices() {
			return outcomes
		}
	}
}

func (m *Machine) branch() {
	if m.narrate {
		m.outcome.Story.Start = m.place()
	}
	if m.endless {
		m.outcome.Endless = m.endlessError()
		m.saveThread()
		return
	}
	m.proceed()
	if m.piece.pause.Text != "" {
		return
	}
	m.piece.goOnToEnd()
	m.outcome.signals = len(m.signals) > 0
	for i := 0; i < len(m.signals) && m.outcome.Status == vocab.Moved && !m.scouting; i++ {
		m.deliver(m.signals[i])
	}
	if m.outcome.Status == vocab.Moved {
		m.saveMemory()
	} else {
		m.outcome.Writes = nil
	}
	for _, cell := range m.dirty {
		if m.outcome.Status == vocab.Failed && !m.variable[cell] {
			m.outcome.Unmarked = append(m.outcome.Unmarked, cell)
		}
	}
	if m.outcome.Status >= vocab.Blocked {
		m.outcome.Violates, m.outcome.Counts = nil, nil
	}
}

// nextChoices moves to the next branch, like an odometer.
func (m *Machine) nextChoices() bool {
	for len(m.choices) > 0 {
		last := &m.choices[len(m.choices)-1]
		last.taken++
		if last.taken < last.of {
			return true
		}
		m.choices = m.choices[:len(m.choices)-1]
	}
	return false
}

// enter puts a process at the start of its body.
func (m *Machine) enter(process int) {
	m.frames, m.regs, m.self, m.endless = m.frames[:0], m.regs[:0], process, false
	m.resetStatics()
	m.pushValue(m.sys.Processes[process].body)
}

// proceed runs the current process until it stands before another step.
func (m *Machine) proceed() {
	switch m.run() {
	case panicked:
		m.outcome.Status = vocab.Failed
		if story := m.outcome.Story; story != nil {
			story.Failure = "panic: " + m.describePanic(m.escaped)
		}
	case yielded, finished:
		if m.piece.pause.Text == "" {
			m.saveThread()
		}
	}
}

// deliver restarts or interrupts a process, which then runs up to its next step.
func (m *Machine) deliver(s signal) {
	m.watch.reset(m.fuel)
	if s.panics.IsZero() {
		m.bindingsOf(ProcessSlot(s.process)) // the process's references to shared objects go with its stack
		m.enter(s.process)
	} else {
		m.loadThread(s.process)
		if len(m.frames) == 0 {
			return
		}
		m.endless = false
		m.raise(s.panics)
	}
	m.proceed()
}

// Holds evaluates a property's condition.
func (m *Machine) Holds(state State, condition Condition) (_ bool, err error) {
	defer fault.Catch(&err)
	m.begin(state)
	m.beginCondition(condition)
	return m.finishCondition(), nil
}

func (m *Machine) beginCondition(condition Condition) {
	m.mode = mode{observing: true, atomicAt: 1, conditionAt: 1}
	m.pushValue(condition.fn)
}

func (m *Machine) finishCondition() bool {
	why := m.run()
	m.Spent += int64(maxInstructions - m.fuel)
	if why == panicked {
		panic(fault.At(m.panickedAt.Position, "a property's condition panics: %s", m.describePanic(m.escaped)))
	}
	return why == finished && m.results[0].N != 0
}

// Initial returns the encoding of a cell's value after set-up.
func (m *Machine) Initial(cell int) (_ string, err error) {
	defer fault.Catch(&err)
	m.begin(nil)
	return m.encodeCell(cell), nil
}

// write records a slot's new encoding, replacing any earlier one of this step.
func (m *Machine) write(w Write) {
	if earlier := m.written(w.Slot); earlier != nil {
		*earlier = w
		return
	}
	m.outcome.Writes = append(m.outcome.Writes, w)
}

func (m *Machine) written(slot int) *Write {
	if i := slices.IndexFunc(m.outcome.Writes, func(w Write) bool { return w.Slot == slot }); i >= 0 {
		return &m.outcome.Writes[i]
	}
	return nil
}

// refuse abandons the model with an error at the running line.
func (m *Machine) refuse(format string, args ...any) {
	panic(fault.At(m.place().Position, format, args...))
}
