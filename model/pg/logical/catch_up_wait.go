package logical

// mc new copies this file into a user's design, so it uses only exported names.

import (
	"fmt"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// wait_for_relation_state_change is the apply worker's wait for a catch-up. It ends when
// the table's row, which read returns, is in the expected state or gone, or when the
// table has no worker.
//
//mc:mirrors tablesync.c:wait_for_relation_state_change
func wait_for_relation_state_change(ws *Workers, subid, relid int, expected RelState, read func() RelState) {
	model.Waiting(func() model.Wait {
		return ws.AwaitWorker(subid, relid, fmt.Sprintf("its latch, to look for %v in table %d's row", expected, relid))
	})
	for {
		pg.CHECK_FOR_INTERRUPTS()
		if state := read(); state == expected || state == UNKNOWN {
			model.Note("sees %v for table %d and stops waiting", state, relid)
			return
		}
		if !ws.Has(subid, relid) {
			model.Note("sees that table %d has no worker and stops waiting", relid)
			return
		}
		ws.Parts.Nap("the catch-up")
	}
}
