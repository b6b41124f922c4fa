package origin

import (
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

// session is what the properties know of a process's latest setup.
type session struct {
	proc      *pg.Proc
	exclusive bool
	// robbed is true if another process has since acquired or dropped the origin.
	robbed bool
}

var (
	singleOwner, notTakenInUse, noCommitAfterTaken, noDuplicate, noLoss func(ok bool)
	stopCompletes                                                       func(ok bool)

	// sessions is indexed by process.
	sessions []session
	// dropped excuses duplicates and losses: a drop erases progress on purpose.
	dropped bool
	// crashes and intrusions count what has happened, apart from the budgets that they check.
	crashes, intrusions int
)

func declareProperties() {
	for _, p := range leaders {
		sessions = append(sessions, session{proc: p, exclusive: true})
	}
	for i := range workers {
		sessions = append(sessions, session{proc: workers[i].proc, exclusive: len(origins) > 1})
	}
	if outsider != nil {
		sessions = append(sessions, session{proc: outsider, exclusive: true})
	}

	singleOwner = assertion("single-owner", "at most one process uses an origin through an exclusive setup")
	notTakenInUse = assertion("not-taken-in-use", "nobody acquires or drops an origin that another process uses")
	noCommitAfterTaken = assertion("no-commit-after-taken", "a process from which the origin was taken does not commit")
	noDuplicate = assertion("no-duplicate", "no transaction is committed twice")
	noLoss = assertion("no-loss", "when the leader and its workers have caught up, every transaction is committed")

	properties.NeverStuck("never-stuck")
	model.Describe("never-stuck", "every wait can end, even while the leader keeps restarting")
	properties.AtRest("caught-up", func() bool { return dropped || origins[0].Busy() && progress() == txns })
	model.Describe("caught-up", "at rest the origin is held, and the recorded progress is the last transaction")

	properties.AtRest("no-orphan", noOrphan)
	model.Describe("no-orphan", "at rest, every worker belongs to the present leader and has set up its origin")
	properties.NoSpin("no-spin")
	model.Describe("no-spin", "no process loops without waiting")

	properties.Always("progress-committed", progressCommitted)
	model.Describe("progress-committed", "no origin records a transaction that is not committed, even after recovery")
	properties.Always("no-stray-signal", noStraySignal)
	model.Describe("no-stray-signal", "SIGTERM reaches only a worker that is attached to its slot")
	stopCompletes = assertion("stop-completes", "the leader goes on only once a worker that it has stopped has left its slot")

	if exits > 0 && len(workers) > 0 {
		properties.LeadsTo("error-reported", func() bool { return workerFailed }, func() bool { return !workerFailed })
		model.Describe("error-reported", "a parallel worker's error ends its leader")
	}

	if outsider != nil {
		properties.Always("refusal-harmless", outsider.Running)
		model.Describe("refusal-harmless", "a backend that is refused an origin keeps its session")
	}

	maxCrashes, maxIntrusions := crashesLeft, intrusionsLeft
	properties.Always("within-limits", func() bool {
		return crashesLeft >= 0 && crashes+crashesLeft == maxCrashes &&
			intrusionsLeft >= 0 && intrusions+intrusionsLeft == maxIntrusions
	})
	model.Describe("within-limits", "crashes and intrusions, and nothing else, use up what the parameters allow")

	declareCoverage()
}

func assertion(name, doc string) func(ok bool) {
	check := properties.Assertion(name)
	model.Describe(name, doc)
	return check
}

// declareCoverage shows that the search reaches the races that the model is about.
func declareCoverage() {
	properties.Sometimes("all-applied", func() bool { return firstMissing() == 0 })
	model.Describe("all-applied", "every transaction is committed")
	if outsider != nil {
		properties.Sometimes("outsider-acquires", func() bool { return outsider.SessionOrigin() != nil })
		model.Describe("outsider-acquires", "the outsider acquires an origin")
		properties.Sometimes("outsider-drops", func() bool { return dropped })
		model.Describe("outsider-drops", "the outsider drops an origin")
	}
	if len(workers) == 0 {
		return
	}
	first := &workers[0]
	properties.Sometimes("worker-commits", func() bool { return first.txn != 0 && commits[first.txn] > 0 })
	model.Describe("worker-commits", "a parallel worker commits a transaction")
	properties.Sometimes("worker-stopped", first.proc.InterruptPending)
	model.Describe("worker-stopped", "the leader stops a parallel worker")
	if exits > 0 && stopWorkers {
		properties.Sometimes("stopped-before-setup", func() bool {
			return leader != nil && !leader.Running() && first.leaderPid == leader &&
				first.state == attached && !first.proc.Running() && first.proc.SessionOrigin() == nil
		})
		model.Describe("stopped-before-setup", "an exiting leader stops a worker that has not set up the origin")
	}
	if exits > 0 {
		properties.Sometimes("worker-fails", func() bool { return workerFailed })
		model.Describe("worker-fails", "a parallel worker fails while its leader listens")
		properties.Sometimes("worker-outlives-leader", func() bool { return leader != nil && first.state != free && first.leaderPid != leader })
		model.Describe("worker-outlives-leader", "a new leader starts while its predecessor's worker is there")
	}
}

func noOrphan() bool {
	for i := range workers {
		w := &workers[i]
		if inUse := w.state != free; inUse != w.connected || inUse != (w.proc.SessionOrigin() != nil) {
			return false
		}
	}
	return true
}

func progressCommitted() bool {
	for _, o := range origins {
		if o.RemoteLSN != 0 && commits[o.RemoteLSN] == 0 {
			return false
		}
	}
	// Recovery must not undo a commit twice.
	return slices.Min(commits) >= 0
}

func noStraySignal() bool {
	for i := range workers {
		if w := &workers[i]; w.proc.Running() && w.proc.InterruptPending() && w.state != attached {
			return false
		}
	}
	return true
}

func progress() (lsn int) {
	for _, o := range origins {
		lsn = max(lsn, o.RemoteLSN)
	}
	return lsn
}

// firstMissing returns 0 if every transaction is committed.
func firstMissing() int {
	for txn := 1; txn <= txns; txn++ {
		if commits[txn] == 0 {
			return txn
		}
	}
	return 0
}

// users lists the processes that have set up o and not left it.
func users(o *pg.Origin) (ids []model.ID) {
	for i := range sessions {
		if p := sessions[i].proc; p.SessionOrigin() == o {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

func observeSetup(o *pg.Origin, exclusive bool) {
	sessions[model.Self()].robbed = false
	if !exclusive {
		return
	}
	observeTaking(o)
	for _, user := range users(o) {
		singleOwner(user == model.Self() || !sessions[user].exclusive)
	}
}

func observeDrop(o *pg.Origin) {
	dropped = true
	observeTaking(o)
}

func observeCrash() { crashes++ }

func observeTaking(o *pg.Origin) {
	if pg.MyProc() == outsider {
		intrusions++
	}
	for _, user := range users(o) {
		if user != model.Self() {
			model.Note("but %v still uses it", user)
			sessions[user].robbed = true
			notTakenInUse(false)
		}
	}
}

func observeCommit(txn int) {
	if sessions[model.Self()].robbed {
		model.Note("although the origin has been taken from it")
		noCommitAfterTaken(false)
	}
	if commits[txn] > 1 && !dropped {
		model.Note("which is committed already")
		noDuplicate(false)
	}
}

// observeLeaderGoesOn looks for a worker that is neither in the leader's pool nor gone.
func observeLeaderGoesOn() {
	for i := range workers {
		if w := &workers[i]; w.leaderPid == leader && !w.connected {
			model.Note("while %v, which it has stopped, is still in its slot", w.proc.ID)
			stopCompletes(false)
		}
	}
}

func observeCaughtUp() {
	observeLeaderGoesOn()
	if txn := firstMissing(); txn != 0 && !dropped {
		model.Note("but transaction %d is not committed, and will not be sent again", txn)
		noLoss(false)
	}
}
