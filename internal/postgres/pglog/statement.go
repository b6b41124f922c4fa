package pglog

import (
	"hash/fnv"
	"regexp"
	"strings"
	"time"

	"github.com/mc/mc/internal/postgres/sqltext"
)

// Statement is what may be known of a statement, short of its text.
type Statement struct {
	// Commands is empty for the statement that an error names.
	Commands []sqltext.Command
	// Digest is the same for two statements with the same text.
	Digest uint64
	// Finished is true if the statement was logged after it had succeeded, with the time that it Took.
	Finished bool
	Took     time.Duration
	// Text is the whole message, for matching and never for printing. See Options.StatementText.
	Text string
}

var statementHead = regexp.MustCompile(`^(?:duration: ([\d.]+) ms +)?(statement|execute|parse|bind|plan)(?: [^:\n]*)?:(?:\s|$)`)

// usualHead spares most statements the expression.
var usualHead = statementHead.FindStringSubmatch("statement: ")

// readStatement replaces a message that logs a statement with a list of its commands.
func readStatement(message string, keepText bool) (string, *Statement) {
	head := usualHead
	if !strings.HasPrefix(message, head[0]) {
		head = statementHead.FindStringSubmatch(message[:min(len(message), 200)])
	}
	if head == nil {
		return message, nil
	}
	sql := message[len(head[0]):]
	s := &Statement{Digest: digest(sql), Finished: head[1] != ""}
	if s.Finished {
		s.Took, _ = time.ParseDuration(head[1] + "ms")
	}
	if keepText {
		s.Text = clean(message)
	}
	if head[2] == "statement" || head[2] == "execute" {
		s.Commands = sqltext.Commands(sql)
	}
	var shown []string
	for i := range s.Commands {
		c := &s.Commands[i]
		c.Name, c.NewName = printable(c.Name), printable(c.NewName)
		shown = append(shown, c.String())
	}
	if len(shown) == 0 {
		return "statement: " + hidden, s
	}
	return "statement: " + strings.Join(shown, "; "), s
}

// digest ignores spacing, which pasting changes.
func digest(sql string) uint64 {
	hash := fnv.New64a()
	for word := range strings.FieldsSeq(sql) {
		_, _ = hash.Write([]byte(word)) // it cannot fail
	}
	return hash.Sum64()
}

// queryInDetail begins the statements in the report of a deadlock or a crash.
var queryInDetail = regexp.MustCompile(`(?m)^(Process \d+: |Failed process was running: )`)

func withoutSQL(detail string) string {
	if !strings.Contains(detail, "rocess ") { // which spares most details the expression
		return detail
	}
	if at := queryInDetail.FindStringIndex(detail); at != nil {
		return strings.TrimSpace(detail[:at[0]])
	}
	return detail
}

// workerContext is the lines of a context that a replication worker adds. The others may quote SQL or rows.
var workerContext = regexp.MustCompile(`(?m)^(processing remote data for replication origin .*|COPY [^\n,]*, line \d+)`)

func contextWithoutSQL(context string) string { return workerContext.FindString(context) }
