package explain

import (
	"regexp"
	"strconv"
	"strings"
)

// A line is what a model gave to model.Log; docs/explain.md has the notation.
type line struct {
	text string
	// writer is the process in whose name the line is written, or -1 for the one that takes the step.
	writer   int
	presence presence
	pattern  *regexp.Regexp
	holes    []hole
}

// presence says whether a real server would have logged a line.
type presence int

const (
	always presence = iota
	// bySetting lines need a setting that may be off.
	bySetting
	// ifSlow lines tell of a wait that took long, and afterSlow ones are written only after such a line.
	ifSlow
	afterSlow
)

// A hole is a place in a line for text that the model does not know.
type hole struct{ kind, key string }

// The kinds of hole with a meaning of their own. Any other kind is a set of names.
const (
	anyText = "*"
	pidOf   = "pid"
)

var (
	lineHead    = regexp.MustCompile(`^(?:<pid (\d{1,6})> )?([A-Z]+)([?!]?): `)
	holeSyntax  = regexp.MustCompile(`<(\*|[a-z]+)(?: ([^<>]*))?>`)
	holePattern = map[bool]string{true: `(\d+)`, false: `(.*?)`}
)

func parseLine(text string) *line {
	l := &line{text: text, writer: -1, presence: always}
	severity, message := "LOG", text
	if head := lineHead.FindStringSubmatch(text); head != nil {
		severity, message = head[2], text[len(head[0]):]
		if head[1] != "" {
			l.writer, _ = strconv.Atoi(head[1])
		}
		l.presence = map[string]presence{"?": ifSlow, "!": afterSlow}[head[3]]
	}
	if severity == "DEBUG" || severity == "DETAIL" {
		l.presence = bySetting
	}
	pattern, done := "(?s)^"+severity+": ", 0
	for _, at := range holeSyntax.FindAllStringIndex(message, -1) {
		kind, key, _ := strings.Cut(message[at[0]+1:at[1]-1], " ")
		l.holes = append(l.holes, hole{kind, key})
		pattern += literal(message[done:at[0]]) + holePattern[kind == pidOf]
		done = at[1]
	}
	l.pattern = regexp.MustCompile(pattern + literal(message[done:]) + "$")
	return l
}

func literal(text string) string { return regexp.QuoteMeta(strings.ToValidUTF8(text, "\uFFFD")) }

// fill returns what an event has in each hole, and false if it is another line.
func (l *line) fill(e *event) ([]string, bool) {
	found := l.pattern.FindStringSubmatch(e.text)
	if found == nil {
		return nil, false
	}
	return found[1:], true
}

// gloss gives a matched line in the model's words, with the log's beside them.
func (l *line) gloss(e *event, processes []string) string {
	values, _ := l.fill(e)
	next := 0
	text := holeSyntax.ReplaceAllStringFunc(l.text[len(lineHead.FindString(l.text)):], func(string) string {
		h, value := l.holes[next], values[next]
		next++
		if p, err := strconv.Atoi(h.key); h.kind == pidOf && err == nil && p >= 0 && p < len(processes) {
			return processes[p] + " (PID " + value + ")"
		}
		if h.kind == anyText && h.key != "" {
			value, _, _ = strings.Cut(value, " of subscription ")
			return h.key + " (" + value + ")"
		}
		return value
	})
	return strings.NewReplacer("Process ", "", "process ", "").Replace(text)
}
