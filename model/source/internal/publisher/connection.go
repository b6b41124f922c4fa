package publisher

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
)

// There is no library to load, and every connection string is good.
//
//mc:ignore load_file walrcv_check_conninfo

const protocolViolation = "08P01"

type connection struct {
	open          bool
	subscription  int
	inTransaction bool
	// snapshot is 0 unless that transaction has a slot's.
	snapshot int
	stream   stream
}

var myConnection = model.NewStatic("connection", connection{})

func talk() {
	model.Assert(myConnection.Get().open, "a connection to the publisher is used after it was closed")
	if OnTalk != nil {
		OnTalk()
	}
}

// Ask waits for an answer that comes by itself. As libpq's waits do, it resets the latch and checks for interrupts.
//
//mc:c mc_ask
func Ask(what string) {
	talk()
	pg.LibpqGetResult(what, nil)
}

// Connect opens the caller's connection. The name is a subscription's, or a sync slot's.
//
//mc:c mc_connect
func Connect(name string) {
	if myConnection.Get().open {
		model.Unchecked("walrcv_connect", "the publisher's stand-in keeps one connection for each process")
	}
	*myConnection.Get() = connection{open: true, subscription: int(name[0]) - 'a'}
	if failure := pg.PG_TRY(func() { Ask("a connection to the publisher") }); failure != nil {
		Disconnect()
		pg.PG_RE_THROW(failure)
	}
}

// Disconnect closes it, if it is open.
//
//mc:c walrcv_disconnect
func Disconnect() {
	releaseSlot()
	*myConnection.Get() = connection{}
}

func releaseSlot() {
	if mine := myConnection.Get(); mine.stream.slot != nil {
		mine.stream.slot.Active = 0
		mine.stream = stream{}
	}
}

// StartStreaming sends what ends at or after both start and the slot's consistent point.
//
//mc:c mc_start_streaming
func StartStreaming(name string, start int) {
	slot, mine := slotNamed(name), myConnection.Get()
	talk()
	model.Atomic(func() {
		if slot.Exists && slot.Active == 0 {
			slot.Active = pg.MyProc().Pid()
			mine.stream = newStream(slot, max(start, slot.Start))
			model.Note("streams from LSN %d", max(start, slot.Start))
		}
	})
	pg.LibpqGetResult("the start of the stream", nil)
	if mine.stream.slot == nil {
		adapters.Raise(protocolViolation, "the publisher's slot is missing, or in use")
	}
}

// EndStreaming leaves the connection open.
//
//mc:c walrcv_endstreaming
func EndStreaming() {
	Ask("the end of the stream")
	releaseSlot()
}
