package parallelapply

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// spoolFile holds the messages of one transaction that are written and not yet replayed.
type spoolFile struct {
	messages []message
	length   int
}

// stream_write_change runs inside a transaction, so an error here makes the abort
// drop the leader's stream locks, before any worker is stopped.
//
//mc:mirrors worker.c:stream_write_change
//mc:mirrors worker.c:stream_start_internal
func stream_write_change(m message) {
	model.Atomic(func() {
		pg.StartTransactionCommand()
		pg.CHECK_FOR_INTERRUPTS()
		mayFail()
		file := &txns[m.xid].file
		file.messages[file.length] = m
		file.length++
		model.Note("writes %s to the file", m.describe())
		pg.CommitTransactionCommand()
	})
}

// truncate keeps the first length messages.
func (f *spoolFile) truncate(length int) {
	model.Atomic(func() {
		for ; f.length > length; f.length-- {
			f.messages[f.length-1] = message{}
		}
	})
}

//mc:mirrors worker.c:stream_cleanup_files
func stream_cleanup_files(xid int) { txns[xid].file.truncate(0) }

//mc:mirrors worker.c:apply_spooled_messages
func apply_spooled_messages(xid int, apply_dispatch func(message)) {
	file := &txns[xid].file
	for more := true; more; {
		var m message
		model.Atomic(func() {
			pg.CHECK_FOR_INTERRUPTS()
			if file.length > 0 {
				m = file.messages[0]
				copy(file.messages[:file.length], file.messages[1:file.length])
				file.truncate(file.length - 1)
				model.Note("reads %s from the file", m.describe())
			}
			more = file.length > 0
		})
		if m.kind != noMessage {
			apply_dispatch(m)
		}
	}
}
