package checker

import (
	"context"
	"time"
)

// bytesPerStep is about what a step of a trace takes, with what is needed to tell it.
const bytesPerStep = 1 << 10

// withGrace returns a context for working out traces. It outlives ctx a little, so that
// a search which is cut short can still show what it has found: by a tenth of the time
// spent, from one second to ten.
func withGrace(ctx context.Context, began time.Time) (context.Context, context.CancelFunc) {
	grace, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		select {
		case <-time.After(min(max(time.Since(began)/10, time.Second), 10*time.Second)):
			cancel(context.Cause(ctx))
		case <-grace.Done():
		}
	})
	return grace, func() {
		stop()
		cancel(nil)
	}
}
