package origin

import (
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg/logical"
	"github.com/mc/mc/properties"
)

// declareScaffolding has the checks of the model itself, and the witnesses that the
// search reaches the races that the model is about.
func declareScaffolding() {
	properties.Scaffolding(func() {
		declareLiveness()
		declareContracts()
		declareWitnesses()
	})
}

func declareLiveness() {
	properties.NeverStuck("never-stuck")
	model.Describe("never-stuck", "every wait can end, even while the leader keeps restarting")
	properties.NoSpin("no-spin")
	model.Describe("no-spin", "no process loops without waiting")
	properties.AtRest("caught-up", func() bool { return dropped || origins[0].Busy() && progress() == txns })
	model.Describe("caught-up", "at rest the origin is held, and the recorded progress is the last transaction")
	if exits > 0 && maxWorkers > 0 {
		properties.LeadsTo("error-reported", workerFailed, func() bool { return !workerFailed() })
		model.Describe("error-reported", "a parallel worker's error ends its leader")
	}
}

func declareContracts() {
	properties.Always("progress-committed", progressCommitted)
	model.Describe("progress-committed", "no origin records a transaction that is not committed, even after recovery")

	properties.Always("no-stray-signal", noStraySignal)
	model.Describe("no-stray-signal", "SIGTERM reaches only a worker that is attached to its slot")

	stopCompletes := properties.Assertion("stop-completes")
	model.Describe("stop-completes", "the leader goes on only once a worker that it has stopped has left its slot")
	workers.Hooks.WaitEnding = func(wait logical.Wait) { stopCompletes(!wait.Stops || !wait.Current || !wait.Slot.InUse) }

	if outsider != nil {
		properties.Always("refusal-harmless", outsider.Running)
		model.Describe("refusal-harmless", "a backend that is refused an origin keeps its session")
	}

	maxIntrusions := intrusions.Left
	properties.Always("within-limits", func() bool {
		intruded := dropped || outsider != nil && outsider.SessionOrigin() != nil
		return intrusions.Left <= maxIntrusions && (!intruded || intrusions.Left < maxIntrusions)
	})
	model.Describe("within-limits", "each intrusion that succeeds uses up some of what the parameter allows")
}

func declareWitnesses() {
	witness := func(applies bool, name, doc string, cond func() bool) {
		if applies {
			properties.Sometimes(name, cond)
			model.Describe(name, doc)
		}
	}
	witness(true, "all-applied", "every transaction is committed", func() bool { return firstMissing() == 0 })
	witness(outsider != nil, "outsider-acquires", "the outsider acquires an origin", func() bool { return outsider.SessionOrigin() != nil })
	witness(outsider != nil, "outsider-drops", "the outsider drops an origin", func() bool { return dropped })
	if maxWorkers == 0 {
		return
	}
	leader, slot, seg, worker := &slots[0], &slots[1], &segments[1], parallelWorkers[0]
	witness(true, "worker-commits", "a parallel worker commits a transaction", func() bool { return seg.txn != 0 && commits[seg.txn] > 0 })
	witness(true, "worker-stopped", "the leader stops a parallel worker", worker.InterruptPending)
	witness(exits > 0 && stopWorkers, "stopped-before-setup", "an exiting leader stops a worker that has not set up the origin", func() bool {
		return leader.InUse && !leader.Proc.Running() && slot.LeaderPid == leader.Proc &&
			slot.Proc != nil && !worker.Running() && worker.SessionOrigin() == nil
	})
	witness(exits > 0, "worker-fails", "a parallel worker fails while its leader listens", workerFailed)
	witness(exits > 0, "worker-outlives-leader", "a new leader starts while its predecessor's worker is there", func() bool {
		return leader.InUse && slot.Proc != nil && slot.LeaderPid != leader.Proc
	})
}

func workerFailed() bool { return slots[0].InUse && slots[0].Proc.InterruptPending() }

func progressCommitted() bool {
	for _, o := range origins {
		if o.RemoteLSN != 0 && commits[o.RemoteLSN] == 0 {
			return false
		}
	}
	// Recovery must not undo a commit twice.
	return slices.Min(commits) >= 0
}

func noStraySignal() bool {
	for i, p := range parallelWorkers {
		if p.Running() && p.InterruptPending() && slots[1+i].Proc != p {
			return false
		}
	}
	return true
}

func progress() (lsn int) {
	for _, o := range origins {
		lsn = max(lsn, o.RemoteLSN)
	}
	return lsn
}
