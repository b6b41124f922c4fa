package tablesync

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
	"github.com/mc/mc/model/source/internal/catalog"
	"github.com/mc/mc/model/source/internal/node"
	"github.com/mc/mc/model/source/internal/publisher"
	"github.com/mc/mc/model/source/internal/slots"
)

// role is what a process does for the subscription that has the tables.
type role int

const (
	bystander role = iota
	applying
	syncingTable
	syncingSequences
)

type job struct {
	role        role
	slot, table int
}

var (
	myJob = model.NewStatic("job", job{})
	// roles has that of each process of the pool, once it is attached.
	roles []role
)

func myRole() *role { return &roles[model.Self()-pool.Workers[0].Proc.ID] }

func jobIn(slot int) job {
	switch {
	case !slots.InUse(slot) || slots.Subscription(slot) != catalog.SubscriptionOid(subscription):
		return job{}
	case slots.IsLeader(slot):
		return job{role: applying, slot: slot}
	case slots.Table(slot) == 0:
		return job{role: syncingSequences, slot: slot}
	}
	return job{syncingTable, slot, slots.Table(slot) - catalog.TableOid(0)}
}

// Attached comes after logicalrep_worker_attach.
//
//mc:c mc_attached
func Attached(slot int) {
	adapters.Observe(func() {
		*myJob.Get() = jobIn(slot)
		*myRole() = myJob.Get().role
		if myJob.Get().role == applying {
			clear(skipped)
		}
	})
	switch myJob.Get().role {
	case bystander:
		idle()
	case applying:
		awaitLauncher()
	default:
	}
}

// idle is the rest of the life of the other subscription's worker.
func idle() {
	pg.Pqsignal(pg.SIGTERM, pg.Die)
	pg.BackgroundWorkerUnblockSignals()
	model.Waiting(func() model.Wait { return model.Wait{For: "changes from the publisher"} })
	model.Sleep(pg.MyProc().InterruptPending)
	pg.CHECK_FOR_INTERRUPTS()
}

func work(slot int, main func(slot int)) {
	pg.RegisterOnShmemExit(func(int) { *myRole() = bystander })
	main(slot)
}

// A slot's generation counts its launches, so a search ends only if launches do.
// Two errors can recur for ever in released versions, and each is let happen once.
var (
	launchesLeft int
	// refused means that a worker has found its origin still held by one that is exiting.
	// From then on, a launch waits for the exits under way.
	refused bool
	// doomed tells, by table, that a worker has failed for want of the slot that it was to go on from.
	// Its successors would do the same, and are not launched.
	doomed []bool
)

func boundLaunches() {
	doomed = make([]bool, n.tables)
	// A stale list of tables can cost each a needless launch, and so can each disturbance.
	disturbances := n.syncCrashes + n.applyCrashes + len(node.Commands)
	launchesLeft = (1 + disturbances) * (n.subs + 2*relations())
	adapters.WaitForRoom = true
}

// BeginLaunch comes before logicalrep_worker_launch, and says whether that is called.
//
//mc:c mc_begin_launch
func BeginLaunch(relid int) (may bool) {
	model.Waiting(func() model.Wait { return model.Wait{For: "an earlier worker to finish exiting"} })
	model.Atomic(func() {
		if table := relid - catalog.TableOid(0); table >= 0 && table < n.tables && doomed[table] && hasLostSlot(table) {
			return
		}
		model.Await(func() bool { return !refused || !someWorkerIsExiting() })
		may = launchesLeft > 0
		launchNeeded(may)
		if may {
			launchesLeft--
		}
		if pg.MyProc() == launcher && !n.late {
			launching = true
		}
	})
	return may
}

func hasLostSlot(table int) bool {
	return node.Row(table).State == catalog.FINISHEDCOPY && !publisher.SlotOf(subscription, table).Exists
}

func someWorkerIsExiting() bool {
	for i := range pool.Workers {
		if p := pool.Workers[i].Proc; !p.Running() && !p.Gone() {
			return true
		}
	}
	return false
}
