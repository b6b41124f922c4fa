package pglog

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
)

const samples = "../explain/testdata"

// A result is all that Read gives.
type result struct {
	*Summary
	Records []Record
}

func readAll(text string, opts Options) (result, error) {
	var records []Record
	summary, err := Read(strings.NewReader(text), opts, func(r *Record) { records = append(records, *r) })
	return result{summary, records}, err
}

func sample(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(samples, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func read(t *testing.T, text string, opts Options) result {
	t.Helper()
	log, err := readAll(text, opts)
	if err != nil {
		t.Fatal(err)
	}
	return log
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func TestRealLogs(t *testing.T) {
	for _, c := range []struct {
		file, keyword, format string
		warnings              bool
		// want is the first record with the keyword: line, time, PID, type, severity, lines of detail.
		want string
	}{
		{"deadlock-two-defaults-16.14.log", "deadlock detected", "stderr", false, "7 03:08:45.572 13502  ERROR 2"},
		{"deadlock-queue-full-17.10.log", "deadlock detected", "stderr", false, "58 03:08:50.537 12949  ERROR 3"},
		{"launcher-fixed-17.6.log", "has started", "stderr", true, "31 03:08:39.388 12993 logical replication apply worker LOG 1"},
		{"origin-held-18.3.log", "could not drop", "stderr", true, "62 03:09:11.000 16581  ERROR 1"},
		{"deadlock-three-18.6.json", "deadlock detected", "jsonlog", true, "46 03:08:59.324 15269 logical replication parallel worker ERROR 3"},
		{"tablesync-16.9.csv", "has finished", "csvlog", true, "60 03:09:06.013 16171 logical replication worker LOG 1"},
	} {
		log := read(t, sample(t, c.file), Options{Keywords: []string{c.keyword}})
		r := log.Records[slices.IndexFunc(log.Records, func(r Record) bool { return strings.Contains(r.Message, c.keyword) })]
		got := fmt.Sprint(r.Line, " ", r.Time.Format("15:04:05.000"), " ", r.PID, " ", r.Backend, " ", r.Severity, " ", strings.Count(r.Detail, "\n")+1)
		if got != c.want || log.Format != c.format || log.Warnings != c.warnings || log.Last[""].Time.Before(r.Time) {
			t.Errorf("%s: got %q in %s, warnings %v, ending %v; want %q", c.file, got, log.Format, log.Warnings, log.Last[""].Time, c.want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	changes := map[string]func(string) string{
		"CRLF":   func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"BOM":    func(s string) string { return "\ufeff" + s },
		"gzip":   gzipped,
		"UTF-16": func(s string) string { s, _ = utf16.String(s); return s },
		"other applications": func(s string) string {
			const foreign = "\n2026-12-25 03:08:45,120 INFO \"odd quote \xff\n\n{\"message\":\"hi\"}\n"
			return strings.NewReplacer("\n2026", foreign+"2026", "\n{", foreign+"{").Replace(s)
		},
		"a very long line": func(s string) string { return strings.Repeat("x", 3*maxLine) + "\n" + s },
	}
	for _, file := range []string{"deadlock-two-defaults-16.14.log", "deadlock-three-18.6.json", "tablesync-16.9.csv"} {
		text := sample(t, file)
		want := read(t, text, Options{}).Records
		for name, change := range changes {
			got := read(t, change(text), Options{}).Records
			if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Record{}, "Line")); diff != "" {
				t.Errorf("%s with %s:\n%s", file, name, diff)
			}
		}
	}
}

// However a log is cut, what is read of it is right, or else marked as cut.
func TestCutLogs(t *testing.T) {
	for _, file := range []string{"deadlock-two-defaults-16.14.log", "deadlock-three-18.6.json", "tablesync-16.9.csv"} {
		text := sample(t, file)
		whole := map[string]bool{}
		key := func(r Record) string { return fmt.Sprint(r.Time, r.PID, r.Severity, r.Message) }
		for _, r := range read(t, text, Options{}).Records {
			whole[key(r)] = true
		}
		for at := 1; at < 600; at += 7 {
			for _, r := range read(t, text[at:min(1500+at, len(text))], Options{}).Records {
				if !r.Cut && !whole[key(r)] {
					t.Fatalf("%s cut at byte %d gives %+v", file, at, r)
				}
			}
		}
	}
	packed := gzipped(sample(t, "deadlock-queue-full-17.10.log"))
	if log := read(t, packed[:len(packed)-40], Options{}); len(log.Records) < 20 {
		t.Errorf("a cut gzip file gives only %d records", len(log.Records))
	}
}

func TestAnyPrefix(t *testing.T) {
	started := time.Date(2026, 12, 25, 3, 8, 44, 0, time.UTC)
	line := func(prefix string, pid, n int, message string) string {
		return strings.NewReplacer("%m", "2026-12-25 03:08:44.000 UTC", "%t", "2026-12-25 06:08:44 +03", "%n", fmt.Sprint(started.Unix(), ".000"),
			"%s", "2026-12-25 03:01:00 UTC", "%p", fmt.Sprint(pid), "%7p", fmt.Sprintf("%7d", pid), "%-8p", fmt.Sprintf("%-8d", pid), "%c", fmt.Sprintf("6b2dde49.%x", pid),
			"%l", fmt.Sprint(n), "%x", "0", "%e", "00000", "%v", "3/17", "%b", "logical replication parallel worker", "%q%u@%d ", "",
			"%u", "", "%d", "", "%a", "", "%%", "%").Replace(prefix) + "LOG:  " + message + "\n"
	}
	for _, prefix := range []string{
		"%m [%p] ", "%t [%p]: [%l-1] user=%u,db=%d,app=%a ", "%m [%p] %q%u@%d ", "%n %c ", "%l %x %p %m ", "%s %m %b %-8p %e ",
		"%m,%u,%d,%p,", "[%l] [%p] %t ", "%m %v %p 100%% ", "%t:%u@%d:[%p]:", "%m [%7p] ", "%7p %m ", "%m pid=%7p ", "%m %l ", "%p ", "",
	} {
		text := line(prefix, 4242, 1, "logical replication apply worker has started") + line(prefix, 4242, 2, "next") + line(prefix, 977, 1, "other")
		want := Record{Line: 2, Severity: "LOG", Message: "next"}
		if strings.ContainsAny(prefix, "mtn") {
			want.Time = started
		}
		if strings.Contains(prefix, "p") || strings.Contains(prefix, "%c") {
			want.PID = 4242
		}
		if strings.Contains(prefix, "%b") {
			want.Backend = "logical replication parallel worker"
		}
		for _, opts := range []Options{{}, {Prefix: &prefix}} {
			got := read(t, text, opts).Records[1]
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("prefix %q, given: %v:\n%s", prefix, opts.Prefix != nil, diff)
			}
		}
	}
}

func TestVerboseErrors(t *testing.T) {
	log := read(t, "[7] ERROR:  40P01: deadlock detected\n[7] LOCATION:  DeadLockReport, deadlock.c:1\n", Options{})
	if got := log.Records[0].Message; got != "deadlock detected" {
		t.Errorf("got %q", got)
	}
}

func TestPasswordsAreHidden(t *testing.T) {
	for _, message := range []string{
		`statement: CREATE SUBSCRIPTION s CONNECTION 'host=h password=hunter2' PUBLICATION p`,
		`statement: create subscription s connection 'password = ''a b hunter2'' host=h' publication p`,
		`statement: CREATE SUBSCRIPTION s CONNECTION E'password=\'hunter2\'' PUBLICATION p`,
		"statement: ALTER SUBSCRIPTION s CONNECTION 'pass'\n\t'word=hunter2'",
		`statement: ALTER SUBSCRIPTION s CONNECTION $x$pass$x$ hunter2`,
		`statement: ALTER SUBSCRIPTION s CONNECTION /* new */ 'postgres://u:hunter2@h'`,
		`statement: ALTER SUBSCRIPTION s CONNECTION 'host=h password=hunter2`,
		`connecting to publisher using connection string "postgresql://u:hunter2@h/db"`,
		`invalid connection string syntax: missing "=" after "hunter2" in connection info string`,
		`statement: ALTER ROLE r PASSWORD 'hunter2'`,
		`could not connect to the publisher: invalid percent-encoded token: "hunter2%zz"`,
		`syntax error at or near "'hunter2'"`,
		`statement: SELECT dblink_connect('sslpassword=hunter2')`,
	} {
		r := read(t, "[1] LOG:  "+message+"\n[1] DETAIL:  "+message+"\n[1] CONTEXT:  "+message+"\n", Options{}).Records[0]
		if text := r.Message + r.Detail + r.Context; strings.Contains(text, "hunter2") {
			t.Errorf("the password is in %q", text)
		}
	}
}

func TestNoSQLIsKept(t *testing.T) {
	log := read(t, "[1] LOG:  statement: SELECT 'hunter2'; alter subscription S enable\n[1] DETAIL:  parameters: $1 = 'hunter2'\n"+
		"[2] ERROR:  deadlock detected\n[2] DETAIL:  Process 2 waits.\n\tProcess 2: UPDATE t\n\tSET a = 'hunter2'\n"+
		"[2] CONTEXT:  SQL statement \"SELECT 'hunter2'\"\n\tCOPY t, line 3: \"hunter2\"\n[2] STATEMENT:  SELECT 'hunter2'\n", Options{})
	var got []string
	for _, r := range log.Records {
		got = append(got, r.Message, r.Detail, r.Context)
	}
	if diff := cmp.Diff([]string{"statement: ALTER SUBSCRIPTION s ENABLE", "", "", "deadlock detected", "Process 2 waits.", "COPY t, line 3"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestRefusals(t *testing.T) {
	wrong, unknown := "%p %p ", "%m %z"
	for _, c := range []struct {
		text   string
		prefix *string
		want   string
	}{
		{"", nil, "no line is a PostgreSQL server's"},
		{"hello\nworld\n", nil, "no line is a PostgreSQL server's"},
		{`{"textPayload":"2026-01-01 10:00:00 UTC [7] LOG:  x"}`, nil, "Google Cloud Logging's JSON"},
		{`{"__CURSOR":"s=1","MESSAGE":"[7] LOG:  x"}`, nil, "the journal's JSON"},
		{"{\n  \"line\": \"[7] LOG:  x\"\n}\n", nil, "line 2 is JSON, but not one record on a line"},
		{"2026-01-01 10:00:00.000 UTC;;;7;;6b2dde51.7;1;;;;0;LOG;00000;x\n", nil, "not separated by commas"},
		{"2026-01-01 10:00:00 UTC [7] LOG:  a\r2026-01-01 10:00:01 UTC [7] LOG:  b\r", nil, "bare CR"},
		{`2026-12-25 03:09:05.559 UTC,,,1.6E+4,,6b2dde51.1,1,,,,0,LOG,0,"x",,,,,,,,,"","postmaster",,0`, nil, `the PID "1.6E+4"`},
		{"\x28\xb5\x2f\xfd...", nil, "zstd -dc"},
		{"\x1f\x8bnot gzip at all", nil, "damaged gzip"},
		{"x\n[1] LOG:  a\n", &wrong, "line 2 does not begin with"},
		{"[1] LOG:  a\n", &unknown, "unknown escape %z"},
		{"[1] LOG:  a\n[2] LOG:  Apply-Worker für logische Replikation\n", nil, "line 2 is translated"},
		{"[2] ОШИБКА:  x\n", nil, "lc_messages"},
		{`{"error_severity":"LOG","message":"論理レプリケーション"}`, nil, "lc_messages"},
		{`2026-12-25 03:09:05.559 UTC,,,1,,6b2dde51.1,1,,,,0,ERREUR,40P01,"x",,,,,,,,,"","postmaster",,0`, nil, "lc_messages"},
	} {
		if _, err := readAll(c.text, Options{Prefix: c.prefix}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range []string{"deadlock-two-defaults-16.14.log", "deadlock-three-18.6.json", "tablesync-16.9.csv"} {
		f.Add(sample(f, file)[:1200], "")
	}
	f.Add(gzipped("[1] LOG:  x\n"), "[%p] %q%-5u")
	f.Add("[1] LOG:  CONNECTION E'a\\'b'\n\tc\n[1] DETAIL:  \xff\x1b", "")
	f.Fuzz(func(t *testing.T, text, prefix string) {
		var opts Options
		if prefix != "" {
			opts.Prefix = &prefix
		}
		log, err := readAll(text, opts)
		if err != nil {
			return
		}
		last := 0
		for _, r := range log.Records {
			all := r.Backend + r.Severity + r.Message + r.Detail + r.Context
			if r.Line <= last || r.Line > log.Lines || !utf8.ValidString(all) || strings.Contains(all, "\x1b") {
				t.Fatalf("after line %d of %d: %+v", last, log.Lines, r)
			}
			last = r.Line
		}
	})
}

func FuzzPassword(f *testing.F) {
	f.Add("statement: CREATE SUBSCRIPTION s CONNECTION 'host=h ", "' PUBLICATION p")
	f.Add("connection string \"", "\"")
	f.Fuzz(func(t *testing.T, before, after string) {
		const secret = "hunter2"
		if got := clean(before + " password=" + secret + after); !strings.Contains(before+after, secret) && strings.Contains(got, secret) {
			t.Fatalf("the password is in %q", got)
		}
	})
}

// BenchmarkRead reads messages that are nearly all unwanted.
func BenchmarkRead(b *testing.B) {
	keywords := []string{"logical replication", "subscription", "deadlock", "replication origin", "database system", "stream "}
	for _, c := range []struct{ format, line string }{
		{"stderr", "2026-12-25 03:08:38.946 UTC [12901] app@shop LOG:  duration: 0.412 ms  statement: SELECT * FROM orders WHERE id = 42\n"},
		{"csvlog", `2026-12-25 03:09:05.762 UTC,"app","shop",16095,"[local]",6b2dde51.3edf,1,"idle",2026-12-25 03:09:05 UTC,3/2,0,LOG,00000,"statement: SELECT 42",,,,,,,,,"psql","client backend",,0` + "\n"},
		{"jsonlog", `{"timestamp":"2026-12-25 03:08:58.095 UTC","user":"app","pid":15219,"line_num":1,"error_severity":"LOG","message":"statement: SELECT 42","backend_type":"client backend"}` + "\n"},
	} {
		text := strings.Repeat(c.line, 32<<20/len(c.line))
		b.Run(c.format, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if log, err := readAll(text, Options{Keywords: keywords}); err != nil || log.Messages != log.Lines {
					b.Fatal(log, err)
				}
			}
		})
	}
}
