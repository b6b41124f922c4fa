package tablesync

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

func crashSyncWorkers() {
	for range syncCrashes {
		model.Atomic(func() { crash(&workers[model.Choose(tables)]) })
	}
}

func crashApplyWorker() {
	for range applyCrashes {
		model.Atomic(func() { crash(&leader) })
	}
}

// crash may end a worker between any two of its steps, or in a wait. The server
// stays up, so the worker's exit callbacks run.
func crash(w *LogicalRepWorker) {
	model.Maybe()
	model.Await(func() bool { return w.proc != nil })
	pg.Fail(w.proc, "it crashes")
}
