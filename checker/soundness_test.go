package checker_test

import (
	"strings"
	"testing"

	"github.com/mc/mc/checker"
)

// Each of these is violated, and tempts the checker to skip the step that shows it.
var temptations = map[string]string{
	"two waits that look at each other's flag only after a third process has written": `
		var x int
		var flag, late [2]bool
		for i := range 2 {
			model.Process("reader", func() {
				flag[i] = true
				model.Await(func() bool { return x == 0 || !flag[1-i] })
				if x == 1 {
					late[i] = true
				}
			})
		}
		model.Process("writer", func() { x = 1 })
		properties.Always("p", func() bool { return !late[0] || !late[1] })`,
	"a copy whose count is only noted": `
		var out int
		model.Process("p", func() {
			buffer := make([]int, 1)
			n := copy(buffer, []int{7})
			model.Note("copied %d", n)
			out = buffer[0]
		})
		properties.Always("p", func() bool { return out != 7 })`,
	"a busy wait whose result is only noted": `
		var ready, done bool
		wait := func() bool {
			for !ready {
			}
			return true
		}
		model.Process("waiter", func() { model.Note("%v", wait()); done = true })
		model.Process("setter", func() { model.Maybe(); ready = true })
		properties.Eventually("p", is(&done))`,
	"an index whose element is only noted": `
		var queue []int
		model.Process("p", func() { first := queue[0]; model.Note("%d", first) })`,
	"a nil pointer whose field is only noted": `
		var p *struct{ n int }
		model.Process("p", func() { n := p.n; model.Note("%d", n) })`,
	"a type assertion whose value is only noted": `
		var message any = 1
		model.Process("p", func() { text := message.(string); model.Note("%s", text) })`,
	"a stored callback that captures a local for a note": `
		var callback func()
		var done bool
		model.Process("p", func() {
			phase := "start"
			func(f func()) { callback = f }(func() { model.Note("in %s", phase) })
			phase = "copy"
			callback()
			done = true
		})
		properties.Always("p", func() bool { return !done })`,
	"processes that share their code, one instruction apart": `
		var x, other, seen int
		for i := range 2 {
			from, to := &x, &seen
			if i == 1 {
				from, to = &other, new(int)
			}
			model.Process("w", func() {
				p, from, v, to := &x, from, i+1, to
				*p = v
				*to = *from
			})
		}
		model.Process("o", func() { other = 0 })
		properties.AtRest("p", func() bool { return seen == 1 })`,
	"a Fairly step that its process reaches only when it is not possible": `
		var locked, got bool
		var own [1]int
		model.Process("busy", func() {
			for {
				locked = true
				locked = false
			}
		})
		model.Process("waiter", func() {
			for {
				own[0] = 1
				model.Atomic(func() {
					if model.Choose(2) == 1 {
						model.Fairly()
						model.Await(func() bool { return !locked })
						got = true
					}
				})
			}
		})
		properties.Eventually("p", is(&got))`,
}

func TestNothingThatMattersIsSkipped(t *testing.T) {
	t.Parallel()
	for name, body := range temptations {
		m := inline(t, body)
		for _, reduce := range []checker.Reduction{checker.ReduceNone, checker.ReduceAuto} {
			if got := searchWith(t, m, checker.Options{Reduce: reduce}).Verdict; got != checker.Violated {
				t.Errorf("%s, reduce %s: got %s", name, reduce, got)
			}
		}
	}
}

func TestTheBranchesOfAStepShareOneBudget(t *testing.T) {
	t.Parallel()
	_, err := inline(t, `
		var out int
		model.Process("p", func() {
			sum := model.Choose(5000)
			for i := range 1_000_000 {
				sum += i
			}
			out = sum
		})
		_ = out`).Check(t.Context(), checker.Options{})
	if err == nil || !strings.Contains(err.Error(), "the branches of this step take more than") {
		t.Errorf("got %v", err)
	}
}
