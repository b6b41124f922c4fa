package story

import (
	"fmt"
	"slices"

	"github.com/mc/mc/checker/internal/interp"
)

// mostStrikes bounds the other moments at which a fault is tried, in each direction.
const mostStrikes = 25

// tellFault finds what the last fault has to come after, or failing that, before.
func (a *analysis) tellFault() {
	if fault, victim, flag := a.lastFault(); fault >= 0 && !a.tellEarlierStrike(fault, victim, flag) {
		a.tellLaterStrike(fault, victim)
	}
}

// tellEarlierStrike looks for the victim's last step such that all ends well if the fault comes before it.
func (a *analysis) tellEarlierStrike(fault, victim, flag int) bool {
	named := -1
	for i, tried := fault-1, 0; i >= 0 && tried < mostStrikes && !a.stage.spent(); i-- {
		if a.moves[i].Process != victim {
			continue
		}
		if len(a.trace.Steps[i].Changes) > 0 && (named < 0 || a.worth[i] > a.worth[named]) {
			named = i
		}
		// A signal strikes only where its victim looks for one, which may spare it several steps.
		if named < 0 || flag != atOnce && find(a.seen[i].Reads, flag) == nil {
			continue
		}
		if a.strikeBefore(i, fault) {
			a.point("race", fmt.Sprintf("The fault in step %d strikes %s after its step %d. If it strikes before that step, the run ends well.",
				fault+1, a.trace.Processes[victim], named+1), named, fault)
			return true
		}
		tried, named = tried+1, -1
	}
	return false
}

// tellLaterStrike looks for a bystander's first step such that all ends well if the fault comes after it.
func (a *analysis) tellLaterStrike(fault, victim int) {
	s, striker := a.stage, a.moves[fault].Process
	held := func(process int) bool { return process == victim || process == striker }
	for i, tried := fault+1, 0; i < len(a.seen) && tried < mostStrikes && !s.spent(); i++ {
		if held(a.moves[i].Process) {
			continue
		}
		tried++
		t := s.before[fault].clone()
		cues := s.perform(t, slices.Clone(s.script[fault:]), func(c cue) bool { return c.index <= i && !held(c.Process) })
		if !slices.Contains(t.answered, i) {
			return // that step needs the fault
		}
		s.perform(t, cues, func(cue) bool { return true })
		if includes(t.chosen, s.end().chosen) && includes(t.struck, s.end().struck) && s.endsWell(t) {
			a.point("race", fmt.Sprintf("The fault in step %d strikes %s before %s takes step %d. If it strikes after that step, the run ends well.",
				fault+1, a.trace.Processes[victim], a.trace.Steps[i].Process, i+1), fault, i)
			return
		}
	}
}

// atOnce is the flag of a fault that needs no look from its victim.
const atOnce = -1

// lastFault returns the last optional step that ends or interrupts another process, or
// -1. It may do so by a flag, the slot in which the victim later finds a signal.
func (a *analysis) lastFault() (fault, victim, flag int) {
	for i, seen := range slices.Backward(a.seen) {
		if !a.trace.Steps[i].Optional {
			continue
		}
		if len(seen.Signalled) > 0 {
			return i, seen.Signalled[0], atOnce
		}
		for _, w := range seen.Writes {
			if look := a.nextLook(i, w); look >= 0 && a.raisesSoon(look) {
				return i, a.moves[look].Process, w.Slot
			}
		}
	}
	return -1, 0, atOnce
}

// nextLook is the first step of another process that reads what a step has changed, other than to wait, or -1.
func (a *analysis) nextLook(step int, w interp.Access) int {
	for i := step + 1; i < len(a.seen) && w.Changes; i++ {
		if read := find(a.seen[i].Reads, w.Slot); read != nil && !read.Waits && a.moves[i].Process != a.moves[step].Process {
			return i
		}
	}
	return -1
}

// raisesSoon reports whether a step, or the next of its process, raises an error.
func (a *analysis) raisesSoon(step int) bool {
	next := slices.IndexFunc(a.moves[step+1:], func(m interp.Move) bool { return m.Process == a.moves[step].Process })
	return a.seen[step].Raised != 0 || a.seen[step+1+next].Raised != 0
}

// strikeBefore reports whether all ends well if the victim of a fault stops short of one of its steps.
func (a *analysis) strikeBefore(step, fault int) bool {
	s, victim := a.stage, a.moves[step].Process
	t := s.before[step].clone()
	cues := slices.DeleteFunc(slices.Clone(s.script[step:]), func(c cue) bool { return c.Process == victim && c.index < fault })
	cues = s.perform(t, cues, func(c cue) bool { return c.index <= fault && c.Process != victim })
	if !slices.Contains(t.answered, fault) {
		return false
	}
	s.perform(t, cues, func(cue) bool { return true })
	return includes(t.chosen, s.end().chosen) && s.endsWell(t)
}
