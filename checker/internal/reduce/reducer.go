package reduce

import (
	"slices"

	"github.com/mc/mc/checker/internal/steps"
)

// Config describes the search that is to be reduced.
type Config struct {
	Table     *steps.Table
	Processes int
	// Goals holds the conditions of each property of fair runs.
	Goals [][]int
	Flaw  Flaw
}

// Reducer is what the threads share. Its methods are for when no Merger is at work.
type Reducer struct {
	Config
	Saved
	// checked is the number of facts that the order was last compared with.
	checked int
	// plans counts the plans made.
	plans int
}

// Saved is what a reducer has learned, and the plan that was last made from it. A
// checkpoint keeps it.
type Saved struct {
	Facts map[Fact]bool
	// Surveyed is set once the trial of the reductions is over.
	Surveyed bool
	// Fertile is set once some step has been seen to merge.
	Fertile bool
	// Misses counts the plans under which a forgotten cell was read.
	Misses int
	// Merging is false once merging has proved not to pay.
	Merging bool
	Order   Order
	Rules   []Rule
}

// New returns a reducer, from what was saved if that is not nil. It must come before
// the table's first lookup.
func New(config Config, saved *Saved) *Reducer {
	r := &Reducer{Config: config, Saved: Saved{Merging: true}}
	if saved != nil {
		r.Saved = *saved
	}
	if r.Facts == nil {
		r.Facts = map[Fact]bool{}
	}
	r.Table.SetProbed(r.Merging)
	if r.fair() {
		r.Table.SetObserver(r)
	}
	return r
}

// fair reports whether merging has to preserve which runs are fair.
func (r *Reducer) fair() bool { return r.Merging && len(r.Goals) > 0 }

// IsGoal reports whether a condition is among the Goals.
func (r *Reducer) IsGoal(condition int) bool { return r.goalOf(condition) >= 0 }

func (r *Reducer) goalOf(condition int) int {
	return slices.IndexFunc(r.Goals, func(goal []int) bool { return slices.Contains(goal, condition) })
}

// StopMerging leaves every step an edge of its own. The search must then begin again.
func (r *Reducer) StopMerging() {
	r.Merging = false
	r.Table.SetObserver(nil)
}

// Plan makes a new plan from all that is known. The search must then begin again.
func (r *Reducer) Plan() {
	r.plans++
	r.Order, r.checked = r.neededOrder(), len(r.Facts)
	r.dropMissedRules()
}

// Missed reports whether a cell has been read that the plan had forgotten.
func (r *Reducer) Missed() bool { return len(r.Table.Missed()) > 0 && !r.Flaw.Is(ReadForgotten) }

// Ordered reports whether the plan's order is still enough, after all that has been learned.
func (r *Reducer) Ordered() bool {
	if !r.fair() || r.checked == len(r.Facts) || r.Flaw.Is(SkipChecking) {
		return true
	}
	if !r.neededOrder().equal(r.Order) {
		return false
	}
	r.checked = len(r.Facts)
	return true
}
