// Package pglog reads a PostgreSQL server log as a stream of records.
//
// A line goes through three stages. Whatever a collector has put round it (a
// container's name, a syslog header, Docker's JSON) is taken off, and tells which
// source wrote it. That source's stream then gathers the lines of one message, in
// the stderr, csvlog or jsonlog format. Last, a quick sieve drops most messages,
// and the rest are cleaned of passwords and SQL text and handed to the caller.
package pglog

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"time"
)

// Record is one message. Its text is valid UTF-8, and holds no password and no SQL.
type Record struct {
	// Line is where it begins, counted from 1.
	Line int
	// Time is zero if the log has none.
	Time time.Time
	// Source is the container or host that a collector names, if any does.
	Source string
	// PID is 0, and Backend, the process type, empty, if the log does not say.
	PID     int
	Backend string
	// Severity is as the server spells it; every debug level is DEBUG.
	Severity                       string
	Message, Detail, Hint, Context string
	// Statement is set if the message logs a statement, or is an error that names one.
	Statement *Statement
	// Cut is true if the log ends inside the record, which may then lack its end.
	Cut bool
}

// IsError is true for ERROR, FATAL and PANIC.
func (r *Record) IsError() bool { return isError(r.Severity) }

func isError(severity string) bool {
	return severity == "ERROR" || severity == "FATAL" || severity == "PANIC"
}

// Summary is what Read learnt of the log as a whole.
type Summary struct {
	// Format is stderr, csvlog or jsonlog.
	Format string
	// Lines counts the input's lines, and Messages the server's messages among them.
	Lines, Messages int
	// Last has each source's last message, with only its Line and Time.
	Last map[string]*Record
	// Warnings is true if some message shows that log_min_messages lets warnings through.
	Warnings bool
	// Unread is the first line that speaks of a replication worker and could not be read, or 0.
	Unread int
	// UnknownZone is the first line at which the time zone changes by an unknown amount, or 0.
	UnknownZone int
}

// Options says how to read.
type Options struct {
	// Prefix is the server's log_line_prefix. If it is nil, the time, PID and
	// process type are found without it.
	Prefix *string
	// Keywords, of four bytes or more and free of quotes, are the sieve: a message that is
	// no error is dropped unless it holds one, in either case. Nil lets all through.
	Keywords []string
	// StatementText fills Statement.Text.
	StatementText bool
}

// bareReturn is a carriage return before a message.
var bareReturn = regexp.MustCompile(`\r(\{"|"?\d{4}-\d\d-\d\d)`)

// mostSources bounds the streams that are followed at once.
const mostSources = 1000

type format int

const (
	stderrFormat format = iota
	csvFormat
	jsonFormat
)

var formatNames = [...]string{stderrFormat: "stderr", csvFormat: "csvlog", jsonFormat: "jsonlog"}

type reader struct {
	opts     Options
	visit    func(*Record)
	keywords *wordSet
	prefix   *prefixPattern

	summary Summary
	// formats counts the messages in each format.
	formats  [len(formatNames)]int
	streams  map[string]*stream
	language languageState
	// partial holds the pieces of a line that a container runtime has split.
	partial []byte
	// misfit is the first line that does not have the given prefix.
	misfit int
	// strange names the first form that was met and is not known.
	strange error
	// damage is the first sign that another program has changed the log's values.
	damage error
}

// Read reads a log, which may be gzipped, to its end, and calls visit with each
// source's records in their order. Lines that are not the server's are skipped.
func Read(input io.Reader, opts Options, visit func(*Record)) (*Summary, error) {
	r := &reader{opts: opts, visit: visit, streams: map[string]*stream{}}
	if opts.Keywords != nil {
		r.keywords = newWordSet(opts.Keywords...)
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
		r.summary.Lines++
		if r.summary.Lines == 1 && bareReturn.Match(lines.text) {
			return nil, errors.New(`its lines end in a bare CR; pipe it in from tr '\r' '\n'`)
		}
		l, whole := r.unwrap(line{text: lines.text, cut: lines.cut, skippedQuotes: lines.skippedQuotes})
		if !whole {
			continue
		}
		if s := r.streamOf(l.source); !s.readCSV(&l) && !s.readJSON(&l) {
			s.readStderr(&l)
		}
	}
	if lines.err != nil {
		return nil, fmt.Errorf("after line %d: %w", r.summary.Lines, lines.err)
	}
	return r.finish()
}

func (r *reader) streamOf(source []byte) *stream {
	if s := r.streams[string(source)]; s != nil {
		return s
	}
	if len(r.streams) >= mostSources && len(source) > 0 {
		return r.streamOf(nil)
	}
	s := &stream{reader: r, source: printable(string(source))}
	r.streams[string(source)] = s
	return s
}

func (r *reader) finish() (*Summary, error) {
	r.summary.Last = map[string]*Record{}
	for _, name := range slices.Sorted(maps.Keys(r.streams)) {
		s := r.streams[name]
		r.summary.Last[s.source] = s.finish()
	}
	if err := r.language.verdict(); err != nil {
		return nil, err
	}
	switch {
	case r.damage != nil:
		return nil, r.damage
	case r.summary.Messages > 0:
	case r.misfit != 0:
		return nil, fmt.Errorf("line %d does not begin with the log_line_prefix %q, nor does any other", r.misfit, *r.opts.Prefix)
	case r.strange != nil:
		return nil, r.strange
	default:
		return nil, errors.New("no line is a PostgreSQL server's, in the stderr, csvlog or jsonlog format")
	}
	r.summary.Format = formatNames[slices.Index(r.formats[:], slices.Max(r.formats[:]))]
	return &r.summary, nil
}

// sieve counts a message, and reports whether it is wanted.
func (r *reader) sieve(f format, line int, severity, message []byte) bool {
	r.summary.Messages++
	r.formats[f]++
	switch string(severity) {
	case "WARNING", "NOTICE", "INFO", "DEBUG", "DEBUG1", "DEBUG2", "DEBUG3", "DEBUG4", "DEBUG5":
		r.summary.Warnings = true
	}
	r.language.observe(line, severity, message)
	return r.keywords == nil || isError(string(severity)) || r.keywords.anyIn(message)
}

// skip notes a line that is no message. The first and last may be what is left of one.
func (r *reader) skip(l *line, number int) {
	if r.strange == nil && r.summary.Messages == 0 && number <= 1000 {
		if form := strangeForm(l.text); form != "" {
			r.strange = fmt.Errorf("line %d is %s; give the server's own stderr, csvlog or jsonlog", number, form)
		}
	}
	aboutWorker := bytes.Contains(l.text, []byte("logical replication ")) && bytes.Contains(l.text, []byte("worker"))
	if aboutWorker && r.summary.Unread == 0 && (number > 1 || len(l.text) > 0 && l.text[0] == '{') {
		r.summary.Unread = number
	}
}
