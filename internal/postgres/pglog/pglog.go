// Package pglog reads a PostgreSQL server log, in any of its three formats, and
// keeps only the records that its caller wants.
package pglog

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
)

// Record is one message. Its text is valid UTF-8 and holds no password.
type Record struct {
	// Line is where it begins, counted from 1.
	Line int
	// Time is zero if the log has none. Times compare only within one Zone, since
	// an abbreviation gives no offset.
	Time time.Time
	Zone string
	// PID is 0, and Backend, the process type, empty, if the log does not say.
	PID     int
	Backend string
	// Severity is as the server spells it; every debug level is DEBUG.
	Severity                 string
	Message, Detail, Context string
	// Cut is true if the log ends inside the record, which may then lack its end.
	Cut bool

	// A stderr line's prefix is read once all are known.
	prefix    string
	hasPrefix bool
	// onlyFailure is true if nothing but Options.Failures speaks for the record.
	onlyFailure bool
}

// Log is what Read found.
type Log struct {
	// Format is stderr, csvlog or jsonlog.
	Format  string
	Records []Record
	// Lines counts the input's lines, and Messages the server's messages among them.
	Lines, Messages int
	// Last is the last message, with only its Line, Time and Zone.
	Last Record
	// Debug is true if some message is at a debug level.
	Debug bool
	// Overflow, if not 0, is the line from which wanted records were too many to keep.
	Overflow int
}

// Options says what to keep.
type Options struct {
	// Prefix is the server's log_line_prefix. If it is nil, the time, PID and
	// process type are found without it.
	Prefix *string
	// Keywords, in lower case and free of quotes, are a quick first sieve: a record
	// is dropped unless the start of its message holds one. Nil lets all through.
	Keywords []string
	// Keep, if set, is the second sieve. It sees Severity and Message.
	Keep func(*Record) bool
	// Failures also keeps each ERROR and FATAL of a process of which Keep has taken a record.
	Failures bool
}

const (
	// maxField bounds the text kept of a message, detail or context.
	maxField = 16 << 10
	// maxKept bounds the bytes of all kept records.
	maxKept = 24 << 20
	// recordOverhead is about what a record costs besides its text.
	recordOverhead = 256
	// sieveWidth is how much of a message the keywords are sought in.
	sieveWidth = 200
)

type reader struct {
	opts     Options
	keywords [][]byte
	log      Log
	kept     int
	formats  map[string]int
	folded   []byte
	followed followed

	// lastStamp holds the last message's time as text; only the very last is parsed.
	lastStamp []byte
	prefix    *prefixPattern
	stderr    stderrState
	csv       csvState
	language  languageState
}

// Read reads a log, which may be gzipped, to its end. Lines that are not the
// server's are skipped.
func Read(input io.Reader, opts Options) (*Log, error) {
	r := &reader{opts: opts, formats: map[string]int{}, followed: followed{}}
	for _, keyword := range opts.Keywords {
		r.keywords = append(r.keywords, []byte(keyword))
	}
	if opts.Prefix != nil {
		var err error
		if r.prefix, err = compilePrefix(*opts.Prefix); err != nil {
			return nil, err
		}
	}
	lines, err := openLines(input)
	if err != nil {
		return nil, err
	}
	for lines.next() {
		r.log.Lines++
		if !r.readCSV(lines) && !r.readJSON(lines.text) {
			r.readStderr(lines)
		}
	}
	if lines.err != nil {
		return nil, fmt.Errorf("after line %d: %w", r.log.Lines, lines.err)
	}
	r.flushStderr()
	return r.finish()
}

func (r *reader) finish() (*Log, error) {
	if err := r.language.verdict(); err != nil {
		return nil, err
	}
	if r.log.Messages == 0 {
		if r.stderr.misfit != 0 {
			return nil, fmt.Errorf("line %d does not begin with the log_line_prefix %q, nor does any other", r.stderr.misfit, *r.opts.Prefix)
		}
		return nil, errors.New("no line is a PostgreSQL server's, in the stderr, csvlog or jsonlog format")
	}
	for _, format := range []string{"stderr", "csvlog", "jsonlog"} {
		if r.formats[format] > r.formats[r.log.Format] {
			r.log.Format = format
		}
	}
	if r.prefix != nil {
		r.log.Records = r.prefix.apply(r.log.Records)
	} else {
		r.log.Records = detectPrefix(r.log.Records)
	}
	r.log.Records = dropStrangers(r.log.Records)
	r.log.Last.Time, r.log.Last.Zone, _ = findTime(string(r.lastStamp))
	return &r.log, nil
}

// count notes a message, and reports whether it passes the first sieve. stamp
// holds its time, and writer its PID.
func (r *reader) count(format string, line int, stamp, writer, severity, message []byte) bool {
	r.log.Messages++
	r.formats[format]++
	r.log.Debug = r.log.Debug || bytes.HasPrefix(severity, []byte("DEBUG"))
	// Another application's line may look like a message, but for its missing time.
	if bytes.Count(stamp, []byte(":")) >= 2 || bytes.Contains(stamp, []byte(".")) {
		r.log.Last.Line, r.lastStamp = line, append(r.lastStamp[:0], stamp...)
	}

	r.folded = append(r.folded[:0], message[:min(len(message), sieveWidth)]...)
	for i, c := range r.folded {
		if 'A' <= c && c <= 'Z' {
			r.folded[i] = c + 'a' - 'A'
		}
	}
	r.language.observe(line, severity, r.folded)
	if r.log.Overflow != 0 {
		return false
	}
	return r.hasKeyword(r.folded) || r.opts.Failures && isFailure(string(severity)) && r.followed.mayHave(writer)
}

func (r *reader) hasKeyword(folded []byte) bool {
	for _, keyword := range r.keywords {
		if bytes.Contains(folded, keyword) {
			return true
		}
	}
	return r.keywords == nil
}

func (r *reader) keep(record Record) {
	if strings.HasPrefix(record.Severity, "DEBUG") {
		record.Severity = "DEBUG"
	}
	record.Severity, record.Message = clean(record.Severity), clean(record.Message)
	switch {
	case r.opts.Keep == nil || r.opts.Keep(&record):
		r.followed.add(&record)
	case r.opts.Failures && isFailure(record.Severity) && r.followed.mayHave(fmt.Append(nil, record.prefix, " ", record.PID)):
		record.onlyFailure = true
	default:
		return
	}
	record.Detail, record.Context, record.Backend = clean(record.Detail), clean(record.Context), clean(record.Backend)
	r.kept += recordOverhead + len(record.prefix) + len(record.Message) + len(record.Detail) + len(record.Context) + len(record.Backend)
	if r.kept > maxKept {
		r.log.Overflow = record.Line
		return
	}
	r.log.Records = append(r.log.Records, record)
}
