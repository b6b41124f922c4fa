package story

import (
	"context"
	"slices"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/vocab"
	"github.com/mc/mc/checker/internal/walk"
)

// Bounds on experiments, in steps: the longest run that they are tried on, all of
// them together, one process's way back to the script, and the way to rest. The second
// and the last grow with the run.
const (
	longestRehearsed = 2000
	rehearsalSteps   = 30_000
	longestDetour    = 80
	longestSettling  = 600
)

// stage replays a counterexample with changes, on a machine without narration.
type stage struct {
	ctx      context.Context
	property int
	script   []cue
	// before holds the run before each step, and after the last.
	before []*take
	budget int
}

// cue is a step of the counterexample, and where its process stood.
type cue struct {
	interp.Move
	index    int
	position uint64
	flags    vocab.Flags
}

// take is one try at the run.
type take struct {
	*walk.Run
	positions []uint64
	moves     []interp.Move
	// chosen holds where a process stood when it took an optional step, and struck when
	// another restarted or interrupted it.
	chosen, struck []uint64
	// trigger is what a LeadsTo starts from, until that has come about.
	trigger interp.Condition
	// answered lists the cues that were followed, by index.
	answered []int
	// read, unless nil, collects the slots that each process reads.
	read map[[2]int]bool
	// spoilt is set once anything is violated.
	spoilt bool
}

func newStage(ctx context.Context, first *walk.Run, c walk.Counterexample) *stage {
	s := &stage{ctx: ctx, property: c.Property, budget: rehearsalSteps + 20*len(c.Moves)}
	now := &take{Run: first.Clone(), positions: make([]uint64, len(first.Starts))}
	trigger := first.Sys.Properties[c.Property].Trigger
	if trigger.Exists() {
		if atOnce, _ := now.Holds(trigger); !atOnce {
			now.trigger = trigger
		}
	}
	for _, start := range first.Starts {
		now.note(start.Writes)
	}
	for i, move := range c.Moves {
		s.before = append(s.before, now.clone())
		position := now.positions[move.Process]
		s.script = append(s.script, cue{move, i, position, now.step(move).Flags})
	}
	s.before = append(s.before, now)
	return s
}

func (s *stage) end() *take { return s.before[len(s.script)] }

func (s *stage) spent() bool { return s.budget <= 0 || s.ctx.Err() != nil }

func (t *take) clone() *take {
	return &take{
		Run: t.Clone(), trigger: t.trigger, positions: slices.Clone(t.positions),
		moves: slices.Clip(t.moves), chosen: slices.Clip(t.chosen), struck: slices.Clip(t.struck),
	}
}

// processIn returns the process that a slot holds, or a negative number.
func (t *take) processIn(slot int) int {
	if t.Sys.CellOf(slot) >= 0 {
		return -1
	}
	return slot - interp.ProcessSlot(0)
}

func (t *take) note(writes []interp.Write) {
	for _, w := range writes {
		if p := t.processIn(w.Slot); p >= 0 {
			t.positions[p] = w.Position
		}
	}
}

func (t *take) step(move interp.Move) *interp.Outcome {
	outcome := t.Take(move)
	if isChosen(outcome.Flags) {
		t.chosen = append(t.chosen, t.positions[move.Process])
	}
	for _, w := range outcome.Writes {
		if p := t.processIn(w.Slot); p >= 0 && p != move.Process {
			t.struck = append(t.struck, t.positions[p])
		}
	}
	t.note(outcome.Writes)
	t.moves = append(t.moves, move)
	if t.trigger.Exists() {
		if holds, _ := t.Holds(t.trigger); holds {
			t.trigger = interp.Condition{}
		}
	}
	return outcome
}

// isChosen reports whether a step is a fault or a command, not an idle pass of a poll.
func isChosen(flags vocab.Flags) bool {
	return flags&(vocab.Optional|vocab.Paused) == vocab.Optional
}

// with returns the take as it would be if a slot held another value, or nil if that
// cannot be had: a reference to a shared object means nothing without its heap.
func (s *stage) with(t *take, slot int, value string) *take {
	cell := t.Sys.CellOf(slot)
	if cell < 0 || t.Sys.MayRefer(cell) && slices.ContainsFunc(s.before, func(t *take) bool { return t.State.Slot(interp.HeapSlot) != "" }) {
		return nil
	}
	other := t.clone()
	other.State.Apply([]interp.Write{{Slot: slot, Value: value}})
	other.Run = walk.From(t.Sys, t.Machine, other.State)
	return other
}

