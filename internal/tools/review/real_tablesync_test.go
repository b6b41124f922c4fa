package review_test

import "testing"

const (
	tablesyncC = "src/backend/replication/logical/tablesync.c"
	commandsC  = "src/backend/commands/subscriptioncmds.c"
	accessorsC = "src/backend/catalog/pg_subscription.c"

	forApply, forSync = "process_syncing_tables_for_apply", "process_syncing_tables_for_sync"
	syncStart         = "LogicalRepSyncTableStart"
)

func in(file, function, pattern, with string) []edit { return []edit{{file, function, pattern, with}} }

func TestPatchesToTheRealTableSync(t *testing.T) {
	reviewAll(t, "tablesync", []realPatch{
		{"the change at SYNCDONE's LSN is skipped", in(workerC, "should_apply_changes_for_rel", `<=`, "<"), 1, "breaks exactly-once"},
		{"tables are attended to within a transaction", in(workerC, "LogicalRepApplyLoop", `!in_remote_transaction &&`, ""), 1, "breaks exactly-once"},
		{"a sync worker applies every table's changes", in(workerC, "should_apply_changes_for_rel", `== rel->localreloid`, "!= InvalidOid"), 1, "breaks exactly-once"},
		{"READY before the apply worker is there", in(tablesyncC, forApply, `current_lsn >=`, "current_lsn <="), 1, "breaks exactly-once"},
		{"the catch-up has to pass its target", in(tablesyncC, forSync, `>=`, ">"), 1, "breaks eventually-ready"},
		{"the catch-up's target is the lesser LSN", in(tablesyncC, forApply, `\bMax\b`, "Min"), 1, "breaks exactly-once"},
		{"wakeup for CATCHUP dropped", in(tablesyncC, forApply, `logicalrep_worker_wakeup_ptr`+call, ";"), 1, "breaks catchup-prompt"},
		{"wakeup for SYNCWAIT dropped", in(tablesyncC, "wait_for_worker_state_change", `logicalrep_worker_wakeup_ptr`+call, ";"), 1, "breaks handover-prompt"},
		{"no wait for the catch-up", in(tablesyncC, forApply, `wait_for_relation_state_change`+call, ";"), 1, "breaks exactly-once"},
		{"spinlock dropped", in(tablesyncC, forApply, `SpinLock\w+`+call, ";"), 1, "breaks assertions"},
		{"the sync slot is kept", in(tablesyncC, forSync, `ReplicationSlotDropAtPubNode`+call, ";"), 1, "breaks no-leak"},
		{"the origin is dropped while in use", in(tablesyncC, forSync, `replorigin_session_reset`+call, ";"), 1, "breaks never-stuck"},
		{"the origin is not moved to the copy", in(tablesyncC, syncStart, `replorigin_advance`+call, ";"), 1, "breaks progress-kept"},
		{"the copy does not use the slot's snapshot", in(tablesyncC, syncStart, `CRS_USE_SNAPSHOT`, "CRS_NOEXPORT_SNAPSHOT"), 1, "breaks progress-kept"},
		{"the copy is at another isolation level", in(tablesyncC, syncStart, `REPEATABLE READ"`, `READ COMMITTED"`), 3, "trap walrcv_exec"},
		{"a failed copy's slot is kept", in(tablesyncC, syncStart, `ReplicationSlotDropAtPubNode`+call, ";"), 1, "breaks no-unexpected-error"},
		{"a successor starts from the beginning", in(tablesyncC, syncStart, `replorigin_session_get_progress`+call, "0;"), 1, "breaks exactly-once"},
		{"the apply worker leaves the origin", in(tablesyncC, forApply, `replorigin_drop_by_name`+call, ";"), 1, "breaks no-leak"},
		{"an invalidation is lost", in(tablesyncC, "FetchTableStates", `if \(\w+ == \w+STARTED\)`, ""), 1, "breaks eventually-ready"},
		{"a refresh leaves the worker running", in(commandsC, "AlterSubscription_refresh", `logicalrep_worker_stop`+call, ";"), 1, "breaks stopped-first"},
		{"a refresh removes every table", in(commandsC, "AlterSubscription_refresh", `(RemoveSubscriptionRel\([^,]*,) relid`, "$1 InvalidOid"), 1, "breaks state-order"},
		{"prepared transactions are always asked for", in(workerC, "set_stream_options", `twophase = false`, "twophase = true"), 3, "trap walrcv_startstreaming"},
		{"a worker starts without the subscription's lock", in(workerC, "InitializeLogRepWorker", `LockSharedObject`+call, ";"), 1, "breaks stopped-first"},
		{"DROP takes a shared lock", in(commandsC, "DropSubscription", `0, AccessExclusiveLock`, "0, AccessShareLock"), 1, "breaks stopped-first"},
		{"DROP leaves the sync slots", in(commandsC, "DropSubscription", `!= SUBREL_STATE_SYNCDONE`, "== SUBREL_STATE_SYNCDONE"), 1, "breaks no-leak"},
		{"a row is written without the lock", in(accessorsC, "UpdateSubscriptionRelState", `LockSharedObject`+call, ";"), 1, "breaks locked-writes"},
	})
}

func TestRepairsOfTheRealTableSync(t *testing.T) {
	const afterLooking = `SpinLockRelease` + call
	reviewAll(t, "tablesync", []realPatch{
		{"a new apply worker waits for a catch-up under way", []edit{
			{tablesyncC, forApply, afterLooking,
				"$0\nif (rstate->state == SUBREL_STATE_CATCHUP || rstate->state == SUBREL_STATE_SYNCDONE)\nrstate->state = SUBREL_STATE_SYNCWAIT;"},
			{workerC, "LogicalRepApplyLoop", `pgstat_report_activity` + call, "$0\nif (am_leader_apply_worker())\nprocess_syncing_tables(last_received);"},
		}, 0, "repairs exactly-once"},
		{"only the catalog's SYNCDONE is trusted", in(tablesyncC, forApply, afterLooking,
			"$0\nif (rstate->state == SUBREL_STATE_SYNCDONE)\nrstate->state = SUBREL_STATE_CATCHUP;"), 0, "repairs no-deadlock"},
	})
}
