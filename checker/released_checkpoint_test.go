package checker_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mc/mc/checker"
)

// The samples were written by the release at 6e0990f.
func TestReleasedCheckpointsResume(t *testing.T) {
	t.Parallel()
	const dir = "testdata/checkpoint/"
	type sample struct {
		ref     string
		options checker.Options
		held    string
	}
	samples := map[string]sample{
		"v1":          {sampleModel, checker.Options{}, "states, to depth"},
		"v1-launcher": {"launcher", checker.Options{Config: checker.Config{Params: map[string]string{"subs": "1", "retry-failed": "false"}}}, "states, to depth"},
	}
	for _, store := range []checker.Store{checker.StoreFast, checker.StoreCompact, checker.StoreFingerprint} {
		const held = "states, to depth 3,"
		samples["v1-"+string(store)+"-liveness"] = sample{dir + "queue.go", checker.Options{Store: store}, held}
		samples["v1-"+string(store)+"-safety"] = sample{dir + "queue.go", checker.Options{Store: store, Reduce: checker.ReduceNone, Properties: []string{"short"}}, "its 39 " + held}
	}
	for name, s := range samples {
		m := loadRef(t, s.ref)
		s.options.All = true
		want := searchWith(t, m, s.options)
		if s.options.Reduce == checker.ReduceNone && want.States != 141 {
			t.Errorf("%s: %d states, but the release found 141", name, want.States)
		}
		s.options.Resume = dir + name + ".checkpoint"
		got := searchWith(t, m, s.options)
		if len(got.Remarks) == 0 || !strings.Contains(got.Remarks[0], s.held) || !strings.Contains(got.Remarks[0], "searched again") {
			t.Fatalf("%s: the remarks do not say what is redone: %q", name, got.Remarks)
		}
		got.Remarks = append([]string(nil), got.Remarks[1:]...)
		sameOutcome(t, want, got)
	}
}

func TestAReleasedCheckpointIsKeptWhenItIsReplaced(t *testing.T) {
	t.Parallel()
	released, err := os.ReadFile(sampleCheckpoint)
	if err != nil {
		t.Fatal(err)
	}
	m, file := loadRef(t, sampleModel), filepath.Join(t.TempDir(), "saved")
	if err := os.WriteFile(file, released, 0o600); err != nil {
		t.Fatal(err)
	}
	cut := searchWith(t, m, checker.Options{All: true, MaxStates: 10, Checkpoint: file, Resume: file})
	if kept, err := os.ReadFile(file + ".1"); err != nil || !bytes.Equal(kept, released) || !strings.HasSuffix(cut.Remarks[len(cut.Remarks)-1], "saved.1") {
		t.Errorf("the released checkpoint is lost: %v, %q", err, cut.Remarks)
	}
	sameOutcome(t, searchWith(t, m, checker.Options{All: true}), searchWith(t, m, checker.Options{All: true, Resume: file}))
}
