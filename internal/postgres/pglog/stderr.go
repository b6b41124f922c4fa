package pglog

import (
	"bytes"
	"regexp"
	"slices"
)

var (
	severities = []string{"LOG", "DEBUG", "ERROR", "FATAL", "WARNING", "NOTICE", "INFO", "PANIC"}
	labels     = append([]string{"DETAIL", "CONTEXT", "STATEMENT", "HINT", "QUERY", "LOCATION", "BACKTRACE"}, severities...)

	// sqlState begins the message under log_error_verbosity = verbose.
	sqlState = regexp.MustCompile(`^[0-9A-Z]{5}: `)
	// jsonMember is a line of indented JSON, in which a server's line may be quoted.
	jsonMember = regexp.MustCompile(`^\s*"[\w@.]+"\s*:\s*"`)
)

// maxPrefix bounds where in a line the label is sought.
const maxPrefix = 1024

// stderrState gathers the lines of one message.
type stderrState struct {
	// line is where the message began, and 0 if none is open.
	line     int
	severity string
	cut      bool
	pid      int

	prefix, time                                       []byte
	message, detail, hint, context, statement, ignored []byte
	// field is the one of those that an indented line continues.
	field *[]byte
	// exact is true once a label has had the server's own two spaces after it.
	exact bool
}

func (s *stream) readStderr(l *line) {
	m := &s.stderr
	text := bytes.TrimRight(l.text, " \t")
	prefix, label, rest := splitLabel(text)
	if label == "" && m.field != nil {
		text = m.withoutWrapper(text)
	}
	indented := len(text) > 0 && (text[0] == '\t' || text[0] == ' ' && label == "")
	splitAtSpace := l.continues && label == "" && !bytes.HasPrefix(text, []byte("\t")) && !bytes.HasPrefix(text, []byte("  "))
	switch {
	case l.continues && l.pid != m.pid && label == "":
	case m.field != nil && splitAtSpace:
		m.extend(' ', bytes.TrimLeft(text, " "), l.cut)
	case m.field != nil && (indented || label == "" && m.field == &m.detail && bytes.HasPrefix(text, []byte("Process "))):
		m.extend('\n', bytes.TrimLeft(text, " \t"), l.cut)
	case label == "" || indented || bytes.Contains(prefix, []byte(`":`)) && jsonMember.Match(prefix):
		s.language.observeUnlabelled(s.summary.Lines, text)
		s.skip(l, s.summary.Lines)
		// Another application's line may have a continuation of its own. It does harm
		// in a message, but a detail is read line by line.
		if m.field != &m.detail && len(text) > 0 {
			m.field = nil
		}
	case slices.Contains(severities, label):
		s.openMessage(l, prefix, label, rest)
	case m.line != 0 && l.pid == m.pid:
		m.field = m.fieldOf(label)
		*m.field, m.cut = append((*m.field)[:0], bytes.TrimLeft(rest, " ")...), l.cut
	default:
		m.field = nil
	}
}

// withoutWrapper finds the tab of a continuation line behind what some unknown
// collector put before each line, and so also before the open message's prefix.
func (m *stderrState) withoutWrapper(text []byte) []byte {
	n := bytes.IndexByte(text, '\t')
	alike := func(a, b byte) bool { return a == b || '0' <= min(a, b) && max(a, b) <= '9' }
	if n > 0 && n <= len(m.prefix) && slices.EqualFunc(text[:n], m.prefix[:n], alike) {
		return text[n:]
	}
	return text
}

func (m *stderrState) fieldOf(label string) *[]byte {
	switch label {
	case "DETAIL":
		return &m.detail
	case "HINT":
		return &m.hint
	case "CONTEXT":
		return &m.context
	case "STATEMENT":
		return &m.statement
	}
	return &m.ignored
}

func (m *stderrState) extend(separator byte, text []byte, cut bool) {
	if len(*m.field) < maxLine {
		*m.field = append(append(*m.field, separator), text...)
	}
	m.cut = cut
}

// splitLabel splits a line at its first label, which is empty if there is none.
func splitLabel(text []byte) (prefix []byte, label string, rest []byte) {
	head := text[:min(len(text), maxPrefix)]
	for end := 0; ; end++ {
		n := bytes.IndexByte(head[end:], ':')
		if n < 0 {
			return nil, "", nil
		}
		end += n
		if end == 0 || head[end-1] < 'A' || head[end-1] > 'Z' || end+1 < len(text) && text[end+1] != ' ' {
			continue
		}
		for _, label := range labels {
			if start := end - len(label); start >= 0 && string(text[start:end]) == label {
				return text[:start], label, text[end+1:]
			}
		}
	}
}

func (s *stream) openMessage(l *line, prefix []byte, severity string, rest []byte) {
	s.closeMessage()
	// Matching is slow, so once the prefix has proved right only wanted lines are tested.
	if s.prefix != nil && s.summary.Messages == 0 && !s.prefix.Match(prefix) {
		if s.misfit == 0 {
			s.misfit = s.summary.Lines
		}
		return
	}
	m := &s.stderr
	// One space after the label is left in a paste, but is also how other applications write.
	loose := !bytes.HasPrefix(rest, []byte("  "))
	m.exact = m.exact || !loose
	if loose && (severity == "INFO" || m.exact && severity != "LOG" && bytes.IndexByte(prefix, '[') < 0) {
		s.skip(l, s.summary.Lines)
		return
	}
	rest = bytes.TrimLeft(rest, " ")
	if len(rest) > 6 && rest[5] == ':' {
		rest = rest[len(sqlState.Find(rest)):]
	}
	m.line, m.severity, m.cut, m.pid = s.summary.Lines, severity, l.cut, l.pid
	m.prefix, m.time, m.message = append(m.prefix[:0], prefix...), append(m.time[:0], l.time...), append(m.message[:0], rest...)
	m.detail, m.hint, m.context, m.statement, m.field = m.detail[:0], m.hint[:0], m.context[:0], m.statement[:0], &m.message
	s.noteTime(m.line, prefix, l.time)
}

func (s *stream) closeMessage() {
	m := &s.stderr
	number := m.line
	m.line, m.field = 0, nil
	if number == 0 {
		return
	}
	wanted := s.sieve(stderrFormat, number, []byte(m.severity), m.message)
	if !wanted && (s.prefix != nil || s.layout.known) {
		return
	}
	s.readPrefix(message{
		Record: Record{
			Line: number, Severity: m.severity, Cut: m.cut,
			Message: string(m.message), Detail: string(m.detail), Hint: string(m.hint), Context: string(m.context),
		},
		statement: string(m.statement), stamp: string(m.prefix), envelopeTime: string(m.time), envelopePID: m.pid, wanted: wanted,
	})
}
