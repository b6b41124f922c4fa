package tablesync

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

// applied is the apply worker's progress, from which its successor goes on.
var applied int

// applyWorker is the apply worker's private memory.
type applyWorker struct {
	transaction
	stream
	tableStates []tableState
	// startedLately stands for last_start_times.
	startedLately []bool
	launchPutOff  bool
}

// tableState is what the apply worker uses of an entry of table_states_not_ready.
type tableState struct {
	listed   bool
	syncdone bool
	lsn      int
}

func listedAs(state logical.RelState, lsn int) tableState {
	if state == finalState {
		return tableState{listed: true, syncdone: true, lsn: lsn}
	}
	return tableState{listed: true}
}

// ApplyWorkerMain is one apply worker, from its start to its death.
//
//mc:mirrors worker.c:ApplyWorkerMain
func ApplyWorkerMain() {
	slot, task := &slots[0], logical.Apply(subid)
	pg.RegisterBeforeShmemExit(func(int) { workers.OnExit(slot, task) })
	a := &applyWorker{
		transaction:   newTransaction(),
		tableStates:   make([]tableState, tables),
		startedLately: make([]bool, tables),
	}
	model.Atomic(func() {
		workers.Occupy(slot, task)
		tableStatesValid, a.lsn = false, applied
		model.Note("starts at position %d", a.lsn)
		model.Log(`LOG: logical replication apply worker for subscription "<*>" has started`)
	})
	InitializeLogRepWorker()
	if rewait {
		// Its predecessor may have been waiting for a catch-up.
		a.process_syncing_tables_for_apply()
	}
	a.LogicalRepApplyLoop()
}

//mc:mirrors worker.c:LogicalRepApplyLoop
func (a *applyWorker) LogicalRepApplyLoop() {
	for {
		if a.lsn < txns {
			openSubscriptionRel()
		}
		a.walrcv_receive(apply_dispatch)
		a.process_syncing_tables_for_apply()
		if timedOut := a.nap(); timedOut && a.launchPutOff {
			a.launchPutOff = false
			clear(a.startedLately)
		}
	}
}

//mc:mirrors worker.c:apply_dispatch
func apply_dispatch(n int) {
	applied = n
	for relid := range tables {
		if should_apply_changes_for_rel(catalog[relid], n) {
			apply_handle_insert(relid, n)
		} else {
			model.Note("skips transaction %d for table %d, which is in %v", n, relid, catalog[relid].state)
		}
	}
}

// should_apply_changes_for_rel compares with where transaction n ends. The C has <=
// because it compares with where the commit record begins.
//
//mc:mirrors worker.c:should_apply_changes_for_rel
func should_apply_changes_for_rel(row SubscriptionRelState, n int) bool {
	return row.state == logical.READY || row.state >= caughtUpState && row.lsn < n
}

//mc:mirrors tablesync.c:FetchTableStates
func (a *applyWorker) FetchTableStates() {
	if tableStatesValid {
		model.Note("begins a pass with the list of tables that it has")
		return
	}
	model.Note("begins a pass, and must reload its list of tables")
	clear(a.tableStates)
	openSubscriptionRel()
	model.Atomic(func() {
		for relid, row := range catalog {
			if row.state != logical.UNKNOWN && row.state != logical.READY {
				a.tableStates[relid] = listedAs(row.state, row.lsn)
				model.Note("lists table %d as %v", relid, row.state)
			}
		}
		tableStatesValid = true
	})
}

//mc:mirrors tablesync.c:process_syncing_tables_for_apply
func (a *applyWorker) process_syncing_tables_for_apply() {
	model.Assert(!pg.IsTransactionState(), "a pass begins inside a transaction")
	a.FetchTableStates()
	for relid := range tables {
		switch rstate := a.tableStates[relid]; {
		case !rstate.listed:
		case !rstate.syncdone:
			a.attendTo(relid)
		case a.lsn >= rstate.lsn:
			a.tableStates[relid], a.startedLately[relid] = tableState{}, false
			a.lockSubscription()
			if applyDropsOrigin {
				a.replorigin_drop_by_name(relid)
			}
			a.UpdateSubscriptionRelState(relid, logical.READY, 0, true)
		}
	}
	a.CommitTransactionCommand()
}

// attendTo serves the worker of an unfinished table, or launches one.
//
//mc:mirrors tablesync.c:process_syncing_tables_for_apply
func (a *applyWorker) attendTo(relid int) {
	var mustWait bool
	model.Atomic(func() {
		hasRoom := false
		workers.Shared(func() {
			if w := workers.Find(subid, relid); w != nil {
				mustWait = a.serve(w)
			} else {
				hasRoom = workers.Count(subid, logical.SyncWorker) < maxSyncWorkers
			}
		})
		if hasRoom && watched.retryIntervalOver(a, relid) {
			a.startedLately[relid] = true
			workers.Launch(logical.Sync(subid, relid))
		}
	})
	if mustWait {
		if !holdTx {
			a.CommitTransactionCommand()
		}
		workers.Parts.WaitForCatchUp(workers, subid, relid, finalState, func() logical.RelState { return GetSubscriptionRelState(relid).state })
	}
}

// serve reports whether the apply worker must now wait for w's catch-up.
func (a *applyWorker) serve(w *logical.Worker) bool {
	switch found := w.OrderCatchUp(a.lsn); {
	case found.Relstate == logical.SYNCWAIT:
		w.Wakeup()
	case rewait && found.Relstate >= logical.CATCHUP:
		model.Note("finds %v in %v, and waits for it", w.Proc.ID, found.Relstate)
	default:
		a.tableStates[w.Relid] = listedAs(found.Relstate, found.RelstateLSN)
		model.Note("finds %v in %v, and does not wait for it", w.Proc.ID, found.Relstate)
		return false
	}
	return true
}

// retryIntervalOver tests wal_retrieve_retry_interval, which may have passed at any
// time, and has once the main loop has slept until its timeout.
func (a *applyWorker) retryIntervalOver(relid int) bool {
	if a.startedLately[relid] && model.Choose(2) == 1 {
		a.launchPutOff = true
		model.Note("puts off the launch: table %d's last one was too recent", relid)
		return false
	}
	return true
}
