package gate

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/tools/report"
)

func addSample(f *testing.F, name string) {
	f.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(text)
}

// FuzzGateFile wants a line for each refusal, and that whatever is accepted can be
// updated into a file that expects the new verdict.
func FuzzGateFile(f *testing.F) {
	addSample(f, "version1.toml")
	f.Add([]byte("\uFEFFversion = 1\r\n[[check]] # c\r\nmodel = 'm'\r\nparams.a = 1\r\n[check.expect]\r\n'p' = '''holds'''"))
	f.Add([]byte("version = 1\ncheck = [{ model = 'm', params = {}, expect.q = 'holds' },\n{ model = 'm', # c\n}]"))
	f.Fuzz(func(t *testing.T, text []byte) {
		file, err := Parse("mc.toml", text)
		if err != nil {
			if placed, ok := errors.AsType[*checker.Error](err); !ok || placed.Position.Line < 1 || placed.Position.Line > 1+strings.Count(string(text), "\n") {
				t.Fatalf("no line for: %v", err)
			}
			return
		}
		const odd = "a \"\\\n\x7f.é"
		description := &checker.Description{Params: []checker.Param{{Name: odd, Type: "string", Value: odd}}}
		result := Result{Variant: odd, Properties: []Property{{Name: "p", Verdict: checker.Violated}, {Name: odd, Verdict: checker.Violated}}}
		e := newEditor(text)
		for i := range file.Checks {
			loadedCheck{Check: &file.Checks[i], description: description}.pin(e, result)
		}
		after, err := Parse("mc.toml", e.apply())
		if err != nil || len(after.Checks) != len(file.Checks) {
			t.Fatalf("%v in the updated file:\n%s", err, e.apply())
		}
		for _, check := range after.Checks {
			if _, pinned := check.Params[odd]; !pinned || check.Expected("p") != checker.Violated || check.Expected(odd) != checker.Violated {
				t.Fatalf("not updated:\n%s", e.apply())
			}
		}
	})
}

// FuzzShard wants whatever --merge accepts to be written in every format.
func FuzzShard(f *testing.F) {
	addSample(f, "shard1.json")
	f.Fuzz(func(t *testing.T, text []byte) {
		path := filepath.Join(t.TempDir(), "shard.json")
		if err := os.WriteFile(path, text, 0o666); err != nil {
			t.Fatal(err)
		}
		run, err := Merge([]string{path})
		if err != nil {
			return
		}
		for _, format := range report.Formats() {
			if err := run.Write(io.Discard, format, "", report.Options{}); err != nil {
				t.Errorf("%s: %v", format, err)
			}
		}
	})
}
