package pglog

import (
	"bytes"
	"strings"
)

// A stream is the lines of one source.
type stream struct {
	*reader
	source string

	stderr stderrState
	csv    csvState
	layout layout
	clock  clock
	// waiting has the stderr messages that wait until the prefix's layout is known.
	waiting []message

	// The last message's time is kept as text, since only the very last is parsed.
	lastLine                int
	lastStamp, lastEnvelope []byte
}

// A message is a record as the log has it.
type message struct {
	Record
	statement string
	// stamp is the text that holds the time: for stderr, the whole prefix.
	stamp string
	// envelope is what a collector says of the time and the PID.
	envelopeTime string
	envelopePID  int
	// wanted is false for a message that only shows the prefix's layout.
	wanted bool
}

func (s *stream) noteTime(line int, stamp, envelope []byte) {
	// Another application's line may look like a message, but for its missing time.
	if len(envelope) > 0 || bytes.Count(stamp, []byte(":")) >= 2 || bytes.Contains(stamp, []byte(".")) {
		s.lastLine, s.lastStamp, s.lastEnvelope = line, append(s.lastStamp[:0], stamp...), append(s.lastEnvelope[:0], envelope...)
	}
}

// deliver cleans a message and hands it over.
func (s *stream) deliver(m *message) {
	r := m.Record
	r.Source = s.source
	s.setTime(&r, m.stamp, m.envelopeTime)
	if strings.HasPrefix(r.Severity, "DEBUG") {
		r.Severity = "DEBUG"
	}
	if r.IsError() && m.statement != "" {
		r.Statement = &Statement{Digest: digest(m.statement)}
	} else if r.Severity == "LOG" {
		r.Message, r.Statement = readStatement(r.Message, s.opts.StatementText)
	}
	if r.Statement != nil && !r.IsError() {
		r.Detail = "" // the values of its parameters
	}
	r.Severity, r.Backend, r.Message = printable(r.Severity), printable(r.Backend), clean(r.Message)
	r.Detail, r.Hint, r.Context = clean(withoutSQL(r.Detail)), clean(r.Hint), clean(contextWithoutSQL(r.Context))
	s.visit(&r)
}

func (s *stream) setTime(r *Record, stamp, envelope string) {
	wall, zone := findTime(stamp)
	if wall.IsZero() {
		wall, zone = findEnvelopeTime(envelope)
	}
	var known bool
	if r.Time, known = s.clock.read(wall, zone); !known && s.summary.UnknownZone == 0 {
		s.summary.UnknownZone = r.Line
	}
}

// flush delivers all that stderr has gathered.
func (s *stream) flush() {
	s.closeMessage()
	s.releaseWaiting()
}

// finish returns the stream's last message.
func (s *stream) finish() *Record {
	s.flush()
	if s.csv.inQuotes {
		s.skip(&line{text: s.csv.text}, s.csv.line)
	}
	last := &Record{Line: s.lastLine}
	s.setTime(last, string(s.lastStamp), string(s.lastEnvelope))
	return last
}
