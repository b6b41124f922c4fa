package subscriber_test

import (
	"testing"

	"github.com/mc/mc/internal/dev/modeltest"
)

func TestStories(t *testing.T) {
	m := modeltest.Load(t, "subscriber")
	for _, story := range []struct {
		variant, params, property string
		phrases                   []string
	}{
		{"original", "sync=false stream=false", "no-lost-wakeup", []string{
			"commits subscription 1", "swallows the wakeup for subscription 1", "launcher waits for its latch",
		}},
		{"no-locks", "create=false sync=false", "detected", []string{
			"parallel: takes ExclusiveLock on the xid that has the key", "apply waits for ExclusiveLock", "parallel waits for its leader's next message",
		}},
		{"shipped", "create=false sync=false exits=1", "detected", []string{
			"parallel: reports its error", "has no worker in its pool", "apply waits for its worker's xact_state",
		}},
		{"both-write", "create=false sync=false", "single-owner", []string{
			"parallel: clears acquired_by", "outsider: acquires the origin", "apply has acquired it, and still uses it",
		}},
	} {
		t.Run(story.variant, func(t *testing.T) {
			modeltest.WantStory(t, m, modeltest.Config(story.variant, story.params), story.property, story.phrases...)
		})
	}
}
