package pg

import "github.com/mc/mc/model"

// A process exits in this order, each part in steps of its own:
//
//  1. the transaction is aborted, with the OnAbort hooks;
//  2. its BeforeShmemExit callbacks, newest first;
//  3. the OnDSMDetach hooks;
//  4. the OnShmemExit hooks, newest first;
//  5. it is gone.
var abortHooks, detachHooks, shmemExitHooks []func()

// OnAbort adds a hook that every process runs when it aborts, and so when it begins
// to exit. Set-up only.
func OnAbort(hook func()) { abortHooks = append(abortHooks, hook) }

// OnDSMDetach adds a hook that every exiting process runs after its BeforeShmemExit
// callbacks. Set-up only.
func OnDSMDetach(hook func()) { detachHooks = append(detachHooks, hook) }

// OnShmemExit adds a hook that every exiting process runs last. Set-up only.
func OnShmemExit(hook func()) { shmemExitHooks = append(shmemExitHooks, hook) }

// ending is how a piece of a process ended. It travels as a panic's value, which
// unlike a field of Proc costs no step to read.
type ending int

const (
	returned ending = iota
	mustExit
	// aborted means that the process is exiting and has aborted its transaction.
	aborted
)

// ProcExit makes the process exit, and does not return.
//
//mc:mirrors ipc.c:proc_exit
func ProcExit() { panic(mustExit) }

// BeforeShmemExit registers an exit callback. Defer it in the process's main
// function, at the point where the C registers it:
//
//	defer pg.BeforeShmemExit(logicalrep_worker_onexit)
//
// However that function ends, the process then exits. Callbacks are not
// interrupted, and an error in one does not skip the others.
//
//mc:mirrors ipc.c:before_shmem_exit
func BeforeShmemExit(callback func()) {
	beginExit(endingOf(recover()))
	callback()
	panic(aborted)
}

// Run is one life of a process that is started again and again: it runs main and
// then exits, however main ended. On return the caller is a new process that holds
// nothing.
func Run(main func()) {
	finishExit(attempt(main), func() { MyProc().reset(running) })
}

// endingOf lets a panic that is not the library's go on.
func endingOf(recovered any) ending {
	switch r := recovered.(type) {
	case nil:
		return returned
	case ending:
		return r
	case ErrorData:
		return mustExit
	}
	panic(recovered)
}

func attempt(f func()) (end ending) {
	defer func() { end = endingOf(recover()) }()
	f()
	return returned
}

//mc:mirrors ipc.c:proc_exit_prepare
func beginExit(end ending) {
	if end == aborted {
		return
	}
	me := MyProc()
	begin := func() {
		me.life = exiting
		me.clearPending()
		me.releaseAtAbort()
		model.Note("begins to exit")
	}
	// Fail can still strike a process that stands before this step.
	for attempt(func() { model.Atomic(begin) }) != returned {
		continue
	}
	for _, hook := range abortHooks {
		attempt(hook)
	}
}

// finishExit takes the rest of the exit, with last as its final step.
//
//mc:mirrors ipc.c:shmem_exit
func finishExit(end ending, last func()) {
	beginExit(end)
	for _, hook := range detachHooks {
		attempt(hook)
	}
	for i := len(shmemExitHooks) - 1; i >= 0; i-- {
		attempt(shmemExitHooks[i])
	}
	model.Atomic(func() {
		MyProc().releaseAtAbort()
		stopNotifications(MyProc())
		last()
		model.Note("is gone")
	})
}
