package logical

// mc new copies this file into a user's design, so it uses only exported names.

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// stopParallelWorkers ends a subscription's parallel workers, one at a time. It misses
// one that is launched and has not attached.
//
//mc:mirrors launcher.c:logicalrep_worker_detach
func stopParallelWorkers(ws *Workers, subid int) {
	var listed []*Worker
	for first := true; first || len(listed) > 0; first = false {
		var w *Worker
		signalled := false
		ws.Shared(func() {
			if first {
				ws.AbandonWait()
				listed = attachedParallelWorkers(ws, subid)
				model.Note("looks for attached parallel workers to stop, and finds %d", len(listed))
			}
			for w == nil && len(listed) > 0 {
				if listed[0].Type == ParallelWorker {
					w = listed[0]
					signalled = ws.BeginStop(w, pg.SIGTERM)
				}
				// A copy, since what a slice has left behind would tell equal states apart.
				listed = append([]*Worker(nil), listed[1:]...)
			}
		})
		if w != nil {
			ws.Parts.WaitForStop(w, pg.SIGTERM, signalled)
		}
	}
}

func attachedParallelWorkers(ws *Workers, subid int) (found []*Worker) {
	for _, w := range ws.FindAll(subid, true) {
		if w.Type == ParallelWorker {
			found = append(found, w)
		}
	}
	return found
}
