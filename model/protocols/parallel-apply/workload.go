package parallelapply

import (
	"fmt"
	"strings"

	"github.com/mc/mc/model"
)

// events holds what a workload is made of, under the letters that -D log takes.
var events = [...]struct {
	letters    string
	kind       messageKind
	touchesKey bool
}{
	{"s", change, false},
	{"k", change, true},
	{"c", streamCommit, false},
	{"p", streamPrepare, false},
	{"a", streamAbort, false},
	{"r", subxactAbort, false},
	{"n", unstreamed, false},
	{"nk", unstreamed, true},
	{"cp", commitPrepared, false},
}

// history is what the log says of one transaction.
type history struct {
	last       messageKind
	chunks     int
	changes    changes
	touchedKey bool
	outcome    outcome
}

func historyOf(xid int) (h history) {
	for i := range publisher.length {
		if publisher.log[i].xid != xid {
			continue
		}
		event := publisher.log[i]
		h.last, h.outcome = event.kind, event.outcome()
		h.touchedKey = h.touchedKey || event.touchesKey
		switch event.kind {
		case change, unstreamed:
			h.chunks++
			h.changes = h.changes.with(h.chunks)
		case subxactAbort:
			h.changes = h.changes.withoutLast()
		default:
		}
	}
	return h
}

func (h history) streaming() bool { return h.last == change || h.last == subxactAbort }

// allows reports whether a publisher can write this next for the transaction.
func (h history) allows(next messageKind) bool {
	switch next {
	case change:
		return h.last == noMessage || h.streaming()
	case unstreamed:
		return h.last == noMessage
	case subxactAbort:
		return h.streaming() && h.changes != 0
	case commitPrepared:
		return h.last == streamPrepare
	default:
		return h.streaming()
	}
}

// possibleEvents lists what may come next within the bounds. Transactions begin in the
// order of their numbers, since any other order is the same workload renamed.
func possibleEvents() (possible []message) {
	for xid := 1; xid <= bounds.txns; xid++ {
		h := historyOf(xid)
		for _, e := range events {
			event := message{kind: e.kind, xid: xid, touchesKey: e.touchesKey}
			if h.allows(e.kind) && withinBounds(event, h) && !breaksRuleW(event, h) {
				possible = append(possible, event)
			}
		}
		if h.last == noMessage {
			break
		}
	}
	return possible
}

func withinBounds(event message, h history) bool {
	switch {
	case event.touchesKey && !bounds.keys:
		return false
	case event.kind == change:
		return h.chunks < bounds.chunks
	case event.kind == streamPrepare:
		return bounds.prepare
	case event.kind == subxactAbort:
		return bounds.subaborts
	}
	return true
}

// breaksRuleW reports whether event ends a transaction that touches the key while
// another that touched it is prepared. Even a leader with no workers hangs on such a
// commit, since it never gets to read the COMMIT PREPARED.
func breaksRuleW(event message, h history) bool {
	heldBack := bounds.ruleW && event.endsTransaction() && (event.kind != streamAbort || bounds.ruleWAborts)
	if !heldBack || !h.touchedKey && !event.touchesKey {
		return false
	}
	for xid := 1; xid <= bounds.txns; xid++ {
		if other := historyOf(xid); xid != event.xid && other.outcome == prepared && other.touchedKey {
			return true
		}
	}
	return false
}

// parseLog publishes a fixed workload, and fits the bounds to it.
func parseLog(words []string) {
	bounds.txns, bounds.chunks, bounds.subaborts = 1, 1, false
	for _, word := range words {
		event := parseEvent(word)
		model.Require(event.kind != noMessage,
			fmt.Sprintf("log: %q is no event; write s, k, c, p, a, r, n, nk or cp and then a digit from 1 to 9", word))
		h := historyOf(event.xid)
		model.Require(h.allows(event.kind),
			fmt.Sprintf("log: event %d, %q, cannot follow what transaction %d has done by then", publisher.length+1, word, event.xid))
		model.Require(event.kind != change || h.chunks < maxDigit, "log: a transaction has at most 9 chunks")
		publish(event)
		bounds.txns = max(bounds.txns, event.xid)
		bounds.chunks = max(bounds.chunks, historyOf(event.xid).chunks)
		bounds.subaborts = bounds.subaborts || event.kind == subxactAbort
	}
	for xid := 1; xid <= bounds.txns; xid++ {
		model.Require(!historyOf(xid).streaming(),
			fmt.Sprintf("log: transaction %d never ends; add c%d, p%d or a%d", xid, xid, xid, xid))
	}
}

func parseEvent(word string) message {
	for _, e := range events {
		digit := strings.TrimPrefix(word, e.letters)
		if digit != word && len(digit) == 1 && digit >= "1" && digit <= "9" {
			return message{kind: e.kind, xid: int(digit[0] - '0'), touchesKey: e.touchesKey}
		}
	}
	return message{}
}

// spell writes an event as -D log takes it.
func spell(event message) string {
	for _, e := range events {
		if e.kind == event.kind && e.touchesKey == event.touchesKey {
			return fmt.Sprintf("%s%d", e.letters, event.xid)
		}
	}
	return ""
}
