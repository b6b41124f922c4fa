package examples_test

import (
	"testing"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/mctest"
)

func TestVerdicts(t *testing.T) { mctest.Gate(t, "mc.toml") }

func TestShortestLostWakeup(t *testing.T) {
	result := mctest.Check(t, "./lost-wakeup", checker.Options{Reduce: checker.ReduceNone}, "no-lost-wakeup")
	// The worker looks; the backend comes, writes and sets; the worker resets.
	if steps := result.Properties[0].Trace.Steps; len(steps) != 5 {
		t.Errorf("the run has %d steps, want 5: %+v", len(steps), steps)
	}
}
