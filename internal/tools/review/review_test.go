package review_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/tools/review"
)

const (
	tinyTree = "testdata/tree"
	bellC    = "src/backend/replication/logical/bell.c"
	bellH    = "src/include/replication/bell.h"
	latchC   = "src/backend/storage/latch.c"
	latchH   = "src/include/storage/latch.h"
	lobbyC   = "src/backend/utils/lobby.c"
	rootH    = "src/include/postgres.h"
)

func tinyOptions(t *testing.T, edits ...edit) review.Options {
	return review.Options{Source: target.Source{Tree: tinyTree, Patches: []string{patchOf(t, tinyTree, edits)}}, Only: []string{"testdata/bell"}}
}

func TestEveryChangeIsAccountedFor(t *testing.T) {
	one := func(file, function, pattern, with string) []edit { return []edit{{file, function, pattern, with}} }
	cache := t.TempDir()
	for _, c := range []struct {
		name  string
		edits []edit
		exit  int
		facts string
	}{
		{"a dropped wakeup, although the base violates the same property elsewhere", one(bellC, "RingBell", `SetLatch\(PORTER\);`, ""), 1, "breaks served"},
		{"a wakeup before the write", one(bellC, "RingBell", `(desk.waiting = .*;)(\s.*\s*)(SetLatch.*;)`, "$3$2$1"), 1, "assumed RingBell, breaks served"},
		{"a macro that breaks it", one(bellH, "", `MOST_GUESTS 9`, "MOST_GUESTS 9\n#define SetLatch(p) ((void) 0)"), 3, "assumed SetLatch, unreached NudgePorter"},
		{"a repair", one(bellC, "RingQuietly", `waiting\+\+;`, "$0\nSetLatch(PORTER);"), 0, "repairs served"},

		{"a comment", one(bellC, "RingBell", `return;`, "/* full */\nreturn;"), 0, ""},
		{"a renamed local, also where nothing runs", one(bellC, "RingBell", `before`, "earlier"), 0, ""},
		{"a renamed field and macro", []edit{{bellC, "", `\bserved`, "done"}, {bellH, "", `served`, "done"}, {bellH, "", "TIP", "FEE"}, {bellC, "", "TIP", "FEE"}}, 0, ""},
		{"a log line, also where nothing runs", one(bellC, "RingBell", `desk\.\w+ = `, "elog(DEBUG1, \"ring %d\", before);\n$0"), 0, ""},
		{"an extracted helper", []edit{{bellC, "RingBell", `SetLatch\(PORTER\)`, "wake_porter()"}, {bellC, "", `void\nRingBell`, "static void\nwake_porter(void)\n{\nSetLatch(PORTER);\n}\n\n$0"}}, 0, ""},
		{"a line that runs", one(bellC, "RingBell", `before \+ 1`, "1 + before"), 0, ""},
		{"a macro whose users run, but for one", one(bellH, "", `PORTER 0`, "PORTER 1"), 3, "unreached NudgePorter"},
		{"code that has nothing to do with it", []edit{{bellC, "ShowDesk", "100", "10"}, {lobbyC, "Add", `\+`, "-"}, {latchC, "CountLatches", "2", "3"}}, 0, "outside Add, outside CountLatches, outside ShowDesk"},
		{"a namesake in a client", one("src/bin/client.c", "", `\+\+`, "--"), 0, "outside SetLatch"},

		{"an unknown function", one(bellC, "RingBell", `SetLatch`, "note_change(1);\n$0"), 3, "trap note_change"},
		{"a line that never runs", one(bellC, "RingBell", `served = 0`, "served = 1"), 3, "unrun RingBell"},
		{"a deleted line that never ran", one(bellC, "RingBell", `return;`, ""), 3, "unrun RingBell"},
		{"a new branch on one line", one(bellC, "RingBell", `SetLatch`, "if (before > 5) return; $0"), 3, "unrun RingBell"},
		{"a condition that is never true", one(bellC, "RingBell", `> MOST`, ">= MOST"), 3, "unrun RingBell"},
		{"a macro in such a condition", one(bellH, "", `GUESTS 9`, "GUESTS 8"), 3, "unrun RingBell"},
		{"code of another configuration", one(bellC, "RingBell", `SetLatch`, "\n#ifdef WIN32\nreturn;\n#endif\n$0"), 3, "unrun RingBell"},
		{"a line that runs only beside a known fault", one(bellC, "RingQuietly", `waiting\+\+`, "waiting += 2"), 3, "masked RingQuietly"},
		{"a dropped barrier", one(bellC, "RingBell", `pg_write_barrier\(\);`, ""), 3, "assumed RingBell"},
		{"an argument that the stand-in does not read", one(bellC, "PorterMain", `-1`, "0"), 3, "assumed PorterMain"},
		{"the same argument in a changed statement", one(bellC, "PorterMain", `WaitLatch`, "(void) $0"), 0, ""},
		{"an argument that it does read", one(bellC, "RingBell", `PORTER`, "0"), 0, ""},
		{"a replaced function", one(latchC, "SetLatch", `wake\(process\);`, ""), 3, "assumed SetLatch"},
		{"the insides of a replaced function", one(latchC, "wake", `true`, "false"), 3, "assumed wake"},
		{"the type of a primitive", one(latchH, "", `bool`, "int"), 3, "assumed is_set"},
		{"an ignored function", one(bellC, "record_tip", `elog`, "desk.served = 0;\n$0"), 3, "assumed record_tip"},
		{"a replaced macro", one(rootH, "", `INTERRUPTS\(\) .*`, "INTERRUPTS() ResetLatch()"), 3, "assumed CHECK_FOR_INTERRUPTS"},
		{"a new primitive where no harness reaches", one(bellC, "ShowDesk", `return`, "ResetLatch();\n$0"), 3, "unreached ShowDesk"},
		{"the same in another file", one(lobbyC, "Add", `return`, "ResetLatch();\n$0"), 3, "unreached Add"},
		{"a write to the protocol's data", one(bellC, "ShowDesk", `return`, "desk.waiting = 0;\n$0"), 3, "unreached ShowDesk"},
		{"a dropped call of the protocol", one(lobbyC, "CheckIn", `RingBell\(\)`, ""), 3, "unreached CheckIn"},
		{"the condition of such a call", one(lobbyC, "CheckIn", `\(late\)`, "(!late)"), 3, "unreached CheckIn"},
		{"a value that such a condition depends on", one(bellC, "NudgePorter", `\+ 1`, "- 1"), 3, "unreached NudgePorter"},
		{"a dropped call of a function that wakes", one(lobbyC, "CheckOut", `NudgePorter\(2\)`, ""), 3, "unreached CheckOut"},
		{"a return before such a call", one(lobbyC, "CheckIn", `if `, "return;\n$0"), 3, "unreached CheckIn"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			options := tinyOptions(t, c.edits...)
			options.CacheDir = cache
			found := conclude(t, options)
			if exit, got := found.Verdict().ExitCode(), strings.Join(facts(found), ", "); exit != c.exit || got != c.facts {
				t.Errorf("exit %d with %q, want %d with %q\n%s", exit, got, c.exit, c.facts, told(t, found))
			}
		})
	}
}

