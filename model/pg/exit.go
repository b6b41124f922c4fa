package pg

import "github.com/mc/mc/model"

// A process exits in this order, each part in steps of its own:
//
//  1. it releases its LWLocks;
//  2. its RegisterBeforeShmemExit callbacks run, newest first, with the abort of its
//     transaction where it called InitPostgres, or else after them;
//  3. its deferred BeforeShmemExit callbacks run, newest first;
//  4. it leaves its DSM segments, and the OnDSMDetach hooks run;
//  5. its RegisterOnShmemExit callbacks and then the OnShmemExit hooks run, newest first;
//  6. it is gone.
var detachHooks, shmemExitHooks []func()

// exitCallback is an entry of a list, newest first.
type exitCallback struct {
	call func(code int)
	// builtIn marks ShutdownPostgres, which nobody may cancel.
	builtIn bool
	older   *exitCallback
}

type exitState struct {
	inProgress           bool
	beforeShmem, onShmem *exitCallback
	// code is kept only if codeMatters, so that the ways to exit share their states.
	code        int
	codeMatters bool
}

var myExit = model.NewStatic("exit callbacks", exitState{})

// OnDSMDetach adds a hook that every exiting process runs after its BeforeShmemExit
// callbacks. Set-up only.
func OnDSMDetach(hook func()) { detachHooks = append(detachHooks, hook) }

// OnShmemExit adds a hook that every exiting process runs last. Set-up only.
func OnShmemExit(hook func()) { shmemExitHooks = append(shmemExitHooks, hook) }

// RegisterBeforeShmemExit registers a callback for the caller's exit, which is given
// the exit code. Callbacks are not interrupted, and an error in one does not skip the
// others. It is not a step.
//
//mc:mirrors ipc.c:before_shmem_exit
func RegisterBeforeShmemExit(callback func(code int)) {
	model.Assert(callback != nil, "an exit callback is nil")
	mine := myExit.Get()
	mine.beforeShmem = &exitCallback{call: callback, older: mine.beforeShmem}
	mine.codeMatters = true
}

// CancelBeforeShmemExit removes the newest callback of RegisterBeforeShmemExit. It is
// not a step.
func CancelBeforeShmemExit() {
	mine := myExit.Get()
	if mine.beforeShmem == nil || mine.beforeShmem.builtIn {
		misuse("the before_shmem_exit callback to cancel is not the newest")
	}
	mine.beforeShmem = mine.beforeShmem.older
}

// RegisterOnShmemExit registers a callback that runs after the caller has left its
// DSM segments. It is not a step.
func RegisterOnShmemExit(callback func(code int)) {
	model.Assert(callback != nil, "an exit callback is nil")
	mine := myExit.Get()
	mine.onShmem = &exitCallback{call: callback, older: mine.onShmem}
	mine.codeMatters = true
}

// PG_ENSURE_ERROR_CLEANUP runs body, and runs cleanup if that ends in an ERROR, which
// then goes on, or in an exit.
func PG_ENSURE_ERROR_CLEANUP(cleanup func(code int), body func()) {
	RegisterBeforeShmemExit(cleanup)
	registered := myExit.Get().beforeShmem
	err := PG_TRY(body)
	if myExit.Get().beforeShmem != registered {
		misuse("an exit callback was registered inside PG_ENSURE_ERROR_CLEANUP, and not cancelled")
	}
	CancelBeforeShmemExit()
	if err != nil {
		cleanup(0)
		PG_RE_THROW(err)
	}
}

// ending is how a piece of a process ended. It travels as a panic's value, which
// unlike a field of Proc costs no step to read.
type ending int

const (
	returned ending = iota
	mustExit
	// aborted means that the process is exiting and has aborted its transaction.
	aborted
)

// ProcExit makes the process exit with code 0, and does not return.
func ProcExit() { ProcExitWith(0) }

// ProcExitWith makes the process exit with a code, and does not return. An error
// exits with 1.
//
//mc:mirrors ipc.c:proc_exit
func ProcExitWith(code int) {
	setExitCode(code)
	panic(mustExit)
}

func setExitCode(code int) {
	if mine := myExit.Get(); mine.codeMatters {
		mine.code = code
	}
}

// ProcExitInProgress reports whether the caller has begun to exit. It is not a step.
func ProcExitInProgress() bool { return myExit.Get().inProgress }

// BeforeShmemExit is the short form of an exit callback that runs after the abort.
// Defer it in the process's main function, at the point where the C registers it:
//
//	defer pg.BeforeShmemExit(logicalrep_worker_onexit)
//
// However that function ends, the process then exits.
//
//mc:mirrors ipc.c:before_shmem_exit
//mc:deferred write "defer pg.BeforeShmemExit(...)" in the process's main function, or call pg.RegisterBeforeShmemExit, which works anywhere
func BeforeShmemExit(callback func()) {
	beginExit(endingOf(recover()))
	callback()
	panic(aborted)
}

// Run is one life of a process that is started again and again: it runs main and
// then exits, however main ended. On return the caller is a new process that holds
// nothing, and whose model.Static variables are as new.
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
		setExitCode(1)
		return mustExit
	}
	panic(recovered)
}

func attempt(f func()) (end ending) {
	defer func() { end = endingOf(recover()) }()
	f()
	return returned
}

// duringExit goes on after an error in f, which in the C starts the exit anew.
func duringExit(f func()) {
	if attempt(f) != returned {
		LWLockReleaseAll()
	}
}

func runExitCallbacks(list **exitCallback) {
	for *list != nil {
		call := (*list).call
		*list = (*list).older
		duringExit(func() { call(myExit.Get().code) })
	}
}

//mc:mirrors ipc.c:proc_exit_prepare
func beginExit(end ending) {
	if end == aborted {
		return
	}
	me := MyProc()
	begin := func() {
		requireNoSpinLock("exits")
		me.life = exiting
		myExit.Get().inProgress = true
		myDispositions.Get().blocked = false
		me.clearPending()
		me.leaveWaitQueue()
		LWLockReleaseAll()
		resetHoldoffs()
		if !mySession.Get().connected {
			me.cancelSleep()
		}
		model.Note("begins to exit")
	}
	// Fail can still strike a process that stands before this step.
	for attempt(func() { model.Atomic(begin) }) != returned {
		continue
	}
	runExitCallbacks(&myExit.Get().beforeShmem)
	if !mySession.Get().connected {
		finishAbort(duringExit)
	}
}

// finishExit takes the rest of the exit, with last as its final step.
//
//mc:mirrors ipc.c:shmem_exit
func finishExit(end ending, last func()) {
	beginExit(end)
	for *myMappings.Get() != nil {
		duringExit(func() { DSMDetach(*myMappings.Get()) })
	}
	for _, hook := range detachHooks {
		duringExit(hook)
	}
	runExitCallbacks(&myExit.Get().onShmem)
	for i := len(shmemExitHooks) - 1; i >= 0; i-- {
		duringExit(shmemExitHooks[i])
	}
	model.Atomic(func() {
		MyProc().procKill()
		last()
		model.NewLife()
		model.Note("is gone")
	})
}

func (p *Proc) procKill() {
	if left := *myLocks.Get(); left != nil {
		if mySession.Get().connected {
			model.Assert(false, "exits with a lock on "+left.lock.name+", which stays for ever: only the abort of an open transaction, or LockReleaseAll, releases it")
		}
		LockReleaseAll()
	}
	LWLockReleaseAll()
	p.cancelSleep()
	p.leaveLockGroup()
	stopNotifications(p)
}
