package parallelapply

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

const (
	shipped       = "shipped"
	abortCancels  = "abort-cancels"
	serialRetry   = "serial-retry"
	noLocks       = "no-locks"
	streamLock    = "stream-lock"
	xidWait       = "xid-wait"
	xidWaitLate   = "xid-wait-late"
	xactLock      = "xact-lock"
	blockingSend  = "blocking-send"
	reuseFragment = "reuse-fragment"
	reuseFileset  = "reuse-fileset"
	staleHash     = "stale-hash"
	lazyFree      = "lazy-free"
	noNap         = "no-nap"
	spoolUnlocked = "spool-unlocked"
	earlyReplay   = "early-replay"
	noCommitWait  = "no-commit-wait"
)

var variant string

// design holds the differences that several variants share.
var design struct {
	streamLock, transactionLock bool
	// xidWait has the leader wait on the worker's local xid.
	xidWait                    bool
	blockingSend, endlessQueue bool
	// reuseSpooled returns a worker to the pool even if a send to it was abandoned.
	reuseSpooled bool
	fragments    pg.Fragments
	// lazyFree leaves the worker of an aborted transaction for a later START to free.
	lazyFree bool
}

func chooseVariant() {
	variant = model.Variant(shipped, abortCancels, serialRetry,
		noLocks, streamLock, xidWait, xidWaitLate, xactLock, blockingSend,
		reuseFragment, reuseFileset, staleHash, lazyFree, noNap,
		spoolUnlocked, earlyReplay, noCommitWait)
	model.Describe(shipped, "PostgreSQL 18.3: both locks, and a send that times out and spools to a file")
	model.Describe(abortCancels, "a repair: at STREAM ABORT the leader terminates the worker instead of waiting for it")
	model.Describe(serialRetry, "after an error, no worker is used until a transaction has been applied")
	model.Describe(noLocks, "neither lock: the leader polls for the worker to finish; the queue never fills")
	model.Describe(streamLock, "only the stream lock; the queue never fills")
	model.Describe(xidWait, "the stream lock, and the leader waits on the worker's local xid; the queue never fills")
	model.Describe(xidWaitLate, "xid-wait, with the xid known only once the first change is applied")
	model.Describe(xactLock, "the stream lock and the transaction lock; the queue never fills")
	model.Describe(blockingSend, "both locks, and the leader blocks on a full queue")
	model.Describe(reuseFragment, "a worker is reused after spooling, with a fragment left in its queue")
	model.Describe(reuseFileset, "a worker is reused after spooling, with no fragment left in its queue")
	model.Describe(staleHash, "lazy-free, but the hash entry removed is that of the new transaction")
	model.Describe(lazyFree, "the leader does not wait at STREAM ABORT, and frees the worker at a later STREAM START")
	model.Describe(noNap, "pa_send_data retries without sleeping")
	model.Describe(spoolUnlocked, "the worker does not wait on the stream lock while the leader spools")
	model.Describe(earlyReplay, "the worker replays the file without another look at its queue")
	model.Describe(noCommitWait, "the leader does not wait for the worker to end its transaction")

	switch variant {
	case noLocks, streamLock, xidWait, xidWaitLate:
		design.endlessQueue = true
	case xactLock:
		design.endlessQueue, design.transactionLock = true, true
	default:
		design.transactionLock = true
	}
	design.streamLock = variant != noLocks
	design.xidWait = variant == xidWait || variant == xidWaitLate
	design.blockingSend = design.endlessQueue || variant == blockingSend
	design.reuseSpooled = variant == reuseFragment || variant == reuseFileset
	design.lazyFree = variant == staleHash || variant == lazyFree

	// A fragment shows only if the queue is used again after an abandoned send.
	design.fragments = pg.NeverFragment
	if variant == reuseFragment {
		design.fragments = pg.AlwaysFragment
	}
}

// waitWithoutTransactionLock is pa_wait_for_xact_finish in the designs before that lock.
func waitWithoutTransactionLock(x Xact) {
	if design.xidWait {
		x.AwaitStarted()
		pg.XactLockTableWait(txns[x.xid].localXid)
	}
	x.AwaitFinished()
}
