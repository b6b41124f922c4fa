package origin

import (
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

	// sessions is indexed by process.
	sessions []session
	// dropped excuses duplicates and losses: a drop erases progress on purpose.
	dropped bool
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
	if exitsLeft > 0 {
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

func observeTaking(o *pg.Origin) {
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

func observeCaughtUp() {
	if txn := firstMissing(); txn != 0 && !dropped {
		model.Note("but transaction %d is not committed, and will not be sent again", txn)
		noLoss(false)
	}
}
