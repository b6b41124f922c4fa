package interp

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/fault"
	"github.com/mc/mc/checker/internal/vocab"
)

// A step that loops over ten queues depends on all ten, but what it does with the
// last depends on little of the first: perhaps on one count. So a step, or a
// condition, can be run in pieces. A piece ends in a pause, which encodes all that
// the run still knows: its stack, and the cells that it has written. It forgets what
// it has only read. Runs that differ in nothing else reach equal pauses, and whoever
// caches pieces then needs the rest only once. A Choose pauses too, so that each of
// its branches depends only on what that branch reads.
//
// A piece begins on a fresh machine, so it cannot depend on anything that the pause
// leaves out. A run that has changed a shared object does not pause again.

// Pause is a run that has stopped in the middle of a step or a condition.
type Pause struct {
	// Text is empty if the run came to its end instead.
	Text string
	// Branches is the number of values of the Choose that the run stands at, or 0.
	Branches int
}

// Piece says where a run begins: after a pause and, at a Choose, with one of its
// values. The zero Piece is the start of the step or condition.
type Piece struct {
	Pause
	Choice int
}

// Patience is how many cells a piece reads before it pauses: in straight code, and
// once it has gone round a loop.
type Patience struct{ Straight, Looping int }

// Never is the number of reads after which a piece that should not pause does.
const Never = math.MaxInt

const (
	// maxPieces ends the pauses of one run, so that an endless loop is noticed.
	maxPieces = 1 << 12
	// MaxSpread bounds the product of the Chooses at which one run pauses.
	MaxSpread = 1 << 8
)

var laterPatience = Patience{Straight: 6, Looping: 1}

// piece is the machine's account of the piece that it is running.
type piece struct {
	patience Patience
	// reads counts the cells read, and limit is the count at which to pause.
	reads, limit int
	// number counts the pauses so far. With it in each, they cannot form a cycle.
	number int
	// spread is the product of the Chooses paused at, or 0 if no more may be.
	spread int
	// given is 1 if the value of the first Choose is given.
	given int
	// held is set if the process had references to shared objects when the step began.
	held  bool
	tally tally
	// bound holds the references of the pause being decoded.
	bound []code.Value
	pause Pause
}

// tally is how far the counting of a split map has got.
type tally struct{ looked, found int }

// goOnToEnd makes this the last piece.
func (p *piece) goOnToEnd() { p.patience.Looping, p.limit, p.spread = Never, Never, 0 }

// StepPiece runs one piece of a process's step. If it does not pause, it returns the
// branches that it ends in, and their Writes are those of the whole step. The step's
// branches are those of its last pieces, in order of the values chosen.
func (m *Machine) StepPiece(state State, process int, from Piece, first Patience) (_ []Outcome, _ Pause, err error) {
	defer fault.Catch(&err)
	outcomes := m.branchesFrom(state, process, from, first)
	if pause := m.piece.pause; pause.Text != "" {
		return nil, pause, nil
	}
	return m.judgePolls(state, process, outcomes), Pause{}, nil
}

// HoldsPiece runs one piece of a condition. If it does not pause, it returns the value.
func (m *Machine) HoldsPiece(state State, condition Condition, from Piece) (_ bool, _ Pause, err error) {
	defer fault.Catch(&err)
	m.begin(state)
	if from.Text == "" {
		m.beginPiece(laterPatience)
		m.beginCondition(condition)
	} else {
		m.resume(from, -1)
	}
	return m.finishCondition(), m.piece.pause, nil
}

func (m *Machine) beginPiece(patience Patience) {
	m.piece.patience, m.piece.limit = patience, patience.Straight
	// A Poll is judged by the number of its branch in the whole step, which a piece does not know.
	if !m.sys.polls && patience.Looping != Never {
		m.piece.spread = 1
	}
}

// pauses reports whether the run, which is about to touch shared state, has paused instead.
func (m *Machine) pauses() bool {
	return m.piece.reads >= m.piece.limit && m.quiet == 0 && m.pause(0)
}

