package reduce

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mc/mc/checker/internal/steps"
	"github.com/mc/mc/checker/internal/vocab"
)

// Fact is one thing that has been seen of a model, and that matters to fairness.
type Fact struct {
	Kind                    factKind
	Process, Position, Goal int32
	// First is the first slot that a step reads, after its process's own.
	First, Slot int32
}

type factKind uint8

const (
	goalReads    factKind = iota // a condition of Goal reads Slot
	takesFairly                  // Process has a Fairly step at Position, which reads Slot
	takesOther                   // there is a step at Position that is not one, or is optional
	blockedReads                 // a step at Position reads First, and Slot, and is blocked
	signalled                    // Process is restarted or interrupted
)

// Order says which steps must keep their order, although they commute.
type Order struct {
	// Sights lists what each goal reads.
	Sights []Sight
	// Visible lists slots. A step that changes one ends its strand.
	Visible []int32
	// Waits lists, for the slot that a Fairly step reads first, all that can block it.
	Waits []Wait
	// Avoidable lists the positions that a process can leave without taking the Fairly
	// step that is there. A step to one, or from one, ends its strand.
	Avoidable []int32
}

// Sight is a slot that a goal reads.
type Sight struct{ Goal, Slot int32 }

// Wait is a slot that some Fairly steps read first, and one that may keep them waiting.
type Wait struct{ First, Slot int32 }

func (o Order) equal(other Order) bool {
	return slices.Equal(o.Sights, other.Sights) && slices.Equal(o.Visible, other.Visible) &&
		slices.Equal(o.Waits, other.Waits) && slices.Equal(o.Avoidable, other.Avoidable)
}

// ObserveStep adds to the facts.
func (r *Reducer) ObserveStep(step steps.Step) {
	var fair, other bool
	for _, o := range step.Outcomes {
		if o.Status == vocab.Moved {
			obliges := o.Flags&(vocab.Fair|vocab.Optional) == vocab.Fair
			fair, other = fair || obliges, other || !obliges
		}
	}
	if other {
		r.Facts[Fact{Kind: takesOther, Position: step.Position}] = true
	}
	if fair {
		r.Facts[Fact{Kind: takesFairly, Process: int32(step.Process), Position: step.Position, Slot: noSlot}] = true
	}
	for _, read := range step.Reads[1:] {
		if fair {
			r.Facts[Fact{Kind: takesFairly, Process: int32(step.Process), Position: step.Position, Slot: read.Slot}] = true
		} else if !other {
			r.Facts[Fact{Kind: blockedReads, Position: step.Position, First: step.Reads[1].Slot, Slot: read.Slot}] = true
		}
	}
	for _, process := range step.Signals {
		r.Facts[Fact{Kind: signalled, Process: int32(process)}] = true
	}
}

const noSlot = -1

// ObserveCondition adds to the facts.
func (r *Reducer) ObserveCondition(condition int, reads []steps.Value) {
	goal := r.goalOf(condition)
	if goal < 0 {
		return
	}
	for _, read := range reads {
		r.Facts[Fact{Kind: goalReads, Goal: int32(goal), Slot: read.Slot}] = true
	}
}

// neededOrder works out the order from all the facts so far.
func (r *Reducer) neededOrder() Order {
	visible, fair, avoidable, waits := map[int32]bool{}, map[int32]bool{}, map[int32]bool{}, map[Wait]bool{}
	var sights []Sight
	for f := range r.Facts {
		if f.Kind == goalReads {
			sights = append(sights, Sight{f.Goal, f.Slot})
		}
		if f.Kind != takesFairly {
			continue
		}
		fair[f.Position] = true
		if r.Facts[Fact{Kind: takesOther, Position: f.Position}] && !r.Flaw.Is(IgnoreDodging) ||
			r.Facts[Fact{Kind: signalled, Process: f.Process}] && !r.Flaw.Is(IgnoreSignals) {
			avoidable[f.Position], visible[f.Slot] = true, true
		}
	}
	delete(visible, noSlot)
	for f := range r.Facts {
		if f.Kind == blockedReads && fair[f.Position] && f.Slot != f.First && !r.Flaw.Is(IgnoreLaterCells) {
			waits[Wait{f.First, f.Slot}] = true
		}
	}
	slices.SortFunc(sights, func(a, b Sight) int { return cmp.Or(cmp.Compare(a.Goal, b.Goal), cmp.Compare(a.Slot, b.Slot)) })
	return Order{
		Sights: sights, Visible: slices.Sorted(maps.Keys(visible)), Avoidable: slices.Sorted(maps.Keys(avoidable)),
		Waits: slices.SortedFunc(maps.Keys(waits), func(a, b Wait) int { return cmp.Or(cmp.Compare(a.First, b.First), cmp.Compare(a.Slot, b.Slot)) }),
	}
}
