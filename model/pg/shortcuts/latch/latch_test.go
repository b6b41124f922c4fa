package latch_test

import (
	"testing"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/dev/modeltest"
)

func TestLatchIsOneFlag(t *testing.T) {
	m := modeltest.Load(t, ".")
	for _, params := range []string{"setters=3", "setters=3 timeout=false"} {
		if result := modeltest.Check(t, m, modeltest.Config("shipped", params)); result.Verdict != checker.Holds {
			t.Errorf("%s: %s, with %q violated", params, result.Verdict, modeltest.Violated(result))
		}
	}
}

func TestEveryPropertyCanFail(t *testing.T) {
	const lost = "set-ends-wait wait-returns no-lost-work"
	m := modeltest.Load(t, ".")
	for variant, want := range map[string]string{
		"no-recheck":       lost,
		"setter-reordered": lost,
		"waiter-reordered": lost,
		"wake-not-kept":    lost,
		"trust-wake":       "reports-only-set",
		"flag-left-on":     "awake-at-reset",
		"reset-after-work": "no-lost-work",
	} {
		if got := modeltest.Violated(modeltest.Check(t, m, modeltest.Config(variant, "timeout=false"))); got != want {
			t.Errorf("%s violates %q, want %q", variant, got, want)
		}
	}
}
