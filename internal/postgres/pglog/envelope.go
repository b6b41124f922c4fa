package pglog

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strconv"
)

// A line is a line of the server's, and what its collector said of it.
type line struct {
	text          []byte
	cut           bool
	skippedQuotes int

	source, time []byte
	// pid is known only where the server itself wrote to syslog.
	pid int
	// continues is true for the later pieces of a message that the server split for syslog.
	continues bool
}

const (
	isoTime    = `\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)`
	syslogTime = `[A-Z][a-z]{2} [ \d]?\d \d\d:\d\d:\d\d(?:\.\d+)?`
)

var (
	colour = regexp.MustCompile(`\x1b\[[0-9;]*[mK]`)
	// container is the prefix of docker compose logs, or of kubectl logs --prefix.
	container = regexp.MustCompile(`^(?:([A-Za-z][\w.@-]*) +\||\[(pod/[^\] ]+)\])(?: |$)`)
	// syslogHeader is that of journalctl, of rsyslog's files and of RFC 3164.
	syslogHeader  = regexp.MustCompile(`^(?:<\d+>)?(` + isoTime + `|` + syslogTime + `) ([\w.-]+ [A-Za-z][\w.@/-]*)(?:\[(\d+)\])?:(?: |$)`)
	syslog5424    = regexp.MustCompile(`^<\d+>1 (` + isoTime + `) (\S+ \S+) (\d+|-) \S+ (?:-|\[.*?\]) +`)
	syslogCounter = regexp.MustCompile(`^ ?\[\d+(?:-(\d+))?\] `)
	// runtimeStamp is that of --timestamps, or of a container runtime's own file.
	runtimeStamp = regexp.MustCompile(`^(` + isoTime + `)(?: std(?:out|err) ([FP]))?(?: |$)`)
)

// unwrap takes a collector's additions off a line. whole is false if the rest of the line is yet to come.
func (r *reader) unwrap(l line) (_ line, whole bool) {
	if beginsWithDate(l.text) && r.partial == nil {
		return l, true
	}
	if bytes.IndexByte(l.text, 0x1b) >= 0 {
		l.text = colour.ReplaceAll(l.text, nil)
	}
	whole = true
	switch {
	case !bytes.HasPrefix(l.text, []byte(`{"`)):
		whole = l.stripPrefixes()
	case bytes.Contains(l.text[:min(len(l.text), 200)], []byte(`"log":`)):
		whole = l.stripDockerJSON()
	}
	if !whole || r.partial != nil {
		l.text = append(r.partial, l.text[:min(len(l.text), maxLine-len(r.partial))]...)
		r.partial = nil
	}
	if !whole {
		r.partial = l.text
	}
	return l, whole
}

// beginsWithDate is true for most lines that come straight from the server.
func beginsWithDate(text []byte) bool {
	return len(text) > 10 && text[4] == '-' && text[7] == '-' && text[10] == ' ' && '0' <= text[0] && text[0] <= '9'
}

// take removes a prefix, and returns its groups.
func (l *line) take(prefix *regexp.Regexp) [][]byte {
	found := prefix.FindSubmatch(l.text[:min(len(l.text), 300)])
	if found != nil {
		l.text = l.text[len(found[0]):]
	}
	return found
}

func (l *line) stripPrefixes() (whole bool) {
	for bytes.HasPrefix(l.text, []byte(">")) { // quoted in a mail
		l.text = bytes.TrimPrefix(l.text[1:], []byte(" "))
	}
	header := l.take(syslogHeader)
	if header == nil {
		header = l.take(syslog5424)
	}
	if header != nil {
		l.time, l.source = header[1], header[2]
		l.stripSyslogCounter(header[3])
	}
	if found := l.take(container); found != nil {
		l.source = append(bytes.Clone(found[1]), found[2]...)
	}
	if found := l.take(runtimeStamp); found != nil {
		l.time = found[1]
		return string(found[2]) != "P"
	}
	return true
}

func (l *line) stripSyslogCounter(pid []byte) {
	// "[200] LOG:" has a PID, and "[7-1] " or "[7] 2026-" a counter.
	found := syslogCounter.FindSubmatch(l.text)
	if found != nil && (found[1] != nil || beginsWithDate(l.text[len(found[0]):])) {
		l.text = l.text[len(found[0]):]
		l.pid, _ = strconv.Atoi(string(pid))
		l.continues = found[1] != nil && string(found[1]) != "1"
	}
	if rest, ok := bytes.CutPrefix(l.text, []byte("#011")); ok { // rsyslog's tab
		l.text = append([]byte{'\t'}, rest...)
	}
}

// stripDockerJSON reads a line of the json-file driver, which splits long lines.
func (l *line) stripDockerJSON() (whole bool) {
	var fields struct {
		Log  *string `json:"log"`
		Time string  `json:"time"`
	}
	if json.Unmarshal(l.text, &fields) != nil || fields.Log == nil {
		return true
	}
	const piece = 16 << 10
	text := []byte(*fields.Log)
	l.text, l.time, l.cut = bytes.TrimRight(text, "\r\n"), []byte(fields.Time), false
	return len(l.text) < len(text) || len(text) < piece
}

var strangeForms = []struct {
	sign *regexp.Regexp
	name string
}{
	{regexp.MustCompile(`"(textPayload|jsonPayload)"`), "Google Cloud Logging's JSON"},
	{regexp.MustCompile(`"(__CURSOR|_SYSTEMD_UNIT|MESSAGE)"`), "the journal's JSON (leave out journalctl's -o)"},
	{regexp.MustCompile(`"(logStreamName|ingestionTime|logEvents)"`), "CloudWatch's JSON"},
	{regexp.MustCompile(`^\s*(\[?\{"|"\w+"\s*:)`), "JSON, but not one record on a line as jsonlog, CloudNativePG and Docker write it"},
	{regexp.MustCompile(`^\s*<(\?xml|Events?\b|!DOCTYPE|html)`), "XML or HTML"},
	{regexp.MustCompile(`[;\t]"?(LOG|ERROR|FATAL)"?[;\t]`), "a table whose columns are not separated by commas"},
	{regexp.MustCompile(`, ?"?(LOG|ERROR|FATAL)"?,`), "CSV, but not as csvlog writes it"},
}

// strangeForm names a form of log that is not read, or returns "".
func strangeForm(text []byte) string {
	for _, form := range strangeForms {
		if form.sign.Match(text[:min(len(text), maxPrefix)]) {
			return form.name
		}
	}
	return ""
}
