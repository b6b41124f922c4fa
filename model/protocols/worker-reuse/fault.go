package workerreuse

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// crashWorkers may end any sync worker between any two of its steps.
func crashWorkers() {
	for range crashes {
		model.Atomic(func() {
			model.Maybe()
			w := &slots[model.Choose(len(slots))]
			model.Await(func() bool { return w.inUse })
			pg.Fail(w.proc, "it crashes")
			observeCrash()
		})
	}
}
