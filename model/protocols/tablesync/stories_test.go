package tablesync_test

import (
	"path"
	"strings"
	"testing"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/dev/modeltest"
)

const oneTable = "tables=1 workers=1 "

func TestStories(t *testing.T) {
	m := modeltest.Load(t, "tablesync")
	for _, story := range []struct {
		name, variant, params, property string
		phrases                         []string
	}{
		{"the apply worker waits while it holds the origins' lock", "both-table-lock", "tables=2 workers=1 txns=0 hold-tx=true", "no-deadlock", []string{
			"apply: finds table 0's origin gone, but keeps the lock", "tells sync[1] to catch up", "commits SYNCDONE for table 1",
			"apply waits for its latch", "sync[1] waits for ExclusiveLock on pg_replication_origin",
		}},
		{"SYNCDONE comes before the cleanup", "cleanup", oneTable + "txns=0", "monitor", []string{
			"creates table 0's slot", "commits SYNCDONE",
		}},
		{"SYNCDONE comes before the origin's drop", "per-origin-lock", oneTable + "txns=0", "monitor-origin", []string{
			"drops table 0's slot", "commits SYNCDONE",
		}},
		{"an origin outlives its worker", "apply-only", "tables=2 workers=1 txns=0", "origin-budget", []string{
			"sync[0]: detaches", "launches sync[1]", "enters table 1's origin in memory",
		}},
		{"the slot is dropped and SYNCDONE is not committed", "per-origin-lock", oneTable + "txns=0 sync-crashes=1", "eventually-ready", []string{
			"drops table 0's slot", "it crashes", "finds table 0 in FINISHEDCOPY", "replication slot does not exist",
		}},
		{"a restart during CATCHUP loses a transaction", "per-origin-lock", oneTable + "apply-crashes=1", "exactly-once", []string{
			"to catch up to position 0", "apply fails", "skips transaction 1 for table 0", "commits READY",
		}},
		{"a SYNCDONE that was never committed becomes READY", "per-origin-lock", oneTable + "txns=0 sync-crashes=1 apply-crashes=1", "no-leak", []string{
			"shows SYNCDONE in its worker slot", "finds sync in SYNCDONE", "commits READY",
		}},
		{"a table that is added again turns READY from a stale list", "per-origin-lock", oneTable + "txns=0 user=readd", "exactly-once", []string{
			"lists table 0 as SYNCDONE", "user: commits UNKNOWN", "user: commits INIT", "apply: commits READY",
		}},
		{"DROP SUBSCRIPTION closes a cycle through an origin", "per-origin-lock", oneTable + "txns=0 apply-crashes=1 user=drop", "no-deadlock", []string{
			"finds sync in SYNCDONE", "apply waits for the release of origin", "sync waits for AccessShareLock", "user waits for AccessExclusiveLock",
		}},
	} {
		t.Run(story.name, func(t *testing.T) {
			modeltest.WantStory(t, m, modeltest.Config(story.variant, story.params), story.property, story.phrases...)
		})
	}
}

func TestMistakesAreCaught(t *testing.T) {
	m := modeltest.Load(t, "tablesync")
	for _, mistake := range []struct{ name, right, wrong, params, property string }{
		{"the apply worker does not wait for the catch-up", "if mustWait {", "if mustWait && false {", "txns=1", "exactly-once"},
		{"it applies the sync worker's last transaction again", "row.lsn < n", "row.lsn <= n", "txns=1", "exactly-once"},
		{"it leaves the origin to the sync worker", "if applyDropsOrigin {", "if false {", "txns=0 sync-crashes=1", "no-leak"},
	} {
		t.Run(mistake.name, func(t *testing.T) {
			config := modeltest.Config("per-origin-lock", oneTable+mistake.params)
			if got := modeltest.Check(t, m, config, mistake.property).Verdict; got != checker.Holds {
				t.Fatalf("without the mistake, %s is %s", mistake.property, got)
			}
			mutant := editApplyWorker(t, m, mistake.right, mistake.wrong)
			if got := modeltest.Violated(modeltest.Check(t, mutant, config, mistake.property)); got != mistake.property {
				t.Errorf("violated: got %q, want %q", got, mistake.property)
			}
		})
	}
}

func editApplyWorker(t *testing.T, m *checker.Model, old, replacement string) *checker.Model {
	t.Helper()
	for _, file := range m.Files() {
		if path.Base(file.Name) != "apply.go" {
			continue
		}
		if n := strings.Count(string(file.Text), old); n != 1 {
			t.Fatalf("%s has %q %d times, want once", file.Name, old, n)
		}
		edited, err := m.Edit(file.Name, []byte(strings.Replace(string(file.Text), old, replacement, 1)))
		if err != nil {
			t.Fatal(err)
		}
		return edited
	}
	t.Fatal("the model has no apply.go")
	return nil
}

func TestBadParametersAreRefused(t *testing.T) {
	modeltest.WantRefused(t, "tablesync", "tables=0 tables=7 workers=0 txns=-1 sync-crashes=-1 apply-crashes=-1 user=disable")
}
