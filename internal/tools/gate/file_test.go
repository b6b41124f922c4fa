package gate_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/tools/gate"
	"github.com/mc/mc/internal/tools/report"
)

// beside is a gate file's path from which "counter.go" is the test model.
var beside = filepath.Join("testdata", "mc.toml")

const head = "version = 1\n[[check]]\nmodel = 'counter.go'\n"

func load(text string) (*gate.Gate, error) {
	file, err := gate.Parse(beside, []byte(text))
	if err != nil {
		return nil, err
	}
	return file.Load()
}

func runShard(t *testing.T, g *gate.Gate, shard, shards int) *gate.Run {
	t.Helper()
	run := g.NewRun(shard, shards)
	for _, index := range run.Indexes() {
		run.Add(g.Search(t.Context(), index, gate.Options{Search: checker.Options{Workers: 1}}))
	}
	return run
}

func TestVersion1Sample(t *testing.T) {
	path := filepath.Join("testdata", "version1.toml")
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want := []gate.Check{
		{Model: "counter.go", Strict: true},
		{
			Name: "too far", Model: "counter.go", Properties: []string{"small", "deadlock"},
			Config: checker.Config{Params: map[string]string{"limit": "6", "idle": "true", "label": "x"}},
			Expect: map[string]checker.Verdict{"small": checker.Violated, "deadlock": checker.Holds},
		},
		{
			Model: "launcher", Config: checker.Config{Variant: "original", Params: map[string]string{"subs": "2"}}, Strict: true,
			Properties: []string{"no-lost-wakeup"}, Expect: map[string]checker.Verdict{"no-lost-wakeup": checker.Violated},
		},
	}
	for _, saved := range []string{string(text), "\uFEFF" + strings.ReplaceAll(string(text), "\n", "\r\n\r\n")} {
		file, err := gate.Parse(path, []byte(saved))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, file.Checks, cmpopts.IgnoreUnexported(gate.Check{}), cmpopts.IgnoreFields(gate.Check{}, "Path")); diff != "" {
			t.Error(diff)
		}
	}
	g, err := gate.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	if run := runShard(t, g, 1, 1); run.Outcome != report.Passed {
		t.Errorf("got %+v", run)
	}
}

func TestRefusalsNameTheirLine(t *testing.T) {
	for _, c := range []struct {
		text string
		line int
		want string
	}{
		{"", 1, "version = 1"},
		{"\n\nversion = 2\nnovelty = 1", 3, "version 2 is later"},
		{"version = 0", 1, "no version 0"},
		{"version = '1'", 1, "whole number"},
		{"# none\nversion = 1\n", 2, "no checks"},
		{"version = 1\ncheck = []", 1, "no checks"},
		{"version = 1\ncheck = [\n1]", 3, "must be a table"},
		{"version = 1\n[check]\nmodel = 'launcher'", 2, "double brackets"},
		{"version = 1\n[[checks]]", 2, `did you mean "check"`},
		{"version = 1\n\n[[check]]\nvariant = 'x'", 3, "has no model"},
		{"version = 1\n[[check]]\nmodel = ''", 3, "must not be empty"},
		{"version = 1\n[[check]]\nmodel = 'lancher'", 3, `did you mean "launcher"`},
		{"version = 1\n[[check]]\nmodel = 'gone.go'", 3, "gone.go"},
		{"version = 1\n[[check]]\nmodel = 'launcher'\n\nvariant = 'orignal'", 5, "original"},
		{"\xff\xfev\x00", 1, "UTF-16"},
		{head + "model = 'again'", 4, "already"},
		{head + "variant = ", 4, ""},
		{head + "expected = {}", 4, `did you mean "expect"`},
		{head + "strict = 'yes'", 4, "true or false"},
		{head + "[check.params]\nlimit = 2\nlimt = 2", 6, "limt"},
		{head + "[check.params]\nbound = 2\nlimit = true", 6, "limit"},
		{head + "params.bound = 2\nparams.limit = -1", 5, "must not be negative"},
		{head + "params = { limit = 1.5 }", 4, "whole number"},
		{head + "params = [1]", 4, "must be a table"},
		{head + "properties = []", 4, "is empty"},
		{head + "properties = [\n'small',\n'smal',\n]", 6, `did you mean "small"`},
		{head + "\nexpect = { smal = 'violated' }", 5, `did you mean "small"`},
		{head + "expect = { small = 'unknown' }", 4, `"holds" or "violated"`},
		{head + "properties = ['deadlock']\nexpect.small = 'violated'", 5, "leaves it out"},
		{head + "x = " + strings.Repeat("[", 500_000), 4, ""},
		{head + strings.Repeat("#\n", 600_000), 1, "at most 1 MiB"},
	} {
		_, err := load(c.text)
		placed, ok := errors.AsType[*checker.Error](err)
		if !ok || placed.Position.File != beside || placed.Position.Line != c.line || !strings.Contains(placed.Message, c.want) {
			t.Errorf("%.100q: got %v, want %q at line %d", c.text, err, c.want, c.line)
		}
	}
}

func TestNamesAreShortAndDistinct(t *testing.T) {
	const another = "\n[[check]]\nmodel = 'counter.go'\n"
	g := mustLoad(t, head+another+"name = 'counter.go (2)'"+another+another+"params.limit = 3"+
		another+"params = { limit = 3, bound = 9, idle = false, label = 'a b' }")
	for i, want := range []string{"counter.go", "counter.go (2)", "counter.go (3)", "counter.go limit=3", "counter.go bound=9"} {
		if got := g.Name(i); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEveryProblemIsToldAtOnce(t *testing.T) {
	_, err := load(head + "expect.a = 'holds'\n[[check]]\nmodel = 'counter.go'\nvariant = 'b'")
	if run := gate.Refusal(beside, err); len(run.Checks) != 2 || run.Checks[1].Place.Line != 7 || run.Outcome != report.Broken {
		t.Errorf("got %+v", run)
	}
}
