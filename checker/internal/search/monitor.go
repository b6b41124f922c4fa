package search

import (
	"context"
	"errors"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/checker/internal/offheap"
)

// monitor watches the clock, the context and the memory on a goroutine of its
// own, so that the workers only have to look at one flag.
type monitor struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	limit  int64
	done   sync.WaitGroup
	clock  stopwatch
	// flag is raised to make the search pause.
	flag atomic.Pointer[atomic.Bool]

	tally
}

// tally is how far the workers have got, for reports of progress.
type tally struct {
	_                          [64]byte // they all write here, so it shares no cache line
	stored, transitions, depth atomic.Int64
}

func startMonitor(ctx context.Context, config Config) *monitor {
	m := &monitor{clock: stopwatch{since: time.Now()}, limit: config.MaxMemory}
	if m.limit == 0 {
		m.limit = offheap.Resident() + offheap.Available()/100*85
	}
	m.ctx, m.cancel = context.WithCancelCause(ctx)
	m.done.Go(func() { m.run(config.Progress) })
	return m
}

// WithinMemory returns a context that also ends at the memory limit, as a search's
// does, or as soon as more is reserved than fits.
func WithinMemory(ctx context.Context, limit int64) (_ context.Context, reserve func(bytes int), stop func()) {
	m := startMonitor(ctx, Config{MaxMemory: limit})
	return m.ctx, func(bytes int) {
		if !m.affords(int64(bytes)) {
			m.cancel(m.memoryLimit())
		}
	}, m.stop
}

func (m *monitor) run(report func(Progress)) {
	const interval, ticksPerPause = 10 * time.Millisecond, 20
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	defer m.raise()
	for tick := 1; ; tick++ {
		select {
		case <-m.ctx.Done():
			return
		case <-ticker.C:
		}
		if !m.affords(0) {
			m.cancel(m.memoryLimit())
		}
		if !offheap.Mappable(0) {
			m.cancel(cut("it reached the limit of ulimit -v"))
		}
		if tick%ticksPerPause != 0 {
			continue
		}
		m.raise()
		if report != nil {
			report(Progress{States: m.stored.Load(), Transitions: m.transitions.Load(), Depth: int(m.depth.Load())})
		}
	}
}

func (m *monitor) raise() {
	if flag := m.flag.Load(); flag != nil {
		flag.Store(true)
	}
}

// watch gives the monitor a new attempt's flag.
func (m *monitor) watch(flag *atomic.Bool) {
	m.transitions.Store(0)
	m.flag.Store(flag)
	if m.ctx.Err() != nil {
		flag.Store(true)
	}
}

func (m *monitor) stop() {
	m.cancel(nil)
	m.done.Wait()
}

func (t *tally) publish(states, moreTransitions int) {
	t.stored.Store(int64(states))
	t.transitions.Add(int64(moreTransitions))
}

// affords reports whether that many more bytes stay within the limit, if need be
// after giving back garbage.
func (m *monitor) affords(bytes int64) bool {
	// The workers go on allocating until they notice, and then the result is worked out.
	aim := m.limit - m.limit/25
	if offheap.Resident()+bytes <= aim {
		return true
	}
	debug.FreeOSMemory()
	return offheap.Resident()+bytes <= aim-aim/50
}

func (m *monitor) memoryLimit() cut {
	return cut("it reached the memory limit of " + humanize.IBytes(uint64(m.limit)))
}

// interruption returns why the search must stop, if it must.
func (m *monitor) interruption() error {
	if m.ctx.Err() == nil {
		return nil
	}
	return Interruption(m.ctx)
}

// Interruption words the end of a context as a reason for stopping.
func Interruption(ctx context.Context) error {
	if limit, ok := errors.AsType[cut](context.Cause(ctx)); ok {
		return limit
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) || errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
		return cut("it reached the time limit")
	}
	return cut("it was interrupted")
}
