package launcher_test

import (
	"testing"

	"github.com/mc/mc/internal/dev/modeltest"
)

func TestStories(t *testing.T) {
	m := modeltest.Load(t, "launcher")
	for _, story := range []struct {
		name, variant, params, property string
		phrases                         []string
	}{
		{"a new subscription's wakeup is swallowed", "original", "subs=2", "no-lost-wakeup", []string{
			"launcher: takes a snapshot", "commits subscription", "sets the launcher's latch",
			"launcher: resets the latch in the attach wait", "swallows the wakeup", "launcher waits for its latch",
		}},
		{"an exiting worker's wakeup is swallowed", "original", "subs=1 exit=1", "no-lost-wakeup", []string{
			"attaches to", "detaches", "sets the launcher's latch", "swallows the wakeup for subscription 0",
		}},
		{"a stop meets the launcher's latch", "separate-latch", "subs=1 stop=1", "latch-owner", []string{
			"now owns the latch", "PANIC: latch already owned", "busy:",
		}},
		{"two callers pass OwnLatch's test", "separate-latch", "subs=1 stop=1", "latch-not-silent", []string{
			"OwnLatch finds no owner", "OwnLatch finds no owner", "silent:",
		}},
		{"a cancel skips DisownLatch", "separate-latch", "subs=1 stop=1 cancel=1", "latch-not-stale", []string{
			"dropper: now owns the latch", "ERROR: canceling", "launcher: OwnLatch finds dropper", "stale:",
		}},
		{"a sync worker's slot is reused under its parent", "separate-latch", "subs=2 sync=1", "latch-owner", []string{
			"as subscription 0's sync worker", "detaches, which frees slots[1]", "launcher: reserves slots[1]", "busy: worker[0]",
		}},
		{"a stop waits for the wrong worker", "no-generation", "subs=1 stop=1", "stop-terminates", []string{
			"sends SIGTERM", "detaches", "launcher: reserves slots[0]", "attaches to slots[0]", "dropper waits for the worker to leave",
		}},
		{"DROP SUBSCRIPTION signals the slot's next worker", "restore-latch", "sync=1 stop=1 max-launches=3", "stop-on-target", []string{
			"lists the sync worker in slots[1]", "detaches, which frees slots[1]", "reserves slots[1] for subscription 1",
			"reads subscription 1 there", "sends SIGTERM",
		}},
		{"a launch that finds no process is not tried again", "poll-only", "processes=1", "no-lost-wakeup", []string{
			"is out of background worker slots",
		}},
		{"a late worker takes a reclaimed slot", "restore-latch", "subs=2 sync=1 slow=1 max-launches=3", "slot-safe", []string{
			"reclaims slots[", "attaches to", "made for another worker",
		}},
	} {
		t.Run(story.name, func(t *testing.T) {
			modeltest.WantStory(t, m, modeltest.Config(story.variant, story.params), story.property, story.phrases...)
		})
	}
}

func TestBadParametersAreRefused(t *testing.T) {
	modeltest.WantRefused(t, "launcher", "subs=0 subs=99 slots=0 sync=2 stop=2 cancel=1 exit=-1 fail=-1 slow=-1 max-launches=-1 sync-limit=0 processes=0")
}
