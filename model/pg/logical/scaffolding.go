package logical

import "github.com/mc/mc/model/pg"

// Hooks let properties keep their own records. Each runs inside the step that it
// names, so it adds none, and may be nil. Set them in set-up.
type Hooks struct {
	// These run with the lock held exclusively. Freeing sees the slot as it was, and
	// Detached follows it if the slot's own worker frees it.
	Reserved, Attached, Freeing func(w *Worker)
	Detached                    func()
	// WaitEnding runs in a launch's or a stop's last hold of the lock.
	WaitEnding func(wait Wait)

	// These may run with no lock held.
	Registered     func(w *Worker, process *pg.Proc)
	WaitAbandoned  func(w *Worker)
	RestartDelayed func(subid int)
}

func (h *Hooks) reserved(w *Worker)      { call(h.Reserved, w) }
func (h *Hooks) attached(w *Worker)      { call(h.Attached, w) }
func (h *Hooks) freeing(w *Worker)       { call(h.Freeing, w) }
func (h *Hooks) waitEnding(wait Wait)    { call(h.WaitEnding, wait) }
func (h *Hooks) waitAbandoned(w *Worker) { call(h.WaitAbandoned, w) }
func (h *Hooks) restartDelayed(id int)   { call(h.RestartDelayed, id) }

func (h *Hooks) detached() {
	if h.Detached != nil {
		h.Detached()
	}
}

func (h *Hooks) registered(w *Worker, process *pg.Proc) {
	if h.Registered != nil {
		h.Registered(w, process)
	}
}

func call[T any](hook func(T), arg T) {
	if hook != nil {
		hook(arg)
	}
}
