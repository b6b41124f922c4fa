package review_test

import (
	"cmp"
	"os"
	"slices"
	"testing"

	"github.com/mc/mc/internal/dev/testenv"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/tools/review"
)

const (
	launcherC = "src/backend/replication/logical/launcher.c"
	originC   = "src/backend/replication/logical/origin.c"
	// call matches the rest of a statement after a function's name.
	call       = `\([^;]*\);`
	attachWait = "WaitForReplicationWorkerAttach"
)

// realPatch is a change to 18.3, with the exit code and one fact that its review must give.
type realPatch struct {
	name  string
	edits []edit
	exit  int
	fact  string
}

func reviewAll(t *testing.T, protocol string, patches []realPatch) {
	tree, cache := testenv.SourceTree(t, "18.3"), cmp.Or(os.Getenv("MC_CACHE"), t.TempDir())
	for _, p := range patches {
		t.Run(p.name, func(t *testing.T) {
			found := conclude(t, review.Options{
				Source: target.Source{Tree: tree, Patches: []string{patchOf(t, tree, p.edits)}}, Only: []string{protocol}, CacheDir: cache, FailFast: true,
			})
			t.Logf("exit %d with %v, after %d scenarios", found.Verdict().ExitCode(), facts(found), len(found.Results))
			if exit := found.Verdict().ExitCode(); exit != p.exit || p.fact != "" && !slices.Contains(facts(found), p.fact) {
				t.Errorf("exit %d, want %d with %q\n%s", exit, p.exit, p.fact, told(t, found))
			}
		})
	}
}

func inLauncher(function, pattern, with string) []edit {
	return []edit{{launcherC, function, pattern, with}}
}

func TestPatchesToTheRealLauncher(t *testing.T) {
	reviewAll(t, "launcher", []realPatch{
		{"restoring SetLatch dropped", inLauncher(attachWait, `SetLatch`+call, ";"), 1, "breaks no-lost-wakeup"},
		{"wakeup at commit dropped", inLauncher("AtEOXact_ApplyLauncher", `ApplyLauncherWakeup`+call, ";"), 1, "breaks no-lost-wakeup"},
		{"lock dropped", inLauncher("logicalrep_worker_attach", `LWLock\w+`+call, ";"), 1, "breaks assertions"},
		{"lock made shared", inLauncher("logicalrep_worker_launch", `LW_EXCLUSIVE`, "LW_SHARED"), 1, "breaks assertions"},
		{"generation test dropped", inLauncher("logicalrep_worker_stop_internal", `\S+generation != \w+`, "false"), 1, ""},
		{"renamed local", inLauncher(attachWait, `\bdropped_latch\b`, "consumed"), 0, ""},
		{"comment", inLauncher(attachWait, `CHECK_FOR_INTERRUPTS`, "/* a remark */\n$0"), 0, ""},
		{"extracted helper", []edit{
			{launcherC, attachWait, `SetLatch` + call, "wake_myself();"},
			{launcherC, "", `static \w+\n` + attachWait, "static void\nwake_myself(void)\n{\n\tSetLatch(MyLatch);\n}\n\n$0"},
		}, 0, ""},
		{"log line", inLauncher("logicalrep_worker_attach", `before_shmem_exit`, "elog(DEBUG1, \"in slot %d\", slot);\n$0"), 0, ""},
		{"unknown function", inLauncher("logicalrep_worker_attach", `before_shmem_exit`, "XLogFlush(0);\n$0"), 3, "trap XLogFlush"},
	})
}

