package logical

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical/internal/waits"
)

// Wait is a launch or a stop that is under way. Its Slot is nil in a process that is in
// neither, Stops tells a stop from a launch, and Current is false once the slot has
// been reserved again.
type Wait = waits.Wait[Worker]

// WaitOf returns the launch or stop that p is in.
func (ws *Workers) WaitOf(p *pg.Proc) Wait { return ws.waits[p.ID] }

// Waiting reports whether any process is in a launch or stop for which cond is true.
// It is for properties.
func (ws *Workers) Waiting(cond func(Wait) bool) bool {
	for p := range ws.waits {
		if ws.waits[p].Slot != nil && cond(ws.waits[p]) {
			return true
		}
	}
	return false
}

// GenerationChanged is generation != worker->generation, in a launch or a stop.
func (ws *Workers) GenerationChanged() bool { return !ws.waits[model.Self()].Current }

// EndWait belongs in the last hold of the lock in a launch or a stop. The caller's
// copy of the generation goes out of scope there.
func (ws *Workers) EndWait() {
	ws.Hooks.waitEnding(ws.waits[model.Self()])
	ws.waits.End()
}

// AbandonWait is for a process that an error has thrown out of a launch or a stop,
// and that lives on. A worker's exit does the same.
func (ws *Workers) AbandonWait() {
	if w := ws.waits[model.Self()].Slot; w != nil {
		ws.Hooks.waitAbandoned(w)
		ws.waits.End()
	}
}

// PollLatch is WaitLatch on MyLatch for 10 ms and, if it is set, ResetLatch. One step.
func (ws *Workers) PollLatch(*Worker) (wasSet bool) {
	if wasSet = pg.WaitAndResetLatch(pg.Poll); !wasSet {
		model.Note("its 10 ms wait times out")
	}
	return wasSet
}

// awaitSlot stands for a whole polling loop in a model with no postmaster. It blocks
// until cond, which it tests under the lock, or until an interrupt. One step.
func (ws *Workers) awaitSlot(cond func() bool, then func()) {
	for done := false; !done; {
		model.Atomic(func() {
			ws.Shared(func() {
				if done = cond(); done {
					then()
				}
			})
			me := pg.MyProc()
			model.Await(func() bool { return done || me.InterruptPending() && me.Interruptible() })
			if !done {
				pg.CHECK_FOR_INTERRUPTS()
			}
		})
	}
}
