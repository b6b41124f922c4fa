package logical

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// Allowance is how many more times something may go wrong in a run. None of it has to.
type Allowance struct {
	Left int
}

// Strikes reports whether the fault strikes here and now. Call it inside a step.
func (a *Allowance) Strikes() bool {
	if a.Left == 0 || model.Choose(2) == 0 {
		return false
	}
	a.Spend()
	return true
}

// Spend makes the step that calls it a fault: optional, and possible only while some
// of the allowance is left.
func (a *Allowance) Spend() {
	model.Maybe()
	model.Await(func() bool { return a.Left > 0 })
	a.Left--
}

// FailWorkers declares a process that may, so many times, make the worker attached to
// one of these slots raise FATAL between any two of its steps, or in a wait. The server
// stays up, so the worker's exit callbacks run. Set-up only.
func (ws *Workers) FailWorkers(name string, times int, message string, slots []Worker) *Allowance {
	faults := &Allowance{Left: times}
	if times == 0 {
		return faults
	}
	pg.Process(name, func() {
		for {
			model.Atomic(func() {
				faults.Spend()
				var victim *pg.Proc
				w := &slots[model.Choose(len(slots))]
				ws.Shared(func() { victim = w.Proc })
				model.Await(func() bool { return victim != nil })
				pg.Fail(victim, message)
			})
		}
	})
	return faults
}