func TestMorePatchesToTheRealLauncher(t *testing.T) {
	const launch, stop, main = "logicalrep_worker_launch", "logicalrep_worker_stop_internal", "ApplyLauncherMain"
	elsewhere := func(file, function, pattern, with string) []edit {
		return []edit{{"src/" + file, function, pattern, with}}
	}
	reviewAll(t, "launcher", []realPatch{
		{"latch restored only on failure", inLauncher(attachWait, `\(dropped_latch\)`, "(dropped_latch && !result)"), 1, "breaks no-lost-wakeup"},
		{"main loop never resets", inLauncher(main, `ResetLatch`+call, ";"), 1, "breaks no-spin"},
		{"main loop resets before it waits", inLauncher(main, `rc = WaitLatch`, "ResetLatch(MyLatch);\n$0"), 1, "breaks no-lost-wakeup"},
		{"no wakeup at a worker's exit", inLauncher("logicalrep_worker_onexit", `ApplyLauncherWakeup`+call, ";"), 1, "breaks no-lost-wakeup"},
		{"wakeup before the slot is free", inLauncher("logicalrep_worker_onexit", `(?s)(logicalrep_worker_detach\(\);)(.*)(ApplyLauncherWakeup\(\);)`, "$3$2$1"), 1, "breaks no-lost-wakeup"},
		{"no retry after a failed launch", inLauncher(main, `!(logicalrep_worker_launch)`, "$1"), 1, "breaks no-lost-wakeup"},
		{"slot kept after a failed fork", inLauncher(attachWait, `logicalrep_worker_cleanup`+call, ";"), 1, "breaks no-leaked-slot"},
		{"slot kept after a refusal", inLauncher(launch, `logicalrep_worker_cleanup\(worker\)`, ""), 1, "breaks no-leaked-slot"},
		{"generation never raised", inLauncher(launch, `generation\+\+`, "generation += 0"), 1, ""},
		{"launch does not wait", inLauncher(launch, attachWait+call, "true;"), 1, "breaks waits-complete"},
		{"stop sends another signal", inLauncher("logicalrep_worker_stop", `SIGTERM`, "SIGUSR1"), 1, ""},
		{"stop skips the attach wait", inLauncher(stop, `while \(`, "while (false && "), 1, ""},
		{"a new column in the view", inLauncher("pg_stat_get_subscription", `values\[2\] =`, "nulls[2] = false;\n$0"), 0, "outside pg_stat_get_subscription"},
		{"the view resets the latch", inLauncher("pg_stat_get_subscription", `InitMaterializedSRF`, "ResetLatch(MyLatch);\n$0"), 3, "unreached pg_stat_get_subscription"},
		{"the launcher is never restarted", inLauncher("ApplyLauncherRegister", `(bgw_restart_time =) \d+`, "$1 BGW_NEVER_RESTART"), 3, "unreached ApplyLauncherRegister"},
		{"commit does not tell the launcher", elsewhere("backend/access/transam/xact.c", "CommitTransaction", `AtEOXact_ApplyLauncher`+call, ";"), 3, "assumed CommitTransaction"},
		{"SetLatch itself", elsewhere("backend/storage/ipc/latch.c", "SetLatch", `= true`, "= false"), 3, "assumed SetLatch"},
		{"the insides of a wait", elsewhere("backend/storage/ipc/waiteventset.c", "WaitEventSetWait", `maybe_sleeping = true`, "maybe_sleeping = false"), 3, "assumed WaitEventSetWait"},
		{"CHECK_FOR_INTERRUPTS itself", elsewhere("include/miscadmin.h", "", `\tProcessInterrupts\(\);`, "\t;"), 3, "assumed CHECK_FOR_INTERRUPTS"},
		{"arithmetic elsewhere", elsewhere("backend/utils/adt/int.c", "int4abs", `< 0`, "<= 0"), 0, "outside int4abs"},
	})
}

func TestPatchesToTheRealOrigins(t *testing.T) {
	inOrigin := func(function, pattern, with string) []edit { return []edit{{originC, function, pattern, with}} }
	reviewAll(t, "origin", []realPatch{
		{"broadcast dropped at a reset", inOrigin("replorigin_session_reset", `ConditionVariableBroadcast`+call, ";"), 1, ""},
		{"broadcast dropped at an exit", inOrigin("ReplicationOriginExitCleanup", `ConditionVariableBroadcast`+call, ";"), 1, ""},
		{"sleepers forgotten", inOrigin("replorigin_session_reset", `ConditionVariableBroadcast\((\w+)\);`, "ConditionVariableInit($1);\n$0"), 3, "trap ConditionVariableInit"},
		{"another lock taken", inOrigin("replorigin_drop_by_name", `roident, 0,`, "roident, 1,"), 3, "trap a lock on a part of an object"},
		{"lock made shared", inOrigin("replorigin_session_setup", `LW_EXCLUSIVE`, "LW_SHARED"), 1, ""},
		{"progress moved back", inOrigin("replorigin_session_advance", `remote_lsn <`, "remote_lsn !="), 1, "breaks no-duplicate"},
	})
}
