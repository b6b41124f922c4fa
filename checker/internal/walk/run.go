// Package walk follows single runs of a model on the plain interpreter: to find
// which cells are written, to hunt for violations at random, and to check and
// shorten a counterexample without trusting the search that found it.
package walk

import (
	"context"
	"slices"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/vocab"
)

// Run is a state, and what each process can do in it.
type Run struct {
	Sys     *interp.System
	Machine *interp.Machine
	State   interp.Plain
	// Starts holds what each process did before its first step.
	Starts []interp.Outcome
	// Err is the first fault met. Once it is set, no process can move.
	Err error

	// ctx, if set, makes its end a fault.
	ctx  context.Context
	next []attempt
	memo *memo
	// reading collects the slots that the machine reads.
	reading []int
}

// attempt is a process's outcomes, or a condition's value, which stand until a slot that they read is written.
type attempt struct {
	known    bool
	holds    bool
	outcomes []interp.Outcome
	reads    []int
}

// Begin returns a run in the first state.
func Begin(sys *interp.System, machine *interp.Machine) *Run {
	state, starts, err := machine.First()
	r := From(sys, machine, state)
	r.Starts, r.Err = starts, err
	return r
}

// From returns a run in any state, which it will change.
func From(sys *interp.System, machine *interp.Machine, state interp.Plain) *Run {
	return &Run{Sys: sys, Machine: machine, State: state, next: make([]attempt, len(sys.Processes))}
}

// Until makes the end of a context the Err of the run and of its clones, and returns the run.
func (r *Run) Until(ctx context.Context) *Run {
	r.ctx = ctx
	return r
}

// Clone returns a run that can go on by itself, on the same machine.
func (r *Run) Clone() *Run {
	c := *r
	c.State, c.next = r.State.Clone(), slices.Clone(r.next)
	return &c
}

// Slot gives the machine a slot, and notes the read.
func (r *Run) Slot(slot int) string {
	if !slices.Contains(r.reading, slot) {
		r.reading = append(r.reading, slot)
	}
	return r.State.Slot(slot)
}

// Outcomes returns the branches of a process's next step.
func (r *Run) Outcomes(process int) []interp.Outcome {
	a := &r.next[process]
	if !a.known && r.Err == nil && r.ctx != nil {
		r.Err = r.ctx.Err()
	}
	if !a.known && r.memo != nil {
		*a = r.memo.steps[process].find(r.State)
	}
	if !a.known && r.Err == nil {
		r.reading = nil
		a.outcomes, r.Err = r.Machine.Step(r, process)
		a.known, a.reads = true, r.reading
		if r.memo != nil && r.Err == nil {
			r.memo.add(&r.memo.steps[process], r.State, *a)
		}
	}
	if r.Err != nil {
		return nil
	}
	return a.outcomes
}

// Reads returns the slots on which a process's next step depends.
func (r *Run) Reads(process int) []int {
	r.Outcomes(process)
	return r.next[process].reads
}

// Holds evaluates a condition, and returns the slots that it read.
func (r *Run) Holds(condition interp.Condition) (holds bool, reads []int) {
	if r.Err != nil {
		return false, nil
	}
	if r.memo != nil {
		if a := r.memo.treeOf(condition).find(r.State); a.known {
			return a.holds, a.reads
		}
	}
	r.reading = nil
	holds, r.Err = r.Machine.Holds(r, condition)
	if r.memo != nil && r.Err == nil {
		r.memo.add(r.memo.treeOf(condition), r.State, attempt{known: true, holds: holds, reads: r.reading})
	}
	return holds, r.reading
}

// Outcome returns what a move would do, or nil if it is not possible.
func (r *Run) Outcome(move interp.Move) *interp.Outcome {
	if move.Branch == interp.AtStart {
		return &r.Starts[move.Process]
	}
	if outcomes := r.Outcomes(move.Process); move.Branch < len(outcomes) && outcomes[move.Branch].Possible() {
		return &outcomes[move.Branch]
	}
	return nil
}

// Take makes a move, if it is possible. A step that fails changes nothing.
func (r *Run) Take(move interp.Move) *interp.Outcome {
	outcome := r.Outcome(move)
	if outcome == nil || move.Branch == interp.AtStart {
		return outcome
	}
	r.State.Apply(outcome.Writes)
	for p := range r.next {
		a := &r.next[p]
		a.known = a.known && !slices.ContainsFunc(outcome.Writes, func(w interp.Write) bool { return slices.Contains(a.reads, w.Slot) })
	}
	return outcome
}

// Moves appends every possible move.
func (r *Run) Moves(moves []interp.Move) []interp.Move {
	for p := range r.next {
		for branch, outcome := range r.Outcomes(p) {
			if outcome.Possible() {
				moves = append(moves, interp.Move{Process: p, Branch: branch})
			}
		}
	}
	return moves
}

// Runnable returns the first move that keeps the state from being at rest.
func (r *Run) Runnable() (move interp.Move, ok bool) {
	for p := range r.next {
		for branch, outcome := range r.Outcomes(p) {
			if outcome.Ordinary() {
				return interp.Move{Process: p, Branch: branch}, true
			}
		}
	}
	return move, false
}

// Breaks reports whether the state violates a property that is about single states.
func (r *Run) Breaks(property int) bool {
	p := r.Sys.Properties[property]
	if p.Kind.OfRest() {
		if _, busy := r.Runnable(); busy {
			return false
		}
	}
	switch p.Kind {
	case vocab.Always, vocab.AtRest:
		holds, _ := r.Holds(p.Condition)
		return !holds && r.Err == nil
	case vocab.Deadlock:
		for process := range r.next {
			if interp.Awaits(r.Outcomes(process)) {
				return true
			}
		}
	}
	return false
}

// StepBreaks reports whether a step violates a property that is about single steps.
func (r *Run) StepBreaks(property int, outcome *interp.Outcome) bool {
	if r.Sys.Properties[property].Kind == vocab.Assertions {
		return outcome.Status == vocab.Failed && outcome.Trap == nil
	}
	return slices.Contains(outcome.Violates, property)
}

// MarkWritten marks the cells that the possible steps write, and reports whether
// any is new. If so, the run's cached steps are dropped, and it leaves its memo.
func (r *Run) MarkWritten(variable []bool) (found bool) {
	for p := range r.next {
		for _, outcome := range r.Outcomes(p) {
			for _, cell := range outcome.Unmarked {
				variable[cell], found = true, true
			}
			for _, w := range outcome.Writes {
				if cell := r.Sys.CellOf(w.Slot); cell >= 0 && !variable[cell] {
					variable[cell], found = true, true
				}
			}
		}
	}
	if found {
		clear(r.next)
		r.memo = nil
	}
	return found
}
