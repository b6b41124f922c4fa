package origin

import (
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/origins"
)

// What the properties need to know, and the C does not keep.

// use is what a process does with the subscription's origin, from its setup until it begins to give it back.
type use int

const (
	none use = iota
	owning
	sharing
	// stranded is sharing with an owner that has gone.
	stranded
	// robbed is what a user is once another process has acquired, moved or dropped the origin.
	robbed
)

var (
	users [16]use
	// committed is the last transaction that has been.
	committed int
	// disturbed means that a backend has moved the origin or dropped it, which may lose or repeat anything.
	disturbed bool
)

func anyUser(kinds ...use) bool {
	for id, u := range users {
		if model.ID(id) != model.Self() && slices.Contains(kinds, u) {
			return true
		}
	}
	return false
}

// busy keeps a leader that would only be refused from starting again and again.
func busy() bool { return refused && anyUser(owning, sharing, stranded) }

// refused means that the last leader's setup was.
var refused bool

func observeSetUp(name string, ownerPid int) {
	origins.Observe(func() {
		entry := origins.MyEntry()
		rightEntry(entry >= 0 && origins.EntryOf(origins.MyIdent()) == entry && entriesOf(origins.MyIdent()) == 1)
		if name != subscriptionOrigin || entry < 0 {
			return
		}
		if pg.MyProc() == leader {
			refused = false
		}
		if ownerPid == 0 {
			users[model.Self()] = owning
			singleOwner(!anyUser(owning) && origins.Owner(entry) == pg.MyProc().Pid())
			rob(owning, stranded)
		} else {
			users[model.Self()] = sharing
			if origins.Owner(entry) == 0 {
				users[model.Self()] = stranded
			}
			singleOwner(origins.Owner(entry) != pg.MyProc().Pid())
		}
	})
	// This runs before origin.c's own callback.
	pg.RegisterOnShmemExit(func(int) { observeRelease() })
}

func rob(kinds ...use) {
	for id, u := range users {
		if model.ID(id) != model.Self() && slices.Contains(kinds, u) {
			notTakenInUse(false)
			users[id] = robbed
		}
	}
}

func entriesOf(roident int) (count int) {
	for entry := range origins.Count {
		if origins.Ident(entry) == roident {
			count++
		}
	}
	return count
}

func observeRelease() {
	origins.Observe(func() {
		if users[model.Self()] == owning {
			singleOwner(origins.Owner(origins.MyEntry()) == pg.MyProc().Pid())
			for id, u := range users {
				if u == sharing {
					users[id] = stranded
				}
			}
		}
		users[model.Self()] = none
	})
}

// Take is told when origin.c writes the WAL record of a move or a drop, which it does under its lock.
//
//mc:c mc_origin_taken
func Take() {
	model.Atomic(func() {
		rob(owning, sharing, stranded)
		disturbed = true
	})
}

func observeCommit(txn int) {
	model.Atomic(func() {
		noCommitAfterTaken(users[model.Self()] != robbed)
		noDuplicate(disturbed || txn > committed)
		noLoss(disturbed || txn <= committed+1)
		committed = max(committed, txn)
		model.Note("commits transaction %d", txn)
	})
}

func observeProgress(lsn int) { model.Atomic(func() { noLoss(disturbed || lsn <= committed) }) }

func observeError(string) {
	model.Atomic(func() {
		if model.Self() > leader.ID+model.ID(len(workers)) {
			return
		}
		noUnexpectedError(left.exits < n.exits || left.outsider < n.outsider || dropping || n.otherOrigin && n.entries == 1)
		refused = refused || pg.MyProc() == leader
	})
}
