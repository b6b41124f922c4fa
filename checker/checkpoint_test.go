package checker_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mc/mc/checker"
)

func sameOutcome(t *testing.T, want, got *checker.Result) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(checker.Result{}, "Elapsed")); diff != "" {
		t.Errorf("resuming changes the result (-want +got):\n%s", diff)
	}
}

func TestResumingGivesTheSameResult(t *testing.T) {
	t.Parallel()
	launcher := checker.Config{Variant: "no-generation", Params: map[string]string{"subs": "1", "stop": "1", "exit": "1"}}
	for _, c := range []struct {
		ref     string
		options checker.Options
	}{
		{"launcher", checker.Options{Config: launcher, All: true, Reduce: checker.ReduceNone}},
		{"launcher", checker.Options{Config: launcher, All: true, Cover: true}},
		{"../bench/models/launcher-locks", checker.Options{Config: checker.Config{Variant: "original"}, All: true, Store: checker.StoreCompact}},
		{"../bench/models/latchq", checker.Options{Reduce: checker.ReduceNone, Store: checker.StoreFingerprint}},
		{"../bench/models/cascade", checker.Options{Reduce: checker.ReduceNone, Store: checker.StoreDisk}},
	} {
		m, options := loadRef(t, c.ref), c.options
		want := searchWith(t, m, options)
		options.Checkpoint = filepath.Join(t.TempDir(), "saved")
		for workers, share := range []int64{9, 2} {
			options.Workers, options.MaxStates = workers+1, want.States/share
			if cut := searchWith(t, m, options); cut.Stopped == "" {
				t.Fatalf("%s: the search was not cut", c.ref)
			}
			options.Resume = options.Checkpoint
		}
		options.Workers, options.MaxStates = 3, 0
		sameOutcome(t, want, searchWith(t, m, options))
	}
}

const sampleModel, sampleCheckpoint = "testdata/checkpoint/ring.go", "testdata/checkpoint/v1.checkpoint"

func TestBadCheckpointsAreRefused(t *testing.T) {
	t.Parallel()
	m := loadRef(t, sampleModel)
	good, err := os.ReadFile(sampleCheckpoint)
	if err != nil {
		t.Fatal(err)
	}
	edited, err := m.Edit("ring.go", bytes.Replace(m.Files()[0].Text, []byte("% n"), []byte("% 2"), 1))
	if err != nil {
		t.Fatal(err)
	}
	flipped := bytes.Clone(good)
	flipped[len(flipped)-20] ^= 1
	for _, c := range []struct {
		want    string
		bytes   []byte
		model   *checker.Model
		options checker.Options
	}{
		{"is truncated or damaged", good[:len(good)/2], m, checker.Options{}},
		{"is truncated or damaged", flipped, m, checker.Options{}},
		{"is truncated or damaged", nil, m, checker.Options{}},
		{"is not a checkpoint", []byte("version = 1\n\n\n\n\n"), m, checker.Options{}},
		{"has version 99", bytes.Replace(good, []byte("checkpoint 1"), []byte("checkpoint 99"), 1), m, checker.Options{}},
		{`its parameter n is "3", but this one's is "2"`, good, m, checker.Options{Config: checker.Config{Params: map[string]string{"n": "2"}}}},
		{"its reduction is", good, m, checker.Options{Reduce: checker.ReduceNone}},
		{"its source digest is", good, edited, checker.Options{}},
		{`its model is "ring"`, good, loadRef(t, "launcher"), checker.Options{}},
	} {
		c.options.Resume = filepath.Join(t.TempDir(), "saved")
		if err := os.WriteFile(c.options.Resume, c.bytes, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := c.model.Check(t.Context(), c.options); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), c.options.Resume) {
			t.Errorf("got %v, want the file's name and %q", err, c.want)
		}
	}
}

func TestAFailedSaveKeepsTheLastCheckpoint(t *testing.T) {
	t.Parallel()
	m, dir := loadRef(t, sampleModel), t.TempDir()
	options := checker.Options{All: true, MaxStates: 10, Checkpoint: filepath.Join(dir, "saved")}
	searchWith(t, m, options)
	before, err := os.ReadFile(options.Checkpoint)
	if err != nil {
		t.Fatal(err)
	}
	// A folder in the way of the temporary file makes the write fail, even for root.
	if err := os.MkdirAll(filepath.Join(dir, ".saved.partial", "inside"), 0o700); err != nil {
		t.Fatal(err)
	}
	options.MaxStates = 30
	if _, err := m.Check(t.Context(), options); err == nil || !strings.Contains(err.Error(), "cannot write checkpoint") {
		t.Errorf("got %v, want a failed write", err)
	}
	if after, err := os.ReadFile(options.Checkpoint); err != nil || !bytes.Equal(before, after) {
		t.Errorf("the earlier checkpoint is lost: %v", err)
	}
}

func FuzzResume(f *testing.F) {
	good, err := os.ReadFile(sampleCheckpoint)
	if err != nil {
		f.Fatal(err)
	}
	m, err := checker.Load(sampleModel)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(good)
	f.Add([]byte("mc checkpoint 1\n{}\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		file := filepath.Join(t.TempDir(), "saved")
		if err := os.WriteFile(file, data, 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := m.Check(t.Context(), checker.Options{Resume: file, SkipTraces: true})
		if refused := err != nil && strings.HasPrefix(err.Error(), "checkpoint "); refused == bytes.Equal(data, good) {
			t.Errorf("got %v", err)
		}
	})
}
