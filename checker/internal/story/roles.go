package story

import (
	"slices"
	"strconv"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/traces"
)

// The way a run uses a variable tells what kind it is: a lock, a setting that is
// written once and read all the time, or a state that the processes take through its stages.

// weightOf is how much an access counts. The stages of a state always do. A lock counts
// little, as does an allowance that only runs down. A setting counts less the more it is
// read, and so do the insides of a primitive, unless the failed condition reads them.
func (a *analysis) weightOf(access interp.Access) float32 {
	const ofStage, inLibrary, ofLock, fewReads = 0.7, 0.7, 0.15, 3
	weight := a.weights[access.Node]
	switch {
	case a.stages[access.Slot] && access.Changes:
		return max(weight, ofStage)
	case a.stages[access.Slot] || a.decisive[access.Slot]:
		return weight
	case access.Inner && a.locks[access.Slot], a.allowances[access.Slot]:
		return ofLock * weight
	case access.Inner:
		weight *= inLibrary
	}
	return weight * min(1, fewReads/max(a.readsPerChange[access.Slot], 1))
}

// findStages marks the slots that take at least four values without just counting, and
// that one process changes and another reads.
func (a *analysis) findStages() {
	const leastValues = 4
	type use struct {
		values         []string
		changer        int
		reads, changes float32
		handedOver     bool
	}
	uses := map[int]*use{}
	for i, seen := range a.seen {
		for _, read := range seen.Reads {
			if u := uses[read.Slot]; u != nil {
				u.reads, u.handedOver = u.reads+1, u.handedOver || u.changer != a.moves[i].Process
			}
		}
		for _, w := range seen.Writes {
			at := slices.IndexFunc(a.trace.Steps[i].Changes, func(c traces.Change) bool { return c.Name == a.name(w.Slot) })
			if at < 0 {
				continue
			}
			change := a.trace.Steps[i].Changes[at]
			if uses[w.Slot] == nil {
				uses[w.Slot] = &use{values: []string{change.From}}
			}
			u := uses[w.Slot]
			u.values, u.changer, u.changes = append(u.values, change.To), a.moves[i].Process, u.changes+1
		}
	}
	a.stages, a.allowances, a.readsPerChange = map[int]bool{}, map[int]bool{}, map[int]float32{}
	for slot, u := range uses {
		// A stage is seldom come back to, unlike a message in a queue or a holder of a lock.
		distinct := len(slices.Compact(slices.Sorted(slices.Values(u.values))))
		emptied := slices.Contains(u.values[1:], u.values[0])
		a.stages[slot] = u.handedOver && !emptied && distinct >= leastValues && 3*distinct > 2*len(u.values) && !counts(u.values, -1, 1) && !a.locks[slot]
		a.allowances[slot] = len(u.values) > 2 && counts(u.values, -1)
		a.readsPerChange[slot] = u.reads / u.changes
	}
}

// counts reports whether values are numbers that only move by these amounts.
func counts(values []string, by ...int) bool {
	for i := range values[1:] {
		before, errBefore := strconv.Atoi(values[i])
		after, errAfter := strconv.Atoi(values[i+1])
		if errBefore != nil || errAfter != nil || !slices.Contains(by, after-before) {
			return false
		}
	}
	return true
}

// onlyLocks reports whether a step does no more than take or release a lock.
func (a *analysis) onlyLocks(index int) bool {
	changes := slices.DeleteFunc(slices.Clone(a.seen[index].Writes), func(w interp.Access) bool { return !w.Changes })
	return len(changes) > 0 && !slices.ContainsFunc(changes, func(w interp.Access) bool { return !a.locks[w.Slot] })
}

// findLocks marks the slots that only a wait takes from their first value, and that
// the same process has at least once put back.
func (a *analysis) findLocks() {
	const other = -1
	takers := map[int]int{}
	a.locks = map[int]bool{}
	for i, seen := range a.seen {
		for _, w := range seen.Writes {
			taker, held := takers[w.Slot]
			switch {
			case !w.Changes || held && taker == other:
			case held && taker == a.moves[i].Process:
				a.locks[w.Slot] = true
				delete(takers, w.Slot)
			case !held && seen.Wait != nil:
				takers[w.Slot] = a.moves[i].Process
			default:
				takers[w.Slot], a.locks[w.Slot] = other, false
			}
		}
	}
	for p, held := range a.waits {
		for _, read := range held.Reads {
			a.locks[read.Slot] = a.locks[read.Slot] && a.trace.Final[p].Status != traces.Blocked
		}
	}
}
