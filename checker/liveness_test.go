package checker_test

import (
	"slices"
	"testing"

	"github.com/mc/mc/checker"
)

// Each model declares one property. A violation's cycle must be taken by exactly
// the processes listed; none means that the run simply ends.
var livenessCases = []struct {
	name, body string
	want       checker.Verdict
	cycle      []string
}{
	{"a run that ends with a request open", `
		var asked, served bool
		model.Process("client", func() { asked = true })
		model.Process("server", func() {
			if asked {
				served = true
			}
		})
		properties.LeadsTo("p", is(&asked), is(&served))`, checker.Violated, nil},
	{"a run may end where only Maybe steps are left", `
		var done bool
		model.Process("user", func() { model.Maybe(); done = true })
		properties.Eventually("p", is(&done))`, checker.Violated, nil},
	{"two processes with the same successor both get their turn", `
		var x, done bool
		for _, name := range []string{"a", "b"} {
			model.Process(name, func() {
				for {
					x = false
				}
			})
		}
		properties.Eventually("p", func() bool { return x || done })`, checker.Violated, []string{"a", "b"}},
	{"a join is not a cycle", `
		var a, b bool
		model.Process("a", func() { a = true })
		model.Process("b", func() { b = true })
		properties.Eventually("p", func() bool { return a && b })`, checker.Holds, nil},
	{"a join is not a spin", `
		var a [2]bool
		model.Process("a", func() { a[0] = true })
		model.Process("b", func() { a[1] = true })
		properties.NoSpin("p")`, checker.Holds, nil},
	{"a busy process does not starve one that stays able", `
		var x, done bool
		model.Process("busy", func() {
			for {
				x = !x
			}
		})
		model.Process("other", func() { done = true })
		properties.Eventually("p", is(&done))`, checker.Holds, nil},
	{"a fair cycle after the goal does not excuse an unfair one before it", `
		var x, asked, served bool
		model.Process("busy", func() {
			for {
				x = !x
			}
		})
		model.Process("server", func() {
			for {
				asked = true
				served = true
				asked = false
				served = false
			}
		})
		properties.LeadsTo("p", is(&asked), is(&served))`, checker.Holds, nil},
	{"an unfair component does not hide a fair one", `
		var x, chosen, done bool
		model.Process("busy", func() {
			for {
				x = !x
			}
		})
		model.Process("other", func() {
			chosen = model.Choose(2) == 0
			model.Sleep(is(&chosen))
			done = true
		})
		properties.Eventually("p", is(&done))`, checker.Violated, []string{"busy"}},
	{"a lock without Fairly can starve", lockModel("", "Eventually(\"p\", is(&done))"), checker.Violated, []string{"hog"}},
	{"a lock with Fairly cannot", lockModel("model.Fairly()", "Eventually(\"p\", is(&done))"), checker.Holds, nil},
	{"a starving process is not stuck", lockModel("", `NeverStuck("p")`), checker.Holds, nil},
	{"a fair cycle may avoid the states where a Fairly step is possible", `
		var open, done bool
		model.Process("keeper", func() {
			for {
				open = model.Choose(2) == 0
			}
		})
		model.Process("guest", func() {
			model.Atomic(func() { model.Fairly(); model.Await(is(&open)); done = true })
		})
		properties.Eventually("p", is(&done))`, checker.Violated, []string{"keeper"}},
	{"timers fire", `
		var never, done bool
		model.Process("napper", func() { model.Nap(is(&never)); done = true })
		properties.Eventually("p", is(&done))`, checker.Holds, nil},
	{"a cancel is no cure", `
		var broken bool
		model.Process("fault", func() { broken = true; model.Maybe(); broken = false })
		properties.Recoverable("p", func() bool { return !broken })`, checker.Violated, nil},
	{"a busy process hides a stuck one from deadlock only", `
		var x, never bool
		model.Process("busy", func() {
			for {
				x = !x
			}
		})
		model.Process("stuck", func() { model.Await(is(&never)) })
		properties.NeverStuck("p")`, checker.Violated, nil},
	{"a busy wait spins, however late the write", `
		var ready bool
		model.Process("waiter", func() {
			for !ready {
			}
		})
		model.Process("setter", func() { model.Maybe(); ready = true })
		properties.NoSpin("p")`, checker.Violated, []string{"waiter"}},
}

func lockModel(fairly, property string) string {
	return `
		var held, done bool
		_ = done
		lock := func() {
			model.Atomic(func() {
				` + fairly + `
				model.Await(func() bool { return !held })
				held = true
			})
		}
		model.Process("hog", func() {
			for {
				lock()
				held = false
			}
		})
		model.Process("other", func() { lock(); done = true; held = false })
		properties.` + property
}

func TestLiveness(t *testing.T) {
	for _, c := range livenessCases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			m := inline(t, c.body)
			for _, reduce := range []checker.Reduction{checker.ReduceNone, checker.ReduceAuto} {
				result := searchWith(t, m, checker.Options{Reduce: reduce})
				got := result.Properties[0]
				if got.Verdict != c.want || result.Verdict != c.want {
					t.Fatalf("reduce %s: got %s and overall %s, want %s", reduce, got.Verdict, result.Verdict, c.want)
				}
				var cycle []string
				if got.Trace != nil && got.Trace.LoopStart != nil {
					for _, step := range got.Trace.Steps[*got.Trace.LoopStart:] {
						cycle = append(cycle, step.Process)
					}
				}
				slices.Sort(cycle)
				if !slices.Equal(slices.Compact(cycle), c.cycle) {
					t.Errorf("reduce %s: the cycle is taken by %v, want %v", reduce, cycle, c.cycle)
				}
			}
		})
	}
}

func TestALongChainNeedsNoDeepStack(t *testing.T) {
	t.Parallel()
	m := inline(t, `
		var low, high int
		model.Process("counter", func() {
			for {
				model.Atomic(func() {
					if low = (low + 1) % 500; low == 0 {
						high = (high + 1) % 400
					}
				})
			}
		})
		properties.LeadsTo("p", func() bool { return high == 1 }, func() bool { return high == 0 })
		properties.Recoverable("q", func() bool { return high == 399 })`)
	if result := searchWith(t, m, checker.Options{Reduce: checker.ReduceNone}); result.Verdict != checker.Holds || result.States != 200_000 {
		t.Errorf("got %s after %d states, want holds after 200000", result.Verdict, result.States)
	}
}

// The responses share one search, in which the process goes round for ever without
// having both goals at once. That alone breaks neither.
func TestResponsesCheckedTogetherKeepTheirOwnVerdicts(t *testing.T) {
	t.Parallel()
	m := inline(t, `
		var left, never bool
		model.Process("swing", func() {
			for {
				left = !left
			}
		})
		right := func() bool { return !left }
		properties.LeadsTo("goes-left", right, is(&left))
		properties.LeadsTo("stuck", is(&left), is(&never))
		properties.LeadsTo("goes-right", is(&left), right)
		properties.LeadsTo("never-asked", is(&never), is(&never))
		properties.Eventually("starts-right", right)`)
	var got []checker.Verdict
	for _, p := range searchWith(t, m, checker.Options{All: true}).Properties[:5] {
		got = append(got, p.Verdict)
	}
	if want := []checker.Verdict{checker.Holds, checker.Violated, checker.Holds, checker.Holds, checker.Holds}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
