package pglog

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func eachLine(change func(line string) string) func(string) string {
	return func(text string) string {
		var out strings.Builder
		for line := range strings.Lines(text) {
			out.WriteString(change(strings.TrimSuffix(line, "\n")) + "\n")
		}
		return out.String()
	}
}

func prefixed(prefix string) func(string) string {
	return eachLine(func(line string) string { return prefix + line })
}

func inJSON(form string) func(string) string {
	return eachLine(func(line string) string {
		quoted, _ := json.Marshal(line + "\n")
		return fmt.Sprintf(form, quoted)
	})
}

func wantSameRecords(t *testing.T, name, plain, changed string) {
	t.Helper()
	got := read(t, changed, Options{})
	if diff := cmp.Diff(read(t, plain, Options{}).Records, got.Records, cmpopts.IgnoreFields(Record{}, "Line", "Source")); diff != "" || got.Unread != 0 {
		t.Errorf("%s: line %d is unread\n%s", name, got.Unread, diff)
	}
}

func TestCollectors(t *testing.T) {
	const at = "2027-01-02T03:04:05.123456789Z"
	collectors := map[string]func(string) string{
		"kubectl --timestamps": prefixed(at + " "),
		"kubectl --prefix":     prefixed("[pod/db-0/postgres] " + at + " "),
		"a runtime's file":     prefixed(at + " stderr F "),
		"split by a runtime":   eachLine(func(l string) string { return at + " stderr P " + l[:9] + "\n" + at + " stderr F " + l[9:] }),
		"compose":              prefixed("db-1  | "),
		"compose in colour":    prefixed("\x1b[36mdb_1  |\x1b[0m " + at + " "),
		"journalctl":           prefixed("Jan 02 03:04:05 host7 postgres[99]: "),
		"journalctl short-iso": prefixed("2027-01-02T03:04:05+0100 db.example.org postgresql@17-main[99]: "),
		"RFC 5424":             prefixed("<134>1 " + at + " host postgres 99 - - "),
		"Docker's JSON":        inJSON(`{"log":%s,"stream":"stderr","time":"` + at + `"}`),
		"spaces at the ends":   eachLine(func(l string) string { return l + "   " }),
	}
	for _, file := range []string{"deadlock-queue-full-17.10.log", "deadlock-three-18.6.json", "tablesync-16.9.csv"} {
		for name, collect := range collectors {
			wantSameRecords(t, file+" through "+name, sample(t, file), collect(sample(t, file)))
		}
	}
}

func TestPastes(t *testing.T) {
	text := sample(t, "deadlock-queue-full-17.10.log")
	for name, paste := range map[string]func(string) string{
		"one space":         strings.NewReplacer(":  ", ": ").Replace,
		"spaces for tabs":   strings.NewReplacer("\t", "        ").Replace,
		"indented":          prefixed("    "),
		"quoted in a mail":  prefixed("> "),
		"an unknown prefix": prefixed("app/web.1 ~ "),
		"blank lines":       eachLine(func(l string) string { return l + "\n" }),
	} {
		wantSameRecords(t, name, text, paste(text))
	}
}

func TestEveryCSVFieldQuoted(t *testing.T) {
	text := sample(t, "tablesync-16.9.csv")
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	quoted := `"log_time","user_name"` + "\n"
	for _, row := range rows {
		for i := range row {
			row[i] = `"` + strings.ReplaceAll(row[i], `"`, `""`) + `"`
		}
		quoted += strings.Join(row, ",") + "\n"
	}
	wantSameRecords(t, "quoted", text, quoted)
}

// The server's own syslog has the time and the PID in the header, and splits long lines.
func TestSyslog(t *testing.T) {
	log := read(t, `Mar  2 10:00:01 db postgres[201]: [7-1] ERROR:  deadlock
Mar  2 10:00:01 db postgres[201]: [7-2]  detected
Mar  2 10:00:01 db postgres[201]: [7-3] DETAIL:  one
Mar  2 10:00:01 db sshd[5]: Accepted publickey
Mar  2 10:00:01 db postgres[201]: [7-4] #011two
Mar  2 10:00:09 db postgres[202]: [3-1] LOG:  next
`, Options{})
	first, next := log.Records[0], log.Records[1]
	if got := fmt.Sprint(first.PID, first.Message, "|", first.Detail, next.PID, next.Time.Sub(first.Time)); got != "201deadlock detected|one\ntwo202 8s" {
		t.Errorf("got %q", got)
	}
}

func TestChangesOfZone(t *testing.T) {
	for _, c := range []struct {
		before, after string
		known         bool
	}{
		{"01:59:00 EST", "03:01:00 EDT", true},
		{"02:59:00 CEST", "02:01:00 CET", true},
		{"01:59:00 CDT", "01:01:00 CST", true},
		{"00:59:00 GMT", "02:01:00 IST", true},
		{"10:00:00 UTC", "15:47:00 +0545", true},
		{"10:00:00 UTC", "18:02:00 CST", false},
	} {
		log := read(t, "2026-03-08 "+c.before+" [7] LOG:  a\n2026-03-08 "+c.after+" [7] LOG:  b\n", Options{})
		gap := log.Records[1].Time.Sub(log.Records[0].Time)
		if known := log.UnknownZone == 0; known != c.known || known && gap != 2*time.Minute {
			t.Errorf("from %s to %s is %v; known: %v", c.before, c.after, gap, known)
		}
	}
}
