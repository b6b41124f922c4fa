package checker

import (
	"cmp"
	"context"
	"math"
	"sync"
	"time"

	"github.com/mc/mc/checker/internal/fault"
	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/offheap"
	"github.com/mc/mc/checker/internal/search"
	"github.com/mc/mc/checker/internal/story"
	"github.com/mc/mc/checker/internal/walk"
	"github.com/mc/mc/traces"
)

// Simulate takes random runs until one violates a property, and shrinks it. It
// never says Holds. Of the liveness properties it sees only the violations at
// which a run can end.
func (m *Model) Simulate(ctx context.Context, options SimulateOptions) (_ *Result, err error) {
	defer m.build.finish(&err)
	h := &hunt{options: options, began: time.Now(), limit: cmp.Or(options.Runs, math.MaxInt64)}
	h.next, h.stride = int64(max(options.Shard, 1)-1), int64(max(options.Shards, 1))
	if options.Runs < 0 || options.MaxSteps < 0 || options.Shard < 0 || h.next >= h.stride {
		return nil, fault.New("the numbers of runs and steps cannot be negative, and a shard must be from 1 to the number of shards")
	}
	threads, err := workers(options.Workers)
	if err != nil {
		return nil, err
	}
	sys, err := m.build.setUp(options.Config)
	if err != nil {
		return nil, err
	}
	hunter := walk.Hunter{Sys: sys, Variable: make([]bool, sys.Cells()), Seed: options.Seed, MaxSteps: cmp.Or(options.MaxSteps, 10_000)}
	if hunter.Properties, err = selected(sys, options.Properties); err != nil {
		return nil, err
	}
	walk.Discover(ctx, sys, hunter.Variable)
	hunter.Scout(ctx)
	var running sync.WaitGroup
	for range threads {
		running.Go(func() { h.work(ctx, hunter) })
	}
	running.Wait()
	if h.err != nil {
		return nil, h.err
	}
	r := &Result{Model: m.build.describe(sys), Verdict: Unknown, Exact: true, Runs: h.runs, Transitions: h.steps, Depth: h.longest}
	grace, stop := withGrace(ctx, h.began)
	defer stop()
	for _, property := range hunter.Properties {
		p := PropertyResult{Property: r.Model.Properties[property], Verdict: Unknown}
		if c := h.catch; c != nil && c.Property == property {
			r.Verdict, p.Verdict = Violated, Violated
			p.Trace, err = m.tell(grace, sys, c.Variable, polish(ctx, sys, c.Variable, c.Counterexample, true))
			if err != nil && grace.Err() == nil {
				return nil, err
			} else if err != nil {
				r.Remarks = append(r.Remarks, "the counterexample was not worked out, because "+search.Interruption(ctx).Error())
			}
		}
		r.Properties = append(r.Properties, p)
	}
	if options.Show && h.catch == nil {
		if r.Run, err = m.showRun(grace, hunter, uint64(max(options.Shard, 1)-1)); err != nil && grace.Err() == nil {
			return nil, err
		}
	}
	if h.catch == nil && ctx.Err() != nil {
		r.Stopped = search.Interruption(ctx).Error()
	}
	r.addUnchecked(h.traps, h.catch == nil)
	r.Elapsed = time.Since(h.began)
	return r, nil
}

func (m *Model) showRun(ctx context.Context, hunter walk.Hunter, number uint64) (*traces.Trace, error) {
	moves, variable, err := hunter.Stroll(ctx, number)
	if err != nil {
		return nil, err
	}
	trace, err := m.tell(ctx, hunter.Sys, variable, walk.Counterexample{Property: story.NoProperty, Moves: moves})
	if err == nil {
		trace.Summary = "This random run violates nothing."
	}
	return trace, err
}

// hunt hands out run numbers. The lowest run that finds anything wins, so the
// result does not depend on the threads.
type hunt struct {
	options SimulateOptions
	began   time.Time

	mu                  sync.Mutex
	next, stride, limit int64
	runs, steps         int64
	longest             int
	catch               *walk.Catch
	err                 error
	traps               interp.Traps
	reported            time.Time
}

func (h *hunt) work(ctx context.Context, hunter walk.Hunter) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for h.next < h.limit && ctx.Err() == nil {
		number := h.next
		h.next += h.stride
		h.mu.Unlock()
		catch, length, err := huntSafely(ctx, &hunter, number)
		h.mu.Lock()
		h.traps.Add(hunter.Traps...)
		h.runs, h.steps, h.longest = h.runs+1, h.steps+int64(length), max(h.longest, length)
		if (catch != nil || err != nil) && number < h.limit {
			h.limit, h.catch, h.err = number, catch, err
		}
		if h.options.Progress != nil && time.Since(h.reported) > 200*time.Millisecond {
			h.reported = time.Now()
			h.options.Progress(Progress{Runs: h.runs, Transitions: h.steps, Depth: h.longest, Memory: offheap.Resident(), Elapsed: time.Since(h.began)})
		}
	}
}

func huntSafely(ctx context.Context, hunter *walk.Hunter, number int64) (_ *walk.Catch, length int, err error) {
	defer fault.CatchBug(&err)
	return hunter.Hunt(ctx, uint64(number))
}
