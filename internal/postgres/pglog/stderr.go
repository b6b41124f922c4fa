package pglog

import (
	"bytes"
	"regexp"
)

// labelEnd follows the severity, or DETAIL and the like, in every stderr line.
var labelEnd = []byte(":  ")

var (
	severities = []string{"LOG", "DEBUG", "ERROR", "FATAL", "WARNING", "NOTICE", "INFO", "PANIC"}
	fields     = []string{"DETAIL", "CONTEXT", "STATEMENT", "HINT", "QUERY", "LOCATION", "BACKTRACE"}

	// sqlState begins the message under log_error_verbosity = verbose.
	sqlState = regexp.MustCompile(`^[0-9A-Z]{5}: `)
)

// maxPrefix bounds where in a line the label is sought.
const maxPrefix = 1024

type stderrState struct {
	// open is true while the lines of record, which passed the first sieve, are gathered.
	open                     bool
	record                   Record
	message, detail, context []byte
	// field is the one of those that a line beginning with a tab continues.
	field *[]byte
	// misfit is the first line that does not have the given prefix.
	misfit int
}

func (r *reader) readStderr(l *lines) {
	s := &r.stderr
	if len(l.text) > 0 && l.text[0] == '\t' {
		if s.field != nil {
			*s.field = appendField(append(*s.field, '\n'), l.text[1:])
			s.record.Cut = l.cut
		}
		return
	}
	prefix, label, text, isSeverity := splitLabel(l.text)
	switch {
	case label == "":
		r.language.observeUnlabelled(r.log.Lines, l.text)
		// Another application's line may have a tabbed continuation of its own. It does
		// harm in a message, but a detail is read line by line.
		if s.field != &s.detail {
			s.field = nil
		}
	case isSeverity:
		r.flushStderr()
		// Matching is slow, so once the prefix has proved right only kept lines are tested.
		if r.prefix != nil && r.log.Messages == 0 && !r.prefix.Match(prefix) {
			if s.misfit == 0 {
				s.misfit = r.log.Lines
			}
			return
		}
		if r.count("stderr", r.log.Lines, prefix, prefix, l.text[len(prefix):len(prefix)+len(label)], text) {
			text = text[len(sqlState.Find(text)):]
			s.open, s.record = true, Record{Line: r.log.Lines, Severity: label, Cut: l.cut, prefix: string(prefix), hasPrefix: true}
			s.message, s.detail, s.context = appendField(s.message[:0], text), s.detail[:0], s.context[:0]
			s.field = &s.message
		}
	case s.open && (label == "DETAIL" || label == "CONTEXT"):
		if s.field = &s.detail; label == "CONTEXT" {
			s.field = &s.context
		}
		*s.field, s.record.Cut = appendField((*s.field)[:0], text), l.cut
	default:
		s.field = nil
	}
}

func appendField(field, text []byte) []byte {
	field = append(field, text[:min(len(text), maxField)]...)
	return field[:min(len(field), maxField)]
}

// splitLabel splits a line at its first label, which is empty if there is none.
func splitLabel(line []byte) (prefix []byte, label string, text []byte, isSeverity bool) {
	head := line[:min(len(line), maxPrefix)]
	for from := 0; ; {
		n := bytes.Index(head[from:], labelEnd)
		if n < 0 {
			return nil, "", nil, false
		}
		end := from + n
		from = end + len(labelEnd)
		for i, labels := range [][]string{severities, fields} {
			for _, label := range labels {
				if start := end - len(label); start >= 0 && string(line[start:end]) == label {
					return line[:start], label, line[from:], i == 0
				}
			}
		}
	}
}

func (r *reader) flushStderr() {
	s := &r.stderr
	if s.open {
		s.record.Message, s.record.Detail, s.record.Context = string(s.message), string(s.detail), string(s.context)
		r.keep(s.record)
	}
	s.open, s.field = false, nil
}
