package pg

import "github.com/mc/mc/model"

// A handler writes its process's own variables, so it has to run in that process. It
// runs as late as it can: just before the process next touches something that a
// handler may touch, which is its latch, an interrupt's flag or a SignalFlag. The
// process cannot tell that from a handler that ran when the signal was sent, and the
// search is spared a step at every place between.

// dispositions is what a process does with its signals.
type dispositions struct {
	handlers  [firstNewProcSignal]func()
	installed signalSet
	blocked   bool
	// bgworker means that SIGTERM's default is bgworker_die.
	bgworker  bool
	inHandler bool
}

var myDispositions = model.NewStatic("signal handlers", dispositions{})

// blockable leaves out SIGUSR1, which sets the latch at once even while it is blocked.
// Only a wait could tell, and a wait with signals blocked fails an assertion.
const blockable signalSet = 1<<SIGINT | 1<<SIGTERM

const bgworkerTerminated = "terminating background worker due to administrator command"

// Pqsignal installs the caller's handler for a signal. A nil handler is SIG_IGN. The
// handler runs in the caller, within one step: see [DeliverSignals] for when.
func Pqsignal(signal Signal, handler func()) {
	model.Assert(signal >= 0 && !signal.isProcSignal(),
		"Pqsignal takes pg.SIGHUP, SIGINT, SIGTERM, SIGUSR1 or SIGUSR2: for a procsignal, call pg.OnProcSignal in set-up")
	DeliverSignals()
	mine := myDispositions.Get()
	if signal != SIGHUP && signal != SIGUSR2 && mine.installed&signal.bit() == 0 {
		if !mine.blocked || signal == SIGUSR1 {
			MyProc().catch(signal.bit())
		}
	}
	mine.handlers[signal] = handler
	mine.installed |= signal.bit()
}

func (p *Proc) catch(signals signalSet) {
	model.Atomic(func() {
		if p.catches&signals != signals {
			p.catches |= signals
		}
		if p.diesAtOnce && signals&SIGTERM.bit() != 0 {
			p.diesAtOnce = false
		}
	})
}

// DeliverSignals runs the handlers of the signals that the caller has been sent. Latch
// waits, ResetLatch and CHECK_FOR_INTERRUPTS do so by themselves. Call it before every
// read or write of a variable that a handler touches, or use a [SignalFlag]. It is no
// step in a process that nobody sends a signal with a handler of its own.
func DeliverSignals() {
	if mine := myDispositions.Get(); mine.blocked || mine.inHandler {
		return
	}
	if me := MyProc(); me.signals.undelivered != 0 {
		model.Atomic(func() { me.runHandlers() })
	}
}

// runHandlers is part of a step. It reports whether there was any signal.
func (p *Proc) runHandlers() bool {
	if p.signals.undelivered == 0 {
		return false
	}
	mine := myDispositions.Get()
	if mine.blocked || mine.inHandler {
		return false
	}
	mine.inHandler = true
	defer func() { mine.inHandler = false }()
	for signal := range firstNewProcSignal {
		if p.signals.undelivered&signal.bit() != 0 {
			p.signals.undelivered &^= signal.bit()
			mine.handle(signal)
		}
	}
	return true
}

func (mine *dispositions) handle(signal Signal) {
	switch {
	case mine.handlers[signal] != nil:
		model.Note("runs its handler for %v", signal)
		mine.handlers[signal]()
	case mine.installed&signal.bit() != 0 || signal == SIGHUP || signal == SIGUSR2:
		model.Note("ignores %v", signal)
	case signal == SIGTERM && mine.bgworker && !ProcExitInProgress():
		bgworkerDie()
	default:
		MyProc().handleByDefault(signal)
	}
}

// BackgroundWorkerBlockSignals makes the caller's signals wait for
// BackgroundWorkerUnblockSignals.
func BackgroundWorkerBlockSignals() {
	model.Atomic(func() {
		MyProc().runHandlers()
		MyProc().catch(blockable)
		myDispositions.Get().blocked = true
	})
}

// BackgroundWorkerUnblockSignals lets the caller's signals in. A background worker
// that has no handler for SIGTERM can from now on be ended by one wherever it stands.
func BackgroundWorkerUnblockSignals() {
	mine := myDispositions.Get()
	mine.blocked = false
	if mine.bgworker && mine.installed&SIGTERM.bit() == 0 {
		model.Atomic(func() {
			MyProc().runHandlers()
			MyProc().diesAtOnce = true
		})
	}
}

// startAsBgworker needs the process to catch the blockable signals from its first state.
func startAsBgworker() { *myDispositions.Get() = dispositions{blocked: true, bgworker: true} }

func bgworkerDie() { Ereport(FATAL, bgworkerTerminated) }

// Die is the handler that makes the next CHECK_FOR_INTERRUPTS raise FATAL.
func Die() { model.Atomic(func() { MyProc().handleByDefault(SIGTERM) }) }

// StatementCancelHandler makes the next CHECK_FOR_INTERRUPTS raise ERROR.
func StatementCancelHandler() { model.Atomic(func() { MyProc().handleByDefault(SIGINT) }) }

// ProcsignalSigusr1Handler sets the latch. It is SIGUSR1's default, and leaving it so
// takes fewer states than installing it.
func ProcsignalSigusr1Handler() { SetLatch(MyLatch()) }

// SignalHandlerForConfigReload sets ConfigReloadPending and the latch.
func SignalHandlerForConfigReload() {
	ConfigReloadPending.Set(true)
	SetLatch(MyLatch())
}

// SignalHandlerForShutdownRequest sets ShutdownRequestPending and the latch.
func SignalHandlerForShutdownRequest() {
	ShutdownRequestPending.Set(true)
	SetLatch(MyLatch())
}

// SignalFlag is a volatile sig_atomic_t: a flag of which each life of each process has
// its own, and which a handler may set at any moment.
type SignalFlag struct{ value *model.Static[bool] }

// The flags of the ready-made handlers.
var (
	ConfigReloadPending    = NewSignalFlag("ConfigReloadPending")
	ShutdownRequestPending = NewSignalFlag("ShutdownRequestPending")
)

// NewSignalFlag creates a flag. Set-up only.
func NewSignalFlag(name string) SignalFlag { return SignalFlag{model.NewStatic(name, false)} }

// Get reads the caller's flag. It may be a step, so it is not for a wait's condition.
func (f SignalFlag) Get() bool {
	DeliverSignals()
	return *f.value.Get()
}

// Set writes the caller's flag.
func (f SignalFlag) Set(value bool) {
	DeliverSignals()
	*f.value.Get() = value
}