// Both edits show only in the scenario where the base has a fault.
func TestOnlyRegressionsAndRepairsHaveRuns(t *testing.T) {
	hasRun := func(findings []review.Finding) bool { return len(findings) == 1 && findings[0].Property.Trace != nil }
	found := conclude(t, tinyOptions(t, edit{bellC, "RingQuietly", `waiting\+\+;`, "$0\nSetLatch(PORTER);"}))
	if !hasRun(found.Repairs) {
		t.Errorf("the repair has no run:\n%s", told(t, found))
	}
	found = conclude(t, tinyOptions(t, edit{bellC, "RingQuietly", `waiting\+\+;`, "$0\n{\nDesk *none = 0;\nif (desk.served == 0) desk.waiting = none->served;\n}"}))
	if !hasRun(found.Regressions) || len(found.Known) != 1 || hasRun(found.Known) {
		t.Errorf("want one regression with a run, and one known fault without:\n%s", told(t, found))
	}
}

func TestAProtocolThatIsNotAffectedIsNotSearched(t *testing.T) {
	for _, e := range []edit{{bellC, "ShowDesk", "100", "10"}, {bellC, "RingBell", "before", "earlier"}} {
		if found := conclude(t, tinyOptions(t, e)); len(found.Results) > 0 {
			t.Errorf("%v was searched:\n%s", e, told(t, found))
		}
	}
}

func TestTheCacheGoesByContent(t *testing.T) {
	dir := t.TempDir()
	cached := func(pattern, with string) (base, head bool) {
		options := tinyOptions(t, edit{bellC, "RingBell", pattern, with})
		options.CacheDir = dir
		result := conclude(t, options).Results[0]
		return result.Base.Cached, result.Head.Cached
	}
	got := [][2]bool{}
	for _, with := range []string{"1 + before", "2 + before", "1 + before"} {
		base, head := cached(`before \+ 1`, with)
		got = append(got, [2]bool{base, head})
	}
	entries, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
	for _, entry := range entries {
		if err := os.Truncate(entry, 100); err != nil {
			t.Fatal(err)
		}
	}
	base, head := cached(`before \+ 1`, "1 + before")
	if want := [][2]bool{{false, false}, {true, false}, {true, true}, {false, false}}; !slices.Equal(append(got, [2]bool{base, head}), want) {
		t.Errorf("cached: %v and then %v %v, want %v", got, base, head, want)
	}
}

func TestACutSearchNeverPassesAndIsNotKept(t *testing.T) {
	options := tinyOptions(t, edit{bellC, "RingBell", `before \+ 1`, "1 + before"})
	options.CacheDir, options.Search.MaxStates = t.TempDir(), 2
	if found := conclude(t, options); found.Verdict().ExitCode() != 3 || !slices.Contains(facts(found), "cut") {
		t.Errorf("got:\n%s", told(t, found))
	}
	options.Search.MaxStates = 0
	if found := conclude(t, options); found.Verdict().ExitCode() != 0 {
		t.Errorf("without the limit:\n%s", told(t, found))
	}
}

func TestFailFastStopsAtTheFirstRegression(t *testing.T) {
	options := tinyOptions(t, edit{bellC, "RingBell", `SetLatch\(PORTER\);`, ""})
	options.FailFast, options.Large, options.Search.Workers = true, true, 1
	if found := conclude(t, options); len(found.Results) != 1 || !strings.Contains(told(t, found), "2 scenarios are left unsearched.\n\nFailed: ") {
		t.Errorf("got:\n%s", told(t, found))
	}
}
