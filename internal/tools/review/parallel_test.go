package review_test

import "testing"

const (
	parallelC = "src/backend/replication/logical/applyparallelworker.c"
	workerC   = "src/backend/replication/logical/worker.c"
)

func TestPatchesToRealParallelApply(t *testing.T) {
	inParallel := func(function, pattern, with string) []edit { return []edit{{parallelC, function, pattern, with}} }
	inWorker := func(function, pattern, with string) []edit { return []edit{{workerC, function, pattern, with}} }
	const spooled, finish = "pa_process_spooled_messages_if_required", "pa_wait_for_xact_finish"
	reviewAll(t, "parallel-apply", []realPatch{
		{"worker skips the stream lock", inParallel("pa_decr_and_wait_stream_block", `pa_(un)?lock_stream`+call, ";"), 1, "breaks detected"},
		{"leader skips the stream lock", inWorker("apply_handle_stream_stop", `pa_lock_stream`+call, ";"), 1, "breaks assertions"},
		{"blocking send", inParallel("pa_send_data", `true, true`, "false, true"), 1, "breaks detected"},
		{"leader polls for the commit", inParallel(finish, `PARALLEL_TRANS_STARTED`, "PARALLEL_TRANS_FINISHED"), 1, "breaks detected"},
		{"leader does not wait for the start", inParallel(finish, `pa_wait_for_xact_state`+call, ";"), 1, "breaks no-error"},
		{"no stream lock while spooling", inParallel(spooled, `pa_(un)?lock_stream`+call, ";"), 1, "breaks no-spin"},
		{"file replayed before the queue is drained", inParallel(spooled, `else (if \(\w+ == FS_READY)`, "$1 || fileset_state == FS_SERIALIZE_DONE"), 1, "breaks no-error"},
		{"worker reused after spooling", inParallel("pa_free_worker", `winfo->serialize_changes \|\|`, ""), 1, "breaks no-error"},
		{"hash entry kept", inParallel("pa_free_worker", `HASH_REMOVE`, "HASH_FIND"), 1, "breaks no-leak"},
		{"spinlock dropped", inParallel("pa_set_xact_state", `SpinLock\w+`+call, ";"), 1, "breaks assertions"},
		{"state not reset for reuse", inParallel("pa_allocate_worker", `= PARALLEL_TRANS_UNKNOWN`, "+= 0"), 1, "breaks commit-locks"},
		{"savepoint not rolled back", inParallel("pa_stream_abort", `RollbackToSavepoint`+call, ";"), 1, "breaks once"},
		{"all savepoints have one name", inParallel("pa_savepoint_name", `\bxid\);`, "0);"), 1, "breaks once"},
		{"a savepoint for each change", inParallel("pa_start_subtrans", `!list_member_xid\([^)]*\)`, "true"), 1, "breaks once"},
		{"no wait after a subtransaction's abort", inWorker("apply_handle_stream_abort", `pa_decr_and_wait_stream_block`+call, ";"), 1, "breaks detected"},
		{"leader's file not truncated", inWorker("stream_abort_internal", `BufFileTruncateFileSet`+call, ";"), 1, "breaks once"},
		{"finished before the commit", inWorker("apply_handle_stream_commit", `apply_handle_commit_internal`, "if (MyParallelShared) pa_set_xact_state(MyParallelShared, PARALLEL_TRANS_FINISHED);\n$0"), 1, "breaks commit-locks"},
		{"origin kept at a failing exit", inWorker("InitializeLogRepWorker", `before_shmem_exit`+call, ";"), 1, "breaks once"},
		{"prepare does not move the origin", inWorker("apply_handle_prepare_internal", `= prepare_data->end_lsn`, "+= 0"), 1, "breaks progress-kept"},
		{"COMMIT PREPARED does not move the origin", inWorker("apply_handle_commit_prepared", `= prepare_data.end_lsn`, "+= 0"), 1, "breaks progress-kept"},
		{"subtransactions remembered after a commit", inWorker("apply_handle_stream_commit", `pa_reset_subtrans`+call, ";"), 1, "breaks assertions"},
		{"subtransactions remembered after a PREPARE", inWorker("apply_handle_stream_prepare", `pa_reset_subtrans`+call, ";"), 1, "breaks assertions"},
		{"file of subtransactions kept", inWorker("stream_cleanup_files", `BufFileDeleteFileSet\([^;]*true\);`, ";"), 1, "breaks no-leak"},
		{"file cut at the first subtransaction", inWorker("stream_abort_internal", `\[subidx\]`, "[0]"), 1, "breaks once"},
		{"another format is asked for", inWorker("set_stream_options", `= "parallel"`, `= "on"`), 3, "trap walrcv_startstreaming"},
		{"error queues never read", inParallel("ProcessParallelApplyMessages", `!winfo->error_mq_handle`, "true"), 1, "breaks detected"},
		{"worker deaf to a stop", inParallel("ParallelApplyWorkerMain", `SignalHandlerForShutdownRequest`, "SIG_IGN"), 1, "breaks detected"},
		{"no check for interrupts", inParallel("ProcessParallelApplyInterrupts", `CHECK_FOR_INTERRUPTS`+call, ";"), 1, "breaks detected"},
		{"a shorter poll", inParallel("pa_wait_for_xact_state", `10L`, "5L"), 0, ""},
	})
}

func TestPatchesToTheRealSubscriber(t *testing.T) {
	reviewAll(t, "subscriber", []realPatch{
		{"tables are attended to within a chunk", in(workerC, "LogicalRepApplyLoop", `&& !in_streamed_transaction`, ""), 1, "breaks assertions"},
		{"a file is replayed with an old commit LSN", in(workerC, "apply_spooled_messages", `remote_final_lsn =[^;]*;`, ";"), 1, "breaks detected"},
		{"a catch-up ends at the start of a streamed commit", in(workerC, "apply_handle_stream_commit", `(process_syncing_tables\(\w+\.)end_lsn`, "${1}commit_lsn"), 1, "breaks once"},
		{"a parallel worker before the tables are READY", in(tablesyncC, "AllTablesyncsReady", `&& \(\w+ == NIL\)`, ""), 1, "breaks ready-first"},
	})
}
