package review_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/tools/review"
)

const (
	launcherC  = "src/backend/replication/logical/launcher.c"
	attachWait = "WaitForReplicationWorkerAttach"
)

// realTree returns a source tree of PostgreSQL, which CI does not have.
func realTree(t *testing.T, release string) string {
	t.Helper()
	tree := filepath.Join(os.Getenv("MC_TEST_PG_SOURCES"), release)
	if _, err := os.Stat(filepath.Join(tree, "configure.ac")); err != nil {
		t.Skipf("this test needs the source tree %s, under MC_TEST_PG_SOURCES", release)
	}
	return tree
}

// realPatch is a change to 18.3, with the exit code and one fact that its review must give.
type realPatch struct {
	name  string
	edits []edit
	exit  int
	fact  string
}

func reviewAll(t *testing.T, protocol string, patches []realPatch) {
	tree, cache := realTree(t, "18.3"), t.TempDir()
	for _, p := range patches {
		t.Run(p.name, func(t *testing.T) {
			found := conclude(t, review.Options{
				Source: target.Source{Tree: tree, Patches: []string{patchOf(t, tree, p.edits)}}, Only: []string{protocol}, CacheDir: cache,
			})
			t.Log(facts(found))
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
	const call = `\([^;]*\);`
	reviewAll(t, "launcher", []realPatch{
		{"restoring SetLatch dropped", inLauncher(attachWait, `SetLatch`+call, ";"), 1, "breaks no-lost-wakeup"},
		{"wakeup at commit dropped", inLauncher("AtEOXact_ApplyLauncher", `ApplyLauncherWakeup`+call, ";"), 1, "breaks no-lost-wakeup"},
		{"lock dropped", inLauncher("logicalrep_worker_attach", `LWLock\w+`+call, ";"), 1, "breaks assertions"},
		{"lock made shared", inLauncher("logicalrep_worker_launch", `LW_EXCLUSIVE`, "LW_SHARED"), 1, "breaks assertions"},
		{"generation test dropped", inLauncher("logicalrep_worker_stop_internal", `\S+generation != \w+`, "false"), 1, ""},
		{"renamed local", inLauncher(attachWait, `\bdropped_latch\b`, "consumed"), 0, ""},
		{"renamed function", inLauncher("", attachWait, "await_attach"), 0, ""},
		{"comment", inLauncher(attachWait, `CHECK_FOR_INTERRUPTS`, "/* a remark */\n$0"), 0, ""},
		{"extracted helper", []edit{
			{launcherC, attachWait, `SetLatch` + call, "wake_myself();"},
			{launcherC, "", `static \w+\n` + attachWait, "static void\nwake_myself(void)\n{\n\tSetLatch(MyLatch);\n}\n\n$0"},
		}, 0, ""},
		{"log line", inLauncher("logicalrep_worker_attach", `before_shmem_exit`, "elog(DEBUG1, \"in slot %d\", slot);\n$0"), 0, ""},
		{"unknown function", inLauncher("logicalrep_worker_attach", `before_shmem_exit`, "(void) GetTopTransactionIdIfAny();\nXLogFlush(0);\n$0"), 3, ""},
	})
}
