// A main function that defers its callback may be the last thing that its caller does.
//
// want: => exit=0
package m

import (
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

var attached bool

func workerMain() {
	attached = true
	defer pg.BeforeShmemExit(func() { attached = false })
}

func Model() {
	pool := pg.NewWorkerPool("worker", 1, func(kind int) {
		if kind == 0 {
			workerMain()
			return
		}
		switch kind {
		case 1:
			workerMain()
		default:
			pg.ProcExit()
		}
	})
	pg.Process("backend", func() { pg.RegisterDynamicBackgroundWorker(pool, 1) })
	properties.AtRest("detached", func() bool { return !attached })
}