func (s *stage) play(t *take, move interp.Move) {
	s.budget--
	if t.read != nil {
		for _, slot := range t.Reads(move.Process) {
			t.read[[2]int{move.Process, slot}] = true
		}
	}
	outcome := t.step(move)
	t.spoilt = t.spoilt || outcome.Status == vocab.Failed || t.StepBreaks(s.property, outcome) || t.Breaks(s.property) || t.Err != nil
}

// branch returns a process's first possible move that fits.
func (t *take) branch(process int, fits func(*interp.Outcome) bool) (interp.Move, bool) {
	outcomes := t.Outcomes(process)
	for i := range outcomes {
		if outcomes[i].Possible() && fits(&outcomes[i]) {
			return interp.Move{Process: process, Branch: i}, true
		}
	}
	return interp.Move{}, false
}

// answer returns the move that comes nearest to a cue.
func (t *take) answer(c cue) (interp.Move, bool) {
	if outcome := t.Outcome(c.Move); outcome != nil && outcome.Flags == c.flags {
		return c.Move, true
	}
	if move, ok := t.branch(c.Process, func(o *interp.Outcome) bool { return o.Flags == c.flags }); ok {
		return move, true
	}
	return t.branch(c.Process, (*interp.Outcome).Ordinary)
}

// perform follows the cues as far as it can, always by the first that is allowed and
// whose process can move. A process that has gone another way runs on until it stands
// at a later cue of its own. It returns the cues that are left.
func (s *stage) perform(t *take, cues []cue, allowed func(cue) bool) []cue {
	detours := make([]int, len(t.positions))
	for moved := true; moved && !t.spoilt && !s.spent(); {
		moved = false
		tried := make([]bool, len(t.positions))
		for i := 0; i < len(cues) && !moved; i++ {
			p := cues[i].Process
			if tried[p] || !allowed(cues[i]) {
				continue
			}
			tried[p] = true
			at := slices.IndexFunc(cues, func(c cue) bool { return c.Process == p && c.position == t.positions[p] })
			var move interp.Move
			switch {
			case at > i: // it has left out some steps, and must wait for its turn again
				upTo := cues[at].index
				cues, moved = slices.DeleteFunc(cues, func(c cue) bool { return c.Process == p && c.index < upTo }), true
				continue
			case at == i:
				move, moved = t.answer(cues[i])
			case detours[p] < longestDetour:
				move, moved = t.branch(p, (*interp.Outcome).Ordinary)
				detours[p]++
			}
			if moved {
				s.play(t, move)
			}
			if moved && at == i {
				t.answered = append(t.answered, cues[i].index)
				cues = slices.Delete(cues, i, i+1)
			}
		}
	}
	return cues
}

// endsWell lets a take come to rest, and reports whether the violation is gone.
func (s *stage) endsWell(t *take) bool {
	p, limit := t.Sys.Properties[s.property], len(t.moves)+longestSettling+2*len(s.script)
	if !s.settle(t, limit) || t.Breaks(s.property) {
		return false
	}
	if p.Kind.OfRest() {
		return true
	}
	// What the other kinds forbid may only have been put off until a timer fires.
	for range 2 {
		for process := range t.positions {
			move, ok := t.branch(process, func(o *interp.Outcome) bool { return o.Flags&(vocab.Timer|vocab.Optional) == vocab.Timer })
			if !ok {
				continue
			}
			s.play(t, move)
			if !s.settle(t, limit) {
				return false
			}
		}
	}
	if p.Condition.Exists() {
		holds, _ := t.Holds(p.Condition)
		return holds && !t.trigger.Exists()
	}
	for process := range t.positions {
		if p.Kind == vocab.NeverStuck && interp.Awaits(t.Outcomes(process)) {
			return false
		}
	}
	return true
}

// settle gives the processes turns until none has an ordinary step.
func (s *stage) settle(t *take, limit int) bool {
	const turn = 40
	for moved := true; moved; {
		moved = false
		for p := range t.positions {
			for range turn {
				if t.spoilt || len(t.moves) > limit || s.spent() {
					return false
				}
				move, ok := t.branch(p, (*interp.Outcome).Ordinary)
				if !ok {
					break
				}
				s.play(t, move)
				moved = true
			}
		}
	}
	return t.Err == nil
}
