package origin

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/server"
)

var (
	//mc:c mc_reset_session
	ResetSession func()
	//mc:c mc_advance_by_name
	AdvanceByName func(name string)
	//mc:c mc_progress_by_name
	ProgressByName func(name string) int
	//mc:c replorigin_drop_by_name
	DropByName func(name string, missingOK, nowait bool)
)

// meddle is a backend that calls the SQL functions on the subscription's origin. Most are refused.
func meddle() {
	for range n.outsider {
		action := 0
		model.Atomic(func() {
			model.Maybe()
			action = model.Choose(5)
			left.outsider--
		})
		server.Transaction(func() {
			switch action {
			case 0:
				borrow(0)
			case 1:
				borrow(leader.Pid())
			case 2:
				AdvanceByName(subscriptionOrigin)
			case 3:
				observeProgress(ProgressByName(subscriptionOrigin))
			default:
				dropOrigin(true)
			}
		})
	}
}

// borrow sets the origin up and resets it. To share it is something that only 19's SQL function can ask for.
func borrow(ownerPid int) {
	if ownerPid != 0 && !CanShare() {
		return
	}
	roident := FindOrigin(subscriptionOrigin, false)
	SetUpSession(roident, ownerPid)
	observeSetUp(subscriptionOrigin, ownerPid)
	observeRelease()
	ResetSession()
}

// CanShare reports whether pg_replication_origin_session_setup takes a pid.
//
//mc:c mc_sql_can_share
var CanShare func() bool

// drop does what DROP SUBSCRIPTION does: it ends the leader, and waits for the origin.
func drop() {
	model.Atomic(func() {
		model.Maybe()
		model.Await(func() bool { return users[leader.ID] != none })
		dropping = true
		pg.Kill(leader, pg.SIGTERM)
		model.Note("begins DROP SUBSCRIPTION, and sends SIGTERM to the leader")
	})
	server.Transaction(func() { dropOrigin(false) })
}

func dropOrigin(nowait bool) {
	DropByName(subscriptionOrigin, !nowait, nowait)
}

func useOtherOrigin() {
	model.Maybe()
	if server.Transaction(func() { SetUpSession(FindOrigin(otherOrigin, true), 0) }) == nil {
		observeSetUp(otherOrigin, 0)
		observeRelease()
		ResetSession()
	}
}
