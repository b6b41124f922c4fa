package pg

import "github.com/mc/mc/model"

// supervise is the postmaster's part in the lives of one slot's workers. Each
// change of status and the signal that announces it are separate steps.
func (w *BackgroundWorker) supervise() {
	model.Waiting(func() model.Wait { return model.Wait{For: "a worker to start or to reap"} })
	for {
		var notify *Proc
		model.Atomic(func() {
			model.Sleep(func() bool { return w.status == registered || w.status == exited || w.terminate })
			notify = w.advance()
		})
		sendNotice(notify)
	}
}

// advance does what the slot next needs of the postmaster, and returns whom to tell.
func (w *BackgroundWorker) advance() (notify *Proc) {
	notify = w.notify
	switch {
	case w.status == exited:
		w.forget()
		model.Note("reaps %v", w.Proc.ID)
	case w.status == started:
		w.passOnTermination()
		return nil
	case w.terminate && model.Choose(2) == 1:
		// In the other case the fork comes before the postmaster sees the request.
		w.forget()
		model.Note("does not start %v, which has been terminated", w.Proc.ID)
	default:
		w.fork()
	}
	return notify
}

func (w *BackgroundWorker) passOnTermination() {
	w.terminate = false
	Kill(w.Proc, SIGTERM)
	model.Note("sends SIGTERM to %v", w.Proc.ID)
}

func sendNotice(notify *Proc) {
	if notify != nil {
		model.Atomic(func() {
			Kill(notify, SIGUSR1)
			model.Note("notifies %v, which sets its latch", notify.ID)
		})
	}
}

//mc:mirrors postmaster.c:StartBackgroundWorker
func (w *BackgroundWorker) fork() {
	if w.pool.ForkFailures > 0 && model.Choose(2) == 1 {
		w.pool.ForkFailures--
		w.forget()
		model.Note("fails to fork %v", w.Proc.ID)
		return
	}
	w.status = started
	w.Proc.reset(running)
	model.Note("forks %v", w.Proc.ID)
	if w.terminate && w.pool.options.NoPostmaster {
		w.passOnTermination()
	}
}

//mc:mirrors bgworker.c:ForgetBackgroundWorker
func (w *BackgroundWorker) forget() {
	w.status, w.mainArg, w.registrant, w.notify = unused, 0, nil, nil
	w.terminate, w.dsmHandles = false, 0
}

// stopNotifications keeps the notices for a process that has ended from its successor.
//
//mc:mirrors bgworker.c:BackgroundWorkerStopNotifications
func stopNotifications(p *Proc) {
	for _, pool := range pools {
		for i := range pool.Workers {
			w := &pool.Workers[i]
			if w.notify == p {
				w.notify = nil
			}
			if w.registrant == p {
				w.registrant = nil
			}
		}
	}
}
