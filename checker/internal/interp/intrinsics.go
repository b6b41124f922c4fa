package interp

import (
	"slices"

	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/vocab"
)

func (m *Machine) intrinsic(f *frame, in *code.Instr, r []code.Value) stop {
	switch which := code.Intrinsic(in.N); {
	case which.Reflects():
		if !m.reflect(in, r) {
			return yielded
		}
	case which.Narrates():
		m.narration(in, r)
	case !which.Declares():
		if s := m.processCall(in, r); s != running {
			return s
		}
	case m.setUp == nil:
		m.refuse("%s is for set-up only: call it from Model, not from a process or a condition", m.calledName())
	default:
		m.declare(in, r)
	}
	f.pc++
	return running
}

// calledName is the function of package model or properties that is running.
func (m *Machine) calledName() string { return m.frames[len(m.frames)-1].fn.Name }

// processCall carries out the calls that shape a step.
func (m *Machine) processCall(in *code.Instr, r []code.Value) stop {
	a, b := m.get(r, in.A), m.get(r, in.B)
	switch code.Intrinsic(in.N) {
	case code.InSelf:
		if m.self < 0 {
			m.refuse("Self is called %s, where no process is running", m.context())
		}
		r[in.Dst] = code.Int(m.self)
	case code.InAtomic:
		if !m.mayStep() {
			return yielded
		}
		m.beginAtomic()
	case code.InAssert:
		if a.N == 0 {
			return m.fail(m.text(b))
		}
	case code.InCheck:
		if b.N == 0 {
			m.violate(int(a.N))
		}
	case code.InUnchecked:
		return m.trap(m.text(a), m.text(b))
	case code.InOverlap:
		m.beginSection(m.text(a))
	case code.InNewLife:
		m.requireProcess()
		m.resetStatics()
	case code.InPoll:
		m.outcome.Flags |= vocab.Paused
		m.outcome.polled = true
		m.explainWait()
	case code.InIdlePoll:
		m.outcome.mayIdle = true
	case code.InCount:
		m.requireProcess()
		m.outcome.Counts = append(m.outcome.Counts, m.text(a))
	case code.InFairly:
		m.requireProcess()
		if m.atomicAt == 0 {
			m.refuse("Fairly belongs inside model.Atomic, before its wait")
		}
		m.outcome.Flags |= vocab.Fair | vocab.FairBranch
	case code.InBlock, code.InIdle:
		m.outcome.Status = vocab.Idle
		if code.Intrinsic(in.N) == code.InBlock && m.outcome.Flags&vocab.Optional == 0 {
			m.outcome.Status = vocab.Blocked
		}
		m.explainWait()
		return abandoned
	case code.InTimer:
		m.outcome.Flags |= vocab.Timer
		m.explainWait()
	default:
		m.requireProcess()
		if !m.mayStep() {
			return yielded
		}
		if code.Intrinsic(in.N) == code.InChoose && m.pausesToChoose(a.N) {
			return yielded
		}
		m.stepCall(in, r)
	}
	return running
}

// stepCall carries out the calls that are steps, or parts of an Atomic one.
func (m *Machine) stepCall(in *code.Instr, r []code.Value) {
	a := m.get(r, in.A)
	switch code.Intrinsic(in.N) {
	case code.InWait:
		m.beginAtomic()
		m.conditionAt = len(m.frames)
		m.outcome.Flags = m.outcome.Flags&^vocab.FairBranch | vocab.Waited
	case code.InMaybe:
		m.outcome.Flags |= vocab.Optional
	case code.InPause:
		m.outcome.Flags |= vocab.Waited | vocab.Paused
	case code.InChoose:
		r[in.Dst] = code.Int(m.choose(a.N))
	case code.InRestart:
		m.signals = append(m.signals, signal{process: m.otherProcess(a.N)})
	case code.InInterrupt:
		v := m.get(r, in.B)
		if v.IsZero() {
			m.refuse("Interrupt needs a value to panic with, not nil")
		}
		m.publish([]code.Value{v})
		m.signals = append(m.signals, signal{process: m.otherProcess(a.N), panics: v})
	}
}

func (m *Machine) otherProcess(p int64) int {
	if p < 0 || p >= int64(len(m.sys.Processes)) {
		m.refuse("%s is given process %d, but there are %d", m.calledName(), p, len(m.sys.Processes))
	}
	if int(p) == m.self {
		m.refuse("%s is for another process: to end its own work a process returns or panics", m.calledName())
	}
	return int(p)
}

func (m *Machine) choose(n int64) int {
	if n < 1 || n > MaxBranches {
		m.refuse("Choose(%d): the number of values must be from 1 to %d", n, MaxBranches)
	}
	made := len(m.outcome.Choices)
	if made == len(m.choices) {
		if made == maxCallDepth {
			m.refuse("this step calls Choose more than %d times: does it never end?", maxCallDepth)
		}
		m.choices = append(m.choices, choice{of: int(n)})
	}
	if made >= m.piece.given && n > 1 {
		m.piece.goOnToEnd() // a piece that has several branches is a last one
	}
	m.outcome.Choices = append(m.outcome.Choices, m.choices[made].taken)
	return m.choices[made].taken
}

func (m *Machine) fail(message string) stop {
	if m.self < 0 || m.quiet > 0 {
		m.refuse("an Assert fails %s: %s", m.context(), message)
	}
	m.outcome.Status = vocab.Failed
	if story := m.outcome.Story; story != nil {
		story.Failure, story.End = "assertion failed: "+message, m.place()
	}
	return abandoned
}

func (m *Machine) violate(property int) {
	// A wait that blocks has no effect, so a violation in its condition would be lost.
	if m.self < 0 || m.readsOnly() {
		m.refuse("assertion %q is given false %s: only a process's own steps may call it", m.sys.Properties[property].Name, m.context())
	}
	if slices.Contains(m.outcome.Violates, property) {
		return
	}
	m.outcome.Violates = append(m.outcome.Violates, property)
	if story := m.outcome.Story; story != nil {
		if story.Violations == nil {
			story.Violations = map[int]Place{}
		}
		story.Violations[property] = m.place()
	}
}
