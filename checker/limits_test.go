package checker_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/mc/mc/checker"
)

const endlessCounter = `
	var sent int
	var done bool
	model.Process("sender", func() {
		for {
			sent++
		}
	})
	properties.Always("a", func() bool { return sent >= 0 })
	properties.Sometimes("b", func() bool { return sent == 1 })
	properties.Eventually("c", func() bool { return sent == 1 })
	properties.Recoverable("d", func() bool { return !done })`

func TestACutSearchNeverHolds(t *testing.T) {
	t.Parallel()
	m := inline(t, endlessCounter)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	late, stop := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer stop()
	for reason, c := range map[string]struct {
		ctx     context.Context
		options checker.Options
	}{
		"limit of 5,000 states; sent keeps growing": {t.Context(), checker.Options{MaxStates: 5000}},
		"memory limit of 1.0 MiB":                   {t.Context(), checker.Options{MaxMemory: 1 << 20}},
		"interrupted":                               {cancelled, checker.Options{}},
		"time limit":                                {late, checker.Options{}},
	} {
		result, err := m.Check(c.ctx, c.options)
		if err != nil {
			t.Fatal(err)
		}
		if result.Verdict != checker.Unknown || result.Complete || !strings.Contains(result.Stopped, reason) {
			t.Errorf("%s: got %s, complete=%v, stopped %q", reason, result.Verdict, result.Complete, result.Stopped)
		}
		for _, p := range result.Properties {
			if p.Verdict != checker.Unknown {
				t.Errorf("%s: %s is %s", reason, p.Name, p.Verdict)
			}
		}
	}
}

func TestALimitThatIsJustEnoughCutsNothing(t *testing.T) {
	t.Parallel()
	m := loadRef(t, "../bench/models/philosophers")
	for limit, want := range map[int64]checker.Verdict{243: checker.Holds, 242: checker.Unknown} {
		if got := searchWith(t, m, checker.Options{Reduce: checker.ReduceNone, MaxStates: limit}); got.Verdict != want || got.States != limit {
			t.Errorf("limit %d: got %s after %d states, want %s", limit, got.Verdict, got.States, want)
		}
	}
}

func TestTheGrowingVariableIsNamed(t *testing.T) {
	t.Parallel()
	for want, body := range map[string]string{
		"queue keeps growing":              `var queue []int; model.Process("p", func() { for { queue = append(queue, 1) } })`,
		"tries of process p keeps growing": `var busy bool; model.Process("p", func() { for tries := 0; tries >= 0; tries++ { busy = !busy } })`,
	} {
		if got := searchWith(t, inline(t, body), checker.Options{MaxStates: 2000, Reduce: checker.ReduceNone}).Stopped; !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}

func TestAFailedAssertLeavesTheRestUnknown(t *testing.T) {
	t.Parallel()
	result := searchWith(t, inline(t, `
		var x bool
		model.Process("p", func() { x = true; model.Assert(!x, "set") })
		properties.Always("a", func() bool { return true })
		properties.Eventually("b", is(&x))`), checker.Options{All: true})
	for _, p := range result.Properties {
		if want := map[bool]checker.Verdict{true: checker.Violated, false: checker.Unknown}[p.Name == "assertions"]; p.Verdict != want {
			t.Errorf("%s is %s, want %s", p.Name, p.Verdict, want)
		}
	}
}

func TestAWriteBeyondTheWalksIsFound(t *testing.T) {
	t.Parallel()
	m := inline(t, `
		var n int
		var late, torn bool
		model.Process("writer", func() {
			for n < 2000 {
				n++
			}
			late = true
		})
		model.Process("reader", func() { torn = late != late })
		properties.Always("p", func() bool { return !torn })`)
	for _, reduce := range []checker.Reduction{checker.ReduceNone, checker.ReduceAuto} {
		if got := searchWith(t, m, checker.Options{Reduce: reduce, SkipTraces: true}).Verdict; got != checker.Violated {
			t.Errorf("reduce %s: got %s", reduce, got)
		}
	}
}

func TestVacuity(t *testing.T) {
	t.Parallel()
	result := searchWith(t, inline(t, `
		var x, never bool
		model.Process("busy", func() { for { x = !x } })
		model.Process("idle", func() { model.Sleep(is(&never)) })
		properties.AtRest("rest", is(&never))
		properties.LeadsTo("empty", is(&never), is(&x))
		properties.LeadsTo("real", is(&x), func() bool { return !x })`), checker.Options{})
	var got []string
	for _, v := range result.Vacuous {
		got = append(got, v.Kind+" "+v.Name)
	}
	if got, want := strings.Join(got, ", "), "idle-process idle, never-at-rest rest, never-triggered empty"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
