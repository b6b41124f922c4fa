package parallelapply

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/source/internal/parallel"
	"github.com/mc/mc/model/source/internal/slots"
	"github.com/mc/mc/model/source/server"
	"github.com/mc/mc/properties"
)

var order, once, progressKept, noError, noLeak, commitLocks, heedsErrors, poolReuse func(ok bool)

func declareProperties() {
	watch()
	properties.AtRest("detected", isOver)
	model.Describe("detected", "nothing comes to rest with work undone: the deadlock detector sees every cycle of waits")
	order = server.Assertion("order", "transactions commit and prepare in the publisher's order")
	once = server.Assertion("once", "each committed transaction arrives once, with just its changes, in order")
	progressKept = server.Assertion("progress-kept", "a commit or a PREPARE moves the origin to its own end, where a restart goes on")
	noError = server.Assertion("no-error", "the only errors are injected ones, deadlocks over the key, and news of either")
	noLeak = server.Assertion("no-leak", "at the end of the log no file, stream lock or hash entry is left over, and at most half the workers are idle")
	properties.Recoverable("progress", isOver)
	model.Describe("progress", "the whole log can always still be applied, unless the restarts run out")
	properties.NoSpin("no-spin")
	model.Describe("no-spin", "no process goes round a loop without sleeping")
	properties.NeverStuck("never-stuck")
	model.Describe("never-stuck", "no wait lasts for ever, even while others keep busy")
	commitLocks = server.Assertion("commit-locks", "a worker commits with its transaction lock, and before it says FINISHED")
	heedsErrors = server.Assertion("heeds-errors", "after SIGTERM a process begins at most one more message")
	poolReuse = server.Assertion("pool-reuse", "no worker is launched while one is idle, and none is terminated in the ordinary course")
	parallel.JudgeFiles()
	properties.AtRest("no-orphan", noOrphan)
	model.Describe("no-orphan", "at rest, every slot in use has a running worker, every worker a leader, and every segment a worker")
	if !canCollide || n.workers == 0 {
		properties.Scaffolding(func() {
			properties.Sometimes("finishes", func() bool { return drained })
			model.Describe("finishes", "some run applies the whole log")
		})
	}
}

// isOver is true when the log is applied, and when the last leader that the bound allows has failed.
func isOver() bool { return drained || left.launches == 0 && leaderLives == 0 }

func noOrphan() bool {
	workers := 0
	for i := range pool.Workers {
		if p := pool.Workers[i].Proc; !p.Gone() && !kin[p.ID].isLeader {
			workers++
			if kin[p.ID].leader == nil {
				return false
			}
		}
	}
	return slots.NoneLeaked() && parallel.SegmentsInUse() == workers
}
