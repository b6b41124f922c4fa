package tablesync

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

var (
	// published is the publisher's position: transaction n ends at position n.
	published int
	// syncSlotExists tells, by table, whether its replication slot is on the publisher.
	// No abort undoes a change to it.
	syncSlotExists []bool
)

func publisher() {
	for n := 1; n <= txns; n++ {
		model.Atomic(func() {
			model.Maybe()
			published = n
			model.Note("commits transaction %d", n)
		})
	}
}

// walrcv_create_slot returns the position from which the new slot streams.
//
//mc:mirrors libpqwalreceiver.c:libpqrcv_create_slot
func walrcv_create_slot(relid int) (lsn int) {
	model.Atomic(func() {
		if syncSlotExists[relid] {
			pg.Ereport(pg.ERROR, "replication slot already exists")
		}
		syncSlotExists[relid], lsn = true, published
		model.Note("creates table %d's slot on the publisher, at position %d", relid, lsn)
	})
	return lsn
}

//mc:mirrors libpqwalreceiver.c:libpqrcv_startstreaming
func walrcv_startstreaming(relid int) {
	if !syncSlotExists[relid] {
		pg.Ereport(pg.ERROR, "could not start WAL streaming: replication slot does not exist")
	}
}

// ReplicationSlotDropAtPubNode drops a table's slot on the publisher.
//
//mc:mirrors subscriptioncmds.c:ReplicationSlotDropAtPubNode
func ReplicationSlotDropAtPubNode(relid int, missingOK bool) {
	model.Atomic(func() {
		if syncSlotExists[relid] {
			watched.replicationSlotDrop(relid)
		} else if !missingOK {
			pg.Ereport(pg.ERROR, "could not drop replication slot on publisher")
		}
	})
}

func replicationSlotDrop(relid int) {
	syncSlotExists[relid] = false
	model.Note("drops table %d's slot on the publisher", relid)
}

// stream is one worker's end of its connection to the publisher.
type stream struct {
	// lsn is the last transaction received.
	lsn int
	// readable means that the last wait ended with the next one there.
	readable bool
}

// walrcv_receive passes the next transaction to handle, in one step, if it has
// arrived. One that is published may still be on its way.
//
//mc:mirrors libpqwalreceiver.c:libpqrcv_receive
func (s *stream) walrcv_receive(handle func(n int)) {
	if s.lsn == txns {
		return
	}
	model.Atomic(func() {
		if s.readable || published > s.lsn && model.Choose(2) == 0 {
			s.lsn++
			handle(s.lsn)
		}
	})
	s.readable = false
}

// nap waits for the latch, the next transaction or the timeout, and resets the latch.
func (s *stream) nap() (timedOut bool) {
	model.Waiting(func() model.Wait { return model.Wait{For: "its latch or data, in the main loop"} })
	model.Atomic(func() {
		if pg.WaitLatchOrSocket(pg.MyLatch(), pg.Nap, func() bool { return published > s.lsn }) {
			pg.ResetLatch(pg.MyLatch())
			model.Note("wakes in its main loop and resets its latch")
		} else if s.readable = published > s.lsn; s.readable {
			model.Note("wakes for transaction %d", s.lsn+1)
		} else {
			timedOut = true
			model.Note("wakes in its main loop after a second")
		}
	})
	return timedOut
}
