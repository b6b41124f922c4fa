package origin_test

import (
	"testing"

	"github.com/mc/mc/internal/dev/modeltest"
)

func TestStories(t *testing.T) {
	m := modeltest.Load(t, "origin")
	for _, story := range []struct {
		name, variant, params, property string
		phrases                         []string
	}{
		{"a stopped worker releases its leader's origin", "both-write", "txns=2 outsider=1", "no-commit-after-taken", []string{
			"writes its own pid", "sends SIGTERM", "worker: clears acquired_by", "leader still uses it", "leader: commits transaction 2",
		}},
		{"a late worker outlives its leader", "leader-only", "exits=1", "not-taken-in-use", []string{
			"launches worker", "leader fails", "finds 0", "worker: sets up the origin", "leader: clears acquired_by", "worker still uses it",
		}},
		{"a worker that finds no segment leaves its slot reserved", "leader-only", "exits=1", "no-orphan", []string{
			"launches worker", "leader fails", "detaches from the segment", "could not map", "leaves slots[1] reserved",
		}},
		{"a parallel worker's abort skips its transaction", "worker-abort-advances", "exits=1", "no-loss", []string{
			"worker fails", "worker: aborts transaction 1, and advances the origin", "reads progress 1", "transaction 1 is not committed",
		}},
		{"an old worker and a new leader both commit", "leader-only", "exits=1 stop-workers=false", "no-duplicate", []string{
			"hands transaction 1", "leader fails", "leader: clears acquired_by", "reads progress 0", "committed already",
		}},
		{"a crash skips a transaction", "leader-only", "txns=2 crashes=1 ordered=false", "no-loss", []string{
			"hands transaction 1", "leader: commits transaction 2", "crashes", "reads progress 2", "transaction 1 is not committed",
		}},
		{"a new leader reads the workers' origins too early", "per-worker", "exits=1 stop-workers=false", "no-duplicate", []string{
			"hands transaction 1", "leader fails", "reads progress 0", "committed already",
		}},
	} {
		t.Run(story.name, func(t *testing.T) {
			modeltest.WantStory(t, m, modeltest.Config(story.variant, story.params), story.property, story.phrases...)
		})
	}
}

func TestBadParametersAreRefused(t *testing.T) {
	modeltest.WantRefused(t, "origin", "txns=0 txns=99 workers=-1 workers=99 exits=-1 crashes=-1 outsider=-1")
}
