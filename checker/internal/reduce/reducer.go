package reduce

import (
	"maps"
	"slices"

	"github.com/mc/mc/checker/internal/steps"
)

// Config describes the search that is to be reduced.
type Config struct {
	Table     *steps.Table
	Processes int
	// Goals lists the conditions of the properties of fair runs.
	Goals []int
	Flaw  Flaw
}

// Reducer is what the threads share: what has been learned, and the plan that was
// last made from it. Its methods are for when no Merger is at work.
type Reducer struct {
	Config
	facts map[Fact]bool
	// checked is the number of facts that the order was last compared with.
	checked int
	order   Order
}

// New returns a reducer. It must come before the table's first lookup.
func New(config Config) *Reducer {
	r := &Reducer{Config: config, facts: map[Fact]bool{}}
	if r.fair() {
		r.Table.SetObserver(r)
	}
	return r
}

// fair reports whether some property depends on which runs are fair.
func (r *Reducer) fair() bool { return len(r.Goals) > 0 }

// Covers reports whether the plan keeps all changes to a condition in sight, so that
// Extend need not be given it.
func (r *Reducer) Covers(condition int) bool {
	return slices.Contains(r.Goals, condition) && !r.Flaw.is(ReorderGoals)
}

// Learned grows with what is known.
func (r *Reducer) Learned() int { return len(r.facts) }

// Plan makes a new plan from all that is known. The search must then begin again.
func (r *Reducer) Plan() { r.order, r.checked = r.neededOrder(), len(r.facts) }

// Stands reports whether the plan is still right, after all that has been learned.
func (r *Reducer) Stands() bool {
	if r.checked == len(r.facts) || r.Flaw.is(SkipChecking) {
		return true
	}
	if !r.neededOrder().equal(r.order) {
		return false
	}
	r.checked = len(r.facts)
	return true
}

// Saved is a reducer as a checkpoint keeps it.
type Saved struct {
	Facts []Fact
	Order Order
}

// Save returns the reducer's state.
func (r *Reducer) Save() *Saved {
	return &Saved{Facts: slices.Collect(maps.Keys(r.facts)), Order: r.order}
}

// Restore puts a new reducer in a saved state.
func (r *Reducer) Restore(saved *Saved) {
	for _, f := range saved.Facts {
		r.facts[f] = true
	}
	r.order = saved.Order
}
