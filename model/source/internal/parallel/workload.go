package parallel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/source/internal/publisher"
)

// Transactions have one digit. Subtransactions are numbered from here, by their event.
const firstSubxid = 10

var letters = map[string]publisher.Event{
	"s": {Kind: publisher.Chunk}, "k": {Kind: publisher.Chunk, Key: true}, "u": {Kind: publisher.Chunk, Subxid: firstSubxid},
	"n": {Kind: publisher.Whole}, "nk": {Kind: publisher.Whole, Key: true},
	"c": {Kind: publisher.StreamCommit}, "p": {Kind: publisher.StreamPrepare},
	"a": {Kind: publisher.StreamAbort}, "r": {Kind: publisher.SubAbort}, "rr": {Kind: publisher.SubAbort},
	"cp": {Kind: publisher.CommitPrepared}, "rp": {Kind: publisher.RollbackPrepared},
}

// ParseLog reads a workload such as "k1 nk2 c1". The change that an r rolls back, or the two
// that an rr does, are made in a subtransaction of their own. So is that of a u, which may be kept. Set-up only.
func ParseLog(text string) (log []publisher.Event) {
	var live [firstSubxid][]int // the chunks that have not been rolled back
	var last [firstSubxid]*publisher.Event
	for i, word := range strings.Fields(strings.ReplaceAll(text, ",", " ")) {
		e, known := letters[word[:len(word)-1]]
		e.Xid = int(word[len(word)-1]) - '0'
		model.Require(known && e.Xid >= 1 && e.Xid < firstSubxid,
			fmt.Sprintf("log: %q is no event; write s, k, u, c, p, a, r, rr, n, nk, cp or rp and then a digit from 1 to 9", word))
		chunks, undoes := &live[e.Xid], len(word)-1
		model.Require(mayFollow(e.Kind, last[e.Xid]) && (e.Kind != publisher.SubAbort || len(*chunks) >= undoes),
			fmt.Sprintf("log: event %d, %q, cannot follow what transaction %d has done by then", i+1, word, e.Xid))
		switch e.Kind {
		case publisher.Chunk:
			*chunks = append(*chunks, i)
			if e.Subxid != 0 {
				e.Subxid += i
			}
		case publisher.SubAbort:
			left := len(*chunks) - undoes
			e.Subxid = firstSubxid + (*chunks)[left]
			for _, undone := range (*chunks)[left:] {
				log[undone].Subxid = e.Subxid
			}
			*chunks = (*chunks)[:left]
		}
		log, last[e.Xid] = append(log, e), &e
	}
	model.Require(len(log) > 0, `log: write a workload, such as "k1 nk2 c1"`)
	for xid, e := range last {
		model.Require(e == nil || e.Ends(), fmt.Sprintf("log: transaction %d never ends; add c%d, p%d or a%d", xid, xid, xid, xid))
	}
	return log
}

func mayFollow(kind publisher.Kind, last *publisher.Event) bool {
	switch kind {
	case publisher.Whole:
		return last == nil
	case publisher.Chunk:
		return last == nil || !last.Ends()
	case publisher.CommitPrepared, publisher.RollbackPrepared:
		return last != nil && last.Kind == publisher.StreamPrepare
	default:
		return last != nil && !last.Ends()
	}
}

// Survivors lists the events whose inserts a transaction keeps, in order.
func Survivors(xid int) (events []int) {
	for i, e := range publisher.Log {
		undone := func(abort publisher.Event) bool { return abort.Kind == publisher.SubAbort && abort.Subxid == e.Subxid }
		if e.Xid == xid && (e.Kind == publisher.Chunk || e.Kind == publisher.Whole) && !slices.ContainsFunc(publisher.Log, undone) {
			events = append(events, i)
		}
	}
	return events
}

// Transactions is the highest xid of a log.
func Transactions(log []publisher.Event) (most int) {
	for _, e := range log {
		most = max(most, e.Xid)
	}
	return most
}