// pausesInScan is pauses for an instruction that loops over cells, and can go on where it was.
func (m *Machine) pausesInScan() bool {
	m.piece.limit = min(m.piece.limit, m.piece.patience.Looping)
	stepped := m.stepped
	m.stepped = stepped && m.atomicAt > 0 // outside Atomic, the instruction is the step
	paused := m.pauses()
	m.stepped = stepped
	return paused
}

// pausesToChoose reports whether the run has paused before a Choose of n values.
func (m *Machine) pausesToChoose(n int64) bool {
	p := &m.piece
	if m.atomicAt == 0 || n < 2 || p.spread == 0 || n > int64(MaxSpread/p.spread) || len(m.outcome.Choices) < p.given {
		return false
	}
	return m.pause(int(n))
}

// pause encodes the run, if it can be. If not, the run goes on to its end.
func (m *Machine) pause(branches int) bool {
	p, o := &m.piece, &m.outcome
	overwritten := func(cell int) bool { return m.isOpen(m.sys.CellSlot(cell)) }
	if m.heapDirty || len(m.signals)+len(o.Violates)+len(o.Counts) > 0 || o.polled || o.mayIdle || p.number == maxPieces || slices.ContainsFunc(m.dirty, overwritten) {
		p.goOnToEnd()
		return false
	}
	m.encoder.begin(false)
	m.encoder.putNumber(len(m.dirty))
	for _, cell := range m.dirty {
		m.encoder.putNumber(cell)
		m.encoder.put(m.cells[cell])
	}
	m.appendThread()
	homeless := func(v code.Value) bool { return m.objects[v.Obj].home == 0 }
	if len(m.encoder.out) > maxSlotBytes || slices.ContainsFunc(m.encoder.bound, homeless) {
		p.goOnToEnd()
		return false
	}
	held := p.held || m.self >= 0 && m.isOpen(ProcessSlot(m.self))
	head := putNumbers(m.encoder.head[:0], p.number+1, p.spread*max(1, branches), p.tally.looked, p.tally.found,
		int(o.Flags), m.atomicAt, m.conditionAt, bit(m.stepped)|bit(held)<<1, len(m.encoder.bound))
	for _, v := range m.encoder.bound {
		head = putNumbers(head, int(m.objects[v.Obj].home), int(m.objects[v.Obj].ordinal), v.Offset(), v.Extent(), v.Length())
	}
	m.encoder.head = append(head, m.encoder.out...)
	p.pause = Pause{Text: string(m.encoder.head), Branches: branches}
	return true
}

func putNumbers(text []byte, numbers ...int) []byte {
	for _, n := range numbers {
		text = binary.AppendUvarint(text, uint64(n))
	}
	return text
}

func bit(b bool) int { return int(code.Bool(b).N) }

// resume puts a fresh machine where a pause was. process is -1 for a condition.
func (m *Machine) resume(from Piece, process int) {
	p, d := &m.piece, decoder{Machine: m, slot: paused, text: from.Text, met: m.met[:0]}
	p.patience, p.limit, p.given = laterPatience, laterPatience.Straight, min(from.Branches, 1)
	p.number, p.spread, p.tally.looked, p.tally.found = d.number(), d.number(), d.number(), d.number()
	m.outcome.Flags, m.atomicAt, m.conditionAt = vocab.Flags(d.number()), d.number(), d.number()
	bits := d.number()
	m.stepped, p.held, m.observing = bits&1 != 0, bits&2 != 0, process < 0
	for range d.number() {
		home := m.holderOf(d.number())
		id := m.objectAt(home, d.number())
		home.resumed = true
		v := d.window(code.Ref)
		v.Obj = id
		p.bound = append(p.bound, v)
	}
	for range d.number() {
		cell := d.number()
		m.markAssigned(cell)
		m.cells[cell] = d.value()
	}
	d.thread(process)
}
