package pglog

import (
	"cmp"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// sampleSize is how many messages are looked at before the prefix's layout is decided.
const sampleSize = 400

var (
	sessionID    = regexp.MustCompile(`\b[0-9a-f]{8}\.([0-9a-f]{1,7})\b`)
	backendType  = regexp.MustCompile(`logical replication (?:launcher|(?:\w+ )?worker)|client backend|postmaster|walsender`)
	backendWords = newWordSet("logical", "client", "postmaster", "walsender")
	namedPID     = regexp.MustCompile(`(?:PID|[Pp]rocess) (\d+)`)
)

// A column is a place where prefixes have a number: the nth that follows this byte, padding apart.
type column struct {
	after byte
	nth   int
}

// usualColumn is that of "[%p]".
var usualColumn = column{after: '['}

// A layout says where a stream's prefixes have the PID.
type layout struct {
	known bool
	pid   column
}

// readPrefix delivers a stderr message, as soon as its prefix can be read.
func (s *stream) readPrefix(m message) {
	if s.prefix != nil {
		if s.prefix.read(&m) {
			m.PID = cmp.Or(m.PID, m.envelopePID)
			s.deliver(&m)
		} else {
			s.skip(&line{text: []byte(m.Message)}, m.Line)
		}
		return
	}
	if strings.HasPrefix(m.Message, `parameter "log_line_prefix" changed`) {
		s.releaseWaiting()
		s.layout.known = false
	}
	if !m.wanted {
		m.Message, m.Detail = m.Message[:min(len(m.Message), 200)], ""
	}
	s.waiting = append(s.waiting, m)
	if s.layout.known || len(s.waiting) >= sampleSize {
		s.releaseWaiting()
	}
}

func (s *stream) releaseWaiting() {
	if len(s.waiting) == 0 {
		return
	}
	if !s.layout.known {
		s.layout = layout{known: true, pid: pidColumn(s.waiting)}
	}
	for i := range s.waiting {
		s.layout.read(&s.waiting[i])
	}
	for i := range s.waiting {
		if m := &s.waiting[i]; m.wanted && (m.Line > 1 || len(s.waiting) == 1 || !lostItsStart(m, &s.waiting[1])) {
			s.deliver(m)
		}
	}
	s.waiting = s.waiting[:0]
}

// lostItsStart reports whether a log's first line lacks a part of the prefix that the next has.
func lostItsStart(first, next *message) bool {
	return first.PID == 0 && next.PID != 0 || !stamp.MatchString(first.stamp) && stamp.MatchString(next.stamp)
}

func (l layout) read(m *message) {
	rest := withoutTimes(m.stamp)
	if backendWords.anyIn([]byte(rest)) {
		m.Backend = backendType.FindString(rest)
	}
	var found, usual int
	for c, value := range columns(rest) {
		switch c {
		case l.pid:
			found = value
		case usualColumn:
			usual = value
		}
	}
	m.PID = cmp.Or(m.envelopePID, found, usual)
	if !strings.Contains(rest, ".") {
		return
	}
	if found := sessionID.FindStringSubmatch(rest); found != nil {
		m.PID = hexadecimal(found[1])
	}
}

// columns finds the numbers that stand by themselves in a prefix.
func columns(prefix string) iter.Seq2[column, int] {
	const longestPID = 9
	return func(yield func(column, int) bool) {
		var seen [256]uint16
		after := byte(' ')
		for rest := prefix; rest != ""; {
			n, digits := leadingWord(rest)
			if n == 0 {
				// Padding may come between an opening sign and its number.
				if rest[0] != ' ' || strings.IndexByte("[(<=", after) < 0 {
					after = rest[0]
				}
				rest = rest[1:]
				continue
			}
			if digits && n <= longestPID {
				value, _ := strconv.Atoi(rest[:n])
				if !yield(column{after, int(seen[after])}, value) {
					return
				}
				seen[after]++
			}
			rest, after = rest[n:], ' '
		}
	}
}

// leadingWord measures the letters, digits and underscores with which a text begins.
func leadingWord(text string) (n int, onlyDigits bool) {
	for onlyDigits = true; n < len(text); n++ {
		if c := text[n]; c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' {
			onlyDigits = false
		} else if c < '0' || c > '9' {
			break
		}
	}
	return n, onlyDigits
}

// pidColumn tells %p from %l, %x and the other numbers: a PID is in every line,
// is never 0, is 1 only for a postmaster, and is often named by other messages.
func pidColumn(sample []message) column {
	named := map[int]bool{}
	for i := range sample {
		for _, found := range namedPID.FindAllStringSubmatch(sample[i].Message+sample[i].Detail, -1) {
			pid, _ := strconv.Atoi(found[1])
			named[pid] = true
		}
	}
	type evidence struct {
		lines, named, bracketed, sum int
		counter                      bool
	}
	all := map[column]evidence{}
	for i := range sample {
		for c, value := range columns(withoutTimes(sample[i].stamp)) {
			if value == 0 {
				continue
			}
			e := all[c]
			e.lines++
			e.sum += value
			if named[value] {
				e.named++
			}
			if c.after == '[' {
				e.bracketed++
			}
			e.counter = e.counter || value == 1 && strings.HasPrefix(sample[i].Message, "logical replication")
			all[c] = e
		}
	}
	maps.DeleteFunc(all, func(_ column, e evidence) bool { return e.counter || 2*e.lines < len(sample) })
	if len(all) == 0 {
		return usualColumn
	}
	return slices.MaxFunc(slices.Collect(maps.Keys(all)), func(a, b column) int {
		x, y := all[a], all[b]
		return cmp.Or(cmp.Compare(x.named, y.named), cmp.Compare(x.bracketed, y.bracketed), cmp.Compare(x.lines, y.lines),
			cmp.Compare(x.sum, y.sum), cmp.Compare(a.after, b.after), cmp.Compare(b.nth, a.nth))
	})
}
