package parallelapply

import (
	"slices"
	"strconv"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
	"github.com/mc/mc/model/source/internal/apply"
	"github.com/mc/mc/model/source/internal/origins"
	"github.com/mc/mc/model/source/internal/parallel"
	"github.com/mc/mc/model/source/internal/publisher"
)

// outcome is what has become of a remote transaction on the subscriber.
type outcome int

const (
	absent outcome = iota
	prepared
	committed
	rolledBack
)

const undefinedObject = "42704"

var (
	// outcomes and gxacts are indexed by remote xid.
	outcomes []outcome
	gxacts   []*pg.PreparedXact
)

func startDatabase() {
	outcomes = make([]outcome, 1+parallel.Transactions(publisher.Log))
	for xid := range outcomes {
		gxact := pg.NewPreparedXact("prepared transaction "+strconv.Itoa(xid), nil)
		gxact.SetFinisher(currentLeader)
		gxacts = append(gxacts, gxact)
	}
	apply.OnInsert = insert
	adapters.OnPrepare = prepare
	adapters.OnCommit(adapters.Visible, commit)
	// A deferred trigger can fail here, when the origin's next position has been set.
	adapters.OnCommit(adapters.Committing, func() {
		if adapters.HasTransactionId(0) {
			mayFail()
		}
	})
	if n.errors > 0 {
		publisher.OnTalk = mayFail
	}
}

func insert(row apply.Row) {
	mayFail()
	parallel.TakeKey(row)
}

func uncommittedEvents() (events []int) {
	for _, row := range apply.Uncommitted() {
		events = append(events, row.Event)
	}
	return events
}

func commit() {
	if events := uncommittedEvents(); len(events) > 0 {
		settle(publisher.Log[events[0]].Xid, committed)
	}
}

func prepare(gid string) {
	xid := xidOf(gid)
	model.Atomic(func() {
		settle(xid, prepared)
		pg.PostPrepareLocks(gxacts[xid])
	})
}

// settle is where the caller's own transaction takes effect.
func settle(xid int, now outcome) {
	adapters.Observe(func() {
		once(slices.Equal(uncommittedEvents(), parallel.Survivors(xid)))
		observeCommitLocks(xid)
		record(xid, absent, now)
	})
}

func record(xid int, before, now outcome) {
	model.Note("transaction %d is now %v", xid, now)
	event := slices.IndexFunc(publisher.Log, func(e publisher.Event) bool { return e.Xid == xid && outcomeOf(e) == now })
	once(event >= 0 && outcomes[xid] == before)
	order(settledBefore(event))
	// A ROLLBACK PREPARED that is sent again does no harm.
	if entry := origins.MyEntry(); now != rolledBack {
		progressKept(entry >= 0 && origins.Progress(entry) == publisher.EndLSN(event))
	}
	outcomes[xid] = now
}

// outcomeOf is absent for an event that leaves no mark, such as the commit of a transaction that has kept no change.
func outcomeOf(e publisher.Event) outcome {
	switch {
	case e.Kind == publisher.StreamPrepare:
		return prepared
	case e.Kind == publisher.RollbackPrepared:
		return rolledBack
	case e.Kind == publisher.CommitPrepared, e.Kind == publisher.Whole, e.Kind == publisher.StreamCommit && len(parallel.Survivors(e.Xid)) > 0:
		return committed
	}
	return absent
}

// settledBefore reports whether every event before this one has taken effect.
func settledBefore(event int) bool {
	for _, e := range publisher.Log[:max(event, 0)] {
		if outcomes[e.Xid] < outcomeOf(e) {
			return false
		}
	}
	return true
}

// xidOf reads the name that c/watch.c gives a prepared transaction.
func xidOf(gid string) int {
	xid, _ := strconv.Atoi(gid) // anything else is transaction 0, which is never prepared
	return xid
}

// IsPrepared is LookupGXact.
//
//mc:c LookupGXact
func IsPrepared(gid string) bool { return outcomes[xidOf(gid)] == prepared }

// FinishPreparedTransaction is COMMIT PREPARED, or ROLLBACK PREPARED.
//
//mc:c
func FinishPreparedTransaction(gid string, commit bool) {
	if !IsPrepared(gid) {
		adapters.Raise(undefinedObject, "there is no such prepared transaction")
	}
	mayFail()
	apply.AdvanceOrigin()
	now := rolledBack
	if commit {
		now = committed
	}
	adapters.Observe(func() {
		record(xidOf(gid), prepared, now)
		pg.ReleasePreparedLocks(gxacts[xidOf(gid)])
	})
}
