package pg

import "github.com/mc/mc/model"

// supervise is the postmaster's part in the lives of one slot's workers. Each
// change of status and the signal that announces it are separate steps.
func (pool *WorkerPool) supervise(w *BackgroundWorker) {
	model.Waiting(func() model.Wait { return model.Wait{For: "a worker to start or to reap"} })
	for {
		var notify *Proc
		model.Atomic(func() {
			model.Sleep(func() bool { return w.status == registered || w.status == exited })
			notify = w.notify
			if w.status == registered {
				pool.fork(w)
			} else {
				w.forget()
				model.Note("reaps %v", w.Proc.ID)
			}
		})
		if notify != nil {
			model.Atomic(func() {
				Kill(notify, SIGUSR1)
				model.Note("notifies %v, which sets its latch", notify.ID)
			})
		}
	}
}

//mc:mirrors postmaster.c:StartBackgroundWorker
func (pool *WorkerPool) fork(w *BackgroundWorker) {
	if pool.ForkFailures > 0 && model.Choose(2) == 1 {
		pool.ForkFailures--
		w.forget()
		model.Note("fails to fork %v", w.Proc.ID)
		return
	}
	w.status = started
	w.Proc.reset(running)
	model.Note("forks %v", w.Proc.ID)
}

//mc:mirrors bgworker.c:ForgetBackgroundWorker
func (w *BackgroundWorker) forget() { w.status, w.mainArg, w.notify = unused, 0, nil }

// stopNotifications keeps the notices for a process that has ended from its successor.
//
//mc:mirrors bgworker.c:BackgroundWorkerStopNotifications
func stopNotifications(p *Proc) {
	for _, pool := range pools {
		for i := range pool.Workers {
			if w := &pool.Workers[i]; w.notify == p {
				w.notify = nil
			}
		}
	}
}
