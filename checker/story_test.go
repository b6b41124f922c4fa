package checker_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/traces"
)

func storyOf(t *testing.T, body string) *traces.Trace {
	t.Helper()
	return firstTrace(t, searchWith(t, inline(t, body), checker.Options{Reduce: checker.ReduceNone}))
}

func told(t *testing.T, trace *traces.Trace, format traces.Format, options traces.Options) string {
	t.Helper()
	var out strings.Builder
	if err := traces.Write(&out, trace, format, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// keyLines returns the source line of each key step.
func keyLines(trace *traces.Trace) (lines []string) {
	for _, step := range trace.Steps {
		if step.Key {
			lines = append(lines, strings.TrimSpace(strings.Split(trace.Sources[step.File], "\n")[step.Line-1]))
		}
	}
	return lines
}

func wantText(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		unwanted, negated := strings.CutPrefix(phrase, "not: ")
		if strings.Contains(text, unwanted) == negated {
			t.Errorf("want %q in:\n%s", phrase, text)
		}
	}
}

// Both processes do much that the violation does not rest on, and the stale value
// travels through a call, a private struct and a static before it is written.
const staleThroughMemory = `
	var balance, audit int
	var chores [2][12]bool
	type note struct{ amount int }
	kept := model.NewStatic("kept", (*note)(nil))
	remember := func(amount int) { *kept.Get() = &note{amount} }
	var done [2]bool
	for i := range 2 {
		model.Process("teller", func() {
			remember(balance)
			for chore := range chores[i] {
				chores[i][chore] = true
			}
			mine := *kept.Get()
			balance = mine.amount + 1
			model.Atomic(func() {
				audit++
				done[i] = true
			})
		})
	}
	properties.Always("counted", func() bool { return !done[0] || !done[1] || balance == 2 })`

func TestTheStoryFollowsAStaleValue(t *testing.T) {
	trace := storyOf(t, staleThroughMemory)
	key := keyLines(trace)
	if len(trace.Steps) < 30 || len(key) > 7 || slices.Contains(key, "chores[i][chore] = true") {
		t.Errorf("of %d steps, the key ones are %q", len(trace.Steps), key)
	}
	wantText(t, strings.Join(key, "\n"), "remember(balance)", "balance = mine.amount + 1", "done[i] = true")
	wantText(t, told(t, trace, traces.Story, traces.Options{}),
		"A race: in step 1 teller[0] reads balance as 0, before teller[1] sets it to 1",
		"uses mine.amount = 0, from a read in step 1, but balance is now 1",
		"return !done[0] || !done[1] || balance == 2",
		"balance = 1", "The steps that matter", "not: uses balance")
}

func TestStoriesSay(t *testing.T) {
	for _, c := range []struct {
		name, body string
		want       []string
	}{
		{"the wakeup that is lost is the one with news", `
			var latch, work, greeted bool
			model.Process("backend", func() {
				model.Await(is(&greeted))
				work = true
				latch = true
			})
			model.Process("postman", func() {
				model.Await(is(&work))
				latch = true
			})
			model.Process("worker", func() {
				for {
					if work {
						work = false
					}
					greeted = true
					latch = false
					model.Nap(is(&latch))
				}
			})
			properties.AtRest("heard", func() bool { return !work })`,
			[]string{"A lost wakeup: worker last reads work as false in step 1. Then backend sets it to true in step 4, and sets latch in step 5.", "[swallows the wakeup of step 5] latch = false"}},
		{"a flag that is cleared unread", `
			var latch bool
			model.Process("backend", func() { latch = true })
			model.Process("worker", func() {
				latch = false
				model.Await(is(&latch))
			})`,
			[]string{"A lost wakeup: backend sets latch in step 1. Step 2 swallows", "is stuck while latch = false"}},
		{"a wakeup that was used is not lost", `
			var latch, work bool
			model.Process("backend", func() { latch = true; model.Await(func() bool { return !latch }); work = true })
			model.Process("worker", func() {
				for {
					model.Nap(is(&latch))
					latch = false
				}
			})
			properties.AtRest("heard", func() bool { return !work })`,
			[]string{"not: wakeup"}},
		{"no order avoids it", `
			var x, y int
			model.Process("a", func() { x = 1; y = x })
			model.Process("b", func() { x = 2 })
			properties.Always("zero", func() bool { return y == 0 })`,
			[]string{"not: A race"}},
		{"the test that goes the other way", `
			var inUse bool
			var users int
			for range 2 {
				model.Process("p", func() {
					if free := !inUse; free {
						inUse = true
						model.Atomic(func() { users++ })
					}
				})
			}
			properties.Always("one", func() bool { return users < 2 })`,
			[]string{"reads inUse as false, before p[1] sets it to true", "goes the other way at inline.go:17"}},
		{"the window of a fault", `
			var dropped, recorded, broken bool
			worker := model.Process("worker", func() {
				if dropped && !recorded {
					broken = true
				}
				dropped = true
				recorded = true
			})
			model.Process("fault", func() { model.Atomic(func() { model.Maybe(); model.Restart(worker) }) })
			properties.Always("whole", func() bool { return !broken })`,
			[]string{"The fault in step 3 strikes worker after its step 2. If it strikes before that step, the run ends well."}},
		{"an assertion, with its locals and without a translator's", `
			x := 0
			model.Process("a", func() { x = 3 })
			model.Process("b", func() {
				_hidden := x
				limit := _hidden - 1
				model.Assert(x < limit || _hidden == 0, "too large")
			})`,
			[]string{`Test      model.Assert(x < limit || _hidden == 0, "too large")`, "x = 3", "limit = 2", "not: _hidden = 3"}},
		{"an Atomic stands at the line that acts", `
			var ready, done bool
			model.Process("a", func() { ready = true })
			model.Process("b", func() {
				model.Atomic(func() {
					model.Await(is(&ready))
					done = true
				})
			})
			properties.Always("never", func() bool { return !done })`,
			[]string{"[woken by step 1] done = true", "not: model.Atomic"}},
		{"waits that the model does not explain have edges", `
			var held [3]bool
			for i := range 3 {
				model.Process("p", func() {
					for _, fork := range []int{i, (i + 1) % 3} {
						model.Atomic(func() { model.Await(func() bool { return !held[fork] }); held[fork] = true })
					}
					held[i], held[(i+1)%3] = false, false
				})
			}`,
			[]string{"p[0]  - - >  p[1]  [which writes held[1]]", "p[2]  - - >  p[0]  [which writes held[0]]", "The waits form a cycle.", "not: p[0]  - - >  p[2]", "not: lock manager"}},
		{"an error and a restart, told once", `
			var slot int
			var used [2]bool
			var finished bool
			attempt := func() {
				defer func() { recover(); used[slot] = false; slot = 1 - slot }()
				used[slot] = true
				if !finished {
					model.Note("ERROR: no luck")
					panic("error")
				}
			}
			model.Process("worker", func() {
				for {
					attempt()
				}
			})
			model.Process("user", func() { model.Maybe(); finished = true })
			properties.Eventually("ends", is(&finished))`,
			[]string{"worker raises an error in step 3 (ERROR: no luck), unwinds, and starts over.", "that go through the same lines again", "not: used[1]: false -> true"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			wantText(t, told(t, storyOf(t, c.body), traces.Story, traces.Options{}), c.want...)
		})
	}
}

const lockedSection = `
	var locked bool
	var a, b int
	model.Process("p", func() {
		model.Atomic(func() { model.Await(func() bool { return !locked }); locked = true })
		a = 1
		b = 2
		locked = false
		model.Assert(a+b == 0, "sum")
	})`

func TestALockedSectionIsOneLine(t *testing.T) {
	trace := storyOf(t, lockedSection)
	wantText(t, told(t, trace, traces.Story, traces.Options{}), "1-4*", "a: 0 -> 1", "b: 0 -> 2", "not: locked: ")
	wantText(t, told(t, trace, traces.Story, traces.Options{Verbose: true}), "locked: false -> true", "locked: true -> false", "not: 1-4")
}

func TestAStandingHasItsStackAndLocals(t *testing.T) {
	trace := storyOf(t, `
		var open bool
		turns := model.NewStatic("turns", 0)
		wait := func(ticket int) { model.Await(is(&open)); open = ticket > 0 }
		model.Process("p", func() { *turns.Get() = 4; wait(7) })`)
	end := trace.Final[0]
	if got := fmt.Sprint(len(end.Stack), end.Stack[len(end.Stack)-1].Locals, end.Statics, end.Reads); got != "2 [{ticket 7 <nil>}] [{turns 4}] [{open false}]" {
		t.Errorf("got %s", got)
	}
}

func TestTheHangOnAPreparedKeyFitsInAMail(t *testing.T) {
	trace := firstTrace(t, searchWith(t, loadRef(t, "parallel-apply"), checker.Options{
		Config: checker.Config{Params: map[string]string{"log": "k1 p1 k2 a2 cp1"}}, Properties: []string{"detected"},
	}))
	mail := told(t, trace, traces.Mail, traces.Options{})
	if lines := strings.Count(mail, "\n"); lines > 80 {
		t.Errorf("the mail has %d lines", lines)
	}
	wantText(t, strings.Join(strings.Fields(mail), " "), "takes the key", "prepares transaction 1", "takes AccessExclusiveLock on transaction lock 2",
		"STREAM ABORT of transaction 2", "which only leader can finish", "waits for AccessShareLock on transaction lock 2", "not: ring[", "not: granted[", "not: blocked while")
}
