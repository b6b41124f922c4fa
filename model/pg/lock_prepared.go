package pg

import "github.com/mc/mc/model"

// PreparedXact holds a prepared transaction's locks, in place of any process. It
// outlasts Crash, and the deadlock detector takes it to wait for nothing.
type PreparedXact struct {
	name  string
	dummy *Proc
	// finisher is a pointer so that the struct stays comparable.
	finisher *func() *Proc
}

var preparedXacts []*PreparedXact

// NewPreparedXact creates a holder, which can serve one transaction after another.
// Its name completes "held by ...". finisher, unless nil, is the one process that can
// end the transaction. Set-up only.
func NewPreparedXact(name string, finisher *Proc) *PreparedXact {
	dummy := &Proc{ID: model.ID(maxProcs + len(preparedXacts))}
	gxact := &PreparedXact{name: name, dummy: dummy}
	gxact.SetFinisher(func() *Proc { return finisher })
	preparedXacts = append(preparedXacts, gxact)
	return gxact
}

// SetFinisher says how to find the one process that can end the transaction, if that
// changes. It only adds an edge to the wait-for graph. Set-up only.
func (gxact *PreparedXact) SetFinisher(find func() *Proc) { gxact.finisher = &find }

// PostPrepareLocks passes the caller's transaction-level locks to gxact. Those who
// wait for them sleep on. One step.
//
//mc:mirrors lock.c:PostPrepare_Locks
func PostPrepareLocks(gxact *PreparedXact) {
	model.Atomic(func() {
		mySession.Get().level = 0
		for link := findLocal(forTransaction); link != nil; link = findLocal(forTransaction) {
			hold := *link
			*link = hold.next
			hold.lock.ungrant(claim{proc: MyProc(), mode: hold.mode}, hold.count)
			hold.lock.grant(claim{proc: gxact.dummy, mode: hold.mode, repeats: hold.count - 1})
			model.Note("the lock on %s passes to %s", hold.lock.name, gxact.name)
		}
	})
}

// ReleasePreparedLocks is what COMMIT PREPARED and ROLLBACK PREPARED do to gxact's
// locks. Any process may call it. One step.
//
//mc:mirrors lock.c:lock_twophase_postcommit
func ReleasePreparedLocks(gxact *PreparedXact) {
	model.Atomic(func() {
		for _, l := range locks {
			l.drop(gxact.dummy)
		}
	})
}

// preparedXactOf returns nil if holder is a real process.
func preparedXactOf(holder *Proc) *PreparedXact {
	if holder.ID < maxProcs {
		return nil
	}
	return preparedXacts[holder.ID-maxProcs]
}
