package pg

import "github.com/mc/mc/model"

// session is a process's own view of its transaction.
type session struct {
	// connected is set by InitPostgres. A process that has not called it need not say
	// where its transactions begin, and is taken always to have one to abort.
	connected bool
	open      bool
	// level counts the open subtransactions.
	level int
}

var (
	mySession = model.NewStatic("transaction state", session{})

	abortHooks, abortTransactionHooks []func()
)

// InitPostgres puts the abort of the caller's transaction at this place among its
// RegisterBeforeShmemExit callbacks: those registered later run before it. From here
// on only a transaction that StartTransactionCommand has opened is aborted, so session
// locks outlast an exit's abort if there is none. It is not a step.
func InitPostgres() {
	model.Assert(!mySession.Get().connected, "InitPostgres is called twice in one life of a process")
	mySession.Get().connected = true
	mine := myExit.Get()
	mine.beforeShmem = &exitCallback{call: func(int) { AbortOutOfAnyTransaction() }, builtIn: true, older: mine.beforeShmem}
}

// OnAbort adds a hook that every process runs at the end of an abort. Set-up only.
func OnAbort(hook func()) { abortHooks = append(abortHooks, hook) }

// OnAbortTransaction adds a hook that runs when a transaction that
// StartTransactionCommand has opened is aborted, before its locks go. That is where
// the C writes the abort record. Set-up only.
func OnAbortTransaction(hook func()) { abortTransactionHooks = append(abortTransactionHooks, hook) }

// StartTransactionCommand opens a transaction, unless one is open. It is not a step.
func StartTransactionCommand() { mySession.Get().open = true }

// IsTransactionState reports whether the caller has a transaction open. It is not a step.
func IsTransactionState() bool { return mySession.Get().open }

// CommitTransactionCommand ends the caller's transaction: it leaves the DSM segments
// that it has not pinned, and then releases any transaction-level locks in one step.
func CommitTransactionCommand() {
	detachUnpinned()
	if findLocal(forTransaction) != nil {
		ReleaseTransactionLocks()
	}
	mine := mySession.Get()
	mine.open, mine.level = false, 0
}

// AbortCurrentTransaction releases the caller's LWLocks and cancels its sleep on a
// condition variable, in one step. Then it runs the OnAbortTransaction hooks, releases
// all heavyweight locks and runs the OnAbort hooks. It disowns no latch and releases
// no origin. After InitPostgres it does nothing unless a transaction is open.
//
//mc:mirrors xact.c:AbortTransaction
func AbortCurrentTransaction() {
	mine := mySession.Get()
	if mine.connected && !mine.open {
		return
	}
	hold := mine.open && !ProcExitInProgress()
	model.Atomic(func() {
		LWLockReleaseAll()
		MyProc().cancelSleep()
		resetHoldoffs()
		if hold {
			HOLD_INTERRUPTS()
		}
	})
	finishAbort(func(stage func()) { stage() })
	if hold {
		RESUME_INTERRUPTS()
	}
}

// AbortOutOfAnyTransaction is AbortCurrentTransaction, which here ends every
// subtransaction too. To end only the newest, call [AbortSubTransaction].
func AbortOutOfAnyTransaction() { AbortCurrentTransaction() }

func finishAbort(run func(stage func())) {
	mine := mySession.Get()
	mine.level = 0
	if mine.open {
		mine.open = false
		for _, hook := range abortTransactionHooks {
			run(hook)
		}
		run(detachUnpinned)
	}
	for _, hook := range abortHooks {
		run(hook)
	}
}
