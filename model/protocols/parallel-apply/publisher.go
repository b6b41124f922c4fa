package parallelapply

import (
	"strings"

	"github.com/mc/mc/model"
)

// publisher is a log. Unless it is fixed, it grows in every possible way as the leader
// reaches its end, and what it has said once it says again after a restart.
var publisher struct {
	log    []message
	length int
	fixed  bool
	// drained is true while the leader has handled all that there will ever be.
	drained bool
}

func setUpPublisher(log string) {
	words := strings.Fields(strings.ReplaceAll(log, ",", " "))
	if publisher.fixed = len(words) > 0; publisher.fixed {
		publisher.log = make([]message, len(words))
		parseLog(words)
		return
	}
	publisher.log = make([]message, bounds.txns*(2*bounds.chunks+2))
}

func publish(event message) {
	if event.kind == change || event.kind == unstreamed {
		event.chunk = historyOf(event.xid).chunks + 1
	}
	if event.endsTransaction() || event.kind == subxactAbort {
		event.lsn = publisher.length + 1
	}
	publisher.log[publisher.length] = event
	publisher.length++
}

func growLog() bool {
	if publisher.fixed {
		return false
	}
	possible := possibleEvents()
	if len(possible) == 0 {
		return false
	}
	publish(possible[model.Choose(len(possible))])
	return true
}

// walsender is one connection's place in the log.
type walsender struct {
	sent int
	// startpos is the subscriber's origin as it connected, or 0 once that is passed.
	startpos int
}

// next returns the next event, or none at the end. A transaction that ends after
// startpos is sent from its beginning.
func (s *walsender) next() message {
	for s.sent < publisher.length || growLog() {
		event, confirmed := publisher.log[s.sent], s.endsByStartpos()
		if s.sent++; s.sent >= s.startpos {
			s.startpos = 0
		}
		if !confirmed {
			return event
		}
	}
	return message{}
}

func (s *walsender) endsByStartpos() bool {
	for i := s.sent; i < s.startpos; i++ {
		if event := publisher.log[i]; event.xid == publisher.log[s.sent].xid && event.endsTransaction() {
			return true
		}
	}
	return false
}
