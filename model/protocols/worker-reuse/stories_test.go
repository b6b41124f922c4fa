package workerreuse_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/dev/modeltest"
)

func TestStories(t *testing.T) {
	m := modeltest.Load(t, "worker-reuse")
	for _, story := range []struct {
		name, variant, params, property string
		phrases                         []string
	}{
		{"one reset swallows the wakeup and the exit notice", "no-reuse", "tables=1 workers=1", "no-lost-wakeup", []string{
			"commits SYNCDONE", "sets the latch of apply", "reports a worker's exit",
			"apply: resets its latch while waiting for the catch-up", "apply waits for its latch, in the main loop",
		}},
		{"a pooled worker sends no exit notice", "pool", "tables=1 workers=1 slow-exit=true", "no-lost-wakeup", []string{
			"goes back to the pool", "sets the latch of apply",
			"apply: resets its latch while waiting for the catch-up", "apply waits for its latch, in the main loop",
		}},
		{"two workers claim one table", "self-pick", "tables=3 split-claim=true", "one-worker-per-table", []string{
			"finds that table 2 has no worker", "finds that table 2 has no worker", "claims table 2", "claims table 2",
		}},
		{"a claim races with a launch", "self-pick", "crashes=1", "one-worker-per-table", []string{
			"it crashes", "apply: finds no worker for table 1", "claims table 1", "launches sync[1] for table 1",
		}},
		{"the apply worker waits for the wrong worker", "self-pick", "crashes=1 recheck=true", "all-ready", []string{
			"finds table 1 in SYNCWAIT, and tells", "it crashes", "claims table 1", "enters SYNCWAIT",
			"apply: resets its latch while waiting for the catch-up",
		}},
	} {
		t.Run(story.name, func(t *testing.T) {
			modeltest.WantStory(t, m, modeltest.Config(story.variant, story.params), story.property, story.phrases...)
		})
	}
}

func TestCounts(t *testing.T) {
	m := modeltest.Load(t, "worker-reuse")
	for _, design := range []struct{ variant, workers, want string }{
		{"no-reuse", "2", "launches 3..3, naps 0..2, passes 4..10"},
		{"self-pick", "2", "launches 2..2, naps 0..2, passes 3..11"},
		{"pool", "2", "launches 2..2, naps 0..2, passes 5..10"},
		{"pool-poll", "2", "launches 2..2, passes 5..12, polls 0..unbounded"},
		{"pool-newstate", "2", "launches 2..2, passes 7..16"},
		{"no-reuse", "1", "launches 3..3, naps 0..2, passes 5..10"},
		{"self-pick", "1", "launches 1..1, naps 0..1, passes 3..8"},
		{"pool", "1", "launches 1..1, naps 0..2, passes 6..10"},
		{"pool-poll", "1", "launches 1..1, passes 6..11, polls 0..unbounded"},
		{"pool-newstate", "1", "launches 1..1, passes 10..16"},
	} {
		config := modeltest.Config(design.variant, "tables=3 workers="+design.workers)
		counts, err := m.Count(t.Context(), checker.Options{Config: config, Workers: 1})
		if err != nil {
			t.Fatal(err)
		}
		var ranges []string
		for _, c := range counts.Counters {
			switch {
			case c.Unbounded:
				ranges = append(ranges, fmt.Sprintf("%s %d..unbounded", c.Name, c.Min))
			case c.Max > 0:
				ranges = append(ranges, fmt.Sprintf("%s %d..%d", c.Name, c.Min, c.Max))
			}
		}
		if got := strings.Join(ranges, ", "); got != design.want {
			t.Errorf("%s, %s workers: got %q %s, want %q", design.variant, design.workers, got, counts.Unknown, design.want)
		}
	}
}

func TestBadParametersAreRefused(t *testing.T) {
	modeltest.WantRefused(t, "worker-reuse", "tables=0 tables=65 workers=0 workers=17 crashes=-1")
}
