// Package reduce decides which steps may be taken at once after the same
// process's step before, so that the state between them is never stored. A step
// qualifies where nothing that the other processes could do first touches what it
// touches. docs/reduction.md has the argument.
//
// What they could do is read off the steps learned so far. That is optimistic, so
// every step learned later is checked against the permits that have been used.
package reduce

import (
	"encoding/binary"
	"slices"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/steps"
)

// anyCode stands for the value of a slot that is not a lock.
const anyCode = ^uint32(0)

// Sketch is a step without its data, except for the values of locks.
type Sketch struct {
	Process  int
	Position int32
	// Reads is in the order of first reading. Writes joins all the branches.
	Reads, Writes []steps.Value
	Next          []int32
	Waits         bool
	// Fair and Unfair say that some branch is, and is not, a Fairly step.
	Fair, Unfair bool
	// Plain marks a step with one ordinary outcome that concerns no other process.
	Plain bool
}

// Sight is a slot that a condition reads.
type Sight struct {
	Condition int
	Slot      int32
}

// Knowledge is all that has been observed.
type Knowledge struct {
	// Locks marks the slots that some step waits on and then writes. It is fixed
	// by the first plan; until then sketches keep every value.
	Locks    []bool
	Sketches []Sketch
	// Visible lists what the properties read in states that are not at rest.
	Visible []Sight
	// Watches marks the conditions that are still looked at in such states.
	Watches []bool
}

func (r *Reducer) sketch(step steps.Step) Sketch {
	s := Sketch{Process: step.Process, Position: step.Position, Reads: slices.Clone(step.Reads), Next: step.Next}
	for _, outcome := range step.Outcomes {
		s.Writes = append(s.Writes, outcome.Writes...)
		if outcome.Status <= interp.Failed {
			s.Fair, s.Unfair = s.Fair || outcome.Flags&interp.Fair != 0, s.Unfair || outcome.Flags&interp.Fair == 0
		}
		s.Waits = s.Waits || outcome.Flags&interp.Waited != 0
	}
	if len(step.Outcomes) == 1 && len(step.Next) == 1 {
		only := step.Outcomes[0]
		s.Plain = only.Status == interp.Moved && only.Flags&^interp.Waited == 0 && (only.Rare == nil || only.Rare.OnlyCounts())
		s.Plain = s.Plain || r.flaw == MergeOptional && only.Status == interp.Moved && only.Rare == nil
	}
	r.blur(&s)
	return s
}

func (r *Reducer) blur(s *Sketch) {
	for _, values := range [][]steps.Value{s.Reads, s.Writes} {
		for i, v := range values {
			if r.Locks != nil && !r.Locks[v.Slot] {
				values[i].Code = anyCode
			}
		}
	}
}

func (s *Sketch) key() string {
	key := binary.AppendUvarint(nil, uint64(s.Position))
	for _, flag := range []bool{s.Waits, s.Plain, s.Fair, s.Unfair} {
		if key = append(key, 0); flag {
			key[len(key)-1] = 1
		}
	}
	for _, values := range [][]steps.Value{s.Reads, s.Writes} {
		key = binary.AppendUvarint(key, uint64(len(values)))
		for _, v := range values {
			key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(v.Slot)), uint64(v.Code+1))
		}
	}
	for _, position := range s.Next {
		key = binary.AppendUvarint(key, uint64(position))
	}
	return string(key)
}

func (r *Reducer) remember(s Sketch) {
	if key := s.key(); !r.seen[key] {
		r.seen[key], r.Sketches = true, append(r.Sketches, s)
	}
}

// ObserveStep adds to the knowledge.
func (r *Reducer) ObserveStep(step steps.Step) { r.remember(r.sketch(step)) }

// ObserveCondition adds to the knowledge.
func (r *Reducer) ObserveCondition(condition int, reads []steps.Value) {
	for _, read := range reads {
		if sight := (Sight{condition, read.Slot}); r.Watches[condition] && !slices.Contains(r.Visible, sight) {
			r.Visible = append(r.Visible, sight)
		}
	}
}

// Unwatch forgets a condition that will not be evaluated again. Plan must follow.
func (r *Reducer) Unwatch(condition int) {
	r.Watches[condition] = false
	r.Visible = slices.DeleteFunc(r.Visible, func(s Sight) bool { return s.Condition == condition })
}

// acquired lists what a waiting step writes to the cells that it has read.
func (r *Reducer) acquired(s *Sketch) (values []steps.Value) {
	for _, w := range s.Writes {
		if s.Waits && int(w.Slot) > r.processes && slices.ContainsFunc(s.Reads, func(v steps.Value) bool { return v.Slot == w.Slot }) {
			values = append(values, w)
		}
	}
	return values
}

// FindLocks settles which slots count as locks. A wrong guess costs only reduction.
func (r *Reducer) FindLocks() {
	r.Locks = make([]bool, r.slots)
	for i := range r.Sketches {
		for _, v := range r.acquired(&r.Sketches[i]) {
			r.Locks[v.Slot] = true
		}
	}
	detailed := r.Sketches
	r.Sketches, r.seen = nil, map[string]bool{}
	for _, s := range detailed {
		r.blur(&s)
		r.remember(s)
	}
}
