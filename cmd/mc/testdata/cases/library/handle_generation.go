// A finished worker's handle says BGWH_STOPPED for ever, even when its slot has another worker.
//
// want: => exit=0
package m

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

func Model() {
	pool := pg.NewWorkerPool("w", 2, func(i int) {
		if i == 1 {
			pg.WaitLatch(pg.MyLatch(), pg.Idle)
		}
	})
	pg.Process("leader", func() {
		h0 := pg.RegisterDynamicBackgroundWorker(pool, 0)
		h1 := pg.RegisterDynamicBackgroundWorker(pool, 1)
		_ = h1
		for pg.GetBackgroundWorkerPid(h0) != pg.BGWH_STOPPED {
			pg.WaitAndResetLatch(pg.Forever)
		}
		model.Note("worker 0 has stopped")
	})
}
