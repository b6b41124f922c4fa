package origin

import (
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

var (
	singleOwner, notTakenInUse, noCommitAfterTaken, noDuplicate, noLoss func(ok bool)

	// sessions holds every process that may use an origin, in order of ID.
	sessions []*pg.Proc
	// robbed tells, by process, whether another has acquired or dropped the origin
	// since its latest setup.
	robbed []bool
	// dropped excuses duplicates and losses: a drop erases progress on purpose.
	dropped bool
)

// declareProperties has what the model claims of PostgreSQL.
func declareProperties() {
	sessions = slices.Concat(leaders, parallelWorkers)
	if outsider != nil {
		sessions = append(sessions, outsider)
	}
	robbed = make([]bool, len(sessions))
	watchTakings()
	watchCommits()

	singleOwner = properties.Assertion("single-owner")
	model.Describe("single-owner", "at most one process uses an origin through an exclusive setup")

	notTakenInUse = properties.Assertion("not-taken-in-use")
	model.Describe("not-taken-in-use", "nobody acquires or drops an origin that another process uses")

	noCommitAfterTaken = properties.Assertion("no-commit-after-taken")
	model.Describe("no-commit-after-taken", "a process from which the origin was taken does not commit")

	noDuplicate = properties.Assertion("no-duplicate")
	model.Describe("no-duplicate", "no transaction is committed twice")

	noLoss = properties.Assertion("no-loss")
	model.Describe("no-loss", "when the leader and its workers have caught up, every transaction is committed")

	properties.AtRest("no-orphan", noOrphan)
	model.Describe("no-orphan", "at rest, every parallel worker's slot has a worker of the present leader, which has set up its origin")
}

func hasTwoOwners(o *pg.Origin) bool {
	owners := 0
	for _, p := range sessions {
		if p.SessionOrigin() == o && (variant == perWorker || !slices.Contains(parallelWorkers, p)) {
			owners++
		}
	}
	return owners > 1
}

func noOrphan() bool {
	for i, p := range parallelWorkers {
		inUse := slots[1+i].InUse
		if inUse != (segments[1+i].leader != nil) || inUse != (p.SessionOrigin() != nil) {
			return false
		}
	}
	return true
}

// users lists the processes that have set up o and not left it.
func users(o *pg.Origin) (ids []model.ID) {
	for _, p := range sessions {
		if p.SessionOrigin() == o {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

// firstMissing returns 0 if every transaction is committed.
func firstMissing() int { return slices.Index(commits[1:], 0) + 1 }

func watchTakings() {
	watched.setUpOrigin = func(o *pg.Origin, leaderPid *pg.Proc) {
		setUpOrigin(o, leaderPid)
		robbed[model.Self()] = false
		if leaderPid == nil {
			robUsers(o)
			singleOwner(!hasTwoOwners(o))
		}
	}
	watched.pg_replication_origin_drop = func(o *pg.Origin) {
		pg_replication_origin_drop(o)
		dropped = true
		robUsers(o)
	}
}

func robUsers(o *pg.Origin) {
	for _, user := range users(o) {
		if user != model.Self() {
			model.Note("but %v still uses it", user)
			robbed[user] = true
			notTakenInUse(false)
		}
	}
}

func watchCommits() {
	watched.XactLogCommitRecord = func(txn, origin int) {
		XactLogCommitRecord(txn, origin)
		if commits[txn] > 1 && !dropped {
			model.Note("which is committed already")
			noDuplicate(false)
		}
		if robbed[model.Self()] {
			model.Note("although the origin has been taken from it")
			noCommitAfterTaken(false)
		}
	}
	watched.awaitBusyWorkers = func() {
		awaitBusyWorkers()
		if txn := firstMissing(); txn != 0 && !dropped {
			model.Note("but transaction %d is not committed, and will not be sent again", txn)
			noLoss(false)
		}
	}
}
