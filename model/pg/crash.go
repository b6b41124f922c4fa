package pg

import "github.com/mc/mc/model"

var (
	panicHook  func(message string)
	crashHooks []func()
)

// halt unwinds a process without running its exit callbacks.
type halt struct{}

// OnPanic makes a PANIC an outcome that the model judges, instead of a failed
// assertion: hook runs, and in the same step every server process ends, with no
// exit callback. Set-up only.
func OnPanic(hook func(message string)) { panicHook = hook }

func panicServer(message string) {
	if panicHook == nil {
		model.Assert(false, "PANIC: "+message)
	}
	model.Atomic(func() {
		panicHook(message)
		for _, p := range procs {
			if p.ID != model.Self() {
				model.Interrupt(p.ID, halt{})
			}
		}
	})
	panic(halt{})
}

// OnCrash adds a hook with which Crash rebuilds some shared memory. Set-up only.
func OnCrash(hook func()) { crashHooks = append(crashHooks, hook) }

// Crash is a crash and restart of the whole server: every server process stands at
// its start again with no exit callback run, the library's shared memory is as new,
// and the OnCrash hooks have run. Call it from a plain model.Process. One step.
func Crash() {
	model.Atomic(func() {
		for _, p := range procs {
			p.releaseLWLocks()
			p.cancelSleep()
			p.leaveLockGroup()
			if p.spinLock != nil {
				SpinLockInit(p.spinLock)
				p.spinLock = nil
			}
			p.reset(p.firstLife)
			model.Restart(p.ID)
		}
		for _, hook := range crashHooks {
			Unguarded(hook)
		}
	})
}
