package steps

import "github.com/mc/mc/checker/internal/code"

// Step is a step that has just been interpreted. Its slices last only for the call.
type Step struct {
	Process int
	// Position is where the process stands.
	Position int32
	// Reads is in the order of first reading, from the process's own slot.
	Reads    []Value
	Outcomes []Outcome
	// Signals lists the processes that it restarts or interrupts.
	Signals []int
}

// Observer is told of what is interpreted, under the table's lock: of each piece of a
// condition, and of the steps that are whole. If the model ever calls Fairly, all are.
type Observer interface {
	ObserveStep(Step)
	ObserveCondition(condition int, reads []Value)
}

// SetObserver must come before the first lookup, or else be given nil.
func (t *Table) SetObserver(o Observer) {
	whole := o != nil && t.sys.Program.Calls(code.InFairly)
	if whole != t.wholeSteps {
		t.dropTrees()
	}
	t.observer, t.wholeSteps = o, whole
}

func (t *Table) observe(root int, reads []Value, outcomes []Outcome) {
	switch processes := len(t.sys.Processes); {
	case t.observer == nil:
	case root < processes:
		t.observer.ObserveStep(t.step(root, reads, outcomes))
	default:
		t.observer.ObserveCondition(root-processes, reads)
	}
}

func (t *Table) step(process int, reads []Value, outcomes []Outcome) Step {
	own := reads[0]
	step := Step{Process: process, Position: t.slots[own.Slot].positions[own.Code], Reads: reads, Outcomes: outcomes}
	for _, outcome := range outcomes {
		for _, w := range outcome.Writes {
			if t.isProcess(w.Slot) && w.Slot != own.Slot {
				step.Signals = append(step.Signals, t.processIn(w.Slot))
			}
		}
	}
	return step
}

// ProcessSlot returns the slot of a process.
func (t *Table) ProcessSlot(process int) int32 { return int32(1 + process) }

func (t *Table) processIn(slot int32) int { return int(slot - t.ProcessSlot(0)) }

// Position returns where a process stands in a state.
func (c *Cursor) Position(process int, state []uint64) int32 {
	t := c.table
	slot := t.ProcessSlot(process)
	value := t.layout.get(state, int(slot))
	if int(value) >= len(c.positions[slot]) {
		t.mu.Lock()
		c.positions[slot] = t.slots[slot].positions
		t.mu.Unlock()
	}
	return c.positions[slot][value]
}
